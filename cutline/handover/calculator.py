"""A rule as a calculator on one sheet: boxes to fill in, the call, the rule in words, and its tests.

Each case, the user's or a made-up one, is worked out along its own row, in hidden columns on the right.
"""

import io
import textwrap
from typing import Any

from cutline import metrics as m
from cutline.report.section_text import storable

from .expressions import Cell, Step
from .portable_columns import DateColumn, NumberColumn, PortableColumn, WordColumn
from .portable_rule import MadeUpCase, PortableRule
from .portable_scores import ComputedScore, FormulaScore
from .rule_words import choices_of, column_hint, limits_of_sheet
from .sheet_notation import SheetNotation, as_typed_in_a_sheet, checked_formula
from .working import Working

NO_CALL = "no call"
_UNUSABLE = "That is not a usable result. "
_A4 = 9  # Excel's number for it
_LINE_HEIGHT = 15  # points
_TALLEST_ROW = 400
# Widths are in characters.
_FIRST_WIDTH = 30
_WIDTH = 19
_LAST_TEXT_COLUMN = 4
_FIRST_TEST_COLUMN = 3  # of a test's cells, after what it is about, its expected call and its call

_INK = "#0c7a72"
_TITLE = {"bold": True, "font_size": 16, "font_color": _INK}
_HEADING = {"bold": True, "font_size": 12, "font_color": _INK, "bottom": 1, "bottom_color": _INK, "valign": "bottom"}
_QUIET = {"font_color": "#555555"}
_BOX = {"bg_color": "#fff9db", "border": 1, "border_color": "#8a8a8a", "locked": False, "align": "center"}
_CALL = {"bold": True, "font_size": 14, "bg_color": "#e3f3f1", "border": 1, "border_color": _INK, "align": "center"}
_WARNING = {"font_color": "#b3261e", "bold": True}
_CENTRED = {"align": "center"}


def calculator(portable: PortableRule) -> bytes:
    """The workbook of a rule's calculator."""
    from xlsxwriter import Workbook

    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as book:  # or it would use temporary files
        _CalculatorSheet(book, portable).write()
    return output.getvalue()


def _address(row: int, column: int) -> str:
    from xlsxwriter.utility import xl_rowcol_to_cell

    return str(xl_rowcol_to_cell(row, column))


def _can_be_typed(case: MadeUpCase) -> bool:
    """Whether a sheet keeps every digit of a test case."""
    return all(as_typed_in_a_sheet(cell) == cell for cell in case.cells.values() if isinstance(cell, float))


