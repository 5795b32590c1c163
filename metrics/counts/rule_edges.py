"""From cuts between scores to thresholds that a person would write.

An edge is a score that occurs, if that has at most five digits. A longer score gives way to the shortest number that
makes the same calls. A result of "<0.01" is held as the float just below 0.01, and gives an edge at that limit.
"""

import math
from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..rules.thresholds import Thresholds
from .short_decimals import is_short, round_step, short_edges, tidy_score, without_noise

if TYPE_CHECKING:
    from .cumulative import Counts

# The two directions along `Counts.scores`.
_TOWARD_NEGATIVE = -1
_TOWARD_POSITIVE = 1


class _Edge(NamedTuple):
    """An edge in the score's own units. A score that equals a `strict` edge does not get the edge's call."""

    value: float
    strict: bool = False


def rule_at_cuts(counts: "Counts", end: int, begin: int) -> Thresholds:
    """The thresholds whose negative calls end at one cut, and whose positive calls begin at another."""
    (positive,) = _positive_edges(counts, [begin])
    if end == begin:
        return Thresholds.cutoff(positive.value, positive.strict)
    negative = _negative_edge(counts, end)
    if negative.value == positive.value:  # equal edges would be a cutoff
        negative = _Edge(counts.sign * math.nextafter(counts.sign * negative.value, -math.inf))
    return Thresholds(
        low=min(negative.value, positive.value),
        high=max(negative.value, positive.value),
        strict_positive=positive.strict,
        strict_negative=negative.strict,
    )


def cutoffs_at_cuts(counts: "Counts", cuts: Sequence[int]) -> list[Thresholds]:
    """The cutoff at each of these ascending cuts, as `rule_at_cuts` gives it for one."""
    return [Thresholds.cutoff(edge.value, edge.strict) for edge in _positive_edges(counts, cuts)]


def _positive_edges(counts: "Counts", begins: Sequence[int]) -> list[_Edge]:
    """The edge of the positive calls that begin at each of these ascending cuts."""
    places = [begin for begin in begins if begin < len(counts.scores)]
    edges = _edges_holding(counts, places, outward=_TOWARD_NEGATIVE)
    for _ in begins[len(places) :]:  # nobody is positive
        edges.append(_Edge(_outermost(counts, _TOWARD_POSITIVE), strict=True))
    return edges


def _negative_edge(counts: "Counts", end: int) -> _Edge:
    if end == 0:  # nobody is negative
        return _Edge(_outermost(counts, _TOWARD_NEGATIVE), strict=True)
    return _edges_holding(counts, [end - 1], outward=_TOWARD_POSITIVE)[0]


def _edges_holding(counts: "Counts", places: Sequence[int], outward: int) -> list[_Edge]:
    """For each place, the edge of a zone that holds the score there, and none further in the `outward` direction."""
    edges = {place: _edge_by_itself(counts, place, outward) for place in places}
    in_gaps = [place for place, edge in edges.items() if edge is None]
    shortened = {}
    if in_gaps:
        held = np.array([counts.score_at(place) for place in in_gaps])
        neighbours = np.array([counts.score_at(place + outward) for place in in_gaps])
        shortened = dict(zip(in_gaps, short_edges(held, neighbours).tolist(), strict=True))
    return [edges[place] or _Edge(shortened[place]) for place in places]


def _edge_by_itself(counts: "Counts", place: int, outward: int) -> _Edge | None:
    """The edge that the score at this place gives, or None if one must be found in the gap to its neighbour."""
    score = counts.score_at(place)
    if is_short(score):
        return _Edge(score)
    limit = tidy_score(score)
    is_limit_outside = (limit - score) * counts.sign * outward > 0
    if is_limit_outside and is_short(limit):  # "≤ the float just below 0.01" is better said "< 0.01"
        return _Edge(limit, strict=True)
    if not 0 <= place + outward < len(counts.scores):
        return _Edge(_outermost(counts, outward))
    return None


def _outermost(counts: "Counts", direction: int) -> float:
    """The last score in a direction or, if that is long or stands for results beyond a limit, a round one past it."""
    score = counts.score_at(-1 if direction == _TOWARD_POSITIVE else 0)
    if is_short(score):
        return score
    own_direction = direction * counts.sign
    limit = tidy_score(score)
    is_beyond_limit = (score - limit) * own_direction > 0
    if not is_beyond_limit:
        one_digit = Context(prec=1, rounding=ROUND_CEILING if own_direction > 0 else ROUND_FLOOR)
        return float(one_digit.create_decimal(repr(limit)))
    if own_direction < 0 and limit > 0:
        return 0.0
    step = round_step(abs(limit) / 10 or 1)
    return without_noise(limit + own_direction * step, limit or 1)
