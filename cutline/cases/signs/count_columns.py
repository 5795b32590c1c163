"""Whether a row is one case: tables of counts, SPSS's WEIGHT BY, and survey weights that look like counts."""

import math
import re

import numpy as np

from cutline.cells.column_guesses import COUNT, identifier_column
from cutline.cells.numerals import plain_numbers
from cutline.cells.questions import Answer, Question
from cutline.metrics import Counts, Flags, Floats, Ints
from cutline.tables.cell_text import IDENTIFIER
from cutline.tables.table import Table
from cutline.words import counted

_WEIGHT = re.compile(r"weight|gewicht|poids|(^|[\W_])(w|wt)($|[\W_\d])")
_SURVEY = re.compile(r"wgt|wght|^wt[a-z]|[a-z]wt$|^i?pw|svy|(survey|sampl|final|design|pop).*w")
_MOST_STRATIFIED, _MOST_UNNAMED = 5000, 200


def _whole(table: Table, column: str, rows: Flags) -> Floats | None:
    """The column's numbers in these rows, if they could be counts."""
    values = plain_numbers(table.column(column).filter(rows), table.source, None)
    if values is None or not len(values := values[np.isfinite(values)]):
        return None
    return values if values.min() >= 0 and not (values % 1).any() else None


def _filled(table: Table, column: str, rows: Flags, counts: Counts) -> float:
    """The share of a cross table's cells that the rows fill, or 0 where two rows fall in one cell.

    The table is of score by outcome, or else of all the columns but `column`. It is half full where no score recurs.
    """
    size = np.count_nonzero(rows)
    if size == sum(np.count_nonzero(np.diff(below)) for below in (counts.events_below, counts.non_events_below)):
        return float(size / (2 * len(counts.scores)))
    if size > _MOST_STRATIFIED or len(table.columns) > 8:
        return 0
    others = [table.column(name).filter(rows).to_pylist() for name in table.columns if name != column]
    distinct = len(set(zip(*others, strict=True)))
    return float(size / math.prod(len(set(cells)) for cells in others)) if distinct == size else 0


def _is_tally(table: Table, column: str, rows: Flags, counts: Counts) -> bool:
    name = column.casefold()
    named = COUNT.fullmatch(name)
    if not named and (table.rows > _MOST_UNNAMED or len(table.columns) > 3 or IDENTIFIER.search(name)):
        return False
    filled = _filled(table, column, rows, counts)
    if filled < 0.5 or (values := _whole(table, column, rows)) is None or values.max() <= 1:
        return False
    if len(values) > 2 and (np.diff(values) == 1).all():  # the rows' numbers
        return False
    if not named:
        return bool(filled == 1 and len(values) >= 4 and values.mean() >= 3)
    mostly_single = values.min() == 1 and np.median(values) == 1  # a database's count of a fine score
    return filled >= 0.6 or "freq" in name or bool(mostly_single and not identifier_column(table))


def as_weights(column: str, **settings: object) -> Answer:
    return Answer(f"Use “{column}” as sampling weights", weight=column, **settings)


def ask_about_count(
    table: Table, rows: Flags, counts: Counts, taken: tuple[str, ...], not_count: tuple[str, ...]
) -> None:
    """For rows with no count column. `taken` are the columns that have another use."""
    refused = {*taken, *(table.find(name) for name in not_count if table.has(name))}
    free = [name for name in table.columns if name not in refused]
    column = (
        table.weight if table.weight in free else next((c for c in free if _is_tally(table, c, rows, counts)), None)
    )
    if column is None:
        return
    single = Answer(f"Each row is one case ({counts.total:,} in all)", not_count=(*not_count, column))
    if (values := _whole(table, column, rows)) is None:
        raise Question(
            f"SPSS weights these cases by “{column}”, which does not hold whole counts. Are they sampling weights?",
            as_weights(column),
            single,
        )
    evidence = (
        f"SPSS weights these cases by “{column}”" if column == table.weight else "This looks like a table of counts"
    )
    raise Question(
        f"{evidence}. Does “{column}” say how many cases each row stands for?",
        Answer(f"“{column}” counts the cases ({int(values.sum()):,} in all)", count=column),
        *[as_weights(column)] * (column == table.weight),
        single,
    )


def ask_about_weights(
    table: Table, column: str, rows: Flags, counts: Counts, repeats: Ints, not_count: tuple[str, ...]
) -> None:
    """A survey's weights can be whole. Taken for counts, they make a few patients into thousands."""
    name, size = column.casefold(), int(np.count_nonzero(rows))
    if COUNT.fullmatch(name) or counts.total == size:
        return
    suspect = _WEIGHT.search(name) or repeats[rows].min() >= 100
    if _SURVEY.search(name) or (suspect and _filled(table, column, rows, counts) < 0.6):
        raise Question(
            f"“{column}” looks like survey weights. Taken for counts, they make {counted(size, 'row')} into "
            f"{counts.total:,} patients, and every interval far too narrow. Were that many really observed?",
            Answer("Yes, they are real counts", real_counts=True),
            as_weights(column, count=None),
            Answer("No: use each row once, without weights", count=None, not_count=(*not_count, column)),
        )
