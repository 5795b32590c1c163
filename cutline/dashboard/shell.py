"""What runs around every page: styles, progress, messages, the address and the tab's storage."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from cutline import metrics as m
from cutline.live.assets import STYLES, static_text

from .controls import downloads, progress_bar
from .controls.widgets import explained, finish_inputs, say
from .server import launch
from .session import tab_channel, visitor
from .session.page_address import address_of, set_address
from .session.session_state import Session

_NO_TOKEN = (
    "This is an example, not the file that Cutline was started with. To see that file, open the whole link that "
    "Cutline printed, with its token."
)


def style(*names: str) -> None:
    st.html(f"<style>{static_text(*names)}</style>")


def run(page: StreamlitPage) -> None:
    icon = static_text("icon.svg")
    st.set_page_config(
        page_title=f"{page.title} · Cutline" if page.url_path else "Cutline", page_icon=icon, layout="wide"
    )
    st.logo(icon, size="medium")
    style(*STYLES, "app.css", "tab.css")
    state = visitor.current()
    unseen = st.container(key="unseen")
    with unseen:
        tab_channel.open_line(state)
    try:
        _run(page, state)
    except Exception:  # the tab must keep the work, and take actions again, after a fault too
        state.inputs.drop_presses()
        with unseen:
            tab_channel.hand_over(state)
        raise
    with unseen:
        tab_channel.hand_over(state)


def _run(page: StreamlitPage, state: Session) -> None:
    with progress_bar.shown(state):
        with _within_means():
            state.settle(first=lambda: tab_channel.listen(state))
        if state.arriving:
            return
        if destination := st.session_state.pop("destination", None):
            st.switch_page(f"pages/{destination}.py")
        messages = st.container(key="messages")
        with messages:
            if state.error:
                say(state.error, "error")
            if launch.opening and not (state.named or state.working.file or state.awaited):
                say(_NO_TOKEN, "caution")
        if state.held_up and page.url_path not in ("data", "learn", ""):
            st.switch_page("pages/data.py")
        with _within_means(), explained(), progress_bar.unless_stopped(page.url_path, state):
            page.run()
        finish_inputs()
        with messages, _within_means():
            downloads.deliver()
    state.record_rankings()
    set_address({} if page.url_path == "learn" or state.awaited else address_of(state.study))


def go_to_first_page() -> None:
    state = visitor.current()
    st.switch_page(f"pages/{'data' if state.question else 'explore'}.py", query_params=st.query_params.to_dict())


def on_fault(error: Exception) -> bool:
    if isinstance(error, m.InputError):
        say(error.message, "error")
    elif isinstance(error, MemoryError):
        say("There is not enough memory for this. Your settings are safe; try fewer columns or a count table.", "error")
    elif isinstance(error, OSError) and error.strerror:
        say(f"Cutline cannot do this: {error.strerror}. Your data and settings are safe.", "error")
    else:
        say(
            "Something went wrong inside Cutline. Your data and settings are safe; try another page or reload.", "error"
        )
    return True


@contextmanager
def _within_means() -> Iterator[None]:
    """A lack of memory or disk is no fault to log, and the rest of the page goes on."""
    try:
        yield
    except (MemoryError, OSError) as error:
        on_fault(error)
