"""The Validate tab: setting validation data aside, and judging a locked rule on them."""

from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.analyses.validate.validation_views import validation_view
from cutline.dashboard.controls import components
from cutline.dashboard.controls.filter_controls import FilterForm
from cutline.dashboard.controls.study_edits import change
from cutline.dashboard.controls.widgets import bound, button, say
from cutline.dashboard.data import draft_edits, question_form
from cutline.study import Study
from cutline.study.cohorts import validation_cases

from . import goal_forms, pin_controls, validation_file_controls

_FIRST_PERCENT = 30
_FIRST_SEED = 1


def draw(study: Study) -> None:
    """Draw where the validation data come from, and under that the next step: a question, the lock or the results."""
    cohort = study.analysis.cohort
    left, right = st.columns(2, gap="large")
    with left:
        if cohort:
            say(f"Validation data: {cohort.source.name}", "lead")
        else:
            _held_out_controls(study)
            say("Every other page then uses only the remaining rows. Set them aside before you choose a rule.", "quiet")
    with right:
        validation_file_controls.draw(study)
    if not study.can_validate:
        say("Does the unchanged rule hold in other patients? Name the validation rows, or upload a second cohort.")
        return
    try:
        validation_cases(study).counts.matrix(study.rule)
    except m.InputError as question:
        _ask_about_validation_cases(study, question)
        return
    if study.standing.trial:
        components.show(validation_view(study))
    else:
        _lock_form(study)


def _held_out_controls(study: Study) -> None:
    """The controls that set rows of the study's own file aside, by a column or at random."""
    held_out = study.analysis.selection.held_out
    if held_out and held_out.share_and_seed:
        _random_split_boxes(*held_out.share_and_seed)
        return
    form = FilterForm(study, "held-out", held_out, lambda rows: draft_edits.set_selection(held_out=rows))
    form.draw("Keep rows for validation where")
    if not held_out and not study.analysis.selection.count:
        button("Or draw the patients at random", _split, _FIRST_PERCENT, _FIRST_SEED, icon=":material/shuffle:")


def _random_split_boxes(share: float, seed: int) -> None:
    percent = min(max(round(100 * share), 1), 99)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(
            st.number_input,
            "Kept at random (%)",
            "split-share",
            percent,
            lambda new_percent: _split(new_percent, seed),
            min_value=1,
            max_value=99,
            step=5,
            required=True,
        )
        bound(
            st.number_input,
            "Seed",
            "split-seed",
            seed,
            lambda new_seed: _split(percent, new_seed),
            min_value=0,
            max_value=999_999_999,
            required=True,
            help="Another seed draws from the same patients, so each rule that you lock counts as a further try.",
        )
        button("Remove the split", lambda: draft_edits.set_selection(held_out=None))


def _split(percent: int, seed: int) -> None:
    draft_edits.edit(lambda study: study.with_random_split(percent / 100, seed))


def _ask_about_validation_cases(study: Study, question: m.InputError) -> None:
    """Ask why they cannot be read. A validation file has an outcome of its own; held-out rows share the study's."""
    cohort = study.analysis.cohort
    set_outcome: question_form.SetOutcome
    if cohort:
        outcome = cohort.selection.outcome
        set_outcome = partial(validation_file_controls.set_outcome, cohort)
    else:
        outcome = study.analysis.selection.outcome
        set_outcome = draft_edits.set_outcome
    question_form.ask(question, outcome, study.score, set_outcome, draft_edits.set_score)


def _lock_form(study: Study) -> None:
    say(f"The rule now: {study.names.rule(study.rule)}.", "lead")
    say(f"{study.standing.text}. To validate a goal's rule instead, first take it up under “From a goal”.")
    say("The results stay hidden until you lock the rule. Locking pins it too, so you can return to it on Decide.")
    pin_controls.prespecified_switch(study, "prespecified-to-lock")
    target = goal_forms.validation_target(study)
    button("Lock this rule and validate it", change, lambda now: now.locked(target), type="primary")
