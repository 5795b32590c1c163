"""The form for a cutoff that the user had before seeing these data."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import streamlit as st

from cutline import metrics as m
from cutline.cells.quantities import typed_number
from cutline.dashboard.controls.places import Place, go_to
from cutline.dashboard.controls.widgets import form_field, say, submit_button, verbatim
from cutline.dashboard.session import visitor
from cutline.study import Study
from cutline.study.usable_markers import likely_markers

from . import column_controls
from .kept_rules import with_rule_kept


@dataclass(frozen=True)
class _Sign:
    """Which side of a cutoff is positive, and whether the cutoff's own value is left out of that side."""

    lower_is_event: bool
    is_strict: bool


_SIGNS = {
    "≥ at or above": _Sign(lower_is_event=False, is_strict=False),
    "> above": _Sign(lower_is_event=False, is_strict=True),
    "≤ at or below": _Sign(lower_is_event=True, is_strict=False),
    "< below": _Sign(lower_is_event=True, is_strict=True),
}


def draw(study: Study, leads_to: Place = Place.EXPLORE) -> None:
    """Draw the popover that takes a cutoff and its sign."""
    width: Literal["stretch", "content"] = "stretch" if leads_to is Place.EXPLORE else "content"
    with st.popover("Test a cutoff that I already have", width=width), st.container(width=380):
        if len(likely_markers(study)) > 1:
            column_controls.score_box(study, "Its marker", "known-score")
        with st.form("known-cutoff", border=False):
            keys = _sign_and_cutoff_boxes(study)
            say(_standing_words(study), "quiet")
            submit_button("Test this cutoff", partial(_test, leads_to), keys, type="primary")


def _sign_and_cutoff_boxes(study: Study) -> list[str]:
    """Draw the two boxes, and return their keys. Each score has its own, since a cutoff is in its units."""
    score = study.score
    sign_key = f"known-sign-{score.lower_is_event}-{score.column}"
    cutoff_key = f"known-cutoff-{score.column}-{'-'.join(score.order)}"
    signs = sorted(_SIGNS, key=lambda label: _SIGNS[label].lower_is_event != score.lower_is_event)
    unit = study.cases.unit
    with st.container(horizontal=True, vertical_alignment="bottom"):
        form_field(st.selectbox, "Positive if the result is", sign_key, options=signs)
        if score.order:
            form_field(st.selectbox, "Cutoff", cutoff_key, options=score.order)
        else:
            form_field(st.text_input, f"Cutoff, in {verbatim(unit)}" if unit else "Cutoff", cutoff_key)
    return [sign_key, cutoff_key]


def _standing_words(study: Study) -> str:
    if study.analysis.record.trials:
        return "You have already validated a rule, so it is too late to record this one as pre-specified."
    return (
        "This is for a cutoff that was fixed before you saw these results. It is recorded as pre-specified, unless "
        "you have already chosen it from these data."
    )


def _test(leads_to: Place, sign_label: str, typed: str) -> None:
    """Set the typed cutoff on the current score, and show it."""
    session = visitor.current()
    sign = _SIGNS[sign_label]
    rule = m.Thresholds.cutoff(_read_cutoff(session.study, typed), sign.is_strict)

    study = session.study.with_score(replace(session.study.score, lower_is_event=sign.lower_is_event))
    study = with_rule_kept(study, rule).with_rule(rule)
    if not study.analysis.record.trials:
        study = study.prespecified()
    session.propose(study)
    go_to(leads_to)


def _read_cutoff(study: Study, typed: str) -> float:
    """A typed cutoff on the score's axis: a number, with or without its unit, or the rank of an ordered word."""
    if typed in study.score.order:
        return study.score.order.index(typed) + 1.0
    number = typed_number(typed.strip().removesuffix(study.cases.unit))
    if number is None:
        raise m.InputError("Type the cutoff as a plain number, such as 14 or 0.5, with no mark for thousands.")
    return number
