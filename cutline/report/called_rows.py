"""The download of every row of a file with its call."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np
import pyarrow as pa

from cutline import metrics as m
from cutline.cases.cases import DEVELOPMENT, HELD_OUT, WITHOUT_OUTCOME, WITHOUT_TIME, Cases
from cutline.study import Study
from cutline.tables.arrow_arrays import take_or_null
from cutline.tables.reshaping import OwnRows
from cutline.tables.table import Table

from .row_listings import is_weighted, places_in_cell, rows_in_no_cell
from .safe_csv import csv_parts, safe_texts

_CELLS_AT_ONCE = 4_000_000
_ROW = "cutline_row"
_CALL = "cutline_call"
_RESULT = "cutline_result"
_WEIGHT = "cutline_weight"
_BASIS = "cutline_basis"
_CASES = "cutline_cases"
_OF_A_STAY = ("cutline_alerts", "cutline_true_alerts", "cutline_hours_ahead")
_ADDED_HEADINGS = (_ROW, _CALL, _RESULT, _WEIGHT, _BASIS, _CASES, *_OF_A_STAY)


class _TextColumn:
    """A column of a few texts, blank until it is filled. It holds each row's text as a place among them."""

    _BLANK = -1

    def __init__(self, rows: int) -> None:
        self._texts: list[str] = []
        self._places = np.full(rows, self._BLANK)

    def fill(self, rows: m.Flags | m.Ints, text: str) -> None:
        """Give these rows one text."""
        self._places[rows] = len(self._texts)
        self._texts.append(text)

    def fill_from(self, rows: m.Flags, texts: Sequence[str], places: m.Ints) -> None:
        """Give each of these rows the text at its place. `places` covers the whole column."""
        np.copyto(self._places, places + len(self._texts), where=rows)
        self._texts += texts

    def cells(self) -> pa.ChunkedArray:
        """The texts of all the rows, safe for a spreadsheet."""
        return safe_texts(self._texts).take(pa.array(self._places, mask=self._places == self._BLANK))


def _called_rows(cases: Cases) -> m.Flags:
    """The rows that get a call: the cases, and those that lack only an outcome or a time."""
    is_called = cases.used.copy()
    for reason, places in cases.left_out.items():
        if reason in WITHOUT_OUTCOME + WITHOUT_TIME:
            is_called[places] = True
    return is_called


def _result_names(zone: m.Zone) -> tuple[str, str]:
    """The results of a zone's non-events and events: their cells of the matrix, unless the zone is a tier."""
    if zone.tier is not None:
        return "non-event", "event"
    event_cell, non_event_cell = zone.cells
    return non_event_cell, event_cell


def _fill_results(results: _TextColumn, cases: Cases, rule: m.Rule, calls: m.Calls) -> None:
    """Write each row's cell of the matrix, or why it is in none."""
    for reason, places in cases.left_out.items():
        if reason != DEVELOPMENT:  # those rows have their results from the development cases
            results.fill(places, f"left out: {reason}")
    names = [name for zone in rule.zones for name in _result_names(zone)]
    results.fill_from(cases.used, names, 2 * calls.zones + cases.outcomes.event)
    for reason, rows in rows_in_no_cell(cases, rule).items():
        results.fill(rows, reason)


def _fill_bases(bases: _TextColumn, is_called: m.Flags, cases: Cases, rule: m.Rule, calls: m.Calls) -> None:
    """Write what each call rests on: the row's group, or the test that decided it."""
    if rule.by_group:
        groups = rule.by_group.groups
        places = np.nan_to_num(cases.readings.group_places(groups)).astype(np.int64)
        bases.fill_from(is_called, groups.names, places)
    else:
        bases.fill(is_called, "first test")
    bases.fill(is_called & calls.needs_second, "second test")
    bases.fill(is_called & calls.lacks_second, "second test lacking")
    bases.fill(is_called & calls.lacks_group, "no group")


def _weights(case_sets: Sequence[Cases], rule: m.Rule, rows: int) -> pa.Array:
    """What each case counts for in the matrix. Other rows are blank."""
    weights = np.full(rows, np.nan)
    for cases in case_sets:
        weights[cases.used] = cases.sample_under(rule).weights
    return pa.array(weights, mask=np.isnan(weights))


def _stay_columns(case_sets: Sequence[Cases], rule: m.Rule) -> dict[str, pa.Array]:
    """The score by which each stay enters the matrix, its alerts and its warning. Other stays are blank."""
    first = case_sets[0]
    values = np.full((3, first.table.rows), np.nan)
    for cases in case_sets:
        assert cases.counts.alerts
        each = cases.counts.alerts.under(rule).each
        values[:, cases.used] = each.total, each.true, each.leads
    columns = {heading: pa.array(row, from_pandas=True) for heading, row in zip(_OF_A_STAY, values, strict=True)}
    return {first.score.column: first.table.column(first.score.column), **columns}


def _table_shown(study: Study) -> Table:
    return study.second if study.shows_validation and study.second and study.analysis.cohort else study.table


