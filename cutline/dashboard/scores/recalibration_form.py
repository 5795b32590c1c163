"""The form that recalibrates a risk, and what came of it."""

from dataclasses import replace

import streamlit as st

from cutline.analyses.check.calibration import calibration, has_fault
from cutline.analyses.check.recalibration import recalibration_view
from cutline.dashboard.controls import side_switch
from cutline.dashboard.controls.menus import menu
from cutline.dashboard.controls.places import NextStep, Place, go_to
from cutline.dashboard.controls.widgets import button, say
from cutline.dashboard.session import visitor
from cutline.study import Study

from . import score_ways

_SIDE_KEY = "recalibrate-side"
_WHAT = {"Their level and their spread": True, "Only their level": False}
_WHERE = {"The development cases": False, "The validation cases": True}


def steps_to(study: Study) -> list[NextStep]:
    """The step to the form, if the risks do not come true in the cases that are shown; else none."""
    if not (study.can_calibrate and has_fault(calibration(study))):
        return []
    needs_validation = not has_fault(calibration(study.development))  # else they can still test the new score
    where = next(label for label, is_validation in _WHERE.items() if is_validation == needs_validation)

    def open_form() -> None:
        score_ways.open_form(score_ways.RECALIBRATE)
        st.session_state[_SIDE_KEY] = where

    return [NextStep("Recalibrate the risks", Place.NEW_SCORE, open_form)]


def draw(study: Study) -> None:
    """Draw the form and, for a score that is recalibrated, its rule on the original score with its calibration."""
    recalibration = study.analysis.recalibration(study.score.column)
    original = study.name_of(recalibration.column if recalibration else study.score.column)
    if not recalibration:
        say(f"Make a new score: the risk that each value of {original} really stands for.", "lead")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with_slope = menu(
            st.selectbox,
            "Mend the risks in",
            "recalibrate-what",
            _WHAT,
            width=260,
            help="The level is the intercept, and the spread the slope. With few events, mend only the level.",
        )
        in_validation = study.is_locked and menu(st.selectbox, "Fitted to", _SIDE_KEY, _WHERE, width=240)
        label = "Recalibrate again" if recalibration else "Recalibrate"
        button(label, _recalibrate, with_slope, in_validation, type="primary")
    if in_validation:
        say("The validation cases are then no independent test of the new score.", "caution")
    if recalibration:
        shown = study.in_validation if _is_fitted_in_validation(study) and not study.overlaid else study
        side_switch.show(lambda side: replace(recalibration_view(side), question=""), shown)


def _is_fitted_in_validation(study: Study) -> bool:
    return study.is_locked and recalibration_view.of(study).fitted_to == "validation"


def _recalibrate(with_slope: bool, in_validation: bool) -> None:
    session = visitor.current()

    def recalibrate() -> None:
        study = session.study.with_recalibration(with_slope, in_validation)
        study.counts.matrix(study.rule)  # a score that cannot be had changes nothing
        session.keep(study)
        go_to(Place.NEW_SCORE)  # even if the page had no tabs until now

    session.later(recalibrate)
