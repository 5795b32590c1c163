"""A rule's verdict in the validation cases."""

from dataclasses import dataclass, replace

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.cases.patients import numbers_from_one
from cutline.tables.table import Table
from cutline.words import all_of, counted

from .provenance import files_seen_in_moves
from .record import TableIdentity, Trial, TrialVerdict
from .study_cases import StudyCases

_CHANCE_AREA = 0.5


@dataclass(frozen=True)
class Judgement:
    """How a rule does in the validation cases: against its `targets` in all of them, and in each of its `groups`.

    Each of the other attributes is an obstacle, which bars a verdict of "met".

    Attributes:
        pooled: The cases were seen before the rule was set.
        shared: So many of their rows have the identifier of a development row.
        below_chance: The score's ROC area in them is under a half.
        unverified: Who has an outcome depends on the score, and that was not corrected for.
        reweighed: They were given other weights for missing outcomes after the rule had fallen short in them.
    """

    targets: tuple[m.Verdict, ...]
    groups: dict[str, tuple[m.Verdict, ...]]
    pooled: bool
    shared: int
    below_chance: bool
    unverified: bool
    reweighed: bool

    @property
    def verdict(self) -> TrialVerdict:
        """The worst status of any target, in all the cases or in a group. An obstacle makes "met" into "unclear"."""
        if not self.targets:
            return "no target"
        if self._terms_with("missed"):
            return "missed"
        if self._terms_with("unclear") or self._obstacles():
            return "unclear"
        return "met"

    @property
    def finding(self) -> str:
        """What stands between the rule and the word "validated"; empty if nothing does."""
        findings = []
        if not self.targets:
            findings.append("it had no target")
        elif self._terms_with("missed"):
            findings.append(f"it missed {self._targets_in_words('missed')}")
        elif self._terms_with("unclear"):
            findings.append(f"the cases are too few to be sure of {self._targets_in_words('unclear')}")
        return " and ".join(findings + self._obstacles())

    def _terms_with(self, status: str) -> set[object]:
        """The goal's terms that have this status, in all the cases or in any group."""
        targets = list(self.targets)
        for in_group in self.groups.values():
            targets += in_group
        return {target.term for target in targets if target.status == status}

    def _targets_in_words(self, status: str) -> str:
        """The targets that have this status, as in "its target" or "1 of its 2 targets in Female"."""
        if len(self.targets) == 1:
            which = "its target"
        else:
            which = f"{len(self._terms_with(status))} of its {len(self.targets)} targets"
        groups = []
        for group, targets in self.groups.items():
            if any(target.status == status for target in targets):
                groups.append(f"“{group}”")
        return f"{which} in {all_of(groups)}" if groups else which

    def _obstacles(self) -> list[str]:
        """Each obstacle that there is, as a clause."""
        obstacles = []
        if self.pooled:
            obstacles.append("it had already seen the cases")
        if self.shared:
            rows = counted(self.shared, "row has", "rows have")
            obstacles.append(f"{rows} an identifier from the development data")
        if self.below_chance:
            obstacles.append("the score was below chance")
        if self.unverified:
            obstacles.append("missing outcomes depend on the score and were not corrected for")
        if self.reweighed:
            obstacles.append("the weights for missing outcomes were changed after it fell short")
        return obstacles


def judge(study: StudyCases, trial: Trial, pooled: bool) -> Judgement:
    """Judge the current rule in the validation cases as they are now read, against the goal of its trial."""
    cases = study.validation_cases()
    groups = _judge_groups(study, trial.goal, cases)
    return Judgement(
        targets=_judge_targets(study, trial.goal, cases.counts, study.rule),
        groups=groups,
        pooled=pooled,
        shared=_rows_of_development_patients(study, cases),
        below_chance=_is_below_chance(study, cases),
        unverified=cases.has_uncorrected_verification,
        reweighed=_is_reweighed(trial, cases),
    )


