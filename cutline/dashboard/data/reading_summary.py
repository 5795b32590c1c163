"""How the file is read, in words, with one click to change what is most often wrong."""

from dataclasses import replace

import streamlit as st

from cutline.cases.selection import Selection
from cutline.cells.outcome_cells import Outcome
from cutline.cells.score_cells import Score
from cutline.dashboard.controls.places import Place, go_to
from cutline.dashboard.controls.widgets import button, say, verbatim
from cutline.study import Study
from cutline.words import quoted

from . import direction_check
from .draft_edits import change_score, edit, set_outcome, set_selection


def draw(study: Study) -> None:
    """Say what the event and the score are, over the buttons that go on to Explore or change them."""
    say(f"{_outcome_words(study)} {_score_words(study.score)}", "lead")
    with st.container(horizontal=True, vertical_alignment="center"):
        button(
            "Explore",
            go_to,
            Place.EXPLORE,
            type="primary",
            icon=":material/arrow_forward:",
            icon_position="right",
        )
        _outcome_buttons(study)
        if study.score.order:
            button("Change the order", lambda: change_score(order=(), missing=()))
        _change_answers_button(study)
    direction_check.offer(study, study.score.column)


def _outcome_words(study: Study) -> str:
    outcome = study.cases.outcomes.assigned
    event = f"The event is {quoted(outcome.event)} in “{outcome.column}”"
    if not study.cases.horizon_words:
        return f"{event}, against {quoted(outcome.non_event)}."
    sentences = [f"{event}, {study.cases.horizon_words}."]
    competing = study.cases.outcomes.competing_names
    if competing:
        sentences.append(f"{quoted(competing)} rules it out.")
    censored = [value for value in outcome.non_event if value not in competing]
    if censored:
        sentences.append(f"{quoted(censored)} means still followed, or lost.")
    return " ".join(sentences)


def _score_words(score: Score) -> str:
    side = "lower" if score.lower_is_event else "higher"
    direction = f"A {side} “{score.column}” points to it."
    if score.order:
        return f"{direction} Its order is {quoted(score.order, 30)}."
    return direction


def _outcome_buttons(study: Study) -> None:
    outcome = study.cases.outcomes.assigned

    def swap() -> None:
        set_selection(outcome=outcome.swapped)

    if not study.cases.horizon_words:
        button("Swap event and non-event", swap)
    elif len(outcome.named) == 2 and not study.cases.outcomes.competing_names:
        button(f"No, {verbatim(outcome.event[0])} means still followed, or lost", swap)
    if len(outcome.named) > 2:
        button("Assign the outcomes again", set_outcome, Outcome(outcome.column))


def _change_answers_button(study: Study) -> None:
    """If any question about the file has been answered, draw the button that has them all asked again."""
    score = _score_without_answers(study.score)
    selection = _selection_without_answers(study.analysis.selection)
    if score != study.score or selection != study.analysis.selection:
        button(
            "Change my answers",
            edit,
            lambda now: now.with_score(score).with_selection(selection),
            help="Ask again what the file's codes, words and rows mean.",
        )


def _score_without_answers(score: Score) -> Score:
    missing = score.missing if score.order else ()  # the words that were left out are part of the order
    return replace(score, missing=missing, real=(), lowest=(), highest=(), percentages=False)


def _selection_without_answers(selection: Selection) -> Selection:
    return replace(
        selection,
        not_count=(),
        real_counts=False,
        hidden_rows=None,
        imputation=None,
        date_order=None,
        no_value=(),
        real_value=(),
        no_follow_up=False,
        id_part=None,
        one_test=False,
        at_baseline=False,
    )
