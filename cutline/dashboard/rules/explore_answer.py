"""The answer at the top of Explore, and the steps at its foot."""

from dataclasses import replace

import streamlit as st

from cutline import metrics as m
from cutline.analyses.choose.stage_numbers import has_stages
from cutline.analyses.markers.ranking_numbers import picking_cost
from cutline.analyses.performance.answer import answer_view
from cutline.dashboard.controls import components, side_switch
from cutline.dashboard.controls.column_choices import score_columns
from cutline.dashboard.controls.places import NextStep, Place
from cutline.dashboard.controls.view_display import is_quick, resampling_basis
from cutline.dashboard.controls.widgets import end_run_if_overtaken
from cutline.dashboard.session import visitor
from cutline.study import Study

from . import stages_tab

_RESAMPLED_FOR = "answer-resampled"  # the key in Streamlit's session state of a hash of what was last resampled


def show(study: Study) -> None:
    """Draw the answer. It says what to expect in new patients only once `complete` has worked that out."""
    is_resampled = st.session_state.get(_RESAMPLED_FOR) == hash(resampling_basis(study))
    answer = answer_view(replace(study, resampled=is_resampled))
    components.show(side_switch.introduced(answer) if study.shows_validation else answer)
    if study.backdrop:
        other = answer_view(study.backdrop)
        components.show(side_switch.introduced(replace(other, blocks=other.blocks[-1:], name="development-answer")))


def _resamples_unasked(study: Study) -> bool:
    """Whether the bootstrap is quick. It merges the scores of plain cases, so their number does not matter."""
    return is_quick(study) or (study.counts.is_plain and not picking_cost(study))


def complete(study: Study) -> None:
    """After the page is drawn, work out what to expect in new patients, and draw the page again.

    Any click or drag ends that work at once.
    """
    if st.session_state.get(_RESAMPLED_FOR) == hash(resampling_basis(study)) or not _resamples_unasked(study):
        return
    if study.shows_validation or study.alerts:  # those are new patients already, and an alert has no such sentence
        return
    if visitor.current().error:  # another run would take its message off the page
        return
    with m.listening(lambda *_: end_run_if_overtaken()):
        answer = answer_view.of(replace(study, resampled=True))
    if answer.in_new_patients:
        st.session_state[_RESAMPLED_FOR] = hash(resampling_basis(study))
        st.rerun()


def steps(study: Study) -> list[NextStep]:
    """What a user is likely to do next with these data."""
    if has_stages(study):
        first = stages_tab.step_to_stages()
    elif study.alerts:
        first = NextStep("Choose a cutoff for so many alerts a day", Place.CUTOFF)
    elif len(score_columns(study)) > 1:
        first = NextStep("Compare the other markers", Place.MARKERS)
    else:
        first = NextStep("Choose a cutoff for another goal", Place.CUTOFF)
    return [
        first,
        NextStep("Test this rule in other patients", Place.VALIDATION),
        NextStep("Get the report", Place.REPORT),
    ]
