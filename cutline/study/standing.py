"""A rule's standing, worked out from the record each time: where it came from, and how it did in other patients."""

from dataclasses import dataclass, replace

from cutline import metrics as m
from cutline.cases.time_scale import TimeScale
from cutline.cells.outcome_cells import Outcome
from cutline.words import AGAINST_TRUTH, Vocabulary, grey_zone

from .analysis import Analysis
from .judgement import Judgement, judge
from .provenance import (
    Provenance,
    imprecision_behind,
    origins_behind,
    provenance_of,
    was_fitted_to_validation_cases,
    was_fixed_before_rankings,
    was_moved_in_view,
    was_ranked_in_validation_cases,
)
from .record import Origin, Picking, Trial, TrialVerdict
from .study_cases import StudyCases
from .trials import OtherTrial, asks_the_same, new_trial, other_trials, trials_here

_PROVENANCE_WORDS: dict[Provenance, str] = {
    "starting": "The best balance in {cases} (Youden's index)",
    "explored": "Explored on {data}",
    "pooled": "Explored on these data, validation rows included",
    "moved": "Moved while the validation cases were shown",
    "recalibrated": "On a score that was recalibrated in the validation cases",
    "elsewhere": "Set on other data",
    "prespecified": "Pre-specified",
}
_WORST_FIRST = ("missed", "unclear", "met")


@dataclass(frozen=True)
class Standing:
    """What may be claimed for a rule.

    Attributes:
        kind: Where the rule came from.
        goal: The goal that it was chosen for, or that the rule which it is `rounded` from was.
        meets_goal: Whether it meets that goal in the development cases.
        trial: Its test on the present validation data.
        judgement: How it does in those data, where they are at hand. The trial then has this verdict.
        picking: The ranking that its marker was taken from.
        imprecision: The assay's imprecision that its band was worked out from.
        other_horizon: The words for the horizon that it was set for, such as "within 90 days", if
            that is not the present one.
        other_outcome: The threshold of the outcome that it was set for, if that is not the present one.
        other_terms: The terms on which an alert's rule was chosen for its goal, if they are not the present ones.
        other_trials: All its other results.
        is_told_in_validation: Whether its words stand beside the validation cases, which are then “these”.
        was_ranked: Whether its markers were chosen after a ranking that held the validation cases.
    """

    kind: Provenance
    goal: str = ""
    meets_goal: bool = True
    rounded: bool = False
    trial: Trial | None = None
    judgement: Judgement | None = None
    picking: Picking | None = None
    imprecision: m.Imprecision | None = None
    other_horizon: str = ""
    other_outcome: str = ""
    other_terms: str = ""
    other_trials: tuple[OtherTrial, ...] = ()
    was_ranked: bool = False
    is_told_in_validation: bool = False
    vocabulary: Vocabulary = AGAINST_TRUTH

    @property
    def has_seen_validation(self) -> bool:
        """Whether the validation cases had a hand in the rule, so that they are no independent test of it."""
        return self.kind in ("pooled", "moved", "recalibrated")

    @property
    def is_mixed(self) -> bool:
        """Whether the rule met its goal in one trial and missed it in another."""
        verdicts = {trial.verdict for trial in (self.trial, *self.other_trials) if trial}
        return "met" in verdicts and "missed" in verdicts

    @property
    def is_validated(self) -> bool:
        """Whether the rule met its goal in the present validation data, and missed it in no other."""
        return self.trial is not None and self.trial.verdict == "met" and not self.is_mixed

    @property
    def other_results(self) -> str:
        """A sentence on the rule's other trials; empty if it had none."""
        if not self.other_trials:
            return ""
        opening = "Also tested" if self.trial else "Tested earlier"
        return f"{opening} on {'; and on '.join(map(str, self.other_trials))}."

    @property
    def text(self) -> str:
        """The standing in words: any results in other patients, and then where the rule came from."""
        results = []
        if self.is_mixed:
            results.append("Mixed results.")
        if self.trial and self.is_validated:
            data = "these data" if self.trial.is_in_own_cases else "other data"
            results.append(f"Validated on {data} ({self.trial.title}).")
        elif self.trial:
            results.append(f"Tested on {self.trial.title}, where {self.trial.finding or 'it met its goal'}.")
        if self.other_trials:
            results.append(self.other_results)
        if not results:
            return self._origin_text
        return f"{' '.join(results)} Before that: {self._origin_text}"

    @property
    def _falls_short(self) -> bool:
        """Whether the rule misses its goal. Another file's optimum is seldom this one's, and that is no miss."""
        if self.kind == "elsewhere" and m.Goal.parse(self.goal).is_optimum:
            return False
        return not self.meets_goal

    @property
    def _origin_text(self) -> str:
        text = _PROVENANCE_WORDS[self.kind].format(cases="these cases", data="these data")
        if self.is_told_in_validation:
            text = _PROVENANCE_WORDS[self.kind].format(cases="the development cases", data="the development cases")
        if self.goal and self.kind != "starting":
            rounded = "rounded; " if self.rounded else ""
            relation = "falls short of the goal" if self._falls_short else "goal"
            text += f" ({rounded}{relation}: {self.vocabulary.goal_words(self.goal)})"
        if self.imprecision:
            text += f" (from the assay's imprecision: {grey_zone(self.imprecision)})"
        if self.other_horizon:
            text += f"; set for the event {self.other_horizon}"
        if self.other_outcome:
            text += f"; set for the event {self.other_outcome}"
        if self.other_terms:
            text += f"; chosen on other terms ({self.other_terms})"
        if self.picking:
            text += f"; marker picked as {self.picking}"
        elif self.was_ranked:
            text += "; chosen after a ranking of the markers in those rows"
        return text


