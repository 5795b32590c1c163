"""The controls that pin rules, record the decision and save them."""

import streamlit as st

from cutline.dashboard.controls.downloads import download_button
from cutline.dashboard.controls.study_edits import change, setter
from cutline.dashboard.controls.widgets import bound, button, form_field, submit_button, verbatim
from cutline.dashboard.session import visitor
from cutline.study import Study, saved
from cutline.study.analysis import LONGEST_NOTE, Analysis
from cutline.study.score_rule import Pin

# The key in Streamlit's session state of the pin that was removed last, and whether it was the decision.
# They are held under their data's source, so that the pin cannot come back on other data.
_LAST_REMOVED = "unpinned"


def prespecified_switch(study: Study, key: str = "prespecified") -> None:
    """Draw the tick that says that the rule was fixed beforehand. A goal or a validation rules that out."""
    bound(
        st.checkbox,
        "Pre-specified: this rule was fixed before any of these results were seen",
        key,
        study.standing.kind == "prespecified",
        lambda is_ticked: change(lambda now: now.prespecified(is_ticked)),
        disabled=bool(study.standing.goal or study.analysis.record.trials),
    )


def pin_form() -> None:
    """Draw the popover that pins the current rule under a name and a note."""
    study = visitor.current().study
    pin_count = len(study.analysis.pins)
    label = f"Pin this rule ({pin_count})" if pin_count else "Pin this rule"
    with st.popover(label, icon=":material/push_pin:", key="pin-open", on_change="rerun"), st.container(width=340):
        prespecified_switch(study)
        with st.form("pin", clear_on_submit=True, border=False):
            form_field(st.text_input, "Name", "pin-name", max_chars=60, placeholder=f"Option {pin_count + 1}")
            form_field(st.text_area, "Note", "pin-note", max_chars=LONGEST_NOTE, height=80)
            submit_button("Pin", _pin_and_close, ["pin-name", "pin-note"], type="primary")


def _pin_and_close(name: str, note: str) -> None:
    session = visitor.current()
    session.keep(session.study.pinned(name, note))
    st.session_state.update({"pin-name": "", "pin-note": "", "pin-open": False})


def save_button(study: Study) -> None:
    """Draw the button that downloads the analysis."""
    download_button(
        "Save the analysis",
        "cutline-analysis.json",
        lambda: saved.dump(study.reviewed().analysis),
        icon=":material/download:",
        help="Saves your settings, rules, pins and notes, and totals for the next review, but no patient rows.",
    )


def decision_form(study: Study) -> None:
    """Draw the boxes for the pin that is decided on, and for the reason."""
    analysis = study.analysis
    with st.container(horizontal=True, vertical_alignment="top"):
        bound(
            st.selectbox,
            "The decision",
            "decision",
            analysis.decision,
            setter("decision"),
            options=[pin.name for pin in analysis.pins],
            index=None,
            placeholder="Not decided yet",
            width=280,
        )
        bound(
            st.text_input,
            "The reason",
            "reason",
            analysis.decided.reason if analysis.decided else "",
            lambda reason: change(lambda now: now.with_reason(reason)),
            disabled=not analysis.decided,
            max_chars=LONGEST_NOTE,
            placeholder="Why you chose it, for the report",
        )


def removal_buttons(study: Study) -> None:
    """Draw the buttons that remove a pin, and one that brings the last back for as long as these data are loaded."""
    analysis = study.analysis
    removed = st.session_state.get(_LAST_REMOVED, {}).get(analysis.source)
    if not analysis.pins and not removed:
        return
    with st.container(horizontal=True):
        if analysis.pins:
            with st.popover("Remove a pin"):
                for pin in analysis.pins:
                    button(f"Remove {verbatim(pin.name)}", _remove, analysis, pin, key=f"remove-{pin.name}")
        if removed:
            pin, was_decision = removed
            button(f"Bring back {verbatim(pin.name)}", _bring_back, analysis, pin, was_decision, icon=":material/undo:")


def _remove(analysis: Analysis, pin: Pin) -> None:
    was_decision = analysis.decision == pin.name
    st.session_state[_LAST_REMOVED] = {analysis.source: (pin, was_decision)}
    pins = tuple(other for other in analysis.pins if other.name != pin.name)
    decision = None if was_decision else analysis.decision
    change(lambda now: now.changed(pins=pins, decision=decision))


def _bring_back(analysis: Analysis, pin: Pin, was_decision: bool) -> None:
    del st.session_state[_LAST_REMOVED]
    decision = analysis.decision
    if was_decision and not decision:
        decision = pin.name
    change(lambda now: now.changed(pins=(*now.analysis.pins, pin), decision=decision))
