"""Choose shows one rule: a goal applies at once, and no work is lost to it. All patients are synthetic."""

import html
import re

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.analyses.choose import goal_views, rule_in_force
from cutline.analyses.validate.validation_cautions import independence_note
from cutline.dashboard.controls import components
from cutline.dashboard.rules.goal_forms import cutoff_goals
from cutline.dashboard.session import visitor
from cutline.dashboard.session.session_state import Session
from cutline.dashboard.session.study_files import StudyWithFiles
from cutline.document.blocks import Grid
from tests.running import page_app

_rng = np.random.default_rng(24)
ILL = _rng.random(400) < 0.3
PATIENTS = pd.DataFrame(
    {
        "ill": ILL.astype(int),
        "marker": _rng.lognormal(1.8 + 1.4 * ILL, 0.8).round(1),
        "second": _rng.normal(2 + 4 * ILL, 1.6).round(1),
        "strip": (_rng.random(400) < 0.2 + 0.6 * ILL).astype(int),
        "sex": _rng.choice(["Female", "Male"], 400),
    }
)
OWN = "None: my own rule"


@pytest.fixture
def study():
    return cutline.load(PATIENTS, "ill", "marker").changed(bootstrap=m.Bootstrap(20))


@pytest.fixture
def opened(monkeypatch):
    """Opens a page on a study, and gives the app and its session."""
    monkeypatch.setattr(components, "mount", lambda *_, **__: None)

    def opened(study, page="choose", tab=None):
        session = Session(StudyWithFiles(study))
        monkeypatch.setattr(visitor, "current", lambda: session)
        app = page_app(page)
        app.session_state[f"views-{page}"] = tab
        assert not app.run().exception
        return app, session

    return opened


def said(app):
    assert not app.exception
    return [html.unescape(re.sub("<.*?>", "", text.proto.body)) for text in app.get("html")]


