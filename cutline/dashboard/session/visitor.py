"""The visitor whose page is being run."""

from dataclasses import replace

import streamlit as st

from cutline.dashboard.server import launch
from cutline.dashboard.server.transfers import SESSIONS
from cutline.examples import EXAMPLES, example
from cutline.study.study_cases import Cache

from .page_address import with_address
from .session_state import Loaded, Session

FIRST_EXAMPLE = "lvad"


def current(arriving: bool = False) -> Session:
    """With `arriving`, a new session waits for its tab's greeting."""
    if "session" not in st.session_state:
        st.session_state.session = _begin(arriving)
    session: Session = st.session_state.session
    return session


def admit(session: Session, token: str) -> None:
    """The file from the command line is for a visitor with its token."""
    session.token = token
    if launch.opening and launch.opening.admits(token):
        session.named = Loaded(replace(launch.opening.study, cache=Cache()), launch.opening.file)


def _begin(arriving: bool) -> Session:
    """A first visit shows the file from the command line, or the example in the address, or the first example."""
    name = st.query_params.get("example")
    session = Session(Loaded(with_address(example(name if name in EXAMPLES else FIRST_EXAMPLE))), arriving=arriving)
    admit(session, st.query_params.get("token", ""))
    if name not in EXAMPLES:
        session.draft = session.named
    SESSIONS[session.key] = session
    return session
