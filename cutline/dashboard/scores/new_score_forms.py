"""The forms that make one score of several columns: by fitting a combination, or by typing a formula."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.analyses.data.row_accounts import rows_view
from cutline.analyses.markers import combination_views
from cutline.analyses.markers.combination_numbers import combinations_in_use
from cutline.cells.questions import Question
from cutline.dashboard.controls import side_switch, view_display
from cutline.dashboard.controls.column_choices import score_columns
from cutline.dashboard.controls.menus import menu
from cutline.dashboard.controls.places import NextStep, Place, go_to, next_steps
from cutline.dashboard.controls.study_edits import change
from cutline.dashboard.controls.widgets import button, field, form_field, say, submit_button, verbatim
from cutline.dashboard.rules import rule_controls
from cutline.dashboard.session import visitor
from cutline.study import Study
from cutline.study.pairing import MOST_COMPARED
from cutline.study.scores.arithmetic import FUNCTIONS
from cutline.study.scores.combination import MOST_MARKERS
from cutline.study.scores.formula import MOST_CHARACTERS
from cutline.study.usable_markers import has_several_markers

from . import ranking_plot, recalibration_form, score_ways, split_offer

_HANDED_OVER = "combine-handed-over"  # in Streamlit's session state: the data, and the scores from Side by side
_AWAITS_OFFER = "combine-awaits-offer"  # in Streamlit's session state: the best few were asked for, and not yet shown
_LONG_TAIL = 2.5  # how many times further than the 5th percentile the 95th must lie from the median


def draw(study: Study) -> None:
    """Draw the choice of a way to make a score, and that way's form. One marker cannot be combined."""
    ticked = ranking_plot.pick_ticked(study.development) or _handed_over(study)
    side = study
    study = visitor.current().study
    forms: dict[str, Callable[[Study], None]] = {
        score_ways.COMBINE: lambda whole: _combination_form(rule_controls.alone(whole, changes=True), ticked),
        score_ways.FORMULA: lambda whole: _formula_form(rule_controls.alone(whole, changes=True)),
    }
    if not study.result_of(has_several_markers):
        del forms[score_ways.COMBINE]
    if study.can_calibrate:
        forms[score_ways.RECALIBRATE] = lambda whole: recalibration_form.draw(replace(side, analysis=whole.analysis))
    draw_form = next(iter(forms.values()))
    if len(forms) > 1:
        draw_form = menu(st.radio, "New score", score_ways.KEY, forms, horizontal=True, label_visibility="collapsed")
    if draw_form is not forms.get(score_ways.RECALIBRATE):
        side_switch.in_development(side, "A new score is made and shown")
    draw_form(study)
    _next_steps(study)


def start_from_compared(study: Study) -> None:
    """Have a new combination start from the compared scores. Unlike ticked markers, they owe nothing to a ranking."""
    ranking_plot.set_ticked(study, [])
    st.session_state[_HANDED_OVER] = (study.analysis.source.data.key, study.analysis.compared)
    score_ways.open_form(score_ways.COMBINE)


def _handed_over(study: Study) -> list[str]:
    data_key, columns = st.session_state.get(_HANDED_OVER, ("", ()))
    return list(columns) if data_key == study.analysis.source.data.key else []


def _next_steps(study: Study) -> None:
    if study.score.column not in study.analysis.derived:
        next_steps(NextStep(f"Go on with {verbatim(study.names.score)} alone", Place.EXPLORE))
        return
    compare = NextStep("Compare it with its markers", Place.SIDE_BY_SIDE, partial(change, _compared_with_its_markers))
    is_recalibrated = study.analysis.recalibration(study.score.column)
    next_steps(
        NextStep("Find this score's cutoff", Place.EXPLORE),
        NextStep("See whether acting on it helps", Place.DECISION_CURVE) if is_recalibrated else compare,
        NextStep("Test it in other patients", Place.VALIDATION),
    )


def _compared_with_its_markers(study: Study) -> Study:
    score = study.score.column
    numeric = score_columns(study)
    markers = [column for column in study.columns_read(score) if column in numeric]
    return study.changed(compared=(score, *markers[: MOST_COMPARED - 1]))


def _add_score(with_new_score: Callable[[Study], Study]) -> None:
    """Make a new score the current one. If it raises a question, it waits for the answer on Data.

    A score that cannot be had at all changes nothing.
    """
    session = visitor.current()
    study = with_new_score(session.study)
    try:
        study.cases_of(study.score.column)
    except Question:
        session.keep(study.on_score(session.study.score.column))
        session.propose(study)
        go_to(Place.DATA)
    else:
        session.keep(study)
        go_to(Place.NEW_SCORE)  # even if the page had no tabs until now


