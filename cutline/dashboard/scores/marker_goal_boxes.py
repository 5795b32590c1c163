"""The boxes for the one goal that every marker's cutoff is chosen for."""

import streamlit as st

from cutline import metrics as m
from cutline import words
from cutline.analyses.markers.marker_cutoffs import with_marker_goal
from cutline.dashboard.controls.menus import bound_menu
from cutline.dashboard.controls.study_edits import change
from cutline.dashboard.controls.widgets import bound, typed_number
from cutline.study import Study

_FIRST_PERCENT = 90
_LEAST_PERCENT = 0.1
_TARGETS = ("sensitivity", "specificity", "ppv", "npv")


def draw(study: Study) -> None:
    """Draw the menu of goals, and for a target the box for its level. A goal that a program set is listed too."""
    current = study.analysis.marker_goal
    goal = m.Goal.parse(current)
    term = goal.terms[0]
    is_target = len(goal.terms) == 1 and term.name in _TARGETS

    goals = {"Cutoffs at the best balance (Youden)": m.BEST_BALANCE}
    for target in study.vocabulary.offered(_TARGETS):
        is_current = is_target and target == term.name
        label = f"Cutoffs with {words.in_sentence(study.vocabulary.short_label(target))} at least"
        goals[label] = current if is_current else _target_goal(target, _FIRST_PERCENT)
    if current not in goals.values():
        goals[study.vocabulary.goal_words(goal)] = current
    hidden = {"label_visibility": "collapsed"}
    bound_menu(st.selectbox, "Goal for every cutoff", "marker-goal", current, _set_goal, goals, width=290, **hidden)
    if not is_target:
        return

    label = f"{study.vocabulary.label(term.name)} at least"

    def set_level(text: str) -> None:
        _set_goal(_target_goal(term.name, typed_number(text, label, _LEAST_PERCENT, 100)))

    bound(st.text_input, label, "marker-level", f"{words.as_typed(term.level)}%", set_level, width=80, **hidden)


def _target_goal(target: str, percent: float) -> str:
    return f"{target}={words.exact(percent)}%"


def _set_goal(goal: str) -> None:
    change(lambda study: with_marker_goal(study, goal))
