"""A grid as a Word table. Widths are in points."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from docx.document import Document
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt
from docx.table import Table, _Cell

from cutline.document.blocks import Grid
from cutline.document.column_headings import Under
from cutline.document.table_cells import Cell, Number
from cutline.metrics import cached_property
from cutline.report.section_text import public_text, storable

from .word_styles import TABLE_FONT_SIZE, TEXT_WIDTH, border_markup, element

MOST_ROWS = 150
_MOST_ROWS_KEPT_TOGETHER = 25
_PADDING = 9
_WIDEST_WORD = 100
_MOST_LINES_IN_A_NARROW_COLUMN = 3.5
_BEFORE_BRACKET = re.compile(r"(?<=\d) (?=\(\S+ to )")
_BEFORE_SIZE = re.compile(r" (?=\(n\xa0=)")
_ABBREVIATIONS = {
    "AP": "average precision",
    "AUC": "area under the ROC curve",
    "LR": "likelihood ratio",
    "MCC": "Matthews correlation coefficient",
    "NPA": "negative percent agreement",
    "NPV": "negative predictive value",
    "PPA": "positive percent agreement",
    "PPV": "positive predictive value",
    "PR": "precision-recall",
    "ROC": "receiver operating characteristic",
    "SD": "standard deviation",
}


def _cell_text(cell: Cell, bracket_below: bool = False) -> str:
    """A cell's text. A number may break from its bracket, but a word between two numbers stays on their line."""
    if not isinstance(cell, Number):
        text = re.sub("(?<=[<>≤≥]) (?=[-−\\d])", "\xa0", storable(public_text(cell)))
        return _BEFORE_BRACKET.sub("\n", text) if bracket_below else text
    text = f"{cell.text}\n{cell.bracket}" if bracket_below and cell.bracket else str(cell)
    return re.sub(r"(?<=[\d%]) ([a-z]+) (?=[<>−\d])", "\xa0\\1\xa0", text)


def _text_width(text: str) -> float:
    """Roughly how wide a text is on one line of a table."""
    narrow_letters = len(re.findall(r"[ \xa0.,()ilt]", text))
    wide_letters = len(re.findall(r"[A-Z%mw]", text))
    return TABLE_FONT_SIZE * (0.52 * len(text) - 0.22 * narrow_letters + 0.4 * wide_letters)


@dataclass(frozen=True)
class _WordColumn:
    """A column of a table, as far down as the Word file shows it."""

    heading: str
    cells: Sequence[Cell]
    is_numeric: bool
    over: str = ""

    @cached_property
    def texts(self) -> list[str]:
        return [_cell_text(cell) for cell in self.cells]

    @cached_property
    def widest_text(self) -> float:
        return max(map(_text_width, self.texts), default=0)

    @property
    def widest_word(self) -> float:
        return max(_text_width(word) for text in (self.heading, *self.texts) for word in text.split(" "))

    def texts_within(self, width: float) -> list[str]:
        """The texts for a column this wide. If any number must break before its bracket, all do."""
        if self.is_numeric and self.widest_text > width - _PADDING + 0.1:
            return [_cell_text(cell, bracket_below=True) for cell in self.cells]
        return self.texts


def _columns(grid: Grid) -> list[_WordColumn]:
    """A grid's first column, and every other that has something in it."""
    columns = []
    for place, heading in enumerate(grid.header):
        cells = [row.cells[place] for row in grid.rows[:MOST_ROWS]]
        over, own = (heading.over, heading.own) if isinstance(heading, Under) else ("", heading)
        column = _WordColumn(storable(own), cells, is_numeric=place >= grid.text_columns, over=storable(over))
        if place == 0 or any(column.texts):
            columns.append(column)
    return columns


def _widths(columns: Sequence[_WordColumn], room: float) -> list[float]:
    """Widths that fill the room. Each column gets enough for its longest word, and the rest goes where text wraps."""
    least_widths = []
    shortfalls = []
    for column in columns:
        needed = min(column.widest_word, _WIDEST_WORD)
        # A heading may take two lines, and no column asks for over half the room.
        wanted = min(room / 2, max(_text_width(column.heading) / 2, column.widest_text))
        least_widths.append(_PADDING + needed)
        shortfalls.append(max(0, wanted - needed))
    spare = max(0, room - sum(least_widths))
    share_met = min(1, spare / (sum(shortfalls) or 1))
    widths = [least + share_met * shortfall for least, shortfall in zip(least_widths, shortfalls, strict=True)]
    return [width * room / sum(widths) for width in widths]


