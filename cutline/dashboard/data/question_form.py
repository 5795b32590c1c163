"""Where a file is ambiguous, the question that settles it."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.cells.outcome_cells import Outcome, OutcomeQuestion
from cutline.cells.questions import Answer, Question
from cutline.cells.score_cells import OrderQuestion, Score
from cutline.dashboard.controls import page_header
from cutline.dashboard.controls.widgets import button, field, say, verbatim
from cutline.dashboard.session import visitor
from cutline.study import Study
from cutline.study.answers import answered

_EVENT, _COMPETING, _LEAVE_OUT = "Event", "Competing event", "Leave out"


def ask(
    question: m.InputError,
    outcome: Outcome,
    score: Score,
    set_outcome: Callable[[Outcome, tuple[str, ...]], None],
    set_score: Callable[[Score], None],
    cancel: Callable[[], None] | None = None,
    timed: bool = False,
) -> None:
    """`set_outcome` takes the competing events too. They are offered where the file may be `timed`."""
    is_question = isinstance(question, OutcomeQuestion | Question)
    with st.container(border=is_question):
        say(question.message, "lead" if is_question else "error")
        if isinstance(question, OutcomeQuestion):
            _outcomes(
                outcome.column,
                question.values,
                set_outcome,
                timed or bool({"time", "competing"} & {*question.settings}),
            )
        elif isinstance(question, OrderQuestion):
            order = field(
                st.multiselect,
                "Pick the words one by one, lowest first",
                f"order-{score.column}",
                options=question.words,
                select_all=False,
                persist_state=None,
            )
            rest = tuple(word for word in question.words if word not in order)
            label = "Use this order" + (", and leave out the rest" if rest and len(order) > 1 else "")
            ordered = replace(score, order=tuple(order), missing=score.missing + rest)
            button(label, set_score, ordered, type="primary", disabled=len(order) < 2)
        if isinstance(question, Question):
            with st.container(horizontal=True):
                for answer in question.answers:
                    button(_label(answer.words), _take, question, answer, question.column or score.column)
        if cancel:
            button("Cancel this change", cancel, type="tertiary", icon=":material/close:")


def _label(words: str) -> str:
    """What stands in quotation marks is the user's text."""
    parts = re.fullmatch("(.*?)“(.*)”(.*)", words, re.DOTALL)
    return f"{parts[1]}“{verbatim(parts[2])}”{parts[3]}" if parts else words


def _take(question: Question, answer: Answer, column: str) -> None:
    state = visitor.current()
    study = state.working.study if question.table is state.working.study.table else state.study
    changed = answered(study, answer.settings, column, question.table is study.second)
    if "outcome" in answer.settings and changed.analysis.selection.outcome.column == changed.score.column:
        changed = changed.on_score(study.analysis.selection.outcome.column)  # the two guesses were the wrong way round
    state.propose(changed)


def ask_about_compared(study: Study) -> bool:
    """Ask the first question that a compared score raises, if there is one."""
    for column in study.analysis.compared:
        score = study.analysis.score(column)
        try:
            study.cases_of(column)
        except Question as question:
            ask(
                question,
                study.analysis.selection.outcome,
                score,
                lambda *_: None,
                lambda given: visitor.current().propose(study.with_score(given)),
                partial(_stop_comparing, column),
            )
            return True
    return False


def _stop_comparing(column: str) -> None:
    page_header.change(
        lambda now: now.changed(compared=tuple(each for each in now.analysis.compared if each != column))
    )


def _outcomes(
    column: str, values: list[str], set_outcome: Callable[[Outcome, tuple[str, ...]], None], timed: bool
) -> None:
    if len(values) == 2:
        with st.container(horizontal=True):
            for one, other in (values, values[::-1]):
                button(
                    f"{verbatim(one)} is the event", set_outcome, Outcome(column, (one,), (other,)), (), type="primary"
                )
        return
    meanings = [_EVENT, *([_COMPETING, "No event seen"] if timed else ["Non-event"]), _LEAVE_OUT]
    if timed:
        say(
            "A competing event, such as a transplant, rules the event out. “No event seen” includes those who were "
            "still followed, or lost.",
            "quiet",
        )
    with st.container(horizontal=True, gap="medium"):
        given = {
            value: field(
                st.segmented_control, verbatim(value), f"meaning-{column}-{value}", options=meanings, persist_state=None
            )
            for value in values
        }
    event, competing, non_event, leave_out = (
        tuple(value for value in values if given[value] in those)
        for those in ([_EVENT], [_COMPETING], meanings[1:-1], [_LEAVE_OUT])
    )
    ready = all(given.values()) and event and non_event
    button(
        "Use these meanings",
        set_outcome,
        Outcome(column, event, non_event, leave_out),
        competing,
        type="primary",
        disabled=not ready,
    )
