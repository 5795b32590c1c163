"""Explore: drag a cutoff or a band, and every view follows."""

from functools import partial

import streamlit as st

from cutline.dashboard.controls import components, page_header, picture_requests, present_mode
from cutline.dashboard.controls.widgets import button
from cutline.dashboard.rules import case_list, explore_panels, pin_controls, rule_controls
from cutline.dashboard.session import visitor
from cutline.live.compound import in_force

state = visitor.current()


def actions() -> None:
    if state.study.analysis.source.example and not state.presenting:
        button("Upload your own data", page_header.go_to, "data", type="primary", icon=":material/upload:")
    (rule_controls.settings if state.study.rule.columns else explore_panels.picker)(state.study)
    pin_controls.pin_form()
    present_mode.switch()


question = rule_controls.take_up()
study = page_header.draw(actions)
if question:
    rule_controls.ask_about(study, question)
view, setting = in_force(study)
if not study.rule.columns:
    setting |= {"panels": explore_panels.shown(study), "offers": rule_controls.offers(study)}
components.live_view(
    "explore",
    view,
    [setting],
    on_move=page_header.mover(study.score.column),
    on_cell=lambda cell: st.session_state.update(cell=cell),
    printer=partial(picture_requests.of_explore, study, partial(explore_panels.sections, study)),
    on_ask=rule_controls.ask,
)
present_mode.style()
if cell := st.session_state.pop("cell", None):
    case_list.show(study, cell)
