"""The Cutoff tab: the goal, its rule, and how steady that is."""

import streamlit as st

from cutline.analyses.choose import rule_in_force
from cutline.dashboard.controls import components
from cutline.dashboard.controls.places import NextStep, Place, next_steps
from cutline.dashboard.controls.widgets import button, explained, say
from cutline.study import Study

from . import goal_boxes, goal_forms, goal_results, rule_changes, stages_tab


def draw(study: Study) -> None:
    """Draw the tab from top to bottom, and only then run the bootstrap, so that the rule shows at once."""
    has_choice = not study.counts.is_yes_or_no
    shows_stages = stages_tab.switch(study)
    if study.rule.then:
        second_test_form(study)
    elif has_choice:
        goal_forms.cutoff_form(study)
    rule_changes.ask(study)
    if shows_stages:
        stages_tab.draw(study)
        return
    expected_line = goal_results.draw(study)
    if has_choice and not study.rule.columns:
        _other_candidates(study)

    steadiness = None
    if rule_in_force.is_optimistic(study):
        steadiness = goal_results.draw_steadiness(study)
    next_steps(
        NextStep("Test it in other patients", Place.VALIDATION),
        NextStep("See where it fails", Place.SUBGROUPS),
        NextStep("Write the report", Place.REPORT),
    )
    if steadiness:
        goal_results.expect(study, expected_line)
        goal_results.show_steadiness(study, steadiness)


def second_test_form(study: Study) -> None:
    """Draw the goal of a rule with a second test, and a button to meet it if it is not in force."""
    say(
        "Say what the two tests must achieve together. Cutline finds the grey zone that does it with the fewest "
        "second tests, and leaves the second test's cutoff as it is.",
        "quiet",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        terms = goal_forms.final_targets_form(study)
        if terms != goal_boxes.terms_in_force(study):
            button("Meet these goals", goal_boxes.take_terms, terms, type="primary")


def _other_candidates(study: Study) -> None:
    fold = st.expander("Compare with the cutoffs for other goals", key="other-candidates", on_change="rerun")
    if not fold.open:
        return
    with fold, explained():
        section = study.result_of(rule_in_force.candidates_section, goal_forms.goals_of_the_menu(study))
        components.show(section, rule_changes.take)
