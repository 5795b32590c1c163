"""Numbers, estimates and counts as text."""

import math
from collections.abc import Callable

import numpy as np

from cutline import metrics as m

UNDEFINED = "undefined"
_LEAST_P = 0.001
_HALF = 0.5 + 1e-9  # a little over, since a true half such as 115 of 400, 28.75%, can be stored just under it
_ORDINAL_ENDINGS = {1: "st", 2: "nd", 3: "rd"}


def fixed(value: float, places: int = 2) -> str:
    """A number to so many decimal places. Halves round away from zero, as in the browser and at school."""
    rounded = math.floor(abs(value) * 10**places + _HALF) / 10**places
    sign = "−" if value < 0 and rounded else ""
    return f"{sign}{rounded:,.{places}f}"


def percent(value: float, places: int = 1) -> str:
    """A share in percent. One that is not all or none is never rounded to 100% or 0%."""
    least = 10**-places
    digits = fixed(value * 100, places)
    if value > 0 and digits == fixed(0, places):
        return f"<{fixed(least, places)}%"
    if value < 1 and digits == fixed(100, places):
        return f">{fixed(100 - least, places)}%"
    return f"{digits}%"


def three(value: float) -> str:
    """A number to three decimal places."""
    return fixed(value, 3)


def tenths(value: float) -> str:
    """A number to one decimal place."""
    return fixed(value, 1)


def points(share: float) -> str:
    """A difference of shares, in percentage points."""
    return tenths(100 * share)


def whole(value: float) -> str:
    """A count as a whole number. A weighted half rounds up, on whichever side of that its last digit fell."""
    return fixed(value * (1 + 1e-11), 0)


def ratio(value: float) -> str:
    """A ratio to two decimal places, or to three if it is small."""
    return fixed(value, 3 if value < 0.1 else 2)


def exact(value: float) -> str:
    """A number with every digit that it needs, and no more. An exponent appears where JavaScript would use one."""
    if value == 0 or 1e-6 <= abs(value) < 1e21:
        return np.format_float_positional(value + 0.0, trim="-")  # adding zero turns -0.0 into 0.0
    return np.format_float_scientific(value, trim="-", exp_digits=1)


def as_typed(share: float) -> str:
    """A share that the user gave, in percent and with all its digits, but with no percent sign."""
    return exact(m.without_noise(100 * share, 100))


def at_stated(prevalence: float | None, short: bool = False) -> str:
    """The words that follow a figure which is for a stated prevalence. Empty if none is stated.

    >>> at_stated(0.03), at_stated(0.03, short=True)
    (' at a prevalence of 3%', ' at 3%')
    """
    if prevalence is None:
        return ""
    if short:
        return f" at {as_typed(prevalence)}%"
    return f" at a prevalence of {as_typed(prevalence)}%"


def p_value(p: float | None) -> str:
    """A p-value to three decimal places, or "<0.001"."""
    if p is None:
        return UNDEFINED
    if p < _LEAST_P:
        return f"<{_LEAST_P}"
    return three(p)


def p_equals(p: float | None) -> str:
    """A p-value for a sentence: "p = 0.031" or "p < 0.001"."""
    if p is not None and p < _LEAST_P:
        return f"p < {_LEAST_P}"
    return f"p = {p_value(p)}"


def maybe(value: float | None, show: Callable[[float], str] = percent) -> str:
    """A value as `show` prints it, or the word "undefined" for None."""
    return UNDEFINED if value is None else show(value)


def bounds(estimate: m.Estimate, show: Callable[[float], str] = percent) -> str:
    """An estimate's interval, or else the reason why it has none."""
    if estimate.low is None:
        return estimate.note
    if estimate.high is None:
        interval = f"at least {show(estimate.low)}"
    else:
        interval = f"{show(estimate.low)} to {show(estimate.high)}"
    return f"{interval}; {estimate.note}" if estimate.note else interval


def with_interval(estimate: m.Estimate, show: Callable[[float], str] = percent) -> str:
    """An estimate's value, with its interval in brackets."""
    value = maybe(estimate.value, show)
    interval = bounds(estimate, show)
    return f"{value} ({interval})" if interval else value


def fraction(estimate: m.Estimate) -> str:
    """The cases behind a share, as in "26 of 41". Empty for an estimate that is no share."""
    if not estimate.fraction:
        return ""
    part, total = estimate.fraction
    return f"{part:,} of {total:,}"


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun, as in "1 case" or "2 cases". The `plural` is for one that does not just add an s."""
    if number == 1:
        return f"{number:,} {noun}"
    return f"{number:,} {plural or noun + 's'}"


def ordinal(number: int) -> str:
    """A place in an order.

    >>> [ordinal(number) for number in (2, 11, 23, 1001)]
    ['2nd', '11th', '23rd', '1,001st']
    """
    if number % 100 in (11, 12, 13):
        return f"{number:,}th"
    return f"{number:,}{_ORDINAL_ENDINGS.get(number % 10, 'th')}"


def more_or_fewer(change: float) -> str:
    """A change in a count, as in "9 fewer" or "the same", in arithmetic that the browser can run."""
    if abs(change) >= 0.5:
        direction = "more" if change > 0 else "fewer"
        return f"{abs(change):,.0f} {direction}"
    return "the same"


def changes(*sizes: tuple[float, str, str]) -> str:
    """Changes in counts, each given with its noun for one and for many, in arithmetic that the browser can run.

    >>> changes((-9, "missed", "missed"), (1, "false alarm", "false alarms"), (0.2, "unanswered", "unanswered"))
    '9 fewer missed, 1 more false alarm'
    """
    phrases = []
    for change, singular, plural in sizes:
        if abs(change) >= 0.5:
            amount = more_or_fewer(change)
            # Comparing the nouns first spares the browser's record a branch.
            noun = singular if singular == plural or abs(change) < 1.5 else plural
            phrases.append(f"{amount} {noun}")
    return ", ".join(phrases) or "the same counts"


def after_number(unit: str) -> str:
    """A unit as it follows a number, written so that it cannot be read as more of the number.

    >>> [f"4{after_number(unit)}" for unit in ("", "%", "ng/L", "10^9/L", "1/min")]
    ['4', '4%', '4 ng/L', '4 × 10^9/L', '4 (1/min)']
    """
    if unit in ("", "%"):
        return unit
    if unit.startswith("10"):
        return f" × {unit}"
    if unit[0] in "0123456789.,":
        return f" ({unit})"
    return f" {unit}"
