"""Decide: pinned options side by side, and the one that was chosen."""

import streamlit as st

from cutline.analyses.decide.pin_views import pins_view as options
from cutline.dashboard.controls import components, page_header, view_display
from cutline.dashboard.controls.widgets import explained, say
from cutline.dashboard.rules import case_list, pin_controls
from cutline.study.rules import Candidate


def pick(candidate: Candidate) -> None:
    (case_list.ask if candidate.listing else page_header.apply)(candidate)


study = page_header.draw(pin_controls.pin_form)
page_header.rule_strip(study)
if study.analysis.pins:
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        pin_controls.decision_form(study)
        view_display.CONTROLS["tests_a_year"](study)
with explained():
    components.show(options(study), pick, "Return to it")
with st.container(horizontal=True):
    pin_controls.save_button(study)
    pin_controls.tidy_form(study)
reported = study.at_decision()
with st.container(horizontal=True, vertical_alignment="center"):
    pin_controls.calls_button(reported)
    by = "the decision" if study.analysis.decided in reported.pins_here else "the rule on screen"
    say(f"By {by}: {reported.names.rule(reported.rule)}.", "quiet")
case_list.show_if_asked(study)
