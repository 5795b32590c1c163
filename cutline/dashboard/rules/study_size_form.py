"""The Study size tab: a plan's boxes, the number of patients that it takes, and its place in the report."""

from dataclasses import replace

import streamlit as st

from cutline import metrics as m
from cutline.analyses.choose.rule_in_force import is_optimistic
from cutline.analyses.validate import plan_start, study_size
from cutline.dashboard.controls import components
from cutline.dashboard.controls.places import NextStep, Place, next_steps
from cutline.dashboard.controls.study_edits import change
from cutline.dashboard.controls.widgets import button, explained, say
from cutline.study import Study

from . import study_size_boxes
from .study_size_boxes import POWER, TypedPlan


def draw(study: Study) -> None:
    """Draw the boxes and their buttons on the left, and the answer on the right."""
    form, answer = st.columns([2, 3])
    with form.container(horizontal=True, gap="xsmall"):
        typed = study_size_boxes.draw(study)
    plan = None
    with answer:
        with explained():
            plan = _show_size(study, typed)
        if typed.follows_the_rule:
            say(_where_figures_come_from(study), "quiet")
    with form:
        _plan_buttons(study, plan)
    next_steps(
        NextStep("Test the rule in other patients", Place.VALIDATION), NextStep("Write the report", Place.REPORT)
    )


def _where_figures_come_from(study: Study) -> str:
    source = "The expected figures are those of the current rule in these cases."
    if is_optimistic(study):
        return f"{source} A rule looks better in the cases that it was chosen on, so type lower ones to be safe."
    return source


def _show_size(study: Study, typed: TypedPlan) -> m.Plan:
    """Show the size that the typed plan needs, and return that plan."""
    size = study.cached(study_size.size_of_plan, typed.read())
    section = study_size.size_section(size, study.vocabulary)
    components.show(replace(section, name=study_size.study_size_view.name))
    if typed.subject.is_one_rule and typed.aim is POWER:
        left_out = plan_start.unplanned_targets(study, size.plan)
        if left_out:
            say(f"The verdict will also rest on targets that this plan leaves out: {'; '.join(left_out)}.", "caution")
    return size.plan


def _plan_buttons(study: Study, plan: m.Plan | None) -> None:
    """The buttons for the plan in the boxes, which is None if it is refused, and for the one in the report."""
    reported = study.analysis.plan
    with st.container(horizontal=True):
        if plan and plan != reported:
            button("Replace the report's plan" if reported else "Put in the report", _set_reported_plan, plan)
        if reported and plan != reported:
            button("Show the report's plan", study_size_boxes.fill_with, reported)
        elif reported:
            button("Take out of the report", _set_reported_plan, None)
        if study_size_boxes.has_typed_figures():
            button("Use the rule's figures again", study_size_boxes.forget_typed_figures)


def _set_reported_plan(plan: m.Plan | None) -> None:
    """Set the analysis's plan. If the report's parts have been chosen, a new plan's part is ticked too."""

    def with_plan(study: Study) -> Study:
        parts = study.analysis.parts
        part = study_size.study_size_view.part
        if plan and parts is not None and part not in parts:
            parts = (*parts, part)
        return study.changed(plan=plan, parts=parts)

    change(with_plan)
