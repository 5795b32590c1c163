"""A grid as a Word table."""

import re
from collections.abc import Iterable, Sequence

from docx.document import Document
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt
from docx.table import Table

from cutline.document.blocks import Grid
from cutline.document.table_cells import Cell, Number
from cutline.report.section_text import public, storable

from .word_styles import TABLE_TYPE, TEXT_WIDTH, element

MOST_ROWS = 150
UNBROKEN_ROWS = 25
_PADDING, _LONGEST_WORD = 9, 100  # in points
_ABBREVIATIONS = {
    "AP": "average precision",
    "AUC": "area under the ROC curve",
    "LR": "likelihood ratio",
    "MCC": "Matthews correlation coefficient",
    "NPV": "negative predictive value",
    "PPV": "positive predictive value",
    "PR": "precision-recall",
    "ROC": "receiver operating characteristic",
    "SD": "standard deviation",
}


def _text(cell: Cell) -> str:
    """An interval breaks from its estimate, and not within itself."""
    if not isinstance(cell, Number):
        return storable(public(cell))
    return re.sub(r"(?<=[\d%]) (to|of) ", "\xa0\\1\xa0", str(cell))


def _columns(grid: Grid) -> dict[int, Sequence[str]]:
    """By their places, each with its heading. One with nothing in it is left out."""
    lines = (map(_text, cells) for cells in (grid.header, *(row.cells for row in grid.rows[:MOST_ROWS])))
    return {place: texts for place, texts in enumerate(zip(*lines, strict=True)) if any(texts[1:]) or not place}


def _length(text: str) -> float:
    """Roughly, in points."""
    narrow = len(re.findall(r"[ \xa0.,()ilt]", text))
    wide = len(re.findall(r"[A-Z%mw]", text))
    return TABLE_TYPE * (0.52 * len(text) - 0.22 * narrow + 0.4 * wide)


def _widths(columns: Iterable[Sequence[str]], room: float) -> list[float]:
    """In points. Each column has room for its longest word, and the rest goes to those that would wrap most."""
    needs, lacks = [], []
    for heading, *texts in columns:
        longest = max(_length(word) for text in (heading, *texts) for word in text.split(" "))
        need = min(longest, _LONGEST_WORD)
        needs.append(_PADDING + need)
        lacks.append(max(need, min(room / 2, max(_length(heading) / 2, *map(_length, texts), 0))) - need)
    met = min(1, max(0, room - sum(needs)) / (sum(lacks) or 1))
    found = [need + met * lack for need, lack in zip(needs, lacks, strict=True)]
    return [width * room / sum(found) for width in found]


def is_crowded(grid: Grid) -> bool:
    """Whether on an upright page a narrow column would run to many lines."""
    columns = _columns(grid).values()
    widths = zip(columns, _widths(columns, TEXT_WIDTH.pt), strict=True)
    return any(width < _LONGEST_WORD and max(map(_length, texts)) > 3.5 * (width - _PADDING) for texts, width in widths)


def new_table(document: Document, points: Sequence[float], style: str | None = None) -> Table:
    table: Table = document.add_table(0, len(points), style)
    table.autofit = False
    for column, width in zip(table.columns, points, strict=True):
        column.width = Pt(width)
    return table


def add_grid(document: Document, grid: Grid, room: float) -> None:
    rows, columns = grid.rows[:MOST_ROWS], _columns(grid)
    widths = _widths(columns.values(), room)
    for (column, (heading, *texts)), width in zip(list(columns.items()), widths, strict=True):
        if column >= grid.text_columns and max(map(_length, texts), default=0) > width - _PADDING + 0.1:
            columns[column] = [heading, *(text.replace(" (", "\n(", 1) for text in texts)]  # all alike, if any must
    table = new_table(document, widths, "Journal Table")
    style = document.styles["Table Text"].style_id
    for place, line in enumerate(zip(*columns.values(), strict=True)):
        row = table.add_row()
        row._tr.get_or_add_trPr().extend(map(element, ("cantSplit", "tblHeader")[: 2 - bool(place)]))
        for column, cell, text in zip(columns, row.cells, line, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style  # by name, each cell would search all the styles
            paragraph.add_run(text).bold = not place or rows[place - 1].marked or None
            paragraph.paragraph_format.keep_with_next = len(rows) <= UNBROKEN_ROWS or not 2 < place < len(rows) - 1
            if column >= grid.text_columns:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if not place:
                cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.BOTTOM


def footnote(grid: Grid) -> str:
    """What a reader needs who sees the table alone."""
    cells = [*grid.header, *(cell for row in grid.rows for cell in row.cells)]
    asides = {
        cell.aside.part
        for cell in cells
        if isinstance(cell, Number) and cell.aside and cell.aside.estimate.low is not None
    }
    used = set(re.findall(r"\w+", " ".join(cell for cell in cells if isinstance(cell, str))))
    spelt = "; ".join(f"{short}, {long}" for short, long in _ABBREVIATIONS.items() if short in used)
    notes = {
        f"The first {MOST_ROWS} of {len(grid.rows):,} rows; the workbook has them all.": len(grid.rows) > MOST_ROWS,
        "Ranges in brackets are 95% confidence intervals.": "interval" in asides,
        f"{spelt}.": spelt,
    }
    return " ".join(note for note, holds in notes.items() if holds)
