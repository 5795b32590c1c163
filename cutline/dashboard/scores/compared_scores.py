"""Side by side: scores on the same cases, each with its own rule, and under the pictures their areas and tests."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from cutline import metrics as m
from cutline.analyses.alerts.same_alerts import same_alerts_view
from cutline.analyses.compare import comparison_views
from cutline.analyses.compare.comparison_numbers import shared_case_counts
from cutline.analyses.compare.first_comparison import with_comparison
from cutline.analyses.data.cautions import data_cautions, direction_caution
from cutline.analyses.data.row_accounts import prevalence_line, rows_summary
from cutline.dashboard.controls import components, side_switch, view_display
from cutline.dashboard.controls.column_choices import score_columns
from cutline.dashboard.controls.picture_requests import compare_picture
from cutline.dashboard.controls.places import NextStep, Place, next_steps
from cutline.dashboard.controls.study_edits import change
from cutline.dashboard.controls.widgets import bound, button, say, verbatim
from cutline.dashboard.data import direction_check, question_form
from cutline.dashboard.rules import rule_controls
from cutline.dashboard.session import visitor
from cutline.document.blocks import Note, Section
from cutline.document.view import View
from cutline.live import live_data
from cutline.study import Study
from cutline.study.pairing import MOST_COMPARED
from cutline.study.score_rule import Candidate

from . import new_score_forms

_WANTS_OTHER_AREAS = "wants-other-areas"  # a key in Streamlit's session state


def describe_cases(study: Study) -> str:
    """A line on the cases that have every compared score or, until there are such, on the current score's."""
    try:
        compared = _with_comparison(study)
        sizes = shared_case_counts(compared)
        return f"{prevalence_line(compared, sizes)} {comparison_views.pairing_sentence(sizes)}"
    except m.InputError:
        return rows_summary(study)


def show(study: Study) -> None:
    """Draw the boxes for the scores, the verdict, a live view with each score's rule, and the tables."""
    study = _with_comparison(study)
    _score_boxes(study.development)
    study = rule_controls.alone(study, changes=True)
    if len(study.analysis.compared) < 2:
        say("Which score is better, in the same patients?", "lead")
        say("Add another score in the box above. Each keeps its own scale, direction and cutoff.")
        return
    if question_form.ask_about_compared(study.development):
        return
    _show_cautions(study)
    if study.alerts:
        side_switch.show(lambda side: replace(same_alerts_view(side), question=""), study, _take_held_rule)
        st.subheader("By each stay's peak", anchor=False)
    side = f"{study.side.capitalize()}: " if study.shows_validation else ""
    say(side + comparison_views.verdict_on(study).text, "lead")
    if study.backdrop:
        say(f"Development: {comparison_views.verdict_on(study.backdrop).text}")
    _live_view(replace(study, overlaid=False))
    _show_tables(study)
    _next_steps(study.development)


def _take_held_rule(candidate: Candidate) -> None:
    _change_comparison(lambda now: now.with_rule(candidate.rule.rule, candidate.rule.column))


def _with_comparison(study: Study) -> Study:
    """The study with its compared scores. Any that are only suggested were picked in the development cases."""
    return replace(study, analysis=study.development.result_of(with_comparison).analysis)


def _change_comparison(edit: Callable[[Study], Study]) -> None:
    """Queue an edit of the comparison. Scores that were only suggested thereby become the user's own choice."""
    change(lambda study: edit(with_comparison(study)))


def _score_boxes(study: Study) -> None:
    """Draw the boxes for the scores to compare, and for their directions."""
    compared = list(study.analysis.compared)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        bound(
            st.multiselect,
            "Scores to compare",
            "compared",
            compared,
            lambda columns: _change_comparison(lambda now: now.changed(compared=tuple(columns))),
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
                "Scores whose low values point to the event",
                "lower",
                [column for column in compared if study.analysis.score(column).lower_is_event],
                lambda lower: _change_comparison(partial(_with_directions, lower_is_event=lower)),
                options=compared,
                format_func=study.name_of,
                placeholder="None",
                width=320,
            )


