"""What every kind of score gives through `study.fit_of`. The patients are synthetic."""

import numpy as np
import pytest

import cutline
from cutline import metrics as m
from cutline.analyses.markers.ranking_numbers import picking_cost, repicking_bootstrap
from tests.study.ovarian_patients import patients

KINDS = {
    "column": lambda study: study,
    "picked marker": lambda study: cutline.pick(study, "CA 125"),
    "formula": lambda study: study.with_formula("ratio", "[CA 125] / age"),
    "combination": lambda study: study.with_combination(["CA 125", "age"]),
    "best two": lambda study: study.with_combination(best=2),
}


def frame_with_noise(seed):
    noise = np.random.default_rng(seed).normal(size=(2, 300))
    return patients(seed).drop(columns="sex").assign(noise=noise[0], more_noise=noise[1])


def opened(kind, frame):
    study = cutline.load(frame, "outcome", "age").changed(bootstrap=m.Bootstrap(resamples=100))
    return KINDS[kind](study)


def current_fit(study):
    return study.fit_of(study.score.column)


@pytest.mark.parametrize("kind", KINDS)
def test_a_second_file_needs_only_the_columns_that_the_fit_names(kind):
    study = opened(kind, frame_with_noise(1))
    second = frame_with_noise(2)
    needed = second[["outcome", *current_fit(study).columns]]
    assert len(needed.columns) <= 3
    from_all = study.with_cohort(cutline.read(second)).validation_cases().scores.values
    from_needed = study.with_cohort(cutline.read(needed)).validation_cases().scores.values
    assert np.array_equal(from_all, from_needed, equal_nan=True)


@pytest.mark.parametrize("kind", KINDS)
def test_a_trial_names_its_column_plainly_and_its_fit_apart(kind):
    study = opened(kind, frame_with_noise(1)).with_cohort(cutline.read(frame_with_noise(2))).validated()
    (trial,) = study.analysis.record.trials
    assert trial.column == study.score.column
    assert trial.fit == current_fit(study).digest

    on_fewer_cases = current_fit(opened(kind, frame_with_noise(1)[:250]))
    assert (on_fewer_cases.digest != trial.fit) == (kind in ("combination", "best two"))


@pytest.mark.parametrize("kind", KINDS)
def test_resamples_pick_again_just_where_something_was_picked(kind):
    study = opened(kind, frame_with_noise(1)).with_goal("youden")
    resampled = repicking_bootstrap(study, "youden")
    if kind in ("picked marker", "best two"):
        assert resampled.auc.out_of_bag > 0.5
        assert resampled.shares["sensitivity"].out_of_bag > 0.5
        assert picking_cost(study) > 0
        assert "40%" in current_fit(study).repicking_note("score", "40%")
    else:
        assert resampled is None
        assert picking_cost(study) == 0
