"""Where a file is ambiguous, the question that settles it."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.cells.outcome_cells import Outcome, OutcomeQuestion
from cutline.cells.questions import Answer, Question
from cutline.cells.score_cells import OrderQuestion, Score
from cutline.dashboard.controls.study_edits import change
from cutline.dashboard.controls.widgets import button, field, say, verbatim, with_quotation_verbatim
from cutline.dashboard.session import visitor
from cutline.study import Study
from cutline.study.answers import with_answer, with_score_apart

from . import shape_question

SetOutcome = Callable[[Outcome, tuple[str, ...]], None]  # takes the competing events too


class _Meaning(Enum):
    """What one value of the outcome's column can mean."""

    EVENT = auto()
    COMPETING = auto()
    NON_EVENT = auto()
    LEFT_OUT = auto()


_MEANINGS = {"Event": _Meaning.EVENT, "Non-event": _Meaning.NON_EVENT, "Leave out": _Meaning.LEFT_OUT}
_MEANINGS_OVER_TIME = {
    "Event": _Meaning.EVENT,
    "Competing event": _Meaning.COMPETING,
    "No event seen": _Meaning.NON_EVENT,
    "Leave out": _Meaning.LEFT_OUT,
}


def ask(
    question: m.InputError,
    outcome: Outcome,
    score: Score,
    set_outcome: SetOutcome,
    set_score: Callable[[Score], None],
    cancel: Callable[[], None] | None = None,
    timed: bool = False,
    shows_rows: bool = False,
    keep_shape: Callable[[], None] | None = None,
) -> None:
    """Show why the cases cannot be read, with the controls for any answer.

    Args:
        outcome: The outcome that was being read. `set_outcome` takes it with its values' meanings.
        score: The score that was being read. `set_score` takes it with its words in order.
        cancel: Gives up the change that raised the question.
        timed: Whether the file may have follow-up, so that competing events are offered.
        shows_rows: Whether to show what the first answer would make of the rows, if it would reshape them.
        keep_shape: Answers a question about the table's shape by leaving that as it is.
    """
    has_answers = isinstance(question, OutcomeQuestion | Question)
    with st.container(border=has_answers):
        say(question.message, "lead" if has_answers else "error")
        if isinstance(question, OutcomeQuestion):
            _ask_for_outcomes(question, outcome.column, set_outcome, timed)
        if isinstance(question, Question):
            with st.container(horizontal=True):
                for answer in question.answers:
                    label = with_quotation_verbatim(answer.words)
                    is_shown = answer is question.answers[0] and shape_question.is_previewed(answer)
                    emphasis = "primary" if is_shown else "secondary"
                    button(label, _take_answer, question, answer, question.column or score.column, type=emphasis)
                if keep_shape and not any("untimed" in answer.settings for answer in question.answers):
                    button("Take the table as it is", keep_shape)
            if isinstance(question, OrderQuestion):
                _ask_for_order(question, score, set_score)
            if shows_rows:
                shape_question.show_answer(visitor.current().working.study, question.answers)
        elif keep_shape:
            button("Take the table as it is", keep_shape)
        if cancel:
            button("Cancel this change", cancel, type="tertiary", icon=":material/close:")


def ask_about_column(
    question: m.InputError, study: Study, column: str, cancel: Callable[[], None] | None = None
) -> None:
    """Ask a question that another column raises, in a study whose outcome has been read."""
    session = visitor.current()
    ask(
        question,
        study.analysis.selection.outcome,
        study.analysis.score(column),
        set_outcome=lambda *_: None,
        set_score=lambda score: session.propose(session.study.with_score(score)),
        cancel=cancel,
    )


def ask_about_compared(study: Study) -> bool:
    """Ask the first question that a compared score raises, and return whether there is one."""
    for column in study.analysis.compared:
        try:
            study.cases_of(column)
        except Question as question:
            ask_about_column(question, study, column, cancel=partial(_stop_comparing, column))
            return True
    return False


def _stop_comparing(column: str) -> None:
    def without_column(study: Study) -> Study:
        return study.changed(compared=tuple(other for other in study.analysis.compared if other != column))

    change(without_column)


def _take_answer(question: Question, answer: Answer, column: str) -> None:
    session = visitor.current()
    study = session.working.study if question.table in (None, session.working.study.table) else session.study
    changed = with_answer(study, answer.settings, column, bool(study.second) and question.table is study.second)
    session.propose(with_score_apart(changed))


def _ask_for_order(question: OrderQuestion, score: Score, set_score: Callable[[Score], None]) -> None:
    order = field(
        st.multiselect,
        "Pick the words one by one, lowest first",
        f"order-{score.column}",
        options=question.words,
        select_all=False,
        persist_state=None,
    )
    is_ready = len(order) >= 2
    left_out = tuple(word for word in question.words if word not in order)
    label = "Use this order, and leave out the rest" if left_out and is_ready else "Use this order"
    ordered = replace(score, order=tuple(order), missing=score.missing + left_out)
    button(label, set_score, ordered, type="primary", disabled=not is_ready)


def _ask_for_outcomes(question: OutcomeQuestion, column: str, set_outcome: SetOutcome, timed: bool) -> None:
    if len(question.values) == 2:
        _ask_which_is_the_event(column, question.values, set_outcome)
    elif timed or "time" in question.settings or "competing" in question.settings:
        say(
            "A competing event, such as a transplant, rules the event out. “No event seen” includes those who were "
            "still followed, or lost.",
            "quiet",
        )
        _ask_for_meanings(column, question.values, _MEANINGS_OVER_TIME, set_outcome)
    else:
        _ask_for_meanings(column, question.values, _MEANINGS, set_outcome)


def _ask_which_is_the_event(column: str, values: list[str], set_outcome: SetOutcome) -> None:
    with st.container(horizontal=True):
        for event, non_event in (values, values[::-1]):
            outcome = Outcome(column, event=(event,), non_event=(non_event,))
            button(f"{verbatim(event)} is the event", set_outcome, outcome, (), type="primary")


def _ask_for_meanings(column: str, values: list[str], offered: dict[str, _Meaning], set_outcome: SetOutcome) -> None:
    meaning_of = {}
    with st.container(horizontal=True, gap="medium"):
        for value in values:
            key = f"meaning-{column}-{value}"
            chosen = field(st.segmented_control, verbatim(value), key, options=list(offered), persist_state=None)
            meaning_of[value] = offered.get(chosen)

    def values_meaning(*meanings: _Meaning) -> tuple[str, ...]:
        return tuple(value for value in values if meaning_of[value] in meanings)

    outcome = Outcome(
        column,
        event=values_meaning(_Meaning.EVENT),
        non_event=values_meaning(_Meaning.NON_EVENT, _Meaning.COMPETING),
        leave_out=values_meaning(_Meaning.LEFT_OUT),
    )
    competing = values_meaning(_Meaning.COMPETING)
    is_ready = all(meaning_of.values()) and outcome.event and outcome.non_event
    button("Use these meanings", set_outcome, outcome, competing, type="primary", disabled=not is_ready)