def _with_directions(study: Study, lower_is_event: list[str]) -> Study:
    for column in study.analysis.compared:
        study = study.with_score(replace(study.analysis.score(column), lower_is_event=column in lower_is_event))
    return study


def _show_cautions(study: Study) -> None:
    """Show the comparison's cautions, apart from those that the page's header has."""
    compared = study.analysis.compared
    shown_elsewhere = [*data_cautions(study), *(direction_caution(study.on_score(column)) for column in compared)]
    with_whole_rule = visitor.current().study.result_of(with_comparison)
    with st.container(key="remarks"):
        for note in study.result_of(comparison_views.cautions):
            if note not in shown_elsewhere:
                say(note.text, "caution")
        for column in compared:
            if column != study.score.column:
                direction_check.offer(with_whole_rule, column)


def _live_view(study: Study) -> None:
    compared = study.analysis.compared
    _, paired = study.paired()
    rules = [
        live_data.rule_setting(study.on_score(column), counts)
        for column, counts in zip(compared, paired.counts, strict=True)
    ]

    def move_rule(place: int, rule: m.Rule) -> None:
        _change_comparison(lambda now: now.with_rule(rule, compared[place]))

    view = live_data.several_scores_view(study)
    components.live_view("compare", view, rules, move_rule, printer=partial(compare_picture, study))


def _show_tables(study: Study) -> None:
    """Draw the comparison's tables. Those that no rule bears on are given none, so a drag leaves them as they are."""
    without_rules = study.changed(rules=())
    _show_areas(without_rules)
    _heading(study, comparison_views.false_alarms_view)
    view_display.show(comparison_views.false_alarms_view, without_rules)
    _heading(study, comparison_views.at_their_rules_view)
    view_display.show(comparison_views.at_their_rules_view, study)
    if study.lost_to_pairing():
        with st.expander(comparison_views.rows_by_score_view.question):
            components.show(replace(comparison_views.rows_by_score_view(without_rules), question=""))


def _heading(study: Study, view: View[Any]) -> None:
    st.subheader(view.worded(study).title, anchor=False)


def _show_areas(study: Study) -> None:
    """Draw the areas and their tests. The bootstrap, which only the lesser areas need, waits to be asked for."""
    view = comparison_views.areas_view
    shown_above: tuple[Note, ...] = (comparison_views.verdict_on(study), *study.result_of(comparison_views.cautions))
    _heading(study, view)
    if st.session_state.get(_WANTS_OTHER_AREAS):
        view_display.show(view, study, shown_above=shown_above)
        return

    def section_of(side: Study) -> Section:
        said = (comparison_views.verdict_on(side), *side.result_of(comparison_views.cautions))
        return replace(view(side), blocks=[block for block in view(side).blocks if block not in said])

    side_switch.show(section_of, study)
    label = "More on partial AUC"
    if study.vocabulary.offers("average_precision"):
        label = "More on average precision and partial AUC"
    button(label, st.session_state.update, {_WANTS_OTHER_AREAS: True}, help="Their 95% intervals, and their settings")


def _next_steps(study: Study) -> None:
    steps = [NextStep("Put this comparison in a report", Place.REPORT, partial(_change_comparison, _with_it_reported))]
    if not study.alerts and not any(column in study.analysis.derived for column in study.analysis.compared):
        start = partial(new_score_forms.start_from_compared, study)
        steps.insert(0, NextStep("Combine these scores", Place.NEW_SCORE, start))
    best = comparison_views.strongest_first(comparison_views.areas_view.of(study))[0]
    take_best = partial(_change_comparison, lambda now: now.on_score(best))
    next_steps(NextStep(f"Choose a cutoff for {verbatim(study.name_of(best))}", Place.CUTOFF, take_best), *steps)


def _with_it_reported(study: Study) -> Study:
    parts = study.analysis.parts
    if parts is None or comparison_views.areas_view.part in parts:
        return study
    return study.changed(parts=(*parts, comparison_views.areas_view.part))
