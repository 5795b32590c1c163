"""The Result tab: where the other patients come from, the target, the lock, and then the verdict."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline import words
from cutline.analyses.check.calibration import calibration_view
from cutline.analyses.check.decision_curve import decision_curve_view
from cutline.analyses.choose.rule_in_force import what_it_does
from cutline.analyses.choose.trade_offs import figures_sentence
from cutline.analyses.validate.validation_views import validation_view
from cutline.dashboard.controls import components, side_switch
from cutline.dashboard.controls.column_choices import group_columns, score_columns
from cutline.dashboard.controls.filter_controls import FilterForm
from cutline.dashboard.controls.places import NextStep, Place, next_steps
from cutline.dashboard.controls.study_edits import change
from cutline.dashboard.controls.widgets import bound, button, say
from cutline.dashboard.data import draft_edits, known_cutoff_form, question_form
from cutline.dashboard.scores import recalibration_form
from cutline.dashboard.session import visitor
from cutline.document.blocks import Chart, Note, Section
from cutline.study import Study
from cutline.study.judgement import data_in_doubt
from cutline.study.standing import comes_from_elsewhere

from . import lock_form, validation_file_controls

_FIRST_PERCENT = 30
_FIRST_SEED = 1


def draw(study: Study) -> None:
    """Draw the step that the validation has reached. Once there is a verdict, that comes first."""
    if not study.can_validate and not study.standing.judgement:
        _ask_for_patients(study)
        return
    try:
        study.validation_cases().counts.matrix(study.rule)
    except m.InputError as question:
        _source_controls(study)
        _ask_about_validation_cases(study, question)
        return
    _ask_whether_other_patients(study)
    if study.standing.trial:
        _show_verdict(study)
        return
    say(f"1. The other patients: {_source_words(study)}", "lead")
    _source_controls(study)
    lock_form.draw(study)
    next_steps(*_steps_before_lock(study))


def _ask_for_patients(study: Study) -> None:
    """Say what validation takes, and offer each source of patients. A rule from elsewhere needs none."""
    if comes_from_elsewhere(study, study.standing) and not study.analysis.cohort:
        say("This rule was fixed beforehand, so these patients are already a fair test of it.", "lead")
        say(f"{what_it_does(study)} {figures_sentence(study)} These figures are not optimistic.")
        lock_form.draw_for_own_cases(study)
        with st.expander("Test it in further patients instead"):
            _source_controls(study)
        next_steps(NextStep("Write the report", Place.REPORT), NextStep("See where it fails", Place.SUBGROUPS))
        return
    say("Does this rule hold in patients who had no part in choosing it?", "lead")
    say("First say where those patients come from. Then you state a target, lock the rule, and get the verdict.")
    _source_controls(study)
    if not study.analysis.cohort and study.standing.kind in ("starting", "explored"):
        with st.container(horizontal=True, vertical_alignment="center"):
            say("Is the cutoff or the model from a paper or a guideline? Then these patients are the other patients.")
            known_cutoff_form.draw(study, Place.VALIDATION)
    next_steps(NextStep("No other patients yet? Plan a study", Place.STUDY_SIZE))


def _steps_before_lock(study: Study) -> list[NextStep]:
    steps = [NextStep("Choose another rule first", Place.CUTOFF)]
    if len(score_columns(study)) > 1 and not study.analysis.record.rankings and not study.alerts:
        steps.append(NextStep("Rank the markers first", Place.MARKERS))
    return steps


def _ask_whether_other_patients(study: Study) -> None:
    """Ask, where it matters and only the user can know, whether the validation file has other patients."""
    in_doubt = data_in_doubt(study)
    if not in_doubt:
        return
    if study.analysis.source.data in in_doubt:
        cause = "Both files number their patients from 1, so their identifiers cannot tell."
    else:
        cause = f"It could be a correction of “{in_doubt[0].title}”, which the rule or its score has seen."
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        say(f"Does the validation file hold other patients? {cause}", "caution")
        for label, same in (("Other patients", False), ("The same patients", True)):
            button(label, change, partial(Study.with_validation_patients, same=same), key=f"validation-patients-{same}")


def _with_charts_of_risks(study: Study, section: Section) -> Section:
    """The verdict's section, with a risk's calibration and decision curve under its picture."""
    shown = study.in_both if study.is_locked else study
    if not shown.can_calibrate:
        return section
    parts = [part for view in (calibration_view, decision_curve_view) for part in view(shown).parts]
    charts = [part.held_still for part in parts if isinstance(part, Chart)]
    after_picture = 1 + next(place for place, block in enumerate(section.blocks) if not isinstance(block, Note))
    while isinstance(section.blocks[after_picture], Note):  # each target's result stays with the picture
        after_picture += 1
    return replace(section, blocks=[*section.blocks[:after_picture], charts, *section.blocks[after_picture:]])


def _show_verdict(study: Study) -> None:
    visitor.current().shows_validation = study.is_locked
    components.show(_with_charts_of_risks(study, replace(validation_view(study), question="")))
    with st.expander("Change where the other patients come from"):
        _source_controls(study)
    steps = recalibration_form.steps_to(study.in_validation if study.is_locked else study)
    show_them = partial(side_switch.turn_to, side_switch.VALIDATION)
    if study.cases.possible_scale and not study.cases.risk_scale and calibration_view.is_offered(study):
        steps.append(NextStep("If it is a risk, check its calibration", Place.CALIBRATION, show_them))
    steps += [
        NextStep("See where it fails in them", Place.SUBGROUPS, show_them),
        NextStep("Write the report", Place.REPORT),
        NextStep("Record the decision", Place.DECIDE),
    ]
    if not study.standing.is_validated:
        steps.append(NextStep("Plan a new study", Place.STUDY_SIZE))
    next_steps(*steps)


def _source_words(study: Study) -> str:
    """How many validation cases there are, and where they come from."""
    cases = words.counted(study.validation_cases().counts.rows, "usable row")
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
