"""A laboratory's export, with a row for each test, as a row for each patient and a column for each test."""

import builtins
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa

from cutline.cells.categories import Categories, TooManyValues, read_categories
from cutline.cells.column_guesses import identifier_column
from cutline.cells.display_names import unit_key
from cutline.cells.headings import heading_words, names_a_unit
from cutline.cells.numerals import to_flags
from cutline.metrics import InputError, Ints, in_parallel, in_steps
from cutline.tables.arrow_arrays import take, take_or_null
from cutline.tables.cell_text import UNIT, cell_key
from cutline.tables.column_names import unused_name
from cutline.tables.deferred_cells import ColumnStore, DeferredCells
from cutline.tables.reshaping import NO_ROW, FileRows, OwnRows, Reshaping, RowOrigins
from cutline.tables.shape import Shape
from cutline.tables.size_limits import check_shape
from cutline.tables.table import Table
from cutline.words import quoted

from .patient_rows import PatientRows, which_result_question
from .result_order import UnrankedError, choice_in_words
from .source_rows import (
    data_rows,
    described_like,
    file_rows,
    made_of,
    rows_read,
    rows_without_data,
)

_TASK = "Making a column of each test"
_SPECIMEN = re.compile(
    r"(specimen|sample|spec)( ?(type|source|desc|description))?|source|material|matrix|(body )?fluid|lbspec|probenart"
)
_UNIT_WORD = re.compile(r"unit|uom|einheit|unidad")


class _ResultStore(ColumnStore):
    """Each test's column, made when it is asked for. Most patients lack most tests, so all would far outgrow the file.

    The first column is the patients' identifier. `taken` has, for each other column, the rows that go into it.
    """

    def __init__(self, patients: PatientRows, results: pa.Array, taken: Sequence[Ints]) -> None:
        super().__init__({0: take(patients.table.column(patients.column), patients.first_rows)}, 1 + len(taken))
        self._patients = patients
        self._results = pa.chunked_array([results])
        self._taken = taken

    def source_rows(self, place: int) -> Ints:
        """For each patient, the row that has their result of the test at this place, or `NO_ROW`."""
        taken = self._taken[place - 1]
        rows = np.full(self.rows, NO_ROW)
        rows[self._patients.of_row[taken]] = taken
        return rows

    def read(self, places: Sequence[int]) -> Sequence[pa.ChunkedArray]:
        return [take_or_null(self._results, self.source_rows(place)) for place in places]

    def column(self, place: int) -> pa.ChunkedArray:
        self.load([place])
        return self.loaded[place]

    def take(self, rows: Ints) -> Sequence[pa.ChunkedArray]:
        return [take(self.loaded[0], rows), *self._results_of(rows)]

    def slice(self, start: int, length: int) -> Sequence[pa.ChunkedArray]:
        return [self.loaded[0].slice(start, length), *self._results_of(builtins.slice(start, start + length))]

    def _results_of(self, patients: Ints | builtins.slice) -> list[pa.ChunkedArray]:
        return [take_or_null(self._results, self.source_rows(place)[patients]) for place in range(1, self.width)]


