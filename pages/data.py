"""Data: bring in a table, say what its columns mean, and see what became of each row."""

from dataclasses import replace

import streamlit as st

from cutline import metrics as m
from cutline.analyses.data.row_accounts import rows_view
from cutline.dashboard.controls import components
from cutline.dashboard.controls.widgets import say
from cutline.dashboard.data import (
    column_controls,
    design_controls,
    direction_check,
    draft_edits,
    earlier_work,
    name_controls,
    question_form,
    reading_summary,
    upload_controls,
)
from cutline.dashboard.rules import validation_file_controls
from cutline.dashboard.session import visitor
from cutline.report.row_listings import preview
from cutline.study import Study

session = visitor.current()


def show_sources() -> None:
    """Draw the ways to bring in data. The examples fold away once the visitor has data of their own."""
    st.subheader("Your data", anchor=False)
    upload_controls.own_data()
    earlier_work.go_back_buttons()
    if session.working.file or session.awaited:
        with st.expander("Examples"):
            upload_controls.example_buttons()
    else:
        st.subheader("Or try an example", anchor=False)
        upload_controls.example_buttons()


def show_reading(study: Study) -> None:
    """Draw the settings by which the table is read, and what they come to."""
    has_sheets = len(study.table.sheets) > 1
    st.subheader("How it is read", anchor=False)
    say(study.table.name, "quiet")
    earlier_work.carry_over_button()
    with st.container():
        if has_sheets:
            upload_controls.layout_controls()
        column_controls.main_columns(study)
        design_controls.draw_in_use(study)
        if session.question:
            show_question(study, session.question)
        elif session.is_opening:
            direction_check.ask(study)
        else:
            reading_summary.draw(study)
            column_controls.probability_switch(study)
            validation_file_controls.ask_for_awaited_file(study)
            components.show(rows_view(study))
    if not session.question:
        name_controls.draw(study)
    with st.expander("Subsets, counts, missing codes and more"):
        column_controls.more_settings(study)
        design_controls.draw_unused(study)
        if not has_sheets:
            upload_controls.layout_controls()
    components.show(replace(preview(study.table), name="first_rows"))


def show_question(study: Study, question: m.InputError) -> None:
    """Ask what must be answered before the draft can be used."""
    question_form.ask(
        question,
        study.analysis.selection.outcome,
        study.score,
        set_outcome=draft_edits.set_outcome,
        set_score=draft_edits.set_score,
        cancel=session.give_up_draft,
        timed=design_controls.may_have_follow_up(study),
    )
    if not session.is_held_up:
        say(f"Until then, the other pages show {session.study.table.name} as it was last read.", "quiet")


left, right = st.columns([2, 5], gap="large")
with left:
    show_sources()
with right:
    if session.awaited:
        earlier_work.ask_for_data(session.awaited)
    else:
        show_reading(session.working.study)
