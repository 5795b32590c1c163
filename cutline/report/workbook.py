"""A report as a workbook: a list of contents, the notes, and a sheet for each table."""

import gc
import io
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from cutline import metrics as m
from cutline.analyses.decide.decision import decision_section
from cutline.analyses.performance.every_cutoff import every_cutoff
from cutline.document.blocks import Diagram, Grid
from cutline.study import Study

from .paper.displays import Chapter
from .paper.paper_contents import paper
from .paper.supplement import supplement_chapter
from .report_contents import FrontMatter, all_without_figures, as_reported, front_matter
from .section_text import CAUTION, storable
from .workbook_columns import SheetColumn, sheet_columns

if TYPE_CHECKING:
    from .workbook_sheet import NumberSheet

_A4 = 9  # Excel's number for it
_LONGEST_SHEET_NAME = 31
_HEADING_ROW = 2  # of a table's sheet, under its title and its subtitle
_CONTENTS_HEADING_ROW = 4
# Heights are in points.
_LINE_HEIGHT = 15
_TALLEST_ROW = 400
# Widths are in characters.
_NARROWEST_COLUMN = 14
_WIDEST_COLUMN = 60
_CAUTION_COLUMNS = 6
_NOTES_WIDTHS = (28, 120)
_CONTENTS_WIDTHS = (40, 40, 70)

_HEADING_LOOK: dict[str, Any] = {"bold": True, "top": 1, "bottom": 1, "text_wrap": True, "valign": "bottom"}
_LINK_LOOK: dict[str, Any] = {"font_color": "#0c7a72", "underline": 1}


class _ContentsLine(NamedTuple):
    """A line of the list of contents."""

    sheet: str
    part: str
    table: str


def _sheet_name(title: str, taken: Sequence[str]) -> str:
    """A name as near a title as Excel allows: 31 UTF-16 units, none of a few signs, and no two alike."""
    allowed = re.sub(r"[\[\]:*?/\\'\U00010000-\U0010ffff]", " ", storable(title))
    name = " ".join(allowed.split())[:_LONGEST_SHEET_NAME].strip()
    if name.casefold() in map(str.casefold, taken):
        return f"{name[: _LONGEST_SHEET_NAME - len(' (99)')]} ({len(taken)})"
    return name


def _row_height(text: str, width: int) -> int:
    """The height that a text needs in a column of this width. Not every program fits a row to its wrapped text."""
    lines = len(textwrap.wrap(text, int(0.9 * width))) or 1
    return min(_TALLEST_ROW, 2 + _LINE_HEIGHT * lines)


class _WorkbookWriter:
    """A workbook in memory, in which a user's text stays text. A `look` is XlsxWriter's options for a format."""

    def __init__(self, title: str) -> None:
        from xlsxwriter import Workbook

        self._output = io.BytesIO()
        # Unless it is `in_memory`, XlsxWriter uses temporary files.
        self._book = Workbook(self._output, {"in_memory": True, "nan_inf_to_errors": True})
        self._book.set_properties({"title": storable(title)})
        self._formats: dict[tuple[Any, ...], Any] = {}

    def format(self, **look: Any) -> Any:
        """The workbook's one format with this look."""
        key = tuple(look.items())
        if key not in self._formats:
            self._formats[key] = self._book.add_format({"valign": "top"} | look)
        return self._formats[key]

    def add_sheet(self, title: str, widths: Sequence[int] = ()) -> "NumberSheet":
        """A new sheet with columns of these widths, which prints one page wide."""
        from .workbook_sheet import NumberSheet

        sheet: NumberSheet = self._book.add_worksheet(_sheet_name(title, list(self._book.sheetnames)), NumberSheet)
        sheet.set_paper(_A4)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        return sheet

    def write_text(self, sheet: "NumberSheet", row: int, column: int, text: str, **look: Any) -> None:
        """Write a cell that is marked as text, so that it is no formula even after it is edited."""
        text = storable(text)
        if text.startswith("<r>"):  # XlsxWriter would take that for its own markup
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], self.format(**look))
        elif text:
            sheet.write_string(row, column, text, self.format(quote_prefix=True, **look))

    def write_paragraph(self, sheet: "NumberSheet", row: int, text: str, widths: Sequence[int]) -> None:
        """Write a text across the first columns, which are at least this wide."""
        sheet.merge_range(row, 0, row, len(widths) - 1, "", self.format())
        sheet.set_row(row, _row_height(text, sum(widths)))
        self.write_text(sheet, row, 0, text, text_wrap=True)

    def finish(self) -> bytes:
        """Close the workbook, and give its bytes."""
        self._book.close()
        return self._output.getvalue()


def _write_column(
    book: _WorkbookWriter, sheet: "NumberSheet", place: int, heading: str, column: SheetColumn
) -> dict[int, int]:
    """Write a column of a table, and give the height that it needs in each row where its text wraps."""
    longest = max(map(len, column.texts.values()), default=0)
    width = min(_WIDEST_COLUMN, max(_NARROWEST_COLUMN, longest + 2))
    wraps = longest > width
    align = "right" if column.numbers else "left"

    sheet.set_column(place, place, width)
    book.write_text(sheet, _HEADING_ROW, place, heading, **_HEADING_LOOK, align=align)
    heights = {_HEADING_ROW: _row_height(heading, width)}
    first_row = _HEADING_ROW + 1
    for code, numbers in column.numbers.items():
        sheet.write_numbers(first_row, place, numbers, book.format(num_format=code, align=align, text_wrap=wraps))
    for row, text in column.texts.items():
        book.write_text(sheet, first_row + row, place, text, align=align, text_wrap=wraps)
        if wraps:
            heights[first_row + row] = _row_height(text, width)
    return heights


