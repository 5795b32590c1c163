"""The terms that an alert is counted on, in words."""

import math

from cutline import metrics as m

from .number_formats import exact


def in_hours(hours: float) -> str:
    """A length of time, such as "1 hour" or "0.5 hours"."""
    return "1 hour" if hours == 1 else f"{exact(hours)} hours"


def snooze_name(snooze: float) -> str:
    """A snooze, as a row or a menu calls it."""
    if snooze == math.inf:
        return "First alert only"
    return f"Snooze {in_hours(snooze)}" if snooze else "No snooze"


def terms_in_short(timing: m.AlertTiming) -> str:
    """An alert's terms, in a few words."""
    terms = [f"window {in_hours(timing.window)}" if timing.window < math.inf else "whole stay"]
    if timing.ahead:
        terms.append(f"at least {in_hours(timing.ahead)} ahead")
    return ", ".join([*terms, snooze_name(timing.snooze).lower()])
