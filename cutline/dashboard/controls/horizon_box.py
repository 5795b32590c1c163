"""The boxes for the horizon, which is the time by which the event counts, and for the unit of the follow-up."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import streamlit as st

from cutline import metrics as m
from cutline.cases.selection import TimeUnit
from cutline.cases.time_scale import TimeScale, UnitQuestion
from cutline.dashboard.session import visitor
from cutline.study import Study

from .widgets import bound

_AWAITING_UNIT = "horizon-awaiting-unit"  # the key, in Streamlit's session state, of a column and its typed horizon

GetStudy = Callable[[], Study]


def draw(get_study: GetStudy, key: str, always_with_unit: bool = False, **options: Any) -> None:
    """Draw the box for the horizon and, while a typed horizon waits for the unit, the box for that.

    `get_study` gives the study that they are for, as that stands when a change is applied.
    """
    session = visitor.current()
    scale = _scale_of(get_study())
    is_awaited = not scale.unit and scale.column in st.session_state.get(_AWAITING_UNIT, {})
    if scale.column and (always_with_unit or is_awaited):
        bound(
            st.selectbox,
            "Unit of that time",
            f"{key}-unit",
            scale.name if scale.unit else None,
            lambda unit: session.later(partial(_name_unit, get_study, unit)),
            options=get_args(TimeUnit),
            index=None,
            placeholder="Choose a unit",
            label_visibility=options.get("label_visibility", "visible"),
            width=150,
        )
    horizon = get_study().analysis.selection.horizon
    bound(
        st.text_input,
        "Horizon",
        key,
        scale.within(horizon) if horizon else "",
        lambda text: session.later(partial(_set_horizon, get_study, text)),
        placeholder="such as 2 years",
        icon=":material/schedule:",
        **options,
    )


def _scale_of(study: Study) -> TimeScale:
    return TimeScale.of(study.table, study.analysis.selection)


def _with_horizon(study: Study, text: str) -> Study:
    return study.with_selection(replace(study.analysis.selection, horizon=_scale_of(study).read(text)))


def _set_horizon(get_study: GetStudy, text: str) -> None:
    """Take a typed horizon. One that cannot be converted yet waits for the unit to be named."""
    study = get_study()
    column = study.analysis.selection.time
    st.session_state.pop(_AWAITING_UNIT, None)
    try:
        visitor.current().propose(_with_horizon(study, text))
    except UnitQuestion:
        st.session_state[_AWAITING_UNIT] = {column: text}
        raise m.InputError(
            f"What is “{column}” measured in? Choose its unit, and the horizon will be “{text.strip()}”."
        ) from None


def _name_unit(get_study: GetStudy, unit: TimeUnit | None) -> None:
    study = get_study()
    study = study.with_selection(replace(study.analysis.selection, time_unit=unit))
    typed_horizon = st.session_state.pop(_AWAITING_UNIT, {}).get(study.analysis.selection.time)
    if typed_horizon and unit:
        study = _with_horizon(study, typed_horizon)
    visitor.current().propose(study)
