"""Sections as plain text, for a terminal or a document."""

import re
import textwrap

from cutline.document.blocks import Grid, Note, Section
from cutline.document.table_cells import Cell, Quoted


def printable(text: str) -> str:
    """A file's text must not be able to send commands to a terminal."""
    return re.sub(r"[\0-\t\x0b-\x1f\x7f-\x9f]", "?", text)


def storable(text: str) -> str:
    """An office file is XML, which cannot hold most control characters."""
    return re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "?", text)


def public(cell: Cell) -> str:
    """Without quoting the file's cells."""
    return cell.public if isinstance(cell, Quoted) else str(cell)


def _table(grid: Grid) -> str:
    lines = [list(grid.header), *([str(cell) for cell in row.cells] for row in grid.rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    padded = [
        "  ".join(
            cell.ljust(width) if place < grid.text_columns else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(cells, widths, strict=True))
        ).rstrip()
        for cells in lines
    ]
    return "\n".join([grid.title, *padded])


def as_text(section: Section) -> str:
    parts = [f"{section.heading}\n{'=' * len(section.heading)}"]
    for block in section.parts:
        if isinstance(block, Note):
            parts.append(textwrap.fill(("Caution: " if block.tone == "caution" else "") + block.text, 110))
        elif isinstance(block, Grid):
            parts.append(_table(block))
    return printable("\n\n".join(parts))
