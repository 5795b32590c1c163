"""The forms that make one score of several columns: by fitting a combination, or by typing a formula."""

from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from threading import Thread

import streamlit as st

from cutline import metrics as m
from cutline.analyses.data.row_accounts import rows_view
from cutline.analyses.markers import combination_views
from cutline.analyses.markers.combination_numbers import combinations_in_use
from cutline.cells.questions import Question
from cutline.dashboard.controls import view_display
from cutline.dashboard.controls.column_choices import score_columns
from cutline.dashboard.controls.menus import menu
from cutline.dashboard.controls.places import Place, go_to
from cutline.dashboard.controls.widgets import button, field, form_field, say, submit_button
from cutline.dashboard.session import visitor
from cutline.study import Study
from cutline.study.scores.arithmetic import FUNCTIONS
from cutline.study.scores.combination import MOST_MARKERS
from cutline.study.scores.formula import MOST_CHARACTERS

_LONG_TAIL = 2.5  # how many times further than the 5th percentile the 95th must lie from the median


def draw(study: Study, ticked: list[str]) -> None:
    """Draw the choice of a way, and that way's form. A combination starts from the markers that are `ticked`."""
    forms: dict[str, Callable[[Study], None]] = {
        "Fit a combination": partial(_combination_form, ticked=ticked),
        "Type a formula": _formula_form,
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        draw_form = menu(st.radio, "New score", "derive-way", forms, horizontal=True, label_visibility="collapsed")
        if study.score.column in study.analysis.derived:
            button("Explore this score", go_to, Place.EXPLORE, icon=":material/arrow_forward:")
    draw_form(study)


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


def _combination_form(study: Study, ticked: list[str]) -> None:
    """Draw the boxes, which start from two or more ticked markers, or else from the combination that is shown."""
    shown = next(iter(combinations_in_use(study)), None)
    combined = {combination.name for combination in study.analysis.combinations}
    offered = [name for name in score_columns(study) if name not in combined]
    first_markers = [name for name in ticked if name not in combined][:MOST_MARKERS]
    first_best = None
    if shown and len(first_markers) < 2:
        first_markers = list(shown.markers)
        first_best = shown.best

    with st.container(horizontal=True, vertical_alignment="bottom"):
        markers = _markers_box(offered, first_markers)
        best = _best_box(first_markers, first_best)
        if shown and list(shown.markers) == markers:
            first_logs = [name for name in shown.logs if name in markers]
        else:
            first_logs = study.result_of(_long_tailed, tuple(markers))
        logs = _logs_box(markers, first_logs)
        button("Combine", _combine, markers, logs, best, type="primary")
    if shown:
        view_display.show(combination_views.combination_view, study)
    else:
        say("Are these markers better together?", "lead")
        say("Logistic regression makes one probability of them, which you can then use like any other score.")
    _import_in_background("sklearn.linear_model")


# Each of the next three boxes has what it starts from in its key, so that it starts afresh when that changes.


def _markers_box(offered: list[str], first_markers: list[str]) -> list[str]:
    markers: list[str] = field(
        st.multiselect,
        "Markers to combine",
        f"combine-markers-{first_markers}",
        options=list(dict.fromkeys([*offered, *first_markers])),
        default=first_markers,
        max_selections=max(MOST_MARKERS, len(first_markers)),
        placeholder="Two or more, or none to pick from every column",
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
        help="Takes so many by their ROC areas: of the markers that you chose, or else of every usable column.",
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
        help="Suggested for markers with a long tail, so that a few high results do not decide the weights.",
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


def _combine(markers: list[str], logs: list[str], best: int | None) -> None:
    if not markers and best is None:
        raise m.InputError("Choose two or more markers, or say how many of the best to take.")
    _add_score(lambda study: study.with_combination(markers, logs, best=best))


@cache
def _import_in_background(module: str) -> None:
    """Import a slow library beside the page, before the click that needs it."""
    Thread(target=import_module, args=[module], daemon=True).start()


def _formula_form(study: Study) -> None:
    with st.form("formula", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        form_field(st.text_input, "Its name", "formula-name", placeholder="FIB-4", max_chars=80, width=200)
        example = "age * AST / (platelets * sqrt(ALT))"
        form_field(st.text_input, "Formula", "formula-text", placeholder=example, max_chars=MOST_CHARACTERS)
        submit_button("Add this score", _add_formula, ["formula-name", "formula-text"], type="primary")
    say(
        f'Use columns, numbers, + - * / ^ and {", ".join(FUNCTIONS)}. A comparison such as (sex == "F") or '
        "(age >= 65) is 1 where it holds, and else 0.",
        "quiet",
    )
    if not combination_views.formulas_view.needs(study):
        view_display.show(combination_views.formulas_view, study)
        view_display.show(rows_view, study)


def _add_formula(name: str, text: str) -> None:
    _add_score(lambda study: study.with_formula(name, text))
