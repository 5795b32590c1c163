"""The shapes that Data offers for any table, each in plain words under a small drawing."""

import html
from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from cutline.dashboard.controls.widgets import button, explained
from cutline.dashboard.session import visitor
from cutline.study import Study

from . import follow_up_forms, shape_forms, threshold_form


@dataclass(frozen=True)
class _Choice:
    """One shape. `drawing` has a few rows of such a table: " / " parts them, and a comma their cells."""

    label: str
    drawing: str
    draw_form: Callable[[Study], None]
    needs_sheets: bool = False


_CHOICES = (
    _Choice("A column for each class", "Patients,Controls / 5.3,2.6 / 8.4,3.2 / ,2.1", shape_forms.class_columns),
    _Choice("Counts of ratings", "Rating,Ill,Well / Low,3,33 / Middle,4,12 / High,44,13", shape_forms.rating_counts),
    _Choice("A sheet for each class", "id,CRP / 1,5.3 / 2,8.4 / ▭ Patients,▭ Controls", shape_forms.class_sheets, True),
    _Choice("Outcomes in another file or sheet", "id,CRP,+,id,Sepsis / 1,5.3,,2,No / 2,2.6,,1,Yes", shape_forms.join),
    _Choice("A row for each test", "id,Test,Value / 1,CRP,5.3 / 1,Na,141 / 2,CRP,2.6", shape_forms.row_for_each_test),
    _Choice("REDCap's repeating rows", "Record,Form,Died,CRP / 1,,Yes, / 1,labs,,5.3 / 2,,No,", shape_forms.records),
    _Choice("Samples in columns", ",S1,S2,S3 / Class,ill,well,ill / CRP,5.3,2.6,8.4", shape_forms.transposed),
    _Choice("A measured outcome, or stages", "Score,FFR / 5.3,0.74 / 2.6,0.91 / 8.4,0.66", threshold_form.draw),
    _Choice("Follow-up in two columns", "Died on,Last seen / 3 May, / ,9 June / ,2 July", follow_up_forms.two_ends),
    _Choice("A row for each visit", "id,From,To,Died / 1,0,90,No / 1,90,140,Yes / 2,0,75,No", follow_up_forms.visits),
    _Choice(
        "Scores over time: an alert",
        "Stay,At,Score,Event / 1,8:00,12,9:40 / 1,9:00,55,9:40 / 2,8:00,9,",
        shape_forms.timed_scores,
    ),
)


def draw_cards(study: Study) -> None:
    """Draw a card for each shape that the file could have."""
    with st.container(key="shapes"):
        for choice in _CHOICES:
            if len(study.table.sheets) > 1 or not choice.needs_sheets:
                with st.container(gap="xxsmall"):
                    st.html(_drawing(choice.drawing))
                    button(choice.label, _pick, choice.label, width="stretch")


def _pick(label: str) -> None:
    visitor.current().shape_form = label


def draw_picked(study: Study) -> bool:
    """If a shape has been picked, draw its form. Return whether one has."""
    picked = next((choice for choice in _CHOICES if choice.label == visitor.current().shape_form), None)
    if not picked:
        return False
    st.subheader(picked.label, anchor=False)
    with explained():
        picked.draw_form(study)
    button("Back", _pick, "", type="tertiary", icon=":material/arrow_back:")
    return True


def _drawing(rows: str) -> str:
    lines = ["".join(f"<td>{html.escape(cell)}</td>" for cell in row.split(",")) for row in rows.split(" / ")]
    return f'<table class="shape-drawing" aria-hidden="true"><tr>{"</tr><tr>".join(lines)}</tr></table>'
