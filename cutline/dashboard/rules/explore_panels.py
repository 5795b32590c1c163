"""Explore's two lower panels: the curves, or any view's chart that follows a drag."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from cutline import metrics as m
from cutline.analyses.catalogue import VIEWS
from cutline.dashboard.controls.widgets import bound
from cutline.document.blocks import Block, Chart, Note, Section
from cutline.document.view import View
from cutline.report.section_html import as_html
from cutline.study import Study

CURVES, NOTHING = ("ROC", "Precision-recall"), "Nothing"


def offered(study: Study) -> dict[str, View[Any]]:
    """Check's views that go by the rule and need nothing more, found without computing any."""
    checks = (view for view in VIEWS if view.at_rule and view.page in ("check", "further"))
    return {view.title: view for view in checks if "bootstrap" not in view.settings and not view.needs(study)}


def _chosen(study: Study) -> list[str]:
    """A view that these data cannot give is kept for when they can, and a curve stands in."""
    known = [*CURVES, NOTHING, *offered(study)]
    wanted = st.session_state.get("views-panels", CURVES)
    return [title if title in known else curve for title, curve in zip(wanted, CURVES, strict=True)]


def picker(study: Study) -> None:
    chosen = _chosen(study)

    def choose(side: int, title: str) -> None:
        pair = [title, chosen[1]] if side == 0 else [chosen[0], title]
        st.session_state["views-panels"] = chosen[::-1] if pair[0] == pair[1] else pair

    with st.popover("Charts"), st.container(width=300):
        for side, label in enumerate(("Left chart", "Right chart")):
            options = [*CURVES, *offered(study), NOTHING]
            bound(st.selectbox, label, label, chosen[side], partial(choose, side), options=options)
        st.caption("Subgroups and others are listed once they are set up on Check.")


def _section(study: Study, view: View[Any]) -> Section:
    block: Block = Note(view.refusal(study) or f"“{view.title}” has no chart that follows the rule.")
    parts = [] if view.refusal(study) else view(study).parts
    if chart := next((part for part in parts if isinstance(part, Chart) and part.marks), None):
        block = [replace(chart, title=f"{view.title}: {chart.title}")]
    return Section(view.title, "", [block], study)


def _markup(study: Study, view: View[Any]) -> str:
    return as_html(_section(study, view), most_stops=m.MOST_STOPS)


def sections(study: Study) -> list[Section]:
    views = offered(study)
    return [_section(study, views[title]) for title in _chosen(study) if title in views]


def shown(study: Study) -> list[int | str]:
    """For `static/panels.js`: a curve by its place, and any other chart as a section's markup."""
    views = offered(study)
    return [
        study.view(_markup, views[title]) if title in views else CURVES.index(title)
        for title in dict.fromkeys(_chosen(study))
        if title != NOTHING
    ]
