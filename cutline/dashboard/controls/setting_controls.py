"""The controls for the settings that a view names."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from cutline import metrics as m
from cutline.dashboard.data import column_controls
from cutline.dashboard.data.draft_edits import change_score
from cutline.study import Study
from cutline.words import as_typed, percent

from . import group_controls
from .column_choices import group_columns
from .study_edits import setter
from .widgets import bound, button, say, typed_number

_LEAST_PERCENT = 0.0001


def _read_share(text: str, label: str, most_percent: float = 100) -> float:
    """A typed percentage as a share."""
    return m.without_noise(typed_number(text, label, _LEAST_PERCENT, most_percent) / 100, 1)


def _percent_box(study: Study, name: str, label: str, read: Callable[[str], float | None], **options: Any) -> None:
    """A box, in percent, for the field of the analysis that has this name and is a share."""
    share = getattr(study.analysis, name)
    text = "" if share is None else as_typed(share)
    bound(st.text_input, f"{label} (%)", f"share-{name}", text, setter(name, read), **options)


def _prevalence_box(study: Study) -> None:
    label = "Prevalence where the rule will be used"

    def read(text: str) -> float | None:
        return _read_share(text, label, most_percent=99.9999) if text.strip() else None

    cases = "the development" if study.is_locked else "these"
    _percent_box(
        study,
        "prevalence",
        label,
        read,
        width=300,
        placeholder=f"In {cases} cases it is {percent(study.counts.prevalence)}",
    )


def _same_sensitivity_box(study: Study) -> None:
    label = study.vocabulary.short_label("sensitivity")
    _percent_box(study, "same_sensitivity", label, lambda text: _read_share(text, label), width=160)


def _max_fpr_box(study: Study) -> None:
    label = study.vocabulary.phrases.partial_area_box
    _percent_box(study, "max_fpr", label, lambda text: _read_share(text, label), width=300)


def _fold_box(study: Study) -> None:
    bound(
        st.selectbox,
        "Fold column",
        "fold",
        study.analysis.fold,
        setter("fold"),
        options=group_columns(study, study.analysis.fold),
        index=None,
        placeholder="Choose a column",
        width=260,
    )


def tests_a_year_box(study: Study) -> None:
    """Draw the box for the number of tests a year, which turns shares into a workload."""
    bound(
        st.number_input,
        "Tests a year",
        "tests-a-year",
        study.analysis.tests_a_year,
        setter("tests_a_year"),
        value=None,
        min_value=1,
        max_value=10**9,
        step=100,
        placeholder="For the workload",
        width=190,
    )


def ask_whether_probability(study: Study) -> None:
    """Offer to mark the score, whose values allow it, as a predicted probability."""
    scale = "0 to 1" if study.cases.possible_scale == 1 else "0 to 100%"
    say(f"Is “{study.names.score}” each patient's predicted chance of “{study.names.event}”, from {scale}?", "lead")
    say("If so, you can see here whether those predictions come true. A laboratory value or a points score is not one.")
    button("Yes, it is a predicted risk", partial(change_score, probability=True), type="primary")


def _bootstrap_boxes(study: Study) -> None:
    bootstrap = study.analysis.bootstrap

    def box(name: str, label: str, **limits: int) -> None:
        apply = setter("bootstrap", lambda value: replace(bootstrap, **{name: value}))
        bound(st.number_input, label, name, getattr(bootstrap, name), apply, width=140, required=True, **limits)

    box("resamples", "Resamples", min_value=20, max_value=m.MOST_RESAMPLES, step=100)
    box("seed", "Seed", min_value=0, max_value=2**31, step=1)


# By the names in a view's `settings`.
CONTROLS: dict[str, Callable[[Study], None]] = {
    "group": group_controls.subgroup_boxes,
    "date": group_controls.date_boxes,
    "fold": _fold_box,
    "prevalence": _prevalence_box,
    "same_sensitivity": _same_sensitivity_box,
    "max_fpr": _max_fpr_box,
    "tests_a_year": tests_a_year_box,
    "probability": column_controls.probability_switch,
    "bootstrap": _bootstrap_boxes,
}
