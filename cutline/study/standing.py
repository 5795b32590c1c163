"""A rule's standing, worked out from the record each time: where it came from, and how it did in other patients."""

from dataclasses import dataclass, replace
from typing import Literal

from cutline import metrics as m
from cutline.cases.cases import Selection
from cutline.cases.follow_up_times import duration_words
from cutline.cases.random_split import with_split_marked
from cutline.cases.roster import Roster
from cutline.cells.numerals import DecimalMark
from cutline.tables.table import Table
from cutline.words import grey_zone

from .analysis import Analysis
from .judgement import Judgement, judge
from .rankings import are_the_leaders, ranked_in
from .record import Origin, Picking, Scope, Trial, Verdict
from .rules import ScoreRule
from .scores.combination import Combination
from .study_cases import StudyCases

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
class OtherTrial:
    """What came of the same rule in other validation `data`, or in the same data as they were first read."""

    data: str
    verdict: Verdict
    finding: str

    def __str__(self) -> str:
        return f"{self.data}, where {self.finding or 'it met its goal'}"


@dataclass(frozen=True)
class Standing:
    """`goal` is the one that the rule was chosen for, or that the rule it is `rounded` from was. `trial` is its test on
    the present validation data, with the verdict of `judgement` where those are at hand. `other_horizon`
    is the one that it was set for, if that is not the present one. `other_trials` are all its other results. It
    `was_ranked` if its markers were chosen after a ranking that held the validation cases.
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
    other_trials: tuple[OtherTrial, ...] = ()
    was_ranked: bool = False

    @property
    def is_mixed(self) -> bool:
        """Whether the rule met its goal in one trial and missed it in another."""
        verdicts = {trial.verdict for trial in (self.trial, *self.other_trials) if trial}
        return "met" in verdicts and "missed" in verdicts

    @property
    def is_validated(self) -> bool:
        return bool(self.trial and self.trial.verdict == "met") and not self.is_mixed

    @property
    def other_results(self) -> str:
        """A sentence on the rule's other trials; empty if it had none."""
        if not self.other_trials:
            return ""
        opening = "Also tested" if self.trial else "Tested earlier"
        return f"{opening} on {'; and on '.join(map(str, self.other_trials))}."

    @property
    def text(self) -> str:
        results = []
        if self.is_mixed:
            results.append("Mixed results.")
        if self.trial and self.is_validated:
            results.append(f"Validated on other data ({self.trial.title}).")
        elif self.trial:
            results.append(f"Tested on {self.trial.title}, where {self.trial.finding or 'it met its goal'}.")
        if self.other_trials:
            results.append(self.other_results)
        return f"{' '.join(results)} Before that: {self._source}" if results else self._source

    @property
    def _source(self) -> str:
        source = _KINDS[self.kind]
        if self.goal:
            relation = "goal" if self.meets_goal else "falls short of the goal"
            source += f" ({'rounded; ' * self.rounded}{relation}: {m.Goal.parse(self.goal).words})"
        if self.imprecision:
            source += f" (from the assay's imprecision: {grey_zone(self.imprecision)})"
        if self.other_horizon:
            source += f"; set for the event within {self.other_horizon}"
        if self.was_ranked and not self.picking:
            source += "; chosen after a ranking of the markers in those rows"
        if self.picking:
            source += f"; marker picked as {self.picking}"
        return source


def history(analysis: Analysis, rule: ScoreRule) -> list[Origin]:
    """The rule's own origins, after the choice that it is a rounding of, if that came before them."""
    own, choice = analysis.record.origins_of(rule), list[Origin]()
    for origin in analysis.record.origins:
        if origin.rule == rule:
            break
        if origin.how == "chosen" and origin.rule.shares_axis(rule) and m.is_rounding(rule.rule, origin.rule.rule):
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


def _was_ranked_in_validation_cases(study: StudyCases) -> bool:
    """Whether the validation cases helped to choose the rule's markers, by being in a ranking that was shown."""
    analysis = study.analysis
    scores = [study.score.column]
    if study.rule.then:
        scores.append(study.rule.then.test.column)
    scopes = {scope for score in scores for scope in ranked_in(analysis, score)}
    if not scopes or are_the_leaders(analysis, scores):
        return False
    return any(_holds_validation_cases(study, scope) for scope in scopes)


def _holds_validation_cases(study: StudyCases, scope: Scope) -> bool:
    """Whether some of a scope's rows are now validation cases. Where that cannot be told, they are taken to be."""
    analysis = study.analysis
    now = analysis.selection
    if analysis.cohort:
        return scope.data.key == analysis.cohort.source.data.key
    if not now.held_out or scope.held_out == now.held_out:
        return False
    if not analysis.record.are_same(scope.data, analysis.source.data):
        return False
    then = replace(now, where=scope.where, held_out=scope.held_out)
    if with_split_marked(then, study.table) != then:  # a random split of another version of the file
        return True
    return study.recall(_share_rows, study.table, then, now, study.score.decimal)


