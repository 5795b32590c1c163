"""The mean, the SD and the like that people work out under a column of values, with or without a label."""

import numpy as np

from cutline.cells.score_cells import Score, read_scores
from cutline.metrics import Flags, Floats, InputError, Ints
from cutline.tables.arrow_arrays import take
from cutline.tables.cell_text import as_text
from cutline.tables.table import Table

SUMMARY = "a summary of the values above it"
_MOST_SUMMARIES = 8
_FEWEST_VALUES = 4
_VALUES_LOOKED_AT = 100  # for their decimals
_FEWEST_SIGNS = 4


def summary_rows(table: Table, column: str, rows: Ints) -> Ints:
    """The last few of a column's filled `rows`, if their numbers are statistics of the others."""
    is_filled = np.zeros(table.rows, bool)
    is_filled[rows] = True
    try:
        values = read_scores(table, Score(column), is_filled).values[rows]
    except InputError:  # which is raised again when the stacked values are read
        return rows[:0]
    cells = as_text(take(table.column(column), rows[-_VALUES_LOOKED_AT:])).to_pylist()
    decimals = np.array([len(cell.replace(",", ".").partition(".")[2]) for cell in cells])

    for size in range(min(_MOST_SUMMARIES, len(rows) - _FEWEST_VALUES), 0, -1):
        above = values[:-size][np.isfinite(values[:-size])]
        follows_a_gap = rows[-size] > rows[-size - 1] + 1
        if len(above) >= _FEWEST_VALUES and _is_summary(values[-size:], above, decimals, follows_a_gap):
            return rows[-size:]
    return rows[:0]


def _is_summary(foot: Floats, above: Floats, decimals: Ints, follows_a_gap: bool) -> bool:
    """Whether the numbers at a column's foot are the mean and other statistics of those `above`.

    A real value can equal a statistic by chance. So it takes a mean with more `decimals` than any value has, or else
    several signs together: each statistic is one, and a gap or the number of values is two.
    """
    own_decimals = decimals[-len(foot) :]
    tolerance = np.maximum(0.5001 * 10.0**-own_decimals, 1e-9 * np.abs(foot))
    deviation = above.std(ddof=1)
    statistics = [above.mean(), deviation, deviation / np.sqrt(len(above)), len(above), np.median(above), above.sum()]
    is_equal = np.abs(np.subtract.outer(statistics, foot)) <= tolerance
    is_mean = is_equal[0]
    is_statistic: Flags = np.logical_or.reduce(is_equal)
    if not (is_statistic[0] and is_mean.any()):
        return False
    if (own_decimals[is_mean] > decimals[: -len(foot)].max()).any():
        return True

    is_telling = is_statistic & ~np.isin(foot, above)
    signs = len(np.unique(foot[is_telling])) + (len(above) in foot[is_telling]) + 2 * follows_a_gap
    return bool(is_statistic.all() and is_telling[is_mean].any() and signs >= _FEWEST_SIGNS)
