"""The values that a slider can rest on, each with its exact counts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .cumulative import Counts
from .curve_points import spread_cuts
from .short_decimals import TINY_SCORE, is_short, multiples, round_step, short_edges

MOST_STOPS = 20_000

_ROUND_STEPS = 250  # the round numbers divide a slider into at most so many steps
_ROOM_FOR_ROUND_NUMBERS = 1000


@dataclass(frozen=True, eq=False)
class Stops:
    """Ascending oriented `values`, with the cases below each (`before`) and at or below each (`through`).

    Those two arrays have a column for each value, and three rows: events, non-events and `Counts.pairs_below`. Where
    the stops are `complete`, no score lies between two of them.
    """

    values: Floats
    before: Floats
    through: Floats
    complete: bool


def stops_at(counts: Counts, values: Sequence[float] | Floats, complete: bool = False) -> Stops:
    """Stops at values that are given in the score's own units."""
    oriented = np.unique(counts.sign * np.asarray(values, dtype=float)) + 0.0
    return Stops(
        values=oriented,
        before=_totals_below(counts, counts.scores.searchsorted(oriented, "left")),
        through=_totals_below(counts, counts.scores.searchsorted(oriented, "right")),
        complete=complete,
    )


def _totals_below(counts: Counts, cuts: Ints) -> Floats:
    cuts = cuts.clip(counts.lowest_cut)
    return np.array([counts.events_below[cuts], counts.non_events_below[cuts], counts.pairs_below[cuts]])


def slider_stops(counts: Counts, low: float, high: float, most: int = MOST_STOPS) -> Stops:
    """At `most` so many stops for a slider that runs from `low` to `high`.

    They are at every distinct score if those fit, and else at short decimals spread by rank. Round numbers are added.
    """
    room = most - _ROOM_FOR_ROUND_NUMBERS
    by_rank = _every_score(counts.sign * counts.scores, room)
    complete = by_rank is not None
    if by_rank is None:
        spread = counts.sign * counts.scores[spread_cuts(counts, room)[:-1]]
        by_rank = np.r_[spread[0], short_edges(spread[1:], spread[:-1]), counts.score_at(-1)]

    step = round_step(max(high / _ROUND_STEPS - low / _ROUND_STEPS, abs(high) * 1e-13, TINY_SCORE))
    if complete and (counts.scores % 1 == 0).all():
        step = max(step, 1.0)
    return stops_at(counts, np.r_[by_rank, multiples(step, low, high)], complete)


def _every_score(scores: Floats, room: int) -> Floats | None:
    """A stop at every score, from the least like the event; or None if there is no room for them.

    A score with many digits also gets a short stop that makes the same calls, which the slider rests on instead.
    """
    if len(scores) > room:
        return None
    is_long = [not is_short(score) for score in scores[1:].tolist()]
    if len(scores) + sum(is_long) > room:
        return None
    return np.concatenate([scores, short_edges(scores[1:], scores[:-1]).compress(is_long)])
