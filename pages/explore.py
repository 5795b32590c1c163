"""Explore: the answer, and a rule to drag that every number follows."""

from functools import partial

import streamlit as st

from cutline.dashboard.controls import alert_controls, components, page_header, picture_requests, present_mode
from cutline.dashboard.controls.places import Place, go_to, next_steps
from cutline.dashboard.controls.study_edits import rule_mover
from cutline.dashboard.controls.widgets import button, say
from cutline.dashboard.rules import (
    best_cutoff_menu,
    case_list,
    explore_alerts,
    explore_answer,
    explore_panels,
    pin_controls,
    rule_changes,
    rule_controls,
)
from cutline.dashboard.session import visitor
from cutline.document.blocks import Section
from cutline.live.rule_view import view_and_setting
from cutline.study import Study

session = visitor.current()


def draw_actions() -> None:
    """Draw the buttons and menus at the end of the page's first line."""
    if session.study.analysis.source.example and not session.presenting:
        button("Upload your own data", go_to, Place.DATA, type="primary", icon=":material/upload:")
    if session.study.rule.columns:
        rule_controls.settings(session.study)
    best_cutoff_menu.draw(session.study)
    pin_controls.pin_form()
    present_mode.switch()


def side_sections(study: Study) -> list[Section]:
    """The sections whose charts stand beside the histogram."""
    return [*explore_alerts.chart_sections(study), *explore_panels.sections(study)]


question = rule_controls.apply_request()
study = page_header.draw(draw_actions)
with st.container(key="remarks"):
    if question:
        rule_controls.ask_about_column(study.development, question)
    rule_changes.ask(study.development)
    shortfall = best_cutoff_menu.shortfall(study.development)
    if shortfall:
        say(shortfall, "caution")
if study.alerts:
    alert_controls.draw(study)
explore_answer.show(study)

view, setting = view_and_setting(study)
setting["offers"] = rule_controls.offered_columns(study.development)
if not study.rule.columns:
    setting["charts"] = explore_panels.contents(study)
    setting["alert_charts"] = study.result_of(explore_alerts.chart_markup)
components.live_view(
    "explore",
    view,
    [setting],
    on_move=rule_mover(study.score.column),
    on_cell=lambda cell: st.session_state.update(cell=cell),
    printer=partial(picture_requests.explore_picture, study, partial(side_sections, study)),
    on_ask=rule_controls.request_change,
    on_charts=explore_panels.choose,
)
if study.alerts:
    explore_alerts.show_tables(study)
if not session.presenting:
    next_steps(*explore_answer.steps(study.development))
present_mode.add_styles("explore.css")

clicked_cell = st.session_state.pop("cell", None)
if clicked_cell:
    case_list.show(study, clicked_cell)
else:
    explore_answer.complete(study)
