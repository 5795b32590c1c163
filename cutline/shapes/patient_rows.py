"""The several rows of each patient: whose they are, where they agree, and which result is taken where they do not."""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from cutline.cases.patients import as_identifiers
from cutline.cells.dates import holds_dates
from cutline.cells.distinct_cells import DistinctCells
from cutline.cells.numerals import to_flags
from cutline.cells.quantities import holds_numbers
from cutline.cells.questions import Answer, Question
from cutline.metrics import Flags, InputError, Ints, cached_property
from cutline.tables.arrow_arrays import take
from cutline.tables.cell_text import cell_key, missing_keys_for
from cutline.tables.reshaping import NO_ROW
from cutline.tables.shape import Shape
from cutline.tables.table import Table
from cutline.words import counted, quoted

from .result_order import precedence
from .source_rows import data_rows, hidden_flags, hidden_rows_doubt

NO_VALUE = -1
_MOST_SPELLINGS = 5000  # among more different cells than this, only the very same text is the same value
_ROWS_TRIED_FIRST = 20_000  # a column that differs within a patient nearly always shows it in so many
_ROWS_AT_ONCE = 100_000  # fresh memory for all of a long export costs more than the work
_MOST_DATES_OFFERED = 2
_WHEN = re.compile(r"date|time|collect|drawn|sampled|taken|datum|zeit")
_NOT_OF_A_RESULT = re.compile(r"birth|dob|death|discharg|admi|outcome|follow")


def value_codes(cells: pa.ChunkedArray) -> Ints:
    """A number for each cell that is equal where the values are, and `NO_VALUE` for a missing one."""
    if not len(cells):
        return np.empty(0, np.int64)
    distinct = DistinctCells.of(cells)
    if len(distinct.cells) > _MOST_SPELLINGS:
        has_value = to_flags(as_identifiers(pa.chunked_array([distinct.cells])).is_valid())
        return distinct.for_each_row(np.where(has_value, np.arange(len(has_value)), NO_VALUE))
    keys = [cell_key(text or "") for text in distinct.cells.cast(pa.string()).to_pylist()]
    code_by_key = dict(zip(keys, range(len(keys)), strict=True)) | dict.fromkeys(missing_keys_for(keys), NO_VALUE)
    return distinct.for_each_row(np.array([code_by_key[key] for key in keys], np.int32))


def first_in_each(groups: Ints, size: int) -> Ints:
    """For each of `size` groups, the first place at which `groups` has it, or `NO_ROW`. That is itself no group."""
    firsts = np.full(size + 1, len(groups), np.int32)
    for start in range(0, len(groups), _ROWS_AT_ONCE):
        part = groups[start : start + _ROWS_AT_ONCE]
        np.minimum.at(firsts, part, np.arange(start, start + len(part), dtype=np.int32))
    return np.where(firsts[:size] == len(groups), NO_ROW, firsts[:size])


