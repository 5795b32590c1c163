"""Streamlit's widgets as Cutline uses them: a user's text never meets Markdown, and no action is out of date.

Every control is a `button`, a `submit_button`, a `bound` widget or a `field`. Their actions go through `inputs.py`.
"""

import html
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from threading import Thread
from typing import Any, Literal

import streamlit as st

from cutline import metrics as m
from cutline.dashboard.session import visitor
from cutline.words import exact, shortened

from .input_queue import Input


def say(text: str, tone: Literal["plain", "lead", "quiet", "caution", "error"] = "plain") -> None:
    role = ' role="alert"' if tone == "error" else ""
    st.html(f'<p class="cutline-text {tone}"{role}>{html.escape(text)}</p>')


def verbatim(text: str) -> str:
    """A user's text for a label, as a code span. Escaping is not enough: Streamlit still makes links and icons."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"\u200b{fence} {' '.join(shortened(text, 60).replace(':material/', ':material /').split())} {fence}"


def callback(
    control: Hashable,
    action: Callable[..., object],
    read: Callable[[], Sequence[object]] = tuple,
    is_press: bool = True,
) -> Callable[[], None]:
    """The Streamlit callback of a control that is about to be drawn. It queues `action`, with the values from `read`.

    If an input has been waiting for this control, it gets this action, and the run begins again.
    """
    state = visitor.current()
    if state.inputs.is_next(control):
        st.empty()  # if a newer message has overtaken this run, Streamlit ends it here
        state.later(state.inputs.take_with(action))
        st.rerun()
    arrival = Input(control, action, read, is_press, state.inputs.revision, bool(state.error))
    return lambda: state.inputs.arrived.append(arrival)


def finish_inputs() -> None:
    """At the end of a page, deal with an input whose control was not drawn again."""
    state = visitor.current()
    if state.inputs.waiting:
        st.empty()  # as in `callback`
        job = state.inputs.take_undrawn()
        if job:
            state.later(job)
        st.rerun()


def button(label: str, action: Callable[..., object], *arguments: object, **options: Any) -> None:
    """A button that calls `action(*arguments)` at the top of the next run, where bad input becomes a message."""
    if options.get("disabled"):
        st.button(label, **options)
        return
    control = (label, options.get("key"))
    st.button(label, on_click=callback(control, partial(action, *arguments)), **options)


def submit_button(label: str, action: Callable[..., object], keys: Sequence[str], **options: Any) -> None:
    """A form's button. `action` takes the values of the widgets with these `keys`."""
    on_click = callback(label, action, lambda: [st.session_state[key] for key in keys])
    st.form_submit_button(label, on_click=on_click, **options)


def bound(
    widget: Callable[..., Any], label: str, key: str, current: object, apply: Callable[[Any], object], **options: Any
) -> None:
    """A widget that shows a value of the analysis and applies each change to it, so the two cannot drift apart."""
    state = visitor.current()
    half_typed = _half_typed(key)
    if half_typed not in (None, current):
        state.later(partial(apply, half_typed))
        st.rerun()
    on_change = callback(key, apply, lambda: [st.session_state[key]], is_press=False)
    if not state.inputs.is_waiting(key):
        st.session_state[key] = current
    widget(label, key=key, on_change=on_change, **options)


def field(widget: Callable[..., Any], label: str, key: str, **options: Any) -> Any:
    """The value of a widget that is no part of the analysis. It outlasts a reload and a restart.

    It also outlasts leaving the page, unless `persist_state` is None.
    """
    return form_field(widget, label, key, on_change=visitor.current().inputs.note_change, **options)


def form_field(widget: Callable[..., Any], label: str, key: str, **options: Any) -> Any:
    """A `field` in a form, where Streamlit allows no callback. Name its key in the form's `submit_button`."""
    visitor.current().fields.add(key)
    half_typed = _half_typed(key)
    if half_typed is not None:
        st.session_state[key] = half_typed
    options.setdefault("persist_state", "session")
    return widget(label, key=key, **options)


def _half_typed(key: str) -> str | None:
    """The text that stood in a box, not yet entered, when its tab was reloaded or lost its session."""
    css_class = "st-key-" + re.sub(r"[^a-zA-Z0-9_-]", "-", key.strip())
    return visitor.current().half_typed.pop(css_class, None)


def tabs(name: str, labels: list[str]) -> str:
    """Like tabs, but only the chosen view is run."""
    options = {"options": labels, "default": labels[0], "required": True, "label_visibility": "collapsed"}
    chosen: str | None = field(st.segmented_control, "View", f"views-{name}", **options)
    return chosen or labels[0]


def typed_number(text: str, label: str, least: float, most: float) -> float:
    """Streamlit's own number box drops a typed comma in an English browser, which makes 25 of 2,5."""
    plain = text.strip().removesuffix("%").strip()
    if not (re.fullmatch(r"\d*[.,]?\d+", plain) and not re.fullmatch(r"[1-9]\d*,\d{3}", plain)):
        raise m.InputError(f"Type a plain number in “{label}”, such as 5 or 2.5.")
    if not least <= (value := float(plain.replace(",", "."))) <= most:
        raise m.InputError(f"“{label}” must be from {exact(least)} to {exact(most)}.")
    return value


@contextmanager
def explained() -> Iterator[None]:
    """Bad input ends this part of the page with its message, and the rest goes on."""
    try:
        yield
    except m.InputError as error:
        say(error.message, "error")


@cache
def prepare(module: str) -> None:
    """Import a slow library beside the page, before the click that needs it."""
    Thread(target=import_module, args=[module], daemon=True).start()
