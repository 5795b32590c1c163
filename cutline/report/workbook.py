"""A report's tables as a workbook: one to a sheet, with each number in a cell of its own."""

import gc
import io
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from cutline import metrics as m
from cutline import words
from cutline.analyses.performance.every_cutoff import every_cutoff
from cutline.document.blocks import Diagram, Grid, Note, Section
from cutline.document.table_cells import Cell, Number, Style
from cutline.study import Study

from . import html_report
from .section_text import public, storable

if TYPE_CHECKING:
    from xlsxwriter.worksheet import Worksheet

_PARTS = {
    "value": "{}",
    "share": "{}, share",
    "aside": "{}, SD",
    "low": "{}, lower 95% bound",
    "high": "{}, upper 95% bound",
    "part": "{}, numerator",
    "whole": "{}, denominator",
    "note": "{}, note",
}
_AS_ZEROS = str.maketrans("123456789", "0" * 9)


class Amount(NamedTuple):
    value: float
    format: str


def _amount(value: float, style: Style) -> Amount:
    """Unrounded, with the format that shows it as the page does."""
    if style is words.exact:
        return Amount(value, "General")
    return Amount(value * (100 if style is words.points else 1), _format(style(value).translate(_AS_ZEROS)))


@cache
def _format(shown: str) -> str:
    digits = "0" + "".join(re.findall(r"\.0+", shown)[:1])
    return f"{digits}%" if shown.endswith("%") else "0.0E+00" if shown.startswith("<") else f"#,##{digits}"


def _parts(cell: Cell) -> dict[str, str | Amount]:
    """What a cell shows, taken apart."""
    if not isinstance(cell, Number):
        return {"value": text} if (text := public(cell)) else {}
    estimate, found = cell.estimate, dict[str, str | Amount]()
    if cell.part == "fraction":
        return dict(zip(("part", "whole"), (Amount(each, "#,##0") for each in estimate.fraction or ()), strict=False))
    if cell.part == "interval":
        bounds = {"low": estimate.low, "high": estimate.high}
        found |= {part: _amount(bound, cell.style) for part, bound in bounds.items() if bound is not None}
        return found | ({"note": estimate.note} if estimate.note else {})
    found["value"] = words.UNDEFINED if estimate.value is None else _amount(estimate.value, cell.style)
    if aside := cell.aside:
        other = "share" if aside.style is words.percent else "aside"
        found |= {other if part == "value" else part: each for part, each in _parts(aside).items()}
    return found


def _columns(grid: Grid) -> Iterator[tuple[str, list[str | Amount]]]:
    for place, heading in enumerate(m.in_steps(grid.header, "Filling the workbook")):
        cells = [_parts(row.cells[place]) for row in grid.rows]
        held = set[str]().union(*cells) or {"value"}
        name = heading.removesuffix(" (95% interval)") if "low" in held else heading
        for part in (part for part in _PARTS if part in held):
            title = _PARTS[part].format(name)
            if name == "95% interval" and part != "value":
                title = _PARTS[part].removeprefix("{}, ").capitalize()
            yield title, [cell.get(part, "") for cell in cells]


def _sheet_name(title: str, taken: Sequence[str]) -> str:
    """Excel allows 31 UTF-16 units, none of a few signs, and no two alike."""
    name = " ".join(re.sub(r"[\[\]:*?/\\'\U00010000-\U0010ffff]", " ", storable(title)).split())[:31].strip()
    return name if name.casefold() not in map(str.casefold, taken) else f"{name[:26]} ({len(taken)})"


def _height(*cells: tuple[str, int]) -> float:
    """Of a row with these texts in columns so wide. Not every program fits a row to its wrapped text."""
    return min(400, 2 + 15 * max(len(textwrap.wrap(text, int(0.9 * width))) or 1 for text, width in cells))


