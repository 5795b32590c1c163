"""Several tests stacked in one column. All data are synthetic."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import cutline
from cutline import metrics as m
from cutline.cells.questions import Question
from cutline.study.answers import with_answer
from tests.cases.asking import question


def stacked(seed=1):
    """Two synthetic tests of 80 patients: with a column for each, and stacked in one column."""
    rng = np.random.default_rng(seed)
    ill = rng.integers(2, size=80)
    wide = pd.DataFrame({"id": np.arange(80) + 100 * seed, "ill": ill})
    wide = wide.assign(CRP=rng.lognormal(2 + ill, 0.6).round(1), Sodium=rng.normal(140, 3, 80).round(1))
    return wide, wide.melt(["id", "ill"], var_name="test")


@pytest.mark.parametrize(("name", "dropped"), [("test", []), ("PARAMCD", ["id"]), ("what", [])])
def test_tests_in_one_column_are_not_pooled(name, dropped):
    wide, long = stacked()
    long = long.rename(columns={"test": name}).drop(columns=dropped)
    *_, crp, sodium, pooled = question(long, "ill", "value").answers
    for answer, column in ((crp, "CRP"), (sodium, "Sodium")):
        study = cutline.load(long, "ill", "value", **answer.settings)
        assert m.auc(study.counts).value == approx(m.auc(m.Counts.of(wide.ill, wide[column])).value)
    assert cutline.load(long, "ill", "value", **pooled.settings).counts.total == 160


def test_units_are_asked_about_but_wards_sites_and_calls_are_not():
    wide, _ = stacked()
    frame = wide[["ill"]].assign(value=wide.CRP)
    assert "mg/dL" in question(frame.assign(unit=["mg/L", "mg/dL"] * 40), "ill", "value").message
    calls = np.where(frame.value > 12, "positive", "negative")
    frame = frame.assign(unit=["ICU", "Ward"] * 40, site=["A", "B"] * 40, test=calls)
    assert cutline.load(frame, "ill", "value").counts.total == 80


@pytest.mark.parametrize("pattern", ["Nurse {}", "{}-03-15"])
def test_many_small_levels_that_differ_by_chance_are_not_tests(pattern):
    rng = np.random.default_rng(9)
    frame = pd.DataFrame(
        {"id": np.arange(1500) // 4, "ill": rng.integers(2, size=1500), "score": rng.normal(size=1500)}
    )
    frame["seen"] = [pattern.format(number) for number in rng.integers(1901, 2020, 1500)]
    assert cutline.load(frame, "ill", "score").counts.total == 1500


def test_a_validation_file_with_stacked_tests_gets_a_subset_of_its_own():
    wide, _ = stacked()
    study = cutline.load(wide[["ill"]].assign(value=wide.CRP), "ill", "value").with_cohort(cutline.read(stacked(2)[1]))
    with pytest.raises(Question) as raised:
        study.validation_cases()
    study = with_answer(study, raised.value.answers[0].settings, "value", in_second=True)
    assert sorted(study.validation_cases().counts.scores) == sorted(set(stacked(2)[0].CRP))
    assert study.counts.total == 80
