"""The box for the horizon: the time by which the event counts."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from cutline import metrics as m
from cutline.cases.follow_up_times import duration_words, time_unit_words
from cutline.dashboard.session import visitor
from cutline.study import Study

from .widgets import bound, typed_number


def read_horizon(text: str, unit_hint: str | None) -> float:
    """A typed horizon as a number. It must be in the unit of the follow-up, which may be written too.

    >>> read_horizon("90", None), read_horizon("Within 1,5 years", "fu_years")
    (90.0, 1.5)
    """
    singular = time_unit_words(unit_hint, 1)
    plural = time_unit_words(unit_hint)
    duration = text.strip().casefold().removeprefix("within").strip()
    number, unit = re.split(r"(?![\d.,-])", duration, maxsplit=1)  # at the first character that is no part of a number
    if unit.strip() not in ("", singular.casefold(), plural.casefold()):
        raise m.InputError(f"Type the horizon as a number of {plural}.")
    return typed_number(number, "Horizon", 0, math.inf)


def draw(get_study: Callable[[], Study], key: str, **options: Any) -> None:
    """Draw the box. `get_study` gives the study that it is for, as that stands when a new horizon is applied."""
    session = visitor.current()

    def apply(text: str) -> None:
        study = get_study()
        horizon = read_horizon(text, _unit_hint(study))
        session.propose(study.with_selection(replace(study.analysis.selection, horizon=horizon)))

    horizon = get_study().analysis.selection.horizon
    unit_hint = _unit_hint(get_study())
    bound(
        st.text_input,
        "Horizon",
        key,
        f"within {duration_words(horizon, unit_hint)}" if horizon else "",
        lambda text: session.later(partial(apply, text)),
        placeholder=f"In {time_unit_words(unit_hint)}",
        icon=":material/schedule:",
        **options,
    )


def _unit_hint(study: Study) -> str | None:
    return study.table.unit_hint(study.analysis.selection.time)
