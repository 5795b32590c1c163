"""Follow-up whose end is in one column for the events, and in another for the rest. All data are synthetic."""

import pandas as pd
import pytest
from pytest import approx

import cutline
from cutline.cells.questions import Question
from tests.cases.asking import question
from tests.cases.followed_patients import followed, kaplan_meier, risk

PATIENTS = followed()
DIED = PATIENTS.died == 1
TIMES = PATIENTS[["score", "died"]].assign(
    days_to_death=PATIENTS.days.where(DIED), days_to_last_contact=PATIENTS.days.mask(DIED)
)
ENTERED = pd.Timestamp("2020-01-01") + pd.to_timedelta(PATIENTS.index, unit="D")
ENDED = pd.Series(ENTERED + pd.to_timedelta(PATIENTS.days, unit="D"))
DATES = PATIENTS[["score"]].assign(enrolled=ENTERED, death_date=ENDED.where(DIED), last_seen=ENDED.mask(DIED))


@pytest.mark.parametrize("outcome", ["died", "days_to_death"])
def test_the_time_is_the_first_that_is_filled(outcome):
    study = cutline.load(TIMES, outcome, "score", time=["days_to_death", "days_to_last_contact"], horizon=365)
    assert risk(study) == approx(kaplan_meier(PATIENTS))
    assert [marker["score"] for marker in cutline.screen(study)["ranking"]] == ["score"]


@pytest.mark.parametrize("options", [{}, {"time": "days_to_death"}])
def test_two_columns_of_times_are_offered_first(options):
    answer = question(TIMES, "died", "score", **options).answers[0]
    assert risk(cutline.load(TIMES, "died", "score", **answer.settings, horizon=365)) == approx(kaplan_meier(PATIENTS))


def test_an_events_date_that_is_blank_for_the_rest_is_the_outcome():
    with pytest.raises(Question, match="blank for those who had none") as asked:
        cutline.load(DATES, "death_date", "score")
    settings = asked.value.answers[0].settings
    study = cutline.load(DATES, score="score", **settings | {"outcome": str(settings["outcome"])}, horizon=365)
    assert risk(study) == approx(kaplan_meier(PATIENTS))


def test_the_rest_may_all_be_followed_to_one_day():
    study = cutline.load(
        DATES, "death_date", "score", start="enrolled", end="death_date", followed_until="2030-01-01", horizon=365
    )
    assert risk(study) == approx((DIED & (PATIENTS.days <= 365)).mean())
