"""Adding groups or a second test to the rule, their settings, and their goals."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.analyses.choose.goal_by_parts import for_goal
from cutline.cases.groups import is_measured
from cutline.cells.column_guesses import suggest_columns
from cutline.dashboard.controls import components, page_header
from cutline.dashboard.controls.widgets import bound, explained, say, typed_number, verbatim
from cutline.dashboard.data import question_form
from cutline.dashboard.session import visitor
from cutline.study import Study
from cutline.study.analysis import Costs
from cutline.words import exact

from . import goal_forms

MOST_OFFERED = 200
_MAKERS: dict[str, Callable[[Study, str], Study]] = {"groups": Study.with_groups, "second": Study.with_second_test}


def offers(study: Study) -> dict[str, list[str]]:
    """The columns that Explore's menu lists."""
    selection = study.analysis.selection
    taken = (study.score.column, selection.outcome.column, selection.count, selection.weight, selection.identifier)
    guess, derived = study.recall(suggest_columns, study.table), study.analysis.derived
    groups = [name for name in dict.fromkeys([*guess.groups, *guess.scores]) if name not in derived]
    seconds = dict.fromkeys([*page_header.score_columns(study), *guess.groups])
    return {
        kind: [name for name in names if name not in taken][:MOST_OFFERED]
        for kind, names in (("groups", groups), ("second", seconds))
    }


def ask(wanted: list[str]) -> None:
    """For a callback: the kind of rule that was picked in the menu, and its column."""
    st.session_state.wanted = (visitor.current().study.table.fingerprint, *wanted)


def take_up() -> m.InputError | None:
    """Make the rule that was asked for. A question about its column keeps it waiting."""
    state = visitor.current()
    fingerprint, kind, column = st.session_state.get("wanted", (None, "", ""))
    if fingerprint == state.study.table.fingerprint:
        try:
            state.keep(
                _MAKERS[kind](state.study, column)
                if kind in _MAKERS
                else state.study.without_groups().without_second_test()
            )
        except m.InputError as question:
            return question
    _forget()
    return None


def _forget() -> None:
    st.session_state.pop("wanted", None)


def ask_about(study: Study, question: m.InputError) -> None:
    outcome, score = study.analysis.selection.outcome, study.analysis.score(st.session_state.wanted[2])
    question_form.ask(
        question,
        outcome,
        score,
        lambda *_: None,
        lambda given: visitor.current().propose(study.with_score(given)),
        _forget,
    )


def _set_cost(name: str, label: str, text: str) -> None:
    def edit(study: Study) -> Study:
        cost = typed_number(text, label, 0, 1e12) if text.strip() else 0.0
        costs = replace(study.analysis.costs or Costs(), **{name: cost})
        return study.changed(costs=costs if costs != Costs() else None)

    page_header.change(edit)


def _turn(lower: bool) -> None:
    def edit(study: Study) -> Study:
        then = study.rule.then
        return study.with_second_test(then.test.column, joined=then.joined, lower_is_event=lower) if then else study

    page_header.change(edit)


def _split(column: str, by: str) -> None:
    page_header.change(lambda now: now.with_groups(column, by=by))


def settings(study: Study) -> None:
    """Only such a rule has any."""
    groups, then = study.rule.by_group and study.rule.by_group.groups, study.rule.then and study.rule.then.test
    if groups and (groups.edges or is_measured(study.table, groups.column)):
        with st.popover("Groups"), st.container(width=300):
            label, shown = f"Split {verbatim(groups.column)} at", "; ".join(groups.edges)
            words = "Such as 50; 65. The cutoffs then start afresh."
            bound(st.text_input, label, "rule-edges", shown, lambda by: _split(groups.column, by), help=words)
    if then:
        with st.popover("Second test"), st.container(width=300):
            label = f"A lower {verbatim(then.column)} means the event"
            bound(st.checkbox, label, "second-lower", then.lower_is_event, _turn)
            for name, cost in vars(study.analysis.costs or Costs()).items():
                label = f"Cost of a {name} test"
                apply = partial(_set_cost, name, label)
                bound(st.text_input, label, f"cost-{name}", exact(cost) if cost else "", apply, placeholder="Optional")


def goal(study: Study) -> None:
    with explained():
        wanted = goal_forms.final_targets() if study.rule.then else goal_forms.goal_form(study.alone)
        components.show(study.view(for_goal, wanted), page_header.apply)


def alone(study: Study, changes: bool = False) -> Study:
    """For a part of a page that knows only rules on one score."""
    if study.rule.columns:
        replaces = " A rule that you set here replaces the one in force, so pin that first." * changes
        say(study.names.alone(study.rule) + replaces, "caution")
    return study.alone
