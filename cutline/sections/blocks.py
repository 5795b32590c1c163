"""What a section is made of, and how it prints in a terminal."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cutline.sections.figures.style import Figure
from cutline.study.analysis import Entry


@dataclass(frozen=True)
class Note:
    text: str
    tone: Literal["lead", "plain", "caution"] = "plain"


@dataclass(frozen=True)
class Row:
    """A row with an `entry` offers to put that rule to use."""

    cells: Sequence[str]
    entry: Entry | None = None
    marked: bool = False


@dataclass(frozen=True)
class Grid:
    """A table. The first `text_columns` hold words and the rest numbers."""

    title: str
    header: Sequence[str]
    rows: Sequence[Row]
    text_columns: int = 1


@dataclass(frozen=True)
class Chart:
    title: str
    figure: Figure
    height: int = 300


Block = Note | Grid | Sequence[Chart | Grid]


@dataclass(frozen=True)
class Section:
    """`question` says in one line what the section answers. What is listed in one block stands side by side."""

    title: str
    question: str
    blocks: Sequence[Block]

    @property
    def parts(self) -> list[Note | Grid | Chart]:
        return [part for block in self.blocks for part in ([block] if isinstance(block, Note | Grid) else block)]


def printable(text: str) -> str:
    """A file's text must not be able to send commands to a terminal."""
    return re.sub(r"[\0-\t\x0b-\x1f\x7f-\x9f]", "?", text)


def as_text(section: Section) -> str:
    parts = [f"{section.title}\n{'=' * len(section.title)}"]
    for block in section.parts:
        if isinstance(block, Note):
            parts.append(textwrap.fill(("Caution: " if block.tone == "caution" else "") + block.text, 110))
        elif isinstance(block, Grid):
            lines = [block.header, *(row.cells for row in block.rows)]
            widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
            lines.insert(1, ["-" * width for width in widths])
            padded = [
                "  ".join(
                    cell.ljust(width) if place < block.text_columns else cell.rjust(width)
                    for place, (cell, width) in enumerate(zip(cells, widths, strict=True))
                ).rstrip()
                for cells in lines
            ]
            parts.append("\n".join([block.title, *padded]))
    return printable("\n\n".join(parts))
