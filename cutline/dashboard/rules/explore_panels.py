"""The charts that Explore can show beside its curves: any of Check's that follows a drag."""

from dataclasses import replace
from typing import Any

import streamlit as st

from cutline import metrics as m
from cutline.analyses.catalogue import VIEWS
from cutline.document.blocks import Block, Chart, Note, Section
from cutline.document.view import View
from cutline.report.section_html import as_html
from cutline.study import Study

_CHOSEN_NAMES = "explore-charts"  # the key in Streamlit's session state


def _offered(study: Study) -> list[View[Any]]:
    """Check's views that go by the rule and need nothing more. No view is computed for this."""
    views = []
    for view in VIEWS:
        follows_a_drag = view.at_rule and "bootstrap" not in view.settings
        if view.page == "check" and follows_a_drag and not view.needs(study):
            views.append(view)
    return views


def _chosen(study: Study) -> list[View[Any]]:
    """The ticked views. One that these data cannot give is kept for when they can."""
    names = st.session_state.get(_CHOSEN_NAMES, [])
    return [view for view in _offered(study) if view.name in names]


def choose(names: list[str]) -> None:
    """Keep the names of the views that are ticked under Display. For a callback."""
    st.session_state[_CHOSEN_NAMES] = names


def sections(study: Study) -> list[Section]:
    """The section of each ticked view."""
    return [_section(study, view) for view in _chosen(study)]


def contents(study: Study) -> list[dict[str, str]]:
    """Each view that is offered, for `static/side_charts.js`. Only a ticked one has markup."""
    chosen = _chosen(study)
    return [
        {"name": view.name, "title": view.title, "markup": study.result_of(_markup, view) if view in chosen else ""}
        for view in _offered(study)
    ]


def _markup(study: Study, view: View[Any]) -> str:
    return as_html(_section(study, view), most_stops=m.MOST_STOPS)


def _section(study: Study, view: View[Any]) -> Section:
    return Section(view.title, "", [_chart_or_reason(study, view)], study, name=view.name)


def _chart_or_reason(study: Study, view: View[Any]) -> Block:
    """A view's first chart that follows the rule, or a note of why it has none."""
    refusal = view.refusal(study)
    if refusal:
        return Note(refusal)
    for part in view(study).parts:
        if isinstance(part, Chart) and part.marks:
            return [replace(part, title=f"{view.title}: {part.title}")]
    return Note(f"“{view.title}” has no chart that follows the rule.")
