"""The Data page's settings: which columns mean what, and which rows count."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from cutline.cases.filters import Filter
from cutline.cells.outcome_cells import Outcome
from cutline.cells.score_cells import Score
from cutline.dashboard.controls.filter_controls import FilterForm
from cutline.dashboard.controls.menus import bound_menu
from cutline.dashboard.controls.widgets import bound
from cutline.study import Study

from .draft_edits import change_score, edit, set_outcome, set_selection

_USUAL_MISSING_CODES = ("999", "-99", "9999", "-999", "99", "-9", "-1")


def _columns_with(study: Study, chosen: str | None) -> list[str]:
    """The table's columns, and the chosen one: a saved analysis may name a column that these data lack."""
    columns = list(study.table.columns)
    if chosen and chosen not in columns:
        columns.append(chosen)
    return columns


def main_columns(study: Study) -> None:
    """Draw the boxes for the outcome, the score and its direction."""
    with st.container(horizontal=True, key="main-columns"):
        if not study.table.timed:  # whose events are those with a time
            outcome_box(study, set_outcome)
        score_box(study, "Score: the test or prediction", "score")
        direction_box(study)


def outcome_box(study: Study, apply: Callable[[Outcome], object]) -> None:
    """Draw the box for the outcome's column."""
    column = study.analysis.selection.outcome.column
    bound(
        st.selectbox,
        study.vocabulary.phrases.outcome_box,
        "outcome",
        column,
        lambda name: apply(Outcome(name)),
        options=_columns_with(study, column),
    )


def score_box(study: Study, label: str, key: str) -> None:
    """Draw a box for the current score's column."""
    bound(
        st.selectbox,
        label,
        key,
        study.score.column,
        lambda name: edit(lambda now: now.on_score(name)),
        options=_columns_with(study, study.score.column),
    )


def direction_box(study: Study) -> None:
    """Draw the box that says whether high or low scores mean the event."""
    bound_menu(
        st.selectbox,
        "Which values suggest the event?",
        "direction",
        study.score.lower_is_event,
        lambda is_lower: change_score(lower_is_event=is_lower),
        {"Higher values": False, "Lower values": True},
    )


def probability_switch(study: Study) -> None:
    """Draw the tick that says that the score is a probability, if it could be one."""
    if study.score.probability or study.cases.possible_scale:
        bound(
            st.checkbox,
            "The score is a predicted probability of the event",
            "probability",
            study.score.probability,
            lambda is_probability: change_score(probability=is_probability),
            help="Calibration and net benefit need this. Many raw markers also lie between 0 and 1, so Cutline "
            "does not guess.",
        )


def optional_column(
    study: Study, label: str, key: str, chosen: str | None, apply: Callable[[str | None], object], help: str
) -> None:
    """Draw a box for a column, which may be left empty."""
    options = _columns_with(study, chosen)
    bound(st.selectbox, label, key, chosen, apply, options=options, index=None, placeholder="None", help=help)


def more_settings(study: Study) -> None:
    """Draw the controls for subsets, a count column, missing codes and the decimal mark."""
    _subset_forms(study)
    with st.container(horizontal=True):
        optional_column(
            study,
            "Count column",
            "count",
            study.analysis.selection.count,
            lambda name: set_selection(count=name, real_counts=False),
            help="The column that says how many cases each row stands for.",
        )
        _score_reading_boxes(study.score)


def _subset_forms(study: Study) -> None:
    """A form for each filter in use, and an empty one for the next."""
    filters = study.analysis.selection.where

    def replace_filter(place: int, new_filter: Filter | None) -> None:
        changed = list(filters)
        changed[place : place + 1] = [new_filter] if new_filter else []
        set_selection(where=tuple(changed))

    for place, current in enumerate([*filters, None]):
        form = FilterForm(study, f"where-{place}", current, partial(replace_filter, place))
        form.draw("And where" if place else "Use only rows where")


def _score_reading_boxes(score: Score) -> None:
    bound(
        st.multiselect,
        "Codes that mean no result",
        "missing",
        list(score.missing),
        lambda codes: change_score(missing=tuple(codes)),
        options=list(dict.fromkeys([*score.missing, *_USUAL_MISSING_CODES])),
        accept_new_options=True,
        placeholder="Pick or type a code",
    )
    bound(
        st.selectbox,
        "Decimal mark in 1,234 or 1.234",
        "decimal",
        score.decimal,
        lambda mark: change_score(decimal=mark),
        options=["point", "comma"],
        index=None,
        placeholder="Go by the other cells",
    )
