"""From cuts between scores to thresholds that a person would write.

An edge is a score that occurs, except where a score stands for results beyond an assay's limit. A result of "<0.01" is
held as the float just below 0.01, and nobody should be shown that float.
"""

import math
from typing import TYPE_CHECKING, NamedTuple

from ..rules.thresholds import Thresholds
from .short_decimals import round_step, short_between, tidy_score, without_noise

if TYPE_CHECKING:
    from .cumulative import Counts

# The two directions along `Counts.scores`.
_TOWARD_NEGATIVE = -1
_TOWARD_POSITIVE = 1

_LONGEST_SHORT_SCORE = 8  # characters


class _Edge(NamedTuple):
    """An edge in the score's own units. A score that equals a `strict` edge does not get the edge's call."""

    value: float
    strict: bool = False


def rule_at_cuts(counts: "Counts", end: int, begin: int) -> Thresholds:
    """The thresholds whose negative calls end at one cut, and whose positive calls begin at another."""
    positive = _positive_edge(counts, begin)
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


def short_cutoff_at(counts: "Counts", cut: int) -> Thresholds:
    """The cutoff at a cut that has a score above it. A shorter number takes the place of a long score."""
    if cut == 0 or len(repr(counts.score_at(cut))) <= _LONGEST_SHORT_SCORE:
        return rule_at_cuts(counts, cut, cut)
    return Thresholds.cutoff(_short_number_beside(counts, cut, _TOWARD_NEGATIVE))


def _positive_edge(counts: "Counts", begin: int) -> _Edge:
    if begin >= len(counts.scores):  # nobody is positive
        return _Edge(_outermost(counts, _TOWARD_POSITIVE), strict=True)
    edge = _edge_holding(counts, begin, outward=_TOWARD_NEGATIVE)
    if begin == 0 and not edge.strict:  # everybody is positive
        return _Edge(_outermost(counts, _TOWARD_NEGATIVE))
    return edge


def _negative_edge(counts: "Counts", end: int) -> _Edge:
    if end == 0:  # nobody is negative
        return _Edge(_outermost(counts, _TOWARD_NEGATIVE), strict=True)
    return _edge_holding(counts, end - 1, outward=_TOWARD_POSITIVE)


def _edge_holding(counts: "Counts", place: int, outward: int) -> _Edge:
    """The edge of a zone that holds the score at this place, and no score further in the `outward` direction."""
    score = counts.score_at(place)
    limit = tidy_score(score)
    if limit == score:
        return _Edge(score)
    is_limit_outside = (limit - score) * counts.sign * outward > 0
    if is_limit_outside:  # "≤ the float just below 0.01" is better said "< 0.01"
        return _Edge(limit, strict=True)
    has_neighbour = 0 <= place + outward < len(counts.scores)
    if has_neighbour:  # the edge lies inside the limit's range
        return _Edge(_short_number_beside(counts, place, outward))
    return _Edge(score)


def _short_number_beside(counts: "Counts", place: int, direction: int) -> float:
    """A number with few digits, from the score at this place to just short of the next score in a direction."""
    flip = -direction  # makes the pair ascend, with this place's score last
    (short,) = short_between(flip * counts.scores[[place + direction, place]])
    return counts.in_own_units(flip * short)


def _outermost(counts: "Counts", direction: int) -> float:
    """The last score in a direction or, where that stands for results beyond a limit, a round number past the limit."""
    score = counts.score_at(-1 if direction == _TOWARD_POSITIVE else 0)
    own_direction = direction * counts.sign
    limit = tidy_score(score)
    is_beyond_limit = (score - limit) * own_direction > 0
    if not is_beyond_limit:
        return score
    if own_direction < 0 and limit > 0:
        return 0.0
    step = round_step(abs(limit) / 10 or 1)
    return without_noise(limit + own_direction * step, limit or 1)
