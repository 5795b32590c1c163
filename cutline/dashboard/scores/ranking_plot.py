"""Markers: the sortable forest plot, and its ticks. `static/forest_plot.js` is its other half."""

from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.analyses.markers import ranking_numbers, ranking_views
from cutline.analyses.markers.ranking_numbers import Ranking
from cutline.analyses.markers.ranking_views import ranking_view
from cutline.cases.marker_columns import IN_DOUBT
from cutline.dashboard.controls import components
from cutline.dashboard.controls.places import Place, go_to
from cutline.dashboard.controls.study_edits import change
from cutline.dashboard.controls.widgets import button, field, say, with_quotation_verbatim
from cutline.dashboard.data import draft_edits, question_form
from cutline.dashboard.session import visitor
from cutline.dashboard.session.tab_link import TICKED_MARKERS
from cutline.document.blocks import Section
from cutline.live.live_data import to_json
from cutline.study import Study
from cutline.study.pairing import MOST_COMPARED

from . import split_offer

_PLOT_KEY = "ranking"
_SIGNIFICANCE = 0.05


def show(study: Study) -> None:
    """Draw the ranking and the columns that it leaves out; or, before the first ranking, the offer of a split."""
    if split_offer.is_due(study):
        split_offer.draw(study, go_on=draft_edits.edit)
        return
    ranking = ranking_view.of(study)
    for note in ranking_views.findings(ranking):
        say(note.text, "lead" if note.tone == "lead" else "caution")
    if ranking.ranking:
        _plot(study)
        say(ranking_views.explanation(study, ranking).text, "quiet")
    if ranking.left_out:
        components.show(Section("Columns left out", "", ranking_views.left_out_tables(ranking), name="left_out"))
    if any(column.asks for column in ranking.left_out):
        _ask_about_left_out(study, ranking)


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
    return {marker.score for marker in ranking_view.of(study).ranking}


def _columns_sent(study: Study, trigger: str) -> list[str]:
    """The ranked columns among those that the plot has sent with one of its triggers."""
    sent = st.session_state[_PLOT_KEY].get(trigger)
    if not isinstance(sent, list):
        return []
    ranked = _ranked_columns(study)
    return [column for column in sent if isinstance(column, str) and column in ranked]


def _plot(study: Study) -> None:
    session = visitor.current()

    def explore() -> None:
        columns = _columns_sent(study, "open")
        if columns:
            session.later(lambda: session.propose(ranking_numbers.pick(session.study, columns[0])))
            go_to(Place.EXPLORE)

    def compare() -> None:
        columns = tuple(_columns_sent(study, "compare")[:MOST_COMPARED])
        if columns:
            change(lambda now: ranking_numbers.with_picked(now, columns).changed(compared=columns))
            go_to(Place.SIDE_BY_SIDE)

    def combine() -> None:
        columns = _columns_sent(study, "combine")
        if columns:
            set_ticked(study, columns)
            go_to(Place.NEW_SCORE)

    components.mount(
        "ranking",
        _PLOT_KEY,
        {"json": study.result_of(_plot_json), "ticked": _ticked(study)},
        on_ticks_change=lambda: set_ticked(study, _columns_sent(study, "ticks")),
        on_open_change=explore,
        on_compare_change=compare,
        on_combine_change=combine,
    )


def _plot_json(study: Study) -> str:
    """The plot's rows. Each has its cells' `texts`, and the `keys` that those columns are sorted by."""
    rows = []
    for rank, marker in enumerate(ranking_view.of(study).ranking, 1):
        sort_keys = [
            marker.score,
            ranking_views.direction(marker),
            rank,
            marker.cases,
            marker.missing_events,
            marker.missing_non_events,
            marker.p,
        ]
        rows.append(
            {
                "name": marker.score,
                "leak": marker.likely_leak,
                "beyond": marker.p_adjusted < _SIGNIFICANCE,
                "texts": [str(cell) for cell in ranking_views.marker_row(marker).cells],
                "keys": sort_keys,
                "area": [marker.auc.low, marker.auc.value, marker.auc.high],
            }
        )
    return to_json({"header": ranking_views.HEADER, "rows": rows, "most": MOST_COMPARED})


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
