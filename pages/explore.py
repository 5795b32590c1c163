"""Explore: drag a cutoff or a band, and every view follows."""

from functools import partial

import streamlit as st

from cutline.dashboard.controls import components, page_header, picture_requests, present_mode
from cutline.dashboard.controls.places import Place, go_to
from cutline.dashboard.controls.study_edits import rule_mover
from cutline.dashboard.controls.widgets import button
from cutline.dashboard.rules import case_list, explore_panels, pin_controls, rule_controls
from cutline.dashboard.session import visitor
from cutline.live.rule_view import view_and_setting

session = visitor.current()


def draw_actions() -> None:
    """Draw the buttons and menus at the end of the page's first line."""
    if session.study.analysis.source.example and not session.presenting:
        button("Upload your own data", go_to, Place.DATA, type="primary", icon=":material/upload:")
    if session.study.rule.columns:
        rule_controls.settings(session.study)
    else:
        explore_panels.picker(session.study)
    pin_controls.pin_form()
    present_mode.switch()


question = rule_controls.apply_request()
study = page_header.draw(draw_actions)
if question:
    rule_controls.ask_about_column(study, question)

view, setting = view_and_setting(study)
setting["offers"] = rule_controls.offered_columns(study)
if not study.rule.columns:
    setting["panels"] = explore_panels.contents(study)
components.live_view(
    "explore",
    view,
    [setting],
    on_move=rule_mover(study.score.column),
    on_cell=lambda cell: st.session_state.update(cell=cell),
    printer=partial(picture_requests.explore_picture, study, partial(explore_panels.sections, study)),
    on_ask=rule_controls.request_change,
)
present_mode.add_styles()

clicked_cell = st.session_state.pop("cell", None)
if clicked_cell:
    case_list.show(study, clicked_cell)
