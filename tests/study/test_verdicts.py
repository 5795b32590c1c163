"""What stands between a rule and the word "Validated": its groups, its other trials, and missing outcomes."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cutline
from cutline.analyses.decide.decision import decision_section
from cutline.report.section_text import as_text
from cutline.study import saved

GOAL = "sensitivity=0.8"


def patients(seed, size=2000, women_shift=3.0, men_shift=3.0):
    """Synthetic: a fifth are women, and an event raises the score by each sex's shift."""
    rng = np.random.default_rng(seed)
    event = rng.random(size) < 0.4
    is_woman = rng.random(size) < 0.2
    score = rng.normal(event * np.where(is_woman, women_shift, men_shift))
    return pd.DataFrame({"outcome": event.astype(int), "score": score, "sex": np.where(is_woman, "F", "M")})


def named(frame, name):
    return replace(cutline.read(frame), name=name)


def by_sex():
    return cutline.load(patients(0), "outcome", "score").with_groups("sex").with_compound_goal(GOAL)


def test_a_goal_for_each_group_is_judged_in_each():
    other = patients(1, women_shift=2.0, men_shift=4.5)
    study = by_sex().with_cohort(cutline.read(other)).locked()
    result = cutline.evaluate(study)["validation"]
    pooled, *groups = result["targets"]
    assert pooled["verdict"] == "met" and "group" not in pooled
    assert {target["group"]: target["verdict"] for target in groups} == {"F": "missed", "M": "met"}
    assert (result["verdict"], result["finding"]) == ("missed", "it missed its target in “F”")

    for target, rule in zip(groups, study.rule.by_group.rules, strict=True):
        is_found = other.score[(other.sex == target["group"]) & (other.outcome == 1)] >= rule.low
        exact = stats.binomtest(is_found.sum(), len(is_found), alternative="greater").proportion_ci()
        assert [target["found"]["value"], target["bound"]] == pytest.approx([is_found.mean(), exact.low])
    assert "Sensitivity at least 80% in M" in as_text(decision_section(study))
    assert "sensitivity at least 80% in F was not met" in cutline.report_html(study, live=False)


def test_every_group_must_be_shown_to_meet_the_goal():
    better = patients(1, women_shift=4.0, men_shift=4.0)
    assert by_sex().with_cohort(cutline.read(better)).validated().standing.is_validated
    men_only = by_sex().with_cohort(cutline.read(better[better.sex == "M"])).validated()
    assert men_only.standing.trial.finding == "the cases are too few to be sure of its target in “F”"
    assert "no case to judge it by" in as_text(decision_section(men_only))


def test_typed_cutoffs_are_judged_in_each_group_too():
    study = cutline.load(patients(0), "outcome", "score").with_groups("sex", {"F": 2, "M": 2})
    other = cutline.read(patients(1, women_shift=2.0, men_shift=4.5))
    assert study.with_cohort(other).validated(GOAL).standing.trial.verdict == "missed"


@pytest.fixture(scope="module")
def trial_files():
    return named(patients(1, 500, 2.0, 2.0), "north.csv"), named(patients(2, 500, 4.0, 4.0), "south.csv")


def test_a_miss_and_a_success_are_both_said_everywhere(trial_files):
    north, south = trial_files
    study = cutline.load(patients(0), "outcome", "score").with_goal(GOAL).with_cohort(north).locked()
    study = study.with_cohort(south).locked()
    study = replace(study, analysis=saved.load(saved.dump(study.analysis)))
    result = cutline.evaluate(study)
    miss = "Also tested on north.csv, where it missed its target."
    both = f"Mixed results. Tested on south.csv, where it met its goal. {miss}"

    assert not study.standing.is_validated
    assert result["validation"]["mixed"]
    assert result["validation"]["other_trials"] == [
        {"data": "north.csv", "verdict": "missed", "finding": "it missed its target"}
    ]
    assert result["rule"]["origin"].startswith(both)
    assert result["pins"][0]["figures"]["rule"]["origin"].startswith(both)
    assert replace(study, second=None).standing.text.startswith(both)
    for text in (as_text(decision_section(study)), cutline.report_html(study, live=False)):
        assert miss in text and "Validated" not in text


