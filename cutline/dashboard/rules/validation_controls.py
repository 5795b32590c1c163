"""The Result tab: where the other patients come from, the target, the lock, and then the verdict."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline import words
from cutline.analyses.choose.rule_in_force import was_fixed_beforehand, what_it_does
from cutline.analyses.choose.trade_offs import figures_sentence
from cutline.analyses.validate.validation_views import validation_view
from cutline.dashboard.controls import components
from cutline.dashboard.controls.column_choices import group_columns, score_columns
from cutline.dashboard.controls.filter_controls import FilterForm
from cutline.dashboard.controls.places import NextStep, Place, next_steps
from cutline.dashboard.controls.widgets import bound, button, say
from cutline.dashboard.data import draft_edits, question_form
from cutline.study import Study
from cutline.study.cohorts import validation_cases

from . import lock_form, validation_file_controls

_FIRST_PERCENT = 30
_FIRST_SEED = 1


def draw(study: Study) -> None:
    """Draw the step that the validation has reached. Once there is a verdict, that comes first."""
    if not study.can_validate:
        _ask_for_patients(study)
        return
    try:
        validation_cases(study).counts.matrix(study.rule)
    except m.InputError as question:
        _source_controls(study)
        _ask_about_validation_cases(study, question)
        return
    if study.standing.trial:
        _show_verdict(study)
        return
    say(f"1. The other patients: {_source_words(study)}", "lead")
    _source_controls(study)
    lock_form.draw(study)
    next_steps(*_steps_before_lock(study))


def _ask_for_patients(study: Study) -> None:
    """Say what validation takes, and offer each source of patients. A pre-specified rule has been tested already."""
    if was_fixed_beforehand(study):
        say("You fixed this rule beforehand, so these patients are already a fair test of it.", "lead")
        say(f"{what_it_does(study)} {figures_sentence(study)}")
        say("These figures are not optimistic, and no patients need to be set aside.")
        with st.expander("Test it in further patients, against a target", expanded=bool(study.analysis.cohort)):
            _source_controls(study)
        next_steps(NextStep("Write the report", Place.REPORT), NextStep("See where it fails", Place.SUBGROUPS))
        return
    say("Does this rule hold in patients who had no part in choosing it?", "lead")
    say("First say where those patients come from. Then you state a target, lock the rule, and get the verdict.")
    _source_controls(study)
    next_steps(NextStep("No other patients yet? Plan a study", Place.STUDY_SIZE))


def _steps_before_lock(study: Study) -> list[NextStep]:
    steps = [NextStep("Choose another rule first", Place.CUTOFF)]
    if len(score_columns(study)) > 1 and not study.analysis.record.rankings:
        steps.append(NextStep("Rank the markers first", Place.MARKERS))
    return steps


def _show_verdict(study: Study) -> None:
    components.show(replace(validation_view(study), question=""))
    with st.expander("Change where the other patients come from"):
        _source_controls(study)
    steps = [NextStep("Write the report", Place.REPORT), NextStep("Record the decision", Place.DECIDE)]
    if not study.standing.is_validated:
        steps.append(NextStep("Plan a new study", Place.STUDY_SIZE))
    next_steps(*steps)


def _source_words(study: Study) -> str:
    """How many validation cases there are, and where they come from."""
    cases = words.counted(validation_cases(study).counts.rows, "usable row")
    cohort = study.analysis.cohort
    held_out = study.analysis.selection.held_out
    if cohort:
        return f"{cases} of {cohort.source.name}"
    if held_out and held_out.share_and_seed:
        return f"{cases}, set aside at random"
    return f"{cases} where {held_out}"


def _source_controls(study: Study) -> None:
    """Draw the controls of each source of validation patients that can be used, side by side."""
    selection = study.analysis.selection
    is_random = bool(selection.held_out and selection.held_out.share_and_seed)
    sources: dict[str, Callable[[Study], None]] = {}
    if not study.analysis.cohort:
        if is_random or not (selection.held_out or selection.count):
            sources["Set some aside at random"] = _random_split_controls
        if not is_random and (selection.held_out or group_columns(study, None)):
            sources["A column says who they are"] = _column_controls
    sources["They are in a second file"] = validation_file_controls.draw
    for column, (heading, draw_source) in zip(st.columns(len(sources), border=True), sources.items(), strict=True):
        with column:
            st.markdown(f"**{heading}**")
            draw_source(study)


def _random_split_controls(study: Study) -> None:
    held_out = study.analysis.selection.held_out
    if held_out and held_out.share_and_seed:
        _random_split_boxes(*held_out.share_and_seed)
        return
    button(f"Set {_FIRST_PERCENT}% aside", _split, _FIRST_PERCENT, _FIRST_SEED, icon=":material/shuffle:")
    say("The other pages then use only the rest. Do this before you choose a rule.", "quiet")


def _column_controls(study: Study) -> None:
    held_out = study.analysis.selection.held_out
    form = FilterForm(study, "held-out", held_out, lambda rows: draft_edits.set_selection(held_out=rows))
    form.draw("Keep rows for validation where")
    say("Such as another hospital, or a later year. The other pages then use only the rest.", "quiet")


def _random_split_boxes(share: float, seed: int) -> None:
    percent = min(max(round(100 * share), 1), 99)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(
            st.number_input,
            "Set aside (%)",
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
            help="Another seed sets other patients aside. They come from the same file, so it counts as a further try.",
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
