"""Whether two sets of cases are too alike to be different patients."""

import numpy as np

from ..arrays import Floats
from .cumulative import Counts

CHANCE = 1e-5  # that two honest samples are taken for the same patients
_FEWEST_CELLS = 3  # that leave Pearson's statistic a degree of freedom


def nearly_same(first: Counts, second: Counts) -> bool:
    """Whether two sets of cases are equal, or share half of the smaller one's results and agree better than chance.

    With tied scores, two honest samples share most results, but their numbers at each score still differ by chance:
    Pearson's statistic is near its degrees of freedom. A copy, a part or an extension of a file falls far below that.
    """
    scores = np.union1d(first.scores, second.scores)
    first_cells = _cells_at(scores, first)
    second_cells = _cells_at(scores, second)
    is_occupied = first_cells + second_cells > 0
    first_cells = first_cells[is_occupied]
    second_cells = second_cells[is_occupied]
    if np.array_equal(first_cells, second_cells):
        return True
    shared_results = np.minimum(first_cells, second_cells).sum()
    if shared_results < min(first.total, second.total) / 2 or len(first_cells) < _FEWEST_CELLS:
        return False
    return _chance_of_agreeing(first_cells, second_cells) < CHANCE


def _cells_at(scores: Floats, counts: Counts) -> Floats:
    """The events and the non-events, as two rows, at each of some scores that include all those of the counts."""
    cells = np.zeros((2, len(scores)))
    cells[:, scores.searchsorted(counts.scores)] = counts.cells.reshape(2, -1)
    return cells


def _chance_of_agreeing(first_cells: Floats, second_cells: Floats) -> float:
    """The chance that two samples of one population agree this well: the lower tail of Pearson's test of homogeneity.

    The statistic is referred to the scaled chi-squared that has its mean and variance (Satterthwaite).
    """
    from scipy.special import chdtr

    first_total = first_cells.sum()
    second_total = second_cells.sum()
    total = first_total + second_total
    size_product = first_total * second_total
    pooled = first_cells + second_cells
    pearson = ((first_cells * second_total - second_cells * first_total) ** 2 / pooled).sum() / size_product

    mean = len(pooled) - 2
    # The variance exceeds a chi-squared's where the sizes are unequal and many scores are rare.
    imbalance = total**2 / size_product - 4
    sparseness = max(0, (1 / pooled).sum() - len(pooled) ** 2 / total)
    variance = 2 * mean + imbalance * sparseness
    degrees = 2 * mean**2 / variance
    return float(chdtr(degrees, 2 * mean * pearson / variance))
