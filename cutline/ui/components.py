"""Cutline's own components. `static/components.js` is their other half."""

import json
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import msgspec
import streamlit as st

from cutline import metrics as m
from cutline.export.markup import as_html
from cutline.live import data as live
from cutline.sections.blocks import Section
from cutline.study.rules import Candidate

from . import pictures, session
from .server import static_path

T = TypeVar("T")


def mount(name: str, key: str, data: object, **callbacks: Callable[[], object]) -> None:
    """Inline code runs from a blob address, so it can only import by an absolute one."""
    module = f"location.origin + {json.dumps(static_path() + '/components.js')}"
    # No top-level await: WebKit hands such a module to its second importer before it has finished.
    shim = f"const loading = import({module});\nexport default async (given) => (await loading).{name}(given);"
    component: Callable[..., object] = st.components.v2.component(f"cutline_{name}", js=shim, isolate_styles=False)
    component(key=key, data=data, **callbacks)


def _received(value: object, kind: type[T]) -> T | None:
    """What the browser sent. If it is refused, the page says so and the analysis stays as it was."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        cause = error.__cause__
        message = cause.message if isinstance(cause, m.InputError) else "Cutline cannot use that value."

    def refuse() -> None:
        raise m.InputError(f"The rule is unchanged. {message}")

    session.current().later(refuse)
    return None


def live_view(
    name: str,
    view: str,
    settings: Sequence[object],
    on_move: Callable[[int, m.Rule], object],
    on_cell: Callable[[str], object] | None = None,
    eager: bool = False,
    on_ask: Callable[[list[str]], object] | None = None,
    printer: pictures.Printer | None = None,
) -> None:
    """A view from `cutline.live`, with a setting for each score. `on_move` hears of a drag on release or, with `eager`,
    all through it. Without a `printer`, the browser draws its own downloads.
    `on_ask` hears which kind of rule is wanted, and with which column.

    Streamlit sends a component all its data whenever any of it changes, so the rules go by a second, small one.
    """
    identity, key = f"{hash(view):x}", f"unseen-link-{name}"
    st.session_state[f"mover-{name}"] = (identity, on_move)

    def chose_cell() -> None:
        if on_cell and (cell := st.session_state[key].get("cell")):
            on_cell(cell)

    def asked() -> None:
        if on_ask and (wanted := st.session_state[key].get("ask")):
            on_ask(list(map(str, wanted))[:2])

    link = {
        "name": name,
        "id": identity,
        "settings": settings,
        "seen": session.current().heard,
        "lists": bool(on_cell),
        "eager": eager,
        "asks": bool(on_ask),
        "prints": bool(printer),
    }
    mount(
        "link",
        key,
        {"json": live.to_json(link)},
        on_cell_change=chose_cell,
        on_ask_change=asked,
        on_picture_change=partial(_wished, key),
    )
    mount("view", f"view-{name}", {"name": name, "id": identity, "json": view})
    if printer:
        _send_picture(key, printer)


def _wished(key: str) -> None:
    """The picture waits for the page to run, since a drag just before the click may yet change it."""
    st.session_state.wish = key, st.session_state[key].get("picture")


def _send_picture(key: str, printer: pictures.Printer) -> None:
    asker, sent = st.session_state.get("wish", ("", None))
    if asker == key and sent:
        with suppress(msgspec.ValidationError):
            wish = msgspec.convert(sent, pictures.Wish)
            if drawn := printer(wish):
                _send(f"{wish.title}.{wish.format}", drawn)
        del st.session_state.wish


def _send(name: str, content: bytes) -> None:
    """By the tab's own line, since a large file would take several times as long inside a page. Of those that were
    never fetched, only the last is kept.
    """
    state, handle = session.current(), secrets.token_hex()
    state.outbox = dict(list(state.outbox.items())[-1:]) | {handle: content}
    mount("download", f"unseen-download-{name}", {"handle": handle, "name": name})


def moved(name: str, identity: str, place: int, sent: object) -> None:
    """A move in a live view. It comes by the tab's line, since a view's own messages go when its page does."""
    shown, on_move = st.session_state.get(f"mover-{name}", (None, None))
    if shown == identity and (rule := _received(sent, m.Rule)):
        on_move(place, rule)


def show(section: Section, on_pick: Callable[[Candidate], object] | None = None, action: str = "Use") -> None:
    """A section. With `on_pick`, its rows and points that offer a rule can be picked."""
    key = f"section-{section.title}"

    def picked() -> None:
        sent = st.session_state[key].get("candidate")
        if on_pick and sent and (candidate := _received(json.loads(sent), Candidate)):
            on_pick(candidate)

    data = {"html": as_html(section, action if on_pick else ""), "prints": True}
    mount("section", key, data, on_candidate_change=picked, on_picture_change=partial(_wished, key))
    _send_picture(key, partial(pictures.of_section, section))


def show_excerpt(section: Section) -> None:
    """A section whose tables are cut short, and so have no CSV button."""
    mount("section", f"section-{section.title}", {"html": f"<div data-excerpt>{as_html(section)}</div>"})


def download_button(label: str, name: str, content: Callable[[], bytes], **options: Any) -> None:
    """Streamlit's own download gives the file an address that anyone can fetch. This sends it to this visitor only."""
    if st.button(label, **options):
        m.report_progress(0.0, "Preparing the download")
        _send(name, content())
