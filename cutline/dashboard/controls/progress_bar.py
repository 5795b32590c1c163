"""The bar that long work shows, and its Stop button."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from cutline import metrics as m
from cutline.dashboard.session.session_state import Session
from cutline.dashboard.session.tab_link import FORM_PREFIXES

from .widgets import button, say

QUIET_SECONDS = 0.4  # work that takes less is not long: it updates no bar, and is never stopped
_SECONDS_BETWEEN_UPDATES = 0.2

# Keys of Streamlit's session state.
_STOP_PRESSED = "stop-pressed"
_STOPPED_VIEW = "stopped"  # the `_view_id` of what was stopped, or `_ANY_VIEW`
BOOTSTRAP_ASKED_FOR = "asked"  # Stop withdraws the request for a slow bootstrap

_ANY_VIEW = "any"  # Stop was just pressed, so it is meant for whichever view this run draws


class _Stopped(BaseException):
    """Ends a stopped view's work. Like Streamlit's own signals, it passes every handler of errors."""


class _ProgressBar:
    """A bar on the page, which shows the task that reported last."""

    def __init__(self) -> None:
        self.share_done = 0.0
        self.task = "Working"
        self.next_update = time.monotonic() + QUIET_SECONDS
        self.element = st.progress(self.share_done, f"{self.task}…")

    def report(self, share_done: float, task: str) -> None:
        """Note the progress, and show it if an update is due. A report with no task says only that work goes on."""
        if task:
            self.share_done = share_done
            self.task = task
        if time.monotonic() > self.next_update:
            self.element.progress(min(self.share_done, 1.0), f"{self.task}…")
            self.next_update = time.monotonic() + _SECONDS_BETWEEN_UPDATES


@contextmanager
def showing_progress(session: Session) -> Iterator[None]:
    """Draw the bar and its Stop button, and show there the progress of the work in this block.

    The bar is always there, and `app.css` shows it in any long run, even one that reports nothing. Each update also
    lets Streamlit end a run that a click has overtaken.
    """
    if st.session_state.pop(_STOP_PRESSED, False):
        with session.settling:  # the run that was overtaken may still be reading
            session.stop()
        st.session_state[_STOPPED_VIEW] = _ANY_VIEW
        st.session_state.pop(BOOTSTRAP_ASKED_FOR, None)
    with st.container(key="progress", horizontal=True, vertical_alignment="center"):
        bar = _ProgressBar()
        # Not a `button`, which would wait for the work that it is to stop.
        st.button("Stop", key="stop", on_click=st.session_state.update, args=({_STOP_PRESSED: True},))
    with m.listening(bar.report):
        yield


@contextmanager
def unless_stopped(page: str, session: Session) -> Iterator[None]:
    """After Stop, end any long work in this block and say so, until it is asked for again or anything changes."""
    view_id = _view_id(page, session)
    if st.session_state.pop(_STOPPED_VIEW, None) not in (_ANY_VIEW, view_id):
        yield
        return
    deadline = time.monotonic() + QUIET_SECONDS

    def stop_if_long(*_: object) -> None:
        if time.monotonic() > deadline:
            raise _Stopped

    try:
        with m.listening(stop_if_long):
            yield
    except _Stopped:
        st.session_state[_STOPPED_VIEW] = view_id
        say("Stopped. Your data and settings are as they were.")
        button("Go on", st.session_state.pop, _STOPPED_VIEW, None, type="primary")


def _view_id(page: str, session: Session) -> int:
    """A number that changes with the page, its open tab, its forms or the analysis."""
    forms = sorted((key, value) for key, value in st.session_state.items() if str(key).startswith(FORM_PREFIXES))
    return hash((page, session.study.analysis, repr(forms)))
