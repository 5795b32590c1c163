"""Headings, the style of a measure's numbers, and what a rule's zones are called."""

from collections.abc import Callable
from typing import Self

from cutline import metrics as m

from .number_formats import percent, ratio, three


class Heading(str):
    """The name of a table's column or row, with a `hint` that a screen shows when the pointer rests on it."""

    hint: str

    def __new__(cls, text: str, hint: str = "") -> Self:
        heading = super().__new__(cls, text)
        heading.hint = hint
        return heading


class IntervalHeading(str):
    """The heading of a column in which each `quantity` has its 95% interval in brackets."""

    quantity: str

    def __new__(cls, quantity: str) -> Self:
        heading = super().__new__(cls, f"{quantity} (95% interval)")
        heading.quantity = quantity
        return heading


def style(key: str) -> Callable[[float], str]:
    """The function that prints a measure's values."""
    measure = m.MEASURES.get(key)
    if isinstance(measure, m.Share):
        return percent
    if isinstance(measure, m.Ratio):
        return ratio
    return three


def zone_heading(zone: m.Zone) -> str:
    """A zone as a table's row or a chart's key names it. A tier's name is as the user wrote it."""
    return zone.name.capitalize() if zone.tier is None else zone.name