def _sides_in_table(study: Study) -> list[Study]:
    """Each side whose rows get their calls. Held-out rows get theirs once they are shown, or the rule is locked."""
    if study.analysis.cohort:
        return [study]
    if study.shows_validation or (study.is_locked and study.standing.judgement):
        return [study.development, study.in_validation]
    return [study]


def _sides_column(sides: Sequence[Study]) -> pa.ChunkedArray:
    """Whether each row is one of the development or of the validation rows."""
    cases = sides[0].cases
    column = _TextColumn(cases.table.rows)
    column.fill(np.ones(cases.table.rows, bool), sides[0].side)
    column.fill(cases.left_out.get(HELD_OUT, np.empty(0, np.int64)), "validation")
    return column.cells()


def _added_columns(study: Study) -> dict[str, pa.Array]:
    """The columns that follow the file's own, by heading."""
    rule = study.rule
    table = _table_shown(study)
    rows = table.rows
    sides = _sides_in_table(study)
    case_sets = [side.cases for side in sides]

    call_names = _TextColumn(rows)
    results = _TextColumn(rows)
    bases = _TextColumn(rows)
    for cases in case_sets:
        calls = cases.calls(rule)
        is_called = _called_rows(cases)
        call_names.fill_from(is_called & ~calls.lacks_group, [zone.name for zone in rule.zones], calls.zones)
        _fill_results(results, cases, rule, calls)
        if rule.columns:
            _fill_bases(bases, is_called, cases, rule, calls)

    columns = {}
    if study.score.column in study.analysis.derived:
        scores = np.fmax.reduce([cases.scores.values for cases in case_sets])
        columns[study.score.column] = pa.array(scores, from_pandas=True)
    if table.timed:
        columns |= _stay_columns(case_sets, rule)
    columns[_ROW] = pa.array(table.origins().numbers)
    columns[_CALL] = call_names.cells()
    columns[_RESULT] = results.cells()
    if any(is_weighted(cases, rule) for cases in case_sets):
        columns[_WEIGHT] = _weights(case_sets, rule, rows)
    if rule.columns:
        columns[_BASIS] = bases.cells()
    if study.can_validate:
        columns[_CASES] = _sides_column(sides)
    return columns


def _beside_own_rows(added: dict[str, pa.Array], own_rows: OwnRows) -> dict[str, pa.Array]:
    """The added columns of a reshaped table, laid out for the user's own rows. Each class's column gets its own."""
    columns = {_ROW: pa.array(own_rows.table.origins().numbers)}
    for part, places in own_rows.places.items():
        for heading, cells in added.items():
            if heading != _ROW:
                columns[f"{heading} ({part})" if part else heading] = take_or_null(cells, places)
    return columns


def _joined_parts(table: Table, kept: list[str], added: dict[str, pa.Array]) -> Iterator[pa.Table]:
    """The file's `kept` columns and the `added` ones side by side, in parts that are small enough to hold."""
    headings = safe_texts([*kept, *added]).to_pylist()
    size = _CELLS_AT_ONCE // len(headings)
    for start, part in zip(count(0, size), table.download_parts(size)):
        added_slices = [column[start : start + size] for column in added.values()]
        yield pa.table([*part.select(kept).columns, *added_slices], names=headings)


def _rows_at(parts: Iterable[pa.Table], places: m.Ints, rows: int) -> pa.Table:
    """The rows at these places of a table in parts, in the order of the places."""
    is_wanted = np.zeros(rows, bool)
    is_wanted[places] = True
    wanted_parts = []
    start = 0
    for part in parts:
        wanted_parts.append(part.filter(is_wanted[start : start + part.num_rows]))
        start += part.num_rows
    ranks = np.argsort(np.argsort(places))
    return pa.concat_tables(wanted_parts).take(ranks)


def calls_csv_parts(study: Study, cell: str | None = None) -> Iterator[bytes]:
    """Every row as CSV, with its row number, its call and its cell of the matrix, or why it was left out.

    With tiers, the call is the tier's name, and the result only says whether the row had the event.
    A row that lacks only an outcome or a time still gets a call. Validation rows get theirs once the rule is locked.
    With `cell`, only that cell's rows, in the order of its listing. The columns of an earlier pass are replaced.
    A derived score comes with its values. Weighted cases come with their weights, which add up to the matrix.
    A rule with groups or a second test adds what each call rests on. A row with no group has no call.
    The rows of a table that was reshaped are the user's own, and each has its patient's call.
    Timed scores give a row for each stay instead, with its alerts.
    """
    table = _table_shown(study)
    added = _added_columns(study)
    own_rows = table.reshaping.own_rows if table.reshaping else None
    if own_rows and not cell:
        table = own_rows.table
        added = _beside_own_rows(added, own_rows)
    kept = [name for name in table.columns if name not in added and name not in _ADDED_HEADINGS]
    parts: Iterable[pa.Table] = _joined_parts(table, kept, added)
    if cell:
        parts = [_rows_at(parts, places_in_cell(study, cell), table.rows)]
    return csv_parts(parts, unsafe_columns=len(kept))


def calls_csv(study: Study, cell: str | None = None) -> bytes:
    """The CSV file of `calls_in_parts`, in one piece."""
    output = io.BytesIO()
    output.writelines(calls_csv_parts(study, cell))
    return output.getvalue()
