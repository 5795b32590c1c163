"""Markers: the sortable table with its forest plot, and its ticks. `static/forest_plot.js` is its other half."""

import sys
from dataclasses import replace
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.analyses.markers import ranking_numbers, ranking_views
from cutline.analyses.markers.marker_cutoffs import compared_at_cutoffs, marker_table, opened_at_cutoff
from cutline.analyses.markers.ranking_numbers import MarkerResult, Ranking
from cutline.cases.marker_columns import IN_DOUBT
from cutline.dashboard.controls import components
from cutline.dashboard.controls.places import NextStep, Place, go_to, next_steps
from cutline.dashboard.controls.study_edits import change
from cutline.dashboard.controls.widgets import button, field, say, verbatim, with_quotation_verbatim
from cutline.dashboard.data import draft_edits, question_form
from cutline.dashboard.session import visitor
from cutline.dashboard.session.tab_link import TICKED_MARKERS
from cutline.document.blocks import Section
from cutline.document.table_cells import Cell, Number
from cutline.live.live_data import to_json
from cutline.report.report_contents import asked_parts
from cutline.study import Study
from cutline.study.pairing import MOST_COMPARED
from cutline.words import counted

from . import marker_goal_boxes, score_ways, split_offer

_PLOT_KEY = "ranking"
_NO_VALUE = "–"
_FIRST_CUTOFFS = 100  # so many markers get a cutoff unasked
_WANTS_EVERY_CUTOFF = "wants-every-cutoff"  # in Streamlit's session state: the data and goal for which all were asked


def show(study: Study) -> None:
    """Draw the ranking and the columns that it leaves out; or, before the first ranking, the offer of a split."""
    if split_offer.is_due(study):
        split_offer.draw(study, go_on=draft_edits.edit)
        return
    ranking = study.result_of(ranking_numbers.ranking)
    for note in ranking_views.findings(ranking_views.with_marker_names(study, ranking)):
        say(note.text, "lead" if note.tone == "lead" else "caution")
    if ranking.ranking:
        _show_table(study)
    if ranking.left_out:
        has_doubts = bool(ranking.in_doubt) or len(ranking.ranking) < 2
        with st.expander(f"{counted(len(ranking.left_out), 'column is', 'columns are')} not ranked", has_doubts):
            components.show(Section("Columns left out", "", ranking_views.left_out_tables(ranking), name="left_out"))
            if any(column.asks for column in ranking.left_out):
                _ask_about_left_out(study, ranking)
    if ranking.ranking:
        _next_steps(study, ranking)


def _show_table(study: Study) -> None:
    """Draw the goal, the table, and how to read it. A long table has cutoffs only at its top, until all are wanted."""
    with st.container(horizontal=True, vertical_alignment="center"):
        marker_goal_boxes.draw(study)
        say(ranking_views.FLATTERY.text, "quiet")
    request = (study.analysis.scope, study.analysis.marker_goal)
    # The request is put back only once it is met, so that Stop withdraws it.
    wants_all = st.session_state.pop(_WANTS_EVERY_CUTOFF, None) == request
    most = None if wants_all else _FIRST_CUTOFFS
    table = study.result_of(marker_table, most)
    if wants_all:
        st.session_state[_WANTS_EVERY_CUTOFF] = request

    _plot(study, study.result_of(_plot_json, most))
    if table.ranking[-1].rule is None:
        label = f"Only the first {most} have a cutoff so far. Find all {len(table.ranking):,}"
        button(label, st.session_state.update, {_WANTS_EVERY_CUTOFF: request})
    say(ranking_views.explanation(study, table).text, "quiet")


def _next_steps(study: Study, ranking: Ranking) -> None:
    believed = [marker.score for marker in ranking.believed]
    steps = []
    if believed:
        leader = verbatim(study.name_of(believed[0]))
        steps.append(NextStep(f"Explore {leader} at its cutoff", Place.EXPLORE, partial(_open, believed[0])))
    if len(believed) > 1:
        steps.append(NextStep("Compare the best two", Place.SIDE_BY_SIDE, partial(_compare, believed[:2])))
    steps.append(NextStep("Put this table in a report", Place.REPORT, partial(change, _with_table_reported)))
    next_steps(*steps)


def _open(column: str) -> None:
    session = visitor.current()
    session.later(lambda: session.propose(opened_at_cutoff(session.study, column)))


def _compare(columns: list[str]) -> None:
    change(lambda study: compared_at_cutoffs(study, columns))


def _with_table_reported(study: Study) -> Study:
    return study.changed(parts=tuple(dict.fromkeys([*asked_parts(study), ranking_views.ranking_view.part])))


def pick_ticked(study: Study) -> list[str]:
    """Return the ticked markers that can still be ranked, and put on record that they were picked from the ranking."""
    ticked = _ticked(study)
    if not ticked:
        return []  # without ranking any
    ranked = _ranked_columns(study)
    columns = [column for column in ticked if column in ranked]
    unrecorded = [column for column in columns if not study.analysis.record.picking(column, study.analysis.scope)]
    if unrecorded:
        visitor.current().keep(ranking_numbers.with_picked(study, unrecorded))
    return columns


