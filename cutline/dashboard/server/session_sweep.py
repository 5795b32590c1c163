"""The one place that reaches into Streamlit: to forget a visitor who has left, and give the memory back."""

import asyncio
import gc
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.state import SessionState

from . import machine_memory

SWEEP_SECONDS = 5
# Set if a page has run since the last garbage collection, so that replaced data may be waiting for one.
page_has_run = threading.Event()

_logger = logging.getLogger(__name__)


async def sweep_forever() -> None:
    """Every few seconds, empty the sessions of the visitors who have left, and collect garbage.

    Streamlit stops listing a session once it is too late to reconnect, but holds on to it until other visitors come.
    """
    known: set[AppSession] = set()
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        with _failure_logged():
            listed = _listed_sessions()
            departed = known - listed
            known = listed
            _sweep(departed)


def _listed_sessions() -> set[AppSession]:
    return {info.session for info in Runtime.instance()._session_mgr.list_sessions()}


def _sweep(departed: set[AppSession]) -> None:
    for session in departed:
        _empty(session)
    if departed:
        machine_memory.give_back()
    elif page_has_run.is_set():
        page_has_run.clear()
        gc.collect()


def _empty(session: AppSession) -> None:
    """Drop all that a session holds. Each step is taken even if another fails, so that no patient data stay."""
    with _failure_logged():
        session.shutdown()
    with _failure_logged():
        SessionState.__init__(session.session_state)  # `clear` keeps the widgets' callbacks, and the data in them
    with _failure_logged():
        session._fragment_storage.clear()  # an open dialog's arguments


@contextmanager
def _failure_logged() -> Iterator[None]:
    """Log an exception and go on. Only its type is logged, since its message could quote a patient's data."""
    try:
        yield
    except Exception as error:
        _logger.error("A step in clearing closed sessions failed with %s. The clearing goes on.", type(error).__name__)
