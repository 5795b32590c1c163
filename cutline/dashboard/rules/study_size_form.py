"""The form for the size of a study. A figure follows the current rule until the user types their own."""

from dataclasses import asdict
from functools import partial
from typing import Any

import streamlit as st

from cutline import metrics as m
from cutline.analyses.validate import study_size as results
from cutline.analyses.validate.study_size import section, study_size_view
from cutline.dashboard.controls import components, page_header
from cutline.dashboard.controls.widgets import bound, button, explained, say, typed_number
from cutline.study import Study
from cutline.words import as_typed, exact

_OWN = "goal-size-"  # what the user has set, under keys that the tab keeps
# The figures that each question takes.
_QUESTIONS = {
    "Sensitivity and specificity": ("sensitivity", "min_sensitivity", "specificity", "min_specificity"),
    "Sensitivity": ("sensitivity", "min_sensitivity"),
    "Specificity": ("specificity", "min_specificity"),
    "ROC area": ("auc", "min_auc"),
    "Two tests: ROC areas": ("auc", "other_auc", "correlation"),
    "Two tests: sensitivities": ("sensitivity", "other_sensitivity", "only_other"),
}
_POWER, _PRECISION, _AMONG_ANSWERS = _AIMS = ("Power", "Precision", "Precision among answers")
_LABELS = {
    "prevalence": "Prevalence",
    "power": "Power",
    "half_width": "Half-width, ±",
    "sensitivity": "Expected sensitivity",
    "min_sensitivity": "Minimum sensitivity",
    "specificity": "Expected specificity",
    "min_specificity": "Minimum specificity",
    "auc": "Expected ROC area",
    "min_auc": "Minimum ROC area",
    "other_auc": "The other test's area",
    "correlation": "Correlation of the areas",
    "other_sensitivity": "The other's sensitivity",
    "only_other": "Found only by the other",
    "equivocal": "Equivocal",
    "equivocal_events": "Equivocal among events",
    "max_equivocal": "Equivocal at most",
    "groups": "Groups, each judged alone",
}
_OPTIONAL = {"only_other": "As if independent", "max_equivocal": "No cap", "equivocal_events": "The same"}
_USUAL = {"power": m.Plan.power, "correlation": m.Plan.correlation, "half_width": 0.05}
_MEASURED = {"sensitivity", "specificity", "auc"}


def _set(name: str, text: str) -> None:
    st.session_state[_OWN + name] = text.strip()


def _choice(label: str, name: str, options: list[str]) -> str:
    own = st.session_state.get(_OWN + name)
    chosen = own if own in options else options[0]
    bound(st.selectbox, label, f"size-{name}", chosen, partial(_set, name), options=options, width=220)
    return chosen


def _fields(question: str, aim: str, is_rule: bool) -> list[str]:
    names = [*_QUESTIONS[question], *["equivocal", "max_equivocal"] * is_rule]
    if aim == _POWER:
        return ["prevalence", "power", *names]
    names = [name for name in names if not name.startswith(("min_", "max_"))]
    return ["prevalence", "half_width", *names, *["equivocal_events"] * (aim == _AMONG_ANSWERS)]


def _is_plain(name: str, of_area: bool) -> bool:
    """Whether a figure is typed as it is, and not in percent."""
    return name == "groups" or (of_area and name not in ("prevalence", "power"))


def _written(name: str, value: float | None, of_area: bool) -> str:
    return "" if value is None else exact(value) if _is_plain(name, of_area) else as_typed(value)


def _key(name: str, of_area: bool) -> str:
    """A half-width has other units for an area."""
    return name + "_of_area" * (of_area and name == "half_width")


def _box(name: str, start: float | None, of_area: bool) -> str:
    key = _key(name, of_area)
    own = st.session_state.get(_OWN + key)
    text = own if own is not None and (own or name in _OPTIONAL) else _written(name, start, of_area)
    label = _LABELS[name] + " (%)" * (not _is_plain(name, of_area))
    bound(st.text_input, label, f"size-{key}", text, partial(_set, key), width=220, placeholder=_OPTIONAL.get(name))
    return str(text)


def _read(name: str, text: str, of_area: bool) -> float:
    if name == "groups":
        number = typed_number(text, _LABELS[name], 1, 100)
        return int(number) if number.is_integer() else number
    most = 1 if _is_plain(name, of_area) else 100
    return m.without_noise(typed_number(text, _LABELS[name], 0, most) / most, 1)


def _follow_rule() -> None:
    for name in (*_LABELS, _key("half_width", True)):
        st.session_state.pop(_OWN + name, None)


def _open(plan: m.Plan) -> None:
    """Fill the form with a plan."""
    figures, of_area = asdict(plan), bool(plan.auc)
    telling = {*_MEASURED, "other_auc", "other_sensitivity"}
    given = {name for name in telling if figures[name]}
    _set("question", next(question for question, names in _QUESTIONS.items() if telling & {*names} == given))
    _set("aim", _AMONG_ANSWERS if plan.among_answers else _PRECISION if plan.half_width else _POWER)
    for name in _LABELS:
        _set(_key(name, of_area), _written(name, figures[name], of_area))


def _keep(plan: m.Plan | None) -> None:
    def kept(study: Study) -> Study:
        parts = study.analysis.parts
        if plan and parts is not None:
            parts = tuple(dict.fromkeys([*parts, study_size_view.part]))
        return study.changed(plan=plan, parts=parts)

    page_header.change(kept)


def _actions(study: Study, plan: m.Plan | None) -> None:
    kept = study.analysis.plan
    with st.container(horizontal=True):
        if plan and plan != kept:
            label = "Replace the report's plan" if kept else "Put in the report"
            button(label, _keep, plan)
        if kept and plan != kept:
            button("Show the report's plan", _open, kept)
        elif kept:
            button("Take out of the report", _keep, None)
        if any(st.session_state.get(_OWN + name) for name in _LABELS):
            button("Follow the rule again", _follow_rule)


def planner(study: Study) -> None:
    form, answer = st.columns([2, 3])
    with form.container(horizontal=True, gap="xsmall"):
        question = _choice("Plan for", "question", list(_QUESTIONS))
        of_area = "auc" in _QUESTIONS[question]
        is_rule = not of_area and "other_sensitivity" not in _QUESTIONS[question]
        aim = _choice("Aim", "aim", list(_AIMS if is_rule else _AIMS[:2]))
        start = _USUAL | results.starting_figures(study, aim == _AMONG_ANSWERS)
        if st.session_state.get(_OWN + "equivocal"):
            del start["equivocal_events"]  # the rule's would not go with a typed rate
        names = _fields(question, aim, is_rule)
        if is_rule and (study.rule.by_group or st.session_state.get(_OWN + "groups", "") not in ("", "1")):
            names.append("groups")
        texts = {name: _box(name, start.get(name), of_area) for name in names}
    plan = None
    with answer, explained():
        figures: dict[str, Any] = {name: _read(name, text, of_area) for name, text in texts.items() if text.strip()}
        found = study.recall(results.size, m.Plan(**figures, among_answers=aim == _AMONG_ANSWERS))
        components.show(section(found))
        plan = found.plan
    with answer:
        if plan and is_rule and aim == _POWER and (others := results.unplanned(study, plan)):
            say(f"Validate will also judge what this plan leaves out: {'; '.join(others)}.", "caution")
        if any(not st.session_state.get(_OWN + name) for name in _MEASURED & {*texts}):
            say(
                "The expected figures follow the current rule. One that was chosen on these cases flatters itself, so "
                "type lower ones to be safe.",
                "quiet",
            )
    with form:
        _actions(study, plan)
