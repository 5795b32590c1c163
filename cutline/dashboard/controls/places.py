"""The dashboard's pages and tabs, and the buttons that lead from one to another."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

import streamlit as st

from .widgets import button, say


class Place(Enum):
    """A page, or one of its tabs."""

    DATA = ("data", "")
    EXPLORE = ("explore", "")
    CUTOFF = ("choose", "Cutoff")
    GREY_ZONE = ("choose", "Grey zone")
    MARKERS = ("compare", "Markers")
    SIDE_BY_SIDE = ("compare", "Side by side")
    NEW_SCORE = ("compare", "New score")
    SUBGROUPS = ("check", "Subgroups")
    OVER_TIME = ("check", "Over time")
    CALIBRATION = ("check", "Calibration")
    DECISION_CURVE = ("check", "Decision curve")
    ANOTHER_POPULATION = ("check", "Another population")
    MORE_CURVES = ("check", "More curves")
    VALIDATION = ("validate", "Result")
    STUDY_SIZE = ("validate", "Study size")
    DECIDE = ("decide", "")
    REPORT = ("report", "")
    LEARN = ("learn", "")

    def __init__(self, page: str, tab: str) -> None:
        self.page = page
        self.tab = tab


def tabs_key(page: str) -> str:
    """The key of a page's open tab in Streamlit's session state."""
    return f"views-{page}"


def go_to(place: Place) -> None:
    """Have the next run show this place. A callback cannot switch pages itself."""
    st.session_state.destination = place.page
    if place.tab:
        st.session_state[tabs_key(place.page)] = place.tab


@dataclass(frozen=True)
class NextStep:
    """Something to do next, in the user's words, and where it is done. `prepare` sets that place up for it."""

    label: str
    place: Place
    prepare: Callable[[], object] = lambda: None

    def take(self) -> None:
        """Prepare the step, and lead on to its place. For a callback."""
        self.prepare()
        go_to(self.place)


def next_steps(*steps: NextStep) -> None:
    """Draw the line that ends a page, with a button for each step. The likeliest comes first."""
    with st.container(horizontal=True, vertical_alignment="center", key="next-steps"):
        say("Next:", "quiet")
        for step in steps:
            button(step.label, step.take, key=f"next-{step.label}", type="tertiary", icon=":material/arrow_forward:")
