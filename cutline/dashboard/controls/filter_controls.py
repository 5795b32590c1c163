"""Picking rows by a column."""

from collections.abc import Callable

import streamlit as st

from cutline.cases.filters import Filter, Sign
from cutline.cases.groups import is_measured, scale_of
from cutline.cells.categories import read_categories
from cutline.study import Study

from . import page_header
from .widgets import bound, explained

Apply = Callable[[Filter | None], None]
_CONDITIONS: dict[str, dict[Sign, str]] = {
    "numbers": {">=": "at least", ">": "over", "<": "under", "<=": "at most", "=": "one of"},
    "dates": {">=": "on or after", ">": "after", "<": "before", "<=": "on or before", "=": "one of"},
}


def pick_rows(study: Study, label: str, key: str, chosen: Filter | None, apply: Apply) -> None:
    """A column, and some of its values or one side of a number or date. Nothing is applied until a value is given."""
    with st.container(horizontal=True), explained():
        column = _column(study, label, f"{key}-column", chosen, apply)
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
                options=list(dict.fromkeys([*study.recall(read_categories, study.table, column).names, *values])),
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


def _column(study: Study, label: str, key: str, chosen: Filter | None, apply: Apply) -> str | None:
    """Until it has a value, a filter is no part of the analysis, and its column is held with the page's forms."""
    held = f"views-{key}"
    if chosen:
        st.session_state[held] = chosen.column
    columns = page_header.group_columns(study, chosen.column if chosen else None)
    column: str | None = st.session_state[held] if st.session_state.get(held) in columns else None

    def change(new: str | None) -> None:
        st.session_state[held] = new
        if chosen:
            apply(None)

    bound(st.selectbox, label, key, column, change, options=columns, index=None, placeholder="Choose a column")
    return column


def _sign(study: Study, key: str, column: str, chosen: Filter | None, apply: Apply) -> Sign:
    conditions = _CONDITIONS[study.recall(scale_of, study.table, column)]
    held = f"views-{key}"
    if chosen:
        st.session_state[held] = chosen.sign
    sign: Sign = st.session_state.get(held, ">=" if study.recall(is_measured, study.table, column) else "=")

    def change(new: Sign) -> None:
        st.session_state[held] = new
        if chosen:
            apply(None if "=" in (new, chosen.sign) else Filter(column, chosen.values, new))

    bound(st.selectbox, "is", key, sign, change, options=list(conditions), format_func=conditions.get, width=150)
    return sign
