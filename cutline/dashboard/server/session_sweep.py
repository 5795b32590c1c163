"""The one place that reaches into Streamlit: to forget a visitor who has left, and give the memory back."""

import asyncio
import ctypes
import gc
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import pyarrow as pa
import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.state import SessionState

from . import launch

SWEEP_SECONDS = 5
has_run = threading.Event()  # since the last collection, so that replaced data may be waiting for one


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    launch.announce_once()
    import_module("scipy.special")  # or the first click on Choose would wait for it
    gc.freeze()  # no visitor has come, and a collection need not go through the imported modules
    sweeping = asyncio.create_task(_sweep())
    yield
    sweeping.cancel()


async def _sweep() -> None:
    """Streamlit stops listing a session once it is too late to reconnect, but holds on to it until other visitors
    come. So its state is emptied here.
    """
    known: set[AppSession] = set()
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        listed = {info.session for info in Runtime.instance()._session_mgr.list_sessions()}
        for session in known - listed:
            session.shutdown()
            SessionState.__init__(session.session_state)  # `clear` keeps the widgets' callbacks, and the data in them
            session._fragment_storage.clear()  # an open dialog's arguments
        if known - listed:
            _give_back_memory()
        elif has_run.is_set():
            has_run.clear()
            gc.collect()
        known = listed


def _give_back_memory() -> None:
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
