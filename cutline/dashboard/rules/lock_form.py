"""The last two steps of a validation: stating the target, and locking the rule."""

import streamlit as st

from cutline import metrics as m
from cutline import words
from cutline.analyses.choose.assurance import too_few_cases
from cutline.analyses.validate.validation_cautions import independence_note
from cutline.dashboard.controls.study_edits import change, use_candidate
from cutline.dashboard.controls.widgets import button, field, say, typed_number
from cutline.study import Study
from cutline.study.score_rule import Candidate
from cutline.study.trials import trials_here

from . import goal_boxes, pin_controls, rule_changes


def draw(study: Study) -> None:
    """Draw the target, any reason why these patients are no fair test, and the button that locks the rule."""
    say("2. State what the rule must achieve in them", "lead")
    target = _target(study)
    say("3. Lock the rule", "lead")
    say(f"{study.names.rule(study.rule)}. {study.standing.text}.")
    _say_if_too_few(study, target or study.standing.goal)
    _say_if_too_late(study)
    if not (study.standing.goal or study.analysis.record.trials):
        pin_controls.prespecified_switch(study, "prespecified-to-lock")
    with st.container(horizontal=True, vertical_alignment="center"):
        button("Lock this rule and validate it", change, lambda now: now.locked(target), type="primary")
        if study.is_locked:
            _offer_the_way_back(study)
        else:
            say(
                "The results stay hidden until you do. Locking also pins the rule, so that you cannot lose it.", "quiet"
            )


def _offer_the_way_back(study: Study) -> None:
    """Draw a button for the rule that was last locked."""
    locked = [trial.rule for trial in trials_here(study.analysis) if trial.rule and study.table.has(trial.rule.column)]
    if locked and locked[-1] != study.score_rule.unnamed:
        button("Go back to the locked rule", use_candidate, Candidate(locked[-1]))
    say("Each further rule that you lock counts as another try.", "quiet")


def draw_for_own_cases(study: Study) -> None:
    """Draw the target of a rule from elsewhere, and the button that judges it in the study's own cases."""
    say("State what it was meant to achieve", "lead")
    target = _target(study)
    _say_if_too_few(study, target or study.standing.goal)
    button("Judge it in these patients", change, lambda now: now.locked(target), type="primary")


def _target(study: Study) -> str:
    """Draw the boxes for what the rule must reach, and return that goal. There are none if its own goal says."""
    targets = [term for term in goal_boxes.terms_in_force(study) if term.measure or term.kind.is_about_alerts]
    if targets:
        goal = study.vocabulary.goal_words(m.Goal(tuple(targets)))
        say(f"The target is the goal that you chose it for: {words.in_sentence(goal)}.")
        return ""
    if study.alerts:
        say("To judge its alerts a day, or the events that it catches, first choose the rule for that goal.", "quiet")
    say("Fill in one box or both. With no target you get the figures, but the rule cannot be called validated.")
    terms = []
    measures = m.headline_measures(study.has_equivocal)
    with st.container(horizontal=True):
        for name, measure in zip(m.ASSURED.values(), measures, strict=True):
            label = f"{study.vocabulary.label(measure)} at least"
            text = field(st.text_input, f"{label} (%)", f"goal-target-{name}", width=220, placeholder="None")
            if text.strip():
                terms.append(m.GoalTerm(name, m.without_noise(typed_number(text, label, 0.1, 100) / 100, 1)))
    return goal_boxes.written(terms)


def _say_if_too_few(study: Study, goal: str) -> None:
    """Say if the validation cases could not meet a target even with no error. Only their number is looked at."""
    if not goal:
        return
    counts = study.validation_cases().counts
    needed = {}
    for term in m.Goal.parse(goal).terms:
        if term.target in m.ASSURED.values() and term.level < 1:
            needed[term.target] = m.cases_needed(term.level)
    lacking = {target: least for target, least in needed.items() if m.assuring_size(counts, target) < least}
    if lacking:
        say(
            f"These patients are too few to validate it, even with no {study.vocabulary.phrases.error}. "
            + too_few_cases(study.vocabulary, counts, lacking),
            "caution",
        )


def _say_if_too_late(study: Study) -> None:
    """Say if the rule has seen the validation cases. If only its goal's search has, offer to run that again."""
    note = independence_note(study)
    if not note:
        return
    say(note.text, note.tone)
    standing = study.standing
    if standing.kind == "pooled" and standing.goal and not standing.was_ranked:
        button("Meet the same goal without these patients", rule_changes.take_goal, standing.goal)
