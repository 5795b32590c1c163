"""The ways to make a new score, and which one's form is open."""

import streamlit as st

KEY = "derive-way"  # in Streamlit's session state: the way that is chosen
COMBINE = "Combine markers"
FORMULA = "Type a formula"
RECALIBRATE = "Recalibrate"


def open_form(way: str) -> None:
    """Have New score show this way's form, whichever was open last. For a callback."""
    st.session_state[KEY] = way
