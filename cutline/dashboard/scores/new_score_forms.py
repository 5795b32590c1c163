"""Making one score of several columns: by fitting a combination, or by typing a formula."""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from cutline import metrics as m
from cutline.analyses.data.row_accounts import rows_view
from cutline.analyses.markers import combination_views
from cutline.analyses.markers.combination_numbers import combinations
from cutline.cells.questions import Question
from cutline.dashboard.controls import page_header, view_display
from cutline.dashboard.controls.widgets import button, field, form_field, prepare, say, submit_button
from cutline.dashboard.session import visitor
from cutline.study import Study
from cutline.study.scores.combination import MOST_MARKERS
from cutline.study.scores.formula import FUNCTIONS, MOST_CHARACTERS

_WAYS = ("Fit a combination", "Type a formula")


def form(study: Study, ticked: list[str]) -> None:
    """The markers that are `ticked` elsewhere are offered first."""
    with st.container(horizontal=True, vertical_alignment="center"):
        way = field(st.radio, "New score", "derive-way", options=_WAYS, horizontal=True, label_visibility="collapsed")
        if study.score.column in study.analysis.derived:
            button("Explore this score", page_header.go_to, "explore", icon=":material/arrow_forward:")
    if way == _WAYS[0]:
        _combination(study, ticked)
        prepare("sklearn.linear_model")
    else:
        _formula(study)


def _take(define: Callable[[Study], Study]) -> None:
    """A score that cannot be had changes nothing. One that raises a question waits for the answer on Data."""
    state = visitor.current()
    study = define(state.study)
    try:
        study.cases_of(study.score.column)
    except Question:
        state.keep(study.on_score(state.study.score.column))
        state.propose(study)
        page_header.go_to("data")
    else:
        state.keep(study)


def _combine(markers: list[str], logs: list[str], best: int | None) -> None:
    if not markers and best is None:
        raise m.InputError("Choose two or more markers, or say how many of the best to take.")
    _take(lambda now: now.with_combination(markers, logs, best=best))


def _add_formula(name: str, text: str) -> None:
    _take(lambda now: now.with_formula(name, text))


def _skewed(study: Study, markers: tuple[str, ...]) -> list[str]:
    found = []
    for column in markers:
        with suppress(m.InputError):
            counts = study.cases_of(column).unweighted_counts
            low, middle, high = sorted(counts.sign * counts.quantiles([0.05, 0.5, 0.95]))
            found += [column] * bool(m.allows_log(counts) and high - middle > 2.5 * (middle - low))
    return found


def _combination(study: Study, ticked: list[str]) -> None:
    analysis, shown = study.analysis, next(iter(combinations(study)), None)
    fitted = {each.name for each in analysis.combinations}
    options = [name for name in page_header.score_columns(study) if name not in fitted]
    given = [name for name in ticked if name not in fitted][:MOST_MARKERS]
    is_from_ticks = len(given) >= 2
    start = list(shown.markers) if shown and not is_from_ticks else given
    with st.container(horizontal=True, vertical_alignment="bottom"):
        markers = field(
            st.multiselect,
            "Markers to combine",
            f"combine-markers-{start}",
            options=list(dict.fromkeys([*options, *start])),
            default=start,
            max_selections=max(MOST_MARKERS, len(start)),
            placeholder="Two or more, or none to pick from every column",
            select_all=False,
        )
        best = field(
            st.number_input,
            "Only the best",
            f"combine-best-{start}",
            min_value=2,
            max_value=MOST_MARKERS,
            value=shown.best if shown and not is_from_ticks else None,
            placeholder="How many",
            help="Takes so many by their ROC areas: of the markers that you chose, or else of every usable column.",
            width=150,
        )
        same = shown and list(shown.markers) == markers
        if shown and same:
            suggested = [name for name in shown.logs if name in markers]
        else:
            suggested = study.view(_skewed, tuple(markers))
        logs = field(
            st.multiselect,
            "As logarithms",
            f"combine-logs-{markers}-{suggested}",
            options=markers,
            default=suggested,
            placeholder="None",
            help="Suggested for markers with a long tail, so that a few high results do not decide the weights.",
            select_all=False,
        )
        button("Combine", _combine, markers, logs, best, type="primary")
    if shown:
        view_display.show(combination_views.combination_view, study)
    else:
        say("Are these markers better together?", "lead")
        say("Logistic regression makes one probability of them, which you can then use like any other score.")


def _formula(study: Study) -> None:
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
