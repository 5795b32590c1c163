"""Explore's Best cutoff menu: the few goals that people have, each applied at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline import words
from cutline.dashboard.controls.places import Place, go_to, tabs_key
from cutline.dashboard.controls.widgets import button, form_field, say, submit_button, typed_number
from cutline.study import Study

from . import goal_forms, rule_changes

_IS_OPEN = "best-open"  # the key in Streamlit's session state
_USELESS = "No useful cutoff meets your goal: this one"


@dataclass(frozen=True)
class _Limit:
    """A limit for the measure `target`, in percent: on its errors if it `counts_errors`, and else on itself."""

    label: str
    target: str
    usual_errors: int
    counts_errors: bool

    @property
    def key(self) -> str:
        """The end of its box's key. What was typed as errors is never read as a share."""
        return self.target if self.counts_errors else f"least-{self.target}"

    @property
    def start(self) -> str:
        """What its box starts with."""
        return str(self.usual_errors if self.counts_errors else 100 - self.usual_errors)

    def term(self, typed: str) -> str:
        """The limit as a term of a goal, such as "sensitivity=95%"."""
        if self.counts_errors:
            percent = 100 - typed_number(typed, self.label, 0, 99.9)
        else:
            percent = typed_number(typed, self.label, 0.1, 100)
        return f"{self.target}={words.exact(m.without_noise(percent, 100))}%"


def draw(study: Study) -> None:
    """Draw the menu. A second test is for a grey zone, so a rule that has one is offered only that."""
    menu = st.popover("Best cutoff", icon=":material/target:", key=_IS_OPEN, on_change="rerun")
    with menu, st.container(width=470, gap="xsmall"):
        if study.rule.by_group:
            say("The goal is met in each group by itself.", "quiet")
        if study.alerts:
            _alert_forms()
            return
        phrases = study.vocabulary.phrases
        counts_errors = study.vocabulary.terms.asks_for_errors
        misses = _Limit(phrases.sensitivity_box, "sensitivity", usual_errors=5, counts_errors=counts_errors)
        false_alarms = _Limit(phrases.specificity_box, "specificity", usual_errors=10, counts_errors=counts_errors)
        if study.rule.then:
            say("This finds the grey zone that keeps to both limits with the fewest second tests.", "quiet")
        else:
            _balance_line(study)
            _limits_form("misses", [misses], phrases.rule_out)
            _limits_form("false-alarms", [false_alarms], phrases.rule_in)
        _limits_form("grey-zone", [misses, false_alarms], "Grey zone")
        names = study.names
        say(phrases.limits_are_of.format(event=names.event, non_event=names.non_event), "quiet")
        button("More goals, and safer cutoffs", _open_choose, type="tertiary", icon=":material/arrow_forward:")


def _alert_forms() -> None:
    """Draw a committee's two goals."""
    with st.form("best-alerts", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        form_field(st.text_input, "Alerts a day, at most", "best-alerts-a-day", value="10")
        submit_button("Catch the most", _take_alerts_a_day, ["best-alerts-a-day"], width=140)
    with st.form("best-caught", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        form_field(st.text_input, "Catch at least (%)", "best-caught-share", value="60")
        form_field(st.text_input, "Hours ahead", "best-caught-hours", value="0")
        submit_button("Alert the least", _take_caught, ["best-caught-share", "best-caught-hours"], width=140)
    button("More goals", _open_choose, type="tertiary", icon=":material/arrow_forward:")


def _take_alerts_a_day(typed: str) -> None:
    st.session_state[_IS_OPEN] = False
    _take(f"alerts-a-day={typed_number(typed, 'Alerts a day, at most', 0.001, 1e6)!r}")


def _take_caught(share: str, hours: str) -> None:
    st.session_state[_IS_OPEN] = False
    percent = words.exact(typed_number(share, "Catch at least", 0.1, 100))
    _take(f"caught={percent}%,hours-ahead={typed_number(hours or '0', 'Hours ahead', 0, 1e5)!r}")


def _balance_line(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="best-balance"):
        say(study.vocabulary.phrases.greatest_sum)
        button("Best balance", _take, "youden", width=125)


def _limits_form(name: str, limits: Sequence[_Limit], action: str) -> None:
    """Draw a line with a box for each limit, and the button that applies them. Enter presses it too."""
    keys = [f"best-{name}-{limit.key}" for limit in limits]
    with st.form(f"best-{name}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        for limit, key in zip(limits, keys, strict=True):
            form_field(st.text_input, f"{limit.label} (%)", key, value=limit.start)
        submit_button(action, partial(_take_limits, limits), keys, width=125)


def _take_limits(limits: Sequence[_Limit], *typed: str) -> None:
    st.session_state[_IS_OPEN] = False  # first, or the menu would hide what is wrong with a number
    _take(",".join(limit.term(text) for limit, text in zip(limits, typed, strict=True)))


def _take(goal: str) -> None:
    st.session_state[_IS_OPEN] = False
    is_for_a_band = goal_forms.is_for_a_band(m.Goal.parse(goal).terms)
    st.session_state[tabs_key(Place.CUTOFF.page)] = Place.GREY_ZONE.tab if is_for_a_band else Place.CUTOFF.tab
    rule_changes.take_goal(goal)


def _open_choose() -> None:
    st.session_state[_IS_OPEN] = False
    go_to(Place.CUTOFF)


def shortfall(study: Study) -> str:
    """What the user should know where the rule's goal did not come to the rule that they will have expected."""
    goal = study.standing.goal
    if not goal or study.rule.columns or study.choice(goal).rule != study.rule:
        return ""
    status = study.choice(goal).status
    if status == "crossed":
        return "One cutoff keeps to both limits, so no grey zone is needed."
    if status != "met":
        return "No rule meets your goal in these cases. This is the nearest."

    matrix = study.matrix
    if goal == "youden" or study.rule.has_middle:
        return ""
    phrases = study.vocabulary.phrases
    if not matrix.tn:
        return f"{_USELESS} {phrases.clears_nobody.format(non_event=study.names.non_event)}."
    if not matrix.tp:
        return f"{_USELESS} {phrases.finds_nobody.format(event=study.names.event)}."
    return ""
