"""The forms for goals, in a clinician's words. Each shows the goal of the rule in force, and applies any change."""

from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.dashboard.controls import alert_controls
from cutline.dashboard.controls.menus import bound_menu
from cutline.dashboard.controls.widgets import bound, verbatim
from cutline.study import Study
from cutline.words import Vocabulary

from . import goal_boxes, rule_changes
from .goal_boxes import Terms, last_term, level_box, take_terms, terms_in_force

_OWN = "own"
_OF_A_BAND = "band"
_EARLIER_GOAL = "The goal set earlier"
_OTHER_OPTIMUM = "closest-corner"  # the first of those that share one entry of the menu

# The menus, with the name of the term that each entry stands for. `_worded` fills their blanks.
_CUTOFF_GOALS = {
    "The best balance": "youden",
    "{phrases.limit_misses}": "sensitivity",
    "{phrases.limit_alarms}": "specificity",
    "Trust a negative result (NPV)": "npv",
    "Trust a positive result (PPV)": "ppv",
    "Weigh a miss against a false alarm": "cost",
    "Follow up only so many patients": "capacity",
    "Another statistical formula": _OTHER_OPTIMUM,
}
ALERT_GOALS = {"At most so many alerts a day": "alerts-a-day", "Catch at least so many, so far ahead": "caught"}
_SIDES = {
    "out": {"{phrases.few_misses}": "sensitivity", "A high NPV": "npv"},
    "in": {"{phrases.few_alarms}": "specificity", "A high PPV": "ppv"},
}


def is_for_two_targets(terms: Terms) -> bool:
    """Whether a goal has a target for ruling out and one for ruling in."""
    return {"out", "in"} <= {term.role for term in terms}


def is_for_accuracy(terms: Terms) -> bool:
    """Whether a goal asks for the most accurate band."""
    return any(term.name == "reportable" for term in terms)


def is_for_a_band(terms: Terms) -> bool:
    """Whether a goal is one of those that make a grey zone."""
    return is_for_two_targets(terms) or is_for_accuracy(terms)


def cutoff_form(study: Study) -> None:
    """Draw the menu of goals for a cutoff, and the boxes of the one in force."""
    terms = terms_in_force(study)
    entry = _menu_entry(terms)
    entries = _goals_for(study, entry)
    if entry == _OWN or rule_changes.earlier_own_rule(study):
        entries["None: my own rule"] = _OWN
    if entry == _OF_A_BAND:
        entries["The goals under Grey zone"] = _OF_A_BAND
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound_menu(st.selectbox, "Your goal", "cutoff-goal", entry, partial(_take_entry, study), entries, width=300)
        if entry == _OTHER_OPTIMUM:
            _formula_box(study, terms[0].name)
        elif entry not in (_OWN, _OF_A_BAND) and terms[0].kind.level:
            level_box(study, terms, terms[0])
            goal_boxes.assurance_switch(terms)
        if entry == "caught":
            ahead = m.GoalTerm("hours-ahead", m.Goal(terms).hours_ahead)
            level_box(study, (terms[0], ahead), ahead)
        if entry == "alerts-a-day":
            alert_controls.beds_box(study)


def _goals_for(study: Study, in_force: str = "") -> dict[str, str]:
    goals = cutoff_goals(study.vocabulary, in_force)
    return {**ALERT_GOALS, **goals} if study.alerts else goals


def cutoff_goals(vocabulary: Vocabulary, in_force: str = "") -> dict[str, str]:
    """The menu of goals for a cutoff, with the name of the term that each entry stands for."""
    return _worded(vocabulary, _CUTOFF_GOALS, in_force)


def _worded(vocabulary: Vocabulary, entries: dict[str, str], in_force: str = "") -> dict[str, str]:
    """A menu's entries that are on offer, in the study's words. One that is not is listed only while `in_force`."""
    worded = {}
    for label, name in entries.items():
        if vocabulary.offers(name):
            worded[label.format(phrases=vocabulary.phrases)] = name
        elif name == in_force:
            worded[_EARLIER_GOAL] = name
    return worded


