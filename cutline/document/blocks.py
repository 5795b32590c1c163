"""A section, and the notes, tables and charts that it is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from cutline import words
from cutline.study import Study
from cutline.study.score_rule import Candidate

from .chart_style import Figure
from .live_cells import Marks, with_marks
from .table_cells import Cell


@dataclass(frozen=True)
class Note:
    """A paragraph. Its `words` may be in parts, some of which follow a drag."""

    words: str | Sequence[Cell]
    tone: Literal["lead", "plain", "caution"] = "plain"

    @property
    def parts(self) -> Sequence[Cell]:
        """The words in their parts, of which plain words have one."""
        return [self.words] if isinstance(self.words, str) else self.words

    @property
    def text(self) -> str:
        """The words at the present rule."""
        return "".join(map(str, self.parts))


class Hint(Note):
    """A note on how to use the screen. Paper leaves it out."""


@dataclass(frozen=True)
class Dial(Hint):
    """A slider with its label. It moves among the `stops` from `start`, and sets each `Follow.dial` in its section."""

    start: float = 0
    stops: Sequence[float] = ()


@dataclass(frozen=True)
class Row:
    """A table's row. One with a `candidate` offers that rule, and one with a `group` has that subgroup's counts."""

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
    """Some cases in a diagram. `parts` counts them by what became of them."""

    name: str
    size: int
    parts: dict[str, int]


@dataclass(frozen=True)
class Diagram(Grid):
    """A table that is drawn as a flow where that can be done.

    Each of the `stages` leads to the next, less its parts, and the last divides into the `branches`, or else into
    the `arms`, which are diagrams of their own.
    """

    stages: Sequence[Box] = ()
    branches: Sequence[Box] = ()
    arms: Sequence["Diagram"] = ()


@dataclass(frozen=True)
class Chart:
    """A titled figure, which `draw` makes only where it is shown. Its `marks` follow a drag.

    A figure that is for a stated `prevalence` has that too, since its picture for print has no title to say so. One
    that `takes_backdrop` draws the development cases too, where a study overlays them.
    """

    title: str
    draw: Callable[[], Figure]
    height: int = 300
    marks: Sequence[Marks] = ()
    prevalence: float | None = None
    takes_backdrop: bool = False

    @property
    def held_still(self) -> "Chart":
        """The chart with its marks drawn in, so that they follow no drag."""
        return replace(self, draw=self.figure, marks=())

    @property
    def stated_prevalence(self) -> str:
        """The words for the prevalence that the chart is for; empty if it is for the cases' own."""
        return words.capitalised(words.at_stated(self.prevalence).strip())

    def figure(self, live: bool = False) -> Figure:
        """The figure with its marks. In a `live` one, the browser draws those."""
        return with_marks(self.draw(), self.marks, live)


# Charts and tables that are listed in one block stand side by side.
Block = Note | Grid | Sequence[Chart | Grid]


@dataclass(frozen=True)
class Section:
    """Some blocks under a title: the unit that pages and reports show.

    Attributes:
        question: What the section answers, in one line.
        study: Given if the section depends on the rule. It then follows a drag, or else says that it is out of date.
        name: The name of its view, if it has one.
        side: Which cases it is about, "development" or "validation", in a study that has both.
        cases: All that a figure of it must say of its cases, when it stands alone.
    """

    title: str
    question: str
    blocks: Sequence[Block]
    study: Study | None = None
    name: str = ""
    side: str = ""
    cases: str = ""

    def note_under(self, chart: Chart) -> str:
        """What one of the section's charts says when it stands alone: its cases, any rule and any stated prevalence."""
        rule = self.study.names.rule(self.study.rule) if self.study else ""
        return ". ".join(filter(None, (self.cases, rule, chart.stated_prevalence)))

    @property
    def whose_cases(self) -> str:
        """What follows a heading or a caption, to tell the development cases from the validation cases."""
        return f", in the {self.side} cases" if self.side else ""

    @property
    def heading(self) -> str:
        """The title, with whose cases the section is about where that could be in doubt."""
        return self.title + self.whose_cases

    @property
    def parts(self) -> list[Note | Grid | Chart]:
        """Every note, table and chart in order, whether or not they stand side by side."""
        parts: list[Note | Grid | Chart] = []
        for block in self.blocks:
            if isinstance(block, Note | Grid):
                parts.append(block)
            else:
                parts.extend(block)
        return parts

    @property
    def cautions(self) -> list[str]:
        """The text of each note that is a caution."""
        return [part.text for part in self.parts if isinstance(part, Note) and part.tone == "caution"]
