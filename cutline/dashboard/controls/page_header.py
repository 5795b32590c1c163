"""What the pages of results share: their first line, and the ways in which they change the analysis."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.analyses.data.cautions import data_cautions, earlier_caution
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
    """For a callback, which cannot switch pages itself."""
    st.session_state.destination = page


def change(edit: Callable[[Study], Study]) -> None:
    """For a callback: change the analysis in a way that leaves the cases as they are."""
    state = visitor.current()
    state.later(lambda: state.keep(edit(state.study)))


def setting(name: str, convert: Callable[..., object] = lambda value: value) -> Callable[[object], None]:
    """A callback that sets one field of the analysis."""
    return lambda value: change(lambda study: study.changed(**{name: convert(value)}))


def apply(candidate: Candidate) -> None:
    """Take up a score and rule."""
    state = visitor.current()
    state.later(lambda: state.propose(state.study.with_candidate(candidate)))


def use(candidate: Candidate) -> None:
    """The same, and show it on Explore."""
    apply(candidate)
    go_to("explore")


def score_columns(study: Study) -> list[str]:
    outcome, guess = study.analysis.selection.outcome.column, study.recall(suggest_columns, study.table)
    return [
        name
        for name in dict.fromkeys(
            [*guess.scores, *(each.column for each in study.analysis.scores if study.table.has(each.column))]
        )
        if name != outcome
    ]


def group_columns(study: Study, *chosen: str | None) -> list[str]:
    """Columns with few values first."""
    few = study.recall(suggest_columns, study.table).groups
    used = (study.analysis.selection.outcome.column, study.score.column)
    return [
        name
        for name in dict.fromkeys([*few, *study.table.columns, *filter(None, chosen)])
        if name not in used or name in chosen
    ]


def mover(column: str) -> Callable[[int, m.Rule], None]:
    """What takes a drag of one score's rule. Another score may be the current one by the time that it is heard."""
    return lambda _, rule: change(lambda study: study.with_rule(rule, column))


def rule_strip(study: Study) -> None:
    """The small live view that the results under it follow."""
    view, now = in_force(study, strip=True)
    move = mover(study.score.column)
    components.live_view("strip", view, [now], move)


def draw(
    actions: Callable[[], object] = lambda: None,
    pick_score: bool = True,
    at_decision: bool = False,
    describe: Callable[[Study], str] = summary,
) -> Study:
    """The line that every page of results begins with, and any cautions under it."""
    state = visitor.current()
    study = state.study.at_decision() if at_decision else state.study
    with st.container(horizontal=True, vertical_alignment="center"):
        if pick_score:
            bound(
                st.selectbox,
                "Score",
                "header-score",
                study.score.column,
                lambda column: state.propose(state.study.on_score(column)),
                options=score_columns(study),
                format_func=study.name_of,
                label_visibility="collapsed",
                width=min(440, max(180, 70 + 7 * max(len(study.name_of(each)) for each in score_columns(study)))),
            )
        if study.analysis.selection.is_followed:
            horizon_box.box(lambda: state.study, "header-horizon", label_visibility="collapsed", width=170)
        say(f"{study.table.title}. {describe(study)}", "quiet")
        actions()
    with st.container(key="cautions"):
        if state.draft and state.question:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                say(f"Your last change is not in use yet. {state.question.message}", "caution")
                button("Open Data", go_to, "data")
        questions = {
            earlier_caution(data.title, True): data for data, same in study.earlier_data.items() if same is None
        }
        for note in data_cautions(study):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                say(note.text, "caution")
                if earlier := questions.get(note.text):
                    for label, same in (("The same patients", True), ("Other patients", False)):
                        answer = partial(Study.with_patients, same=same, earlier=earlier)
                        button(label, change, answer, key=f"patients-{same}-{earlier.key}")
        direction_check.offer(study, study.score.column)
    return state.study
