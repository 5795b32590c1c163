"""Check's tabs: which of them these data can fill, the catalogue's views in each, and the steps that follow."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import streamlit as st

from cutline.analyses.catalogue import on_page
from cutline.cells.column_guesses import suggest_columns
from cutline.dashboard.scores import recalibration_form
from cutline.document.view import View
from cutline.study import Study

from . import group_controls, setting_controls, split_suggestions, view_display
from .places import NextStep, Place, next_steps
from .widgets import field


def _looks_like_a_risk(study: Study) -> bool:
    """Whether the score lies within 0 to 1, or within 0 to 100 under a name such as "risk"."""
    scale = study.cases.possible_scale
    if not scale or study.counts.is_yes_or_no:
        return False
    return scale == 1 or study.score.column in suggest_columns(study.table).risks


# Whether these data could give a view the setting that it needs, by the setting's name.
_CAN_SUPPLY: dict[str, Callable[[Study], object]] = {
    "group": split_suggestions.has_column_to_split_by,
    "date": split_suggestions.dated_columns,
    "probability": _looks_like_a_risk,
    "prevalence": lambda _: True,
}
# The tabs that another may lead on to, in order.
_STEPS = (
    NextStep("Check it over time", Place.OVER_TIME),
    NextStep("See whether the risks come true", Place.CALIBRATION),
    NextStep("See whether acting on it helps", Place.DECISION_CURVE),
    NextStep("Try another population", Place.ANOTHER_POPULATION),
)
_LAST_STEPS = (NextStep("Validate it in other patients", Place.VALIDATION), NextStep("Get the report", Place.REPORT))


def offered(study: Study) -> list[Place]:
    """The tabs that these data can fill."""
    study = group_controls.with_periods_as_drift(study)
    return [place for place in Place if _views_in(place, study)]


def draw(place: Place, study: Study) -> None:
    """Draw a tab's views, one under another, and then the next steps."""
    study = group_controls.with_periods_as_drift(study)
    views = _views_in(place, study)
    is_first = True
    for view in views:
        subject = replace(study, analysis=split_suggestions.with_suggestions(study.development, view.settings).analysis)
        if view.needs(subject) and len(views) > 1:  # the others fill the tab until this one is set up
            _draw_controls(view, subject)
            continue
        if is_first or _introduce(view):
            _show(view, subject)
        is_first = False
    next_steps(*_steps_after(place, study))


def _views_in(place: Place, study: Study) -> list[View[Any]]:
    return [view for view in on_page("check") if view.tab == place.name and _can_fill(view, study)]


def _can_fill(view: View[Any], study: Study) -> bool:
    if not view.needs(study):
        return True
    if not view.is_offered(study):
        return False
    return any(_CAN_SUPPLY[name](study.development) for name in view.settings if name in _CAN_SUPPLY)


def _draw_controls(view: View[Any], study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name in view.settings:
            setting_controls.CONTROLS[name](study.development)


def _introduce(view: View[Any]) -> bool:
    """Head a view that follows another, and return whether to show it. One that is slow waits for its switch."""
    st.space("small")
    st.subheader(view.title, anchor=False, help=view.question, divider="gray")
    if view.is_slow:
        return bool(field(st.toggle, "Work these out", f"views-wanted-{view.name}"))
    return True


def _show(view: View[Any], study: Study) -> None:
    """Draw a view, or in its place what must be asked first."""
    if group_controls.ask_any_question(study.development, view.settings):
        return
    if view.needs(study) and "probability" in view.settings:
        setting_controls.ask_whether_probability(study)
        return
    view_display.show(_answer_first(view), study)


@cache
def _answer_first(view: View[Any]) -> View[Any]:
    """The view without its question. There is only one such copy, since a view's sections are cached by the view."""
    return replace(view, question="")


def _steps_after(place: Place, study: Study) -> list[NextStep]:
    """The next tab that is worth a look, if there is one, and then validation and the report."""
    if place is Place.DECISION_CURVE:
        return list(_LAST_STEPS)
    order = list(Place)
    tabs = offered(study)
    if not study.cases.risk_scale:  # these two are above all for a risk model
        tabs = [tab for tab in tabs if tab not in (Place.CALIBRATION, Place.DECISION_CURVE)]
    later = [step for step in _STEPS if step.place in tabs and order.index(step.place) > order.index(place)]
    mending = recalibration_form.steps_to(study) if place is Place.CALIBRATION else []
    return [*mending, *later[:1], *_LAST_STEPS]
