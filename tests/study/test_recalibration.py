"""A recalibrated risk, against scikit-learn's logistic regression. All patients are synthetic."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

import cutline
from cutline.analyses.check.recalibration import recalibration_view
from cutline.cases.filters import Filter
from cutline.files.file_formats import DataFile
from cutline.study import saved
from cutline.study.opening import reopened_study
from tests.study.site_patients import TARGET, locked, patients, study_of


def outside_line(risks, event, weights=None):
    model = LogisticRegression(C=1e12, tol=1e-10).fit(logit(np.asarray(risks))[:, None], event, weights)
    return approx((model.intercept_[0], model.coef_[0, 0]), abs=1e-5)


def line_of(study):
    result = cutline.evaluate(study)["recalibration"]
    return result["intercept"], result["slope"]


@pytest.mark.parametrize("weight", [None, "weight"])
def test_the_line_is_the_logistic_regression(weight):
    frame = patients()
    assert line_of(study_of(recalibrate=True, weight=weight)) == outside_line(
        frame.risk, frame.outcome, frame.get(weight)
    )


def test_the_intercept_alone_predicts_as_many_events_as_happened():
    frame = patients()
    intercept = brentq(lambda shift: expit(shift + logit(frame.risk)).sum() - frame.outcome.sum(), -5, 5)
    assert line_of(study_of(recalibrate="intercept")) == approx((intercept, 1))


def test_under_follow_up_each_case_has_its_censoring_weight():
    study = cutline.example("follow-up")
    sample = study.cases.used_sample
    risks = study.cases.scores.values[study.cases.used]
    assert sample.weights.min() == 0
    assert line_of(study.with_recalibration()) == outside_line(risks, sample.event, sample.weights)


def test_percentages_and_a_chance_of_survival_give_the_same_true_risks():
    frame = patients()
    plain = study_of(recalibrate=True, rule=0.1)
    cutoff = cutline.evaluate(plain)["recalibration"]["cutoff_on_original"]
    intercept, slope = line_of(plain)
    assert expit(intercept + slope * logit(cutoff)) == approx(0.1)
    assert f"a true risk of 10.0% is an original score of {cutoff:.1%}" in recalibration_view(plain).blocks[0].text

    percentages = study_of(frame.assign(risk=100 * frame.risk), recalibrate=True, rule=0.1)
    survival = study_of(frame.assign(risk=1 - frame.risk), lower_is_event=True, recalibrate=True, rule=0.1)
    for study, original in ((percentages, 100 * cutoff), (survival, 1 - cutoff)):
        assert study.cases.scores.values == approx(plain.cases.scores.values)
        assert cutline.evaluate(study)["recalibration"]["cutoff_on_original"] == approx(original)


def test_a_cases_own_outcome_has_no_part_in_its_risk():
    frame = patients(size=120)
    study = study_of(frame, recalibrate=True)
    intercept, slope = line_of(study)
    through_the_line = expit(intercept + slope * logit(frame.risk))
    errors = frame.outcome - through_the_line
    # A risk that had seen its outcome would lie nearer to it.
    assert ((through_the_line - study.cases.scores.values) * errors).sum() > 0
    assert np.mean((frame.outcome - study.cases.scores.values) ** 2) > np.mean(errors**2)


def test_other_patients_get_the_line_unchanged():
    second = patients(1)
    study = study_of(recalibrate=True, rule=0.3)
    intercept, slope = line_of(study)
    expected = approx(expit(intercept + slope * logit(second.risk.to_numpy())))
    validated = study.with_cohort(second).validated(TARGET)
    assert validated.validation_cases().scores.values == expected
    assert validated.standing.is_validated
    later = study.on_new_period(second)
    assert later.cases.scores.values == expected
    assert cutline.evaluate(later)["recalibration"]["fitted_to"] == "other"


def test_recalibrating_in_the_validation_cases_ends_their_independence():
    frame = patients()
    test = frame[frame.set == "test"]
    study = locked().with_recalibration(in_validation=True).validated(TARGET)
    assert line_of(study) == outside_line(test.risk, test.outcome)
    assert not study.standing.is_validated
    assert "no longer an independent test" in str(cutline.evaluate(study)["cautions"])
    assert study.on_score("risk").standing.is_validated


def test_a_line_from_before_a_filter_or_another_horizon_says_so():
    study = cutline.example("follow-up").with_recalibration()
    selection = study.analysis.selection
    women = cutline.evaluate(study.with_selection(replace(selection, where=(Filter("sex", ("Female",)),))))
    assert women["recalibration"]["fitted_to"] == "earlier"
    assert "another outcome or horizon" not in str(women["cautions"])
    sooner = cutline.evaluate(study.with_selection(replace(selection, horizon=90)))
    assert "another outcome or horizon" in str(sooner["cautions"])


def test_a_split_that_comes_after_the_fit_is_no_independent_test():
    study = study_of(recalibrate=True, rule=0.3).with_random_split(0.3).with_goal("youden").validated(TARGET)
    assert not study.standing.is_validated


def test_it_is_saved_and_a_second_one_starts_from_the_original():
    file = DataFile("sites.csv", patients().to_csv(index=False).encode())
    study = study_of(cutline.read(file), recalibrate=True, rule=0.3).pinned("Mended")
    again = reopened_study(file, saved.load(saved.dump(study.analysis)))
    assert cutline.evaluate(again) == cutline.evaluate(study)
    assert line_of(study.with_recalibration(with_slope=False)) == line_of(study_of(recalibrate="intercept"))


@pytest.mark.parametrize(
    ("change", "keywords", "cause"),
    [
        (lambda frame: frame, {"probability": False}, "marked as a probability"),
        (lambda frame: frame[:12], {}, "at least 5 events"),
        (lambda frame: frame.assign(risk=1 - frame.risk), {}, "Higher risks do not go with more events"),
        (lambda frame: frame.assign(n=2), {"count": "n"}, "a row for each case"),
    ],
)
def test_what_cannot_be_recalibrated_is_refused(change, keywords, cause):
    with pytest.raises(cutline.InputError, match=cause):
        cutline.load(change(patients()), "outcome", "risk", recalibrate=True, **{"probability": True} | keywords)


def test_a_validation_file_on_another_scale_is_refused():
    percentages = patients(1).assign(risk=lambda frame: 100 * frame.risk)
    with pytest.raises(cutline.InputError, match="not a risk from 0 to 1"):
        study_of(recalibrate=True).with_cohort(percentages).validated()
