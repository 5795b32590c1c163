"""The offer to set patients aside for validation, which is made once, before a ranking has seen them all."""

from collections.abc import Callable

import streamlit as st

from cutline.dashboard.controls.places import Place, go_to
from cutline.dashboard.controls.widgets import button, say
from cutline.study import Study
from cutline.words import percent

Edit = Callable[[Study], Study]

_SHARE = 0.3
_FEWEST_TO_SPLIT = 10  # patients in each class
_DECLINED = "split-declined"  # the key in Streamlit's session state of the data that are to be ranked whole


def is_due(study: Study) -> bool:
    """Whether these patients have never been ranked, none is kept for validation, and some could be."""
    analysis = study.analysis
    data = analysis.source.data
    if analysis.cohort or analysis.selection.held_out or analysis.selection.count:
        return False
    if st.session_state.get(_DECLINED) == data.key:
        return False
    if any(analysis.record.are_same_patients(ranking.scope.data, data) for ranking in analysis.record.rankings):
        return False
    sample = study.cases.used_sample
    return min(sample.patients_among(sample.event), sample.patients_among(~sample.event)) >= _FEWEST_TO_SPLIT


def draw(study: Study, go_on: Callable[[Edit], object]) -> None:
    """Draw the offer. `go_on` takes the edit that the answer makes to the study, and leads on to the ranking."""

    def decline() -> None:
        st.session_state[_DECLINED] = study.analysis.source.data.key
        go_on(lambda unchanged: unchanged)

    with st.container(border=True, width=820):
        say("Set some patients aside before you see the ranking?", "lead")
        say(
            "The best of several markers owes part of its lead to luck. Only patients who were kept out of the ranking "
            "can show how good it really is, so now is the time to set them aside."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            button(f"Set aside a random {percent(_SHARE, 0)}", go_on, _with_split, type="primary")
            button("Go on with all patients", decline)
            button("Use a column or a second file", go_to, Place.VALIDATION, type="tertiary")
        say(_what_it_costs(study), "quiet")


def _with_split(study: Study) -> Study:
    return study.with_random_split(_SHARE)


def _what_it_costs(study: Study) -> str:
    cases = study.counts.rows
    set_aside = round(_SHARE * cases)
    return (
        f"Every page would then use about {cases - set_aside:,} of the {cases:,} cases, and "
        f"Validate the other {set_aside:,}. In a small study it is often better to go on with all, "
        "and to test the marker in new patients later."
    )
