"""The Data page's names for the classes, the score and its unit."""

import streamlit as st

from cutline.cells.display_names import MOST_NAME_CHARACTERS, MOST_UNIT_CHARACTERS
from cutline.dashboard.controls import page_header
from cutline.dashboard.controls.widgets import bound, say, verbatim
from cutline.study import Study
from cutline.words import listed


def boxes(study: Study) -> None:
    cases, outcome = study.cases, study.cases.outcomes.assigned

    def box(what: str, label: str, now: str, most: int = MOST_NAME_CHARACTERS, **options: object) -> None:
        def apply(text: str) -> None:
            page_header.change(lambda study: study.with_names(**{what: text}))

        bound(st.text_input, label, f"name-{what}", now, apply, max_chars=max(most, len(now)), **options)

    with st.expander("Names and unit, for figures and reports"):
        with st.container(horizontal=True):
            box("event", f"The event, {verbatim(listed(outcome.event, 3))}, is called", cases.class_names[0])
            box("non_event", f"The rest, {verbatim(listed(outcome.non_event, 3))}, are called", cases.class_names[1])
        with st.container(horizontal=True):
            box("score", f"The score, {verbatim(study.score.column)}, is called", study.names.score)
            fixed = cases.scores.percent or bool(study.score.order)
            box("unit", "Its unit", cases.unit, MOST_UNIT_CHARACTERS, placeholder="Such as ng/L", disabled=fixed)
        say("Every page, figure and report uses these. Empty a name to go back to the file's own.", "quiet")
