"""One term of a goal, as a user writes it."""

from dataclasses import dataclass
from typing import Self

from ..errors import InputError
from ..measures.definitions import Share
from .goal_kinds import ASSURED, GOAL_KINDS, CutoffTarget, GoalKind

# Against a comparator the same shares are the positive and negative percent agreement.
_IN_AGREEMENT = {
    "ppa": "sensitivity",
    "npa": "specificity",
    "assured-ppa": "assured-sensitivity",
    "assured-npa": "assured-specificity",
}


@dataclass(frozen=True)
class GoalTerm:
    """One term of a goal, such as "youden" or "sensitivity=95%": a name in GOAL_KINDS, and any level that it takes."""

    name: str
    level: float = 0.0

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a term that is written as a name, or as a name, "=" and a number."""
        name, _, written_level = text.lower().partition("=")
        name = _IN_AGREEMENT.get(name.strip(), name.strip())
        written_level = written_level.strip()
        if name not in GOAL_KINDS:
            raise InputError(f"“{text.strip()}” is not a goal. The goals are: {_list_of_goals()}.")
        kind = GOAL_KINDS[name]
        if kind.level:
            return cls(name, kind.level.parse(name, written_level))
        if written_level:
            raise InputError(f"The goal {name} takes no value.")
        return cls(name)

    @property
    def kind(self) -> GoalKind:
        """What a term of this name asks for."""
        return GOAL_KINDS[self.name]

    @property
    def is_assured(self) -> bool:
        """Whether the level must hold in the population, with 95% confidence."""
        return self.name in ASSURED

    @property
    def target(self) -> str:
        """The term's name without any assurance: "sensitivity" for "assured-sensitivity"."""
        return ASSURED.get(self.name, self.name)

    @property
    def role(self) -> str:
        """The part that the term plays in a goal: "out" or "in" for a target on that side, and else its own name."""
        if isinstance(self.kind, CutoffTarget):
            return self.kind.side
        return self.name

    @property
    def words(self) -> str:
        """The term as a user reads it."""
        return self.worded(self.kind.words)

    def worded(self, template: str) -> str:
        """The term in other words, which have {} in the place of any level."""
        if self.kind.level:
            return template.format(self.kind.level.words(self.level))
        return template

    @property
    def measure(self) -> Share | None:
        """The share that the term sets a level for, if it does."""
        return self.kind.measure

    @property
    def moves_with_prevalence(self) -> bool:
        """Whether a stated prevalence can change which rules meet the term."""
        return self.kind.moves_with_prevalence

    @property
    def is_cap(self) -> bool:
        """Whether the level is the most that a share may be, and not the least."""
        return self.kind.is_cap

    def admits(self, share: float) -> bool:
        """Whether a share is on the right side of the level."""
        if self.is_cap:
            return share <= self.level
        return share >= self.level


def _list_of_goals() -> str:
    return ", ".join(f"{name}=…" if kind.level else name for name, kind in GOAL_KINDS.items())
