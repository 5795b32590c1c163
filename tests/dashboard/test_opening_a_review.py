"""The rule that a later period's review opens at. All patients are synthetic."""

import pytest

from cutline import metrics as m
from cutline.dashboard.controls import study_edits
from cutline.dashboard.session import visitor
from cutline.dashboard.session.session_state import Session
from cutline.dashboard.session.study_files import StudyWithFiles
from tests.study.site_patients import study_of

TIERS = m.Thresholds.tiers([0.1, 0.4, 0.6])


@pytest.mark.parametrize(("in_view", "opened_at"), [(0.6, m.Thresholds.cutoff(0.3)), (TIERS, TIERS)])
def test_the_decision_takes_the_place_of_a_cutoff_but_not_of_unpinned_tiers(in_view, opened_at, monkeypatch):
    decided = study_of(rule=0.3).pinned("Ours").changed(decision="Ours")
    session = Session(StudyWithFiles(decided.with_rule(in_view)))
    monkeypatch.setattr(visitor, "current", lambda: session)
    monkeypatch.setattr(study_edits, "go_to", lambda place: None)
    study_edits.open_review()
    assert session.study.rule == opened_at
