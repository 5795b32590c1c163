"""The Data page's names for the classes, the score and its unit."""

from typing import Any

import streamlit as st

from cutline.cells.display_names import MOST_NAME_CHARACTERS, MOST_UNIT_CHARACTERS
from cutline.dashboard.controls.study_edits import change
from cutline.dashboard.controls.widgets import bound, say, verbatim
from cutline.study import Study
from cutline.words import listed


def draw(study: Study) -> None:
    """Draw the four boxes, folded away."""
    cases = study.cases
    outcome = cases.outcomes.assigned
    event_name, non_event_name = cases.class_names
    unit_is_fixed = cases.scores.percent or bool(study.score.order)
    with st.expander("Names and unit, for figures and reports"):
        with st.container(horizontal=True):
            _box("event", f"The event, {verbatim(listed(outcome.event, 3))}, is called", event_name)
            _box("non_event", f"The rest, {verbatim(listed(outcome.non_event, 3))}, are called", non_event_name)
        with st.container(horizontal=True):
            _box("score", f"The score, {verbatim(study.score.column)}, is called", study.names.score)
            _box(
                "unit", "Its unit", cases.unit, MOST_UNIT_CHARACTERS, placeholder="Such as ng/L", disabled=unit_is_fixed
            )
        say("Every page, figure and report uses these. Clear a name to go back to the file's own.", "quiet")


def _box(keyword: str, label: str, current: str, most_characters: int = MOST_NAME_CHARACTERS, **options: Any) -> None:
    """The box for one keyword of `Study.with_names`. A file's own name may be longer than a typed one."""

    def apply(text: str) -> None:
        change(lambda study: study.with_names(**{keyword: text}))

    max_chars = max(most_characters, len(current))
    bound(st.text_input, label, f"name-{keyword}", current, apply, max_chars=max_chars, **options)
