"""A rule's standing, worked out from the record each time: where it came from, and how it did in other patients."""

from dataclasses import dataclass, replace
from typing import Literal

from cutline import metrics as m
from cutline.reading.cases import Cases
from cutline.reading.follow_up import span
from cutline.words import counted, grey_zone

from . import compounding
from .analysis import Analysis
from .cases import StudyCases
from .cohorts import validation_cases
from .record import Origin, Picking, Trial, Verdict
from .rules import ScoreRule

# "pooled" has seen the rows that are now kept for validation. "elsewhere" was set on other patients.
Kind = Literal["starting", "explored", "pooled", "elsewhere", "prespecified"]
_KINDS: dict[Kind, str] = {
    "starting": "A starting point, not a recommendation",
    "explored": "Explored on these data",
    "pooled": "Explored on these data, validation rows included",
    "elsewhere": "Set on other data",
    "prespecified": "Pre-specified",
}


@dataclass(frozen=True)
class Judgement:
    """How a rule stands in the validation cases. `shared` counts their rows whose identifier is a development row's."""

    targets: tuple[m.Verdict, ...]
    pooled: bool
    shared: int
    below_chance: bool

    @property
    def verdict(self) -> Verdict:
        statuses = {target.status for target in self.targets}
        if not statuses or "missed" in statuses:
            return "missed" if statuses else "no target"
        return "unclear" if "unclear" in statuses or self.pooled or self.shared or self.below_chance else "met"

    @property
    def finding(self) -> str:
        """What stands between the rule and the word "validated"."""

        def those(status: str) -> str:
            number = sum(target.status == status for target in self.targets)
            return (
                ""
                if not number
                else "its target"
                if len(self.targets) == 1
                else f"{number} of its {len(self.targets)} targets"
            )

        findings = {
            "it had no target": not self.targets,
            f"it missed {those('missed')}": those("missed"),
            f"the cases are too few to be sure of {those('unclear')}": those("unclear") and not those("missed"),
            "it had already seen the cases": self.pooled,
            f"{counted(self.shared, 'row has', 'rows have')} an identifier from the development data": self.shared,
            "the score was below chance": self.below_chance,
        }
        return " and ".join(words for words, holds in findings.items() if holds)


@dataclass(frozen=True)
class Standing:
    """`goal` is the one that the rule was chosen for, or that the rule it is `rounded` from was. `trial` is its test on
    the present validation data, with the verdict of `judgement` where those are at hand. `other_horizon`
    is the one that it was set for, if that is not the present one.
    """

    kind: Kind
    goal: str = ""
    meets_goal: bool = True
    rounded: bool = False
    trial: Trial | None = None
    judgement: Judgement | None = None
    picking: Picking | None = None
    imprecision: m.Imprecision | None = None
    other_horizon: str = ""

    @property
    def is_validated(self) -> bool:
        return bool(self.trial and self.trial.verdict == "met")

    @property
    def text(self) -> str:
        source = _KINDS[self.kind]
        if self.goal:
            relation = "goal" if self.meets_goal else "falls short of the goal"
            source += f" ({'rounded; ' * self.rounded}{relation}: {m.Goal.parse(self.goal).words})"
        if self.imprecision:
            source += f" (from the assay's imprecision: {grey_zone(self.imprecision)})"
        if self.other_horizon:
            source += f"; set for the event within {self.other_horizon}"
        if self.picking:
            source += f"; marker picked as {self.picking}"
        if not self.trial:
            return source
        test = f"Tested on {self.trial.title}, where {self.trial.finding}"
        return (
            f"{f'Validated on other data ({self.trial.title})' if self.is_validated else test}. Before that: {source}"
        )


def history(analysis: Analysis, rule: ScoreRule) -> list[Origin]:
    """The rule's own origins, after the choice that it is a rounding of, if that came before them."""
    own, choice = analysis.record.origins_of(rule), list[Origin]()
    for origin in analysis.record.origins:
        if origin.rule == rule:
            break
        if origin.how == "chosen" and origin.rule.shares_axis(rule) and rule.rule.is_rounding_of(origin.rule.rule):
            choice = [origin]
    return choice + own


def _kind(analysis: Analysis, origins: list[Origin]) -> Kind:
    """A rule that was found by a search cannot become pre-specified. One found again owes nothing to earlier looks."""
    now, record = analysis.scope, analysis.record
    here = [origin for origin in origins if record.are_same(origin.scope.data, now.data)]
    if origins[-1].how == "prespecified" and not any(origin.how == "chosen" for origin in here):
        return "prespecified"
    if not here:
        return "elsewhere"
    since = max((place for place, origin in enumerate(here) if origin.how == "chosen"), default=0)
    has_seen = now.held_out and not analysis.cohort and here[since].scope.held_out != now.held_out
    return "pooled" if has_seen else "explored"


