"""Scores whose order the file itself gives: R's ordered factors, and the ordered categoricals of pandas and Arrow."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.tables.cell_text import key
from cutline.tables.table import Table

from .score_cells import Score


def with_file_orders(table: Table, scores: Sequence[Score]) -> tuple[Score, ...]:
    """These scores, and one for each other ordered factor, in the file's order wherever the user has given none."""
    by_column = {score.column: score for score in scores}
    for column, levels in table.orders.items():
        score = by_column.get(column, Score(column))
        if not score.order:
            missing = set(map(key, score.missing))
            by_column[column] = replace(score, order=tuple(level for level in levels if key(level) not in missing))
    return tuple(by_column.values())
