"""Data: bring in a table, say what its columns mean, and see what became of each row."""

import streamlit as st

from cutline.analyses.data.row_accounts import rows_view
from cutline.dashboard.controls import components
from cutline.dashboard.controls.widgets import say
from cutline.dashboard.data import (
    carry_over,
    column_controls,
    design_controls,
    name_controls,
    question_form,
    upload_controls,
)
from cutline.dashboard.rules import validation_controls
from cutline.dashboard.session import visitor
from cutline.report import called_rows

state = visitor.current()
sources, reading = st.columns([2, 5], gap="large")

with sources:
    st.subheader("Your data", anchor=False)
    upload_controls.own_data()
    carry_over.shelf()
    if state.working.file or state.awaited:
        with st.expander("Examples"):
            upload_controls.examples()
    else:
        st.subheader("Or try an example", anchor=False)
        upload_controls.examples()

with reading:
    study = state.working.study
    if state.awaited:
        carry_over.ask_again()
    else:
        st.subheader("How it is read", anchor=False)
        say(study.table.name, "quiet")
        carry_over.offer()
        with st.container():
            if len(study.table.sheets) > 1:
                upload_controls.placement()
            column_controls.main_columns(study)
            design_controls.controls(study, in_use=True)
            if state.question:
                question_form.ask(
                    state.question,
                    study.analysis.selection.outcome,
                    study.score,
                    column_controls.set_outcome,
                    lambda score: column_controls.edit(lambda now: now.with_score(score)),
                    state.cancel,
                    design_controls.points_to_follow_up(study),
                )
                if not state.held_up:
                    say(f"Until then, the other pages show {state.study.table.name} as it was last read.", "quiet")
            else:
                column_controls.in_words(study)
                column_controls.probability_switch(study)
                validation_controls.ask_again(study)
                components.show(rows_view(study))
        if not state.question:
            name_controls.boxes(study)
        with st.expander("Subsets, counts, missing codes and more"):
            column_controls.more_settings(study)
            design_controls.controls(study, in_use=False)
            if len(study.table.sheets) < 2:
                upload_controls.placement()
        components.show(called_rows.preview(study.table))
