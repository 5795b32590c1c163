"""Decide: pinned options side by side, and the one that was chosen."""

import streamlit as st

from cutline.sections.pins import pins as options
from cutline.ui import components, header, pins
from cutline.ui.widgets import explained, say

study = header.draw(pins.pin_form)
say(f"Now on Explore: {study.names.rule(study.rule)}.", "quiet")
with explained():
    components.show(options(study), header.use, "Return to it")
if study.analysis.pins:
    pins.decision_form(study)
with st.container(horizontal=True):
    pins.save_button(study)
    pins.tidy_form(study)
reported = study.at_decision()
with st.container(horizontal=True, vertical_alignment="center"):
    pins.calls_button(reported)
    say(
        f"By {'the decision' if study.analysis.decided in reported.pins_here else 'the rule on Explore'}: "
        f"{reported.names.rule(reported.rule)}.",
        "quiet",
    )
