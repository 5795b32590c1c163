"""The values that a slider can rest on, each with its exact counts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .cumulative import Counts
from .curve_points import spread_cuts
from .short_decimals import multiples, round_step, short_between

MOST_STOPS = 20_000


@dataclass(frozen=True, eq=False)
class Stops:
    """Ascending oriented values. `before` and `through` hold events, non-events and outranked pairs as three rows,
    for the cases below each value and at or below it. Where `complete`, no score lies between two stops.
    """

    values: Floats
    before: Floats
    through: Floats
    complete: bool


def stops_at(counts: Counts, values: Sequence[float] | Floats, complete: bool = False) -> Stops:
    """Stops at values given in the score's own units."""
    oriented = np.unique(counts.sign * np.asarray(values, dtype=float)) + 0.0
    before, through = (
        np.array([counts.events_below[cuts], counts.non_events_below[cuts], counts.pairs_below[cuts]])
        for cuts in (counts.scores.searchsorted(oriented, "left"), counts.scores.searchsorted(oriented, "right"))
    )
    return Stops(oriented, before, through, complete)


def slider_stops(counts: Counts, low: float, high: float, most: int = MOST_STOPS) -> Stops:
    """Every distinct score where they fit, else short decimals spread by rank; and round numbers from low to high."""
    scores = counts.scores
    room = most - 1000
    # A score with many digits also gets a short stop just below it, which the slider rests on instead.
    long = [len(repr(score)) > 10 for score in scores[1:].tolist()] if len(scores) <= room else []
    complete = len(scores) + sum(long) <= room
    if complete:
        by_rank = np.r_[scores, short_between(scores).compress(long)]
    else:
        at = scores[spread_cuts(counts, room)[:-1]]
        by_rank = np.r_[at[0], short_between(at), scores[-1]]
    step = round_step(max(high / 250 - low / 250, abs(high) * 1e-13, 1e-300))
    if complete and (scores % 1 == 0).all():
        step = max(step, 1.0)
    return stops_at(counts, np.r_[counts.sign * by_rank, multiples(step, low, high)], complete)