def _share_rows(table: Table, development: Selection, validation: Selection, decimal: DecimalMark | None) -> bool:
    try:
        seen = Roster(table, development, decimal).in_scope.kept
        held_out = Roster(table, validation, decimal, validation=True).in_scope.kept
    except m.InputError:
        return True
    return bool((seen & held_out).any())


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
    was_ranked = _was_ranked_in_validation_cases(study)
    found = Standing("pooled" if was_ranked else _kind(analysis, origins), picking=picking, was_ranked=was_ranked)
    if choice := next((origin for origin in origins[::-1] if origin.goal), None):
        found = replace(found, goal=choice.goal, meets_goal=_meets(study, choice.goal), rounded=choice.rule != rule)
    found = replace(found, imprecision=_imprecision(analysis, rule))
    then, horizon = origins[-1].scope.horizon, analysis.scope.horizon
    if then and horizon and then != horizon:
        found = replace(found, other_horizon=duration_words(then, study.table.unit_hint(analysis.selection.time)))
    return _with_trials(study, found)


def _imprecision(analysis: Analysis, rule: ScoreRule) -> m.Imprecision | None:
    """The assay's imprecision that the rule's band came from, whatever groups or second test were added to it since."""
    bands = {part.thresholds for part in rule.rule.first.parts}
    if len(bands) > 1:
        return None
    origins = analysis.record.origins_of(replace(rule, rule=bands.pop()))
    return next((origin.imprecision for origin in reversed(origins) if origin.imprecision), None)


def _with_trials(study: StudyCases, untried: Standing) -> Standing:
    """Adds the rule's trial on the present validation data, judged anew where those are at hand, and its others."""
    now = new_trial(study)
    recorded = next((trial for trial in trials_here(study.analysis) if _is_repeat(now, trial)), None)
    others = _other_trials(study.analysis, now, recorded)
    if not recorded or not study.can_validate:
        return replace(untried, trial=recorded, other_trials=others)
    try:
        judgement = judge(study, recorded, untried.kind == "pooled")
    except m.InputError:  # the Validate view says why; the rule's other pages go on
        unread = replace(recorded, verdict=None, finding="the cases can no longer be read")
        return replace(untried, trial=unread, other_trials=others)

    if recorded.verdict and _has_improved(recorded, judgement.verdict):
        others = (*others, OtherTrial(f"{recorded.title} as first read", recorded.verdict, recorded.finding))
    trial = replace(recorded, verdict=judgement.verdict, finding=judgement.finding)
    return replace(untried, trial=trial, judgement=judgement, other_trials=others)


def _has_improved(recorded: Trial, verdict: Verdict) -> bool:
    """Whether a later change to the cases bettered a verdict. One that ignored partial verification never stood."""
    worst_first = ("missed", "unclear", "met")
    if recorded.unverified == "ignore" or recorded.verdict not in worst_first or verdict not in worst_first:
        return False
    return worst_first.index(verdict) > worst_first.index(recorded.verdict)


def _other_trials(analysis: Analysis, now: Trial, recorded: Trial | None) -> tuple[OtherTrial, ...]:
    """The same rule's results, apart from the `recorded` one. A trial of another fit says nothing of this one."""
    is_fitted = isinstance(analysis.derived.get(analysis.scores[0].column), Combination)
    others = []
    for trial in analysis.record.trials:
        if trial is recorded or trial.rule != now.rule or (is_fitted and trial.column != now.column):
            continue
        if trial.verdict:
            others.append(OtherTrial(_told_apart(trial, now), trial.verdict, trial.finding))
    return tuple(dict.fromkeys(others))


def _told_apart(trial: Trial, now: Trial) -> str:
    """A trial's data, in words that differ from those for the present ones. A subset's values stay unsaid."""
    if trial.scope.outcome != now.scope.outcome:
        return f"{trial.title} for the outcome “{trial.scope.outcome}”"
    if trial.scope.where != now.scope.where:
        return f"{trial.title} in another subset" if trial.scope.where else f"{trial.title} with no subset"
    if trial.scope.horizon != now.scope.horizon:
        return f"{trial.title} at another horizon"
    if trial.scope.per_patient != now.scope.per_patient:
        return f"{trial.title} with other rows of each patient"
    if trial.column != now.column:
        return f"the column “{trial.column}” of {trial.title}"
    if trial.title == now.title:
        return f"another version of {trial.title}"
    return trial.title


def _meets(study: StudyCases, goal: str) -> bool:
    setting = (study.cases.risk_scale, study.analysis.prevalence)
    try:
        return study.recall(m.meets, study.counts, study.rule, m.Goal.parse(goal), *setting)
    except m.InputError:  # a goal for a probability, of a score that no longer is one
        return False
