"""Format 1 of the saved analysis, and its conversion to format 2.

Each pin held a copy of its score, and a label for its standing. The parts that did not change have format 2's types.
"""

from typing import Literal

import msgspec

from . import version_2 as v2
from .version_2 import StrictStruct

_MOST_TRIALS = 10_000

OriginLabel = Literal["starting", "explored", "pooled", "elsewhere", "prespecified"]


class Format1Selection(StrictStruct, frozen=True):
    """Which rows were cases."""

    outcome: v2.SavedOutcome
    count: str | None = None
    identifier: str | None = None
    where: tuple[v2.SavedFilter, ...] = ()
    held_out: v2.SavedFilter | None = None


class Format1Score(StrictStruct, frozen=True):
    """A score's column, and how it was read."""

    column: str
    lower_is_event: bool = False
    probability: bool = False
    order: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    decimal: Literal["point", "comma"] | None = None


class Format1Rule(StrictStruct, frozen=True):
    """A rule, with the labels of where it came from and how it did in validation."""

    rule: v2.SavedRule
    origin: OriginLabel = "explored"
    goal: str = ""
    unmet_goal: str = ""
    validated_on: str = ""
    caveat: str = ""

    @property
    def any_goal(self) -> str:
        """The goal that the rule was chosen for, whether it was met or not."""
        return self.goal or self.unmet_goal


class Format1Entry(StrictStruct, frozen=True):
    """A score, and the rule that was last in hand for it."""

    score: Format1Score
    stated: Format1Rule | None = None


class Format1Pin(StrictStruct, frozen=True):
    """A pinned rule, with its own copy of the score."""

    name: str
    score: Format1Score
    stated: Format1Rule
    note: str = ""
    reason: str = ""


class Format1Cohort(StrictStruct, frozen=True):
    """A validation file. `score` is the score's column there, where it has another name."""

    source: v2.SavedSource
    selection: Format1Selection
    score: str | None = None


class Format1Analysis(StrictStruct, frozen=True):
    """A whole analysis.

    `judged` counts the rules that were tried in validation, and `discarded` names the validation files that were set
    aside. `earlier` is the data that the rules were set on, where that is not the `source`.
    """

    source: v2.SavedSource
    selection: Format1Selection
    entries: tuple[Format1Entry, ...]
    bootstrap: v2.SavedBootstrap
    compared: tuple[str, ...] = ()
    group: str | None = None
    fold: str | None = None
    prevalence: float | None = None
    cohort: Format1Cohort | None = None
    judged: int = 0
    discarded: tuple[str, ...] = ()
    earlier: v2.SavedSource | None = None
    pins: tuple[Format1Pin, ...] = ()
    decision: str | None = None
    same_sensitivity: float = 0.8
    max_fpr: float = 0.2
    title: str = ""
    parts: tuple[str, ...] | None = None


RuleOnScore = tuple[Format1Score, Format1Rule]


def in_format_2(old: Format1Analysis) -> v2.SavedAnalysis:
    """An analysis of format 1 in format 2. Each rule's labels become the facts behind them, on the record."""
    if not 0 <= old.judged <= _MOST_TRIALS:
        raise msgspec.ValidationError("the number of rules tried is impossible")
    scores = _scores(old)
    in_hand = [
        (entry.score, entry.stated) for entry in old.entries if entry.stated and entry.stated.origin != "starting"
    ]
    all_rules = in_hand + [(pin.score, pin.stated) for pin in old.pins]
    cohort = _cohort(old, scores, all_rules)
    return v2.SavedAnalysis(
        source=old.source,
        selection=_selection(old.selection),
        scores=scores,
        compared=old.compared,
        rules=tuple(_score_rule(score, stated) for score, stated in in_hand),
        pins=tuple(_pin(pin, old.selection.where) for pin in old.pins),
        decision=old.decision,
        record=v2.SavedRecord(origins=_origins(old, all_rules), trials=_trials(old, all_rules, cohort), kinships=()),
        cohort=cohort,
        group=old.group,
        fold=old.fold,
        prevalence=old.prevalence,
        bootstrap=old.bootstrap,
        same_sensitivity=old.same_sensitivity,
        max_fpr=old.max_fpr,
        title=old.title,
        parts=old.parts,
    )


def _scores(old: Format1Analysis) -> tuple[v2.SavedScore, ...]:
    """Each score once, read as its entry says, or else as its newest pin does."""
    copies = [entry.score for entry in old.entries] + [pin.score for pin in reversed(old.pins)]
    by_column: dict[str, Format1Score] = {}
    for score in copies:
        by_column.setdefault(score.column, score)
    return tuple(v2.SavedScore(**msgspec.structs.asdict(score)) for score in by_column.values())


