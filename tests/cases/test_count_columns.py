"""Rows that stand for several cases, or for none. All data are synthetic."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import InputError
from cutline.cells.questions import Question
from tests.cases.asking import TALLY, asked, select, table_of
from tests.files.common import left_out, load, with_scores


def test_a_count_stands_for_rows():
    study = load("outcome,score,n\n0,1,30\n1,2,5\n1,3,0\n0,NA,4\n1,4,\n", count="n")
    assert (study.counts.total, study.counts.events, study.cases.excluded) == (35, 5, 4)
    assert left_out(study) == {"count is zero": [4], "score is missing": [5], "count is missing": [6]}


@pytest.mark.parametrize("count", ["1.5", "-1", "many", "<5", "inf", "1e300"])
def test_a_count_must_be_whole(count):
    with pytest.raises(InputError, match="count"):
        load(f"outcome,score,n\n0,1,3\n1,2,{count}\n1,3,2\n0,2,4\n", count="n")


@pytest.mark.parametrize(
    "content",
    [
        TALLY.replace(",n\n", ",women\n"),
        "outcome,score,site,Freq\n"
        + "".join(f"{o},{s},{g},{3 + s * o}\n" for o in (0, 1) for s in (1, 2) for g in "AB"),
        "outcome,score,count\n0,0.11,1\n0,0.23,2\n1,0.35,1\n1,0.41,1\n",
    ],
)
def test_other_tallies_are_asked_about(content):
    assert asked(content).answers[0].settings == {"count": content.partition("\n")[0].split(",")[-1]}


def test_a_stage_a_row_number_and_a_body_weight_are_no_counts():
    random = np.random.default_rng(1)
    for size in (12, 40, 300):
        for score in (random.normal(size=size).round(2), random.integers(1, 6, size)):
            others = {
                "N": random.integers(0, 4, size),
                "n": range(1, size + 1),
                "weight": random.integers(50, 99, size),
            }
            for name, values in others.items():
                frame = pd.DataFrame({"id": range(size), "outcome": np.arange(size) % 2, "score": score, name: values})
                assert cutline.load(frame, "outcome", "score").counts.total == size


def test_weight_by_and_hidden_rows_are_asked_about():
    weighted = table_of("outcome,score,k\n0,1,2\n0,1,3\n1,2,4\n", weight="k")
    hidden = table_of(with_scores(1, 2, 3, 4), hidden=[2])
    for table, totals in ((weighted, [9, 3, 3]), (hidden, [3, 4])):
        with pytest.raises(Question) as raised:
            select(table)
        assert [select(table, **answer.settings).counts.rows for answer in raised.value.answers] == totals
    assert select(hidden, hidden_rows="leave-out").left_out["hidden in the sheet"].tolist() == [2]


def test_redcaps_repeating_rows_are_named_as_the_cause():
    with pytest.raises(InputError, match="REDCap"):
        load("record_id,redcap_repeat_instrument,outcome,score\n1,,0,\n1,lab,,2.5\n2,,1,\n2,lab,,7\n")
