"""A second table, joined to the first by an identifier. A row has at most one partner, so none is multiplied."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.cases.patients import as_identifiers
from cutline.cells.column_guesses import identifier_column
from cutline.cells.headings import names_a_sample
from cutline.cells.questions import Answer, Question
from cutline.metrics import Flags, InputError, Ints, report_progress
from cutline.tables.arrow_arrays import places_or_no_row, take, take_or_null, text_array
from cutline.tables.cell_text import as_text
from cutline.tables.column_names import unused_name
from cutline.tables.reshaping import NO_ROW, FileRows, Reshaping, RowOrigins
from cutline.tables.shape import Shape
from cutline.tables.size_limits import check_shape
from cutline.tables.table import Table
from cutline.words import all_quoted, counted, quoted

from .patient_rows import value_codes
from .source_rows import data_rows, described_like, file_rows, hidden_rows_doubt, rows_read, rows_without_data

_MOST_NAMED = 12  # identifiers
_MOST_KEYS_OFFERED = 3
_BETWEEN_KEYS = "\x1f"
_NUMBERS_DRESS = r"^0*(\d+?)(?:\.0+)?$"  # the zeros that a spreadsheet drops from 007, or that a program adds to 7


class RepeatsError(InputError):
    """The joined table has rows for one identifier that disagree."""


@dataclass(frozen=True, eq=False, repr=False)
class _Side:
    """One of the two tables, with the `columns` that identify a row. A row that has no data has no key."""

    table: Table
    columns: list[str]
    keys: pa.ChunkedArray
    has_data: Flags

    def names_at(self, places: Ints) -> list[str]:
        """The identifiers of the first few of these rows, as they are written."""
        columns = [
            as_text(cells).to_pylist() for cells in self.table.excerpt(self.columns, places[:_MOST_NAMED].tolist())
        ]
        return [" ".join(part or "(none)" for part in parts) for parts in zip(*columns, strict=True)]


def joined(first: Table, second: Table, shape: Shape) -> Table:
    """The first table, with the second one's other columns beside each row that has a partner there."""
    if not shape.on:
        raise _key_question(first, second)
    here, there = zip(*(key_columns(first, second, text) for text in shape.on), strict=True)
    added = [column for column in second.columns if column not in there]
    check_shape(first.rows, len(first.columns) + len(added))

    report_progress(0.4, "Joining the two tables")
    ignores_zeros = shape.leading_zeros == "ignore"
    left = _side(first, here, ignores_zeros)
    right = _side(second, there, ignores_zeros)
    partners, first_alike = _partners(left, right)
    _refuse_conflicts(right, first_alike, added)

    is_used = np.zeros(second.rows, bool)
    is_used[partners[partners != NO_ROW]] = True
    is_repeat = (first_alike != NO_ROW) & (first_alike != np.arange(second.rows))
    alone_here = np.flatnonzero(left.has_data & (partners == NO_ROW))
    alone_there = np.flatnonzero(right.has_data & ~is_used & ~is_repeat)
    if not shape.leading_zeros:
        _ask_about_zeros(left, alone_here, right, alone_there)
    if not is_used.any():
        raise InputError(_nothing_matches(left, alone_here, right, alone_there))

    names: dict[str, str] = {}
    for column in added:
        name = f"{column} ({second.sheet or second.name})" if first.has(column) else column
        names[column] = unused_name(name, [*first.columns, *names.values()])
    cells = first.cells
    for column, name in names.items():
        cells = cells.append_column(name, take_or_null(second.column(column), partners).combine_chunks())

    unmatched = file_rows(first, f"no match in {second.title}", alone_here, left.names_at(alone_here))
    unmatched += file_rows(second, f"no match in {first.title}", alone_there, right.names_at(alone_there))
    step = (
        f"{first.title} and {second.title} were joined on {all_quoted(here)}; {counted(len(alone_here), 'row')} of "
        f"the first and {len(alone_there):,} of the second had no match."
    )
    repeats = file_rows(second, "repeats an earlier row", np.flatnonzero(is_repeat))
    reshaping = _after_join(first, second, names, partners, step, unused=repeats)
    result = replace(
        first,
        cells=cells,
        source="text" if "text" in (first.source, second.source) else first.source,
        doubts=first.doubts + second.doubts + hidden_rows_doubt(second, is_used),
        reshaping=replace(reshaping, shape=shape, unmatched=unmatched),
    )
    return described_like(result, second, names)


def key_columns(first: Table, second: Table, text: str) -> tuple[str, str]:
    """An identifier's column in each table, from its one name or from "HERE=THERE"."""
    here, sign, there = text.partition("=")
    if not sign or first.has(text):
        here = there = text
    for table, name in ((first, here), (second, there)):
        if not table.has(name):
            raise InputError(
                f"{table.title} has no column “{name}” to join by. Its columns are {quoted(table.columns, 20)}. If the "
                "identifier has two names, write both, as in patient_id=MRN.",
                "on",
            )
    return first.find(here), second.find(there)


def likely_keys(first: Table, second: Table) -> list[str]:
    """The ways in which two tables may be joined, likeliest first, each as `key_columns` takes it."""
    keys = []
    here = identifier_column(first)
    there = identifier_column(second)
    if here and second.has(here):
        keys.append(here)
    elif here and there:
        keys.append(f"{here}={there}")
    keys += [column for column in first.columns if second.has(column) and names_a_sample(column)]
    return list(dict.fromkeys(keys))


