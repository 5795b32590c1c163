"""Picking rows by a column."""

from collections.abc import Callable

import streamlit as st

from cutline.reading.categories import categories
from cutline.reading.filters import Filter
from cutline.study import Study

from . import header
from .widgets import bound, explained


def pick_rows(
    study: Study, label: str, key: str, chosen: Filter | None, apply: Callable[[Filter | None], None]
) -> None:
    """A column and some of its values. Nothing is applied until a value is picked."""
    with st.container(horizontal=True), explained():
        if chosen:
            st.session_state[f"{key}-column"] = chosen.column
        columns = header.group_columns(study, chosen.column if chosen else None)
        column = st.selectbox(
            label,
            columns,
            index=None,
            placeholder="Choose a column",
            key=f"{key}-column",
            on_change=lambda: apply(None) if chosen else None,
        )
        if column:
            names = study.recall(categories, study.table, column).names
            values = list(chosen.values) if chosen else []
            options = list(dict.fromkeys([*names, *values]))
            bound(
                st.multiselect,
                "is one of",
                f"{key}-values",
                values,
                lambda picked: apply(Filter(column, tuple(picked)) if picked else None),
                options=options,
            )
