"""The box for the time by which the event counts."""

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


def typed(text: str, time: str | None) -> float:
    """In the unit of the follow-up, which may be written too.

    >>> typed("90", None), typed("Within 1,5 years", "fu_years")
    (90.0, 1.5)
    """
    one, several = time_unit_words(time, 1), time_unit_words(time)
    number, rest = re.split(r"(?![\d.,-])", text.strip().casefold().removeprefix("within").strip(), maxsplit=1)
    if rest.strip() not in ("", one.casefold(), several.casefold()):
        raise m.InputError(f"Type the horizon as a number of {several}.")
    return typed_number(number, "Horizon", 0, math.inf)


def box(now: Callable[[], Study], key: str, **options: Any) -> None:
    """`now` gives the study that a new horizon is for."""
    state, selection = visitor.current(), now().analysis.selection
    time = now().table.unit_hint(selection.time)

    def take(text: str) -> None:
        selection = now().analysis.selection
        horizon = typed(text, now().table.unit_hint(selection.time))
        state.propose(now().with_selection(replace(selection, horizon=horizon)))

    bound(
        st.text_input,
        "Horizon",
        key,
        f"within {duration_words(selection.horizon, time)}" if selection.horizon else "",
        lambda text: state.later(partial(take, text)),
        placeholder=f"In {time_unit_words(time)}",
        icon=":material/schedule:",
        **options,
    )
