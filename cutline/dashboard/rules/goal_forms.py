"""Goals in a clinician's words. Each form gives the goal as `--choose` takes it."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from cutline import metrics as m
from cutline.analyses.choose import goal_views
from cutline.analyses.choose.goal_numbers import ASSURABLE, CLASSIC_GOALS
from cutline.dashboard.controls import components, page_header, view_display
from cutline.dashboard.controls.widgets import field, say, typed_number
from cutline.study import Study
from cutline.words import exact


def _number(
    label: str, first: str, key: str, least: float, most: float, unit: str = " (%)", width: int = 160
) -> float | None:
    """A box that starts empty may stay so."""
    placeholder = "" if first else "None"
    text = field(st.text_input, label + unit, f"goal-{key}", value=first, width=width, placeholder=placeholder)
    return typed_number(text, label, least, most) if text.strip() or first else None


def _percent(label: str, first: str, key: str, least: float = 0.1, most: float = 100.0) -> float | None:
    return _number(label, first, key, least, most)


def _term(name: str, percent: float | None) -> str:
    return "" if percent is None else f"{name}={exact(m.without_noise(percent, 100))}%"


def _ruling_out(key: str) -> str:
    by = field(st.selectbox, "Rule out by", f"goal-{key}-by", options=["Missed events", "NPV"], width=150)
    if by == "NPV":
        return _term("npv", _percent("NPV at least", "98", f"{key}-npv"))
    return _term("sensitivity", 100 - (_percent("Miss at most", "5", f"{key}-miss", 0.0, 99.9) or 0))


def _ruling_in(key: str, first: int) -> str:
    by = field(st.selectbox, "Rule in by", f"goal-{key}-in-by", options=["PPV", "Specificity"], index=first, width=150)
    return _term(by.lower(), _percent(f"{by} at least", "90", f"{key}-{by}"))


def _cost(_: Study) -> str:
    label = "A miss is this many times worse than a false alarm"
    return f"cost={_number(label, '10', 'cost', 0.001, 1e6, unit='', width=360)}"


def _band(_: Study) -> str:
    terms = (
        _ruling_out("band"),
        _ruling_in("band", 1),
        _term("equivocal", _percent("Equivocal at most", "", "cap", 0.0)),
    )
    return ",".join(filter(None, terms))


def _reportable(study: Study) -> str:
    goal = _term("reportable", _percent("Answer at least", "80", "reportable"))
    if field(st.checkbox, "Symmetric, around the current rule's middle", "goal-symmetric"):
        goal += f",centre={study.rule.thresholds.middle!r}"
    return goal


def _optimum(study: Study) -> str:
    names = [*CLASSIC_GOALS, *["prevalence"] * bool(study.cases.risk_scale)]
    return str(field(st.selectbox, "Formula", "goal-optimum", options=names, format_func=m.GOAL_WORDS.get, width=380))


FORMS: dict[str, Callable[[Study], str]] = {
    "Screen: miss few events": lambda _: _ruling_out("screen"),
    "Confirm: trust a positive call": lambda _: _ruling_in("confirm", 0),
    "Weigh a miss against a false alarm": _cost,
    "Follow up a limited share": lambda _: _term("capacity", _percent("We can follow up", "15", "capacity")),
    "Band: rule out and rule in": _band,
    "Band: the most accurate": _reportable,
    "A statistical optimum": _optimum,
}


_FIRST_GOALS = dict(zip(FORMS, ("sensitivity=95%", "ppv=90%", "cost=10.0", "capacity=15%"), strict=False))


def goal_form(study: Study) -> str:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = field(st.selectbox, "Your goal", "goal-kind", options=list(FORMS), width=270)
        goal = FORMS[kind](study)
    st.session_state.goals = st.session_state.get("goals", _FIRST_GOALS) | {kind: goal}
    return goal


def final_targets() -> str:
    """For a rule with a second test."""
    say("Find the band that meets both targets with the fewest second tests, at the second test's present cutoff.")
    with st.container(horizontal=True):
        terms = [_term(name, _percent(f"{name.capitalize()} at least", "80", f"final-{name}")) for name in ASSURABLE]
    return ",".join(terms)


def target_form(study: Study) -> str:
    """For a rule whose goal, if it has one, sets no level to reach."""
    if study.standing.goal and m.Goal.parse(study.standing.goal).verdicts(study.matrix):
        return ""
    say("A rule is called validated only if it clears a target that you state before you look.")
    with st.container(horizontal=True):
        terms = [_term(name, _percent(f"{name.capitalize()} at least", "", f"target-{name}")) for name in ASSURABLE]
    return ",".join(filter(None, terms))


def from_a_goal(study: Study) -> None:
    """The rule shows at once. Its bootstrap comes last, into a line that is kept for it."""
    aimed = study.with_goal(goal_form(study))
    tried = tuple(goal for goal in st.session_state.goals.values() if "=" in goal)  # the optima are always shown
    with st.container(gap="xsmall"):
        for note in goal_views.verdict(aimed, goal_views.goal_view.of(aimed)):
            say(note.text, note.tone)
        line = st.empty() if view_display.is_quick(study) else None
    asked = (study.counts, aimed.standing.goal, study.analysis.prevalence, study.analysis.bootstrap)
    if line:
        with line:
            say(st.session_state.get("expected", {}).get(asked, "Expect in new patients…"))
    components.show(aimed.view(goal_views.with_candidates, tried, study), page_header.apply)
    if line:
        resampled = replace(aimed, resampled=True)
        (note,) = goal_views.in_new_patients(resampled, goal_views.goal_view.of(resampled))
        st.session_state.expected = {asked: note.text}
        with line:
            say(note.text)
