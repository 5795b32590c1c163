"""One term of a goal, as a user writes it."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from ..counts.matrix import EVENTS, NON_EVENTS
from ..errors import InputError
from ..measures.definitions import MEASURES, Share
from .cutoff_search import OPTIMA, TARGETS

ASSURED = {f"assured-{name}": name for name in ("sensitivity", "specificity")}
GOAL_WORDS = {
    **{name: goal.words for name, goal in (OPTIMA | TARGETS).items()},
    **{name: TARGETS[plain].words + ", with 95% confidence" for name, plain in ASSURED.items()},
    "prevalence": "The prevalence as the cutoff",
    "capacity": "At most {} of cases called positive",
    "reportable": "The most accurate band that answers at least {}",
    "centre": "centred on {}",
    "equivocal": "at most {} equivocal",
}
CAPS = {
    name: Share(label, "", cells, EVENTS + NON_EVENTS, "no cases")
    for name, label, cells in (
        ("equivocal", "The equivocal share", ("equivocal_events", "equivocal_non_events")),
        ("capacity", "The share called positive", ("tp", "fp")),
    )
}
_WITHIN_CLASSES = ("sensitivity", "specificity", "youden", "closest-corner", "g-mean", "equal-sens-spec")


@dataclass(frozen=True)
class Term:
    name: str
    level: float = 0.0

    @classmethod
    def parse(cls, text: str) -> Self:
        name, _, written = (part.strip() for part in text.lower().partition("="))
        if name not in GOAL_WORDS:
            known = ", ".join(name + "=…" * ("{}" in words) for name, words in GOAL_WORDS.items())
            raise InputError(f"“{text.strip()}” is not a goal. The goals are: {known}.")
        if "{}" not in GOAL_WORDS[name]:
            if written:
                raise InputError(f"The goal {name} takes no value.")
            return cls(name)
        if name in ("cost", "centre") and written.endswith("%"):
            raise InputError(f"Write {name} as a plain number{', in the units of the score' * (name == 'centre')}.")
        try:
            level = float(Decimal(written.removesuffix("%")) / (100 if written.endswith("%") else 1))
        except ArithmeticError:
            level = math.nan
        if not math.isfinite(level):
            raise InputError(f"The goal {name} needs a number, as in {name}={10 if name == 'cost' else 0.9}.")
        if name == "cost" and not 1e-9 <= level <= 1e9:
            raise InputError("The cost of a miss must be above 0, and at most a billion false alarms.")
        if name in ASSURED and level == 1:
            raise InputError("No number of cases can assure 100%. Choose a target below it.")
        if name not in ("cost", "centre") and not (0 < level <= 1 or (name == "equivocal" and level == 0)):
            raise InputError(f"The target for {name} must be above 0 and at most 1, such as 0.9 or 90%, not {written}.")
        return cls(name, level)

    @property
    def target(self) -> str:
        return ASSURED.get(self.name, self.name)

    @property
    def role(self) -> str:
        return TARGETS[self.target].side if self.target in TARGETS else self.name

    @property
    def words(self) -> str:
        plain = self.name in ("cost", "centre")
        return GOAL_WORDS[self.name].format(f"{self.level:.15g}" if plain else f"{self.level * 100:.10g}%")

    @property
    def moves_with_prevalence(self) -> bool:
        return self.target not in _WITHIN_CLASSES

    @property
    def measure(self) -> Share | None:
        """The share that the term sets a level for, if it does."""
        measure = (CAPS | MEASURES).get(TARGETS[self.target].measure if self.target in TARGETS else self.name)
        return measure if isinstance(measure, Share) else None

    @property
    def is_cap(self) -> bool:
        return self.name in CAPS

    def admits(self, share: float) -> bool:
        return share <= self.level if self.is_cap else share >= self.level
