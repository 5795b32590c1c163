"""Data: bring in a table, say what its columns mean, and see what became of each row."""

import streamlit as st

from cutline.export import rows
from cutline.sections.accounting import accounting
from cutline.ui import carrying, columns, components, design, naming, questions, session, uploads, validating
from cutline.ui.widgets import say

state = session.current()
sources, reading = st.columns([2, 5], gap="large")

with sources:
    st.subheader("Your data", anchor=False)
    uploads.own_data()
    carrying.shelf()
    if state.working.file or state.awaited:
        with st.expander("Examples"):
            uploads.examples()
    else:
        st.subheader("Or try an example", anchor=False)
        uploads.examples()

with reading:
    study = state.working.study
    if state.awaited:
        carrying.ask_again()
    else:
        st.subheader("How it is read", anchor=False)
        say(study.table.name, "quiet")
        carrying.offer()
        with st.container():
            if len(study.table.sheets) > 1:
                uploads.placement()
            columns.main_columns(study)
            design.controls(study, in_use=True)
            if state.question:
                questions.ask(
                    state.question,
                    study.analysis.selection.outcome,
                    study.score,
                    columns.set_outcome,
                    lambda score: columns.edit(lambda now: now.with_score(score)),
                    state.cancel,
                    design.points_to_follow_up(study),
                )
                if not state.held_up:
                    say(f"Until then, the other pages show {state.study.table.name} as it was last read.", "quiet")
            else:
                columns.in_words(study)
                columns.probability_switch(study)
                validating.ask_again(study)
                components.show(accounting(study))
        if not state.question:
            naming.boxes(study)
        with st.expander("Subsets, counts, missing codes and more"):
            columns.more_settings(study)
            design.controls(study, in_use=False)
            if len(study.table.sheets) < 2:
                uploads.placement()
        components.show(rows.preview(study.table))
