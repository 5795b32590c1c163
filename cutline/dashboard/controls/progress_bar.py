"""The bar that long work shows, and its Stop button."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from cutline import metrics as m
from cutline.dashboard.session.session_state import Session

from .widgets import button, say

QUIET, EVERY = 0.4, 0.2  # seconds before the first update, and between the others


class _Stopped(BaseException):
    """Like Streamlit's own signals, it passes every handler of errors."""


@contextmanager
def shown(state: Session) -> Iterator[None]:
    """The bar is always there, and `app.css` shows it in any long run, even one that tells nothing. Each update also
    lets Streamlit end a run that a click has overtaken.
    """
    if st.session_state.pop("stop-pressed", False):
        with state.settling:  # the run that was overtaken may still be reading
            state.stop()
        st.session_state.update(stopped=None, asked=None)
    due, done, doing = time.monotonic() + QUIET, 0.0, "Working"
    with st.container(key="progress", horizontal=True, vertical_alignment="center"):
        bar = st.progress(done, f"{doing}…")
        # Not a `button`, which would wait for the work that it is to stop.
        st.button("Stop", key="stop", on_click=st.session_state.update, args=({"stop-pressed": True},))

    def show(share: float, task: str) -> None:
        nonlocal due, done, doing
        if task:
            done, doing = share, task
        if time.monotonic() > due:
            bar.progress(min(done, 1.0), f"{doing}…")
            due = time.monotonic() + EVERY

    with m.listening(show):
        yield


@contextmanager
def unless_stopped(page: str, state: Session) -> Iterator[None]:
    """After Stop, a view that needs long work says so in its place, until it is asked for again or anything changes."""
    views = sorted((key, value) for key, value in st.session_state.items() if str(key).startswith(("goal", "views-")))
    here, due = hash((page, state.study.analysis, repr(views))), time.monotonic() + QUIET
    if st.session_state.pop("stopped", False) not in (None, here):
        yield
        return

    def stop(*_: object) -> None:
        if time.monotonic() > due:
            raise _Stopped

    try:
        with m.listening(stop):
            yield
    except _Stopped:
        st.session_state.stopped = here
        say("Stopped. Your data and settings are as they were.")
        button("Go on", st.session_state.pop, "stopped", None, type="primary")
