"""The menus for an alert's terms: its window, the least useful warning, its snooze, and the ward's beds."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from cutline.analyses.alerts.alert_numbers import alerts_in
from cutline.dashboard.session import visitor
from cutline.study import Study
from cutline.words import counted
from cutline.words.alert_terms import in_hours

from .widgets import bound, typed_number

_MOST = 100_000
_TYPED_UNIT = re.compile(r"\s*(h|hours?|hrs?|beds?)\s*$", re.IGNORECASE)


@dataclass(frozen=True)
class _Term:
    """A menu of the `usual` values of a term, into which any other can be typed. `settings` are those of a value."""

    label: str
    usual: Sequence[float]
    words: Callable[[float], str]
    settings: Callable[[float], dict[str, Any]]
    width: int

    def draw(self, current: float) -> None:
        values = {self.words(value): value for value in sorted({*self.usual, current})}

        def apply(chosen: str | None) -> None:
            if chosen is None:
                return
            value = (
                values[chosen] if chosen in values else typed_number(_TYPED_UNIT.sub("", chosen), self.label, 0, _MOST)
            )
            session = visitor.current()
            session.propose(
                session.study.with_selection(replace(session.study.analysis.selection, **self.settings(value)))
            )

        bound(
            st.selectbox,
            self.label,
            f"alert-{self.label}",
            self.words(current),
            apply,
            options=list(values),
            accept_new_options=True,
            label_visibility="collapsed",
            placeholder="Pick one, or type a number",
            width=self.width,
        )


def _snooze_words(hours: float) -> str:
    if hours == math.inf:
        return "Snooze: first alert only"
    return f"Snooze: {in_hours(hours) if hours else 'none'}"


_WINDOW = _Term(
    label="Window",
    usual=(4, 6, 8, 12, 24, 48, math.inf),
    words=lambda hours: (
        "Window: the whole stay" if hours == math.inf else f"Window: {in_hours(hours)} before the event"
    ),
    settings=lambda hours: {"window": None if hours == math.inf else float(hours)},
    width=280,
)
_AHEAD = _Term(
    label="Least useful warning",
    usual=(0, 0.5, 1, 2, 4, 6),
    words=lambda hours: f"Least useful warning: {in_hours(hours) if hours else 'any'}",
    settings=lambda hours: {"ahead": float(hours) or None},
    width=260,
)
_SNOOZE = _Term(
    label="Snooze",
    usual=(0, 1, 2, 4, 8, 12, 24, math.inf),
    words=_snooze_words,
    settings=lambda hours: {
        "snooze": float(hours) if 0 < hours < math.inf else None,
        "first_alert_only": hours == math.inf,
    },
    width=215,
)
_BEDS = _Term(
    label="Beds",
    usual=(12, 20, 30, 50, 100, 500),
    words=lambda beds: f"Ward: {counted(int(beds), 'bed')}",
    settings=lambda beds: {"beds": round(beds)},
    width=170,
)


def draw(study: Study) -> None:
    """Draw all four menus in a row."""
    timing = alerts_in(study.counts).timed.timing
    with st.container(horizontal=True, vertical_alignment="center", key="alert-terms"):
        _WINDOW.draw(timing.window)
        _AHEAD.draw(timing.ahead)
        _SNOOZE.draw(timing.snooze)
        beds_box(study)


def beds_box(study: Study) -> None:
    """Draw the menu for the ward's beds."""
    _BEDS.draw(alerts_in(study.counts).timed.beds)
