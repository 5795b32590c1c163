"""Scores whose order the file itself gives: R's ordered factors, and the ordered categoricals of pandas and Arrow."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.tables.cell_text import cell_key
from cutline.tables.table import Table

from .score_cells import Score


def with_file_orders(table: Table, scores: Sequence[Score]) -> tuple[Score, ...]:
    """The scores, with the file's order of levels wherever the user has given none.

    Each ordered factor that is not among the scores is added, so that it has its order if it is chosen later.
    """
    score_by_column = {score.column: score for score in scores}
    for column, levels in table.orders.items():
        score = score_by_column.get(column, Score(column))
        if not score.order:
            missing_keys = {cell_key(code) for code in score.missing}
            order = tuple(level for level in levels if cell_key(level) not in missing_keys)
            score_by_column[column] = replace(score, order=order)
    return tuple(score_by_column.values())
