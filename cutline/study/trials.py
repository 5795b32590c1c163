"""Finding a rule's trials in the record: the one on the present validation data, and its others."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cutline.cells.outcome_cells import Outcome

from .analysis import Analysis
from .record import Trial, TrialVerdict

if TYPE_CHECKING:
    from .study_cases import StudyCases


@dataclass(frozen=True)
class OtherTrial:
    """What came of the same rule in other validation `data`, or in the same data as they were first read."""

    data: str
    verdict: TrialVerdict
    finding: str

    def __str__(self) -> str:
        return f"{self.data}, where {self.finding or 'it met its goal'}"


def trials_here(analysis: Analysis) -> list[Trial]:
    """The trials on the present validation data. Any split of the same patients counts, since splits overlap."""
    record = analysis.record
    if analysis.cohort:
        key = analysis.cohort.source.data.key
        return [trial for trial in record.trials if trial.file and trial.file.key == key]
    on_a_split = [trial for trial in record.trials if not trial.file]
    return [trial for trial in on_a_split if record.are_same_patients(trial.scope.data, analysis.source.data)]


def new_trial(study: "StudyCases", goal: str = "") -> Trial:
    """A trial of the current rule on the present validation data, with no verdict yet.

    A rule that was tried on these data before keeps that goal: a target counts only if it came before the first result.
    """
    analysis = study.analysis
    cohort = analysis.cohort
    rule = study.score_rule.unnamed
    earlier = [trial for trial in trials_here(analysis) if trial.rule == rule]
    return Trial(
        rule=rule,
        scope=analysis.scope,
        file=cohort.source.data if cohort else None,
        column=cohort.column_for(rule.column) if cohort else rule.column,
        goal=earlier[0].goal if earlier else goal,
        fit=study.fit_of(rule.column).digest,
    )


def asks_the_same(trial: Trial, other: Trial) -> bool:
    """Whether two trials on the same validation data put one question to one set of cases."""
    return (
        trial.rule == other.rule
        and trial.column == other.column
        and trial.fit == other.fit
        and trial.scope.outcome == other.scope.outcome
        and trial.scope.split == other.scope.split
        and trial.scope.where == other.scope.where
        and trial.scope.horizon == other.scope.horizon
        and trial.scope.ward_terms == other.scope.ward_terms
        and trial.scope.per_patient == other.scope.per_patient
        and (trial.file is not None or trial.scope.held_out == other.scope.held_out)
    )


def other_trials(analysis: Analysis, now: Trial, recorded: Trial | None) -> tuple[OtherTrial, ...]:
    """The results of the rule that is on trial `now`, apart from the `recorded` one.

    A trial of another fit still counts as a try, but says nothing of this fit.
    """
    others = []
    for trial in analysis.record.trials:
        is_of_this_rule = trial.rule == now.rule and trial.fit == now.fit
        if is_of_this_rule and trial is not recorded and trial.verdict:
            others.append(OtherTrial(_distinct_title(trial, now), trial.verdict, trial.finding))
    return tuple(dict.fromkeys(others))


def _distinct_title(trial: Trial, now: Trial) -> str:
    """A trial's data, in words that differ from those for the present ones. A subset's values stay unsaid."""
    if (trial.scope.outcome, trial.scope.split) != (now.scope.outcome, now.scope.split):
        return f"{trial.title} for the outcome “{Outcome(trial.scope.outcome, split=trial.scope.split)}”"
    if trial.scope.where != now.scope.where:
        return f"{trial.title} in another subset" if trial.scope.where else f"{trial.title} with no subset"
    if trial.scope.horizon != now.scope.horizon:
        return f"{trial.title} at another horizon"
    if trial.scope.ward_terms != now.scope.ward_terms:
        return f"{trial.title} on other terms ({trial.scope.ward_terms})"
    if trial.scope.per_patient != now.scope.per_patient:
        return f"{trial.title} with other rows of each patient"
    if trial.column != now.column:
        return f"the column “{trial.column}” of {trial.title}"
    if trial.title == now.title:
        return f"another version of {trial.title}"
    return trial.title
