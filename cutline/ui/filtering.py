"""Picking rows by a column."""

from collections.abc import Callable

import streamlit as st

from cutline.reading.categories import categories
from cutline.reading.filters import Filter, Sign
from cutline.reading.groups import is_measured, scale_of
from cutline.study import Study

from . import header
from .widgets import bound, explained

Apply = Callable[[Filter | None], None]
_CONDITIONS: dict[str, dict[Sign, str]] = {
    "numbers": {">=": "at least", ">": "over", "<": "under", "<=": "at most", "=": "one of"},
    "dates": {">=": "on or after", ">": "after", "<": "before", "<=": "on or before", "=": "one of"},
}


def pick_rows(study: Study, label: str, key: str, chosen: Filter | None, apply: Apply) -> None:
    """A column, and some of its values or one side of a number or date. Nothing is applied until a value is given."""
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
        if not column:
            return
        scale = study.recall(scale_of, study.table, column)
        sign = "=" if scale == "labels" else _sign(study, f"{key}-sign-{column}", column, chosen, apply)
        values = list(chosen.values) if chosen else []
        if sign == "=":
            bound(
                st.multiselect,
                "is one of" if scale == "labels" else "these values",
                f"{key}-values",
                values,
                lambda picked: apply(Filter(column, tuple(picked)) if picked else None),
                options=list(dict.fromkeys([*study.recall(categories, study.table, column).names, *values])),
            )
        else:
            bound(
                st.text_input,
                "this date" if scale == "dates" else "this number",
                f"{key}-edge",
                "".join(values),
                lambda text: apply(Filter(column, (text.strip(),), sign) if text.strip() else None),
                placeholder="such as 2024-01-31" if scale == "dates" else "such as 50",
            )


def _sign(study: Study, key: str, column: str, chosen: Filter | None, apply: Apply) -> Sign:
    conditions = _CONDITIONS[study.recall(scale_of, study.table, column)]
    if chosen:
        st.session_state[key] = chosen.sign
    st.session_state.setdefault(key, ">=" if study.recall(is_measured, study.table, column) else "=")

    def changed() -> None:
        if chosen:
            sign = st.session_state[key]
            apply(None if "=" in (sign, chosen.sign) else Filter(column, chosen.values, sign))

    return st.selectbox(
        "is", list(conditions), format_func=conditions.__getitem__, key=key, on_change=changed, width=150
    )
