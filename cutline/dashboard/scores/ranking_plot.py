"""All markers: the sortable forest plot. `static/ranking.js` is its other half."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.analyses.markers import ranking_numbers as results
from cutline.analyses.markers import ranking_views as section
from cutline.cases.marker_columns import IN_DOUBT
from cutline.dashboard.controls import components, page_header
from cutline.dashboard.controls.widgets import button, field, say
from cutline.dashboard.data import question_form
from cutline.dashboard.session import visitor
from cutline.document.blocks import Section
from cutline.live.live_data import to_json
from cutline.study import Study
from cutline.study.study_cases import MOST_COMPARED

_KEY = "ranking"


def ticked(study: Study) -> list[str]:
    """The ticks outlast the plot, which leaves the page when another view is shown."""
    fingerprint, columns = st.session_state.get("ticked", ("", []))
    return list(columns) if fingerprint == study.analysis.source.data.key else []


def to_combine(study: Study) -> tuple[Study, list[str]]:
    """The ticked markers that can still be ranked, which are thereby picked."""
    known = {marker.score for marker in section.ranking_view.of(study).ranking} if ticked(study) else set()
    columns, analysis = [column for column in ticked(study) if column in known], study.analysis
    if new := [column for column in columns if not analysis.record.picking(column, analysis.scope)]:
        visitor.current().keep(study := results.with_picked(study, new))
    return study, columns


def _data(study: Study) -> str:
    rows = [
        {
            "name": marker.score,
            "leak": marker.likely_leak,
            "beyond": marker.p_adjusted < 0.05,
            "texts": [str(cell) for cell in section.row(marker).cells],
            "keys": [
                marker.score,
                section.direction(marker),
                place,
                marker.cases,
                marker.missing_events,
                marker.missing_non_events,
                marker.p,
            ],
            "area": [marker.auc.low, marker.auc.value, marker.auc.high],
        }
        for place, marker in enumerate(section.ranking_view.of(study).ranking, 1)
    ]
    return to_json({"header": section.HEADER, "rows": rows, "most": MOST_COMPARED})


def _ask(study: Study, found: results.Ranking) -> None:
    asking = {each.column: each for each in found.left_out if each.asks}
    first = next((place for place, each in enumerate(asking.values()) if each.reason == IN_DOUBT), None)
    label = "To rank one of them, answer its question"
    key = f"ranking-question-{study.table.fingerprint}-{len(asking)}"  # after each answer, the list begins afresh
    column = field(st.selectbox, label, key, options=list(asking), index=first, width=360)
    try:
        if column:
            study.cases_of(column)
    except m.InputError as question:
        outcome, score = study.analysis.selection.outcome, study.analysis.score(column or "")
        propose = visitor.current().propose
        question_form.ask(question, outcome, score, lambda *_: None, lambda given: propose(study.with_score(given)))
        with st.container(horizontal=True):
            for answer in asking[score.column].answers:
                if (number := len(results.sharing(found, answer.words))) > 1:
                    edit = partial(results.with_all_answered, words=answer.words)
                    button(f"In all {number:,} such columns: {answer.words}", page_header.change, edit)


def show(study: Study, go_to_view: Callable[[str], object]) -> None:
    found, state = section.ranking_view.of(study), visitor.current()

    def sent(name: str) -> list[str]:
        known, value = {marker.score for marker in found.ranking}, st.session_state[_KEY].get(name)
        return [each for each in value if isinstance(each, str) and each in known] if isinstance(value, list) else []

    def tick() -> None:
        st.session_state.ticked = (study.analysis.source.data.key, sent("ticks"))

    def open_one() -> None:
        if columns := sent("open"):
            state.later(lambda: state.propose(results.pick(state.study, columns[0])))
            page_header.go_to("explore")

    def compare() -> None:
        if columns := tuple(sent("compare")[:MOST_COMPARED]):
            page_header.change(lambda now: results.with_picked(now, columns).changed(compared=columns))
            go_to_view("Side by side")

    def combine() -> None:
        if sent("combine"):
            st.session_state.ticked = (study.analysis.source.data.key, sent("combine"))
            go_to_view("Combine")

    for note in section.findings(found):
        say(note.text, "lead" if note.tone == "lead" else "caution")
    if found.ranking:
        data = {"json": study.view(_data), "ticked": ticked(study)}
        callbacks = {"on_ticks_change": tick, "on_open_change": open_one, "on_compare_change": compare}
        components.mount("ranking", _KEY, data, on_combine_change=combine, **callbacks)
        say(section.explanation(study, found).text, "quiet")
    if found.left_out:
        components.show(Section("Columns left out", "", section.left_out(found)))
    if any(each.asks for each in found.left_out):
        _ask(study, found)
