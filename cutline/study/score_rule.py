"""A rule on a named score, and the two ways of holding on to one: as a candidate, and as a pin."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from cutline import metrics as m
from cutline.cases.filters import Filter
from cutline.cells.score_cells import Score

from .flat_rule import with_flat_rules


@dataclass(frozen=True)
class ScoreRule:
    """A rule with the axis that its edges lie on: a column, its direction and the order of its words.

    How the score's cells are read is no part of what the edges mean. That lives once, with the score.
    """

    column: str
    rule: m.Rule
    lower_is_event: bool = False
    order: tuple[str, ...] = ()

    @classmethod
    def on(cls, score: Score, rule: m.Rule) -> Self:
        """A rule on a score's present axis."""
        return cls(column=score.column, rule=rule, lower_is_event=score.lower_is_event, order=score.order)

    @property
    def unnamed(self) -> Self:
        """The rule as the record knows it, where tiers under other names are the same rule."""
        return replace(self, rule=self.rule.unnamed)

    def shares_axis(self, other: "ScoreRule | Score") -> bool:
        """Whether another rule, or a score, has this one's column, direction and order of words."""
        return self.column == other.column and self.lower_is_event == other.lower_is_event and self.order == other.order


@dataclass(frozen=True)
class Candidate:
    """A rule that a table offers to be taken up.

    Attributes:
        goal: The goal that it was found for.
        where: The subset that it was pinned in. None leaves the subset as it is.
        listing: A cell of its matrix. With one, what is offered is the list of that cell's cases.
        imprecision: The assay's imprecision that its band came from.
        split: The threshold of the outcome that it is for, if that is to be taken up too.
    """

    rule: ScoreRule
    goal: str = ""
    where: tuple[Filter, ...] | None = None
    listing: Literal["", "fn"] = ""
    imprecision: m.Imprecision | None = None
    split: str = ""

    def as_json(self) -> str:
        """The candidate as a page carries it, to be sent back when it is clicked."""
        return json.dumps(with_flat_rules(self), separators=(",", ":"), ensure_ascii=False)


@dataclass(frozen=True)
class Pin:
    """A rule kept for the subset that it was made on. `reason` is why it was made the decision."""

    name: str
    rule: ScoreRule
    where: tuple[Filter, ...] = ()
    note: str = ""
    reason: str = ""

    @property
    def candidate(self) -> Candidate:
        """The pin's rule and subset, to be taken up."""
        return Candidate(self.rule, where=self.where)


def unused_pin_name(name: str, pins: Sequence[Pin]) -> str:
    """A name that none of these pins has. One that is taken gets a number, and an empty one becomes "Option 3"."""
    if name:
        options = [name, *(f"{name} ({number})" for number in range(2, len(pins) + 2))]
    else:
        options = [f"Option {number}" for number in range(len(pins) + 1, 2 * len(pins) + 2)]
    taken = {pin.name for pin in pins}
    return next(option for option in options if option not in taken)
