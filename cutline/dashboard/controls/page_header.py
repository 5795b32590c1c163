"""What the pages of results share: their first line, and the ways in which they change the analysis."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.analyses.data.cautions import SamePatientsQuestion, data_cautions
from cutline.analyses.data.row_accounts import summary
from cutline.cells.column_guesses import suggest_columns
from cutline.dashboard.data import direction_check
from cutline.dashboard.session import visitor
from cutline.live.compound import in_force
from cutline.study import Study
from cutline.study.rules import Candidate

from . import components, horizon_box
from .widgets import bound, button, say


def go_to(page: str) -> None:
    """Have the next run show this page. A callback cannot switch pages itself."""
    st.session_state.destination = page


def change(edit: Callable[[Study], Study]) -> None:
    """Queue an edit of the study in use that leaves its cases as they are."""
    session = visitor.current()
    session.later(lambda: session.keep(edit(session.study)))


def setting(name: str, convert: Callable[..., object] = lambda value: value) -> Callable[[object], None]:
    """A callback that sets one field of the analysis to a widget's value, after `convert`."""
    return lambda value: change(lambda study: study.changed(**{name: convert(value)}))


def apply(candidate: Candidate) -> None:
    """Queue the change to a candidate's score and rule."""
    session = visitor.current()
    session.later(lambda: session.propose(session.study.with_candidate(candidate)))


def apply_and_explore(candidate: Candidate) -> None:
    """Queue the change to a candidate's score and rule, and show them on Explore."""
    apply(candidate)
    go_to("explore")


def mover(column: str) -> Callable[[int, m.Rule], None]:
    """A live view's `on_move` for this score. Another may be the current one by the time that a drag is heard."""
    return lambda _, rule: change(lambda study: study.with_rule(rule, column))


def score_columns(study: Study) -> list[str]:
    """The columns to offer as a score: those that look like one, and those that have been used as one."""
    suggested = study.recall(suggest_columns, study.table).scores
    used = [score.column for score in study.analysis.scores if study.table.has(score.column)]
    outcome = study.analysis.selection.outcome.column
    return [name for name in dict.fromkeys([*suggested, *used]) if name != outcome]


def group_columns(study: Study, chosen: str | None) -> list[str]:
    """The columns to offer for picking rows, those with few values first. The `chosen` one is always among them."""
    names = [*study.recall(suggest_columns, study.table).groups, *study.table.columns]
    if chosen:
        names.append(chosen)
    taken = (study.analysis.selection.outcome.column, study.score.column)
    return [name for name in dict.fromkeys(names) if name not in taken or name == chosen]


def draw(
    actions: Callable[[], object] = lambda: None,
    pick_score: bool = True,
    at_decision: bool = False,
    describe: Callable[[Study], str] = summary,
) -> Study:
    """Draw the line that every page of results begins with, and any cautions under it. Return the study in use.

    Args:
        actions: Draws the page's own controls, at the end of the line.
        pick_score: Whether the line begins with a box for the score.
        at_decision: Whether it is about the decided option, where there is one, and not the rule on screen.
        describe: Says which cases the page is about.
    """
    session = visitor.current()
    study = session.study.at_decision() if at_decision else session.study
    with st.container(horizontal=True, vertical_alignment="center"):
        if pick_score:
            _score_box(study)
        if study.analysis.selection.is_followed:
            horizon_box.draw(lambda: session.study, "header-horizon", label_visibility="collapsed", width=170)
        say(f"{study.table.title}. {describe(study)}", "quiet")
        actions()
    with st.container(key="cautions"):
        if session.draft and session.question:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                say(f"Your last change is not in use yet. {session.question.message}", "caution")
                button("Open Data", go_to, "data")
        _data_cautions(study)
        direction_check.offer(study, study.score.column)
    return session.study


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


def _data_cautions(study: Study) -> None:
    """Show each caution about the data. One that asks whether earlier data had the same patients gets its answers."""
    for note in data_cautions(study):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            say(note.text, "caution")
            if isinstance(note, SamePatientsQuestion):
                for label, same in (("The same patients", True), ("Other patients", False)):
                    answer = partial(Study.with_patients, same=same, earlier=note.earlier)
                    button(label, change, answer, key=f"patients-{same}-{note.earlier.key}")


def rule_strip(study: Study) -> None:
    """Draw the small live view that the results under it follow."""
    view, rule_setting = in_force(study, strip=True)
    components.live_view("strip", view, [rule_setting], mover(study.score.column))
