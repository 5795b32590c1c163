"""Stability is about the goal of the rule in hand, and says which."""

import pytest

import cutline
from cutline import metrics as m
from cutline.analyses.choose.stability import stability_view
from cutline.dashboard.controls import components
from cutline.dashboard.session import visitor
from cutline.dashboard.session.session_state import Session, StudyWithFiles
from cutline.document.blocks import Grid, Note
from tests.running import page_app


@pytest.fixture
def shown(monkeypatch):
    """The section that the Stability view shows for a study."""
    sections = []
    monkeypatch.setattr(components, "mount", lambda *_, **__: None)
    monkeypatch.setattr(components, "show", lambda section, *_: sections.append(section))

    def shown(study):
        state = Session(StudyWithFiles(study.changed(bootstrap=m.Bootstrap(40))))
        monkeypatch.setattr(visitor, "current", lambda: state)
        app = page_app("choose")
        assert not app.run().exception
        return sections[-1]

    return shown


def words(section):
    return " ".join(part.text for part in section.parts if isinstance(part, Note))


@pytest.mark.parametrize("goal", ["youden", "assured-sensitivity=0.8"])
def test_it_tests_the_goal_that_was_clicked(goal, shown):
    study = cutline.example("lvad").with_goal(goal)
    section = shown(study)
    table = next(part for part in section.parts if isinstance(part, Grid))
    found = study.matrix.tp / (study.matrix.tp + study.matrix.fn)
    assert str(table.rows[0].cells[1]) == f"{found:.1%}"
    assert m.Goal.parse(goal).words in words(section)
    assert "not for the current one" not in words(section)


def test_a_dragged_rule_has_no_goal_so_it_is_tested_at_its_own_sensitivity(shown):
    assert "same share of the events" in words(shown(cutline.example("lvad").with_rule(m.Thresholds.cutoff(0.4321))))


def test_it_says_when_the_goal_now_gives_another_rule():
    study = cutline.example("lvad").with_goal("sensitivity=0.9").changed(bootstrap=m.Bootstrap(40))
    assert "not for the current one" in words(stability_view(study.with_random_split(0.7, seed=3)))