def _write_table(
    book: _WorkbookWriter, sheet: "NumberSheet", grid: Grid, subtitle: str, cautions: Sequence[str]
) -> None:
    book.write_text(sheet, 0, 0, grid.title, bold=True, font_size=13)
    book.write_text(sheet, 1, 0, subtitle, italic=True)
    heights = defaultdict[int, int](int)
    for place, (heading, column) in enumerate(sheet_columns(grid)):
        for row, height in _write_column(book, sheet, place, heading, column).items():
            heights[row] = max(heights[row], height)
    for row, height in heights.items():
        sheet.set_row(row, height)
    sheet.freeze_panes(_HEADING_ROW + 1, 1)
    sheet.repeat_rows(_HEADING_ROW)
    last_row = _HEADING_ROW + len(grid.rows)
    for row, caution in enumerate(cautions, last_row + 2):
        book.write_paragraph(sheet, row, caution, [_NARROWEST_COLUMN] * _CAUTION_COLUMNS)


def _add_tables(book: _WorkbookWriter, chapters: Sequence[Chapter]) -> list[_ContentsLine]:
    """Add a sheet for each table, with any number that it has in the Word file, and give its line of contents."""
    lines = []
    for chapter in chapters:
        cautions = [text for text in chapter.comments if text.startswith(CAUTION)]
        for display in chapter.displays:
            grid = display.content
            assert isinstance(grid, Grid)
            sheet = book.add_sheet("Flow" if isinstance(grid, Diagram) else f"{display.number} {grid.title}")
            _write_table(book, sheet, replace(grid, title=display.title), display.legend, cautions)
            lines.append(_ContentsLine(sheet=sheet.name, part=chapter.heading, table=display.title))
    return lines


def _add_notes(book: _WorkbookWriter, chapters: Sequence[Chapter]) -> _ContentsLine:
    """Add a sheet with every paragraph and comment beside its heading, and give its line in the contents."""
    sheet = book.add_sheet("Notes and methods", _NOTES_WIDTHS)
    rows = [(chapter.heading, text) for chapter in chapters for text in (*chapter.paragraphs, *chapter.comments)]
    for row, (heading, text) in enumerate(rows):
        book.write_text(sheet, row, 0, heading, bold=True, text_wrap=True)
        book.write_text(sheet, row, 1, text, text_wrap=True)
        sheet.set_row(row, max(map(_row_height, (heading, text), _NOTES_WIDTHS)))
    return _ContentsLine(sheet=sheet.name, part="", table="What the report says in words")


def _write_front_matter(book: _WorkbookWriter, sheet: "NumberSheet", front: FrontMatter, rule: str) -> None:
    book.write_text(sheet, 0, 0, front.title, bold=True, font_size=15)
    book.write_text(sheet, 1, 0, f"{front.data} · {front.date}")
    book.write_paragraph(sheet, 2, f"{rule}. {front.notice}", _CONTENTS_WIDTHS)


def _write_contents(book: _WorkbookWriter, sheet: "NumberSheet", lines: Sequence[_ContentsLine]) -> None:
    headings = ("Sheet", "Part", "Table")
    sheet.set_row(_CONTENTS_HEADING_ROW, max(map(_row_height, headings, _CONTENTS_WIDTHS)))
    for column, heading in enumerate(headings):
        book.write_text(sheet, _CONTENTS_HEADING_ROW, column, heading, text_wrap=True, bold=True, bottom=1)
    for row, line in enumerate(lines, _CONTENTS_HEADING_ROW + 1):
        sheet.set_row(row, max(map(_row_height, line, _CONTENTS_WIDTHS)))
        sheet.write_url(row, 0, f"internal:'{line.sheet}'!A1")
        book.write_text(sheet, row, 0, line.sheet, text_wrap=True, **_LINK_LOOK)
        book.write_text(sheet, row, 1, line.part, text_wrap=True)
        book.write_text(sheet, row, 2, line.table, text_wrap=True)


@contextmanager
def _garbage_collection_paused() -> Iterator[None]:
    """Collections would take a third of the time, to go through a million cells that are all still needed."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_garbage_collection_paused()
def workbook(study: Study, live: bool = True) -> bytes:
    """The tables of the report as an Excel file, numbered as in its Word file, and then those of the pages.

    With `live`, it also has the measures at every cutoff, which give every score away.
    """
    front = front_matter(study, live, "xlsx")
    study = as_reported(study)
    rule = study.names.rule(study.rule)
    written = paper(study, figures=False)
    further = [*written.untold, every_cutoff(study)] if live else written.untold
    chapters = [supplement_chapter(decision_section(study)), *written.chapters]
    chapters += map(supplement_chapter, all_without_figures(further))

    book = _WorkbookWriter(front.title)
    contents = book.add_sheet("Contents", _CONTENTS_WIDTHS)
    _write_front_matter(book, contents, front, rule)
    notes_line = _add_notes(book, chapters)
    table_lines = _add_tables(book, chapters)
    _write_contents(book, contents, [notes_line, *table_lines])
    m.report_progress(0.9, "Packing the workbook")
    return book.finish()
