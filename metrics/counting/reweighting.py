"""Cases as they would be at a stated prevalence. Each class is reweighted whole; with none stated, nothing changes.

The results are for shares and searches only: their sizes mean nothing, so no interval may be taken from them.
"""

from fractions import Fraction

from .counts import Counts
from .matrix import EVENTS, NON_EVENTS, Matrix


def class_weights(events: float, non_events: float, prevalence: float) -> tuple[int, int]:
    """What an event and a non-event weigh. Whole numbers keep a share that equals its target from rounding below it.

    >>> class_weights(100, 100, 0.05)
    (1, 19)
    """
    stated = Fraction(prevalence).limit_denominator(10**12)  # 0.03 as 3/100, and 0.333... as 1/3
    return (stated * Fraction(non_events) / ((1 - stated) * Fraction(events))).as_integer_ratio()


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


def share_at(matrix: Matrix, part: tuple[str, ...], whole: tuple[str, ...], prevalence: float | None) -> float | None:
    """These cells over those cells, or None where that is undefined."""
    if prevalence is not None and spans_classes(whole):
        sizes = matrix.total(EVENTS), matrix.total(NON_EVENTS)
        if not all(sizes):
            return None
        weights = class_weights(*sizes, prevalence)
        matrix = Matrix(**{cell: getattr(matrix, cell) * weights[cell in NON_EVENTS] for cell in EVENTS + NON_EVENTS})
    top, rest = matrix.total(part), matrix.total(tuple(cell for cell in whole if cell not in part))
    return top / (top + rest) if top or rest else None