def test_the_order_of_the_trials_hides_neither(trial_files):
    north, south = trial_files
    study = cutline.load(patients(0), "outcome", "score").with_goal(GOAL).with_cohort(south).validated()
    assert study.standing.text.startswith("Validated on other data (south.csv). Before that")
    study = study.with_cohort(north).validated()
    for route in (study, study.with_cohort(south), study.without_cohort()):
        assert "north.csv, where it missed" in route.standing.text
        assert "south.csv, where it met" in route.standing.text
    assert not study.with_rule(1.234).standing.other_trials


def with_selection(study, **changes):
    return study.with_selection(replace(study.analysis.selection, **changes))


def test_a_miss_outlasts_another_reading_of_the_same_cases():
    frame = patients(0).assign(set=["train", "test"] * 1000)
    frame["weight"] = np.where((frame.outcome == 1) & (frame.score < 2.5), 0.2, 1.0)
    study = cutline.load(frame, "outcome", "score", validate_where="set=test", real_counts=True)
    study = study.with_rule(2.5).validated(GOAL)
    weighted = with_selection(study, weight="weight").standing
    assert (study.standing.trial.verdict, weighted.trial.verdict) == ("missed", "met")
    assert not weighted.is_validated and "set = test as first read, where it missed" in weighted.text


def partly_verified(seed, size=3000):
    """Synthetic: a cutoff of 1 has a true sensitivity of 70%. A fifth of those below it have an outcome."""
    rng = np.random.default_rng(seed)
    event = rng.random(size) < 0.3
    score = rng.normal(event * (1 + stats.norm.ppf(0.7)))
    is_verified = (score >= 1) | (rng.random(size) < 0.2)
    return pd.DataFrame({"outcome": np.where(is_verified, event, np.nan), "score": score})


@pytest.mark.parametrize(("target", "corrected"), [(GOAL, "missed"), ("sensitivity=0.5", "met")])
def test_partial_verification_validates_nothing_until_it_is_corrected(target, corrected):
    study = cutline.load(partly_verified(0), "outcome", "score", unverified="ignore").with_rule(1)
    study = study.with_cohort(cutline.read(partly_verified(1))).validated(target)
    result = cutline.evaluate(study)
    assert result["validation"]["targets"][0]["verdict"] == "met"
    assert result["validation"]["verdict"] == "unclear" and "not corrected" in result["validation"]["finding"]
    assert any("--unverified correct" in text for text in result["cautions"])

    study = with_selection(study, unverified="correct")
    assert study.standing.trial.verdict == corrected
    assert study.standing.is_validated == (corrected == "met")
    assert not study.standing.other_trials  # the uncorrected verdict never stood
    assert not with_selection(study, unverified="ignore").validated().standing.is_validated


def test_other_weights_for_losses_cannot_turn_a_shortfall_into_a_success():
    rng = np.random.default_rng(0)
    score = rng.normal(size=8000)
    onset = rng.exponential(8 * np.exp(-score))
    loss = rng.exponential(np.where(score < 0, 2, 60))
    frame = pd.DataFrame(
        {"outcome": (onset <= loss).astype(int), "time": np.minimum(onset, loss), "score": score, "set": [0, 1] * 4000}
    )
    untried = cutline.load(frame, "outcome", "score", time="time", horizon=5, validate_where="set=1").with_rule(0)
    target = "sensitivity=0.75"
    assert with_selection(untried, loss="unrelated").validated(target).standing.is_validated

    tried = untried.validated(target)
    assert tried.standing.trial.verdict == "missed"
    changed = with_selection(tried, loss="unrelated").validated(target)
    changed = replace(changed, analysis=saved.load(saved.dump(changed.analysis)))
    assert changed.standing.trial.verdict == "unclear"
    assert "changed after it fell short" in changed.standing.text and "where it missed" in changed.standing.text
