"""Downloads are prepared in turn, after the page is drawn. A click or a change of page in the meantime loses none."""

import secrets
from collections.abc import Callable
from typing import Any

import streamlit as st

from cutline import metrics as m
from cutline.dashboard.session import visitor
from cutline.files.file_formats import DataFile

from . import components
from .widgets import button, explained

MOST_UNFETCHED = 5


def ask(name: str, content: Callable[[], bytes | None]) -> None:
    visitor.current().downloads[name] = content


def download_button(label: str, name: str, content: Callable[[], bytes], **options: Any) -> None:
    """A button that sends a file to this visitor only. Streamlit's own gives it an address that anyone can fetch."""
    button(label, lambda: ask(name, content), **options)


def deliver() -> None:
    """Prepare each download that was asked for, and tell the tab to fetch it.

    The file goes by the tab's own line, since a large one would take several times as long inside a page.
    """
    state = visitor.current()
    for handle, file in list(state.outbox.items()):
        _announce(handle, file.name)
    for name, content in list(state.downloads.items()):
        with explained():
            _prepare(name, content)


def _prepare(name: str, content: Callable[[], bytes | None]) -> None:
    state = visitor.current()
    try:
        m.report_progress(0.0, "Preparing the download")
        data = content()
    except Exception:  # or it would fail again at every run
        state.downloads.pop(name, None)
        raise
    st.empty()  # an overtaken run ends here, and leaves the download to the run that can still tell the tab
    state.downloads.pop(name, None)
    if data:
        handle = secrets.token_hex()
        state.outbox[handle] = DataFile(name, data)
        state.outbox = dict(list(state.outbox.items())[-MOST_UNFETCHED:])
        _announce(handle, name)


def _announce(handle: str, name: str) -> None:
    components.mount("download", f"unseen-download-{secrets.token_hex(8)}", {"handle": handle, "name": name})
