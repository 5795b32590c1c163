"""The Data page's tick for an outcome that is only another method's result, and the box for that method's name."""

import streamlit as st

from cutline.cells.display_names import MOST_NAME_CHARACTERS
from cutline.dashboard.controls.widgets import bound, say
from cutline.study import Study
from cutline.words import shortened

from .draft_edits import edit


def draw(study: Study) -> None:
    """Draw the tick and, once it is ticked, the box. Follow-up and timed scores have no comparator."""
    analysis = study.analysis
    if analysis.selection.is_followed or study.table.timed:
        return

    def tick(is_ticked: bool) -> None:
        _set_name(_first_name(study) if is_ticked else "")

    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = "The outcome is another method's result, not the truth"
        bound(st.checkbox, label, "has-comparator", bool(analysis.comparator), tick, help=_help(study))
        if analysis.comparator:
            options = {"max_chars": MOST_NAME_CHARACTERS, "width": 260}
            bound(st.text_input, "That method is called", "comparator", analysis.comparator, _set_name, **options)
    if analysis.comparator:
        say("Every page and report gives percent agreement, and leaves out what only the truth can tell.", "quiet")


def _help(study: Study) -> str:
    text = "For a new assay against an older one. Cutline then reports positive and negative percent agreement."
    if study.analysis.prevalence:
        return f"{text} The prevalence that you stated is dropped."
    return text


def _first_name(study: Study) -> str:
    """The name that the box starts with: that of the outcome's column, unless the table was typed in."""
    if study.analysis.source.typed_table:
        return "the comparator"
    return shortened(study.analysis.selection.outcome.column, MOST_NAME_CHARACTERS)


def _set_name(name: str) -> None:
    edit(lambda study: study.with_comparator(name))
