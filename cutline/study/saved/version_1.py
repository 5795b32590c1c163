"""Format 1, in which each pin held a copy of its score and a label for its standing; and the way from it to format 2.

The parts that did not change are format 2's.
"""

from typing import Literal

import msgspec

from . import version_2 as new
from .version_2 import Bootstrap, Filter, Outcome, Rule, Saved, Source


class Selection(Saved, frozen=True):
    outcome: Outcome
    count: str | None = None
    identifier: str | None = None
    where: tuple[Filter, ...] = ()
    held_out: Filter | None = None


class Score(Saved, frozen=True):
    column: str
    lower_is_event: bool = False
    probability: bool = False
    order: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    decimal: Literal["point", "comma"] | None = None


class Stated(Saved, frozen=True):
    rule: Rule
    origin: Literal["starting", "explored", "pooled", "elsewhere", "prespecified"] = "explored"
    goal: str = ""
    unmet_goal: str = ""
    validated_on: str = ""
    caveat: str = ""


class Entry(Saved, frozen=True):
    score: Score
    stated: Stated | None = None


class Pin(Saved, frozen=True):
    name: str
    score: Score
    stated: Stated
    note: str = ""
    reason: str = ""


class Cohort(Saved, frozen=True):
    source: Source
    selection: Selection
    score: str | None = None


class Analysis(Saved, frozen=True):
    source: Source
    selection: Selection
    entries: tuple[Entry, ...]
    bootstrap: Bootstrap
    compared: tuple[str, ...] = ()
    group: str | None = None
    fold: str | None = None
    prevalence: float | None = None
    cohort: Cohort | None = None
    judged: int = 0
    discarded: tuple[str, ...] = ()
    earlier: Source | None = None
    pins: tuple[Pin, ...] = ()
    decision: str | None = None
    same_sensitivity: float = 0.8
    max_fpr: float = 0.2
    title: str = ""
    parts: tuple[str, ...] | None = None


def raised(old: Analysis) -> new.Analysis:
    """A score is read as its entry says, or else as its newest pin does. Each label becomes the facts behind it."""
    if not 0 <= old.judged <= 10_000:
        raise msgspec.ValidationError("the number of rules tried is impossible")
    scores: dict[str, Score] = {}
    for score in [each.score for each in old.entries] + [pin.score for pin in old.pins[::-1]]:
        scores.setdefault(score.column, score)
    in_hand = [(each.score, each.stated) for each in old.entries if each.stated and each.stated.origin != "starting"]
    every = in_hand + [(pin.score, pin.stated) for pin in old.pins]
    # Format 1 gave every score the one column of the second file. It was meant for those that were judged there.
    mapped = [score.column for score, stated in every if stated.validated_on] or list(scores)[:1]
    columns = {name: old.cohort.score for name in mapped if old.cohort and old.cohort.score}
    same = ("source", "compared", "decision", "group", "fold", "prevalence", "bootstrap", "same_sensitivity", "max_fpr")
    return new.Analysis(
        selection=_selection(old.selection),
        scores=tuple(new.Score(**msgspec.structs.asdict(score)) for score in scores.values()),
        rules=tuple(_rule(*each) for each in in_hand),
        pins=tuple(
            new.Pin(pin.name, _rule(pin.score, pin.stated), old.selection.where, pin.note, pin.reason)
            for pin in old.pins
        ),
        record=new.Record(_origins(old, every), _trials(old, every, columns), ()),
        cohort=new.Cohort(cohort.source, _selection(cohort.selection), tuple(columns.items()))
        if (cohort := old.cohort)
        else None,
        **{name: getattr(old, name) for name in (*same, "title", "parts")},
    )


def _selection(old: Selection) -> new.Selection:
    return new.Selection(**msgspec.structs.asdict(old))


def _rule(score: Score, stated: Stated) -> new.ScoreRule:
    return new.ScoreRule(score.column, stated.rule, score.lower_is_event, score.order)


def _data(source: Source) -> new.Data:
    sheet = source.layout.sheet
    return new.Data(source.name + f", sheet {sheet}" * bool(sheet), f"{source.fingerprint} {sheet or ''}".strip())


def _scope(old: Analysis, origin: str = "explored") -> new.Scope:
    source = old.earlier if old.earlier and origin in ("elsewhere", "prespecified") else old.source
    held_out = None if origin == "pooled" else old.selection.held_out
    return new.Scope(_data(source), old.selection.outcome.column, old.selection.where, held_out)


def _origins(old: Analysis, every: list[tuple[Score, Stated]]) -> tuple[new.Origin, ...]:
    """Where two labels of one rule disagree, the one that claims least comes last, and so stands."""
    origins = []
    for score, stated in sorted(every, key=lambda each: each[1].origin == "pooled"):
        goal, rule, scope = stated.goal or stated.unmet_goal, _rule(score, stated), _scope(old, stated.origin)
        origins.append(
            new.Origin(
                rule,
                scope,
                "prespecified" if stated.origin == "prespecified" else "chosen" if goal else "looked at",
                goal,
            )
        )
    return tuple(dict.fromkeys(origins))


def _trials(old: Analysis, every: list[tuple[Score, Stated]], columns: dict[str, str]) -> tuple[new.Trial, ...]:
    """Format 1 judged a target by its estimate, so only a miss is a verdict still."""
    scope, file, trials = (
        _scope(old),
        _data(old.cohort.source) if old.cohort else None,
        dict[new.ScoreRule, new.Trial](),
    )
    for score, stated in every:
        if stated.validated_on:
            rule, goal = _rule(score, stated), stated.goal or stated.unmet_goal
            finding = stated.caveat or ("its estimates met any targets" if goal else "it had no target")
            column = columns.get(score.column, score.column)
            trial = new.Trial(rule, scope, file, column, goal, "missed" if "missed" in finding else None, finding)
            trials[rule] = trial if stated.caveat else trials.get(rule, trial)
    unkept = [file] * (old.judged - len(trials)) + [new.Data(title, title) for title in old.discarded]
    return (*(new.Trial(None, scope, each, "", "", None, "") for each in unkept), *trials.values())
