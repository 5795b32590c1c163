"""Arguments as programs hold them: numbered columns, timedeltas and long formulas. All data are synthetic."""

from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import InputError
from cutline.study import saved

RANDOM = np.random.default_rng(0)
OUTCOME = RANDOM.integers(0, 2, 120)
FRAME = pd.DataFrame(
    {
        "score": OUTCOME + RANDOM.normal(size=120),
        "outcome": OUTCOME,
        "other": RANDOM.normal(size=120),
        "site": RANDOM.integers(0, 2, 120),
        "fu_days": RANDOM.integers(1, 900, 120),
    }
)
NUMBERED = FRAME.set_axis(range(5), axis="columns")


def test_whole_numbers_name_columns():
    named = cutline.evaluate(FRAME, "outcome", "score", time="fu_days", horizon=300, where={"site": 1})
    numbered = cutline.evaluate(NUMBERED, 1, 0, time=np.int64(4), horizon=300, where={3: 1})
    assert numbered["counts"] == named["counts"]
    assert numbered["curve"]["auc"] == named["curve"]["auc"]
    assert cutline.screen(NUMBERED[[0, 1, 2]], 1)["ranking"][0]["score"] == "0"


def test_a_study_keeps_numbered_columns_as_names():
    study = cutline.load(NUMBERED, 1, 0).on_score(2).changed(group=3)
    assert (study.score.column, study.analysis.group) == ("2", "3")
    assert saved.load(saved.dump(study.analysis)).group == "3"
    with pytest.raises(InputError, match="no column “9”"):
        cutline.load(NUMBERED, 1, 9)


@pytest.mark.parametrize("horizon", [pd.Timedelta(days=28), timedelta(weeks=4), np.timedelta64(672, "h")])
@pytest.mark.parametrize(("name", "days", "expected"), [("fu_days", 1, 28), ("fu_weeks", 7, 4), ("hours", 1 / 24, 672)])
def test_a_timedelta_is_put_in_the_follow_ups_unit(horizon, name, days, expected):
    frame = FRAME.assign(**{name: FRAME.fu_days / days})
    assert cutline.load(frame, "outcome", "score", time=name, horizon=horizon).analysis.selection.horizon == expected


@pytest.mark.parametrize(("horizon", "cause"), [(timedelta(30), "does not say what"), ("soon", "horizon")])
def test_a_horizon_that_cannot_be_placed_is_refused(horizon, cause):
    with pytest.raises(InputError, match=cause):
        cutline.load(FRAME.assign(t=FRAME.fu_days), "outcome", "score", time="t", horizon=horizon)


def computed(text):
    frame = pd.DataFrame({"outcome": [0, 1, 0, 1], "a": [1.0, 2, 3, 4]})
    return cutline.load(frame, "outcome", "z", formula={"z": text}).cases.scores.values.tolist()


@pytest.mark.parametrize("terms", [490, 2000])
def test_a_formula_may_have_as_many_terms_as_fit(terms):
    assert computed("-".join("a" * terms)) == [(2 - terms) * value for value in (1, 2, 3, 4)]


def test_nesting_has_a_stated_limit():
    assert computed("abs(" * 100 + "a" + ")" * 100) == [1, 2, 3, 4]
    for text in ("abs(" * 101 + "a" + ")" * 101, "^".join("a" * 490), "-" * 490 + "a"):
        with pytest.raises(InputError, match="up to 100 operations"):
            computed(text)
