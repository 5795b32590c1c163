"""A flow diagram as a table whose borders are its boxes and lines, so that an author can edit it and its boxes grow.

Places and widths run across the page from 0 to 1. Heights are in points.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from docx.document import Document
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_ROW_HEIGHT_RULE
from docx.shared import Emu, Pt
from docx.table import Table, _Cell, _Row

from cutline.document.blocks import Box, Diagram
from cutline.report.section_text import storable

from .word_styles import TEXT_WIDTH, border_markup, element
from .word_tables import new_table

_ALL_SIDES = ("top", "left", "bottom", "right")
_CENTRE = 0.5
_ASIDE_START = 0.56  # of the box that holds those who left at a stage
_ASIDE_END = 0.98
_STAGE_WIDTH = 0.3
_ARM_STAGE_WIDTH = 0.5
_WIDEST_BRANCH = 0.36
_WIDTH_OF_ALL_BRANCHES = 0.92
_ARROWHEAD_REACH = 0.03
_LINE_HEIGHT = 9
_SHORT_HEIGHT = 7


@dataclass(frozen=True)
class _DiagramCell:
    """A cell of the table, with the sides on which it has a border, and its lines of text."""

    start: float
    end: float
    borders: tuple[str, ...] = ()
    texts: Sequence[str] = ()


@dataclass(frozen=True)
class _DiagramRow:
    """The cells of a row that are not blank. A row with no `height` grows with its text."""

    cells: Sequence[_DiagramCell]
    height: float | None = None


_STEM = _DiagramCell(_CENTRE, _ASIDE_START, borders=("left",))
_ELBOW = _DiagramCell(_CENTRE, _ASIDE_START, borders=("left", "bottom"))


def _heading_lines(box: Box) -> list[str]:
    return [box.name, f"n\xa0=\xa0{box.size:,}"]


def _part_lines(box: Box) -> list[str]:
    return [f"{name} (n\xa0=\xa0{size:,})" for name, size in box.parts.items()]


def _boxed(middle: float, width: float, texts: Sequence[str]) -> _DiagramCell:
    return _DiagramCell(middle - width / 2, middle + width / 2, borders=_ALL_SIDES, texts=texts)


def _arrows(middles: Sequence[float], forked: bool = False) -> list[_DiagramRow]:
    """The two rows that draw an arrow down at each of these places. If `forked`, they hang from one line."""
    shafts = []
    for start, end in pairwise([*middles, 1]):
        reaches_next_arrow = forked and end < 1
        shafts.append(_DiagramCell(start, end, borders=("top", "left") if reaches_next_arrow else ("left",)))
    heads = [_DiagramCell(middle - _ARROWHEAD_REACH, middle + _ARROWHEAD_REACH, texts=["▼"]) for middle in middles]
    return [_DiagramRow(shafts, _LINE_HEIGHT), _DiagramRow(heads, _SHORT_HEIGHT)]


def _stage_rows(stages: Sequence[Box], width: float, has_room_aside: bool) -> list[_DiagramRow]:
    """Each stage's box, with any cases that left after it in a box to one side, and an arrow on to the next.

    With `has_room_aside`, the rows for that box are there even if nobody left, to keep level with another arm.
    """
    rows = []
    for place, stage in enumerate(stages, 1):
        rows.append(_DiagramRow([_boxed(_CENTRE, width, _heading_lines(stage))]))
        leads_on = place < len(stages)
        if stage.parts:
            aside = _DiagramCell(_ASIDE_START, _ASIDE_END, borders=_ALL_SIDES, texts=["Excluded:", *_part_lines(stage)])
            rows += [
                _DiagramRow([_STEM], _SHORT_HEIGHT),
                _DiagramRow([_ELBOW, aside], _LINE_HEIGHT),
                _DiagramRow([_STEM, aside]),
            ]
        elif has_room_aside and leads_on:
            rows += [_DiagramRow([_STEM], _SHORT_HEIGHT), _DiagramRow([_STEM], _LINE_HEIGHT), _DiagramRow([_STEM])]
        if leads_on:
            rows += _arrows([_CENTRE])
    return rows


def _arm_rows(arms: Sequence[Diagram]) -> list[_DiagramRow]:
    """Diagrams with the same stages, side by side."""
    has_room_aside = any(stage.parts for arm in arms for stage in arm.stages)
    each = [[*_stage_rows(arm.stages, _ARM_STAGE_WIDTH, has_room_aside), *_branch_rows(arm.branches)] for arm in arms]
    rows = []
    for level in zip(*each, strict=True):
        cells = [
            replace(cell, start=(place + cell.start) / len(arms), end=(place + cell.end) / len(arms))
            for place, row in enumerate(level)
            for cell in row.cells
        ]
        rows.append(_DiagramRow(cells, level[0].height))
    return rows


def _branch_rows(branches: Sequence[Box]) -> list[_DiagramRow]:
    """The fork into the branches, their boxes side by side, and under each the box of its outcomes."""
    middles = [(place + 0.5) / len(branches) for place in range(len(branches))]
    width = min(_WIDEST_BRANCH * (2 if len(branches) == 1 else 1), _WIDTH_OF_ALL_BRANCHES / len(branches))
    headings = []
    outcomes = []
    for middle, branch in zip(middles, branches, strict=True):
        headings.append(_boxed(middle, width, _heading_lines(branch)))
        outcomes.append(_boxed(middle, width, _part_lines(branch)))
    return [
        _DiagramRow([_STEM], _LINE_HEIGHT),
        *_arrows(middles, forked=True),
        _DiagramRow(headings),
        *_arrows(middles),
        _DiagramRow(outcomes),
    ]


def _snapped(place: float) -> float:
    """A place, rounded so that edges which all but meet become one."""
    return round(place, 3)


def _edges(cells: Iterable[_DiagramCell]) -> list[float]:
    """The page's edges and those of these cells, from left to right."""
    edges = {0.0, 1.0}
    for cell in cells:
        edges |= {_snapped(cell.start), _snapped(cell.end)}
    return sorted(edges)


