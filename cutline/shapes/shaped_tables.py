"""The table with one row for each case, from the user's tables and their shape."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.cases.signs.timed_scores import stay_column
from cutline.cells.questions import Question
from cutline.metrics import InputError
from cutline.tables.shape import Shape
from cutline.tables.table import Table, TableLayout

from .joining import RepeatsError, joined, key_columns
from .lab_results import column_for_each_test
from .likely_shapes import row_for_each_test
from .patient_rows import NO_VALUE, value_codes
from .records import row_for_each_record
from .source_rows import Opener, data_rows
from .stacking import stacked
from .stay_events import with_events
from .stays import row_for_each_stay
from .transposing import turned_round


class JoinedFileNeeded(InputError):
    """The shape joins a file that was not given."""

    def __init__(self, name: str) -> None:
        super().__init__(f"These data are joined to a second file, “{name}”. Give that file too.", "join")


def shaped(
    open_first: Opener, open_second: Opener | None, layout: TableLayout, shape: Shape, wanted: Sequence[str] = ()
) -> Table:
    """Read the user's tables and reshape them. `wanted` are columns of the result, which help to find the tables."""
    _check_settings_apply(shape)
    keys = [text.partition("=") for text in shape.on]
    own_columns = [shape.tests_in, shape.values_in, shape.patients_in, shape.records_in, shape.dated_by]
    own_columns += [shape.at, shape.event_at, shape.acted_at]
    wanted = [*filter(None, own_columns), *wanted]

    if shape.events_in:
        first = stacked(open_first, layout, shape)
        shape = first.shape
    elif shape.transposed:
        first = turned_round(open_first, layout, shape)
    else:
        first = _open_beside(open_first, layout, shape, [*(here for here, _, _ in keys), *wanted])
    if not shape.joins:
        return _stays(first, None, shape) if shape.at else _with_one_row_each(first, shape)

    if shape.joined_file and not open_second:
        raise JoinedFileNeeded(shape.joined_file)
    lacking = [name for name in wanted if not first.has(name)]
    names_there = [there or here for here, _, there in keys]
    second = (open_second or open_first)(TableLayout(shape.join_sheet), [*names_there, *lacking])
    if (second.fingerprint, second.sheet) == (first.fingerprint, first.sheet):
        raise InputError("That is the very table that it is to be joined to. Give another file, or another sheet.")
    shape = replace(shape, join_sheet=second.sheet)
    return _stays(first, second, shape) if shape.at else _joined_with_one_row_each(first, second, shape)


def _check_settings_apply(shape: Shape) -> None:
    if (shape.on or shape.leading_zeros) and not shape.joins:
        raise InputError("Name the file or the sheet to join too.", "join")
    has_several_results = shape.tests_in or shape.records_in
    if (shape.dated_by and not has_several_results) or (shape.which_result and not (has_several_results or shape.at)):
        raise InputError(
            "Only a row for each test, or a record's rows, give several results.", "tests_in", "records_in"
        )


def _open_beside(open_table: Opener, layout: TableLayout, shape: Shape, wanted: Sequence[str]) -> Table:
    """The first table. Of a workbook's sheets it is not the one that is to be joined."""
    table = open_table(layout, wanted)
    if shape.joined_file or not shape.join_sheet or layout.sheet:
        return table
    joined_sheet = open_table(TableLayout(shape.join_sheet), ()).sheet
    if table.sheet != joined_sheet:
        return table
    others = [open_table(replace(layout, sheet=sheet), wanted) for sheet in table.sheets if sheet != joined_sheet]
    return max(others, key=lambda other: sum(map(other.has, wanted)), default=table)


def _with_one_row_each(table: Table, shape: Shape) -> Table:
    if shape.tests_in:
        return column_for_each_test(table, shape)
    if shape.records_in:
        return row_for_each_record(table, shape)
    return table


def _stays(first: Table, second: Table | None, shape: Shape) -> Table:
    """A row for each stay of a table of timed scores, with any second table's columns, and then with its event."""
    assert shape.at and shape.event_at
    if second and second.has(shape.at) and not first.has(shape.at):
        raise InputError(f"Open {second.title} first, since it has the timed scores, and join {first.title} to it.")
    stay = shape.patients_in or stay_column(first)
    if not stay:
        raise InputError("Name the column that says which stay a row is.", "identifier")
    stays, score_times = row_for_each_stay(first, replace(shape, patients_in=stay))
    lists_every_stay = False
    if second:
        stays = joined(stays, second, stays.shape)
        if second.has(shape.event_at):
            lists_every_stay = bool((value_codes(second.column(shape.event_at))[data_rows(second)] == NO_VALUE).any())
    return with_events(stays, score_times, lists_every_stay)


def _joined_with_one_row_each(first: Table, second: Table, shape: Shape) -> Table:
    """Join two tables, after giving one row for each patient to whichever has the tests or the records."""
    column = shape.tests_in or shape.records_in
    here, there = key_columns(first, second, shape.on[0]) if shape.on else (None, None)
    if column and not first.has(column) and second.has(column):
        second = _with_one_row_each(second, replace(shape, patients_in=there))
    else:
        first = _with_one_row_each(first, replace(shape, patients_in=shape.patients_in or here))
    try:
        return joined(first, second, shape)
    except RepeatsError:
        question = None if column else row_for_each_test(second)
        if isinstance(question, Question):
            raise question from None
        raise