def _cohort(old: Format1Analysis, scores: tuple[v2.SavedScore, ...], rules: list[RuleOnScore]) -> v2.SavedCohort | None:
    """The validation file. Format 1 gave every score its one column, which was meant for those judged there."""
    if not old.cohort:
        return None
    columns = {}
    if old.cohort.score:
        judged = [score.column for score, stated in rules if stated.validated_on]
        current = [score.column for score in scores[:1]]
        columns = dict.fromkeys(judged or current, old.cohort.score)
    return v2.SavedCohort(old.cohort.source, _selection(old.cohort.selection), tuple(columns.items()))


def _selection(old: Format1Selection) -> v2.SavedSelection:
    return v2.SavedSelection(**msgspec.structs.asdict(old))


def _score_rule(score: Format1Score, stated: Format1Rule) -> v2.SavedScoreRule:
    return v2.SavedScoreRule(score.column, stated.rule, lower_is_event=score.lower_is_event, order=score.order)


def _pin(pin: Format1Pin, where: tuple[v2.SavedFilter, ...]) -> v2.SavedPin:
    return v2.SavedPin(pin.name, _score_rule(pin.score, pin.stated), where=where, note=pin.note, reason=pin.reason)


def _data(source: v2.SavedSource) -> v2.SavedData:
    sheet = source.layout.sheet
    title = f"{source.name}, sheet {sheet}" if sheet else source.name
    return v2.SavedData(title, key=f"{source.fingerprint} {sheet or ''}".strip())


def _scope(old: Format1Analysis, origin: OriginLabel = "explored") -> v2.SavedScope:
    """The cases that a rule with this label was set on. A "pooled" one had seen the held-out rows too."""
    source = old.source
    if old.earlier and origin in ("elsewhere", "prespecified"):
        source = old.earlier
    return v2.SavedScope(
        data=_data(source),
        outcome=old.selection.outcome.column,
        where=old.selection.where,
        held_out=None if origin == "pooled" else old.selection.held_out,
    )


def _origins(old: Format1Analysis, rules: list[RuleOnScore]) -> tuple[v2.SavedOrigin, ...]:
    """Where each rule was set. Where two labels of one rule disagree, the humbler comes last, and so stands."""
    unpooled = [_origin(old, score, stated) for score, stated in rules if stated.origin != "pooled"]
    pooled = [_origin(old, score, stated) for score, stated in rules if stated.origin == "pooled"]
    return tuple(dict.fromkeys(unpooled + pooled))


def _origin(old: Format1Analysis, score: Format1Score, stated: Format1Rule) -> v2.SavedOrigin:
    how: Literal["looked at", "chosen", "prespecified"]
    if stated.origin == "prespecified":
        how = "prespecified"
    elif stated.any_goal:
        how = "chosen"
    else:
        how = "looked at"
    return v2.SavedOrigin(_score_rule(score, stated), _scope(old, stated.origin), how=how, goal=stated.any_goal)


def _trials(old: Format1Analysis, rules: list[RuleOnScore], cohort: v2.SavedCohort | None) -> tuple[v2.SavedTrial, ...]:
    """The trials that format 1 only counted, and then one for each rule that it says was validated."""
    file = _data(cohort.source) if cohort else None
    columns = dict(cohort.columns) if cohort else {}
    kept: dict[v2.SavedScoreRule, v2.SavedTrial] = {}
    for score, stated in rules:
        rule = _score_rule(score, stated)
        if stated.validated_on and (stated.caveat or rule not in kept):
            kept[rule] = v2.SavedTrial(
                rule=rule,
                scope=_scope(old),
                file=file,
                column=columns.get(score.column, score.column),
                goal=stated.any_goal,
                # Format 1 judged a target by its estimate, so only a miss is a verdict still. It kept only the prose.
                verdict="missed" if "missed" in stated.caveat else None,
                finding=_finding(stated),
            )

    files_of_unkept = [file] * (old.judged - len(kept)) + [v2.SavedData(title, key=title) for title in old.discarded]
    unkept = [
        v2.SavedTrial(rule=None, scope=_scope(old), file=tried_on, column="", goal="", verdict=None, finding="")
        for tried_on in files_of_unkept
    ]
    return *unkept, *kept.values()


def _finding(stated: Format1Rule) -> str:
    if stated.caveat:
        return stated.caveat
    return "its estimates met any targets" if stated.any_goal else "it had no target"
