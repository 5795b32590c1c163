"""The remedies for an ROC area below chance. The wrong event is ruled out first, since a flip would hide it."""

from dataclasses import replace

import streamlit as st

from cutline.analyses.data.cautions import direction_caution
from cutline.dashboard.controls.widgets import button, say, verbatim
from cutline.dashboard.session import visitor
from cutline.study import Study


def offer(study: Study, column: str) -> None:
    """If this score's area is below chance, say so, with a button for each way to mend it."""
    note = direction_caution(study.on_score(column))
    if not note:
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say(note.text, "caution")
        for place, (label, mended) in enumerate(_remedies(study, column)):
            button(label, visitor.current().propose, mended, key=f"direction-{place}-{column}")


def _remedies(study: Study, column: str) -> list[tuple[str, Study]]:
    """Each button's label, and the study that it gives. A flip is offered only once the event is no longer a guess."""
    selection = study.analysis.selection
    cases = study.cases_of(column)
    event_name, non_event_name = cases.class_names
    outcome = cases.outcomes.assigned

    remedies = []
    if not selection.is_followed:  # with follow-up the other class is the censored, and a swap makes each event a loss
        swapped = replace(outcome, event=outcome.non_event, non_event=outcome.event)
        with_swap = study.with_selection(replace(selection, outcome=swapped))
        remedies.append((f"{verbatim(non_event_name)} is the disease", with_swap))
    if selection.outcome.event or selection.outcome.non_event or selection.is_followed:
        score = study.analysis.score(column)
        flipped = study.with_score(replace(score, lower_is_event=not score.lower_is_event))
        remedies.append(("Flip the direction", flipped))
    else:
        confirmed = study.changed(selection=replace(selection, outcome=outcome))
        remedies.append((f"{verbatim(event_name)} is the disease", confirmed))
    return remedies
