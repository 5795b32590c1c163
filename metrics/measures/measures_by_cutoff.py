"""Measures as the cutoff moves over the whole range of a score, for drawing."""

from ..arrays import Floats
from ..counts.cumulative import Counts
from ..counts.curve_points import spread_cuts
from .definitions import value_of

_MOST_CUTOFFS = 400


def along_cutoff(counts: Counts, keys: tuple[str, ...]) -> tuple[Floats, dict[str, list[float | None]]]:
    """Cutoffs in the score's own units that are spread over its range, and each of these measures' values at them."""
    cuts = spread_cuts(counts, _MOST_CUTOFFS)[:-1]
    matrices = [counts.matrix_at(cut, cut) for cut in cuts]
    values = {key: [value_of(key, matrix) for matrix in matrices] for key in keys}
    return counts.sign * counts.scores[cuts], values
