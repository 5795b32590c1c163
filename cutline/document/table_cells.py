"""The cells of tables and the parts of notes. A cell keeps its number, and is formatted last."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from string import Formatter
from typing import Literal

from cutline import metrics as m
from cutline import words
from cutline.study.score_rule import Candidate

from .live_cells import Follow

Style = Callable[[float], str]


@dataclass(frozen=True)
class Number:
    """A cell that shows an estimate.

    Attributes:
        style: The function that prints its values.
        part: What is shown of the estimate.
        aside: Another number, which follows in brackets.
        follow: What gives the estimate in mid-drag.
        cell: The name of the matrix's cell, for a count that is just one.
        pick: The rule that a click on the number takes up.
    """

    estimate: m.Estimate
    style: Style = words.percent
    part: Literal["value", "interval", "fraction"] = "value"
    aside: "Number | None" = None
    follow: Follow | None = None
    cell: str = ""
    pick: Candidate | None = None

    def following(self, follow: Follow, cell: str = "") -> "Number":
        """A copy that follows a drag. So does its aside, if that shows the same estimate, as an interval does."""
        aside = self.aside
        if aside and aside.estimate is self.estimate:
            aside = aside.following(follow)
        return replace(self, follow=follow, cell=cell, aside=aside)

    @property
    def text(self) -> str:
        """The part of the estimate that is shown, without the aside."""
        if self.part == "value":
            return words.maybe(self.estimate.value, self.style)
        if self.part == "interval":
            return words.bounds(self.estimate, self.style)
        return words.fraction(self.estimate)

    @property
    def bracket(self) -> str:
        """The aside in its brackets. Empty if there is none to show."""
        return f"({self.aside})" if self.aside and self.aside.text else ""

    @property
    def single(self) -> float | None:
        """The number itself, where the cell shows just one."""
        return self.estimate.value if self.part == "value" and not self.bracket else None

    def __str__(self) -> str:
        return f"{self.text} {self.bracket}".strip()


@dataclass(frozen=True)
class Quoted:
    """Words that quote a file's cells, with the `public` words that a report has instead."""

    text: str
    public: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class LiveWords:
    """Words that follow a drag."""

    follow: Follow

    def __str__(self) -> str:
        return str(self.follow.now)


Cell = str | Number | Quoted | LiveWords


def refusal_cell(message: str, is_name: Callable[[str], bool]) -> Quoted:
    """A cell for an error's message, which may quote a file's cells. A report keeps only the quoted names."""

    def public(quotation: re.Match[str]) -> str:
        return quotation[0] if is_name(quotation[1]) else "“…”"

    return Quoted(message, re.sub("“([^“]*)”", public, message))


def number(value: float | None, style: Style = words.percent, aside: Number | None = None) -> Number:
    """A cell for a value that has no interval."""
    return Number(m.Estimate(value), style, aside=aside)


def count(value: float, share: float | None = None) -> Number:
    """A cell for a count, with any share that it makes in brackets."""
    return number(value, words.whole, aside=None if share is None else number(share))


def with_interval(estimate: m.Estimate, style: Style = words.percent) -> Number:
    """A cell for an estimate, with its interval in brackets."""
    return Number(estimate, style, aside=Number(estimate, style, "interval"))


def in_parts(estimate: m.Estimate, style: Style = words.three, follow: Follow | None = None) -> list[Cell]:
    """Two cells: an estimate's value, and its interval."""
    return [Number(estimate, style, follow=follow), Number(estimate, style, "interval", follow=follow)]


def filled(phrase: str, **blanks: Cell) -> list[Cell]:
    """A phrase as the parts of a note, with a cell in each of its blanks.

    >>> filled("finds {tp} of them", tp="9")
    ['finds ', '9', ' of them']
    """
    parts: list[Cell] = []
    for text, blank, _, _ in Formatter().parse(phrase):
        parts.append(text)
        if blank:
            parts.append(blanks[blank])
    return parts