def column_for_each_test(table: Table, shape: Shape) -> Table:
    """A row for each patient, with each test's result and every other column in which a patient's rows agree."""
    assert shape.tests_in and shape.values_in
    results = table.find(shape.values_in)
    table = replace(table, cells=pa.table(table.cells.columns, names=table.columns))  # in one pass, before any thread
    with ThreadPoolExecutor(1) as thread:  # telling the patients apart takes longer than all the rest
        finding = thread.submit(PatientRows.of, table, _patient_column(table, shape))
        tests = read_categories(table, shape.tests_in)
        unit_cells = _read_units(table)
        result_cells = table.column(results).combine_chunks()
    patients = finding.result()
    if len({patients.column, tests.column, results}) < 3:
        raise InputError("The patient, the test and its result each need a column of their own.")
    check_shape(patients.size, len(tests.names) + len(table.columns))

    rows_by_test, divided = _by_specimen(table, _rows_by_test(patients, tests, results))
    units = _units_by_test(unit_cells, rows_by_test) if unit_cells else {}
    mixed = {test: _mixed_units_reason(test, its_units) for test, its_units in units.items() if len(its_units) > 1}
    usable = {test: rows for test, rows in rows_by_test.items() if test not in mixed}
    taken, picked, unranked = _one_result_each(patients, results, usable, shape)
    unusable = mixed | unranked
    if not taken:
        raise InputError(next(iter(unusable.values()), f"“{results}” has no result for any patient."))

    agreed, varying = _agreed_columns(patients, in_use=(patients.column, tests.column, results))
    names: dict[str, str] = {}
    for test in taken:
        names[test] = unused_name(test, [patients.column, *agreed, *names.values()])
    store = _ResultStore(patients, result_cells, list(taken.values()))
    places = {name: place for place, name in enumerate(names.values(), 1)}
    cells = DeferredCells(store, {patients.column: 0, **agreed, **places})

    spread = f"“{results}” has become a column for each test: {quoted(names.values(), 20)}."
    reshaping = Reshaping(
        shape=shape,
        as_read=table,
        origins=RowOrigins(table.row_numbers(patients.first_rows)),
        read=rows_read(table),
        unused=_unused_rows(patients, rows_by_test, taken),
        steps=(
            f"The data had a row for each test in “{tests.column}”, and were given one for each “{patients.column}”.",
            *choice_in_words(table, shape, picked),
        ),
        origins_of=lambda column: _cell_origins(patients, store, places.get(column)),
        own_rows=OwnRows(table, {"": patients.of_row}),
        absent={**varying, **unusable, **divided, results: spread, tests.column: spread},
        picked=tuple(names[test] for test in picked),
    )
    result = described_like(made_of(table, cells, reshaping), table, {column: column for column in agreed})
    own_units = {names[test]: units[test][0] for test in taken if units.get(test)}
    result = replace(result, units={**result.units, **own_units}, doubts=(*table.doubts, *unusable.values()))
    return patients.as_rows_of(result)


def _patient_column(table: Table, shape: Shape) -> str:
    column = shape.patients_in or identifier_column(table)
    if not column:
        raise InputError("With a row for each test, name the column that says which patient it is.", "identifier")
    return column


def _rows_by_test(patients: PatientRows, tests: Categories, results: str) -> dict[str, Ints]:
    """For each test that has any, the ascending places of the rows with a patient and a result."""
    has_result = to_flags(patients.table.column(results).is_valid()) & (patients.of_row != NO_ROW)
    codes = np.where(has_result, tests.codes, tests.blank_place)
    order = np.argsort(codes, kind="stable")
    by_test = np.split(order, np.searchsorted(codes, np.arange(1, len(tests.names), dtype=codes.dtype), sorter=order))
    filled = [patients.without_gaps(results, its_rows) for its_rows in by_test[:-1]]
    return {name: its_rows for name, its_rows in zip(tests.names[:-1], filled, strict=True) if len(its_rows)}


def _by_specimen(table: Table, rows_by_test: Mapping[str, Ints]) -> tuple[dict[str, Ints], dict[str, str]]:
    """Each test's rows, where one that has several kinds of specimen is a test for each; and what became of those."""
    specimens = _read_specimens(table)
    if not specimens:
        return dict(rows_by_test), {}
    by_test = {}
    divided = {}
    for test, rows in rows_by_test.items():
        codes = specimens.codes[rows]
        present = np.flatnonzero(np.bincount(codes))
        if np.count_nonzero(present != specimens.blank_place) < 2:
            by_test[test] = rows
            continue
        own = {f"{test}, {specimens.names[code]}": rows[codes == code] for code in present}
        by_test |= own
        divided[test] = f"“{test}” has a column for each “{specimens.column}”: {quoted(own)}."
    return by_test, divided


def _read_specimens(table: Table) -> Categories | None:
    """The column that says what each test was done on, if there is one. One that numbers the samples is none."""
    for column in table.columns:
        if _SPECIMEN.fullmatch(heading_words(column)):
            with suppress(TooManyValues):
                specimens = read_categories(table, column)
                if not any(character.isdecimal() for name in specimens.names[:3] for character in name):
                    return specimens
    return None


