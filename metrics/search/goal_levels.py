"""The number that follows "=" in a goal's term: how it is read, which values it may take, and how it is shown."""

import math
from dataclasses import dataclass
from decimal import Decimal

from ..errors import InputError


@dataclass(frozen=True)
class ShareLevel:
    """A level that is a share, written as 0.9 or as 90%. One that `is_assured` must be below 1."""

    may_be_zero: bool = False
    is_assured: bool = False

    def parse(self, name: str, written: str) -> float:
        """The share that a user wrote for the goal of this name."""
        if written.endswith("%"):
            level = _finite_number(name, written.removesuffix("%"), example=0.9, divisor=100)
        else:
            level = _finite_number(name, written, example=0.9)
        if self.is_assured and level == 1:
            raise InputError("No number of cases can assure 100%. Choose a target below it.")
        if 0 < level <= 1 or (level == 0 and self.may_be_zero):
            return level
        raise InputError(f"The target for {name} must be above 0 and at most 1, such as 0.9 or 90%, not {written}.")

    def words(self, level: float) -> str:
        """The level as a percentage."""
        return f"{level * 100:.10g}%"


@dataclass(frozen=True)
class NumberLevel:
    """A level that is a plain number from `least` to `most`.

    The other fields serve the error messages: a level that would do, the `units` that it is in, and what to say of
    one that is `out_of_range`.
    """

    example: float
    units: str = ""
    least: float = -math.inf
    most: float = math.inf
    out_of_range: str = ""

    def parse(self, name: str, written: str) -> float:
        """The number that a user wrote for the goal of this name."""
        if written.endswith("%"):
            in_units = f", in {self.units}" if self.units else ""
            raise InputError(f"Write {name} as a plain number{in_units}.")
        level = _finite_number(name, written, self.example)
        if not self.least <= level <= self.most:
            raise InputError(self.out_of_range)
        return level

    def words(self, level: float) -> str:
        """The level with all the digits that a user may have given it."""
        return f"{level:.15g}"


def _finite_number(name: str, written: str, example: float, divisor: int = 1) -> float:
    """A written number over a divisor. The division is in decimals, so that 99.9% is the very float that 0.999 is."""
    try:
        number = float(Decimal(written) / divisor)
    except ArithmeticError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"The goal {name} needs a number, as in {name}={example}.")
    return number
