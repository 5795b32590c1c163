"""Pinning rules, and recording the decision."""

import streamlit as st

from cutline.dashboard.controls import page_header
from cutline.dashboard.controls.downloads import download_button
from cutline.dashboard.controls.widgets import bound, button, form_field, submit_button, verbatim
from cutline.dashboard.session import visitor
from cutline.report import called_rows
from cutline.study import Study, saved
from cutline.study.analysis import MOST_NOTE

CALLS_LABEL = "Download every row with its call"
CALLS_FILE = "cutline-calls.csv"


def origin_switch(study: Study, key: str = "prespecified") -> None:
    bound(
        st.checkbox,
        "Pre-specified: this rule was fixed before any of these results were seen",
        key,
        study.standing.kind == "prespecified",
        lambda was: page_header.change(lambda now: now.prespecified(was)),
        disabled=bool(study.standing.goal or study.analysis.record.trials),
    )


def pin_form() -> None:
    def pin(name: str, note: str) -> None:
        state = visitor.current()
        state.keep(state.study.pinned(name, note))
        st.session_state.update({"pin-name": "", "pin-note": "", "pin-open": False})

    study = visitor.current().study
    pins = len(study.analysis.pins)
    label = f"Pin this rule ({pins} pinned)" if pins else "Pin this rule"
    with st.popover(label, icon=":material/push_pin:", key="pin-open", on_change="rerun"), st.container(width=340):
        origin_switch(study)
        with st.form("pin", clear_on_submit=True, border=False):
            form_field(st.text_input, "Name", "pin-name", max_chars=60, placeholder=f"Option {pins + 1}")
            form_field(st.text_area, "Note", "pin-note", max_chars=MOST_NOTE, height=80)
            submit_button("Pin", pin, ["pin-name", "pin-note"], type="primary")


def save_button(study: Study) -> None:
    words = "The columns, rules, pins and notes, and the data's fingerprint. No patient rows."
    download_button(
        "Save the analysis",
        "cutline-analysis.json",
        lambda: saved.dump(study.analysis),
        icon=":material/download:",
        help=words,
    )


def decision_form(study: Study) -> None:
    analysis = study.analysis
    names = [pin.name for pin in analysis.pins]
    with st.container(horizontal=True, vertical_alignment="top"):
        bound(
            st.selectbox,
            "The decision",
            "decision",
            analysis.decision,
            page_header.setting("decision"),
            options=names,
            index=None,
            placeholder="Not decided yet",
            width=280,
        )
        bound(
            st.text_input,
            "Its reason",
            "reason",
            analysis.decided.reason if analysis.decided else "",
            lambda reason: page_header.change(lambda now: now.with_reason(reason)),
            disabled=not analysis.decided,
            max_chars=MOST_NOTE,
            placeholder="Why this option, for the report",
        )


def tidy_form(study: Study) -> None:
    """Remove a pin, with a way back for as long as these data are loaded."""
    before = study.analysis
    cases = before.source

    def remove(name: str) -> None:
        st.session_state.unpinned = {
            cases: (next(pin for pin in before.pins if pin.name == name), before.decision == name)
        }
        kept = tuple(pin for pin in before.pins if pin.name != name)
        page_header.change(
            lambda now: now.changed(pins=kept, decision=None if before.decision == name else before.decision)
        )

    def restore() -> None:
        pin, was_decision = st.session_state.pop("unpinned")[cases]
        decision = before.decision or (pin.name if was_decision else None)
        page_header.change(lambda now: now.changed(pins=(*now.analysis.pins, pin), decision=decision))

    with st.container(horizontal=True):
        if study.analysis.pins:
            with st.popover("Remove a pin"):
                for pin in study.analysis.pins:
                    button(f"Remove {verbatim(pin.name)}", remove, pin.name, key=f"remove-{pin.name}")
        if removed := st.session_state.get("unpinned", {}).get(cases):
            button(f"Bring back {verbatim(removed[0].name)}", restore, icon=":material/undo:")


def calls_button(study: Study) -> None:
    download_button(CALLS_LABEL, CALLS_FILE, lambda: called_rows.with_calls(study), icon=":material/download:")
