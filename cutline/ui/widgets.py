"""Small helpers for Streamlit's widgets. Most of them exist so that a user's text never meets Markdown."""

import html
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from threading import Thread
from typing import Any, Literal

import streamlit as st

from cutline import metrics as m
from cutline.words import exact, shortened


def say(text: str, tone: Literal["plain", "lead", "quiet", "caution", "error"] = "plain") -> None:
    role = ' role="alert"' if tone == "error" else ""
    st.html(f'<p class="cutline-text {tone}"{role}>{html.escape(text)}</p>')


def verbatim(text: str) -> str:
    """A user's text for a label, as a code span. Escaping is not enough: Streamlit still makes links and icons."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"\u200b{fence} {' '.join(shortened(text, 60).replace(':material/', ':material /').split())} {fence}"


def bound(
    widget: Callable[..., Any], label: str, key: str, current: object, apply: Callable[[Any], object], **options: Any
) -> None:
    """A widget that shows a value of the analysis and applies each change to it, so the two cannot drift apart."""
    st.session_state[key] = current
    widget(label, key=key, on_change=lambda: apply(st.session_state[key]), **options)


def tabs(name: str, labels: list[str]) -> str:
    """Like tabs, but only the chosen view is run."""
    chosen = st.segmented_control(
        "View",
        labels,
        default=labels[0],
        required=True,
        key=f"views-{name}",
        persist_state="session",
        label_visibility="collapsed",
    )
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