def _ticked(study: Study) -> list[str]:
    """The markers that are ticked in these data. The ticks outlast the plot, which leaves the page with its tab."""
    data_key, columns = st.session_state.get(TICKED_MARKERS, ("", []))
    return list(columns) if data_key == study.analysis.source.data.key else []


def set_ticked(study: Study, columns: list[str]) -> None:
    """Tick these markers. A new combination starts from them."""
    st.session_state[TICKED_MARKERS] = (study.analysis.source.data.key, columns)


def _ranked_columns(study: Study) -> set[str]:
    return {marker.score for marker in study.result_of(ranking_numbers.ranking).ranking}


def _columns_sent(study: Study, trigger: str) -> list[str]:
    """The ranked columns among those that the plot has sent with one of its triggers."""
    sent = st.session_state[_PLOT_KEY].get(trigger)
    if not isinstance(sent, list):
        return []
    ranked = _ranked_columns(study)
    return [column for column in sent if isinstance(column, str) and column in ranked]


def _plot(study: Study, rows_json: str) -> None:
    def explore() -> None:
        columns = _columns_sent(study, "open")
        if columns:
            _open(columns[0])
            go_to(Place.EXPLORE)

    def compare() -> None:
        columns = _columns_sent(study, "compare")[:MOST_COMPARED]
        if columns:
            _compare(columns)
            go_to(Place.SIDE_BY_SIDE)

    def combine() -> None:
        columns = _columns_sent(study, "combine")
        if columns:
            set_ticked(study, columns)
            score_ways.open_form(score_ways.COMBINE)
            go_to(Place.NEW_SCORE)

    components.mount(
        "ranking",
        _PLOT_KEY,
        {"json": rows_json, "ticked": _ticked(study)},
        on_ticks_change=lambda: set_ticked(study, _columns_sent(study, "ticks")),
        on_open_change=explore,
        on_compare_change=compare,
        on_combine_change=combine,
    )


def _plot_json(study: Study, most: int | None) -> str:
    """The table's headings and rows, as `forest_plot.js` takes them. Only the first `most` markers have a cutoff."""
    table = study.result_of(marker_table, most)
    header = [{"text": text, "hint": getattr(text, "hint", "")} for text in ranking_views.table_header(study, table)]
    class_names = study.cases.class_names
    rows = []
    for place, marker in enumerate(table.ranking, 1):
        name = study.name_of(marker.score)
        cells = ranking_views.marker_cells(replace(marker, score=name))
        rows.append(
            {
                "column": marker.score,
                "name": name,
                "place": place,
                "flags": ranking_views.marker_flags(marker),
                "missing": _missing_words(marker, class_names),
                "lower": marker.lower_is_event,
                "beyond": marker.is_beyond_chance and not marker.few_cases,
                "cells": [_plot_cell(cell) for cell in cells],
                "area": [marker.auc.low, marker.auc.value, marker.auc.high],
            }
        )
    return to_json({"header": header, "rows": rows, "most": MOST_COMPARED})


def _plot_cell(cell: Cell) -> tuple[str, str, str, float | str | None]:
    """A cell's whole text, its value and its interval in short for the screen, and what it sorts by."""
    if not isinstance(cell, Number):
        return str(cell), str(cell), "", str(cell)
    estimate = cell.estimate
    if estimate.low is None:
        return str(cell), _NO_VALUE if estimate.value is None else cell.text, "", estimate.value
    low = cell.style(estimate.low).removesuffix("%")
    if estimate.high is None:  # a likelihood ratio with no false alarm under it
        return str(cell), _NO_VALUE, f"≥ {low}", sys.float_info.max
    high = cell.style(estimate.high).removesuffix("%")
    return str(cell), cell.text, f"{low}–{high}", estimate.value


def _missing_words(marker: MarkerResult, class_names: tuple[str, str]) -> str:
    """The cases of each class that lack a marker; empty if none does."""
    sizes = zip((marker.missing_events, marker.missing_non_events), class_names, strict=True)
    lacking = [f"{size:,} “{name}”" for size, name in sizes if size]
    return f"Missing in {' and '.join(lacking)}" if lacking else ""


def _ask_about_left_out(study: Study, ranking: Ranking) -> None:
    """Draw a list of the columns that an answer would let in, and the chosen one's question."""
    asking = {left_out.column: left_out for left_out in ranking.left_out if left_out.asks}
    reasons = [left_out.reason for left_out in asking.values()]
    column = field(
        st.selectbox,
        "To rank one of them, answer its question",
        f"ranking-question-{study.table.fingerprint}-{len(asking)}",  # after each answer, the list begins afresh
        options=list(asking),
        index=reasons.index(IN_DOUBT) if IN_DOUBT in reasons else None,
        width=360,
    )
    if not column:
        return
    try:
        study.cases_of(column)
    except m.InputError as question:
        question_form.ask_about_column(question, study, column)
        with st.container(horizontal=True):
            for answer in asking[column].answers:
                _answer_for_all_button(ranking, answer.words)


def _answer_for_all_button(ranking: Ranking, answer_words: str) -> None:
    """If several columns' questions have this answer, draw a button that gives it to them all."""
    column_count = len(ranking_numbers.answers_with_words(ranking, answer_words))
    if column_count > 1:
        label = f"In all {column_count:,} such columns: {with_quotation_verbatim(answer_words)}"
        button(label, change, partial(ranking_numbers.with_all_answered, words=answer_words))
