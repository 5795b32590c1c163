"""Data: bring in a table, see that it was read rightly, and say what you want to know."""

from dataclasses import replace
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.analyses.data.row_accounts import row_account, rows_grid
from cutline.cells.outcome_cells import ManyOutcomesError, OutcomeQuestion
from cutline.cells.quantities import holds_numbers
from cutline.cells.questions import Question
from cutline.cells.stage_words import are_stages
from cutline.dashboard import shell
from cutline.dashboard.controls import components
from cutline.dashboard.controls.widgets import button, explained, say
from cutline.dashboard.data import (
    column_controls,
    comparator_controls,
    design_controls,
    direction_check,
    draft_edits,
    earlier_work,
    job_offers,
    name_controls,
    question_form,
    reading_summary,
    shape_menu,
    threshold_form,
    upload_controls,
)
from cutline.dashboard.rules import validation_file_controls
from cutline.dashboard.session import visitor
from cutline.document.blocks import Section
from cutline.report.row_listings import preview
from cutline.study import Study

session = visitor.current()


def show_sources() -> None:
    """Draw the ways to bring in data. The examples fold away once the visitor has data of their own."""
    st.subheader("Your data", anchor=False)
    with st.container(key="other-data" if session.working.file else "first-data"):
        upload_controls.own_data()
    earlier_work.go_back_buttons()
    if session.working.file or session.awaited:
        with st.expander("Examples"):
            upload_controls.example_buttons()
    else:
        st.subheader("Or try an example", anchor=False)
        upload_controls.example_buttons()


def is_asking_direction(study: Study) -> bool:
    """Whether new data wait here because their score runs the other way."""
    return session.is_opening and direction_check.is_unanswered(study)


def show_first(study: Study) -> None:
    """Draw what Cutline must ask about the table or, once it needs nothing more, the jobs that the table can serve."""
    if session.question or is_asking_direction(study):
        st.subheader("Before the answer", anchor=False)
    else:
        st.subheader("What do you want to know?", anchor=False)
    earlier_work.carry_over_button()
    if session.question:
        show_question(study, session.question)
    elif is_asking_direction(study):
        direction_check.ask(study)
    else:
        validation_file_controls.ask_for_awaited_file(study)
        job_offers.draw(study)


def show_question(study: Study, question: m.InputError) -> None:
    """Ask what must be answered before the draft can be used."""
    if is_about_a_threshold(study, question):
        ask_for_threshold(study, question)
    else:
        ask(study, question)
    if not session.is_held_up:
        say(f"Until then, the other pages show {session.study.table.name} as it was last read.", "quiet")


def is_about_a_threshold(study: Study, question: m.InputError) -> bool:
    """Whether the outcome's column cannot be used as it is, and holds stages or a measurement."""
    column = study.analysis.selection.outcome.column
    if isinstance(question, OutcomeQuestion):
        return are_stages(column, question.values)
    return isinstance(question, ManyOutcomesError) and holds_numbers(study.table, column)


def ask_for_threshold(study: Study, question: m.InputError) -> None:
    """Ask where the event begins. Stages may instead be given their meanings one by one."""
    outcome = study.analysis.selection.outcome
    with st.container(border=True):
        say(f"Which values of “{outcome.column}” are the event?", "lead")
        with explained():
            threshold_form.draw_for(study, outcome)
    if isinstance(question, OutcomeQuestion):
        with st.expander("Or say what each value means"):
            ask(study, question)
    else:
        button("Cancel this change", session.give_up_draft, type="tertiary", icon=":material/close:")


def ask(study: Study, question: m.InputError) -> None:
    """Ask a question with its own answers."""
    question_form.ask(
        question,
        study.analysis.selection.outcome,
        study.score,
        set_outcome=draft_edits.set_outcome,
        set_score=draft_edits.set_score,
        cancel=session.give_up_draft,
        timed=design_controls.may_have_follow_up(study),
        shows_rows=True,
        keep_shape=partial(draft_edits.propose_shape, None) if is_shape_in_doubt(study) else None,
    )


def is_shape_in_doubt(study: Study) -> bool:
    """Whether the table's shape must be settled before its columns can be."""
    return study.analysis.proposed_shape is not None


def show_shapes(study: Study) -> None:
    """Draw the other shapes that a file may have. They are folded away, unless Cutline has no shape to suggest."""
    if not session.working.file or study.analysis.source.typed_table:
        return
    has_no_guess = is_shape_in_doubt(study) and isinstance(session.question, Question) and not session.question.answers
    label = "My table has another shape, or the outcomes are elsewhere"
    fold = st.expander(label, expanded=has_no_guess, key=f"shapes-{has_no_guess}", on_change="rerun")
    if fold.open:
        with fold:
            shape_menu.draw_cards(study)


def show_reading(study: Study) -> None:
    """Draw the main settings by which the table is read, and what they come to."""
    if is_shape_in_doubt(study):
        return
    st.subheader("How your data are read" if session.working.file else "How this example is read", anchor=False)
    with st.container():
        if session.question:
            say(study.table.name, "quiet")
        else:
            reading_summary.describe(study)
    if len(study.table.sheets) > 1:
        upload_controls.layout_controls()
    column_controls.main_columns(study)
    design_controls.draw_in_use(study)
    comparator_controls.draw(study)
    if not session.question:
        reading_summary.draw_corrections(study)
    if not session.question and not is_asking_direction(study):
        direction_check.offer(study, study.score.column)


def show_rows(study: Study) -> None:
    """Draw the table's first rows, which help with a question. With none, fold them away under the rows' account."""
    first_rows = replace(preview(study.table), name="first_rows")
    if session.question:
        components.show(first_rows)
        return
    with st.expander("The first rows, and any that were left out"):
        account = rows_grid(study.cases, row_account(study))
        components.show(Section("rows", "", [account]))
        components.show(first_rows)


def show_more_settings(study: Study) -> None:
    """Draw the settings that few files need, folded away."""
    if is_shape_in_doubt(study):
        upload_controls.layout_controls()
        return
    with st.expander("Subsets, counts, missing codes and more"):
        column_controls.more_settings(study)
        design_controls.draw_unused(study)
        if len(study.table.sheets) <= 1:
            upload_controls.layout_controls()
        if not session.question:
            column_controls.probability_switch(study)
    if not session.question:
        name_controls.draw(study)


shell.add_styles("data.css")
left, right = st.columns([2, 5], gap="large")
with left, st.container(key="sources"):
    show_sources()
with right, st.container(key="reading"):
    if session.awaited:
        earlier_work.ask_for_data(session.awaited)
    elif not shape_menu.draw_picked(session.working.study):
        # A container each, so that an open fold stays open while the parts above it come and go.
        for show_part in (show_first, show_reading, show_shapes, show_more_settings, show_rows):
            with st.container(gap="small"):
                show_part(session.working.study)
