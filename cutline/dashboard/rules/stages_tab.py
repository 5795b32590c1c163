"""Every boundary between an outcome's stages at once, under the goal on Choose."""

from dataclasses import replace

import streamlit as st

from cutline.analyses.choose import stage_numbers
from cutline.analyses.choose.stage_views import boundaries_view, stages_view
from cutline.dashboard.controls import components
from cutline.dashboard.controls.menus import bound_menu
from cutline.dashboard.controls.places import NextStep, Place, next_steps
from cutline.dashboard.controls.study_edits import change, explore_candidate
from cutline.dashboard.controls.widgets import explained
from cutline.study import Study
from cutline.study.score_rule import Candidate, ScoreRule

from . import rule_changes

_VIEWS = {"This boundary": False, "Every stage": True}


def switch(study: Study) -> bool:
    """For an outcome in stages, draw the switch between its boundary and all of them. Return whether all are shown."""
    if not stage_numbers.has_stages(study):
        return False
    is_on = study.analysis.stages
    bound_menu(st.radio, "Stages", "stages", is_on, _set_shown, _VIEWS, horizontal=True, label_visibility="collapsed")
    return is_on


def _set_shown(is_shown: bool) -> None:
    change(lambda study: study.changed(stages=is_shown))


def step_to_stages() -> NextStep:
    """The step that leads to every boundary."""
    return NextStep("See every stage", Place.CUTOFF, lambda: _set_shown(True))


def draw(study: Study) -> None:
    """Draw the score in each stage, the table of the boundaries, and the steps that follow."""
    steps = [NextStep("Write the report", Place.REPORT)]
    with explained():
        components.show(stages_view(study))
        components.show(replace(boundaries_view(study), study=None), explore_candidate, "Explore")
        tiers = stage_numbers.stage_tiers(study.alone)
        if tiers and tiers != study.rule:
            offer = Candidate(ScoreRule.on(study.score, tiers))
            steps.insert(0, NextStep("Use these cutoffs as tiers", Place.EXPLORE, lambda: _take_tiers(offer)))
    next_steps(*steps)


def _take_tiers(tiers: Candidate) -> None:
    change(lambda study: study.changed(stage_goal=stage_numbers.stage_goal(study.alone)))
    rule_changes.take(tiers)
