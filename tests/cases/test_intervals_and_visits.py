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
def test_intervals_give_each_patients_first_score_with_their_final_status(dropped, kept):
    patients = followed()
    frame = start_stop(patients).drop(columns=dropped).sample(frac=1, random_state=1)
    first, _ = question(frame, per_patient=kept, **YEAR | {"horizon": 100}).answers
    assert risk(cutline.load(frame, "died", "score", **YEAR, **first.settings)) == approx(kaplan_meier(patients))


@pytest.mark.parametrize("which", ["first", "each"])
@pytest.mark.parametrize("as_dates", [False, True])
def test_a_changing_score_is_judged_by_the_first_event_after_it(which, as_dates):
    rows = start_stop(followed())
    rows = rows.assign(score=rows.score + rows.tstart / 100, died=rows.died | (rows.index % 9 == 0))
    rows.loc[rows.died == 1, "score"] = rows.score.where(rows.tstart == 0)  # the final status must outlast such a gap
    ended = rows[rows.died == 1].groupby("id").days.min()
    end = rows.id.map(ended).fillna(rows.groupby("id").days.transform("max"))
    landmarks = rows.assign(days=end - rows.tstart, died=rows.id.isin(ended.index)).drop(columns="tstart")
    landmarks = landmarks[(landmarks.days > 0) & landmarks.score.notna()]
    if which == "first":
        landmarks = landmarks.drop_duplicates("id")
    expected = cutline.load(landmarks, "died", "score", **YEAR, identifier="")

    options = YEAR | {"visit_at": "tstart"}
    if as_dates:
        day = pd.Timestamp("2020-01-01")
        rows = rows.assign(**{name: day + pd.to_timedelta(rows[name], unit="D") for name in ("tstart", "days")})
        options = {"start": "tstart", "end": "days", "horizon": 365, "loss": "unrelated"}
    study = cutline.load(rows, "died", "score", visits=which, **options)
    assert study.counts.rows == len(landmarks) and study.areas.auc.value == approx(expected.areas.auc.value)
    assert cutline.screen(study)["ranking"][0]["auc"]["value"] == approx(expected.areas.auc.value)


def test_intervals_with_no_identifier_are_refused():
    with pytest.raises(InputError, match=r"from “tstart” to “days”.*which patient"):
        cutline.load(start_stop(followed()).drop(columns="id"), "died", "score", **YEAR)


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
    baseline, *_, everything = question(frame, per_patient=kept, **YEAR).answers
    study = cutline.load(frame, "died", "score", **YEAR | baseline.settings)
    assert m.auc(study.counts).value == approx(m.auc(cutline.load(patients, "died", "score", **YEAR).counts).value)
    assert cutline.load(frame, "died", "score", **YEAR, **everything.settings).cases.used.all()


def test_two_eyes_with_times_of_their_own_need_no_question():
    eyes = followed().assign(id=np.arange(300) // 2)
    assert risk(cutline.load(eyes, "died", "score", **YEAR)) == approx(kaplan_meier(eyes))
