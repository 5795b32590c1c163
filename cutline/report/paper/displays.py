"""A paper's parts: chapters of text, with numbered tables and figures and with comments for its authors."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from cutline.document.blocks import Block, Chart, Diagram, Grid, Note, Section


@dataclass(frozen=True)
class Display:
    """A table, a diagram, or a figure of one chart or of two lettered panels.

    Attributes:
        title, legend: The first has no full stop. The second says all that a reader needs who sees the display alone.
        key: What the text knows it by.
        number: Such as "2" or "S1". It is given last.
        last_is_large: Whether the second panel is wider than the first.
    """

    content: Grid | Sequence[Chart]
    title: str
    legend: str = ""
    key: str = ""
    comments: Sequence[str] = ()
    number: str = ""
    last_is_large: bool = False

    @property
    def kind(self) -> Literal["Table", "Figure"]:
        """What it is numbered as."""
        return "Table" if isinstance(self.content, Grid) and not isinstance(self.content, Diagram) else "Figure"

    @property
    def label(self) -> str:
        """How the text refers to it, as in "Table 2"."""
        return f"{self.kind} {self.number}"

    @property
    def blocks(self) -> list[Block]:
        """The display as a page shows it."""
        caption = f"{self.label}. {self.title}"
        if isinstance(self.content, Grid):
            return [replace(self.content, title=caption), Note(self.legend)]
        return [self.content, Note(f"{caption}. {self.legend}")]


def numbered(displays: Iterable[Display], prefix: str = "") -> list[Display]:
    """The displays with their numbers. Tables and figures are counted apart."""
    so_far = Counter[str]()
    result = []
    for display in displays:
        so_far[display.kind] += 1
        result.append(replace(display, number=f"{prefix}{so_far[display.kind]}"))
    return result


@dataclass(frozen=True)
class Labels:
    """The labels of a paper's displays, by their keys."""

    by_key: Mapping[str, str]

    @classmethod
    def of(cls, displays: Iterable[Display]) -> "Labels":
        """The label of the first display with each key. A table's own title is a key too."""
        by_key: dict[str, str] = {}
        for display in displays:
            by_key.setdefault(display.key, display.label)
            if isinstance(display.content, Grid):
                by_key.setdefault(display.content.title, display.label)
        return cls(by_key)

    def among(self, *keys: str) -> list[str]:
        """The labels of those of these displays that the paper has."""
        return [self.by_key[key] for key in keys if key in self.by_key]

    def see(self, *keys: str) -> str:
        """The words that send a reader to those displays, as in " (Table 2, Figure 2)". Empty if there is none."""
        labels = self.among(*keys)
        return f" ({', '.join(labels)})" if labels else ""


NO_LABELS = Labels({})


@dataclass(frozen=True)
class Chapter:
    """Paragraphs and displays under a heading of some `level`. The `comments` are for the authors alone."""

    heading: str
    paragraphs: Sequence[str] = ()
    displays: Sequence[Display] = ()
    comments: Sequence[str] = ()
    level: int = 1
    starts_page: bool = False

    @property
    def section(self) -> Section:
        """The chapter as a page shows it."""
        blocks: list[Block] = [Note(paragraph) for paragraph in self.paragraphs]
        for display in self.displays:
            blocks += display.blocks
        return Section(self.heading, "", blocks)
