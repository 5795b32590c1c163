"""Partial verification, and loss to follow-up that depends on the score. All data are synthetic."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import cutline
from cutline import metrics as m
from cutline.cells.questions import Question
from cutline.report import called_rows
from cutline.study import saved
from cutline.study.answers import with_answer
from scripts import false_verdicts

CUTOFF = m.Thresholds.cutoff(1)


def everyone(size=4000, seed=0):
    rng = np.random.default_rng(seed)
    ill = rng.random(size) < 0.25
    score = rng.normal(1.5 * ill).round(2)
    other = (score / 2 + rng.normal(0.5 * ill)).round(2)
    return pd.DataFrame({"ill": np.where(ill, "yes", "no"), "score": score, "other": other}), rng


def partly_verified(size=4000, seed=0, negatives=0.2):
    frame, rng = everyone(size, seed)
    return frame.assign(ill=frame.ill.where((frame.score >= 1) | (rng.random(size) < negatives)))


def share(study, key="sensitivity"):
    return m.MEASURES[key](study.with_rule(CUTOFF).matrix)


def test_partial_verification_is_asked_about_and_corrected():
    with pytest.raises(Question, match="no outcome, and that depends on “score”") as asked:
        cutline.load(partly_verified(), "ill", "score")
    corrected, ignored = (
        cutline.load(partly_verified(), "ill", "score", **each.settings) for each in asked.value.answers
    )
    whole = cutline.load(everyone()[0], "ill", "score")
    for key in ("sensitivity", "specificity", "npv"):
        assert share(corrected, key).low < share(whole, key).value < share(corrected, key).high
    assert share(ignored).low > share(whole).value + 0.15
    assert ignored.cases.has_uncorrected_verification and not corrected.cases.has_uncorrected_verification


def test_a_yes_or_no_test_gets_begg_and_greeness_estimates_and_variances():
    found, false, untested, missed, cleared, unseen = 90, 60, 50, 20, 100, 480
    sizes = [found, false, untested, missed, cleared, unseen]
    frame = pd.DataFrame({"score": [1, 1, 1, 0, 0, 0], "ill": ["yes", "no", None] * 2, "n": sizes})
    study = cutline.load(frame, "ill", "score", count="n", unverified="correct")
    for key, (a, b), (c, d), (first, second) in (
        ("sensitivity", (found, false), (missed, cleared), (200, 600)),
        ("specificity", (cleared, missed), (false, found), (600, 200)),
    ):
        value = 1 / (1 + second * c / (c + d) / (first * a / (a + b)))
        variance = (value * (1 - value)) ** 2 * (800 / 200 / 600 + b / a / (a + b) + d / c / (c + d))
        estimate = share(study, key)
        assert estimate.value == approx(value)
        assert estimate.high - estimate.low == approx(2 * 1.96 * variance**0.5, rel=0.06)


def test_the_weights_stay_with_the_score_that_decided():
    study = cutline.load(partly_verified(), "ill", ["score", "other"], unverified="correct")
    other = study.on_score("other")
    assert (other.cases.used_sample.weights == study.cases.used_sample.weights).all()
    truth = cutline.load(everyone()[0], "ill", "other").areas.auc.value
    assert other.areas.auc.low < truth < other.areas.auc.high
    assert saved.load(saved.dump(other.analysis)) == other.analysis


def test_a_marker_that_decided_is_noticed_whichever_score_is_looked_at():
    frame = partly_verified().assign(noise=np.random.default_rng(1).normal(size=4000))[
        ["ill", "noise", "other", "score"]
    ]
    for score, offered in (("noise", ["score", None]), ("other", ["score", "other", None])):
        with pytest.raises(Question, match="depends on “score”") as asked:
            cutline.load(frame, "ill", score)
        assert [answer.settings.get("verified_by") for answer in asked.value.answers] == offered
    with pytest.raises(Question, match="depends on “score”"):
        cutline.screen(frame, "ill")
    best = cutline.screen(frame, "ill", unverified="correct")["ranking"][0]
    assert best["auc"]["value"] == approx(cutline.load(frame, "ill", "score", unverified="correct").areas.auc.value)


def test_the_latest_outcomes_may_be_pending_with_no_question():
    frame = everyone()[0].assign(month=np.arange(4000) // 200)
    frame["ill"] = frame.ill.mask(frame.month > 16)
    assert cutline.load(frame.assign(treated=1 * (frame.ill == "yes")), "ill", "score").counts.rows == 3400


def test_a_word_for_no_outcome_is_one_and_another_diagnosis_is_not():
    with pytest.raises(Question, match="no outcome"):
        cutline.load(partly_verified().fillna("Not biopsied"), "ill", "score", leave_out="Not biopsied")
    assert cutline.load(partly_verified().fillna("Adenoma"), "ill", "score", leave_out="Adenoma").counts.is_plain


def test_where_no_negative_was_verified_there_is_no_correction():
    for options in ({}, {"unverified": "correct"}):
        with pytest.raises(Question, match="cannot be known") as asked:
            cutline.load(partly_verified(negatives=0), "ill", "score", **options)
        assert [answer.settings for answer in asked.value.answers] == [{"unverified": "ignore"}]


def test_outcomes_that_are_missing_at_random_are_seldom_asked_about():
    rng = np.random.default_rng(0)
    sample = m.Sample.of(np.arange(400) % 2)
    evidence = [m.verification_evidence(sample, rng.normal(size=400), rng.random(400) > 0.2) for _ in range(500)]
    assert np.mean(np.array(evidence) >= 1) < 0.03


def test_a_validation_file_is_asked_about_too():
    study = cutline.load(everyone(seed=1)[0], "ill", "score").with_rule(CUTOFF)
    study = study.with_cohort(cutline.read(partly_verified()))
    with pytest.raises(Question) as asked:
        study.validated("sensitivity=0.8")
    corrected, ignored = (with_answer(study, each.settings, "score", True) for each in asked.value.answers)
    assert corrected.validated("sensitivity=0.8").standing.trial.verdict == "missed"
    assert ignored.validated("sensitivity=0.8").standing.trial.verdict == "unclear"


def test_every_output_accounts_for_the_unverified():
    frame = partly_verified(600)
    study = cutline.load(frame, "ill", "score", unverified="correct").with_rule(CUTOFF)
    lacking = int(frame.ill.isna().sum())
    assert cutline.evaluate(study)["cases"]["unverified"] == lacking
    calls = pd.read_csv(io.BytesIO(called_rows.calls_csv(study)))
    sums = calls.groupby("cutline_result").cutline_weight.sum()
    assert sums.to_dict() == approx(
        {"no outcome": 0} | {cell: getattr(study.matrix, cell) for cell in ("tp", "fp", "fn", "tn")}
    )
    report = cutline.report_html(study)
    assert "Begg and Greenes" in report and "Not verified" in report and f"{lacking} with no outcome" in report


def lost_sooner_if_low(size=3000, seed=0, slope=0.8):
    frame, rng = everyone(size, seed)
    ending = np.where(frame.ill == "yes", rng.uniform(1, 365, size), 800).round()
    loss = rng.exponential(500 * np.exp(slope * frame.score)).round() + 1
    return frame.assign(
        ill=np.where((frame.ill == "yes") & (ending <= loss), "yes", "no"), days=np.minimum(ending, loss)
    )


def followed(frame, scores="score", **options):
    return cutline.load(frame, "ill", scores, time="days", horizon=365, **options)


def test_loss_is_weighed_by_the_score_where_the_data_show_it():
    truth = share(cutline.load(everyone(3000)[0], "ill", "score"), "specificity").value
    assert share(followed(lost_sooner_if_low()), "specificity").value == approx(truth, abs=0.01)
    assert share(followed(lost_sooner_if_low(), loss="unrelated"), "specificity").value < truth - 0.08
    unrelated = lost_sooner_if_low(slope=0, seed=1)
    assert followed(unrelated).matrix.bare == followed(unrelated, loss="unrelated").matrix.bare
    assert followed(unrelated, loss="by-score").cases.is_lost_by_score


def test_follow_up_is_noticed_although_the_losses_come_as_soon_as_the_events():
    with pytest.raises(Question, match="how long each patient was followed"):
        cutline.load(lost_sooner_if_low(slope=2), "ill", "score")


def test_validation_cases_are_checked_for_it_on_their_own():
    study = followed(lost_sooner_if_low(slope=0, seed=2)).with_rule(CUTOFF)
    validated = study.with_cohort(cutline.read(lost_sooner_if_low())).validated()
    own = cutline.evaluate(followed(lost_sooner_if_low()).with_rule(CUTOFF))
    assert cutline.evaluate(validated)["validation"]["counts"] == own["counts"]


def test_compared_scores_are_weighed_alike_in_either_order():
    frame = lost_sooner_if_low()
    first, second = (followed(frame, scores).paired()[1].sample for scores in (["score", "other"], ["other", "score"]))
    assert (first.weights == second.weights).all()
    assert (first.weights == followed(frame).cases.used_sample.weights).all()


def test_losses_within_strata_are_those_of_each_stratum_alone():
    sample = followed(lost_sooner_if_low(400)).cases.used_sample
    strata, pooled = sample.follow_up.strata, replace(sample, follow_up=replace(sample.follow_up, strata=None))
    assert len(set(strata)) == 5
    for stratum in range(5):
        assert sample.weights[strata == stratum] == approx(pooled.take(strata == stratum).weights)
    unreached = (strata > 0) | (sample.follow_up.time < 365)
    assert sample.take(unreached).weights.sum() == approx(unreached.sum())


def test_the_variance_allows_for_all_the_estimated_weights():
    rng = np.random.default_rng(0)
    event, values, base = rng.random(60) < 0.4, rng.normal(size=60), rng.uniform(1, 2, 60)
    sample = m.Sample.of(event, weights=base, time=rng.integers(1, 10, 60), horizon=6)
    verification, second_results = (m.Strata(rng.integers(3, size=60), rng.random(60) < 0.8) for _ in range(2))
    follow_up = replace(sample.follow_up, strata=rng.integers(2, size=60))
    sample = replace(sample, follow_up=follow_up, verification=verification, second_results=second_results)

    def mean(weights):
        return np.average(values, weights=replace(sample, sampling=weights).weights)

    slopes = np.array([(mean(base * (1 + 1e-6 * nudge)) - mean(base)) / 1e-6 for nudge in np.eye(60)])
    assert sample.variance(values - mean(base)) / sample.weights.sum() ** 2 == approx((slopes**2).sum(), rel=1e-4)


@pytest.mark.parametrize("design", false_verdicts.DESIGNS)
def test_a_rule_that_only_just_has_its_target_is_seldom_validated(design):
    false, power = false_verdicts.validated(false_verdicts.DESIGNS[design], "sensitivity", 0.85, 2000, 400)
    assert false <= 0.08 and power > 0.3
