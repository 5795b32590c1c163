"""The rows behind the counts: the cases in one cell of the matrix, and every row with its call."""

import io
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from cutline import metrics as m
from cutline.cases.cases import DEVELOPMENT, WITHOUT_OUTCOME, WITHOUT_TIME, Cases
from cutline.document.blocks import Grid, Note, Row, Section
from cutline.study import Study
from cutline.study.cohorts import validation_cases
from cutline.tables.cell_text import as_text
from cutline.tables.table import Table
from cutline.words import CELL_NAMES, counted, whole

MOST_LISTED = 200
_CELLS_AT_ONCE = 4_000_000
_ZONE_CELLS = (("tn", "fn"), ("equivocal_non_events", "equivocal_events"), ("fp", "tp"))
# A spreadsheet runs a cell that begins like a formula. A plain signed number is safe, and must stay a number.
_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r])"
_SIGNED_NUMBER = r"^ *[-+] ?[\d.,][\d.,' \x{a0}\x{202f}]*([eE][-+]?\d+)? ?%? *$"
_ADDED = ("cutline_row", "cutline_call", "cutline_result", "cutline_weight", "cutline_basis")


def _bases(cases: Cases, rule: m.Rule) -> tuple[m.Ints, list[str]]:
    """What each row's call rests on under a rule that reads other columns, as places among some words."""
    calls = cases.calls(rule)
    names = ["no group", "second test lacking", "second test"]
    if rule.by_group:
        groups = rule.by_group.groups
        first = len(names) + np.nan_to_num(cases.readings.group_places(groups)).astype(np.int64)
        names += groups.names
    else:
        first = np.full(len(calls.zones), len(names))
        names.append("first test")
    return np.select([calls.lacks_group, calls.lacks_second, calls.needs_second], [0, 1, 2], first), names


def _in_no_cell(cases: Cases, rule: m.Rule) -> dict[str, m.Flags]:
    """By reason, the table's rows that are cases but are in no cell, since other cases stand for them."""
    return {
        "no second result": cases.without_second_result(rule),
        "lost before the horizon": cases.used & cases.sample.lost,
        "no outcome": cases.used & cases.sample.unverified,
    }


def _is_weighted(cases: Cases, rule: m.Rule) -> bool:
    return cases.counts.is_weighted or bool(cases.sample_under(rule).second_results)


def _as_rows(table: Table, columns: Sequence[str], places: Sequence[int]) -> list[Row]:
    cells = [as_text(column).to_pylist() for column in table.excerpt(columns, places)]
    return [
        Row([str(place + table.first_row), *((column[at] or "")[:80] for column in cells)])
        for at, place in enumerate(places)
    ]


def preview(table: Table) -> Section:
    columns = table.columns[:30]
    rows = _as_rows(table, columns, range(min(8, table.rows)))
    return Section("Preview", "", [Grid("The first rows, as read", ["Row", *columns], rows, len(columns) + 1)])


def _ranked(study: Study, cell: str) -> tuple[m.Ints, bool]:
    """The places of a cell's rows, the most confident calls first, and whether those are the least like the event."""
    cases = study.cases
    zone = next(zone for zone, cells in enumerate(_ZONE_CELLS) if cell in cells)
    is_event = cell in m.EVENTS
    in_a_cell = cases.used & ~np.logical_or.reduce(list(_in_no_cell(cases, study.rule).values()))
    places = np.flatnonzero(
        in_a_cell & (study.rule.three_way(cases.calls(study.rule)) == zone) & (cases.outcomes.event == is_event)
    )
    lowest_first = zone == 0 or (zone == 1 and is_event)
    order = np.argsort(study.counts.sign * cases.scores.values[places] * (1 if lowest_first else -1), kind="stable")
    return places[order], lowest_first


def in_cell(study: Study, cell: str) -> Section:
    """An excerpt for the screen. Among the errors, the most confidently wrong come first."""
    cases, table, identifier = study.cases, study.cases.table, study.analysis.selection.identifier
    places, lowest_first = _ranked(study, cell)
    beside = filter(None, map(study.table.if_present, study.rule.columns))
    first = [
        cases.score.column,
        *(name for name in beside if name in table.columns),
        cases.outcomes.assigned.column,
        *([table.find(identifier)] if identifier else []),
    ]
    columns = list(dict.fromkeys([*first, *table.columns]))[:15]
    rows = _as_rows(table, columns, places[:MOST_LISTED].tolist())
    rank = (
        "the most confidently wrong first"
        if cell in ("fp", "fn")
        else f"{'least' if lowest_first else 'most'} like the event first"
    )
    more = f" The first {MOST_LISTED} are listed; the download has them all." * (len(places) > MOST_LISTED)
    more += " The download has every column." * (len(columns) < len(table.columns))
    if _is_weighted(cases, study.rule):
        more += f" Weighted, they count as {whole(study.matrix.total((cell,)))}."
    note = Note(f"{counted(len(places), 'row')}, {rank}.{more}")
    return Section(CELL_NAMES[cell], "", [note, Grid(CELL_NAMES[cell], ["Row", *columns], rows, len(columns) + 1)])