def trials_here(analysis: Analysis) -> list[Trial]:
    """Those on the present validation data. Any split of the same patients counts, since splits overlap."""
    trials, record = analysis.record.trials, analysis.record
    if analysis.cohort:
        return [each for each in trials if each.file and each.file.key == analysis.cohort.source.data.key]
    return [each for each in trials if not each.file and record.are_same(each.scope.data, analysis.source.data)]


def discarded(analysis: Analysis) -> list[str]:
    """The validation data that rules were tried on, and that are no longer in use."""
    in_use = trials_here(analysis) if analysis.cohort or analysis.selection.held_out else []
    return list(dict.fromkeys(trial.title for trial in analysis.record.trials if trial not in in_use))


def new_trial(study: StudyCases, goal: str = "") -> Trial:
    """The current rule on the present validation data. A target counts only if it came before its first result."""
    analysis, cohort, rule = study.analysis, study.analysis.cohort, study.score_rule.unnamed
    goal = next((trial.goal for trial in trials_here(analysis) if trial.rule == rule), goal)
    column = cohort.column_for(rule.column) if cohort else rule.column
    return Trial(rule, analysis.scope, cohort.source.data if cohort else None, column, goal)


def _is_repeat(trial: Trial, earlier: Trial) -> bool:
    def question(each: Trial) -> tuple[object, ...]:
        scope, split = each.scope, None if each.file else each.scope.held_out
        return each.rule, each.column, scope.outcome, scope.where, split, scope.horizon, scope.per_patient

    return question(trial) == question(earlier)


def standing(study: StudyCases) -> Standing:
    """Of the current rule, in the current cases."""
    analysis, rule = study.analysis, study.score_rule.unnamed
    picking = analysis.record.picking(rule.column, analysis.scope)
    if not study.rule_in_hand(rule.column):
        return Standing("starting", picking=picking)
    origins = history(analysis, rule) or [Origin(rule, analysis.scope)]
    found, held_out = Standing(_kind(analysis, origins), picking=picking), analysis.selection.held_out
    behind = (analysis.record.picking(column, analysis.scope) for column in analysis.columns_behind(rule.column))
    if held_out and not analysis.cohort and any(each and each.scope.held_out != held_out for each in behind):
        found = replace(found, kind="pooled")  # the rows now kept for validation helped to pick a marker
    if choice := next((origin for origin in origins[::-1] if origin.goal), None):
        found = replace(found, goal=choice.goal, meets_goal=_meets(study, choice.goal), rounded=choice.rule != rule)
    found = replace(found, imprecision=next((each.imprecision for each in origins[::-1] if each.imprecision), None))
    then, horizon = origins[-1].scope.horizon, analysis.scope.horizon
    if then and horizon and then != horizon:
        found = replace(found, other_horizon=span(then, analysis.selection.time))
    now = new_trial(study)
    trial = next((each for each in trials_here(analysis) if _is_repeat(now, each)), None)
    if not trial or not study.can_validate:
        return replace(found, trial=trial)
    try:
        judgement = _judged(study, trial.goal, found.kind == "pooled")
    except m.InputError:  # the Validate view says why; the rule's other pages go on
        return replace(found, trial=replace(trial, verdict=None, finding="the cases can no longer be read"))
    trial = replace(trial, verdict=judgement.verdict, finding=judgement.finding)
    return replace(found, trial=trial, judgement=judgement)


def _meets(study: StudyCases, goal: str) -> bool:
    setting = (study.cases.risk_scale, study.analysis.prevalence)
    try:
        if study.rule.is_compound:
            return compounding.meets(study, m.Goal.parse(goal))
        return study.recall(m.Goal.is_met, m.Goal.parse(goal), study.counts, study.rule, *setting)
    except m.InputError:  # a goal for a probability, of a score that no longer is one
        return False


def _judged(study: StudyCases, goal: str, pooled: bool) -> Judgement:
    analysis, other = study.analysis, validation_cases(study)
    targets = m.Goal.parse(goal).verdicts(other.counts.judged(study.rule), analysis.prevalence) if goal else []
    band = study.rule.per_group.has_band if study.rule.per_group else study.rule.is_band
    targets = [each for each in targets if band or each.term.name != "equivocal"]  # a cutoff leaves none
    column = study.table.if_present((analysis.cohort or analysis).selection.identifier)
    shared = study.recall(Cases.shared_identifiers, other, study.cases, column) if column else 0
    return Judgement(tuple(targets), pooled, shared, (study.recall(m.areas, other.counts).auc.value or 0) < 0.5)
