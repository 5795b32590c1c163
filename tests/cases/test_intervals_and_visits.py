"""Follow-up with several rows for each patient. All data are synthetic."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import cutline
from cutline import InputError
from cutline import metrics as m
from tests.cases.asking import question
from tests.cases.followed_patients import YEAR, followed, kaplan_meier, risk


def start_stop(patients):
    """The patients' follow-up as a row for each interval of 120 days."""
    rows = [
        {**patient, "tstart": start, "days": min(start + 120, patient["days"])}
        | {"died": int(patient["died"] and start + 120 >= patient["days"])}
        for patient in patients.to_dict("records")
        for start in range(0, int(patient["days"]), 120)
    ]
    return pd.DataFrame(rows)


@pytest.mark.parametrize("dropped", [[], ["tstart"]])
@pytest.mark.parametrize("kept", [None, "first"])
def test_intervals_with_one_score_a_patient_are_read_by_their_last_row(dropped, kept):
    patients = followed()
    frame = start_stop(patients).drop(columns=dropped)
    options = YEAR | {"horizon": 100}
    (answer,) = question(frame, per_patient=kept, **options).answers
    assert risk(cutline.load(frame, "died", "score", **YEAR, **answer.settings)) == approx(kaplan_meier(patients))


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda frame: frame.assign(score=frame.score + frame.tstart / 100), {"per_patient": "last"}),
        (lambda frame: frame.assign(died=frame.died | (frame.index % 9 == 0)), {"per_patient": "last"}),
        (lambda frame: frame.sample(frac=1, random_state=1), {"per_patient": "last"}),
        (lambda frame: frame.drop(columns="id"), {}),
    ],
    ids=["the score changes", "events recur", "out of order", "no identifier"],
)
def test_intervals_that_no_one_row_sums_up_are_refused(change, options):
    with pytest.raises(InputError, match=r"from “tstart” to “days”.*Give each patient one row"):
        cutline.load(change(start_stop(followed())), "died", "score", **YEAR, **options)


def test_a_marker_that_changes_between_intervals_is_not_ranked():
    frame = start_stop(followed())
    frame["updated"] = frame.score + frame.died
    study = cutline.load(frame, "died", "score", per_patient="last", **YEAR).changed(bootstrap=cutline.Bootstrap(20))
    assert [marker["score"] for marker in cutline.screen(study)["ranking"]] == ["score"]


def visits(patients):
    """A row for each visit, every 120 days, at which the scores of those who will die have risen."""
    rows = start_stop(patients)[["id", "tstart"]].rename(columns={"tstart": "day"}).merge(patients)
    return rows.assign(score=rows.score + rows.died * rows.day / 100)


@pytest.mark.parametrize(
    "change",
    [lambda frame: frame, lambda frame: frame[::-1], lambda frame: frame.drop(columns="day")],
    ids=["in order", "latest first", "no visit time"],
)
@pytest.mark.parametrize("kept", [None, "highest"])
def test_later_visits_do_not_count_as_baseline(change, kept):
    patients = followed()
    frame = change(visits(patients))
    baseline, everything = question(frame, per_patient=kept, **YEAR).answers
    study = cutline.load(frame, "died", "score", **{"per_patient": kept} | YEAR | baseline.settings)
    assert m.auc(study.counts).value == approx(m.auc(cutline.load(patients, "died", "score", **YEAR).counts).value)
    assert cutline.load(frame, "died", "score", **YEAR, **everything.settings).cases.used.all()


def test_two_eyes_with_times_of_their_own_need_no_question():
    eyes = followed().assign(id=np.arange(300) // 2)
    assert risk(cutline.load(eyes, "died", "score", **YEAR)) == approx(kaplan_meier(eyes))
