"""A flow diagram as a table whose borders are its boxes and lines, so that an author can edit it and its boxes grow."""

from collections.abc import Sequence
from itertools import pairwise

from docx.document import Document
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_ROW_HEIGHT_RULE
from docx.shared import Emu, Pt
from docx.table import Table, _Cell
from docx.table import _Row as _TableRow

from cutline.document.blocks import Box, Diagram
from cutline.report.section_text import storable

from .word_styles import TEXT_WIDTH, element, lines
from .word_tables import new_table

_BOX = ("top", "left", "bottom", "right")
_Piece = tuple[float, float, Sequence[str], Sequence[str]]  # from, to, its borders and its lines of text
_Row = tuple[float | None, list[_Piece]]  # its height in points, unless it grows with its text


def _counted(parts: dict[str, int]) -> list[str]:
    return [f"{name} (n\xa0=\xa0{size:,})" for name, size in parts.items()]


def _box(middle: float, width: float, texts: Sequence[str]) -> _Piece:
    return middle - width / 2, middle + width / 2, _BOX, texts


def _down(middles: Sequence[float], fork: bool = False) -> list[_Row]:
    """Arrows, which with `fork` hang from one line."""
    ends = [*middles[1:], 1]
    stems = [(at, end, ["top"] * (fork and end < 1) + ["left"], ()) for at, end in zip(middles, ends, strict=True)]
    return [(9, list(stems)), (7, [(at - 0.03, at + 0.03, (), ["▼"]) for at in middles])]


def _heading(box: Box) -> list[str]:
    return [box.name, f"n\xa0=\xa0{box.size:,}"]


def _rows(diagram: Diagram) -> list[_Row]:
    """Across the page, from 0 to 1."""
    rows, stem = list[_Row](), (0.5, 0.56, ["left"], ())
    for box in diagram.stages:
        rows.append((None, [_box(0.5, 0.3, _heading(box))]))
        if box.parts:
            aside = (0.56, 1, _BOX, _counted(box.parts))
            rows += [(7, [stem]), (9, [(0.5, 0.56, ["left", "bottom"], ()), aside]), (None, [stem, aside])]
            rows += _down([0.5])
    number = len(diagram.branches)
    middles, width = [(place + 0.5) / number for place in range(number)], min(0.36, 0.92 / number)
    rows += [(9, [stem]), *_down(middles, fork=True)]
    rows.append((None, [_box(at, width, _heading(box)) for at, box in zip(middles, diagram.branches, strict=True)]))
    ends = [_box(at, width, _counted(box.parts)) for at, box in zip(middles, diagram.branches, strict=True)]
    return [*rows, *_down(middles), (None, list(ends))]


def _edge(at: float) -> float:
    return round(at, 3)


def _add_row(table: Table, edges: list[float], height: float | None, pieces: list[_Piece], above: list[_Piece]) -> None:
    """Blank cells fill the gaps between the pieces. A box that the row `above` has too goes on down."""
    row = _TableRow(table._tbl.add_tr(), table)
    if height:
        row.height, row.height_rule = Pt(height), WD_ROW_HEIGHT_RULE.EXACTLY
    starting = {_edge(piece[0]): piece for piece in pieces}
    for start, end in pairwise(sorted({0, 1, *(_edge(at) for piece in pieces for at in piece[:2])})):
        piece = starting.get(start, (start, end, (), ()))
        cell, (sides, texts) = _Cell(row._tr.add_tc(), table), piece[2:]
        cell.width, cell._tc.grid_span = Emu(int(TEXT_WIDTH * (end - start))), edges.index(end) - edges.index(start)
        if sides == _BOX and (height or piece in above):
            cell._tc.vMerge, texts = ("restart", texts) if height else ("continue", ())
        cell._tc.get_or_add_tcPr().append(element("tcBorders", lines(*sides)))
        cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
        cell._tc.clear_content()
        for text in texts or [""]:
            cell.add_paragraph(storable(text))._p.style = "FlowBox" if text and sides else "FlowLine"


def add_diagram(document: Document, diagram: Diagram) -> None:
    rows = _rows(diagram)
    edges = sorted({0, 1, *(_edge(at) for _, pieces in rows for piece in pieces for at in piece[:2])})
    table = new_table(document, [TEXT_WIDTH.pt * (end - start) for start, end in pairwise(edges)])
    for (height, pieces), (_, above) in zip(rows, [(None, []), *rows], strict=False):
        _add_row(table, edges, height, pieces, above)
