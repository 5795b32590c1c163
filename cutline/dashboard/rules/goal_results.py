"""What the goal in the form comes to, for a rule on the score alone."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cutline.analyses.choose import goal_views
from cutline.dashboard.controls import components, view_display
from cutline.dashboard.controls.study_edits import use_candidate
from cutline.dashboard.controls.widgets import say
from cutline.study import Study

from . import goal_forms

_LAST_EXPECTED = "expected"  # the key in Streamlit's session state of the last bootstrap's line, by what it rests on


def draw(study: Study) -> None:
    """Draw the goal's form, its rule and the other candidates.

    The rule shows at once. Its bootstrap, if that is quick, comes last, into a line that is kept for it.
    """
    aimed = study.with_goal(goal_forms.goal_form(study))
    expected_line = None
    with st.container(gap="xsmall"):
        for note in goal_views.verdict_notes(aimed, goal_views.goal_view.of(aimed)):
            say(note.text, note.tone)
        if view_display.is_quick(study):
            expected_line = st.empty()
            with expected_line:
                say(st.session_state.get(_LAST_EXPECTED, {}).get(_basis(aimed), "Expect in new patients…"))
    candidates = aimed.result_of(goal_views.candidates_section, tuple(goal_forms.tried_goals().values()), study)
    components.show(replace(candidates, name=goal_views.goal_view.name), use_candidate)
    if expected_line:
        _say_what_to_expect(aimed, expected_line)


def _basis(aimed: Study) -> tuple[object, ...]:
    """All that the figures for new patients depend on."""
    return aimed.counts, aimed.standing.goal, aimed.analysis.prevalence, aimed.analysis.bootstrap


def _say_what_to_expect(aimed: Study, line: DeltaGenerator) -> None:
    resampled = replace(aimed, resampled=True)
    (note,) = goal_views.new_patient_notes(resampled, goal_views.goal_view.of(resampled))
    st.session_state[_LAST_EXPECTED] = {_basis(aimed): note.text}
    with line:
        say(note.text)
