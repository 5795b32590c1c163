"""Showing a view of `cutline.sections`, under the controls of its settings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from cutline import metrics as m
from cutline.analyses.markers.ranking_numbers import picking_cost
from cutline.dashboard.data import column_controls
from cutline.document.view import View
from cutline.study import Study
from cutline.study.rules import Candidate
from cutline.words import as_typed

from . import components, group_controls, page_header
from .widgets import bound, button, explained, say, typed_number

QUICK = (
    5_000_000  # resamples times their size, counted as distinct scores, plus a fixed cost: this takes under a second
)


def _share(name: str, label: str, width: int, study: Study) -> None:
    """A box, in percent, for a field of the analysis that is a share. Only the prevalence may be left empty."""

    def as_share(text: str) -> float | None:
        if name == "prevalence" and not text.strip():
            return None
        return m.without_noise(typed_number(text, label, 0.0001, 99.9999 if name == "prevalence" else 100) / 100, 1)

    share = getattr(study.analysis, name)
    shown = "" if share is None else as_typed(share)
    bound(st.text_input, f"{label} (%)", f"share-{name}", shown, page_header.setting(name, as_share), width=width)


def _column(name: str, label: str, study: Study) -> None:
    chosen = getattr(study.analysis, name)
    options = {"options": page_header.group_columns(study, chosen), "index": None, "placeholder": "Choose a column"}
    bound(st.selectbox, label, name, chosen, page_header.setting(name), width=260, **options)


def _tests_a_year(study: Study) -> None:
    options = {"min_value": 1, "max_value": 10**9, "step": 100, "placeholder": "For the workload", "width": 190}
    bound(
        st.number_input,
        "Tests a year",
        "tests-a-year",
        study.analysis.tests_a_year,
        page_header.setting("tests_a_year"),
        value=None,
        **options,
    )


def _bootstrap(study: Study) -> None:
    bootstrap = study.analysis.bootstrap
    for name, least, most, step in (("resamples", 20, m.MOST_RESAMPLES, 100), ("seed", 0, 2**31, 1)):
        apply = page_header.setting("bootstrap", lambda value, name=name: replace(bootstrap, **{name: value}))
        options = {"min_value": least, "max_value": most, "step": step, "width": 140, "required": True}
        bound(st.number_input, name.capitalize(), name, getattr(bootstrap, name), apply, **options)


CONTROLS: dict[str, Callable[[Study], None]] = {
    "group": group_controls.controls,
    "fold": partial(_column, "fold", "Fold column"),
    "prevalence": partial(_share, "prevalence", "Prevalence where the rule will be used", 300),
    "same_sensitivity": partial(_share, "same_sensitivity", "Sensitivity", 160),
    "max_fpr": partial(_share, "max_fpr", "Partial AUC up to a false-positive rate of", 300),
    "tests_a_year": _tests_a_year,
    "probability": column_controls.probability_switch,
    "bootstrap": _bootstrap,
}


def is_quick(study: Study) -> bool:
    counts = study.counts
    size = len(counts.scores) + (not counts.is_plain) * counts.rows // 5 + picking_cost(study) // 20
    return (size + 2000) * study.analysis.bootstrap.resamples <= QUICK


def _may_resample(view: View[Any], study: Study) -> bool:
    """Whether the bootstrap is quick, or its button has been pressed for this very analysis."""
    asked = hash((view, replace(study.analysis, pins=(), decision=None)))
    if is_quick(study) or st.session_state.get("asked") == asked:
        return True
    button("Run the bootstrap", lambda: st.session_state.update(asked=asked), type="primary")
    return False


def show(
    view: View[Any],
    study: Study,
    on_pick: Callable[[Candidate], object] = page_header.use,
    action: str = "Use on Explore",
    shown_above: tuple[object, ...] = (),
) -> None:
    """Blocks that are `shown_above` on the page are not repeated."""
    if view.settings:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for name in view.settings:
                CONTROLS[name](study)
            study = replace(study, resampled="bootstrap" in view.settings and _may_resample(view, study))
    if view.always_resamples and not study.resampled:
        say(view.question)
        return
    with explained():
        section = view(study)
        blocks = [block for block in section.blocks if block not in shown_above]
        components.show(replace(section, blocks=blocks), on_pick, action)
