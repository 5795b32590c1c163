"""A table's cell keeps its number, and is formatted last."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from cutline import metrics as m
from cutline import words
from cutline.study.rules import Candidate

from .live_cells import Follow

Style = Callable[[float], str]


@dataclass(frozen=True)
class Number:
    """`part` is what is shown of the estimate. An `aside` follows it in brackets. A count that is one
    `cell` of the matrix names it, and one with a `pick` can be clicked.
    """

    estimate: m.Estimate
    style: Style = words.percent
    part: Literal["value", "interval", "fraction"] = "value"
    aside: "Number | None" = None
    follow: Follow | None = None
    cell: str = ""
    pick: Candidate | None = None

    def following(self, follow: Follow, cell: str = "") -> "Number":
        """So that it follows a drag, with its interval if that stands beside it."""
        own = self.aside and self.aside.estimate is self.estimate
        return replace(
            self, follow=follow, cell=cell, aside=self.aside.following(follow) if self.aside and own else self.aside
        )

    @property
    def text(self) -> str:
        if self.part == "value":
            return words.maybe(self.estimate.value, self.style)
        return words.bounds(self.estimate, self.style) if self.part == "interval" else words.fraction(self.estimate)

    @property
    def bracket(self) -> str:
        return f"({self.aside})" if self.aside and self.aside.text else ""

    @property
    def single(self) -> float | None:
        """The number itself, where the cell shows just one."""
        return self.estimate.value if self.part == "value" and not self.bracket else None

    def __str__(self) -> str:
        return f"{self.text} {self.bracket}".strip()


@dataclass(frozen=True)
class Quoted:
    """Words that quote a file's cells, and what a report says instead."""

    text: str
    public: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Words:
    """Words that follow a drag."""

    follow: Follow

    def __str__(self) -> str:
        return str(self.follow.now)


Cell = str | Number | Quoted | Words


def refusal_cell(message: str, is_name: Callable[[str], bool]) -> Quoted:
    """An error's message, which may quote a file's cells. A report keeps only the quotations that are names."""

    def public(quotation: re.Match[str]) -> str:
        return quotation[0] if is_name(quotation[1]) else "“…”"

    return Quoted(message, re.sub("“([^“]*)”", public, message))


def number(value: float | None, style: Style = words.percent, aside: Number | None = None) -> Number:
    return Number(m.Estimate(value), style, aside=aside)


def count(value: float, share: float | None = None) -> Number:
    return number(value, words.whole, None if share is None else number(share))


def with_interval(estimate: m.Estimate, style: Style = words.percent) -> Number:
    return Number(estimate, style, aside=Number(estimate, style, "interval"))


def in_parts(estimate: m.Estimate, style: Style = words.three, follow: Follow | None = None) -> list[Cell]:
    """The value and its interval, in a cell each."""
    return [Number(estimate, style, follow=follow), Number(estimate, style, "interval", follow=follow)]
