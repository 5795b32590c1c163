"""Which columns are follow-up times, and what is asked about them. All data are synthetic."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.cases.time_scale import TimeScale
from cutline.cells.headings import time_unit
from cutline.study.opening import guessed_study
from cutline.tables.table import TableLayout
from tests.cases.asking import question
from tests.cases.followed_patients import YEAR, followed


@pytest.mark.parametrize("outcome", ["died", "outcome"])
@pytest.mark.parametrize(
    "name", ["dtime", "AVAL", "OS", "rfstime", "t2", "lenfol", "stime", "eventtime", "OS.time", "edrel", "v17"]
)
def test_follow_up_is_noticed_under_any_name(name, outcome):
    frame = followed().rename(columns={"days": name, "died": outcome})
    assert question(frame, outcome).answers[0].settings == {"time": name}


@pytest.mark.parametrize(
    ("name", "draw"),
    [
        ("time", lambda rng, died: rng.integers(0, 24, 300)),
        ("event_time", lambda rng, died: 100 * rng.integers(0, 24, 300) + rng.integers(0, 60, 300)),
        ("los_days", lambda rng, died: rng.geometric(0.1 + 0.2 * died)),
        ("prothrombin_time", lambda rng, died: rng.normal(13, 2, 300)),
        ("T4", lambda rng, died: rng.lognormal(2 - died / 2, 0.5)),
        ("albumin", lambda rng, died: rng.normal(38 - 5 * died, 5)),
        ("cd4", lambda rng, died: rng.lognormal(5.5 - died, 0.9).round()),
    ],
)
def test_other_times_and_low_markers_are_not_taken_for_follow_up(name, draw):
    frame = followed().drop(columns="days")
    frame[name] = draw(np.random.default_rng(2), frame.died)
    assert cutline.load(frame, "died", "score").counts.is_plain


def test_a_bare_count_of_days_is_asked_about_and_never_stated_to_be_follow_up():
    assert question(followed()).message.startswith("Is “days” how long each patient was followed?")
    study = cutline.load(followed(), "died", "score", no_follow_up=True).changed(bootstrap=cutline.Bootstrap(20))
    assert "follow-up time" not in str(cutline.screen(study))


def test_a_screen_asks_about_follow_up_and_does_not_rank_the_time(run, tmp_path):
    path = tmp_path / "trial.csv"
    followed().rename(columns={"days": "AVAL"}).to_csv(path, index=False)
    assert "--time AVAL" in run("screen", path, "--outcome", "died", refused=True)


def test_a_panel_of_markers_opens_with_no_question():
    rng = np.random.default_rng(4)
    died = rng.integers(2, size=200)
    markers = {f"marker {number}": rng.gamma(2, 100 - 50 * died).round() for number in range(40)}
    assert guessed_study(cutline.read(pd.DataFrame({"died": died} | markers)), TableLayout()).counts.total == 200


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("os_years_from_day0", "2 years"),
        ("months since day 1", "2 months"),
        ("30-day follow-up (hours)", "2 hours"),
        ("days_2", "2 days"),
        ("time_5yr", "time_5yr = 2"),
    ],
)
def test_a_moment_in_a_name_is_not_its_unit(name, words):
    assert TimeScale(name, time_unit(name)).duration(2) == words


def test_a_scores_missing_code_is_asked_about_where_a_time_has_it():
    frame = followed()
    frame.loc[0, "days"] = 999
    assert cutline.load(frame, "died", "score", **YEAR).cases.used.all()
    missing, real = question(frame, missing=999, **YEAR).answers
    assert cutline.load(frame, "died", "score", missing=999, **YEAR, **missing.settings).cases.used.sum() == 299
    assert cutline.load(frame, "died", "score", missing=999, **YEAR, **real.settings).cases.used.all()
