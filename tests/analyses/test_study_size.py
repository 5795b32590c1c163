"""The plan of a study: where it starts from, its report and its page. The data are synthetic."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.analyses.validate import study_size
from cutline.analyses.validate.plan_start import starting_figures, unplanned_targets
from cutline.analyses.validate.study_size import size_of_plan
from cutline.dashboard.controls import components
from cutline.study import saved
from tests.running import page_app

BOTH = {"sensitivity": 0.95, "min_sensitivity": 0.85, "specificity": 0.8, "min_specificity": 0.7}


def test_a_plan_is_saved_and_reported():
    study = cutline.example("kuhn")
    planned = study.changed(plan=m.Plan(0.1, 0.9, half_width=0.05))
    assert saved.load(saved.dump(planned.analysis)) == planned.analysis
    assert "Enrol 1,410 patients" in cutline.report_html(planned)
    assert "study_size" not in cutline.evaluate(study)


def test_a_plan_starts_from_the_figures_and_targets_that_validate_uses():
    study = cutline.example("kuhn").with_goal("sensitivity=95%,ppv=90%")
    start, (verdict, _) = starting_figures(study, False), m.Goal.parse(study.standing.goal).verdicts(study.matrix)
    assert study.rule.has_middle
    assert (start["sensitivity"], start["min_sensitivity"]) == (round(verdict.estimate.value, 3), 0.95)
    assert unplanned_targets(study, m.Plan(0.2, **BOTH)) == ["PPV at least 90%"]


def test_every_question_on_the_page_is_answered_and_can_be_reopened(monkeypatch):
    monkeypatch.setattr(components, "mount", lambda *_, **__: None)
    app = page_app("validate")
    app.session_state["views-validate"] = "Study size"

    def press(label):
        next(button for button in app.button if button.label == label).click().run()

    for question in app.run().selectbox("size-question").options:
        app.selectbox("size-question").select(question).run()
        app.selectbox("size-aim").select_index(len(app.selectbox("size-aim").options) - 1).run()
        press("Put in the report")
        app.selectbox("size-aim").select("Power").run()
        assert "Replace the report's plan" in [button.label for button in app.button]
        press("Show the report's plan")
        press("Take out of the report")
        press("Use the rule's figures again")


def two_sexes(lacking=0):
    rng = np.random.default_rng(5)
    outcome = rng.random(2000) < 0.3
    sex = np.where(np.arange(2000) < lacking, "", np.tile(["F", "M"], 1000))
    frame = pd.DataFrame({"outcome": outcome, "score": rng.normal(3 * outcome), "sex": sex})
    return frame, cutline.load(frame, "outcome", "score").with_groups("sex", {"F": 1.5, "M": 1.2})


def test_a_plan_counts_a_case_with_no_call_as_wrong():
    frame, study = two_sexes(lacking=200)
    positive = frame.score >= frame.sex.map({"F": 1.5, "M": 1.2})
    start = starting_figures(study, among_answers=False)
    assert start["sensitivity"] == round(positive[frame.outcome].mean(), 3)
    assert start["specificity"] == round((~positive & (frame.sex != ""))[~frame.outcome].mean(), 3)


def test_a_plan_for_a_rule_with_groups_holds_in_each_group():
    frame, study = two_sexes()
    start = starting_figures(study, among_answers=False)
    women = frame[frame.outcome & (frame.sex == "F")]
    assert (start["groups"], start["sensitivity"]) == (2, round((women.score >= 1.5).mean(), 3))
    figures = {"prevalence": 0.3, "sensitivity": 0.93, "min_sensitivity": 0.85}
    found = size_of_plan(m.Plan(**figures, groups=2))
    assert found.patients == 2 * size_of_plan(m.Plan(**figures, power=0.8**0.5)).patients
    assert f"in each of 2 groups of {found.patients // 2}." in study_size.size_section(found).blocks[0].text
    with pytest.raises(cutline.InputError, match="whole number"):
        m.Plan(**figures, groups=1.5)
