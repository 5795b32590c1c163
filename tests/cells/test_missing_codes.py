"""Numbers that are codes for no result. All data are synthetic."""

import numpy as np
import pytest
from pytest import approx

import cutline
from cutline import metrics as m
from cutline.analyses.data.row_accounts import rows_view
from cutline.cells.missing_codes import likely_missing_codes
from cutline.cells.questions import Question
from cutline.cells.score_cells import Score
from cutline.document.blocks import Note
from cutline.study import saved
from tests.cases.asking import asked, question, select, table_of
from tests.cases.followed_patients import YEAR, followed, kaplan_meier, risk
from tests.files.common import load, with_scores


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ([1, 5, 8, 999, -99], "-99 999"),
        ([0.2, 0.5, -1], "-1"),
        ([*range(28), -1, 99], "-1 99"),
        ([1, 5, 997, 998, 999, 999.9], "997 998 999 999.9"),
        ([1, 5, -999, -888, -777, -666, -98], "-999 -888 -777 -666 -98"),
        ([2, 9, 20, 35, 140, 480, 999, 999, 999], "999"),
        ([2.1, 9.5, 20.2, 35.7, 140.1, 480.3, 999], "999"),
    ],
)
def test_codes_apart_from_the_scores_are_asked_about(cells, codes):
    assert asked(with_scores(*cells)).answers[0].settings == {"missing": tuple(codes.split())}


@pytest.mark.parametrize(
    "cells",
    [
        [*range(18, 66), 99],
        [*range(60, 76), 99],
        [-3, -1, 2],
        [-1, 0, 1, 2],
        range(-9, 10),
        range(100),
        [70, 85, 90, 101, 110, 140, 260, 410, 999],
        [1, 5, 8, "≥999"],
    ],
)
def test_ordinary_scores_raise_no_question(cells):
    assert load(with_scores(*cells)).counts.total == len(cells)


def test_labels_mark_codes_and_the_alphabet():
    def labelled(cells, words, start=1):
        return table_of(with_scores(*cells), labels={"score": {str(n): word for n, word in enumerate(words, start)}})

    with pytest.raises(Question, match="entfällt"):
        select(labelled([5, 6, 7, 19], ["entfällt"], 19))
    with pytest.raises(Question, match="Not assessed"):
        select(labelled([1, 2, 3, 4], ["low", "mid", "high", "Not assessed"]))
    encoded = labelled([1, 2, 3, 1], ["high", "low", "mid"])
    with pytest.raises(Question, match="alphabet") as raised:
        select(encoded)
    assert select(encoded, Score("score", **raised.value.answers[0].settings)).scores.values.tolist() == [1, 2, 3, 1]
    assert select(encoded, Score("score", order=("low", "mid", "high"))).scores.values.tolist() == [3, 1, 2, 3]
    for words in (["low", "mid", "high"], ["Grade 1", "Grade 2", "Grade 3"], ["No", "Yes"]):
        assert select(labelled([1, 2, 2, 1], words)).counts.total == 4
    assert select(labelled(range(11), ["Worst pain"], 10)).counts.total == 11


@pytest.mark.parametrize(
    ("sizes", "codes"),
    [
        ({1: 20, 2: 30, 3: 30, 4: 20, 5: 9, 9: 4}, [9]),
        ({1: 20, 2: 30, 3: 30, 4: 20, 5: 9, 8: 2, 9: 1}, [8, 9]),
        ({0: 50, 1: 30, 9: 3}, [9]),
        ({0: 50, 1: 30, 2: 9, 3: 4, 4: 1, 9: 1}, []),
        (dict.fromkeys(range(1, 10), 5), []),
        (dict.fromkeys(range(10, 4000, 25), 1) | {999: 8}, [999]),
        (dict.fromkeys(range(10, 4000, 25), 1) | {999: 2}, []),
        (dict.fromkeys(range(-200, 200, 7), 2) | {-99: 12}, [-99]),
        ({92: 2, 93: 2, 94: 4, 95: 6, 96: 12, 97: 20, 98: 30, 99: 45, 100: 25}, []),
    ],
)
@pytest.mark.parametrize("lower_is_event", [False, True])
def test_codes_among_the_scores(sizes, codes, lower_is_event):
    counts = m.Counts.of(np.arange(len(sizes)) % 2, list(sizes), list(sizes.values()), lower_is_event)
    assert likely_missing_codes(counts) == codes


def test_a_code_in_the_follow_up_time(run, tmp_path):
    patients = followed()
    frame = patients.assign(days=patients.days.mask(patients.id < 15, 999))
    missing, real = question(frame, **YEAR).answers
    for settings in (missing.settings, {"missing": "days=999"}):
        assert risk(cutline.load(frame, "died", "score", **YEAR, **settings)) == approx(kaplan_meier(patients[15:]))
    assert risk(cutline.load(frame, "died", "score", **YEAR, **real.settings)) == approx(kaplan_meier(frame))

    path = tmp_path / "coded.csv"
    frame.to_csv(path, index=False)
    (tmp_path / "saved.json").write_bytes(saved.dump(cutline.load(patients, "died", "score", **YEAR).analysis))
    result = run("evaluate", path, "--analysis", tmp_path / "saved.json", "--missing", "days=999", "--json")
    assert result["cases"]["used"] == 285


@pytest.mark.parametrize(("missing", "is_said"), [((), True), ("9999", False), ("score=9999", False)])
def test_a_code_is_called_real_only_while_it_is_a_score(missing, is_said):
    frame = followed()[["died", "score"]]
    frame.loc[:3, "score"] = 9999
    study = cutline.load(frame, "died", "score", real="9999", missing=missing)
    notes = [block.text for block in rows_view(study).blocks if isinstance(block, Note)]
    assert ("Taken as real scores: 9999." in notes) == is_said
    assert study.counts.total == (300 if is_said else 296)
