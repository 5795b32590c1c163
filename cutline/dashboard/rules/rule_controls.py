"""Adding groups or a second test to the rule and taking them away, their settings, and their goals."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.cases.groups import is_measured
from cutline.cells.score_cells import Score
from cutline.dashboard.controls.study_edits import change
from cutline.dashboard.controls.widgets import bound, say, typed_number, verbatim
from cutline.dashboard.data import question_form
from cutline.dashboard.session import visitor
from cutline.study import Study
from cutline.study.analysis import Costs
from cutline.words import exact

from .rule_offers import OfferedColumn, group_offers, second_test_offers

LARGEST_COST = 1e12
_REQUEST = "rule-request"

# What "More rules" can ask for, by the names that `static/rule_menu.js` sends. Each takes the study and a column.
_CHANGES: dict[str, Callable[[Study, str], Study]] = {
    "groups": lambda study, column: study.with_groups(column),
    "second": lambda study, column: study.with_second_test(column),
    "no groups": lambda study, _: study.without_groups(),
    "no second": lambda study, _: study.without_second_test(),
}


@dataclass(frozen=True)
class _RuleRequest:
    """A change that was picked under "More rules", for the table with this fingerprint."""

    fingerprint: str
    change: str
    column: str


def offered_columns(study: Study) -> dict[str, list[OfferedColumn]]:
    """The columns that "More rules" lists, for each change that takes one."""
    return {"groups": group_offers(study), "second": second_test_offers(study)}


def request_change(picked: list[str]) -> None:
    """Keep the change and the column that were picked in the menu, for the page's next run. For a callback."""
    if len(picked) == 2 and picked[0] in _CHANGES:
        change, column = picked
        st.session_state[_REQUEST] = _RuleRequest(visitor.current().study.table.fingerprint, change, column)


def apply_request() -> m.InputError | None:
    """Make any change that was asked for. If its column raises a question, return that, and keep the change waiting."""
    session = visitor.current()
    request: _RuleRequest | None = st.session_state.get(_REQUEST)
    if request and request.fingerprint == session.study.table.fingerprint:
        try:
            session.keep(_CHANGES[request.change](session.study, request.column))
        except m.InputError as question:
            return question
    _forget_request()
    return None


def _forget_request() -> None:
    st.session_state.pop(_REQUEST, None)


def ask_about_column(study: Study, question: m.InputError) -> None:
    """Put the question that keeps a change waiting."""

    def read_column_as(score: Score) -> None:
        visitor.current().propose(study.with_score(score))

    score = study.analysis.score(st.session_state[_REQUEST].column)
    outcome = study.analysis.selection.outcome
    question_form.ask(question, outcome, score, lambda *_: None, read_column_as, _forget_request)


def settings(study: Study) -> None:
    """Draw a menu for the rule's groups, if they are bands of a number, and one for its second test."""
    rule = study.rule
    if rule.by_group:
        groups = rule.by_group.groups
        if groups.edges or is_measured(study.table, groups.column):
            _group_settings(groups)
    if rule.then:
        _second_test_settings(rule.then.test, study.analysis.costs or Costs())


def _group_settings(groups: m.Groups) -> None:
    def split_at(edges: str) -> None:
        change(lambda study: study.with_groups(groups.column, by=edges))

    with st.popover("Groups"), st.container(width=300):
        label = f"Split {verbatim(groups.column)} at"
        hint = "For example, 50; 65 makes three groups. Changing this resets each group's cutoff."
        bound(st.text_input, label, "rule-edges", "; ".join(groups.edges), split_at, help=hint)


def _second_test_settings(test: m.SecondTest, costs: Costs) -> None:
    with st.popover("Second test"), st.container(width=300):
        label = f"Low values of {verbatim(test.column)} are positive"
        bound(st.checkbox, label, "second-lower", test.lower_is_event, _set_second_direction)
        for which_test, cost in vars(costs).items():
            label = f"Cost of a {which_test} test"
            shown = exact(cost) if cost else ""
            set_cost = partial(_set_cost, which_test, label)
            bound(st.text_input, label, f"cost-{which_test}", shown, set_cost, placeholder="Optional")


def _set_second_direction(lower_is_event: bool) -> None:
    def edit(study: Study) -> Study:
        then = study.rule.then
        if not then:
            return study
        return study.with_second_test(then.test.column, joined=then.joined, lower_is_event=lower_is_event)

    change(edit)


def _set_cost(which_test: str, label: str, text: str) -> None:
    def edit(study: Study) -> Study:
        cost = typed_number(text, label, 0, LARGEST_COST) if text.strip() else 0.0
        costs = replace(study.analysis.costs or Costs(), **{which_test: cost})
        return study.changed(costs=None if costs == Costs() else costs)

    change(edit)


def alone(study: Study, changes: bool = False) -> Study:
    """The study with no groups and no second test, for a part of a page that knows only rules on one score.

    A caution says so. Where that part `changes` the rule, it also warns that the rule in force would be lost.
    """
    if study.rule.columns:
        caution = study.names.alone(study.rule)
        if changes:
            caution += " A rule that you set here replaces the current one, so pin it first if you want to keep it."
        say(caution, "caution")
    return study.alone
