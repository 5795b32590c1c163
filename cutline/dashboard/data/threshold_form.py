"""The form that takes an outcome from a measurement or from stages, with a picture of where its threshold falls."""

from dataclasses import replace

import streamlit as st

from cutline.analyses.data.reference_spread import threshold_section
from cutline.cases.outcome_values import Ladder, StageOrderQuestion, read_ladder
from cutline.cells.outcome_cells import Outcome
from cutline.dashboard.controls import components
from cutline.dashboard.controls.menus import menu
from cutline.dashboard.controls.widgets import button, field
from cutline.study import Study

from .draft_edits import answer_about_rows
from .shape_forms import one_of

_SIDES = {"at or above": ">=", "above": ">", "at or below": "<=", "below": "<"}


def draw(study: Study) -> None:
    """Draw the box for the outcome's column, and then the form for its threshold."""
    now = study.analysis.selection.outcome
    column = one_of(study, "The measurement, or the stage", study.table.columns, now.column if now.split else None)
    if column:
        draw_for(study, now if now.column == column else Outcome(column))


def draw_for(study: Study, outcome: Outcome) -> None:
    """Draw the boxes for the threshold of an outcome's column, its picture, and the button that takes it."""
    key = f"{study.table.fingerprint}-{outcome.column}"
    conventions = study.roster(study.table, study.analysis.selection, study.score.decimal).conventions
    try:
        ladder = study.cached(read_ladder, study.table, outcome, conventions)
    except StageOrderQuestion as question:
        label = "Pick the stages one by one, lowest first. Any others are left out"
        order = field(st.multiselect, label, f"stage-order-{key}", options=question.words, select_all=False)
        if len(order) < 2:
            return
        outcome = replace(outcome, stage_order=",".join(order))
        ladder = read_ladder(study.table, outcome, conventions)

    sign, edge = outcome.threshold or (">=", "")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = "The event is a stage" if ladder.stages else "The event is a value"
        sign = menu(
            st.selectbox, label, f"threshold-side-{key}", _SIDES, index=list(_SIDES.values()).index(sign), width=200
        )
        edge = _edge_box(ladder, f"threshold-{key}", edge)
        split = outcome.split_at(sign, edge) if edge else None
        settings = {"outcome": split, "competing": ()}
        button("Use this threshold", answer_about_rows, settings, type="primary", disabled=split is None)
    components.show(threshold_section(ladder, split))


def _edge_box(ladder: Ladder, key: str, now: str) -> str:
    """Draw the box for the threshold, which lists any stages, and return what it holds."""
    if not ladder.stages:
        return str(field(st.text_input, "Threshold", key, value=now, placeholder="Such as 0.8", width=160)).strip()
    names = list(ladder.stages)
    first = names.index(now) if now in names else len(names) // 2
    return str(field(st.selectbox, "Stage", f"{key}-{len(names)}", options=names, index=first, width=160))
