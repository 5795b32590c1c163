"""What a file's types mean for a study. All data are synthetic."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.files.file_formats import DataFile
from cutline.study import opening, saved
from cutline.tables.table import TableLayout

RANDOM = np.random.default_rng(0)
LEVELS = ("low", "mid", "high")
RANKS = RANDOM.integers(0, 3, 150)
DAYS = RANDOM.integers(1, 900, 150)
FRAME = pd.DataFrame(
    {
        "outcome": (RANKS + RANDOM.normal(size=150) > 1).astype(int),
        "score": RANDOM.normal(size=150),
        "grade": pd.Categorical.from_codes(RANKS, LEVELS, ordered=True),
    }
)


def test_an_ordered_factor_is_a_score_with_no_question():
    table = opening.read(FRAME)
    studies = [
        cutline.load(FRAME, "outcome", "grade"),
        cutline.load(FRAME.outcome, FRAME.grade),
        cutline.load(FRAME, "outcome", "score").on_score("grade"),
        opening.guessed_study(table, TableLayout()).on_score("grade"),
    ]
    for study in studies:
        assert study.score.order == LEVELS
        assert study.cases.scores.values.tolist() == (RANKS + 1).tolist()


def test_the_users_order_and_codes_come_first():
    assert cutline.load(FRAME, "outcome", "grade", order=LEVELS[::-1]).score.order == LEVELS[::-1]
    assert cutline.load(FRAME, "outcome", "grade", missing="mid").counts.total == (RANKS != 1).sum()


@pytest.mark.parametrize("other", ["score", "age"])
def test_an_ordered_factor_is_ranked_beside_other_markers(other):
    frame = FRAME.rename(columns={"score": other, "grade": "risk_score"})
    assert [marker["score"] for marker in cutline.screen(frame, "outcome")["ranking"]] == ["risk_score", other]


def test_subgroups_keep_a_factors_order():
    assert tuple(cutline.evaluate(FRAME, "outcome", "score", group="grade")["groups"]) == LEVELS


@pytest.mark.parametrize("name", ["stay", "fu_months"])
def test_a_duration_is_worded_in_days(name):
    frame = FRAME.assign(**{name: pd.to_timedelta(DAYS, "D")})
    assert cutline.load(frame, "outcome", "score", time=name, horizon=365).cases.horizon_words == "within 365 days"


def test_follow_up_runs_between_excels_serial_numbers():
    frame = FRAME.assign(first=43831, written="2020-01-01", last=43831 + DAYS, days=DAYS)
    expected = cutline.evaluate(frame, "outcome", "score", time="days", horizon=365)["follow_up"]["risk"]
    for start in ("first", "written"):
        result = cutline.evaluate(frame, "outcome", "score", start=start, end="last", horizon=365)
        assert result["follow_up"]["risk"] == expected


def test_a_corrected_file_finds_its_header_by_the_analysis():
    text = "Ward,Beds,Nurses,Doctors\n1,2,3,4\n5,6,7,8\n" + FRAME[["outcome", "score"]].to_csv(index=False)
    study = cutline.load(DataFile("a.csv", text.encode()), "outcome", "score")
    corrected = DataFile("a.csv", (text + "1,0.5\n").encode())
    assert opening.reopened_study(corrected, saved.load(saved.dump(study.analysis))).counts.total == 151
