"""Sections as plain text, for a terminal or a document."""

import re
import textwrap
from collections.abc import Sequence

from cutline.document.blocks import Grid, Note, Section
from cutline.document.table_cells import Cell, Quoted

CAUTION = "Caution: "
_LINE_WIDTH = 110


def printable(text: str) -> str:
    """The text with a question mark for each character by which a file could send commands to a terminal."""
    return re.sub(r"[\0-\t\x0b-\x1f\x7f-\x9f]", "?", text)


def storable(text: str) -> str:
    """The text with a question mark for each character that an office file, being XML, cannot hold."""
    return re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "?", text)


def public_text(cell: Cell) -> str:
    """A cell's text as a report may show it, which quotes none of the file's cells."""
    return cell.public if isinstance(cell, Quoted) else str(cell)


def public_note(note: Note) -> str:
    """A note's text as a report may show it. A caution says that it is one."""
    return _with_tone(note, "".join(map(public_text, note.parts)))


def _with_tone(note: Note, text: str) -> str:
    return CAUTION + text if note.tone == "caution" else text


def _aligned_line(texts: Sequence[str], widths: Sequence[int], text_columns: int) -> str:
    """A row of a table, with its words to the left of their columns and its numbers to the right."""
    padded = []
    for place, (text, width) in enumerate(zip(texts, widths, strict=True)):
        padded.append(text.ljust(width) if place < text_columns else text.rjust(width))
    return "  ".join(padded).rstrip()


def _table_text(grid: Grid) -> str:
    rows = [list(map(str, row.cells)) for row in grid.rows]
    widths = [max(map(len, column)) for column in zip(grid.header, *rows, strict=True)]
    underline = ["-" * width for width in widths]
    lines = [_aligned_line(texts, widths, grid.text_columns) for texts in (grid.header, underline, *rows)]
    return "\n".join([grid.title, *lines])


def as_text(section: Section) -> str:
    """A section's heading, notes and tables, for a terminal."""
    paragraphs = [f"{section.heading}\n{'=' * len(section.heading)}"]
    for part in section.parts:
        if isinstance(part, Note):
            paragraphs.append(textwrap.fill(_with_tone(part, part.text), _LINE_WIDTH))
        elif isinstance(part, Grid):
            paragraphs.append(_table_text(part))
    return printable("\n\n".join(paragraphs))
