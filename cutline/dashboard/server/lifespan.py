"""What the server does as it starts, and as it stops."""

import asyncio
import gc
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from importlib import import_module

import streamlit as st

from cutline.analyses.performance.answer import answer_view
from cutline.examples import FIRST_EXAMPLE, example
from cutline.live.rule_view import view_and_setting
from cutline.report.section_html import as_html
from cutline.tables.arrow_arrays import use_system_allocator

from . import launch, session_sweep, transfers
from .memory_budget import default_limit
from .supervisor import ServerSupervisor


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """Get the server ready for its first visitor, and supervise files and sweep for as long as it runs."""
    use_system_allocator()
    launch.announce_once()
    gc.freeze()  # no visitor has come, and a collection need not go through the imported modules
    threading.Thread(target=_rehearse_first_page, daemon=True).start()
    supervisor = ServerSupervisor(launch.memory_limit or default_limit(is_shared=False), transfers.held_bytes)
    sweeping = asyncio.create_task(session_sweep.sweep_forever())
    with supervisor.in_charge():
        yield
    sweeping.cancel()


def _rehearse_first_page() -> None:
    """Load, while the browser starts, the libraries, templates and formulas that the first visitor would wait for."""
    study = example(FIRST_EXAMPLE)
    as_html(answer_view(study))
    view_and_setting(study)
    answer_view(replace(study, resampled=True))
    import_module("scipy.special")  # for Choose
