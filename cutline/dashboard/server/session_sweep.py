"""The one place that reaches into Streamlit: to forget a visitor who has left, and give the memory back."""

import asyncio
import ctypes
import gc
import logging
import sys
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from importlib import import_module

import pyarrow as pa
import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.state import SessionState

from cutline.tables.arrow_arrays import use_system_allocator

from . import launch

SWEEP_SECONDS = 5
# Set if a page has run since the last garbage collection, so that replaced data may be waiting for one.
page_has_run = threading.Event()

_logger = logging.getLogger(__name__)


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """Get the server ready for its first visitor, and sweep for as long as it runs."""
    use_system_allocator()
    launch.announce_once()
    import_module("scipy.special")  # or the first click on Choose would wait for it
    gc.freeze()  # no visitor has come, and a collection need not go through the imported modules
    sweeping = asyncio.create_task(sweep_forever())
    yield
    sweeping.cancel()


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
        _give_back_memory()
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


def _give_back_memory() -> None:
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux":
        libc = ctypes.CDLL(None)
        if hasattr(libc, "malloc_trim"):
            libc.malloc_trim(0)
