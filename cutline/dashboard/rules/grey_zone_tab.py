"""The Grey zone tab: a band from goals or from the assay's imprecision, and what a wider one would buy."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.analyses.choose import rule_in_force
from cutline.analyses.choose.band_experiment import band_experiment_view
from cutline.dashboard.controls import components, view_display
from cutline.dashboard.controls.menus import menu
from cutline.dashboard.controls.places import NextStep, Place, next_steps
from cutline.dashboard.controls.setting_controls import CONTROLS
from cutline.dashboard.controls.widgets import button, explained, say
from cutline.study import Study

from . import cutoff_tab, goal_boxes, goal_forms, goal_results, imprecision_form, rule_changes
from .goal_boxes import Terms

_ASSAY = "The assay's imprecision"
_WIDENING = "What a wider band buys"


def draw(study: Study) -> None:
    """Draw the ways to set a grey zone that suit the study, and the chosen one's form and result."""
    phrases = study.vocabulary.phrases
    sources: dict[str, Callable[[Study], None]] = {}
    if study.rule.then:
        sources[phrases.out_and_in] = _from_final_targets
    else:
        sources[phrases.out_and_in] = partial(_from_goals, goal_forms.two_targets_form)
        sources[phrases.most_accurate] = partial(_from_goals, goal_forms.accuracy_form)
    if not study.score.order:
        sources[_ASSAY] = _from_the_assay
    sources[_WIDENING] = _by_widening

    in_force = _source_in_force(study)
    first = list(sources).index(in_force) if in_force in sources else 0
    label = "How to set the grey zone"
    draw_source = menu(
        st.radio, label, "views-grey-zone", sources, index=first, horizontal=True, label_visibility="collapsed"
    )
    draw_source(study)


def _source_in_force(study: Study) -> str:
    if study.standing.imprecision:
        return _ASSAY
    if goal_forms.is_for_accuracy(goal_boxes.terms_in_force(study)):
        return study.vocabulary.phrases.most_accurate
    return study.vocabulary.phrases.out_and_in


def _from_goals(form: Callable[[Study], Terms], study: Study) -> None:
    """Draw a form, and under it the rule in force if that is its own, or else what it would give."""
    terms = form(study)
    rule_changes.ask(study)
    if set(terms) == set(goal_boxes.terms_in_force(study)):
        _show_rule_in_force(study)
        return
    with explained():
        aimed = rule_changes.at_goal(study, goal_boxes.written(terms))
        for note in rule_in_force.proposal_notes(aimed):
            say(note.text, note.tone)
        button("Use this rule", goal_boxes.take_terms, terms, type="primary")
        if not study.rule.columns:
            components.show(rule_in_force.proposal_section(study, aimed))
    _next_steps(study)


def _from_final_targets(study: Study) -> None:
    cutoff_tab.second_test_form(study)
    rule_changes.ask(study)
    _show_rule_in_force(study)


def _show_rule_in_force(study: Study) -> None:
    expected_line = goal_results.draw(study)
    _next_steps(study)
    if rule_in_force.is_optimistic(study) and view_display.is_quick(study):
        goal_results.expect(study, expected_line)


def _from_the_assay(study: Study) -> None:
    imprecision_form.draw(study)
    _next_steps(study)


def _by_widening(study: Study) -> None:
    rule_changes.ask(study)
    with explained():
        components.show(band_experiment_view(study), rule_changes.take)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        CONTROLS["fold"](study)
        say("If your rows come from cross-validation, name their fold to get each measure's mean and SD.", "quiet")
    _next_steps(study)


def _next_steps(study: Study) -> None:
    steps = [NextStep("Test it in other patients", Place.VALIDATION), NextStep("See how steady it is", Place.CUTOFF)]
    if study.rule.has_middle and not isinstance(study.rule, m.Tiers):
        steps.append(NextStep("Add a second test, under More rules", Place.EXPLORE))
    next_steps(*steps)
