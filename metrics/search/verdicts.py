"""How a rule's counts stand against a target."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from ..counts.matrix import EVENTS, NON_EVENTS, Matrix
from ..counts.reweighting import share_at, spans_classes
from ..measures.at_prevalence import at_prevalence
from ..measures.definitions import Share
from ..measures.estimate import Estimate, undefined, wilson
from .assured_cutoffs import assured_share
from .goal_terms import Term


@dataclass(frozen=True)
class Verdict:
    """`bound` is the one-sided 95% bound on the side of failure: the upper one for a cap, else the lower."""

    term: Term
    label: str
    found: Estimate
    bound: float

    @property
    def status(self) -> Literal["met", "missed", "unclear"]:
        if self.found.value is None:
            return "unclear"
        return (
            "missed" if not self.term.admits(self.found.value) else "met" if self.term.admits(self.bound) else "unclear"
        )


def judge(term: Term, measure: Share, matrix: Matrix, prevalence: float | None) -> Verdict:
    """A cap's upper bound is what the lower bound of the other cases leaves."""
    wanted = tuple(cell for cell in measure.whole if (cell in measure.part) != term.is_cap)
    if prevalence is None or not spans_classes(measure.whole):
        found, low = measure(matrix), assured_share(*matrix.effective(wanted, measure.whole))
    elif (value := share_at(matrix, measure.part, measure.whole, prevalence)) is None:
        both = matrix.total(EVENTS) and matrix.total(NON_EVENTS)
        found, low = undefined(measure.empty if both else "only one class"), 0.0
    elif term.name in ("ppv", "npv"):
        found = replace(getattr(at_prevalence(matrix, prevalence), term.name), value=value)
        low = _predictive_bound(matrix, term.name == "ppv", prevalence)
    else:
        own, other = _by_class(matrix, measure.part), _by_class(matrix, wanted)
        ends = [_mixed(own, [wilson(*each)[side] for each in own], prevalence) for side in (0, 1)]
        found = Estimate(value, max(0.0, value - ends[0]), min(1.0, value + ends[1]))
        margin = _mixed(other, [assured_share(*each) for each in other], prevalence)
        low = max(0.0, (1 - value if term.is_cap else value) - margin)
    return Verdict(term, measure.label, found, 1 - low if term.is_cap else low)


def _by_class(matrix: Matrix, cells: tuple[str, ...]) -> list[tuple[float, float]]:
    """These cells as a part of the events, and of the non-events."""
    return [matrix.effective(tuple(c for c in side if c in cells), side) for side in (EVENTS, NON_EVENTS)]


def _mixed(fractions: list[tuple[float, float]], bounds: list[float], prevalence: float) -> float:
    """The margin of a weighted sum of the two classes' shares, recovered from a bound of each (MOVER)."""
    events, non_events = (part / whole - bound for (part, whole), bound in zip(fractions, bounds, strict=True))
    return math.hypot(prevalence * events, (1 - prevalence) * non_events)


def _predictive_bound(matrix: Matrix, positive: bool, prevalence: float) -> float:
    """By Bayes' rule from the lower bound of the call's likelihood ratio (MOVER for a ratio; Donner and Zou 2012)."""
    fractions = _by_class(matrix, ("tp", "fp")) if positive else _by_class(matrix, ("fn", "tn"))[::-1]
    (right, own), (wrong, other) = fractions
    if not right:
        return 0.0
    top, bottom = right / own, wrong / other
    low, high = assured_share(right, own), 1 - assured_share(other - wrong, other)
    above, below = low * (2 * top - low), high * (2 * bottom - high)
    ratio = above / (top * bottom + math.sqrt(max(0.0, (top * bottom) ** 2 - above * below)))
    prior = prevalence if positive else 1 - prevalence
    return ratio * prior / (ratio * prior + 1 - prior)