def press(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def pick_goal(app, label):
    return app.selectbox("cutoff-goal").select(label).run()


def highest_cutoff_that_misses(share):
    scores = PATIENTS.marker[ILL]
    return max(score for score in scores if (scores < score).mean() <= share)


def rules_of_each_kind(study):
    return [
        study,
        study.with_rule(m.Thresholds.cutoff(9.87)),
        study.with_rule(m.Tiers(5, 20)),
        study.with_goal("sensitivity=0.9,ppv=0.9,equivocal=0.05"),
        study.with_goal("reportable=0.8,centre=12"),
        study.with_imprecision(12, sd=1),
        study.with_groups("sex").with_compound_goal("specificity=0.9"),
        study.with_rule(m.Thresholds(5, 20)).with_second_test("second", 4),
    ]


def test_opening_any_tab_or_source_changes_nothing(study, opened):
    for start in rules_of_each_kind(study):
        app, session = opened(start)
        assert any(text.startswith(start.names.rule(start.rule)) for text in said(app))
        app.button_group("views-choose").set_value("Grey zone").run()
        for source in app.radio("views-grey-zone").options:
            assert not app.radio("views-grey-zone").set_value(source).run().exception
        assert session.study.analysis == start.analysis


def test_a_goal_and_its_number_apply_at_once(study, opened):
    app, session = opened(study)
    assert app.selectbox("cutoff-goal").value == "The best balance"
    pick_goal(app, "Miss at most so many")
    assert session.study.rule.low == highest_cutoff_that_misses(0.05)
    app.text_input("level-sensitivity").input("12,5").run()
    cutoff = highest_cutoff_that_misses(0.125)
    assert (session.study.rule.low, session.study.standing.goal) == (cutoff, "sensitivity=87.5%")
    found = (PATIENTS.marker[ILL] >= cutoff).mean()
    cleared = (PATIENTS.marker[~ILL] < cutoff).mean()
    assert re.search(rf"finds {found:.1%} of .* clears {cleared:.1%} of", " ".join(said(app)))

    app.checkbox("level-assured").check().run()
    assert session.study.rule == study.with_goal("assured-sensitivity=0.875").rule != m.Thresholds.cutoff(cutoff)


def test_each_goal_of_the_menu_shows_as_itself(study, opened):
    app, session = opened(study)
    for label, name in reversed(cutoff_goals(study.vocabulary).items()):
        assert pick_goal(app, label).selectbox("cutoff-goal").value == label
        assert session.study.standing.goal.startswith(name)


def test_a_goal_from_elsewhere_shows_in_the_form(study, opened):
    app, _ = opened(study.with_goal("assured-specificity=0.93"))
    assert app.selectbox("cutoff-goal").value == "At most so many false alarms"
    assert app.text_input("level-specificity").value == "7" and app.checkbox("level-assured").value


def test_a_rule_set_by_hand_can_be_had_back_with_its_standing(study, opened):
    own = study.with_groups("sex", {"Female": 9.87, "Male": 14.32}).prespecified()
    app, session = opened(own)
    assert app.selectbox("cutoff-goal").value == OWN
    pick_goal(app, "The best balance")
    pick_goal(app, "Miss at most so many")
    assert session.study.rule.by_group and session.study.rule != own.rule
    pick_goal(app, OWN)
    assert (session.study.rule, session.study.standing.kind) == (own.rule, "prespecified")


def test_tiers_are_replaced_only_when_the_user_says_so(study, opened):
    tiers = m.Tiers(5, 20)
    app, session = opened(study.with_rule(tiers))
    press(pick_goal(app, "The best balance"), "Keep my rule")
    assert session.study.rule == tiers
    press(pick_goal(app, "The best balance"), "Pin my rule, then replace it")
    assert session.study.rule == study.rule
    assert [pin.rule.rule for pin in session.study.analysis.pins] == [tiers]


def test_a_second_test_that_a_goal_does_not_need_is_asked_about(study, opened):
    app, session = opened(study.with_rule(m.Thresholds(5, 20)).with_second_test("second", 4))
    app.text_input("level-sensitivity").input("30").run()
    app.text_input("level-specificity").input("50").run()
    assert session.study.rule.then and any("remove your second test" in text for text in said(app))
    press(app, "Replace it")
    assert not session.study.rule.then


def test_a_goal_that_gives_the_locked_or_prespecified_rule_leaves_its_standing(study, opened):
    locked = study.with_random_split(0.3).with_goal("sensitivity=0.9").locked()
    assert locked.with_goal("sensitivity=0.901").rule == locked.rule
    app, session = opened(locked)
    for missed in ("20", "9.9"):
        app.text_input("level-sensitivity").input(missed).run()
    assert session.study.standing == locked.standing

    app, session = opened(study.with_rule(study.rule).prespecified())
    pick_goal(app, "The best balance")
    assert session.study.standing.kind == "prespecified" and "stays pre-specified" in session.error


def test_a_grey_zone_is_made_by_its_button_or_by_an_edit(study, opened):
    app, session = opened(study, tab="Grey zone")
    press(app, "Use this rule")
    assert session.study.rule == study.with_goal("sensitivity=0.95,specificity=0.9").rule
    app.text_input("level-equivocal").input("1").run()
    assert next(text for text in said(app) if "rule" in text or "goals" in text).startswith("These goals conflict")

    app, session = opened(study.with_rule(m.Thresholds.cutoff(10)), tab="Grey zone")
    app.radio("views-grey-zone").set_value("The assay's imprecision").run()
    app.text_input("spread-cv").input("10").run()
    assert session.study.rule.edges == pytest.approx((10 / 1.1645, 10 / 0.8355), abs=0.01)
    app.text_input("spread-cv").input("").run()
    assert session.study.rule == m.Thresholds.cutoff(10)


def test_what_the_data_cannot_fill_is_not_shown(study, opened):
    app, _ = opened(study.on_score("strip"), tab="Grey zone")
    assert not app.button_group and not app.radio and "no cutoff to choose" in " ".join(said(app))

    grades = ["low", "middle", "high"]
    graded = PATIENTS.assign(grade=pd.qcut(PATIENTS.marker, 3, grades).astype(str))
    app, _ = opened(cutline.load(graded, "ill", "grade", order=grades), tab="Grey zone")
    assert "The assay's imprecision" not in app.radio("views-grey-zone").options


def test_a_score_no_better_than_chance_is_said_to_be_so_before_its_rule(opened):
    noise = PATIENTS.assign(noise=np.arange(400) % 7)
    texts = said(opened(cutline.load(noise, "ill", "noise"))[0])
    rule_place = next(place for place, text in enumerate(texts) if text.startswith("Positive if"))
    assert any("no better than chance" in text for text in texts[:rule_place])


def test_a_remembered_tab_that_has_gone_gives_way_to_the_first(study, opened):
    app, _ = opened(study, tab="Stability")
    assert app.button_group("views-choose").value == "Cutoff"


def test_a_rule_whose_cases_have_changed_is_not_passed_off_as_the_goals(study):
    moved = study.with_goal("sensitivity=0.9").with_random_split(0.7, seed=3)
    (grid,) = (part for part in rule_in_force.rule_section(moved).parts if isinstance(part, Grid))
    assert [row.candidate.rule.rule for row in grid.rows if row.marked] == [moved.rule]
    assert grid.rows[1].candidate.rule.rule == moved.with_goal("sensitivity=0.9").rule != moved.rule


def test_the_terminals_headline_for_a_band_gives_its_equivocals(study):
    band = study.with_goal("sensitivity=0.95,specificity=0.95")
    between = PATIENTS.marker.between(band.rule.low, band.rule.high, inclusive="neither").mean()
    stated = re.search(r"leaves (\S+)% of all cases without an answer", goal_views.goal_view(band).blocks[0].text)
    assert float(stated[1]) == pytest.approx(100 * between, abs=0.051)


def test_validate_leads_from_the_split_to_the_verdict_and_mends_a_goal_that_came_first(study, opened):
    app, session = opened(study.with_goal("specificity=0.6"), "validate")
    press(app, "Set 30% aside")
    assert independence_note(session.study).text in said(app)
    press(app, "Meet the same goal without these patients")
    press(app, "Lock this rule and validate it")
    assert session.study.standing.kind == "explored" and session.study.standing.trial.goal == "specificity=0.6"
    assert app.expander[0].number_input("split-share").value == 30


def test_too_few_validation_cases_for_a_target_are_named_before_the_lock(study, opened):
    split = study.with_random_split(0.3)
    assert "at least 299 events" in " ".join(said(opened(split.with_goal("sensitivity=0.99"), "validate")[0]))
    assert "too few" not in " ".join(said(opened(split.with_goal("sensitivity=0.5"), "validate")[0]))


def test_a_prespecified_rule_needs_no_split_and_no_correction(study, opened):
    own = study.with_rule(m.Thresholds.cutoff(10)).prespecified()
    for page in ("validate", "choose"):
        text = " ".join(said(opened(own, page)[0]))
        assert "not optimistic" in text and "Expect in new patients" not in text

    picked = cutline.pick(study, "marker").with_rule(own.rule).prespecified()
    assert "not optimistic" not in " ".join(said(opened(picked, "validate")[0]))
