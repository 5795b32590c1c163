"""Whether a row is one case: tables of counts, SPSS's WEIGHT BY, and survey weights that look like counts."""

import math
import re
from collections.abc import Collection

import numpy as np

from cutline.cases.cases import Cases
from cutline.cells.column_guesses import identifier_column
from cutline.cells.headings import names_a_count
from cutline.cells.numerals import plain_numbers
from cutline.cells.questions import Answer, Question
from cutline.metrics import Floats
from cutline.tables.cell_text import IDENTIFIER_HEADING
from cutline.words import counted

_WEIGHT_NAME = re.compile(r"weight|gewicht|poids|(^|[\W_])(w|wt)($|[\W_\d])")
_SURVEY_WEIGHT_NAME = re.compile(r"wgt|wght|^wt[a-z]|[a-z]wt$|^i?pw|svy|(survey|sampl|final|design|pop).*w")
_LEAST_SURVEY_WEIGHT = 100  # a real table of counts nearly always has a smaller one

# The largest table of counts that is looked for: with strata, and with a count whose name says nothing.
_MOST_STRATIFIED_ROWS = 5000
_MOST_STRATIFIED_COLUMNS = 8
_MOST_UNNAMED_ROWS = 200
_MOST_UNNAMED_COLUMNS = 3

# The share of a cross table's cells that rows fill: where no score recurs, and where they are likely to be its cells.
_FILLED_BY_ANY_CASES = 0.5
_FILLED_BY_A_TALLY = 0.6


def weights_answer(column: str, **settings: object) -> Answer:
    """The answer that a column holds sampling weights, which makes these other settings too."""
    return Answer(f"Use “{column}” as sampling weights", weight=column, **settings)


def ask_about_count(cases: Cases, columns_in_use: Collection[str]) -> None:
    """Ask whether a column says how many cases each row stands for, in a study that has no count so far."""
    column = _likely_count_column(cases, columns_in_use)
    if column is None:
        return

    one_case_each = Answer(
        f"Each row is one case ({cases.unweighted_counts.total:,} in all)",
        not_count=(*cases.selection.not_count, column),
    )
    numbers = _whole_numbers(cases, column)
    if numbers is None:  # only SPSS's weight gets this far without them
        raise Question(
            f"SPSS weights these cases by “{column}”, which does not hold whole counts. Are they sampling weights?",
            weights_answer(column),
            one_case_each,
        )

    as_counts = Answer(f"“{column}” counts the cases ({int(numbers.sum()):,} in all)", count=column)
    if column == cases.table.weight:
        evidence = f"SPSS weights these cases by “{column}”"
        answers = [as_counts, weights_answer(column), one_case_each]
    else:
        evidence = "This looks like a table of counts"
        answers = [as_counts, one_case_each]
    raise Question(f"{evidence}. Does “{column}” say how many cases each row stands for?", *answers)


def _likely_count_column(cases: Cases, columns_in_use: Collection[str]) -> str | None:
    """The column that SPSS weights the cases by, or else the first that looks like the counts of a cross table."""
    table = cases.table
    refused = {table.find(name) for name in cases.selection.not_count if table.has(name)}
    candidates = [name for name in table.columns if name not in columns_in_use and name not in refused]
    if table.weight in candidates:
        return table.weight
    return next((name for name in candidates if _looks_like_counts(cases, name)), None)


def could_be_counts(column: str, rows: int, columns: int) -> bool:
    """Whether a column could hold counts, by its name or else by the small size of its table."""
    is_small_table = rows <= _MOST_UNNAMED_ROWS and columns <= _MOST_UNNAMED_COLUMNS
    return names_a_count(column) or (is_small_table and not IDENTIFIER_HEADING.search(column.casefold()))


def _looks_like_counts(cases: Cases, column: str) -> bool:
    """Whether the rows seem to be a cross table's cells, and this column their counts. A telling name asks for less."""
    table = cases.table
    is_named = names_a_count(column)
    if not could_be_counts(column, table.rows, len(table.columns)):
        return False

    filled = _share_of_cross_table_filled(cases, column)
    if filled < _FILLED_BY_ANY_CASES:
        return False
    numbers = _whole_numbers(cases, column)
    if numbers is None or numbers.max() <= 1:
        return False
    are_row_numbers = len(numbers) > 2 and (np.diff(numbers) == 1).all()
    if are_row_numbers:
        return False

    if not is_named:
        return bool(filled == 1 and len(numbers) >= 4 and numbers.mean() >= 3)
    if filled >= _FILLED_BY_A_TALLY or "freq" in column.casefold():
        return True
    are_mostly_one = numbers.min() == 1 and np.median(numbers) == 1  # as in a database's count of a fine score
    return bool(are_mostly_one and not identifier_column(table))


def _whole_numbers(cases: Cases, column: str) -> Floats | None:
    """The cases' numbers in a column, or None unless there are some and all could be counts."""
    values = plain_numbers(cases.table.column(column).filter(cases.used), cases.table.source, mark=None)
    if values is None:
        return None
    numbers = values[np.isfinite(values)]
    if not len(numbers) or numbers.min() < 0 or (numbers % 1).any():
        return None
    return numbers


def _share_of_cross_table_filled(cases: Cases, count_column: str) -> float:
    """The share of a cross table's cells that the rows fill, or 0 where two rows fall in one cell.

    The table is of score by outcome, or else of all the columns but the count. It is half full where no score recurs.
    """
    table = cases.table
    rows = np.count_nonzero(cases.used)
    counts = cases.unweighted_counts
    scores_of_events = np.count_nonzero(np.diff(counts.events_below))
    scores_of_non_events = np.count_nonzero(np.diff(counts.non_events_below))
    if rows == scores_of_events + scores_of_non_events:
        return float(rows / (2 * len(counts.scores)))

    if rows > _MOST_STRATIFIED_ROWS or len(table.columns) > _MOST_STRATIFIED_COLUMNS:
        return 0
    factors = [table.column(name).filter(cases.used).to_pylist() for name in table.columns if name != count_column]
    combinations = set(zip(*factors, strict=True))
    if len(combinations) < rows:
        return 0
    cells = math.prod(len(set(factor)) for factor in factors)
    return float(rows / cells)


def ask_about_weights(cases: Cases, count_column: str) -> None:
    """Ask whether the study's counts are really a survey's weights, which would make a few patients into thousands."""
    rows = int(np.count_nonzero(cases.used))
    total = cases.unweighted_counts.total
    if total == rows or not _looks_like_survey_weights(cases, count_column):
        return
    raise Question(
        f"“{count_column}” looks like survey weights. Read as counts, they would turn {counted(rows, 'row')} into "
        f"{total:,} patients and make every interval far too narrow. Were that many really observed?",
        Answer("Yes, they are real counts", real_counts=True),
        weights_answer(count_column, count=None),
        Answer(
            "No: use each row once, without weights", count=None, not_count=(*cases.selection.not_count, count_column)
        ),
    )


def _looks_like_survey_weights(cases: Cases, count_column: str) -> bool:
    """Whether the name is a survey weight's, or else the name or the size suggests one and the rows are no tally."""
    if cases.repeats is None or names_a_count(count_column):
        return False
    name = count_column.casefold()
    if _SURVEY_WEIGHT_NAME.search(name):
        return True
    is_suspect = bool(_WEIGHT_NAME.search(name) or cases.repeats[cases.used].min() >= _LEAST_SURVEY_WEIGHT)
    return is_suspect and _share_of_cross_table_filled(cases, count_column) < _FILLED_BY_A_TALLY
