"""Where a file is ambiguous, the question that settles it."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from cutline import metrics as m
from cutline.reading.numerals import DecimalQuestion
from cutline.reading.outcomes import Outcome, OutcomeQuestion
from cutline.reading.scores import OrderQuestion, Score

from .widgets import say, verbatim

_MEANINGS = ("Event", "Non-event", "Leave out")


def ask(
    question: m.InputError,
    outcome: Outcome,
    score: Score,
    set_outcome: Callable[[Outcome], None],
    set_score: Callable[[Score], None],
) -> None:
    is_question = isinstance(question, OutcomeQuestion | OrderQuestion | DecimalQuestion)
    with st.container(border=is_question):
        say(question.message, "lead" if is_question else "error")
        if isinstance(question, OutcomeQuestion):
            _outcomes(outcome.column, question.values, set_outcome)
        elif isinstance(question, OrderQuestion):
            order = st.multiselect(
                "Pick the words one by one, lowest first", question.words, key=f"order-{score.column}", select_all=False
            )
            rest = tuple(word for word in question.words if word not in order)
            label = "Use this order" + (", and leave out the rest" if rest and len(order) > 1 else "")
            ordered = replace(score, order=tuple(order), missing=score.missing + rest)
            st.button(label, type="primary", disabled=len(order) < 2, on_click=set_score, args=[ordered])
        elif isinstance(question, DecimalQuestion):
            with st.container(horizontal=True):
                st.button(
                    "Point: 1,234 is over a thousand and 1.234 is near one",
                    on_click=set_score,
                    args=[replace(score, decimal="point")],
                )
                st.button(
                    "Comma: 1,234 is near one and 1.234 is over a thousand",
                    on_click=set_score,
                    args=[replace(score, decimal="comma")],
                )
        elif score.probability:
            st.button("It is not a probability", on_click=set_score, args=[replace(score, probability=False)])


def _outcomes(column: str, values: list[str], set_outcome: Callable[[Outcome], None]) -> None:
    if len(values) == 2:
        with st.container(horizontal=True):
            for one, other in (values, values[::-1]):
                st.button(
                    f"{verbatim(one)} is the event",
                    type="primary",
                    on_click=set_outcome,
                    args=[Outcome(column, (one,), (other,))],
                )
        return
    with st.container(horizontal=True, gap="medium"):
        given = {
            value: st.segmented_control(verbatim(value), _MEANINGS, key=f"meaning-{column}-{value}") for value in values
        }
    event, non_event, leave_out = (tuple(value for value in values if given[value] == meaning) for meaning in _MEANINGS)
    ready = all(given.values()) and event and non_event
    st.button(
        "Use these meanings",
        type="primary",
        disabled=not ready,
        on_click=set_outcome,
        args=[Outcome(column, event, non_event, leave_out)],
    )
