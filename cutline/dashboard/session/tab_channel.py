"""The line to the visitor's tab, which outlasts each page and each session. `static/tab.js` is the other end."""

import secrets
from dataclasses import dataclass, replace

import msgspec
import streamlit as st

from cutline import metrics as m
from cutline.dashboard.controls import components
from cutline.dashboard.server.transfers import SESSIONS
from cutline.examples import EXAMPLES

from . import session_restore, visitor
from .session_state import Session
from .upload_handlers import read_inbox

_FORMS = ("goal", "views-", "ticked")  # beside the `fields`, keys that begin so are kept for the tab
_LINE = "line"


@dataclass(frozen=True)
class _Greeting:
    """`loaded` says that the page is newly loaded, and has not merely lost its session."""

    kept: session_restore.Kept | None
    loaded: bool
    half_typed: dict[str, str]


def open_line(state: Session) -> None:
    components.mount("line", _LINE, {"key": state.key}, on_said_change=lambda: None)


def listen(state: Session) -> None:
    """Queue what the tab has sent. It repeats each move until it is heard, so an interrupted run loses none."""
    if state.arriving:
        if not state.greeting:
            return
        _arrive(state, state.greeting)
    if said := st.session_state.get(_LINE, {}).get("said"):
        for move in said["moves"]:
            if move["at"] > state.heard:
                try:
                    components.moved(move["name"], move["id"], move["place"], move["rule"])
                except Exception:  # or the fault would come back at every run
                    state.heard = said["at"]
                    raise
        state.heard = max(state.heard, said["at"])
    read_inbox(state)


def _arrive(state: Session, sent: bytes) -> None:
    try:
        greeting = msgspec.json.decode(sent, type=_Greeting)
        if was := greeting.kept:
            given = st.query_params if greeting.loaded else {}
            name = given.get("example") if given.get("example") in EXAMPLES else None
            is_new_link = greeting.loaded and bool(state.named) and state.token != was.token
            if not state.named:
                visitor.admit(state, was.token)
            forms = {key: value for key, value in was.forms.items() if key not in st.session_state}
            st.session_state.update(forms)
            state.fields.update(forms)
            former = SESSIONS.get(was.key) or session_restore.rebuilt(was, state)
            session_restore.take_up(
                state, former, session_restore.Errand(name, bool(name) and "rule" in given, is_new_link)
            )
            if state.study.analysis.source == former.study.analysis.source:
                state.half_typed |= greeting.half_typed
    except (msgspec.DecodeError, m.InputError):
        state.error = "The work that this tab held cannot be opened. If you saved the analysis, open it on Data."
    state.arriving, state.greeting = False, None


def _is_kept(state: Session, key: str, value: object) -> bool:
    return value is not None and (key in state.fields or key.startswith(_FORMS))


def hand_over(state: Session) -> None:
    """Give the tab what it is to keep. This ends each run, so it also tells the tab that the page is drawn."""
    if state.arriving:
        return
    forms = {str(key): value for key, value in st.session_state.items() if _is_kept(state, str(key), value)}
    kept = msgspec.to_builtins(replace(session_restore.kept(state), forms=forms))
    data = {"kept": kept, "handles": list(state.held), "heard": state.heard, "led": state.held_up}
    components.mount("keeper", "keeper", data | {"turn": secrets.token_hex(4)})