def is_crowded(grid: Grid) -> bool:
    """Whether on an upright page a word would break, or a narrow column would run to many lines."""
    columns = _columns(grid)
    if sum(_PADDING + min(column.widest_word, _WIDEST_WORD) for column in columns) > TEXT_WIDTH.pt:
        return True
    for column, width in zip(columns, _widths(columns, TEXT_WIDTH.pt), strict=True):
        widest = max(_text_width(column.heading), column.widest_text)
        if width < _WIDEST_WORD and widest > _MOST_LINES_IN_A_NARROW_COLUMN * (width - _PADDING):
            return True
    return False


def new_table(document: Document, widths: Sequence[float], style: str | None = None) -> Table:
    """Add a table with no rows yet, whose columns keep these widths."""
    table: Table = document.add_table(0, len(widths), style)
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Pt(width)
    return table


def _may_end_a_page(row_number: int, rows: int) -> bool:
    """Whether a page may end after a row, counted from 1. A long table may break, but not near either end."""
    return rows > _MOST_ROWS_KEPT_TOGETHER and 2 < row_number < rows - 1


def _span(word_cells: Sequence[_Cell], columns: Sequence[_WordColumn]) -> None:
    """Merge the cells of a row over each run of columns that share a wider heading, and write that in."""
    for over, run in groupby(range(len(columns)), lambda place: columns[place].over):
        places = list(run)
        if over:
            for place in places[1:]:
                word_cells[place].paragraphs[0].clear()  # or it would be a line of the merged cell
            paragraph = word_cells[places[0]].merge(word_cells[places[-1]]).paragraphs[0]
            paragraph.add_run(over).bold = True
            paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER


def add_grid(document: Document, grid: Grid, room: float) -> None:
    """Add a grid's first rows to the end of a document, as a table that is as wide as the room."""
    columns = _columns(grid)
    widths = _widths(columns, room)
    table = new_table(document, widths, "Journal Table")
    style_id = document.styles["Table Text"].style_id  # by name, each cell would search all the styles

    def add_row(texts: Sequence[str], marks: Sequence[str], bold: bool, keep_with_next: bool) -> Sequence[_Cell]:
        word_row = table.add_row()
        word_row._tr.get_or_add_trPr().extend(map(element, marks))
        word_cells: Sequence[_Cell] = word_row.cells
        for column, word_cell, text in zip(columns, word_cells, texts, strict=True):
            paragraph = word_cell.paragraphs[0]
            paragraph._p.style = style_id
            paragraph.add_run(text).bold = bold or None  # None leaves it to the style
            paragraph.paragraph_format.keep_with_next = keep_with_next
            if column.is_numeric:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        return word_cells

    if any(column.over for column in columns):
        _span(add_row([""] * len(columns), marks=["cantSplit", "tblHeader"], bold=True, keep_with_next=True), columns)
    headings = [_BEFORE_SIZE.sub("\n", column.heading) for column in columns]
    for heading_cell in add_row(headings, marks=["cantSplit", "tblHeader"], bold=True, keep_with_next=True):
        heading_cell._tc.get_or_add_tcPr().append(element("tcBorders", border_markup("bottom", eighths=4)))
        heading_cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM
    rows = grid.rows[:MOST_ROWS]
    column_texts = [column.texts_within(width) for column, width in zip(columns, widths, strict=True)]
    for place, row in enumerate(rows):
        row_texts = [texts[place] for texts in column_texts]
        may_break = _may_end_a_page(place + 1, len(rows))
        add_row(row_texts, marks=["cantSplit"], bold=row.marked, keep_with_next=not may_break)


def _has_interval_in_brackets(cell: Cell) -> bool:
    if not isinstance(cell, Number) or not cell.aside:
        return False
    return cell.aside.part == "interval" and cell.aside.estimate.low is not None


def footnote(grid: Grid) -> str:
    """What a reader needs who sees the table alone: any rows left out, what brackets mean, and the abbreviations."""
    cells = [*grid.header, *(cell for row in grid.rows for cell in row.cells)]
    sentences = []
    if len(grid.rows) > MOST_ROWS:
        sentences.append(f"The first {MOST_ROWS} of {len(grid.rows):,} rows; the workbook has them all.")
    if any(map(_has_interval_in_brackets, cells)):
        sentences.append("Ranges in brackets are 95% confidence intervals.")
    printed_words = set(re.findall(r"\w+", " ".join(cell for cell in cells if isinstance(cell, str))))
    spelt_out = [f"{short}, {meaning}" for short, meaning in _ABBREVIATIONS.items() if short in printed_words]
    if spelt_out:
        sentences.append("; ".join(spelt_out) + ".")
    return " ".join(sentences)
