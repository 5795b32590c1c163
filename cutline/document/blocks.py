"""What a section is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from cutline.study import Study
from cutline.study.rules import Candidate

from .chart_style import Figure
from .live_cells import Marks, with_marks
from .table_cells import Cell


@dataclass(frozen=True)
class Note:
    """`words` may be in parts, some of which follow a drag."""

    words: str | Sequence[Cell]
    tone: Literal["lead", "plain", "caution"] = "plain"

    @property
    def parts(self) -> Sequence[Cell]:
        return [self.words] if isinstance(self.words, str) else self.words

    @property
    def text(self) -> str:
        return "".join(map(str, self.parts))


class Hint(Note):
    """How to use the screen. Paper leaves it out."""


@dataclass(frozen=True)
class Dial(Hint):
    """Words that label a slider. It moves from `start` among these shares, and sets the `dial` of what follows."""

    start: float = 0
    stops: Sequence[float] = ()


@dataclass(frozen=True)
class Row:
    """A row with a `candidate` offers to put that rule to use. One with a `group` has that subgroup's counts."""

    cells: Sequence[Cell]
    candidate: Candidate | None = None
    marked: bool = False
    group: str | None = None


@dataclass(frozen=True)
class Grid:
    """A table. The first `text_columns` hold words and the rest numbers."""

    title: str
    header: Sequence[str]
    rows: Sequence[Row]
    text_columns: int = 1


@dataclass(frozen=True)
class Box:
    """Some cases in a diagram, and what became of them."""

    name: str
    size: int
    parts: dict[str, int]


@dataclass(frozen=True)
class Diagram(Grid):
    """A table that is drawn as a flow where that can be done. Each of the `stages` leads to the next, less its parts,
    and the last divides into the `branches`.
    """

    stages: Sequence[Box] = ()
    branches: Sequence[Box] = ()


@dataclass(frozen=True)
class Chart:
    """The figure is drawn only where it is shown. Its `marks` follow a drag."""

    title: str
    draw: Callable[[], Figure]
    height: int = 300
    marks: Sequence[Marks] = ()

    def figure(self, live: bool = False) -> Figure:
        return with_marks(self.draw(), self.marks, live)


Block = Note | Grid | Sequence[Chart | Grid]


@dataclass(frozen=True)
class Section:
    """`question` says in one line what the section answers. What is listed in one block stands side by side.

    One that depends on the rule has its `study`. It follows a drag, or else says that it is out of date.
    A view's section has that view's `name`.
    """

    title: str
    question: str
    blocks: Sequence[Block]
    study: Study | None = None
    name: str = ""
    of_development: bool = False

    @property
    def whose_cases(self) -> str:
        """What follows a heading or a caption, to tell the development cases from the validation cases."""
        return ", in the development cases" if self.of_development else ""

    @property
    def heading(self) -> str:
        """The title, with whose cases the section is about where that could be in doubt."""
        return self.title + self.whose_cases

    @property
    def parts(self) -> list[Note | Grid | Chart]:
        return [part for block in self.blocks for part in ([block] if isinstance(block, Note | Grid) else block)]

    @property
    def cautions(self) -> list[str]:
        return [part.text for part in self.parts if isinstance(part, Note) and part.tone == "caution"]
