"""Downloads are prepared in turn, after the page is drawn. A click or a change of page in the meantime loses none."""

import secrets
from collections.abc import Callable
from typing import Any

from cutline import metrics as m
from cutline.dashboard.session import visitor
from cutline.files.file_formats import DataFile

from . import components
from .widgets import button, end_run_if_overtaken, explained

MOST_UNFETCHED = 5


def queue(name: str, make_content: Callable[[], bytes | None]) -> None:
    """Ask for a file to be made and sent by the next `deliver`. If it has no content, nothing is sent."""
    visitor.current().downloads[name] = make_content


def download_button(label: str, name: str, make_content: Callable[[], bytes], **options: Any) -> None:
    """A button that sends a file to this visitor only. Streamlit's own gives it an address that anyone can fetch."""
    button(label, queue, name, make_content, **options)


def deliver() -> None:
    """Prepare each download that was asked for, and tell the tab to fetch it.

    The file goes by the tab's own line, since a large one would take several times as long inside a page.
    """
    session = visitor.current()
    for handle, file in list(session.tab.outbox.items()):
        _tell_tab_to_fetch(handle, file.name)
    for name, make_content in list(session.downloads.items()):
        with explained():
            _prepare(name, make_content)


def _prepare(name: str, make_content: Callable[[], bytes | None]) -> None:
    session = visitor.current()
    try:
        m.report_progress(0.0, "Preparing the download")
        content = make_content()
    except Exception:
        session.downloads.pop(name, None)  # or it would fail again at every run
        raise
    end_run_if_overtaken()  # which leaves the download to the run that can still tell the tab
    session.downloads.pop(name, None)
    if content:
        handle = secrets.token_hex()
        tab = session.tab
        tab.outbox[handle] = DataFile(name, content)
        tab.outbox = dict(list(tab.outbox.items())[-MOST_UNFETCHED:])
        _tell_tab_to_fetch(handle, name)


def _tell_tab_to_fetch(handle: str, name: str) -> None:
    components.mount("download", f"unseen-download-{secrets.token_hex(8)}", {"handle": handle, "name": name})
