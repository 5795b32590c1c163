"""What runs around every page: styles, progress, messages, the address and the tab's storage."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from cutline import metrics as m
from cutline.live.assets import STYLES, static_text
from cutline.study import saved as saving

from . import components, launch, session
from .address import address_of, set_address
from .widgets import explained, progress, say

_FORMS = ("goal-", "views-")  # the keys of widgets whose values are no part of the analysis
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
    style(*STYLES, "app.css")
    state = session.current()
    keeper = st.container(key="unseen")
    with progress():
        with _within_means():
            state.settle()
        if destination := st.session_state.pop("destination", None):
            st.switch_page(f"pages/{destination}.py")
        with st.container(key="messages"):
            if state.error:
                say(state.error, "error")
            if launch.opening and not launch.opening.admits(state.token) and not state.working.file:
                say(_NO_TOKEN, "caution")
        if state.awaited and page.url_path not in ("data", "learn", ""):
            st.switch_page("pages/data.py")
        with _within_means(), explained():
            page.run()
    set_address({} if page.url_path == "learn" or state.awaited else address_of(state.study))
    with keeper:
        _keep_in_tab(state)


def go_to_first_page() -> None:
    state = session.current()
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


def _keep_in_tab(state: session.Session) -> None:
    """Hand the analysis to the tab's storage, and take it back after a reload."""

    def restore() -> None:
        kept = st.session_state["keeper"].get("kept")
        if kept and not state.restored:
            state.restored, state.token = True, state.token or str(kept.get("token", ""))
            st.session_state.update({key: value for key, value in kept["forms"].items() if key.startswith(_FORMS)})
            state.later(lambda: state.shelf.extend(saving.load(str(each).encode()) for each in kept["shelf"]))
            same_visit = (kept.get("run"), kept.get("token")) == (launch.RUN, state.token)
            state.later(lambda: state.resume(saving.load(str(kept["analysis"]).encode()), same_visit))

    analysis = saving.dump(state.awaited or state.study.analysis).decode()
    data = {
        "session": state.identity,
        "answered": state.restored,
        "analysis": analysis,
        "token": state.token,
        "run": launch.RUN,
        "turn": secrets.token_hex(4),
        "shelf": [saving.dump(each).decode() for each in state.shelved],
        "forms": {key: value for key, value in st.session_state.items() if str(key).startswith(_FORMS)},
    }
    components.mount("keeper", "keeper", data, on_kept_change=restore)