def _combination_form(study: Study, ticked: list[str]) -> None:
    """Draw the boxes, which start from two or more ticked markers, or else from the combination that is shown."""
    shown = next(iter(combinations_in_use(study)), None)
    combined = study.analysis.derived.keys() - {formula.name for formula in study.analysis.formulas}
    offered = [name for name in score_columns(study) if name not in combined]
    first_markers = [name for name in ticked if name not in combined][:MOST_MARKERS]
    first_best = None
    if shown and len(first_markers) < 2:
        first_markers = list(shown.markers)
        first_best = shown.best

    if not shown:
        say("Are several markers better together than the best one alone?", "lead")
        say("Logistic regression turns them into one risk, which you can then use like any other score.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        markers = _markers_box(offered, first_markers)
        best = _best_box(first_markers, first_best)
        if shown and list(shown.markers) == markers:
            first_logs = [name for name in shown.logs if name in markers]
        else:
            first_logs = study.result_of(_long_tailed, tuple(markers))
        logs = _logs_box(markers, first_logs)
        button("Combine", _combine_unless_offer_is_due, markers, logs, best, type="primary")
    if best and st.session_state.get(_AWAITS_OFFER) and split_offer.is_due(study):
        split_offer.draw(study, go_on=partial(_combine, markers, logs, best))
    elif shown:
        view_display.show(combination_views.combination_view, study)


# Each of the next three boxes has what it starts from in its key, so that it starts afresh when that changes.


def _markers_box(offered: list[str], first_markers: list[str]) -> list[str]:
    markers: list[str] = field(
        st.multiselect,
        "Markers to combine",
        f"combine-markers-{first_markers}",
        options=list(dict.fromkeys([*offered, *first_markers])),
        default=first_markers,
        max_selections=max(MOST_MARKERS, len(first_markers)),
        placeholder="Choose two or more",
        wrap=True,
        select_all=False,
    )
    return markers


def _best_box(first_markers: list[str], first_best: int | None) -> int | None:
    best: int | None = field(
        st.number_input,
        "Only the best",
        f"combine-best-{first_markers}",
        min_value=2,
        max_value=MOST_MARKERS,
        value=first_best,
        placeholder="How many",
        help="Use only this many markers, those with the largest ROC areas. With none chosen, every column is tried.",
        width=150,
    )
    return best


def _logs_box(markers: list[str], first_logs: list[str]) -> list[str]:
    logs: list[str] = field(
        st.multiselect,
        "As logarithms",
        f"combine-logs-{markers}-{first_logs}",
        options=markers,
        default=first_logs,
        placeholder="None",
        help="Suggested for skewed markers, so that a few very high results do not dominate the formula.",
        select_all=False,
    )
    return logs


def _long_tailed(study: Study, markers: tuple[str, ...]) -> list[str]:
    """The markers that have a long upper tail, and whose logarithm can be taken."""
    return [column for column in markers if _has_long_tail(study, column)]


def _has_long_tail(study: Study, column: str) -> bool:
    try:
        counts = study.cases_of(column).unweighted_counts
    except m.InputError:
        return False
    low, median, high = sorted(counts.sign * counts.quantiles([0.05, 0.5, 0.95]))
    return bool(m.allows_log(counts) and high - median > _LONG_TAIL * (median - low))


def _combine_unless_offer_is_due(markers: list[str], logs: list[str], best: int | None) -> None:
    """Combine the markers. Taking the best of them shows a ranking, so the offer of a split may come first."""
    if not markers and best is None:
        raise m.InputError("Choose two or more markers, or say how many of the best to take.")
    if best and split_offer.is_due(visitor.current().study):
        st.session_state[_AWAITS_OFFER] = True
    else:
        _combine(markers, logs, best, prepare=lambda study: study)


def _combine(markers: list[str], logs: list[str], best: int | None, prepare: split_offer.Edit) -> None:
    st.session_state[_AWAITS_OFFER] = False
    _add_score(lambda study: prepare(study).with_combination(markers, logs, best=best))


def _formula_form(study: Study) -> None:
    with st.form("formula", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        form_field(st.text_input, "Name of the new score", "formula-name", placeholder="FIB-4", max_chars=80, width=200)
        example = "age * AST / (platelets * sqrt(ALT))"
        form_field(st.text_input, "Formula", "formula-text", placeholder=example, max_chars=MOST_CHARACTERS)
        submit_button("Add this score", _add_formula, ["formula-name", "formula-text"], type="primary")
    say(
        f"You can use column names, numbers, + - * / ^ and the functions {', '.join(FUNCTIONS)}. A condition such as "
        '(sex == "F") or (age >= 65) counts as 1 when it is true, and as 0 when it is not.',
        "quiet",
    )
    if not combination_views.formulas_view.needs(study):
        view_display.show(combination_views.formulas_view, study)
        view_display.show(rows_view, study)


def _add_formula(name: str, text: str) -> None:
    _add_score(lambda study: study.with_formula(name, text))
