"""Showing one of the catalogue's views, under the controls of its settings."""

from dataclasses import replace
from typing import Any

import streamlit as st

from cutline.analyses.markers.ranking_numbers import picking_cost
from cutline.document.blocks import Section
from cutline.document.view import View
from cutline.study import Study

from . import side_switch
from .progress_bar import BOOTSTRAP_ASKED_FOR
from .setting_controls import CONTROLS
from .study_edits import explore_candidate
from .widgets import button, explained, say

# A bootstrap's cost is counted in distinct scores that are resampled. Its other work is scaled to that by timings.
_QUICK_COST = 5_000_000  # this takes under a second
_COST_OF_ANY_RESAMPLE = 2000
_COST_OF_A_PART = 500  # each group's or test's thresholds are set again
_ROWS_IN_ONE_SCORE = 5  # where a design draws rows or patients
_RANKED_CELLS_IN_ONE_SCORE = 20


def is_quick(study: Study) -> bool:
    """Whether the study's bootstrap should take under a second, so that it can run unasked."""
    counts = study.counts
    cost = _COST_OF_ANY_RESAMPLE + len(counts.scores) + picking_cost(study) // _RANKED_CELLS_IN_ONE_SCORE
    if not counts.is_plain:
        cost += counts.rows // _ROWS_IN_ONE_SCORE
    if study.rule.columns:  # every row is called again, however few scores are distinct
        cost += counts.rows + _COST_OF_A_PART * len(study.rule.parts)
    return cost * study.analysis.bootstrap.resamples <= _QUICK_COST


def resampling_basis(study: Study) -> tuple[object, ...]:
    """All that the figures for new patients depend on."""
    return study.counts, study.rule, study.standing.goal, study.analysis.prevalence, study.analysis.bootstrap


def may_resample(view: View[Any], study: Study) -> bool:
    """Whether the bootstrap is quick, or was asked for on this very analysis. If neither, draw the button that asks."""
    request = hash((view.name, replace(study.analysis, pins=(), decision=None)))
    if is_quick(study) or st.session_state.get(BOOTSTRAP_ASKED_FOR) == request:
        return True
    button("Run the bootstrap", st.session_state.update, {BOOTSTRAP_ASKED_FOR: request}, type="primary")
    return False


def show(view: View[Any], study: Study, shown_above: tuple[object, ...] = ()) -> None:
    """Draw a view's controls and its section, without the blocks that are `shown_above` on the page.

    A click on a rule that the section offers takes it up, and leads to Explore.
    """
    if view.settings:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for name in view.settings:
                CONTROLS[name](study.development)
            study = replace(study, resampled="bootstrap" in view.settings and may_resample(view, study))
    if view.always_resamples and not study.resampled:
        say(view.question)
        return

    def section_of(side: Study) -> Section:
        section = view(side)
        return replace(section, blocks=[block for block in section.blocks if block not in shown_above])

    with explained():
        side_switch.show(section_of, study, explore_candidate, "Use on Explore")
