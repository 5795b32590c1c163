"""Explore's two lower panels: the curves, or any view's chart that follows a drag."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from cutline import metrics as m
from cutline.analyses.catalogue import VIEWS
from cutline.dashboard.controls.menus import bound_menu
from cutline.document.blocks import Block, Chart, Note, Section
from cutline.document.view import View
from cutline.report.section_html import as_html
from cutline.study import Study

_CHOSEN_NAMES = "views-panels"  # the key in Streamlit's session state


@dataclass(frozen=True)
class ExplorePanel:
    """What one side of Explore can show: one of the live view's own curves, the chart of a `view`, or nothing."""

    name: str
    label: str
    view: View[Any] | None = None


_CURVES = (ExplorePanel("roc", "ROC"), ExplorePanel("pr", "Precision-recall"))
_NOTHING = ExplorePanel("nothing", "Nothing")


def _offered(study: Study) -> list[ExplorePanel]:
    """The curves, and Check's views that go by the rule and need nothing more. No view is computed for this."""
    panels = list(_CURVES)
    for view in VIEWS:
        follows_a_drag = view.at_rule and "bootstrap" not in view.settings
        if view.page in ("check", "further") and follows_a_drag and not view.needs(study):
            panels.append(ExplorePanel(view.name, view.title, view))
    return [*panels, _NOTHING]


def _chosen(study: Study) -> list[ExplorePanel]:
    """The left and the right panel. A view that these data cannot give is kept for when they can; a curve stands in."""
    offered = {panel.name: panel for panel in _offered(study)}
    names = st.session_state.get(_CHOSEN_NAMES, [curve.name for curve in _CURVES])
    return [offered.get(name, curve) for name, curve in zip(names, _CURVES, strict=True)]


def picker(study: Study) -> None:
    """Draw the popover in which the two panels are chosen."""
    chosen = _chosen(study)
    offered = {panel.label: panel for panel in _offered(study)}

    def choose(side: int, panel: ExplorePanel) -> None:
        names = [current.name for current in chosen]
        if panel == chosen[1 - side]:
            names.reverse()  # the other side has it, so the two change places
        else:
            names[side] = panel.name
        st.session_state[_CHOSEN_NAMES] = names

    with st.popover("Charts"), st.container(width=300):
        for side, label in enumerate(("Left chart", "Right chart")):
            bound_menu(st.selectbox, label, f"panel-{side}", chosen[side], partial(choose, side), offered)
        st.caption("Subgroups and others are listed once they are set up on Check.")


def sections(study: Study) -> list[Section]:
    """The section of each chosen panel that shows a view."""
    return [_section(study, panel.view) for panel in _chosen(study) if panel.view]


def contents(study: Study) -> list[int | str]:
    """The chosen panels for `static/lower_panels.js`: a curve by its place, any other chart as a section's markup."""
    contents: list[int | str] = []
    for panel in dict.fromkeys(_chosen(study)):
        if panel.view:
            contents.append(study.result_of(_markup, panel.view))
        elif panel in _CURVES:
            contents.append(_CURVES.index(panel))
    return contents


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
