"""Decide: pinned options side by side, and the one that was chosen."""

from dataclasses import replace
from functools import partial

import streamlit as st

from cutline.analyses.decide import usual_options
from cutline.analyses.decide.pin_views import pins_view
from cutline.dashboard.controls import alert_controls, components, page_header, setting_controls, side_switch
from cutline.dashboard.controls.downloads import deliver, download_button
from cutline.dashboard.controls.places import NextStep, Place, next_steps
from cutline.dashboard.controls.study_edits import change, has_unpinned_parts, use_candidate
from cutline.dashboard.controls.widgets import button, explained, say
from cutline.dashboard.rules import case_list, pin_controls
from cutline.dashboard.session import visitor
from cutline.document.blocks import Note, Section
from cutline.handover.rule_export import rule_file
from cutline.study import Study
from cutline.study.score_rule import Candidate

# Each file's button, its name, and what it is for.
RULE_FILES = (
    ("Excel calculator", "cutline-rule.xlsx", "One sheet: type a patient's results, and read the call."),
    ("SQL query", "cutline-rule.sql", "One query that gives each row its call, in a laboratory system or a warehouse."),
    ("JSON for Python", "cutline-rule.json", "A program applies it with cutline.load_rule, and needs no data file."),
)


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
    """Say which rule is handed over, and draw the buttons for its files, each row's call and the analysis."""
    reported = study.at_decision()
    which_rule = "the decision" if study.analysis.decided in reported.pins_here else "the current rule"
    say(f"Hand over {which_rule}. {reported.names.rule(reported.rule)}.")
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, name, purpose in RULE_FILES:
            download_button(label, name, partial(rule_file, study, name), icon=":material/download:", help=purpose)
        case_list.calls_button(reported)
        pin_controls.save_button(study)
    if any(name in visitor.current().downloads for _, name, _ in RULE_FILES):
        deliver()  # here, so that a refusal stands beside its button, and not at the top of a long page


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
    if not study.at_decision().standing.trial and not has_unpinned_parts(study):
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
