"""Cases as they would be at a stated prevalence. Each class is reweighted whole; with none stated, nothing changes.

The results are for shares and searches only: their sizes mean nothing, so no interval may be taken from them.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from ..arrays import Floats
from .cumulative import Counts
from .matrix import EVENTS, NON_EVENTS, Matrix


@lru_cache(8)
def _odds(prevalence: float) -> Fraction:
    stated = Fraction(prevalence).limit_denominator(10**12)  # 0.03 as 3/100, and 0.333... as 1/3
    return stated / (1 - stated)


def class_weights(events: float, non_events: float, prevalence: float) -> tuple[int, int]:
    """What an event and a non-event weigh. Whole numbers keep a share that equals its target from rounding below it.

    >>> class_weights(100, 100, 0.05)
    (1, 19)
    """
    return (_odds(prevalence) * Fraction(non_events) / Fraction(events)).as_integer_ratio()


def reweighted(counts: Counts, prevalence: float | None) -> Counts:
    if prevalence is None:
        return counts
    weights = class_weights(counts.events, counts.non_events, prevalence)
    events, non_events = (
        below * float(weight)
        for below, weight in zip((counts.events_below, counts.non_events_below), weights, strict=True)
    )
    return Counts(counts.scores, events, non_events, counts.lower_is_event)


def spans_classes(cells: tuple[str, ...]) -> bool:
    """Whether a share of these cells moves with the prevalence."""
    return not (set(cells) <= set(EVENTS) or set(cells) <= set(NON_EVENTS))


def _weighed(matrix: Matrix, weights: Sequence[Any]) -> Matrix:
    return Matrix(**{cell: getattr(matrix, cell) * weights[cell in NON_EVENTS] for cell in EVENTS + NON_EVENTS})


def share_at(matrix: Matrix, part: tuple[str, ...], whole: tuple[str, ...], prevalence: float | None) -> float | None:
    """These cells over those cells, or None where that is undefined."""
    if prevalence is not None and spans_classes(whole):
        sizes = matrix.total(EVENTS), matrix.total(NON_EVENTS)
        if not all(sizes):
            return None
        matrix = _weighed(matrix, class_weights(*sizes, prevalence))
    top, rest = matrix.total(part), matrix.total(tuple(cell for cell in whole if cell not in part))
    return top / (top + rest) if top or rest else None


def shares_at(matrices: Matrix, part: tuple[str, ...], whole: tuple[str, ...], prevalence: float | None) -> Floats:
    """The same but for rounding, where each cell is an array. NaN stands for undefined."""
    with np.errstate(divide="ignore", invalid="ignore"):
        if prevalence is not None and spans_classes(whole):
            weights = prevalence / matrices.total(EVENTS), (1 - prevalence) / matrices.total(NON_EVENTS)
            matrices = _weighed(matrices, weights)
        return np.asarray(matrices.total(part) / matrices.total(whole))
