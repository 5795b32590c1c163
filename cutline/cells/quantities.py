"""A column of numbers or dates beside the score, such as age, to filter or split by."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cutline.metrics import Counts, Flags, Floats, InputError
from cutline.tables.arrow_arrays import spaced_sample
from cutline.tables.cell_text import MISSING, as_text, cell_key
from cutline.tables.table import Table
from cutline.words import exact, listed

from .assay_limits import AssayLimit
from .dates import DateOrder, as_date, holds_dates, read_days, typed_day
from .missing_codes import labelled_codes, likely_missing_codes
from .numerals import DecimalMark, DecimalQuestion
from .questions import Answer, Question
from .score_cells import OrderQuestion, Score, Scores, read_scores
from .worded_results import are_mostly_numbers

_SAMPLED_CELLS = 200
_TYPED_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d\d?)?")
_AMBIGUOUS_COMMA = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Conventions:
    """What the user has said of how the file is written.

    `no_value` are codes for no value, and `real_value` are values that only look like codes. Each is written with its
    column, as in "age=999".
    """

    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    no_value: tuple[str, ...] = ()
    real_value: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Quantity:
    """A column's number or day for each row, or NaN. `doubtful` are values that look like codes for no value."""

    column: str
    values: Floats
    is_date: bool = False
    limits: tuple[AssayLimit, ...] = ()
    doubtful: tuple[float, ...] = ()

    @property
    def is_known(self) -> Flags:
        """The rows that have a value which is beyond doubt."""
        return ~np.isnan(self.values) & ~np.isin(self.values, self.doubtful)

    def read_edge(self, text: str) -> float:
        """Read the number or date that the user has typed as the edge of a range of this column."""
        value = typed_day(text) if self.is_date else typed_number(text)
        if value is not None:
            return value
        wanted = "dates. Write one as 2024-01-31" if self.is_date else "numbers. Write one as 50 or 2.5"
        raise InputError(f"“{self.column}” holds {wanted}, not “{text}”.")

    def format_value(self, value: float) -> str:
        """One of this column's values as text: a date such as 2024-01-31, or a number with all its digits."""
        return as_date(value).isoformat() if self.is_date else exact(value)

    def limits_astride(self, edge: float) -> list[AssayLimit]:
        """The limits whose results could lie on either side of an edge, as those of "<5" could of 2."""
        return [limit for limit in self.limits if limit.has_beyond_it(edge)]

    def check_edge(self, edge: float) -> None:
        """Refuse an edge if some results, being beyond a limit, could lie on either side of it."""
        unclear_limits = self.limits_astride(edge)
        if unclear_limits:
            raise InputError(
                f"“{self.column}” has results of “{unclear_limits[0]}”, which could lie on either side of "
                f"{exact(edge)}. Choose a value inside the range that was measured."
            )

    def ask_about_codes(self, conventions: Conventions, rows: Flags) -> None:
        """Ask whether the doubtful values in these rows are real."""
        codes = [exact(code) for code in self.doubtful if (self.values[rows] == code).any()]
        if not codes:
            return
        raise code_question(self.column, codes, conventions)


def code_question(column: str, codes: list[str], conventions: Conventions) -> Question:
    """Asks whether these values of a column are codes for no value."""
    qualified_codes = tuple(f"{column}={code}" for code in codes)
    return Question(
        f"“{column}” holds {listed(codes)}. Is that a code for no value?",
        Answer(f"Yes: leave out the rows with {listed(codes)}", no_value=(*conventions.no_value, *qualified_codes)),
        Answer("No, it is a real value", real_value=(*conventions.real_value, *qualified_codes)),
    )


def typed_number(text: str) -> float | None:
    """The number that a user has typed with a decimal point or comma, or None if it is none or is as unclear as 1,234.

    >>> typed_number("2,5"), typed_number("1.234"), typed_number("1,234")
    (2.5, 1.234, None)
    """
    number = text.strip().removesuffix("%").strip().replace("−", "-")
    if not _TYPED_NUMBER.fullmatch(number) or _AMBIGUOUS_COMMA.fullmatch(number):
        return None
    return float(number.replace(",", "."))


def holds_numbers(table: Table, column: str) -> bool:
    """Whether most of a sample of the column's filled cells are numbers."""
    cells = table.column(column).drop_null()
    sample = as_text(spaced_sample(cells, _SAMPLED_CELLS)).to_pylist()
    return are_mostly_numbers([cell for cell in sample if cell_key(cell) not in MISSING])


def read_quantity(table: Table, column: str, conventions: Conventions, suspected: Iterable[float] = ()) -> Quantity:
    """Read a column's days, or else its numbers, which are read as scores are.

    The `suspected` values are doubtful however well they fit in with the rest.
    """
    column = table.find(column)
    if holds_dates(table, column):
        return Quantity(column, read_days(table, column, conventions.date_order), is_date=True)

    rows = _rows_not_set_aside(table)
    numbers = _read_numbers(table, column, conventions, rows)
    values = np.where(rows, numbers.values, np.nan)
    filled_values = values[~np.isnan(values)]
    if not len(filled_values):
        raise InputError(f"“{column}” has no number or date in any row.")

    repeats = table.counting.rows[~np.isnan(values)] if table.counting else None
    counts = Counts.of(np.zeros(len(filled_values), dtype=bool), filled_values, repeats)  # a tally, with no events
    codes = {*labelled_codes(counts, table.labels.get(column, {})), *likely_missing_codes(counts), *suspected}
    real_values = set(codes_of_column(table, column, conventions.real_value))
    real_values.update(exact(limit.value) for limit in numbers.limits)
    doubtful = sorted(code for code in codes if exact(code) not in real_values)
    return Quantity(column, values, limits=numbers.limits, doubtful=tuple(doubtful))


def _rows_not_set_aside(table: Table) -> Flags:
    """Every row but those of units and totals."""
    rows = np.ones(table.rows, dtype=bool)
    for places in table.set_aside.values():
        rows[list(places)] = False
    return rows


def reading_as_score(table: Table, column: str, conventions: Conventions) -> Score:
    """How a column of numbers is read, with the codes and the decimal mark that the user has given."""
    return Score(column, missing=codes_of_column(table, column, conventions.no_value), decimal=conventions.decimal)


def _read_numbers(table: Table, column: str, conventions: Conventions, rows: Flags) -> Scores:
    """Read a column as a score. Of the questions that a score can raise, only that of the decimal mark is asked."""
    score = reading_as_score(table, column, conventions)
    try:
        return read_scores(table, score, rows)
    except DecimalQuestion as question:
        question.table = table
        raise
    except OrderQuestion:
        raise InputError(f"“{column}” holds words, not numbers or dates. Pick among its values instead.") from None
    except Question:  # about a word such as ND, which may be no result
        return read_scores(table, score, rows, worded=False)


def codes_of_column(table: Table, column: str, qualified_codes: tuple[str, ...]) -> tuple[str, ...]:
    """The keys of this column's codes, out of codes that are each written as COLUMN=VALUE."""
    codes = []
    for qualified_code in qualified_codes:
        name, _, code = qualified_code.rpartition("=")
        if not name:
            raise InputError(f"Write a code with its column, as COLUMN=VALUE, not “{code}”.")
        if table.has(name) and table.find(name) == column:
            codes.append(cell_key(code))
    return tuple(codes)