@dataclass(frozen=True, eq=False, repr=False)
class PatientRows:
    """A table's rows by patient. `of_row` numbers the patients from 0; a row that is nobody's has `NO_ROW`."""

    table: Table
    column: str
    of_row: Ints
    first_rows: Ints

    @classmethod
    def of(cls, table: Table, column: str) -> Self:
        """Tell the patients apart by a column. They come in the order of their first rows."""
        column = table.find(column)
        written = DistinctCells.of(table.column(column))
        identifiers = DistinctCells.of(as_identifiers(pa.chunked_array([written.cells])))
        is_named = to_flags(pa.chunked_array([identifiers.cells.is_valid()]))
        places = np.arange(len(is_named), dtype=np.int32)
        numbers = written.for_each_row(identifiers.for_each_row(np.where(is_named, places, NO_ROW)))
        numbers[~data_rows(table)] = NO_ROW

        firsts = first_in_each(numbers, len(is_named))
        has_a_row = firsts != NO_ROW
        if not has_a_row.any():
            raise InputError(f"“{column}” is empty, so it cannot say which patient a row is.")
        without_gaps = np.r_[has_a_row.cumsum() - 1, NO_ROW]
        of_row = numbers if has_a_row.all() else without_gaps[numbers]
        return cls(table, column, of_row, first_rows=firsts[has_a_row])

    @cached_property
    def rows(self) -> Ints:
        """The places of the rows that are some patient's."""
        return np.flatnonzero(self.of_row != NO_ROW)

    @property
    def size(self) -> int:
        """The number of patients."""
        return len(self.first_rows)

    def name_at(self, place: int) -> str:
        """The identifier in the row at this place, as it is written."""
        return str(self.table.column(self.column)[int(place)])

    def agreed_rows(self, column: str) -> tuple[Ints, int | None]:
        """Each patient's first row with a value in a column; and the place of a row that disagrees, if one does."""
        cells = self.table.column(column)
        for part in (cells.slice(0, _ROWS_TRIED_FIRST), cells):
            codes = value_codes(part)
            patients = self.of_row[: len(part)]
            firsts = self.first_rows
            if part is not cells or NO_VALUE in codes:
                patients = np.where(codes == NO_VALUE, NO_ROW, patients)
                firsts = first_in_each(patients, self.size)
            differs = (codes != np.r_[codes[firsts], NO_VALUE].astype(codes.dtype)[patients]) & (patients != NO_ROW)
            if differs.any():
                return firsts, int(differs.argmax())
        return firsts, None

    def repeats_among(self, rows: Ints) -> Flags:
        """Which of some rows are those of a patient who has several of them."""
        patients = self.of_row[rows]
        is_repeated = np.bincount(patients) > 1
        return is_repeated[patients] if is_repeated.any() else np.zeros(len(rows), bool)

    def without_gaps(self, column: str, rows: Ints) -> Ints:
        """Some ascending rows, less those that say "NA" or the like and are not their patient's only one."""
        repeats = rows[self.repeats_among(rows)]
        if not len(repeats):
            return rows
        is_gap = value_codes(take(self.table.column(column), repeats)) == NO_VALUE
        return np.setdiff1d(rows, repeats[is_gap], assume_unique=True)

    def in_dispute(self, column: str, rows: Ints) -> Ints:
        """Those of some ascending rows whose patient has different values of a column in them."""
        repeats = rows[self.repeats_among(rows)]
        if not len(repeats):
            return repeats
        codes = value_codes(take(self.table.column(column), repeats))
        patients = self.of_row[repeats]
        firsts = first_in_each(patients, self.size)
        return repeats[np.isin(patients, patients[codes != codes[firsts[patients]]])]

    def one_each(self, column: str, rows: Ints, disputed: Ints, shape: Shape) -> Ints:
        """One of some ascending rows for each patient who has any. Among `disputed` ones, the shape says which."""
        if len(disputed):
            order = np.lexsort((precedence(self.table, column, disputed, shape), self.of_row[disputed]))
            ranked = disputed[order]
            is_taken = np.diff(self.of_row[ranked], prepend=NO_ROW) != 0
            rows = np.setdiff1d(rows, ranked[~is_taken], assume_unique=True)
        if not self.repeats_among(rows).any():
            return rows
        firsts = first_in_each(self.of_row[rows], self.size)
        taken: Ints = rows[firsts[firsts != NO_ROW]]
        return taken

    def as_rows_of(self, table: Table) -> Table:
        """A table that has a row for each patient. It hides those whose rows all were, and cautions of any others."""
        table = replace(table, key=self.column)
        if not self.table.hidden:
            return table
        is_shown = ~hidden_flags(self.table)
        hidden = np.flatnonzero(np.bincount(self.of_row[self.rows], is_shown[self.rows], self.size) == 0)
        is_merged = (self.of_row != NO_ROW) & ~np.isin(self.of_row, hidden)
        return replace(table, hidden=hidden.tolist(), doubts=table.doubts + hidden_rows_doubt(self.table, is_merged))


def which_result_question(patients: PatientRows, disputed: dict[str, Ints], shape: Shape) -> Question:
    """Ask which result to take. `disputed` has, by each test's name, the rows of the patients who have several."""
    test, rows = next(iter(disputed.items()))
    affected = len(np.unique(patients.of_row[np.concatenate(list(disputed.values()))]))
    others = f" This concerns {quoted(disputed, 4)}." if len(disputed) > 1 else ""
    answers = []
    for column in _date_columns(patients)[:_MOST_DATES_OFFERED]:
        answers.append(Answer(f"The earliest, by “{column}”", which_result="first", dated_by=column))
        answers.append(Answer(f"The latest, by “{column}”", which_result="last", dated_by=column))
    if not answers or shape.records_in:
        by_order = [Answer(f"The {end} in the file", which_result=end) for end in ("first", "last")]
        answers = by_order + answers
    return Question(
        f"{counted(affected, 'patient has', 'patients have')} several results for a test, as "
        f"“{patients.name_at(rows[0])}” has for “{test}”.{others} Which one should count?",
        *answers,
        Answer("The highest", which_result="highest"),
        Answer("The lowest", which_result="lowest"),
    )


def _date_columns(patients: PatientRows) -> list[str]:
    """The columns that may say when each result was taken."""
    table = patients.table
    named = [name for name in table.columns if _WHEN.search(name.casefold())]
    likely = [name for name in named if not _NOT_OF_A_RESULT.search(name.casefold())]
    readable = [name for name in likely if holds_dates(table, name) or holds_numbers(table, name)]
    return [name for name in readable if patients.agreed_rows(name)[1] is not None]
