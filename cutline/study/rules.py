"""A rule on a named score, and the two ways of holding on to one."""

import json
from dataclasses import dataclass, replace
from typing import Literal, Self

from cutline import metrics as m
from cutline.cases.filters import Filter
from cutline.cells.score_cells import Score

from .flat_rule import with_flat_rules


@dataclass(frozen=True)
class ScoreRule:
    """The direction and the order of words are part of what the edges mean. How the score's cells are read is not:
    that lives once, with the score.
    """

    column: str
    rule: m.Rule
    lower_is_event: bool = False
    order: tuple[str, ...] = ()

    @classmethod
    def on(cls, score: Score, rule: m.Rule) -> Self:
        return cls(score.column, rule, score.lower_is_event, score.order)

    @property
    def unnamed(self) -> Self:
        """As the record knows it: tiers under other names are the same rule."""
        return replace(self, rule=self.rule.unnamed)

    def shares_axis(self, other: "ScoreRule | Score") -> bool:
        return (self.column, self.lower_is_event, self.order) == (other.column, other.lower_is_event, other.order)


@dataclass(frozen=True)
class Candidate:
    """A rule that a table offers: with the `goal` that it was found for, or the subset that it was pinned `where`.
    With a `listing`, what is offered is the cases in that cell of its matrix. A band may come from an `imprecision`.
    """

    rule: ScoreRule
    goal: str = ""
    where: tuple[Filter, ...] | None = None
    listing: Literal["", "fn"] = ""
    imprecision: m.Imprecision | None = None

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
        return Candidate(self.rule, where=self.where)