class _CalculatorSheet:
    """Writes the sheet from the top down. A `look` is XlsxWriter's options for a format."""

    def __init__(self, book: Any, portable: PortableRule) -> None:
        self._book = book
        self._sheet = book.add_worksheet("Calculator")
        self._portable = portable
        self._working = Working(portable, always_takes_text=True)
        self._formats: dict[tuple[Any, ...], Any] = {}
        self._row = 0
        self._last_shown_column = max(_LAST_TEXT_COLUMN, _FIRST_TEST_COLUMN + len(portable.columns) - 1)
        self._first_step_column = self._last_shown_column + 2
        self._first_list_column = self._first_step_column + len(self._working.steps)

    def write(self) -> None:
        """Write the whole sheet."""
        words = self._portable.words | limits_of_sheet(self._portable)
        self._paragraph("Calculator", _TITLE)
        self._paragraph(words.pop("Rule"), {"font_size": 12})
        self._form()
        self._heading("About this rule")
        del words["Columns"]  # each box has its own hint
        for heading, text in words.items():
            self._put(0, heading, {"bold": True, "valign": "top"})
            self._paragraph(text, {"valign": "top"}, first_column=1)
        self._tests()
        self._set_up_page()

    # Cells

    def _format(self, look: dict[str, Any]) -> Any:
        key = tuple(look.items())
        if key not in self._formats:
            self._formats[key] = self._book.add_format({"valign": "vcenter", "text_wrap": True} | look)
        return self._formats[key]

    def _write_text(self, row: int, column: int, text: str, look: dict[str, Any]) -> None:
        text = storable(text)
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for markup
            self._sheet.write_rich_string(row, column, text[0], text[1], text[2:], self._format(look))
        else:
            self._sheet.write_string(row, column, text, self._format(look | {"quote_prefix": True}))

    def _put(self, column: int, value: float | str | None, look: dict[str, Any]) -> None:
        """Write a value in the present row. A text stays text, whatever it begins with."""
        if isinstance(value, str):
            self._write_text(self._row, column, value, look)
        else:
            self._sheet.write(self._row, column, value, self._format(look))

    def _put_formula(self, column: int, text: str, look: dict[str, Any]) -> None:
        """Write a formula with no stored result, so that whatever opens the sheet must work it out."""
        self._sheet.write_formula(self._row, column, checked_formula(storable(text)), self._format(look), "")

    def _merge(self, first_column: int, look: dict[str, Any]) -> None:
        self._sheet.merge_range(self._row, first_column, self._row, _LAST_TEXT_COLUMN, "", self._format(look))

    def _end_row(self, lines: float) -> None:
        """Give the row its height, since a sheet does not fit one to merged cells, and move to the next."""
        self._sheet.set_row(self._row, min(_TALLEST_ROW, 5 + _LINE_HEIGHT * lines))
        self._row += 1

    def _paragraph(self, text: str, look: dict[str, Any], first_column: int = 0) -> None:
        self._merge(first_column, look)
        self._put(first_column, text, look)
        size = look.get("font_size", 11) / 11
        self._end_row(size * _lines(text, _width_from(first_column) / size))

    def _heading(self, text: str) -> None:
        self._merge(0, _HEADING)
        self._put(0, text, _HEADING)
        self._end_row(1.8)

    def _work_out(self, cells: dict[Cell | Step, str]) -> SheetNotation:
        """Write a case's steps along the present row, and return the notation in which they can be named."""
        steps = self._working.steps
        places = {step: column for column, step in enumerate(steps, self._first_step_column)}
        notation = SheetNotation(cells | {step: _address(self._row, column) for step, column in places.items()})
        for step, column in places.items():
            self._put_formula(column, notation.write(step.expression), {})
        return notation

    def _name_steps(self) -> None:
        for column, step in enumerate(self._working.steps, self._first_step_column):
            self._put(column, step.title, _QUIET)

    # The form

    def _form(self) -> None:
        portable = self._portable
        self._name_steps()
        self._heading("Fill in the yellow boxes")
        boxes: dict[Cell | Step, str] = {
            Cell(column): _address(row, 1) for row, column in enumerate(portable.columns, self._row)
        }
        self._sheet.set_selection(self._row, 1, self._row, 1)
        notation = self._work_out(boxes)
        for place, (column, readings) in enumerate(portable.readings.items()):
            self._box(column, readings, notation, self._first_list_column + place)
        self._heading("Result")
        if isinstance(portable.score, ComputedScore):
            digits = "General" if isinstance(portable.score, FormulaScore) else "0.0000##"
            self._put(0, portable.score.name, {"bold": True})
            score = f'IFERROR({notation.write(self._working.score)},"")'
            self._put_formula(1, score, _CENTRED | {"num_format": digits})
            self._end_row(0.4 + _lines(portable.score.name, _FIRST_WIDTH))
        self._call(notation, is_empty=f"COUNTA({','.join(boxes.values())})=0")

    def _box(self, column: str, readings: list[PortableColumn], notation: SheetNotation, list_column: int) -> None:
        """A column's name, its box, and a hint that turns into a warning if the box cannot be read."""
        hint = f"Enter {column_hint(readings)}"
        title = self._portable.titles.get(column, column)
        self._put(0, title, {"bold": True})
        self._put(1, None, _BOX | {"num_format": _box_format(readings)})
        self._write_text(0, list_column, hint, {})  # a formula's own texts must be short
        values = ",".join(f"ISERROR({notation.write(self._working.value_of(reading))})" for reading in readings)
        is_unread = f'AND({_address(self._row, 1)}<>"",OR({values}))'
        self._merge(2, _QUIET)
        self._put_formula(2, f'IF({is_unread},"{_UNUSABLE}","")&{_address(0, list_column)}', _QUIET | {"indent": 1})
        warning = {"type": "formula", "criteria": f"={is_unread}", "format": self._book.add_format(_WARNING)}
        self._sheet.conditional_format(self._row, 2, self._row, 2, warning)
        if all(isinstance(reading, WordColumn) for reading in readings):
            self._offer(choices_of(readings), list_column)
        hint_lines = _lines(_UNUSABLE + hint, _width_from(2))
        self._end_row(max(1.3, hint_lines, _lines(title, _FIRST_WIDTH)))

    def _offer(self, choices: list[str], list_column: int) -> None:
        """Give the present row's box a list to pick from. Any other text may still be typed."""
        for row, choice in enumerate(choices, 1):
            self._write_text(row, list_column, choice, {})
        source = f"={_address(1, list_column)}:{_address(len(choices), list_column)}"
        self._sheet.data_validation(
            self._row, 1, self._row, 1, {"validate": "list", "source": source, "show_error": False}
        )

    def _call(self, notation: SheetNotation, is_empty: str) -> None:
        call = f'IFERROR({notation.write(self._working.call)},"{NO_CALL}")'
        self._put(0, "Call", {"bold": True, "font_size": 14})
        self._put_formula(1, f'IF({is_empty},"",{call})', _CALL)
        shown = _address(self._row, 1)
        reason = f'IF(ISERROR({notation.write(self._working.call)}),"A value is missing, or cannot be used.","")'
        if self._portable.second:
            lacks_second = f'{shown}="{self._portable.rule.zones[m.EQUIVOCAL].name}"'
            reason = f'IF(AND(NOT({is_empty}),{lacks_second}),"This case needs the second test.",{reason})'
        self._merge(2, _QUIET)
        self._put_formula(
            2, f'IF({is_empty},"The call appears once the boxes are filled in.",{reason})', _QUIET | {"indent": 1}
        )
        longest_name = max((zone.name for zone in self._portable.rule.zones), key=len)
        self._end_row(0.6 + 1.3 * _lines(longest_name, _WIDTH / 1.4))

    # The tests

    def _tests(self) -> None:
        tests = list(filter(_can_be_typed, self._portable.tests))
        self._heading("Made-up test cases")
        first = self._row + 2
        last = first + len(tests) - 1
        both_calls = ",".join(f"{_address(first, column)}:{_address(last, column)}" for column in (1, 2))
        passed = f'"This sheet gives all {len(tests)} the call that Cutline does."'
        failed = '"This sheet FAILS a test, so do not use it. Export the rule again."'
        self._merge(0, {})
        self._put_formula(0, f"IF(SUMPRODUCT(--EXACT({both_calls}))={len(tests)},{passed},{failed})", {})
        self._end_row(1)

        titles = [self._portable.titles.get(column, column) for column in self._portable.columns]
        headings = ["Test", "Cutline's call", "This sheet's call", *titles]
        for column, heading in enumerate(headings):
            self._put(column, heading, {"bold": True, "bottom": 1} | (_CENTRED if column else {}))
        self._name_steps()
        self._end_row(max(_lines(heading, _WIDTH) for heading in headings))
        for case in tests:
            self._test(case)

    def _test(self, case: MadeUpCase) -> None:
        cells: dict[Cell | Step, str] = {}
        for place, column in enumerate(self._portable.columns, _FIRST_TEST_COLUMN):
            self._put(place, case.cells[column], _CENTRED)
            cells[Cell(column)] = _address(self._row, place)
        notation = self._work_out(cells)
        self._put(0, case.about, {})
        self._put(1, case.call or NO_CALL, _CENTRED)
        self._put_formula(2, f'IFERROR({notation.write(self._working.call)},"{NO_CALL}")', _CENTRED)
        texts = [cell for cell in (case.call, *case.cells.values()) if isinstance(cell, str)]
        self._end_row(max([_lines(case.about, _FIRST_WIDTH), *(_lines(text, _WIDTH) for text in texts)]))

    def _set_up_page(self) -> None:
        sheet = self._sheet
        last_column = self._first_list_column + len(self._portable.columns)
        sheet.set_column(0, 0, _FIRST_WIDTH)
        sheet.set_column(1, self._last_shown_column, _WIDTH)
        sheet.set_column(self._first_step_column, last_column, _WIDTH, None, {"hidden": True})
        sheet.hide_gridlines(2)
        sheet.ignore_errors({"number_stored_as_text": f"A1:{_address(self._row, last_column)}"})
        sheet.protect("", {"format_columns": True, "format_rows": True})  # against slips, so it has no password
        sheet.set_paper(_A4)
        sheet.print_area(0, 0, self._row - 1, self._last_shown_column)
        sheet.fit_to_pages(1, 0)


def _box_format(readings: list[PortableColumn]) -> str:
    """A box's number format. It is text where a sheet would change what is typed, as it makes 0.12 of 12%."""
    if any(isinstance(reading, DateColumn) for reading in readings):
        return "yyyy-mm-dd"
    if any(isinstance(reading, NumberColumn) and not reading.takes_percent_sign for reading in readings):
        return "General"
    return "@"


def _width_from(column: int) -> int:
    """The width from a column to the last that holds text."""
    return (_LAST_TEXT_COLUMN - column) * _WIDTH + (_WIDTH if column else _FIRST_WIDTH)


def _lines(text: str, width: float) -> int:
    return len(textwrap.wrap(text, int(width))) or 1
