"""Cases as they would be at a stated prevalence. Each class is reweighted whole; with none stated, nothing changes.

The results are for shares and searches only: their sizes mean nothing, so no interval may be taken from them.
"""

from fractions import Fraction
from functools import lru_cache

import numpy as np

from ..arrays import Amount, Floats
from .cumulative import Counts
from .matrix import EVENTS, NON_EVENTS, Cells, Matrix


@lru_cache(8)
def _exact_odds(prevalence: float) -> Fraction:
    stated = Fraction(prevalence).limit_denominator(10**12)  # 0.03 as 3/100, and 0.333... as 1/3
    return stated / (1 - stated)


def class_weights(events: float, non_events: float, prevalence: float) -> tuple[int, int]:
    """What an event and a non-event must weigh for the cases to have this prevalence.

    Whole numbers keep a share that equals its target from rounding below it.

    >>> class_weights(100, 100, 0.05)
    (1, 19)
    """
    return (_exact_odds(prevalence) * Fraction(non_events) / Fraction(events)).as_integer_ratio()


def reweighted(counts: Counts, prevalence: float | None) -> Counts:
    """The counts as they would be at a stated prevalence."""
    if prevalence is None:
        return counts
    event_weight, non_event_weight = class_weights(counts.events, counts.non_events, prevalence)
    return Counts(
        scores=counts.scores,
        events_below=counts.events_below * float(event_weight),
        non_events_below=counts.non_events_below * float(non_event_weight),
        lower_is_event=counts.lower_is_event,
        least=counts.least,
    )


def spans_classes(cells: Cells) -> bool:
    """Whether these cells hold both events and non-events, so that a share of them moves with the prevalence."""
    return not (set(cells) <= set(EVENTS) or set(cells) <= set(NON_EVENTS))


def _weighted_matrix(matrix: Matrix, event_weight: Amount, non_event_weight: Amount) -> Matrix:
    events = {cell: getattr(matrix, cell) * event_weight for cell in EVENTS}
    non_events = {cell: getattr(matrix, cell) * non_event_weight for cell in NON_EVENTS}
    return Matrix(**events, **non_events)


def share_at(matrix: Matrix, part: Cells, whole: Cells, prevalence: float | None) -> float | None:
    """The share that some cells make up of others at a stated prevalence, or None where that is undefined."""
    if prevalence is not None and spans_classes(whole):
        events = matrix.total(EVENTS)
        non_events = matrix.total(NON_EVENTS)
        if not (events and non_events):
            return None
        matrix = _weighted_matrix(matrix, *class_weights(events, non_events, prevalence))
    in_part = matrix.total(part)
    in_rest = matrix.total(tuple(cell for cell in whole if cell not in part))
    if not (in_part or in_rest):
        return None
    return in_part / (in_part + in_rest)


def shares_at(matrices: Matrix, part: Cells, whole: Cells, prevalence: float | None) -> Floats:
    """`share_at`, to rounding, for a matrix whose cells are arrays. NaN stands for undefined."""
    with np.errstate(divide="ignore", invalid="ignore"):
        if prevalence is not None and spans_classes(whole):
            event_weights = prevalence / matrices.total(EVENTS)
            non_event_weights = (1 - prevalence) / matrices.total(NON_EVENTS)
            matrices = _weighted_matrix(matrices, event_weights, non_event_weights)
        return np.asarray(matrices.total(part) / matrices.total(whole))