def _key_question(first: Table, second: Table) -> Question:
    keys = likely_keys(first, second) or [column for column in first.columns if second.has(column)]
    answers = [Answer(f"Join them by “{key.replace('=', '” and “')}”", on=(key,)) for key in keys[:_MOST_KEYS_OFFERED]]
    return Question(
        f"Which column says that a row of {first.title} and a row of {second.title} are the same patient?",
        *answers,
        settings=("on",),
    )


def _side(table: Table, columns: Sequence[str], ignores_zeros: bool) -> _Side:
    parts = [as_identifiers(table.column(column)) for column in columns]
    if ignores_zeros:
        parts = [_as_numbers_would_be(part) for part in parts]
    keys = parts[0]
    if len(parts) > 1:
        keys = pc.binary_join_element_wise(*parts, text_array([_BETWEEN_KEYS])[0])
    has_data = data_rows(table)
    if not has_data.all():
        keys = take_or_null(keys, np.where(has_data, np.arange(table.rows), NO_ROW))
    return _Side(table, list(columns), keys, has_data)


def _as_numbers_would_be(keys: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.replace_substring_regex(keys, _NUMBERS_DRESS, r"\1")


def _partners(left: _Side, right: _Side) -> tuple[Ints, Ints]:
    """For each row of the first table, and then of the second, the second one's first row with the same key."""
    both = pa.chunked_array([*left.keys.chunks, *right.keys.chunks], pa.string())
    places = places_or_no_row(pc.index_in(both, value_set=right.keys, skip_nulls=True))
    return places[: left.table.rows], places[left.table.rows :]


def _refuse_conflicts(right: _Side, first_alike: Ints, columns: list[str]) -> None:
    """Refuse a second table in which the rows of one identifier differ. An empty cell differs from a filled one."""
    rows = np.flatnonzero((first_alike != NO_ROW) & (first_alike != np.arange(len(first_alike))))
    if not len(rows):
        return
    table = right.table
    for column in columns:
        codes = value_codes(take(table.column(column), np.r_[rows, first_alike[rows]]))
        differing = rows[codes[: len(rows)] != codes[len(rows) :]]
        if len(differing):
            firsts = np.unique(first_alike[differing])
            raise RepeatsError(
                f"{table.title} has several rows for {quoted(right.names_at(firsts), 5, len(firsts))}, and they differ "
                f"in “{column}” (rows {table.rows_listed(np.r_[first_alike[differing[0]], differing[0]])}). Keep one "
                "row for each. If they are repeated measurements, open that table first and join the other to it."
            )


def _ask_about_zeros(left: _Side, alone_here: Ints, right: _Side, alone_there: Ints) -> None:
    """Ask whether identifiers that found no match are the same but for zeros, which a spreadsheet drops."""
    if not (len(alone_here) and len(alone_there)):
        return
    here = _as_numbers_would_be(take(left.keys, alone_here))
    there = _as_numbers_would_be(take(right.keys, alone_there))
    places = places_or_no_row(pc.index_in(here, value_set=there, skip_nulls=True))
    alike = np.flatnonzero(places != NO_ROW)
    if not len(alike):
        return
    name_here = left.names_at(alone_here[alike[:1]])[0]
    name_there = right.names_at(alone_there[places[alike[:1]]])[0]
    raise Question(
        f"{left.table.title} has “{name_here}” where {right.table.title} has “{name_there}”, and "
        f"{counted(len(alike), 'row matches', 'rows match')} only without such zeros. Are these the same patients?",
        Answer("Yes: ignore the zeros", leading_zeros="ignore"),
        Answer("No: they are different patients", leading_zeros="keep"),
    )


def _nothing_matches(left: _Side, alone_here: Ints, right: _Side, alone_there: Ints) -> str:
    return (
        f"No row matches. {left.table.title} has {quoted(left.names_at(alone_here[:3]))}, and {right.table.title} has "
        f"{quoted(right.names_at(alone_there[:3]))}. Join them by another column, or write the identifiers alike."
    )


def _after_join(
    first: Table, second: Table, names: dict[str, str], partners: Ints, step: str, unused: tuple[FileRows, ...]
) -> Reshaping:
    """What the joined table remembers: all that each of the two did, and the join. `names` are the added columns'."""
    before = first.reshaping or Reshaping(first.shape, first, first.origins(), rows_read(first), unused=(), steps=())
    other = second.reshaping or Reshaping(second.shape, second, second.origins(), rows_read(second), (), steps=())
    old_names = {name: column for column, name in names.items()}

    def origins_of(column: str) -> RowOrigins | None:
        if column not in old_names:
            return before.origins_of(column)
        is_matched = partners != NO_ROW
        numbers = np.where(is_matched, second.origins(old_names[column]).numbers[partners], before.origins.numbers)
        return RowOrigins(numbers, parts=(first.title, second.title), part_of_row=is_matched.astype(np.int64))

    return replace(
        before,
        read=before.read + other.read,
        unused=before.unused + other.unused + rows_without_data(second) + unused,
        steps=(*before.steps, *other.steps, step),
        origins_of=origins_of,
        absent={**other.absent, **before.absent},
        picked=before.picked + tuple(names[column] for column in other.picked),
        joined=tuple(names.values()),
        joined_fingerprint=second.fingerprint if second.fingerprint != first.fingerprint else "",
    )
