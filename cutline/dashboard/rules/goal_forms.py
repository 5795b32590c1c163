"""The forms for goals, in a clinician's words. Each gives its goal as `--choose` takes it, such as "ppv=90%"."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import streamlit as st

from cutline import metrics as m
from cutline import words
from cutline.dashboard.controls.menus import menu
from cutline.dashboard.controls.widgets import field, say, typed_number
from cutline.study import Study

_TRIED_GOALS = "goals"  # the key in Streamlit's session state of each form's last goal, by the form's name


@dataclass(frozen=True)
class GoalForm:
    """One kind of goal that can be chosen.

    Attributes:
        ask: Draws the form's boxes, and returns the goal that they state.
        first_goal: The goal to list among the candidates before the form has been opened, if any.
        is_remembered: Whether its last goal stays among the candidates. The optima are there in any case.
    """

    name: str
    label: str
    ask: Callable[[Study], str]
    first_goal: str = ""
    is_remembered: bool = True


def _text_box(label: str, key: str, start: str, width: int = 160) -> str:
    placeholder = "" if start else "None"
    return str(field(st.text_input, label, f"goal-{key}", value=start, width=width, placeholder=placeholder))


def _term(name: str, percent: float) -> str:
    """One target of a goal, such as "ppv=90%"."""
    return f"{name}={words.exact(m.without_noise(percent, 100))}%"


def _ask_for_term(name: str, label: str, key: str, start: str, least: float = 0.1) -> str:
    """Draw a box for a percentage, and return its term. A box that starts empty may stay so, and then gives none."""
    text = _text_box(f"{label} (%)", key, start)
    if not start and not text.strip():
        return ""
    return _term(name, typed_number(text, label, least, 100))


def _ask_for_minimum(measure: str, form_name: str, start: str) -> str:
    return _ask_for_term(measure, f"{words.label(measure)} at least", f"{form_name}-{measure}", start)


def _joined(terms: Iterable[str]) -> str:
    return ",".join(term for term in terms if term)


def _ask_to_rule_out(form_name: str) -> str:
    measures = {"Missed events": "sensitivity", words.label("npv"): "npv"}
    measure = menu(st.selectbox, "Rule out by", f"goal-{form_name}-by", measures, width=150)
    if measure == "npv":
        return _ask_for_minimum("npv", form_name, start="98")
    label = "Miss at most"
    text = _text_box(f"{label} (%)", f"{form_name}-miss", start="5")
    return _term("sensitivity", 100 - typed_number(text, label, 0, 99.9))


def _ask_to_rule_in(form_name: str, first_measure: str) -> str:
    keys = ["ppv", "specificity"]
    measures = {words.label(key): key for key in keys}
    index = keys.index(first_measure)
    measure = menu(st.selectbox, "Rule in by", f"goal-{form_name}-in-by", measures, index=index, width=150)
    return _ask_for_minimum(measure, form_name, start="90")


def _ask_for_cost(_: Study) -> str:
    label = "A miss is this many times worse than a false alarm"
    text = _text_box(label, "cost", start="10", width=360)
    return f"cost={typed_number(text, label, 0.001, 1e6)}"


def _ask_for_capacity(_: Study) -> str:
    return _ask_for_term("capacity", "We can follow up", "capacity", start="15")


def _ask_for_band(_: Study) -> str:
    rule_out = _ask_to_rule_out("band")
    rule_in = _ask_to_rule_in("band", "specificity")
    cap = _ask_for_term("equivocal", "Equivocal at most", "cap", start="", least=0)
    return _joined([rule_out, rule_in, cap])


def _ask_for_reportable(study: Study) -> str:
    goal = _ask_for_term("reportable", "Answer at least", "reportable", start="80")
    if field(st.checkbox, "Symmetric, around the current rule's middle", "goal-symmetric"):
        goal += f",centre={study.rule.thresholds.middle!r}"
    return goal


def _ask_for_optimum(study: Study) -> str:
    optima = list(m.CLASSIC_GOALS)
    if study.cases.risk_scale:
        optima.append("prevalence")
    return str(field(st.selectbox, "Formula", "goal-optimum", options=optima, format_func=m.GOAL_WORDS.get, width=380))


_GOAL_FORMS = (
    GoalForm("screen", "Screen: miss few events", lambda _: _ask_to_rule_out("screen"), "sensitivity=95%"),
    GoalForm("confirm", "Confirm: trust a positive call", lambda _: _ask_to_rule_in("confirm", "ppv"), "ppv=90%"),
    GoalForm("cost", "Weigh a miss against a false alarm", _ask_for_cost, "cost=10.0"),
    GoalForm("capacity", "Follow up a limited share", _ask_for_capacity, "capacity=15%"),
    GoalForm("band", "Band: rule out and rule in", _ask_for_band),
    GoalForm("reportable", "Band: the most accurate", _ask_for_reportable),
    GoalForm("optimum", "A statistical optimum", _ask_for_optimum, is_remembered=False),
)
FORMS = {form.label: form for form in _GOAL_FORMS}  # the menu


def goal_form(study: Study) -> str:
    """Draw the menu of goals and the chosen one's form, and return the goal that it states."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        form = menu(st.selectbox, "Your goal", "goal-kind", FORMS, width=270)
        goal = form.ask(study)
    if form.is_remembered:
        st.session_state[_TRIED_GOALS] = tried_goals() | {form.name: goal}
    return goal


def tried_goals() -> dict[str, str]:
    """The goal that each form last stated, or else its `first_goal`, by the form's name."""
    first_goals = {form.name: form.first_goal for form in _GOAL_FORMS if form.first_goal}
    return dict(st.session_state.get(_TRIED_GOALS, first_goals))


def final_targets() -> str:
    """Draw the boxes for what a rule with a second test must reach in the end, and return that goal."""
    say("Find the band that meets both targets with the fewest second tests, at the second test's present cutoff.")
    return _ask_for_targets("final", start="80")


def validation_target(study: Study) -> str:
    """Draw the boxes for what a rule must reach in validation, and return that. There are none if its goal says."""
    if study.standing.goal and m.Goal.parse(study.standing.goal).verdicts(study.matrix):
        return ""
    say("A rule is called validated only if it clears a target that you state before you look.")
    return _ask_for_targets("target", start="")


def _ask_for_targets(form_name: str, start: str) -> str:
    with st.container(horizontal=True):
        return _joined(_ask_for_minimum(measure, form_name, start) for measure in m.ASSURED.values())