def _fill_cell(word_cell: _Cell, borders: Sequence[str], texts: Sequence[str]) -> None:
    word_cell._tc.get_or_add_tcPr().append(element("tcBorders", border_markup(*borders)))
    word_cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
    word_cell._tc.clear_content()
    for text in texts or [""]:
        word_cell.add_paragraph(storable(text))._p.style = "FlowBox" if text and borders else "FlowLine"


def _add_row(table: Table, table_edges: list[float], row: _DiagramRow, above: _DiagramRow) -> None:
    """Add a row, with blank cells in its gaps. A box in a row of fixed height is merged with its like below."""
    word_row = _Row(table._tbl.add_tr(), table)
    if row.height:
        word_row.height = Pt(row.height)
        word_row.height_rule = WD_ROW_HEIGHT_RULE.EXACTLY
    cells_by_start = {_snapped(cell.start): cell for cell in row.cells}
    for start, end in pairwise(_edges(row.cells)):
        cell = cells_by_start.get(start, _DiagramCell(start, end))
        word_cell = _Cell(word_row._tr.add_tc(), table)
        word_cell.width = Emu(int(TEXT_WIDTH * (end - start)))
        word_cell._tc.grid_span = table_edges.index(end) - table_edges.index(start)
        texts = cell.texts
        is_box = cell.borders == _ALL_SIDES
        if is_box and row.height:
            word_cell._tc.vMerge = "restart"
        elif is_box and cell in above.cells:
            word_cell._tc.vMerge = "continue"
            texts = ()
        _fill_cell(word_cell, cell.borders, texts)


def add_diagram(document: Document, diagram: Diagram) -> None:
    """Add a flow diagram to the end of a document."""
    rows = _stage_rows(diagram.stages, _STAGE_WIDTH, has_room_aside=False)
    if rows and diagram.arms:
        rows += [_DiagramRow([_STEM], _LINE_HEIGHT), *_arrows([0.25, 0.75], forked=True)]
    rows += _arm_rows(diagram.arms) if diagram.arms else _branch_rows(diagram.branches)
    edges = _edges(cell for row in rows for cell in row.cells)
    table = new_table(document, [TEXT_WIDTH.pt * (end - start) for start, end in pairwise(edges)])
    for above, row in pairwise([_DiagramRow([]), *rows]):
        _add_row(table, edges, row, above)
