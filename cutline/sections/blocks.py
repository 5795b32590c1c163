"""What a section is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from cutline.study.rules import Candidate

from .cells import Cell
from .figures.style import Figure


@dataclass(frozen=True)
class Note:
    text: str
    tone: Literal["lead", "plain", "caution"] = "plain"


@dataclass(frozen=True)
class Row:
    """A row with a `candidate` offers to put that rule to use."""

    cells: Sequence[Cell]
    candidate: Candidate | None = None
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
    """The figure is drawn only where it is shown."""

    title: str
    draw: Callable[[], Figure]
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

    @property
    def cautions(self) -> list[str]:
        return [part.text for part in self.parts if isinstance(part, Note) and part.tone == "caution"]
