"""The unit of follow-up, and a horizon that is given in another. The data are synthetic."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.cases.time_scale import TimeScale, UnitQuestion
from cutline.study import saved
from cutline.study.loading import load


def followed(seed=1):
    rng = np.random.default_rng(seed)
    score = rng.normal(size=400).round(2)
    to_event = rng.exponential(30 * np.exp(-1.5 * score))
    last_seen = rng.uniform(10, 80, 400)
    died = (to_event <= last_seen).astype(int)
    return pd.DataFrame({"died": died, "score": score, "futime": np.minimum(to_event, last_seen).round(2)})


@pytest.mark.parametrize(
    ("unit", "typed", "number", "words"),
    [
        ("day", "2 years", 730.5, "within 2 years"),
        ("day", "4 yrs", 1461, "within 4 years"),
        ("day", "6 months", 182.625, "within 6 months"),
        ("day", "365", 365, "within 365 days"),
        ("day", "Within 6 weeks", 42, "within 42 days"),
        ("month", "2y", 24, "within 24 months"),
        ("month", "1-year", 12, "within 12 months"),
        ("year", "1,5 years", 1.5, "within 1.5 years"),
        ("year", "90 days", 90 / 365.25, "within 90 days"),
        ("hour", "1 week", 168, "within 168 hours"),
        (None, "5", 5, "by futime = 5"),
    ],
)
def test_a_horizon_is_converted_and_its_words_read_back_the_same(unit, typed, number, words):
    scale = TimeScale("futime", unit)
    horizon = scale.read(typed)
    assert horizon == pytest.approx(number, abs=1e-10)
    assert scale.within(horizon) == words
    assert scale.read(words) == horizon


@pytest.mark.parametrize("typed", ["", "years", "2 fortnights", "1,000 days", "2 years 6 months", "nan"])
def test_what_is_no_length_of_time_is_refused(typed):
    with pytest.raises(cutline.InputError, match="such as “90 days”"):
        TimeScale("futime", "day").read(typed)


def test_an_unknown_unit_is_asked_for_and_each_answer_settles_it():
    with pytest.raises(UnitQuestion) as raised:
        load(followed(), "died", "score", time="futime", horizon="2 years")
    months = raised.value.answers[3]
    study = load(followed(), "died", "score", time="futime", horizon="2 years", **months.settings)
    assert (months.words, study.analysis.selection.horizon) == ("Months", 24)
    assert saved.load(saved.dump(study.analysis)).selection.time_unit == "months"


def test_the_command_line_takes_a_unit_and_gives_the_same_numbers(run, tmp_path):
    path = tmp_path / "followed.csv"
    followed().to_csv(path, index=False)
    command = ("evaluate", path, "--outcome", "died", "--score", "score", "--time", "futime")
    plain = run(*command, "--horizon", 24, "--json")
    named = run(*command, "--horizon", "2 years", "--time-unit", "months", "--json")
    assert named == plain
    assert "--time-unit months" in run(*command, "--horizon", "2 years", refused=True)


def test_a_unit_needs_a_column_of_times():
    with pytest.raises(cutline.InputError, match="Dates always give days"):
        load(followed().drop(columns="futime"), "died", "score", time_unit="years")


def test_the_library_takes_a_horizon_in_words():
    study = cutline.load(followed(), "died", "score", time="futime", time_unit="months", horizon="2 years")
    assert study.cases.horizon_words == "within 24 months"


def test_a_saved_analysis_takes_a_unit_and_a_new_horizon(run, tmp_path):
    path, analysis = tmp_path / "followed.csv", tmp_path / "a.json"
    followed().to_csv(path, index=False)
    analysis.write_bytes(saved.dump(cutline.load(path, "died", "score", time="futime", horizon=10).analysis))
    result = run("evaluate", path, "--analysis", analysis, "--time-unit", "months", "--horizon", "1 year", "--json")
    assert result["follow_up"]["horizon"] == 12


def named(study, unit):
    return study.with_selection(replace(study.analysis.selection, time_unit=unit))


@pytest.mark.parametrize("keywords", [{"score": "score"}, {"score": ["score", "noise"], "combine": True}])
def test_naming_the_unit_changes_no_number_and_no_standing(keywords):
    first, second = (followed(seed).assign(noise=np.arange(400) % 7) for seed in (1, 2))
    study = cutline.load(first, "died", time="futime", horizon=24, **keywords).with_goal("sensitivity=0.9")
    study = study.with_cohort(cutline.read(second)).validated("sensitivity=0.5")
    in_months = named(study, "months")
    assert in_months.standing == study.standing and study.standing.trial
    assert in_months.validation_cases().horizon_words == "within 24 months"
    for key in ("counts", "measures", "curve", "over_time", "validation"):
        assert cutline.evaluate(in_months)[key] == cutline.evaluate(study)[key]
    assert "by futime = 24" in cutline.report_html(study)


def test_a_validation_file_in_another_unit_than_the_named_one_is_refused():
    study = cutline.load(followed(), "died", "score", time="futime", horizon=24)
    study = study.with_cohort(cutline.read(followed(2).rename(columns={"futime": "fu_days"})))
    cohort = study.analysis.cohort
    study = study.changed(cohort=replace(cohort, selection=replace(cohort.selection, time="fu_days")))
    assert named(study, "days").validation_cases().horizon_words == "within 24 days"
    with pytest.raises(cutline.InputError, match="different units"):
        named(study, "months").validation_cases()
