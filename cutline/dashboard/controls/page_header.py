"""The top of every page of results: its first line, its cautions and the rule strip."""

from collections.abc import Callable

import streamlit as st

from cutline.analyses.data.cautions import data_cautions
from cutline.analyses.data.row_accounts import rows_summary
from cutline.analyses.performance.answer import alert_note
from cutline.dashboard.data import direction_check, event_menu, reading_summary
from cutline.dashboard.session import visitor
from cutline.document.blocks import Note, Section
from cutline.live.rule_view import view_and_setting
from cutline.study import Study
from cutline.words import capitalised
from cutline.words.alert_terms import terms_in_short

from . import components, horizon_box, side_switch
from .column_choices import score_columns
from .places import Place, go_to
from .study_edits import rule_mover
from .widgets import bound, button, say


def draw(
    actions: Callable[[], object] = lambda: None,
    pick_score: bool = True,
    at_decision: bool = False,
    describe: Callable[[Study], str] = rows_summary,
    in_development: Callable[[], bool] = lambda: False,
) -> Study:
    """Draw the line that every page of results begins with, and any cautions under it. Return the study to show.

    Args:
        actions: Draws the page's own controls, at the end of the line.
        pick_score: Whether the line begins with a box for the score and, for the user's own data, the event's menu.
        at_decision: Whether it is about the decided option, where there is one, and on every side at once.
        describe: Says which cases the page is about.
        in_development: Whether its open tab is about the development cases, wherever the switch stands.
    """
    session = visitor.current()
    study = session.study.at_decision() if at_decision else session.study
    with st.container(horizontal=True, vertical_alignment="center"):
        if pick_score:
            _score_box(study)
        if pick_score and session.loaded.file and not (session.draft or session.presenting or study.alerts):
            event_menu.draw(study)
        if study.analysis.selection.is_followed:
            horizon_box.draw(lambda: session.study, "header-horizon", label_visibility="collapsed", width=170)
        shown, refusal = (study, "") if at_decision else side_switch.draw(study)
        described = shown.development if in_development() else shown
        say(f"{described.cases.table.title}. {describe(described)}", "quiet")
        actions()
    with st.container(key="cautions"):
        if session.draft and session.question:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                say(f"Your last change is not in use yet. {session.question.message}", "caution")
                button("Open Data", go_to, Place.DATA)
        if refusal:
            say(refusal, "caution")
        for note in data_cautions(shown):
            reading_summary.show_caution(note)
        is_backwards = pick_score and direction_check.is_unanswered(study)
        with st.container(key="backwards" if is_backwards else None):
            direction_check.offer(study, study.score.column)
    return session.study if at_decision else shown


def _score_box(study: Study) -> None:
    session = visitor.current()
    columns = score_columns(study)
    longest_name = max(len(study.name_of(column)) for column in columns)
    width = 70 + 7 * longest_name  # pixels: the box's arrow and margins, and an average letter
    bound(
        st.selectbox,
        "Score",
        "header-score",
        study.score.column,
        lambda column: session.propose(session.study.on_score(column)),
        options=columns,
        format_func=study.name_of,
        label_visibility="collapsed",
        width=min(max(width, 180), 440),
    )


def rule_strip(study: Study) -> None:
    """Draw the small live view that the results under it follow."""
    view, rule_setting = view_and_setting(study, strip=True)
    components.live_view("strip", view, [rule_setting], rule_mover(study.score.column))
    if study.alerts:
        note = Note([*alert_note(study).parts, f" ({capitalised(terms_in_short(study.alerts.timed.timing))}.)"])
        components.show(Section("Alerts", "", [note], study, name="strip-alerts", side=study.whose_cases))