class _Book:
    def __init__(self, output: io.BytesIO) -> None:
        from xlsxwriter import Workbook

        self.book = Workbook(output, {"in_memory": True, "nan_inf_to_errors": True})  # or it uses temporary files
        self.formats: dict[tuple[Any, ...], Any] = {}

    def format(self, **options: Any) -> Any:
        key = tuple(options.items())
        if key not in self.formats:
            self.formats[key] = self.book.add_format({"valign": "top"} | options)
        return self.formats[key]

    def sheet(self, title: str) -> "Worksheet":
        sheet = self.book.add_worksheet(_sheet_name(title, list(self.book.sheetnames)))
        sheet.set_paper(9)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        return sheet

    def write(self, sheet: "Worksheet", row: int, column: int, cell: str, **options: Any) -> None:
        """Text is marked as text, so that it is no formula even after it is edited."""
        if (text := storable(cell)).startswith("<r>"):  # XlsxWriter would take that for its own markup
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], self.format(**options))
        elif text:
            sheet.write_string(row, column, text, self.format(quote_prefix=True, **options))

    def table(self, title: str, grid: Grid, about: str, cautions: Sequence[str]) -> str:
        sheet = self.sheet(title)
        self.write(sheet, 0, 0, grid.title, bold=True, font_size=13)
        self.write(sheet, 1, 0, about, italic=True)
        wrapped = defaultdict[int, list[tuple[str, int]]](list)
        for column, (heading, cells) in enumerate(_columns(grid)):
            longest = max((len(cell) for cell in cells if isinstance(cell, str)), default=0)
            numeric, width = any(isinstance(cell, Amount) for cell in cells), min(60, max(14, longest + 2))
            wrapped[2].append((heading, width))
            sheet.set_column(column, column, width)
            align = "right" if numeric else "left"
            self.write(
                sheet, 2, column, heading, bold=True, top=1, bottom=1, text_wrap=True, valign="bottom", align=align
            )
            options = {"align": align, "text_wrap": longest > width}
            used = dict.fromkeys(cell.format for cell in cells if isinstance(cell, Amount))
            formats = {each: self.format(num_format=each, **options) for each in used}
            for row, cell in enumerate(cells, 3):
                if isinstance(cell, Amount):
                    sheet.write_number(row, column, cell.value, formats[cell.format])
                else:
                    self.write(sheet, row, column, cell, **options)
                if longest > width:
                    wrapped[row].append((str(cell), width))
        for row, texts in wrapped.items():
            sheet.set_row(row, _height(*texts))
        sheet.freeze_panes(3, 1)
        sheet.repeat_rows(2)
        for row, caution in enumerate(cautions, len(grid.rows) + 4):
            self.paragraph(sheet, row, f"Caution: {caution}")
        return str(sheet.name)

    def paragraph(self, sheet: "Worksheet", row: int, text: str, columns: int = 6, width: int = 84) -> None:
        sheet.merge_range(row, 0, row, columns - 1, "", self.format())
        sheet.set_row(row, _height((text, width)))
        self.write(sheet, row, 0, text, text_wrap=True)


def _notes(book: _Book, sections: Sequence[Section]) -> None:
    sheet = book.sheet("Notes and methods")
    sheet.set_column(0, 0, 28)
    sheet.set_column(1, 1, 120)
    notes = ((section, part) for section in sections for part in section.parts if isinstance(part, Note))
    for row, (section, note) in enumerate(notes):
        book.write(sheet, row, 0, section.heading, bold=True, text_wrap=True)
        text = "Caution: " * (note.tone == "caution") + "".join(map(public, note.parts))
        book.write(sheet, row, 1, text, text_wrap=True)
        sheet.set_row(row, _height((section.heading, 28), (text, 120)))


@contextmanager
def _uncollected() -> Iterator[None]:
    """Collections would take a third of the time, to go through a million cells that are all still needed."""
    resume = gc.enable if gc.isenabled() else lambda: None
    gc.disable()
    try:
        yield
    finally:
        resume()


@_uncollected()
def workbook(study: Study, live: bool = True) -> bytes:
    """The tables of the report, numbered as in its Word file. With `live`, also the measures at every cutoff, which
    give every score away.
    """
    front, study = html_report.front(study, live, "xlsx"), html_report.as_reported(study)
    sections, output = (
        [each for chapter in html_report.on_paper(study, figures=False) for each in chapter],
        io.BytesIO(),
    )
    sections += [every_cutoff(study)] if live else []
    book = _Book(output)
    book.book.set_properties({"title": storable(front.title)})
    contents, number = book.sheet("Contents"), 0
    contents.set_column(0, 1, 40)
    contents.set_column(2, 2, 70)
    book.write(contents, 0, 0, front.title, bold=True, font_size=15)
    book.write(contents, 1, 0, f"{front.data} · {front.date}")
    book.paragraph(contents, 2, f"{study.names.rule(study.rule)}. {front.contents}", 3, 150)
    _notes(book, sections)
    listed = [(name, "", "What the report says in words") for name in list(book.book.sheetnames)[1:]]
    for section in sections:
        for grid in (part for part in section.parts if isinstance(part, Grid)):
            number += not isinstance(grid, Diagram)
            title = "Flow" if isinstance(grid, Diagram) else f"{number} {grid.title}"
            about = section.heading + (f". {study.names.rule(study.rule)}" if section.study else "")
            listed.append((book.table(title, grid, about, section.cautions), section.heading, grid.title))
    for row, cells in enumerate([("Sheet", "Part", "Table"), *listed], 4):
        contents.set_row(row, _height((cells[1], 40), (cells[2], 70)))
        if row > 4:
            contents.write_url(row, 0, f"internal:'{cells[0]}'!A1")
        link = {"font_color": "#0c7a72", "underline": 1}
        for column, cell in enumerate(cells):
            options: dict[str, Any] = {"bold": True, "bottom": 1} if row == 4 else link if column == 0 else {}
            book.write(contents, row, column, cell, text_wrap=True, **options)
    m.report_progress(0.9, "Packing the workbook")
    book.book.close()
    return output.getvalue()
