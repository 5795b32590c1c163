"""Cutline's own components: live views and sections. `static/streamlit_components.js` is their other half."""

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
from cutline.live import live_data
from cutline.report.section_html import as_html
from cutline.study.flat_rule import from_plain
from cutline.study.score_rule import Candidate

from .picture_requests import PictureRequest, Printer, section_picture
from .widgets import queueing_callback

T = TypeVar("T")


def mount(name: str, key: str, data: object, **callbacks: Callable[[], object]) -> None:
    """Put on the page the component that `streamlit_components.js` exports under this name."""
    # Inline code runs from a blob address, so it can only import by an absolute one.
    module = f"location.origin + {json.dumps(static_path() + '/streamlit_components.js')}"
    # No top-level await: WebKit hands such a module to its second importer before it has finished.
    shim = f"const loading = import({module});\nexport default async (given) => (await loading).{name}(given);"
    component: Callable[..., object] = st.components.v2.component(f"cutline_{name}", js=shim, isolate_styles=False)
    component(key=key, data=data, **callbacks)


def _trigger_callback(key: str, trigger: str, action: Callable[[Any], object]) -> Callable[[], None]:
    """The callback for a component's trigger. `action` takes the value that was sent."""

    def act(sent: object) -> None:
        if sent is not None:
            action(sent)

    return queueing_callback((key, trigger), act, lambda: [st.session_state[key].get(trigger)])


def _decode_or_refuse(value: object, kind: type[T]) -> T | None:
    """What the browser sent, as this type. If it is refused, the page says so and the analysis stays as it was."""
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
    printer: Printer | None = None,
    on_charts: Callable[[list[str]], object] | None = None,
) -> None:
    """Show a view from `cutline.live`, in which rules can be dragged.

    Args:
        name: What tells it from any other live view on the page.
        view: The view's data, as JSON.
        settings: The rule of each score in the view.
        on_move: Takes a score's place and its new rule, on release or, with `eager`, all through a drag.
        on_cell: Takes the cell of the confusion matrix that was clicked.
        on_ask: Takes the kind of rule that is wanted, and its column.
        printer: Draws the pictures that are downloaded. Without one, the browser draws its own.
        on_charts: Takes the names of the further charts that are ticked.
    """
    view_id = f"{hash(view):x}"
    st.session_state[f"mover-{name}"] = (view_id, on_move)

    link_key = f"unseen-link-{name}"
    link = {
        "name": name,
        "id": view_id,
        "settings": settings,
        "seen": visitor.current().tab.last_heard,
        "lists": bool(on_cell),
        "eager": eager,
        "asks": bool(on_ask),
        "prints": bool(printer),
    }
    triggers = {}
    if on_cell:
        triggers["on_cell_change"] = _trigger_callback(link_key, "cell", on_cell)
    if on_ask:
        triggers["on_ask_change"] = _trigger_callback(link_key, "ask", lambda sent: on_ask(list(map(str, sent))[:2]))
    if on_charts:
        triggers["on_charts_change"] = _trigger_callback(
            link_key, "charts", lambda sent: on_charts(list(map(str, sent)))
        )
    if printer:
        triggers["on_picture_change"] = _picture_callback(link_key, printer)
    # Streamlit sends a component all its data whenever any of it changes, so the rules go by a second, small one.
    mount("link", link_key, {"json": live_data.to_json(link)}, **triggers)
    mount("view", f"view-{name}", {"name": name, "id": view_id, "json": view})


def receive_move(name: str, view_id: str, place: int, sent_rule: object) -> None:
    """Pass a move to its live view's `on_move`, unless another view has since taken that one's place.

    A move comes by the tab's line, since a view's own messages go when its page does.
    """
    shown_id, on_move = st.session_state.get(f"mover-{name}", (None, None))
    if shown_id != view_id:
        return
    rule = _decode_or_refuse(sent_rule, m.Rule)  # type: ignore[type-abstract]
    if rule:
        on_move(place, rule)


def _picture_callback(key: str, printer: Printer) -> Callable[[], None]:
    return _trigger_callback(key, "picture", partial(_queue_pictures, printer))


def _queue_pictures(printer: Printer, sent: object) -> None:
    """Queue a download for each new request. The browser sends its recent ones together, each under its own id."""
    try:
        requests = msgspec.convert(sent, dict[str, PictureRequest])
    except msgspec.ValidationError:
        return
    session = visitor.current()
    for request_id, request in requests.items():
        if request_id not in session.picture_ids:
            session.picture_ids.add(request_id)
            session.downloads[f"{request.title}{request.cases}.{request.format}"] = partial(printer, request)


def show(section: Section, on_pick: Callable[[Candidate], object] | None = None, action: str = "Use") -> None:
    """Show a section. With `on_pick`, its rows and points that offer a rule can be picked, by a button for `action`.

    The sections on one page must differ in `name`.
    """
    key = f"section-{section.name}"

    def read_pick() -> tuple[Candidate | None, str | None]:
        sent = st.session_state[key].get("candidate")
        candidate = _decode_or_refuse(json.loads(sent), Candidate) if sent else None
        row_name = next((name for name, offer in _offers(section) if offer == candidate), None)
        return candidate, row_name

    def pick(candidate: Candidate | None, row_name: str | None) -> None:
        if on_pick and candidate:
            on_pick(as_now_offered(section, candidate, row_name))

    mount(
        "section",
        key,
        {"html": as_html(section, action if on_pick else ""), "prints": True},
        on_candidate_change=queueing_callback((key, "candidate"), pick, read_pick),
        on_picture_change=_picture_callback(key, partial(section_picture, section)),
    )


def _offers(section: Section) -> list[tuple[str, Candidate]]:
    """The rules that a section's rows offer, each after its row's first cell."""
    offers = []
    for part in section.parts:
        if isinstance(part, Grid):
            offers += [(str(row.cells[0]), row.candidate) for row in part.rows if row.candidate]
    return offers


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
    """Show a section whose tables are cut short, and so have no CSV button."""
    mount("section", "section-excerpt", {"html": f"<div data-excerpt>{as_html(section)}</div>"})
