"""Streamlit's widgets as Cutline uses them: a user's text never meets Markdown, and no action is out of date.

Every control is a `button`, a `submit_button`, a `bound` widget or a `field`. Actions go through `input_queue.py`.
"""

import html
import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Literal

import streamlit as st

from cutline import metrics as m
from cutline.dashboard.session import visitor
from cutline.words import exact, shortened

from .input_queue import ControlInput

_MOST_LABEL_CHARACTERS = 60
_ZERO_WIDTH_SPACE = "\u200b"


def say(text: str, tone: Literal["plain", "lead", "quiet", "caution", "error"] = "plain") -> None:
    """Put a paragraph on the page, as text and never as Markdown."""
    role = ' role="alert"' if tone == "error" else ""
    st.html(f'<p class="cutline-text {tone}"{role}>{html.escape(text)}</p>')


def verbatim(text: str) -> str:
    """A user's text for a label, as a code span. Escaping is not enough: Streamlit still makes links and icons."""
    longest_backticks = max((len(run) for run in re.findall("`+", text)), default=0)
    fence = "`" * (longest_backticks + 1)
    without_icons = shortened(text, _MOST_LABEL_CHARACTERS).replace(":material/", ":material /")
    one_line = " ".join(without_icons.split())
    return f"{_ZERO_WIDTH_SPACE}{fence} {one_line} {fence}"


def with_quotation_verbatim(sentence: str) -> str:
    """A sentence for a label, with what stands in its quotation marks made `verbatim`, since that is a user's text."""
    return re.sub("“(.*)”", lambda quotation: f"“{verbatim(quotation[1])}”", sentence, flags=re.DOTALL)


def end_run_if_overtaken() -> None:
    """Let Streamlit end this run if a newer message has come. It looks for one whenever something is drawn."""
    st.empty()


def queueing_callback(
    control: Hashable,
    action: Callable[..., object],
    read: Callable[[], Sequence[object]] = tuple,
    is_press: bool = True,
) -> Callable[[], None]:
    """The Streamlit callback of a control that is about to be drawn. It queues `action`, with the values from `read`.

    If an input has been waiting for this control, it gets this action, and the run begins again.
    """
    session = visitor.current()
    if session.inputs.is_next(control):
        end_run_if_overtaken()
        session.later(session.inputs.take_with(action))
        st.rerun()
    arrival = ControlInput(
        control=control,
        action=action,
        read=read,
        is_press=is_press,
        revision=session.inputs.revision,
        under_error=bool(session.error),
    )
    return lambda: session.inputs.arrived.append(arrival)


def finish_inputs() -> None:
    """At the end of a page, deal with an input whose control was not drawn again."""
    session = visitor.current()
    if session.inputs.waiting:
        end_run_if_overtaken()
        job = session.inputs.take_undrawn()
        if job:
            session.later(job)
        st.rerun()


def button(label: str, action: Callable[..., object], *arguments: object, **options: Any) -> None:
    """A button that calls `action(*arguments)` at the top of the next run, where bad input becomes a message."""
    if options.get("disabled"):
        st.button(label, **options)
        return
    control = (label, options.get("key"))
    st.button(label, on_click=queueing_callback(control, partial(action, *arguments)), **options)


def submit_button(label: str, action: Callable[..., object], keys: Sequence[str], **options: Any) -> None:
    """A form's button. `action` takes the values of the widgets with these `keys`."""
    on_click = queueing_callback(label, action, lambda: [st.session_state[key] for key in keys])
    st.form_submit_button(label, on_click=on_click, **options)


def bound(
    widget: Callable[..., Any], label: str, key: str, current: object, apply: Callable[[Any], object], **options: Any
) -> None:
    """A widget that shows a value of the analysis and applies each change to it, so the two cannot drift apart."""
    session = visitor.current()
    half_typed = _take_half_typed(key)
    if half_typed not in (None, current):
        session.later(partial(apply, half_typed))
        st.rerun()
    on_change = queueing_callback(key, apply, lambda: [st.session_state[key]], is_press=False)
    if not session.inputs.is_waiting(key):
        st.session_state[key] = current
    widget(label, key=key, on_change=on_change, **options)


def field(widget: Callable[..., Any], label: str, key: str, **options: Any) -> Any:
    """Draw a widget that is no part of the analysis, and return its value, which outlasts a reload and a restart.

    The value also outlasts leaving the page, unless `persist_state` is None.
    """
    return form_field(widget, label, key, on_change=visitor.current().inputs.note_change, **options)


def form_field(widget: Callable[..., Any], label: str, key: str, **options: Any) -> Any:
    """A `field` in a form, where Streamlit allows no callback. Name its key in the form's `submit_button`."""
    visitor.current().tab.field_keys.add(key)
    half_typed = _take_half_typed(key)
    if half_typed is not None:
        st.session_state[key] = half_typed
    options.setdefault("persist_state", "session")
    return widget(label, key=key, **options)


def _take_half_typed(key: str) -> str | None:
    """The text that stood in a box, not yet entered, when its tab was reloaded or lost its session."""
    css_class = "st-key-" + re.sub(r"[^a-zA-Z0-9_-]", "-", key.strip())
    return visitor.current().tab.half_typed.pop(css_class, None)


def typed_number(text: str, label: str, least: float, most: float) -> float:
    """The number in the text box with this label, which may have a decimal comma or a percent sign.

    Streamlit's own number box drops a typed comma in an English browser, which makes 25 of 2,5.
    """
    digits = text.strip().removesuffix("%").strip()
    is_number = re.fullmatch(r"\d*[.,]?\d+", digits)
    could_be_thousands = re.fullmatch(r"[1-9]\d*,\d{3}", digits)
    if not is_number or could_be_thousands:
        raise m.InputError(f"Type a plain number in “{label}”, such as 5 or 2.5.")
    number = float(digits.replace(",", "."))
    if not least <= number <= most:
        raise m.InputError(f"“{label}” must be from {exact(least)} to {exact(most)}.")
    return number


@contextmanager
def explained() -> Iterator[None]:
    """Let bad input end this part of the page with its message, while the rest goes on."""
    try:
        yield
    except m.InputError as error:
        say(error.message, "error")
