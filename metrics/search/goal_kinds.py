"""Every kind of term that a goal can have. A new optimum or target is one entry in `OPTIMA` or `TARGETS`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..arrays import Amounts
from ..counts.cumulative import Counts
from ..counts.matrix import ALL_CASES, CALLED_EQUIVOCAL, CALLED_POSITIVE
from ..measures.definitions import SHARES, Share
from .goal_levels import NumberLevel, ShareLevel


@dataclass(frozen=True, kw_only=True)
class GoalKind:
    """What a term of some name asks for.

    words: the term as a user reads it, with {} in the place of any level.
    level: how the number after "=" is read, or None where the term takes no number.
    measure: the share that must reach the level or, if the term `is_cap`, must not pass it.
    moves_with_prevalence: False where the term rests only on shares of one class, such as sensitivity.
    is_about_alerts: whether the term is judged by timed scores, and not by the matrix.
    is_in_score_units: whether the term means nothing for a score on another scale.
    """

    words: str
    level: ShareLevel | NumberLevel | None = None
    measure: Share | None = None
    is_cap: bool = False
    moves_with_prevalence: bool = True
    is_about_alerts: bool = False
    is_in_score_units: bool = False


@dataclass(frozen=True)
class CutCalls:
    """The calls that an objective judges: arrays of floats with an entry for each cut, or one cut's exact fractions."""

    tp: Any
    fp: Any
    events: Any
    non_events: Any

    @property
    def fn(self) -> Any:
        return self.events - self.tp

    @property
    def tn(self) -> Any:
        return self.non_events - self.fp


@dataclass(frozen=True, kw_only=True)
class Optimum(GoalKind):
    """A goal that is met by the cuts with the greatest `objective(calls, level)`.

    An objective need only put the cuts in the right order, so it may leave out constants and roots. It must keep to
    arithmetic, since it runs on floats for speed and on fractions to settle near ties.
    """

    objective: Callable[[CutCalls, Any], Any]
    needs_true_positive: bool = False


@dataclass(frozen=True, kw_only=True)
class CutoffTarget(GoalKind):
    """A goal that is met by the cuts at which a share reaches a level.

    Of those cuts, a target on the `side` of ruling out takes the one with the most true negatives, and a target on the
    side of ruling in the one with the most true positives. `fraction` gives the share's numerator and denominator at
    each cut.
    """

    side: Literal["out", "in"]
    fraction: Callable[[Counts], tuple[Amounts, Amounts | float]]
    level: ShareLevel = ShareLevel()  # noqa: RUF009 (it is frozen)


BEST_BALANCE = "youden"  # the goal that a study starts from

OPTIMA = {
    BEST_BALANCE: Optimum(
        words="The best balance (Youden's index)",
        objective=lambda cut, _: cut.tp * cut.non_events - cut.fp * cut.events,
        moves_with_prevalence=False,
    ),
    "closest-corner": Optimum(
        words="The ROC point nearest the perfect corner",
        objective=lambda cut, _: -((cut.fn / cut.events) ** 2 + (cut.fp / cut.non_events) ** 2),
        moves_with_prevalence=False,
    ),
    "g-mean": Optimum(
        words="The greatest G-mean",
        objective=lambda cut, _: cut.tp * cut.tn,
        moves_with_prevalence=False,
    ),
    "f1": Optimum(
        words="The greatest F1",
        objective=lambda cut, _: cut.tp / (cut.tp + cut.fp + cut.events),
    ),
    "equal-sens-spec": Optimum(
        words="Sensitivity = specificity",
        objective=lambda cut, _: -abs(cut.tp * cut.non_events - cut.tn * cut.events),
        needs_true_positive=True,
        moves_with_prevalence=False,
    ),
    "equal-precision-recall": Optimum(
        words="Precision = recall",
        objective=lambda cut, _: -abs(cut.tp * (cut.fn - cut.fp)) / (cut.tp + cut.fp),
        needs_true_positive=True,
    ),
    "cost": Optimum(
        words="A miss is {} times as bad as a false alarm",
        objective=lambda cut, cost_of_miss: -cost_of_miss * cut.fn - cut.fp,
        level=NumberLevel(
            example=10,
            least=1e-9,
            most=1e9,
            out_of_range="The cost of a miss must be above 0, and at most a billion false alarms.",
        ),
    ),
}

