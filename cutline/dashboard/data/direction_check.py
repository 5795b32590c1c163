"""An area below chance has two causes. The wrong event is ruled out first, since a flip would hide it."""

from dataclasses import replace

import streamlit as st

from cutline.analyses.data.cautions import direction_caution
from cutline.dashboard.controls.widgets import button, say, verbatim
from cutline.dashboard.session import visitor
from cutline.study import Study


def offer(study: Study, column: str) -> None:
    note = direction_caution(study.on_score(column))
    if not note:
        return
    score, selection, propose = study.analysis.score(column), study.analysis.selection, visitor.current().propose
    cases = study.cases_of(column)
    named = cases.outcomes.assigned
    choices: dict[str, Study] = {}
    if not selection.is_followed:  # with follow-up the other class is the censored, and a swap makes each event a loss
        swapped = replace(named, event=named.non_event, non_event=named.event)
        choices[f"{verbatim(cases.class_names[1])} is the disease"] = study.with_selection(
            replace(selection, outcome=swapped)
        )
    if selection.outcome.event or selection.outcome.non_event or selection.is_followed:
        choices["Flip the direction"] = study.with_score(replace(score, lower_is_event=not score.lower_is_event))
    else:
        choices[f"{verbatim(cases.class_names[0])} is the disease"] = study.changed(
            selection=replace(selection, outcome=named)
        )
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say(note.text, "caution")
        for place, (label, changed) in enumerate(choices.items()):
            button(label, propose, changed, key=f"direction-{place}-{score.column}")