def standing_of(study: StudyCases) -> Standing:
    """The standing of the current rule, in the current cases."""
    analysis = study.analysis
    rule = study.score_rule.unnamed
    picking = analysis.record.picking(rule.column, analysis.scope)
    if not study.rule_in_hand(rule.column):
        return Standing("starting", goal=m.BEST_BALANCE, picking=picking)

    origins = origins_behind(analysis, rule)
    kind = _provenance(study, origins)
    came_first = was_fixed_before_rankings(study, kind)
    was_ranked = not came_first and was_ranked_in_validation_cases(study)
    standing = Standing(
        kind="pooled" if was_ranked else kind,
        picking=None if came_first else picking,
        imprecision=imprecision_behind(analysis.record, rule),
        other_horizon=_other_horizon(study, origins[-1]),
        other_outcome=_other_outcome(analysis, origins[-1]),
        was_ranked=was_ranked,
        vocabulary=study.vocabulary,
    )
    choices = [origin for origin in origins if origin.goal]
    if choices:
        goal = choices[-1].goal
        standing = replace(standing, goal=goal, meets_goal=_meets_goal(study, goal), rounded=choices[-1].rule != rule)
        if choices[-1].scope.ward_terms != analysis.scope.ward_terms:
            standing = replace(standing, other_terms=choices[-1].scope.ward_terms)
    return _with_trials(study, standing)


def _provenance(study: StudyCases, origins: list[Origin]) -> Provenance:
    analysis = study.analysis
    if analysis.validation_data and was_fitted_to_validation_cases(study):
        return "recalibrated"
    if study.rule_in_hand(study.score.column) and was_moved_in_view(analysis, study.score_rule.unnamed):
        return "moved"
    return provenance_of(analysis, origins)


def comes_from_elsewhere(study: StudyCases, standing: Standing) -> bool:
    """Whether the study's own cases had no hand in its rule or its score, and so can judge them."""
    if standing.kind not in ("prespecified", "elsewhere") or standing.picking:
        return False
    return not (study.fit_of(study.score.column).digest or was_fitted_to_validation_cases(study))


def _other_horizon(study: StudyCases, origin: Origin) -> str:
    """The horizon of an origin in words, if the present one is another; else empty."""
    then = origin.scope.horizon
    now = study.analysis.scope.horizon
    if not then or not now or then == now:
        return ""
    return TimeScale.of(study.table, study.analysis.selection).within(then)


def _other_outcome(analysis: Analysis, origin: Origin) -> str:
    """The event of an origin in words, if it lay at another threshold of the same column; else empty."""
    then = Outcome(origin.scope.outcome, split=origin.scope.split)
    now = analysis.selection.outcome
    if then.threshold and then.column == now.column and then.split != now.split:
        return f"{then.column} {then.sides[1]}"
    return ""


def _meets_goal(study: StudyCases, goal: str) -> bool:
    """Whether the current rule meets a goal in the development cases."""
    risk_scale = study.cases.risk_scale
    try:
        return study.cached(
            m.meets, study.counts, study.rule, m.Goal.parse(goal), risk_scale, study.analysis.prevalence
        )
    except m.InputError:  # a goal for a probability, of a score that no longer is one
        return False


def _with_trials(study: StudyCases, untried: Standing) -> Standing:
    """Add the rule's trial on the present validation data, judged anew where those are at hand, and its others."""
    now = new_trial(study)
    recorded = next((trial for trial in trials_here(study.analysis) if asks_the_same(now, trial)), None)
    others = other_trials(study.analysis, now, recorded)
    if not recorded or study.awaited_cohort:
        return replace(untried, trial=recorded, other_trials=others)
    has_seen_them = untried.has_seen_validation
    if recorded.is_in_own_cases:
        has_seen_them = not comes_from_elsewhere(study, untried)
    try:
        judgement = judge(study, recorded, pooled=has_seen_them)
    except m.InputError:  # the Validate view says why; the rule's other pages go on
        unread = replace(recorded, verdict=None, finding="the cases can no longer be read")
        return replace(untried, trial=unread, other_trials=others)

    if recorded.verdict and _has_improved(recorded, judgement.verdict):
        first_result = OtherTrial(f"{recorded.title} as first read", recorded.verdict, recorded.finding)
        others = (*others, first_result)
    trial = replace(recorded, verdict=judgement.verdict, finding=judgement.finding)
    return replace(untried, trial=trial, judgement=judgement, other_trials=others)


def _has_improved(recorded: Trial, verdict: TrialVerdict) -> bool:
    """Whether a later change to the cases bettered a verdict. One that ignored partial verification never stood."""
    if recorded.unverified == "ignore":
        return False
    if recorded.verdict not in _WORST_FIRST or verdict not in _WORST_FIRST:
        return False
    return _WORST_FIRST.index(verdict) > _WORST_FIRST.index(recorded.verdict)


def discarded_data(analysis: Analysis) -> list[str]:
    """The titles of the validation data that rules were tried on, and that are no longer in use.

    Those of an earlier period stayed with it, and the standing of its rule still tells of them.
    """
    record = analysis.record
    in_use = [trial for trial in record.trials if _is_in_first_table(analysis, trial)]
    if analysis.validation_data:
        in_use += trials_here(analysis)
    left_behind = {review.scope.data for review in record.reviews} - {analysis.source.data}
    titles = [trial.title for trial in record.trials if trial not in in_use and trial.scope.data not in left_behind]
    return list(dict.fromkeys(titles))


def _is_in_first_table(analysis: Analysis, trial: Trial) -> bool:
    """Whether a trial judged a rule from elsewhere in all the patients of the study's own table."""
    is_in_own_cases = trial.is_in_own_cases and trial.rule is not None
    return is_in_own_cases and analysis.record.are_same_patients(trial.scope.data, analysis.source.data)
