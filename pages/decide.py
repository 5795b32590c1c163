"""Decide: pinned options side by side, and the one that was chosen."""

import streamlit as st

from cutline.analyses.decide.pin_views import pins_view
from cutline.dashboard.controls import components, page_header, setting_controls
from cutline.dashboard.controls.study_edits import use_candidate
from cutline.dashboard.controls.widgets import explained, say
from cutline.dashboard.rules import case_list, pin_controls
from cutline.study import Study
from cutline.study.score_rule import Candidate


def on_pick(candidate: Candidate) -> None:
    """List the cases behind a count that was clicked, or else return to the option."""
    if candidate.listing:
        case_list.request(candidate)
    else:
        use_candidate(candidate)


def show_calls_download(study: Study) -> None:
    """Draw the button that downloads each row's call, and say which rule makes the calls."""
    reported = study.at_decision()
    which_rule = "the decision" if study.analysis.decided in reported.pins_here else "the rule on screen"
    with st.container(horizontal=True, vertical_alignment="center"):
        case_list.calls_button(reported)
        say(f"By {which_rule}: {reported.names.rule(reported.rule)}.", "quiet")


study = page_header.draw(pin_controls.pin_form)
page_header.rule_strip(study)
if study.analysis.pins:
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        pin_controls.decision_form(study)
        setting_controls.tests_a_year_box(study)
with explained():
    components.show(pins_view(study), on_pick, "Return to it")
with st.container(horizontal=True):
    pin_controls.save_button(study)
    pin_controls.removal_buttons(study)
show_calls_download(study)
case_list.show_if_requested(study)
