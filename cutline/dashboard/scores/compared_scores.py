"""Scores on the same cases: the boxes that choose them, and the tabs that compare them."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from cutline import metrics as m
from cutline.analyses.compare import comparison_views
from cutline.analyses.compare.comparison_numbers import shared_case_counts
from cutline.analyses.data.cautions import data_cautions, direction_caution
from cutline.analyses.data.row_accounts import prevalence_line, rows_summary
from cutline.dashboard.controls import components, view_display
from cutline.dashboard.controls.column_choices import score_columns
from cutline.dashboard.controls.picture_requests import compare_picture
from cutline.dashboard.controls.study_edits import change, setter
from cutline.dashboard.controls.widgets import bound, say
from cutline.dashboard.data import direction_check, question_form
from cutline.dashboard.rules import rule_controls
from cutline.dashboard.session import visitor
from cutline.document.blocks import Note
from cutline.document.view import View
from cutline.live import live_data
from cutline.study import Study
from cutline.study.pairing import MOST_COMPARED


def score_boxes() -> None:
    """Draw the boxes for the scores to compare, and for their directions."""
    study = visitor.current().study
    compared = list(study.analysis.compared or [study.score.column])
    bound(
        st.multiselect,
        "Scores to compare",
        "compared",
        compared,
        setter("compared", tuple),
        options=list(dict.fromkeys([*score_columns(study), *compared])),
        format_func=study.name_of,
        max_selections=MOST_COMPARED,
        placeholder="Choose two to six scores",
        label_visibility="collapsed",
        select_all=False,
        wrap=True,
    )
    with st.popover("Directions"):
        bound(
            st.multiselect,
            "Scores for which lower means the event",
            "lower",
            [column for column in compared if study.analysis.score(column).lower_is_event],
            lambda lower: change(partial(_with_directions, lower_is_event=lower)),
            options=compared,
            format_func=study.name_of,
            placeholder="None",
            width=320,
        )


def _with_directions(study: Study, lower_is_event: list[str]) -> Study:
    for column in study.analysis.compared:
        study = study.with_score(replace(study.analysis.score(column), lower_is_event=column in lower_is_event))
    return study


def describe_cases(study: Study) -> str:
    """A line on the cases that have every compared score or, until there are such, on the current score's."""
    try:
        study.paired()
        sizes = shared_case_counts(study)
        return f"{prevalence_line(study, sizes)} {comparison_views.pairing_sentence(sizes)}"
    except m.InputError:
        return rows_summary(study)


def show_side_by_side(study: Study) -> None:
    """Draw the verdict, and a live view with each score's rule."""
    study = rule_controls.alone(study, changes=True)
    if _ask_for_what_is_lacking(study):
        return
    _show_cautions_and_verdict(study)
    _, paired = study.paired()
    rules = [
        live_data.rule_setting(study.on_score(column), counts)
        for column, counts in zip(study.analysis.compared, paired.counts, strict=True)
    ]
    view = live_data.several_scores_view(study)
    components.live_view("compare", view, rules, _move_rule, printer=partial(compare_picture, study))


def _move_rule(place: int, rule: m.Rule) -> None:
    change(lambda study: study.with_rule(rule, study.analysis.compared[place]))


def show_view(view: View[Any], study: Study) -> None:
    """Draw the verdict, and one of the catalogue's comparisons."""
    study = rule_controls.alone(study, changes=True)
    if _ask_for_what_is_lacking(study):
        return
    notes = _show_cautions_and_verdict(study)
    view_display.show(view, study, shown_above=notes)
    if view is comparison_views.areas_view and study.lost_to_pairing():
        components.show(comparison_views.rows_by_score_view(study))


def _ask_for_what_is_lacking(study: Study) -> bool:
    """Ask for a second score, or the question that a score raises. Return whether anything is lacking."""
    if len(study.analysis.compared) >= 2:
        return question_form.ask_about_compared(study)
    say("Is one score better than another, in the same patients?", "lead")
    say("Add one to five more scores in the box above. Each keeps its own scale, direction and rule.")
    say("Not sure which? “All markers” ranks every column of the file.")
    return True


def _show_cautions_and_verdict(study: Study) -> tuple[Note, ...]:
    """Show the comparison's cautions and its verdict, and return them, so that no view need repeat them."""
    compared = study.analysis.compared
    cautions = study.result_of(comparison_views.cautions)
    shown_elsewhere = [*data_cautions(study), *(direction_caution(study.on_score(column)) for column in compared)]
    with st.container(key="remarks"):
        for note in cautions:
            if note not in shown_elsewhere:
                say(note.text, "caution")
        for column in compared:
            if column != study.score.column:  # the page's header has the current score's
                direction_check.offer(visitor.current().study, column)  # whose rule keeps its groups and second test
    verdict = comparison_views.verdict(comparison_views.with_score_names(study, comparison_views.areas_view.of(study)))
    say(verdict.text, "lead")
    return verdict, *cautions
