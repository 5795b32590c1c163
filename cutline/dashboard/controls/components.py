"""Cutline's own components. `static/components.js` is their other half."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import msgspec
import streamlit as st

from cutline import metrics as m
from cutline.dashboard.server.web_routes import static_path
from cutline.dashboard.session import visitor
from cutline.document.blocks import Grid, Section
from cutline.live import live_data as live
from cutline.report.section_html import as_html
from cutline.study.flat_rule import from_plain
from cutline.study.rules import Candidate

from . import picture_requests
from .widgets import callback

T = TypeVar("T")


def mount(name: str, key: str, data: object, **callbacks: Callable[[], object]) -> None:
    """Inline code runs from a blob address, so it can only import by an absolute one."""
    module = f"location.origin + {json.dumps(static_path() + '/components.js')}"
    # No top-level await: WebKit hands such a module to its second importer before it has finished.
    shim = f"const loading = import({module});\nexport default async (given) => (await loading).{name}(given);"
    component: Callable[..., object] = st.components.v2.component(f"cutline_{name}", js=shim, isolate_styles=False)
    component(key=key, data=data, **callbacks)


def on_trigger(key: str, name: str, action: Callable[[Any], object]) -> Callable[[], None]:
    """The callback for a component's trigger. `action` takes the value that was sent."""

    def act(sent: object) -> None:
        if sent is not None:
            action(sent)

    return callback((key, name), act, lambda: [st.session_state[key].get(name)])


def _received(value: object, kind: type[T]) -> T | None:
    """What the browser sent. If it is refused, the page says so and the analysis stays as it was."""
    try:
        return from_plain(value, kind)
    except msgspec.ValidationError as error:
        cause = error.__cause__
        message = cause.message if isinstance(cause, m.InputError) else "Cutline cannot use that value."

    def refuse() -> None:
        raise m.InputError(f"The rule is unchanged. {message}")

    visitor.current().later(refuse)
    return None


def live_view(
    name: str,
    view: str,
    settings: Sequence[object],
    on_move: Callable[[int, m.Rule], object],
    on_cell: Callable[[str], object] | None = None,
    eager: bool = False,
    on_ask: Callable[[list[str]], object] | None = None,
    printer: picture_requests.Printer | None = None,
) -> None:
    """A view from `cutline.live`, with a setting for each score. `on_move` hears of a drag on release or, with `eager`,
    all through it. Without a `printer`, the browser draws its own downloads.
    `on_ask` hears which kind of rule is wanted, and with which column.

    Streamlit sends a component all its data whenever any of it changes, so the rules go by a second, small one.
    """
    identity, key = f"{hash(view):x}", f"unseen-link-{name}"
    st.session_state[f"mover-{name}"] = (identity, on_move)

    link = {
        "name": name,
        "id": identity,
        "settings": settings,
        "seen": visitor.current().heard,
        "lists": bool(on_cell),
        "eager": eager,
        "asks": bool(on_ask),
        "prints": bool(printer),
    }
    triggers = {}
    if on_cell:
        triggers["on_cell_change"] = on_trigger(key, "cell", on_cell)
    if on_ask:
        triggers["on_ask_change"] = on_trigger(key, "ask", lambda wanted: on_ask(list(map(str, wanted))[:2]))
    if printer:
        triggers["on_picture_change"] = on_trigger(key, "picture", partial(_ask_for_picture, printer))
    mount("link", key, {"json": live.to_json(link)}, **triggers)
    mount("view", f"view-{name}", {"name": name, "id": identity, "json": view})


def _ask_for_picture(printer: picture_requests.Printer, sent: object) -> None:
    """Queue each wish that is new. The browser sends its recent ones together, each under an id of its own."""
    try:
        wishes = msgspec.convert(sent, dict[str, picture_requests.Wish])
    except msgspec.ValidationError:
        return
    state = visitor.current()
    for wish_id, wish in wishes.items():
        if wish_id not in state.wishes_heard:
            state.wishes_heard.add(wish_id)
            state.downloads[f"{wish.title}.{wish.format}"] = partial(printer, wish)


def moved(name: str, identity: str, place: int, sent: object) -> None:
    """A move in a live view. It comes by the tab's line, since a view's own messages go when its page does."""
    shown, on_move = st.session_state.get(f"mover-{name}", (None, None))
    if shown == identity and (rule := _received(sent, m.Rule)):  # type: ignore[type-abstract]
        on_move(place, rule)


def show(section: Section, on_pick: Callable[[Candidate], object] | None = None, action: str = "Use") -> None:
    """A section. With `on_pick`, its rows and points that offer a rule can be picked."""
    key = f"section-{section.title}"

    def read_pick() -> tuple[Candidate | None, str | None]:
        sent = st.session_state[key].get("candidate")
        candidate = _received(json.loads(sent), Candidate) if sent else None
        return candidate, next((name for name, offer in _offers(section) if offer == candidate), None)

    def pick(candidate: Candidate | None, row_name: str | None) -> None:
        if on_pick and candidate:
            on_pick(as_now_offered(section, candidate, row_name))

    mount(
        "section",
        key,
        {"html": as_html(section, action if on_pick else ""), "prints": True},
        on_candidate_change=callback((key, "candidate"), pick, read_pick),
        on_picture_change=on_trigger(
            key, "picture", partial(_ask_for_picture, partial(picture_requests.of_section, section))
        ),
    )


def _offers(section: Section) -> list[tuple[str, Candidate]]:
    """The rules that a section's rows offer, each with its row's first cell."""
    grids = [part for part in section.parts if isinstance(part, Grid)]
    return [(str(row.cells[0]), row.candidate) for grid in grids for row in grid.rows if row.candidate]


def as_now_offered(section: Section, clicked: Candidate, row_name: str | None) -> Candidate:
    """The rule of the row that was clicked. A value typed just before the click may have changed it."""
    offers = _offers(section)
    if any(offer == replace(clicked, listing="") for _, offer in offers):
        return clicked
    same_row = [offer for name, offer in offers if name == row_name or len(offers) == 1]
    if len(same_row) != 1:
        raise m.InputError("The table changed as you clicked it, so the rule is unchanged. Pick a row again.")
    return replace(same_row[0], listing=clicked.listing)


def show_excerpt(section: Section) -> None:
    """A section whose tables are cut short, and so have no CSV button."""
    mount("section", f"section-{section.title}", {"html": f"<div data-excerpt>{as_html(section)}</div>"})
