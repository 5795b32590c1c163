"""Decide: pinned options side by side, and the one that was chosen."""

from dataclasses import replace
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.analyses.decide import usual_options
from cutline.analyses.decide.pin_views import pins_view
from cutline.dashboard.controls import alert_controls, components, page_header, setting_controls, side_switch
from cutline.dashboard.controls.places import NextStep, Place, next_steps
from cutline.dashboard.controls.study_edits import change, use_candidate
from cutline.dashboard.controls.widgets import button, explained, say
from cutline.dashboard.rules import case_list, handover_menu, pin_controls
from cutline.document.blocks import Note, Section
from cutline.study import Study
from cutline.study.score_rule import Candidate


def on_pick(candidate: Candidate) -> None:
    """List the cases behind a count that was clicked, or else return to the option."""
    if candidate.listing:
        case_list.request(candidate)
    else:
        use_candidate(candidate)


def show_options(study: Study) -> None:
    """Say which option is best, take the decision, and show the options side by side."""
    answer = pins_view(study).blocks[0]
    assert isinstance(answer, Note)
    say(f"Validation: {answer.text}" if study.shows_validation else answer.text, "lead")
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        pin_controls.decision_form(study)
        if study.alerts:
            alert_controls.beds_box(study)
        else:
            setting_controls.tests_a_year_box(study)
    side_switch.show(comparison_of, study, on_pick, "Return to it")


def comparison_of(study: Study) -> Section:
    """The options' section, without the first sentence."""
    section = pins_view(study)
    return replace(section, question="", blocks=section.blocks[1:])


def show_ways_to_start(study: Study) -> None:
    """Say that nothing is pinned, and offer the current rule or three usual ones."""
    say(
        "You have no options to choose between yet. Pin the rules that you are weighing, and they line up here.", "lead"
    )
    usual = study.vocabulary.phrases.usual_options
    say(f"Start with the rule above, or with the three cutoffs shown below: {usual}.")
    with st.container(horizontal=True):
        button("Pin the three cutoffs", change, usual_options.with_usual_options, type="primary")
        button("Pin the rule above", change, lambda now: now.pinned(""))
    components.show(study.result_of(usual_options.usual_options_section))


def show_downloads(study: Study) -> None:
    """Draw the buttons that hand the rule over, save the analysis and download each call; and say which rule."""
    reported = study.at_decision()
    which_rule = "the decision" if study.analysis.decided in reported.pins_here else "the current rule"
    with st.container(horizontal=True, vertical_alignment="center"):
        handover_menu.draw(study)
        pin_controls.save_button(study)
        case_list.calls_button(reported)
        say(f"The rule's files and the calls are those of {which_rule}. {reported.names.rule(reported.rule)}.", "quiet")


def steps_for(study: Study) -> list[NextStep]:
    """After a decision, its test and its report; before one, the ways to find more options."""
    decided = study.analysis.decided
    if not decided:
        steps = [NextStep("Find a cutoff for a goal", Place.CUTOFF), NextStep("Try a rule by hand", Place.EXPLORE)]
        if study.analysis.pins:
            steps.append(NextStep("Report on these options", Place.REPORT))
        return steps
    steps = [NextStep("Write the report", Place.REPORT)]
    # Validate judges the current rule, so the decision takes its place. That must not cost an unpinned, built-up rule.
    is_built_up = bool(study.rule.columns) or isinstance(study.rule, m.Tiers)
    if not study.at_decision().standing.trial and (study.pins_here or not is_built_up):
        take_up_decision = partial(use_candidate, decided.candidate)
        steps.append(NextStep("Test the decision in other patients", Place.VALIDATION, take_up_decision))
    return steps


study = page_header.draw(pin_controls.pin_form)
page_header.rule_strip(study)
with explained():
    if study.analysis.pins:
        show_options(study)
    else:
        show_ways_to_start(study.development)
pin_controls.removal_buttons(study)
show_downloads(study)
next_steps(*steps_for(study))
case_list.show_if_requested(study)
