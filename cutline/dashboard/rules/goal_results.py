"""What the rule in force comes to, beside any safer rule for its goal, and how steady it is."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cutline.analyses.choose import rule_in_force
from cutline.analyses.choose.stability import stability_view
from cutline.dashboard.controls import components, view_display
from cutline.dashboard.controls.setting_controls import CONTROLS
from cutline.dashboard.controls.widgets import explained, say
from cutline.study import Study

from . import rule_changes

_LAST_EXPECTED = "expected"  # the key in Streamlit's session state of the last bootstrap's line, by what it rests on


def draw(study: Study) -> DeltaGenerator:
    """Draw the rule's sentences, its picture and its table. Return a line that is kept among them for `expect`."""
    with st.container(gap="xsmall"):
        with explained():
            for note in study.result_of(rule_in_force.opening_notes):
                say(note.text, note.tone)
        line = st.empty()
        if rule_in_force.is_optimistic(study) and view_display.is_quick(study):
            with line:
                say(
                    st.session_state.get(_LAST_EXPECTED, {}).get(
                        view_display.resampling_basis(study), "Expect in new patients…"
                    )
                )
    with explained():
        components.show(study.result_of(rule_in_force.rule_section), rule_changes.take)
    return line


def expect(study: Study, line: DeltaGenerator) -> None:
    """Run the bootstrap, and say in the line that `draw` kept what to expect in new patients."""
    with line, explained():
        text = rule_in_force.expectation(study)
        st.session_state[_LAST_EXPECTED] = {view_display.resampling_basis(study): text}
        say(text)


def draw_steadiness(study: Study) -> DeltaGenerator | None:
    """Draw the heading and the bootstrap's controls, and return the place for its result.

    There is no such place while a slow bootstrap has not been asked for.
    """
    st.subheader("How steady is this rule?", anchor=False)
    place = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        CONTROLS["bootstrap"](study)
        if view_display.may_resample(stability_view, study):
            return place
    with place:
        say(f"{stability_view.question} With this many cases or resamples, finding out takes more than a second.")
    return None


def show_steadiness(study: Study, place: DeltaGenerator) -> None:
    """Run the bootstrap, and show its section in the place that `draw_steadiness` kept."""
    with place, explained():
        section = stability_view(replace(study, resampled=True))
        components.show(replace(section, question="", study=study))
