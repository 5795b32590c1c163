"""Tabs, and other widgets that offer a few options. A label is for the widget alone: a page gets what it stands for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from cutline.study import Study

from .places import tabs_key
from .widgets import bound, field

T = TypeVar("T")


@dataclass(frozen=True)
class Tab:
    """One of a page's tabs: its label, and the function that draws it."""

    label: str
    draw: Callable[[Study], None]


def tab_bar(name: str, tabs: Sequence[Tab]) -> Tab:
    """Draw a row of tabs, and return the open one. Unlike with Streamlit's own tabs, the others need not be run."""
    return menu(
        st.segmented_control,
        "View",
        tabs_key(name),
        {tab.label: tab for tab in tabs},
        default=tabs[0].label,
        required=True,
        label_visibility="collapsed",
    )


def menu(widget: Callable[..., Any], label: str, key: str, values: Mapping[str, T], **options: Any) -> T:
    """Draw a `field` that offers the labels of these `values`, and return the chosen value, or else the first."""
    if key in st.session_state and st.session_state[key] not in values:  # it was remembered from other data
        del st.session_state[key]
    chosen = field(widget, label, key, options=list(values), **options)
    return values.get(chosen, next(iter(values.values())))


def bound_menu(
    widget: Callable[..., Any],
    label: str,
    key: str,
    current: T,
    apply: Callable[[T], object],
    values: Mapping[str, T],
    **options: Any,
) -> None:
    """Draw a `bound` widget that offers the labels of these `values`. The `current` value is one of them."""
    current_label = next(its_label for its_label, value in values.items() if value == current)
    bound(widget, label, key, current_label, lambda chosen: apply(values[chosen]), options=list(values), **options)
