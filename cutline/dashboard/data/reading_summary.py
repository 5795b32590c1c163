"""How the file is read, in words, with one click to change what is most often wrong."""

from dataclasses import replace
from functools import partial

import streamlit as st

from cutline.analyses.check.review import review_view
from cutline.analyses.data.cautions import SamePatientsQuestion
from cutline.analyses.data.row_accounts import reading_notes, rows_summary, unmatched_grids
from cutline.cases.selection import Selection
from cutline.cells.outcome_cells import FILLED, Outcome
from cutline.cells.outcome_words import merged_spellings
from cutline.cells.score_cells import Score
from cutline.dashboard.controls import components
from cutline.dashboard.controls.study_edits import change, open_review
from cutline.dashboard.controls.widgets import button, say, verbatim
from cutline.dashboard.session import visitor
from cutline.document.blocks import Note, Section
from cutline.study import Study
from cutline.study.record import TableIdentity
from cutline.words import quoted

from .draft_edits import change_score, edit, set_outcome, set_selection


def describe(study: Study) -> None:
    """Say what the event and the score are and how many rows were used, with any note about the data."""
    say(f"{_outcome_words(study)} {_score_words(study.score)}", "lead")
    say(f"{study.table.title}. {rows_summary(study)}")
    for note in reading_notes(study):
        if note.tone == "caution":
            show_caution(note)
        else:
            say(note.text, "quiet")
    unmatched = unmatched_grids(study.table)
    if unmatched:
        components.show(Section("What did not match", "", unmatched, name="unmatched"))


def show_caution(note: Note) -> None:
    """Show a caution about the data. One that asks whether earlier data had the same patients gets its answers."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say(note.text, "caution")
        if isinstance(note, SamePatientsQuestion):
            for place, table in enumerate(note.earlier):
                label = f"Those of {verbatim(table.title)}" if len(note.earlier) > 1 else "The same patients"
                button(label, _say_whose_patients, note.earlier, table, key=f"patients-{place}")
            button("Other patients", _say_whose_patients, note.earlier, None, key="patients-other")


def _say_whose_patients(earlier: tuple[TableIdentity, ...], same: TableIdentity | None) -> None:
    """Record which of some earlier tables has these patients, if any has. A later period then leads to its review."""
    change(partial(Study.with_patients_of, same=same, among=earlier))
    session = visitor.current()

    def open_any_review() -> None:
        if not (same or review_view.needs(session.study.at_decision())):
            open_review()

    session.later(open_any_review)


def draw_corrections(study: Study) -> None:
    """Draw the buttons that take back what was assumed or answered about the file."""
    outcome = study.cases.outcomes.assigned
    with st.container(horizontal=True):
        swap_button(study)
        if study.table.reshaping:
            button("Undo the reshaping", _read_as_it_is)
        if len(outcome.named) > 2 and study.analysis.selection.outcome.named:
            button("Say again what each outcome means", set_outcome, Outcome(outcome.column))
        if study.score.order:
            button("Change the order", lambda: change_score(order=(), missing=()))
        _change_answers_button(study)


def _read_as_it_is() -> None:
    session = visitor.current()
    assert session.working.file
    session.open_afresh(replace(session.working.file, joined=None), session.working.study.analysis.source.layout)


def _outcome_words(study: Study) -> str:
    if study.alerts:
        return f"This is an alert, for the event in “{study.table.shape.event_at}”."
    outcome = study.cases.outcomes.assigned
    event = f"The event is {quoted(outcome.event)} in “{outcome.column}”"
    if not study.cases.horizon_words:
        return f"{event}, as opposed to {quoted(outcome.non_event)}."
    sentences = [f"{event}, {study.cases.horizon_words}."]
    competing = study.cases.outcomes.competing_names
    if competing:
        sentences.append(f"{quoted(competing)} rules the event out.")
    censored = [value for value in outcome.non_event if value not in competing]
    if censored:
        sentences.append(f"{quoted(censored)} means that no event was seen during follow-up.")
    return " ".join(sentences)


def _score_words(score: Score) -> str:
    side = "Lower" if score.lower_is_event else "Higher"
    direction = f"{side} values of “{score.column}” suggest the event."
    if score.order:
        return f"{direction} From low to high, they are {quoted(score.order, 30)}."
    if score.probability:
        return f"{direction} They are taken as predicted risks."
    return direction


def swap_button(study: Study) -> None:
    """Draw the button that makes the other class the event. With follow-up, that makes sense only of two values."""
    outcome = study.cases.outcomes.assigned
    if outcome.split == FILLED or study.alerts:
        return
    has_two_plain_values = len(outcome.named) == 2 and not study.cases.outcomes.competing_names
    if has_two_plain_values or not study.cases.horizon_words:
        label = f"Make “{verbatim(merged_spellings(outcome.non_event))}” the event"
        button(label, partial(set_selection, outcome=outcome.swapped))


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
    return replace(score, missing=missing, real=(), lowest=(), highest=(), percentages=False, negatives=None)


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
        separate_cases=False,
        untimed=False,
    )
