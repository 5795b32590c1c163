"""The visitor whose page is being run."""

from dataclasses import replace

import streamlit as st

from cutline.dashboard.server import launch
from cutline.dashboard.server.transfers import SESSIONS
from cutline.examples import example
from cutline.study.study_cache import StudyCache

from .page_address import example_in_address, with_address
from .session_state import Session
from .study_files import StudyWithFiles
from .tab_link import TabLink

FIRST_EXAMPLE = "lvad"


def current(arriving: bool = False) -> Session:
    """The visitor's session, which is made on the first call. With `arriving`, it then waits for its tab's greeting."""
    if "session" not in st.session_state:
        st.session_state.session = _new_session(arriving)
    session: Session = st.session_state.session
    return session


def admit(session: Session, token: str) -> None:
    """Give a session the file from the command line, if this is its token."""
    session.token = token
    shared = launch.command_line_file
    if shared and shared.admits(token):
        session.from_command_line = StudyWithFiles(replace(shared.study, cache=StudyCache()), shared.file)


def _new_session(arriving: bool) -> Session:
    """A session on the example in the address, or else the file from the command line, or else the first example."""
    asked_for = example_in_address()
    study = with_address(example(asked_for or FIRST_EXAMPLE))
    session = Session(StudyWithFiles(study), tab=TabLink(is_arriving=arriving))
    admit(session, st.query_params.get("token", ""))
    if not asked_for:
        session.draft = session.from_command_line
    SESSIONS[session.tab.key] = session
    return session
