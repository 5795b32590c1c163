"""Setting validation data aside, and judging a locked rule on them."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from cutline import metrics as m
from cutline.analyses.validate.validation_views import validation_view
from cutline.cells.outcome_cells import Outcome
from cutline.cells.score_cells import Score
from cutline.dashboard.controls import components, page_header
from cutline.dashboard.controls.filter_controls import pick_rows
from cutline.dashboard.controls.widgets import bound, button, say, verbatim
from cutline.dashboard.data import column_controls, question_form, upload_controls
from cutline.dashboard.session import upload_handlers, visitor
from cutline.study import Study
from cutline.study.analysis import Cohort
from cutline.study.cohorts import validation_cases
from cutline.tables.table import TableLayout

from . import goal_forms, pin_controls


def _set_cohort(**changes: Any) -> None:
    page_header.change(lambda now: now.changed(cohort=now.analysis.cohort and replace(now.analysis.cohort, **changes)))


def ask_again(study: Study) -> None:
    """A saved analysis comes without its validation file."""
    if name := study.awaited_cohort:
        upload_controls.uploader(f"To include the validation results, upload “{name}” again", "second-again")


def _second_file(study: Study) -> None:
    cohort, table = study.analysis.cohort, study.second
    ask_again(study)
    if not cohort:
        upload_controls.uploader("Or upload a second file", "second")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if table:
            state = visitor.current()
            if len(table.sheets) > 1 and (file := state.loaded.second):
                bound(
                    st.selectbox,
                    "Its sheet",
                    "second-sheet",
                    table.sheet,
                    lambda sheet: state.later(lambda: upload_handlers.attach(state, file, TableLayout(sheet))),
                    options=table.sheets,
                )
            outcome = table.find(name) if table.has(name := cohort.selection.outcome.column) else None
            bound(
                st.selectbox,
                "Its outcome",
                "second-outcome",
                outcome,
                lambda name: _set_outcome(study, Outcome(name)),
                options=table.columns,
            )
            read = map(study.columns_read, (study.score.column, *study.rule.columns))
            for column in dict.fromkeys(column for behind in read for column in behind):
                bound(
                    st.selectbox,
                    "Its score" if column == study.score.column else f"Its {verbatim(column)}",
                    f"second-score-{column}",
                    table.find(name) if table.has(name := cohort.column_for(column)) else None,
                    partial(_set_column, cohort, column),
                    options=table.columns,
                )
            if study.analysis.selection.count:
                count = table.if_present(cohort.selection.count)
                bound(
                    st.selectbox,
                    "Its count column",
                    "second-count",
                    count and table.find(count),
                    lambda name: _set_cohort(selection=replace(cohort.selection, count=name)),
                    options=table.columns,
                    index=None,
                )
        button(f"Remove {verbatim(cohort.source.name)}", page_header.change, Study.without_cohort)


def _set_column(cohort: Cohort, column: str, there: str) -> None:
    _set_cohort(columns=tuple((dict(cohort.columns) | {column: there}).items()))


def _set_outcome(study: Study, outcome: Outcome, competing: tuple[str, ...] = ()) -> None:
    if cohort := study.analysis.cohort:
        _set_cohort(selection=replace(cohort.selection, outcome=outcome, competing=competing))


def _set_score(score: Score) -> None:
    column_controls.edit(lambda study: study.with_score(score))


def _draw(percent: int, seed: int) -> None:
    column_controls.edit(lambda study: study.with_random_split(percent / 100, seed))


def _split(study: Study) -> None:
    held_out = study.analysis.selection.held_out
    if not (held_out and held_out.share_and_seed):
        pick_rows(
            study,
            "Keep rows for validation where",
            "held-out",
            held_out,
            lambda rows: column_controls.set_selection(held_out=rows),
        )
        if not held_out and not study.analysis.selection.count:
            button("Or draw the patients at random", _draw, 30, 1, icon=":material/shuffle:")
        return
    percent, seed = min(99, max(1, round(100 * held_out.share_and_seed[0]))), held_out.share_and_seed[1]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        share = {"min_value": 1, "max_value": 99, "step": 5, "required": True}
        bound(st.number_input, "Kept at random (%)", "split-share", percent, lambda new: _draw(new, seed), **share)
        words = "Another seed draws from the same patients, so each rule that you lock counts as a further try."
        seeds = {"min_value": 0, "max_value": 999_999_999, "required": True, "help": words}
        bound(st.number_input, "Seed", "split-seed", seed, lambda new: _draw(percent, new), **seeds)
        button("Remove the split", lambda: column_controls.set_selection(held_out=None))


def validation(study: Study) -> None:
    selection, cohort = study.analysis.selection, study.analysis.cohort
    split, second = st.columns(2, gap="large")
    with split:
        if cohort:
            say(f"Validation data: {cohort.source.name}", "lead")
        else:
            _split(study)
            say("Every other page then uses only the remaining rows. Set them aside before you choose a rule.", "quiet")
    with second:
        _second_file(study)
    if not study.can_validate:
        say("Does the unchanged rule hold in other patients? Name the validation rows, or upload a second cohort.")
        return
    try:
        validation_cases(study).counts.matrix(study.rule)
    except m.InputError as question:
        outcome = cohort.selection.outcome if cohort else selection.outcome
        set_outcome = partial(_set_outcome, study) if cohort else column_controls.set_outcome
        question_form.ask(question, outcome, study.score, set_outcome, _set_score)
        return
    if study.standing.trial:
        components.show(validation_view(study))
        return
    say(f"The rule now: {study.names.rule(study.rule)}.", "lead")
    say(f"{study.standing.text}. To validate a goal's rule instead, first take it up under “From a goal”.")
    say("The results stay hidden until you lock the rule. Locking pins it too, so you can return to it on Decide.")
    pin_controls.origin_switch(study, "prespecified-to-lock")
    target = goal_forms.target_form(study)
    button("Lock this rule and validate it", page_header.change, lambda now: now.locked(target), type="primary")