def _read_units(table: Table) -> Categories | None:
    """The column that gives the results' units, if there is one. One that is named "unit" may be the ward."""
    named = [name for name in table.columns if names_a_unit(name) or _UNIT_WORD.search(name.casefold())]
    for column in sorted(named, key=names_a_unit, reverse=True):
        with suppress(TooManyValues):
            units = read_categories(table, column)
            if any(UNIT.fullmatch(cell_key(name)) for name in units.names[:-1]):
                return units
    return None


def _units_by_test(units: Categories, rows_by_test: Mapping[str, Ints]) -> dict[str, list[str]]:
    """The different units that each test has."""
    by_test = {}
    for test, rows in rows_by_test.items():
        present = np.flatnonzero(np.bincount(units.codes[rows], minlength=len(units.names))[:-1])
        by_test[test] = list({unit_key(name): name for name in units.names_at(present)}.values())
    return by_test


def _mixed_units_reason(test: str, units: list[str]) -> str:
    return f"“{test}” is not used, because it comes in different units: {quoted(units)}. Convert them to one."


def _one_result_each(
    patients: PatientRows, results: str, rows_by_test: Mapping[str, Ints], shape: Shape
) -> tuple[dict[str, Ints], list[str], dict[str, str]]:
    """The rows that are taken for each test; the tests in which one was picked; and why none could be in the rest."""
    in_dispute = {
        test: patients.in_dispute(results, rows_by_test[test]) for test in in_steps(list(rows_by_test), _TASK)
    }
    disputed = {test: rows for test, rows in in_dispute.items() if len(rows)}
    if disputed and not shape.which_result:
        raise which_result_question(patients, disputed, shape)
    taken = {}
    unranked = {}
    for test, rows in rows_by_test.items():
        try:
            taken[test] = patients.one_each(results, rows, in_dispute[test], shape)
        except UnrankedError as error:
            unranked[test] = f"“{test}” is not used, because {error.message}."
    return taken, [test for test in disputed if test in taken], unranked


def _agreed_columns(patients: PatientRows, in_use: Sequence[str]) -> tuple[dict[str, pa.ChunkedArray], dict[str, str]]:
    """Each patient's value of the other columns in which their rows agree; and why each of the rest is left out."""
    table = patients.table
    columns = [column for column in table.columns if column not in in_use]
    agreed = {}
    varying = {}
    for column, (rows, other) in zip(columns, in_parallel(patients.agreed_rows, columns, _TASK), strict=True):
        if other is None:
            agreed[column] = take_or_null(table.column(column), rows)
        else:
            varying[column] = (
                f"“{column}” differs between the rows of one patient, as it does for “{patients.name_at(other)}” in "
                f"{table.row_name(other)}. A patient can have only one value of it."
            )
    return agreed, varying


def _unused_rows(
    patients: PatientRows, rows_by_test: Mapping[str, Ints], taken: Mapping[str, Ints]
) -> tuple[FileRows, ...]:
    table = patients.table
    has_patient = patients.of_row != NO_ROW
    has_result = np.zeros(table.rows, bool)
    is_other_result = np.zeros(table.rows, bool)
    is_unusable = np.zeros(table.rows, bool)
    for test, rows in rows_by_test.items():
        has_result[rows] = True
        if test in taken:
            is_other_result[rows] = True
            is_other_result[taken[test]] = False
        else:
            is_unusable[rows] = True
    rows_by_reason = {
        f"“{patients.column}” is missing": data_rows(table) & ~has_patient,
        "the test or its result is missing": has_patient & ~has_result,
        "another result of the patient's was taken": is_other_result,
        "the test cannot be used": is_unusable,
    }
    entries = rows_without_data(table)
    for reason, flags in rows_by_reason.items():
        entries += file_rows(table, reason, np.flatnonzero(flags))
    return entries


def _cell_origins(patients: PatientRows, store: _ResultStore, place: int | None) -> RowOrigins | None:
    """The row of each patient's result of a test, or else their first row. None for a column that is no test's."""
    if place is None:
        return None
    rows = store.source_rows(place)
    return RowOrigins(patients.table.row_numbers(np.where(rows == NO_ROW, patients.first_rows, rows)))
