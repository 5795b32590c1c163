"""The controls that pick rows by a column.

Until it has a value, a filter is no part of the analysis, so its column and its sign are held with the page's forms.
"""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from cutline.cases.filters import Filter, Sign
from cutline.cases.groups import is_measured, scale_of
from cutline.cells.categories import read_categories
from cutline.study import Study

from .column_choices import group_columns
from .widgets import bound, explained

_SIGN_LABELS: dict[str, dict[Sign, str]] = {
    "numbers": {">=": "at least", ">": "over", "<": "under", "<=": "at most", "=": "one of"},
    "dates": {">=": "on or after", ">": "after", "<": "before", "<=": "on or before", "=": "one of"},
}


@dataclass(frozen=True)
class FilterForm:
    """A column, and some of its values or one side of a number or a date. Nothing is applied until a value is given.

    Attributes:
        key: What the keys of its widgets begin with.
        current: The filter that is in use, if any.
        apply: Takes the new filter, or None when there is to be none.
    """

    study: Study
    key: str
    current: Filter | None
    apply: Callable[[Filter | None], None]

    def draw(self, label: str) -> None:
        """Draw the controls in a row, with this label on the first."""
        with st.container(horizontal=True), explained():
            column = self._column_box(label)
            if not column:
                return
            scale = self.study.cached(scale_of, self.study.table, column)
            if scale == "labels":
                self._values_box("is one of", column)
                return
            sign = self._sign_box(column, scale)
            if sign == "=":
                self._values_box("these values", column)
            else:
                self._edge_box(column, sign, is_date=scale == "dates")

    @property
    def _values(self) -> list[str]:
        return list(self.current.values) if self.current else []

    def _column_box(self, label: str) -> str | None:
        key = f"{self.key}-column"
        held_key = f"views-{key}"
        if self.current:
            st.session_state[held_key] = self.current.column
        columns = group_columns(self.study, self.current.column if self.current else None)
        column: str | None = st.session_state.get(held_key)
        if column not in columns:
            column = None

        def change(new_column: str | None) -> None:
            st.session_state[held_key] = new_column
            if self.current:
                self.apply(None)

        bound(st.selectbox, label, key, column, change, options=columns, index=None, placeholder="Choose a column")
        return column

    def _sign_box(self, column: str, scale: str) -> Sign:
        key = f"{self.key}-sign-{column}"
        held_key = f"views-{key}"
        if self.current:
            st.session_state[held_key] = self.current.sign
        usual = ">=" if self.study.cached(is_measured, self.study.table, column) else "="
        sign: Sign = st.session_state.get(held_key, usual)

        def change(new_sign: Sign) -> None:
            st.session_state[held_key] = new_sign
            if not self.current:
                return
            if "=" in (new_sign, self.current.sign):
                self.apply(None)  # a list of values cannot serve as an edge, nor an edge as a list
            else:
                self.apply(Filter(column, self.current.values, new_sign))

        labels = _SIGN_LABELS[scale]
        bound(st.selectbox, "is", key, sign, change, options=list(labels), format_func=labels.get, width=150)
        return sign

    def _values_box(self, label: str, column: str) -> None:
        def change(picked: list[str]) -> None:
            self.apply(Filter(column, tuple(picked)) if picked else None)

        in_file = self.study.cached(read_categories, self.study.table, column).names
        options = list(dict.fromkeys([*in_file, *self._values]))
        bound(st.multiselect, label, f"{self.key}-values", self._values, change, options=options)

    def _edge_box(self, column: str, sign: Sign, is_date: bool) -> None:
        def change(text: str) -> None:
            edge = text.strip()
            self.apply(Filter(column, (edge,), sign) if edge else None)

        label = "this date" if is_date else "this number"
        placeholder = "such as 2024-01-31" if is_date else "such as 50"
        bound(st.text_input, label, f"{self.key}-edge", "".join(self._values), change, placeholder=placeholder)
