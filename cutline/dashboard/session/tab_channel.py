"""The line to the visitor's tab, which outlasts each page and session. `static/tab_session.js` is the other end."""

import secrets
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import streamlit as st

from cutline import metrics as m
from cutline.dashboard.controls import components
from cutline.dashboard.server.memory_budget import NoRoom
from cutline.dashboard.server.transfers import SESSIONS

from . import session_restore, visitor
from .page_address import example_in_address
from .session_restore import LinkTarget, StoredSession
from .session_state import Session
from .upload_handlers import read_inbox

_LINE_KEY = "line"


@dataclass(frozen=True)
class _Greeting:
    """A tab's first message to a new session. The names of its fields are those that `tab_session.js` sends.

    Attributes:
        kept: What the tab had in its storage.
        loaded: Whether the page is newly loaded, and has not merely lost its session.
        half_typed: The text that stood in its boxes, not yet entered.
    """

    kept: StoredSession | None
    loaded: bool
    half_typed: dict[str, str]


def open_line(session: Session) -> None:
    """Mount the component that gives the tab its session's key, and carries the tab's messages."""
    components.mount("line", _LINE_KEY, {"key": session.tab.key}, on_said_change=lambda: None)


def listen(session: Session) -> None:
    """Queue what the tab has sent: its greeting, its moves of a rule and its uploads."""
    if session.tab.is_arriving:
        if not session.tab.greeting:
            return
        _read_greeting(session, session.tab.greeting)
        if session.tab.is_arriving:
            return
    message = st.session_state.get(_LINE_KEY, {}).get("said")
    if message:
        _read_moves(session, message)
    read_inbox(session)


def _read_moves(session: Session, message: dict[str, Any]) -> None:
    """Pass on the moves that are new. The tab repeats each until it is heard, so an interrupted run loses none."""
    tab = session.tab
    try:
        for move in message["moves"]:
            if move["at"] > tab.last_heard:
                components.receive_move(move["name"], move["id"], move["place"], move["rule"])
    except Exception:
        tab.last_heard = message["at"]  # or the fault would come back at every run
        raise
    tab.last_heard = max(tab.last_heard, message["at"])


def _read_greeting(session: Session, sent: bytes) -> None:
    try:
        greeting = msgspec.json.decode(sent, type=_Greeting)
        if greeting.kept:
            _restore(session, greeting, greeting.kept)
    except NoRoom:
        session.tab.held = {}
        session.tab.greeting = None
        session.tab.waits_for_room = True
        return
    except (msgspec.DecodeError, m.InputError):
        session.error = "The work that this tab held cannot be opened. If you saved the analysis, open it on Data."
    session.tab.is_arriving = False
    session.tab.greeting = None


def _restore(session: Session, greeting: _Greeting, stored: StoredSession) -> None:
    """Go on from the tab's former session, which is rebuilt if it has gone."""
    target = _link_target(session, stored) if greeting.loaded else LinkTarget()
    if not session.from_command_line:
        visitor.admit(session, stored.token)
    forms = {key: value for key, value in stored.forms.items() if key not in st.session_state}
    st.session_state.update(forms)
    session.tab.field_keys.update(forms)
    former = SESSIONS.get(stored.key) or session_restore.rebuild(stored, session)
    session_restore.continue_from(session, former, target)
    if session.study.analysis.source == former.study.analysis.source:
        session.tab.half_typed |= greeting.half_typed


def _link_target(session: Session, stored: StoredSession) -> LinkTarget:
    example = example_in_address()
    return LinkTarget(
        example=example,
        has_rule=bool(example) and "rule" in st.query_params,
        is_new_file=bool(session.from_command_line) and session.token != stored.token,
    )


def hand_over(session: Session) -> None:
    """Give the tab what it is to keep. This ends each run, so it also tells the tab that the page is drawn."""
    tab = session.tab
    if tab.is_arriving:
        if tab.waits_for_room:
            components.mount("turnedAway", "turned-away", {"turn": secrets.token_hex(4)})
            tab.waits_for_room = False
        return
    forms = {str(key): value for key, value in st.session_state.items() if value is not None and tab.keeps(str(key))}
    stored = replace(session_restore.store(session), forms=forms)
    data = {
        "kept": msgspec.to_builtins(stored),
        "handles": list(tab.held),
        "heard": tab.last_heard,
        "led": session.is_held_up,
        "turn": secrets.token_hex(4),
    }
    components.mount("keeper", "keeper", data)