def _menu_entry(terms: Terms) -> str:
    if not terms:
        return _OWN
    if is_for_a_band(terms):
        return _OF_A_BAND
    target = terms[0].target
    return target if target in (*_CUTOFF_GOALS.values(), *ALERT_GOALS.values()) else _OTHER_OPTIMUM


def _take_entry(study: Study, entry: str) -> None:
    own_rule = rule_changes.earlier_own_rule(study)
    if entry == _OWN and own_rule:
        rule_changes.take(own_rule)
    elif entry in _goals_for(study).values():
        take_terms([last_term(entry)])


def _formula_box(study: Study, current: str) -> None:
    names = [name for name in m.CLASSIC_GOALS if name != "youden"]
    if study.cases.risk_scale or current == "prevalence":
        names.append("prevalence")
    offered = [name for name in names if study.vocabulary.offers(name) or name == current]
    formulas = {study.vocabulary.goal_words(name): name for name in offered}
    bound_menu(st.selectbox, "Formula", "cutoff-formula", current, rule_changes.take_goal, formulas, width=340)


def goals_of_the_menu(study: Study) -> tuple[str, ...]:
    """Each goal in the menu for a cutoff, at the level that its box last held."""
    return tuple(goal_boxes.written([last_term(name)]) for name in _goals_for(study).values())


def _two_targets(study: Study) -> Terms:
    """The terms in force if they rule out and in, and else a sensitivity and a specificity at their last levels."""
    terms = terms_in_force(study)
    if is_for_two_targets(terms):
        return terms
    return last_term("sensitivity"), last_term("specificity")


def two_targets_form(study: Study) -> Terms:
    """Draw the boxes for a band that rules out and rules in, and return the terms that they show."""
    terms = _two_targets(study)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for side in _SIDES:
            _side_boxes(study, terms, side)
        goal_boxes.cap_box(study, terms)
        if any(term.is_assured for term in terms):
            goal_boxes.assurance_switch(terms)
    return terms


def _side_boxes(study: Study, terms: Terms, side: str) -> None:
    term = m.Goal(terms).term(side)
    assert term

    def switch_to(target: str) -> None:
        goal_boxes.take_in_place_of(terms, term, last_term(target))

    phrases = study.vocabulary.phrases
    label = phrases.out_with if side == "out" else phrases.in_with
    entries = _worded(study.vocabulary, _SIDES[side], term.target)
    with st.container(horizontal=True, vertical_alignment="bottom", width="content"):
        bound_menu(st.selectbox, label, f"band-{side}", term.target, switch_to, entries, width=180)
        level_box(study, terms, term)


def accuracy_form(study: Study) -> Terms:
    """Draw the boxes for the most accurate band that answers enough cases, and return the terms that they show."""
    in_force = m.Goal(terms_in_force(study))
    answered = in_force.term("reportable") or last_term("reportable")
    centre = in_force.term("centre")
    terms = (answered, centre) if centre else (answered,)

    def set_centred(is_centred: bool) -> None:
        centred = [m.GoalTerm("centre", study.rule.thresholds.middle)] if is_centred else []
        take_terms([answered, *centred])

    with st.container(horizontal=True, vertical_alignment="bottom"):
        level_box(study, terms, answered)
        middle = study.names.value(centre.level if centre else study.rule.thresholds.middle)
        bound(st.checkbox, f"Centre it on {verbatim(middle)}", "band-centred", bool(centre), set_centred)
    return terms


def final_targets_form(study: Study) -> Terms:
    """Draw the boxes for what a rule with a second test must reach in the end, and return the terms that they show."""
    terms = _two_targets(study)
    for term in terms:
        level_box(study, terms, term)
    return terms