def _as_safe_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if not pa.types.is_string(cells.type):
        return cells
    risky = pc.match_substring_regex(cells, _FORMULA)
    if pc.all(pc.match_substring_regex(cells.filter(risky), _SIGNED_NUMBER), min_count=0).as_py():
        return cells
    risky = pc.and_not(risky, pc.match_substring_regex(cells, _SIGNED_NUMBER))
    return pc.if_else(risky, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)


def _as_csv(parts: Iterable[pa.Table], unsafe: int) -> Iterator[bytes]:
    """The first so many columns are a user's text."""

    def lines(part: pa.Table, headed: bool = False) -> bytes:
        columns, written = [*map(_as_safe_text, part.columns[:unsafe]), *part.columns[unsafe:]], pa.BufferOutputStream()
        options = pyarrow.csv.WriteOptions(include_header=headed)
        pyarrow.csv.write_csv(pa.table(columns, names=part.column_names), written, options)
        return bytes(written.getvalue())

    for place, part in enumerate(parts):
        if not place:
            yield BOM_UTF8 + lines(part.slice(0, 0), True)  # the mark tells Excel that the text is UTF-8
        step = max(1000, part.num_rows // 8 + 1)
        yield from m.in_parallel(lines, [part.slice(at, step) for at in range(0, part.num_rows, step)], "")


def with_calls(study: Study, cell: str | None = None) -> bytes:
    (output := io.BytesIO()).writelines(calls_in_parts(study, cell))
    return output.getvalue()


def calls_in_parts(study: Study, cell: str | None = None) -> Iterator[bytes]:
    """Every row as CSV, with its row number, its call and its cell of the matrix, or why it was left out.

    With tiers, the call is the tier's name, and the result only says whether the row had the event.
    A row that lacks only an outcome or a time still gets a call. Validation rows get theirs once the rule is locked.
    With `cell`, only that cell's rows, in the order of its listing. The columns of an earlier pass are replaced.
    A derived score comes with its values. Weighted cases come with their weights, which add up to the matrix.
    A compound rule adds the group or the test that each call rests on. A row with no group has no call.
    """
    table, parts = study.table, [study.cases]
    if study.standing.judgement and not study.analysis.cohort:
        parts.append(validation_cases(study))
    zone_names = [zone.name for zone in study.rule.zones]
    tiers = zone_names if isinstance(study.rule, m.Tiers) else []
    meanings = ["non-event", "event"] * len(tiers) or [each for cells in _ZONE_CELLS for each in cells]
    calls, results = np.full(table.rows, len(zone_names)), np.zeros(table.rows, dtype=np.int64)
    weights = np.full(table.rows, np.nan) if any(_is_weighted(cases, study.rule) for cases in parts) else None
    bases, basis_names = np.full(table.rows, -1), list[str]()
    for cases in parts:
        called = cases.used.copy()
        for reason, places in cases.left_out.items():
            if reason != DEVELOPMENT:
                called[places], results[places] = reason in WITHOUT_OUTCOME + WITHOUT_TIME, len(meanings)
                meanings.append(f"left out: {reason}")
        row_calls = cases.calls(study.rule)
        zones = row_calls.zones
        calls[called], results[cases.used] = zones[called], (2 * zones + cases.outcomes.event)[cases.used]
        if study.rule.columns:
            steps, basis_names = _bases(cases, study.rule)
            bases[called] = steps[called]
            calls[called & row_calls.lacks_group] = len(zone_names)
        for reason, rows in _in_no_cell(cases, study.rule).items():
            results[rows] = len(meanings)
            meanings.append(reason)
        if weights is not None:
            weights[cases.used] = cases.sample_under(study.rule).weights
    added = [
        np.arange(table.rows) + table.first_row,
        _as_safe_text(pa.chunked_array([[*zone_names, None]])).take(calls),
        pa.array(meanings).take(results),
        *([] if weights is None else [pa.array(weights, mask=np.isnan(weights))]),
    ]
    headings = list(_ADDED[: len(added)])
    if basis_names:
        added.append(_as_safe_text(pa.chunked_array([basis_names])).take(pa.array(bases, mask=bases < 0)))
        headings.append(_ADDED[-1])
    derived = [study.score.column] * (study.score.column in study.analysis.derived)
    if derived:
        added.insert(0, pa.array(np.fmax.reduce([cases.scores.values for cases in parts]), from_pandas=True))
    own = [name for name in table.columns if name not in (*derived, *_ADDED)]
    names = _as_safe_text(pa.chunked_array([[*own, *derived, *headings]])).to_pylist()
    size = _CELLS_AT_ONCE // len(names)
    marked = (
        pa.table([*part.select(own).columns, *(each[start : start + size] for each in added)], names=names)
        for start, part in zip(count(0, size), table.download_parts(size))
    )
    if cell:
        places = _ranked(study, cell)[0]
        wanted = np.bincount(places, minlength=table.rows) > 0
        found = pa.concat_tables(
            part.filter(wanted[start : start + size]) for start, part in zip(count(0, size), marked)
        )
        return _as_csv([found.take(np.argsort(np.argsort(places)))], len(own))
    return _as_csv(marked, len(own))
