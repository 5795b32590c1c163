"""What the server does as it starts, and as it stops."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import streamlit as st

from . import launch, session_sweep, transfers
from .memory_budget import default_limit
from .supervisor import ServerSupervisor


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """Get the server ready for its first visitor, and supervise files and sweep for as long as it runs."""
    launch.announce_once()
    import_module("scipy.special")  # or the first click on Choose would wait for it
    gc.freeze()  # no visitor has come, and a collection need not go through the imported modules
    supervisor = ServerSupervisor(launch.memory_limit or default_limit(is_shared=False), transfers.held_bytes)
    sweeping = asyncio.create_task(session_sweep.sweep_forever())
    with supervisor.in_charge():
        yield
    sweeping.cancel()