TARGETS = {
    "sensitivity": CutoffTarget(
        words="Sensitivity at least {}",
        side="out",
        measure=SHARES["rule_out_sensitivity"],
        fraction=lambda counts: (counts.tp, counts.events),
        moves_with_prevalence=False,
    ),
    "npv": CutoffTarget(
        words="NPV at least {}",
        side="out",
        measure=SHARES["npv"],
        fraction=lambda counts: (counts.non_events_below, counts.cases_below),
    ),
    "specificity": CutoffTarget(
        words="Specificity at least {}",
        side="in",
        measure=SHARES["rule_in_specificity"],
        fraction=lambda counts: (counts.non_events_below, counts.non_events),
        moves_with_prevalence=False,
    ),
    "ppv": CutoffTarget(
        words="PPV at least {}",
        side="in",
        measure=SHARES["ppv"],
        fraction=lambda counts: (counts.tp, counts.tp + counts.fp),
    ),
}

# The targets that can be asked for with 95% confidence, by the names that ask for that.
ASSURED = {"assured-sensitivity": "sensitivity", "assured-specificity": "specificity"}


def _with_confidence(target: CutoffTarget) -> CutoffTarget:
    return replace(target, words=f"{target.words}, with 95% confidence", level=ShareLevel(is_assured=True))


GOAL_KINDS: dict[str, GoalKind] = {
    **OPTIMA,
    **TARGETS,
    **{name: _with_confidence(TARGETS[target]) for name, target in ASSURED.items()},
    "prevalence": GoalKind(words="The prevalence as the cutoff", is_in_score_units=True),
    "capacity": GoalKind(
        words="At most {} of cases called positive",
        level=ShareLevel(),
        measure=Share("The share called positive", meaning="", part=CALLED_POSITIVE, whole=ALL_CASES, empty="no cases"),
        is_cap=True,
    ),
    "reportable": GoalKind(
        words="The most accurate band that answers at least {}",
        level=ShareLevel(),
        measure=SHARES["reportable"],
    ),
    "centre": GoalKind(
        words="centred on {}",
        level=NumberLevel(example=0.9, units="the units of the score"),
        is_in_score_units=True,
    ),
    "equivocal": GoalKind(
        words="at most {} equivocal",
        level=ShareLevel(may_be_zero=True),
        measure=Share("The equivocal share", meaning="", part=CALLED_EQUIVOCAL, whole=ALL_CASES, empty="no cases"),
        is_cap=True,
    ),
    "alerts-a-day": GoalKind(
        words="At most {} alerts a day on the ward",
        level=NumberLevel(example=10, least=1e-9, most=1e9, out_of_range="The alerts a day must be above 0."),
        is_cap=True,
        moves_with_prevalence=False,
        is_about_alerts=True,
    ),
    "caught": GoalKind(
        words="At least {} of events caught", level=ShareLevel(), moves_with_prevalence=False, is_about_alerts=True
    ),
    "hours-ahead": GoalKind(
        words="{} or more hours ahead",
        level=NumberLevel(example=4, least=0, most=1e5, out_of_range="The hours ahead must be from 0 to 100,000."),
        moves_with_prevalence=False,
        is_about_alerts=True,
    ),
}

GOAL_WORDS = {name: kind.words for name, kind in GOAL_KINDS.items()}

# The optima that take no number, and so can be offered as they stand.
CLASSIC_GOALS = tuple(name for name, optimum in OPTIMA.items() if optimum.level is None)
