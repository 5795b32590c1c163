"""A column of numbers or dates beside the score, such as age, to filter or split by."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cutline.metrics import Counts, Flags, Floats, InputError
from cutline.tables.arrow_arrays import spaced
from cutline.tables.cell_text import MISSING, as_text, key, looks_numeric
from cutline.tables.table import Table
from cutline.words import exact, listed

from .dates import DateOrder, as_date, holds_dates, read_days, typed_day
from .missing_codes import labelled_codes, likely_missing_codes
from .numerals import Mark
from .questions import Answer, Question
from .score_cells import Limit, Score, read_scores
from .worded_results import meaning


@dataclass(frozen=True)
class Conventions:
    """What the user has said of how the file is written. A code goes with its column, as in "age=999"."""

    date_order: DateOrder | None = None
    decimal: Mark | None = None
    no_value: tuple[str, ...] = ()
    real_value: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Quantity:
    """A number or a day for each row, or NaN. `doubtful` are values that look like codes for no value."""

    column: str
    values: Floats
    is_date: bool = False
    limits: tuple[Limit, ...] = ()
    doubtful: tuple[float, ...] = ()

    def edge(self, text: str) -> float:
        if self.is_date and (day := typed_day(text)) is not None:
            return day
        if not self.is_date and (number := typed_edge(text)) is not None:
            return number
        wanted = "dates. Write one as 2024-01-31" if self.is_date else "numbers. Write one as 50 or 2.5"
        raise InputError(f"“{self.column}” holds {wanted}, not “{text}”.")

    def written(self, value: float) -> str:
        return as_date(value).isoformat() if self.is_date else exact(value)

    def astride(self, edge: float) -> list[Limit]:
        """The results such as "<5" that could lie on either side of an edge, such as 2."""
        return [each for each in self.limits if (edge < each.value if each.sign in "<≤" else edge > each.value)]

    def check_edge(self, edge: float) -> None:
        if unclear := self.astride(edge):
            raise InputError(
                f"“{self.column}” has results of “{unclear[0]}”, which could lie on either side of {exact(edge)}. "
                "Choose a value inside the range that was measured."
            )

    def ask_about_codes(self, how: Conventions, rows: Flags) -> None:
        """Ask whether the doubtful values in these rows are real."""
        codes = [exact(code) for code in self.doubtful if (self.values[rows] == code).any()]
        if not codes:
            return
        named = [f"{self.column}={code}" for code in codes]
        raise Question(
            f"“{self.column}” holds {listed(codes)}. Is that a code for no value?",
            Answer(f"Yes: leave out the rows with {listed(codes)}", no_value=(*how.no_value, *named)),
            Answer("No, it is a real value", real_value=(*how.real_value, *named)),
        )

    @property
    def known(self) -> Flags:
        """The rows whose value is beyond doubt."""
        return ~np.isnan(self.values) & ~np.isin(self.values, self.doubtful)


def typed_edge(text: str) -> float | None:
    """With a decimal point or comma, though 1,234 could be either."""
    plain = text.strip().removesuffix("%").strip().replace("−", "-")
    if re.fullmatch(r"[-+]?\d*[.,]?\d+(e[-+]?\d\d?)?", plain) and not re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", plain):
        return float(plain.replace(",", "."))
    return None


def holds_numbers(table: Table, column: str) -> bool:
    cells = table.column(column).drop_null()
    sample = as_text(spaced(cells, 200)).to_pylist()
    filled = [cell for cell in sample if key(cell) not in MISSING and not meaning(cell)]
    return 2 * sum(map(looks_numeric, filled)) > len(filled)


def _codes(table: Table, column: str, given: tuple[str, ...]) -> tuple[str, ...]:
    parts = [text.rpartition("=") for text in given]
    if wrong := [code for name, _, code in parts if not name]:
        raise InputError(f"Write a code with its column, as COLUMN=VALUE, not “{wrong[0]}”.")
    return tuple(key(code) for name, _, code in parts if table.has(name) and table.find(name) == column)


def read_quantity(table: Table, column: str, how: Conventions, suspected: Iterable[float] = ()) -> Quantity:
    """A column's days, or its numbers read as scores are. `suspected` values are doubtful however well they fit in."""
    column = table.find(column)
    rows = np.ones(table.rows, dtype=bool)
    for places in table.set_aside.values():
        rows[list(places)] = False
    if holds_dates(table, column):
        return Quantity(column, read_days(table, column, how.date_order), is_date=True)
    score = Score(column, missing=_codes(table, column, how.no_value), decimal=how.decimal)
    try:
        read = read_scores(table, score, rows)
    except Question as question:
        if "decimal" in (question.answers[0].settings if question.answers else ()):
            question.table = table
            raise
        if question.answers:  # a word such as ND, which may be no result
            read = read_scores(table, score, rows, worded=False)
        else:
            raise InputError(f"“{column}” holds words, not numbers or dates. Pick among its values instead.") from None
    values = np.where(rows, read.values, np.nan)
    known = values[~np.isnan(values)]
    if not len(known):
        raise InputError(f"“{column}” has no number or date in any row.")
    counts = Counts.of(np.zeros(len(known), dtype=bool), known)
    settled = {*_codes(table, column, how.real_value), *(exact(limit.value) for limit in read.limits)}
    codes = {*labelled_codes(counts, table.labels.get(column, {})), *likely_missing_codes(counts), *suspected}
    return Quantity(column, values, False, read.limits, tuple(sorted(c for c in codes if exact(c) not in settled)))
