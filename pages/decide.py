"""Decide: pinned options side by side, and the one that was chosen."""

import streamlit as st

from cutline.sections.pins import pins as options
from cutline.study.rules import Candidate
from cutline.ui import components, header, listing, pins, views
from cutline.ui.widgets import explained, say


def pick(candidate: Candidate) -> None:
    (listing.ask if candidate.listing else header.apply)(candidate)


study = header.draw(pins.pin_form)
header.rule_strip(study)
if study.analysis.pins:
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        pins.decision_form(study)
        views.CONTROLS["tests_a_year"](study)
with explained():
    components.show(options(study), pick, "Return to it")
with st.container(horizontal=True):
    pins.save_button(study)
    pins.tidy_form(study)
reported = study.at_decision()
with st.container(horizontal=True, vertical_alignment="center"):
    pins.calls_button(reported)
    by = "the decision" if study.analysis.decided in reported.pins_here else "the rule on screen"
    say(f"By {by}: {reported.names.rule(reported.rule)}.", "quiet")
listing.show_if_asked(study)