def _judge_targets(study: StudyCases, goal: str, counts: m.Counts, rule: m.Rule) -> tuple[m.Verdict, ...]:
    """A verdict on each of a goal's targets. A cap on equivocal results is none for a cutoff, which leaves none."""
    if not goal:
        return ()
    verdicts = m.Goal.parse(goal).verdicts_on(counts, rule, study.analysis.prevalence)
    if study.rule.first.has_middle:
        return tuple(verdicts)
    return tuple(verdict for verdict in verdicts if verdict.term.name != "equivocal")


def _judge_groups(study: StudyCases, goal: str, cases: Cases) -> dict[str, tuple[m.Verdict, ...]]:
    """The verdicts within each group that has thresholds of its own, by the group's name."""
    by_group = study.rule.by_group
    if not by_group or not goal:
        return {}
    counts = cases.counts.in_groups(by_group.groups)
    rules = m.rules_in_groups(study.rule)
    return {group: _judge_targets(study, goal, counts[group], rule) for group, rule in rules.items()}


def _rows_of_development_patients(study: StudyCases, cases: Cases) -> int:
    """How many validation rows have an identifier that a development row has too."""
    analysis = study.analysis
    identifier = _identifier_on_both_sides(study)
    if not (identifier and analysis.validation_data):
        return 0
    if analysis.record.kinship(analysis.source.data, analysis.validation_data) is False and are_numbered_alike(study):
        return 0
    return study.cached(Cases.shared_identifiers, cases, study.cases, identifier)


def _identifier_on_both_sides(study: StudyCases) -> str | None:
    if study.table.counting or (study.second and study.second.counting):  # which has no identifiers to compare
        return None
    cohort = study.analysis.cohort
    selection = cohort.selection if cohort else study.analysis.selection
    return study.table.if_present(selection.identifier)


def are_numbered_alike(study: StudyCases) -> bool:
    """Whether each of two files numbers its patients from 1, so that only the user can say if they are the same."""
    identifier = _identifier_on_both_sides(study)
    if not (identifier and study.second and study.second.has(identifier)):
        return False
    return all(study.cached(_numbers_from_one, table, identifier) for table in (study.table, study.second))


def _numbers_from_one(table: Table, column: str) -> bool:
    return numbers_from_one(table.column(column))


def data_in_doubt(study: StudyCases) -> list[TableIdentity]:
    """The tables of which it matters, and has not been said, whether they hold the validation file's patients."""
    analysis = study.analysis
    if not analysis.cohort:
        return []
    tables = files_seen_in_moves(analysis, study.score.column)
    if are_numbered_alike(study) and _rows_of_development_patients(study, study.validation_cases()):
        tables.append(analysis.source.data)
    fitting = analysis.record.fitting(study.score.column)
    if fitting and fitting.validation:
        tables.append(fitting.validation)
    return [
        table for table in dict.fromkeys(tables) if analysis.record.kinship(table, analysis.cohort.source.data) is None
    ]


def _is_below_chance(study: StudyCases, cases: Cases) -> bool:
    """Whether the score's ROC area in these cases is under a half. An undefined area counts as that."""
    area = study.cached(m.areas, cases.counts).auc.value
    return area is None or area < _CHANCE_AREA


def with_weighing(trial: Trial, cases: Cases) -> Trial:
    """The trial, with how these cases make up for missing outcomes.

    To ignore partial verification where it does no harm is no choice, and is not recorded as one.
    """
    unverified = cases.selection.unverified
    if unverified == "ignore" and not cases.has_uncorrected_verification:
        unverified = None
    return replace(trial, unverified=unverified, loss=cases.selection.loss)


def _is_reweighed(trial: Trial, cases: Cases) -> bool:
    """Whether a rule that fell short is being tried again under other weights for the missing outcomes.

    Correcting for partial verification that had been ignored is no second try, since the first could not be passed.
    """
    if trial.verdict in (None, "met"):
        return False
    now = with_weighing(trial, cases)
    if trial.loss != now.loss:
        return True
    return trial.unverified != now.unverified and trial.unverified != "ignore"
