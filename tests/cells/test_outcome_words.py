"""Outcomes whose words need no question, and those that do. All data are synthetic."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.cells.column_guesses import suggest_columns
from cutline.cells.outcome_cells import OutcomeQuestion
from cutline.cells.questions import Question
from cutline.study import saved
from cutline.study.answers import with_answer
from cutline.study.opening import guessed_study
from cutline.tables.table import TableLayout
from tests.files.common import cases, load, with_outcomes


@pytest.mark.parametrize(
    ("events", "non_events", "names"),
    [
        (["Present"], ["Absent"], ("outcome = Present", "outcome = Absent")),
        (["Case", "CASE", "cases"], ["Control", "ctrl"], ("cases", "Control")),
        (["Y", "Yes", "yes"], ["N", "no"], ("outcome = Yes", "outcome = no")),
        (["Y", "Yes"], ["No"], ("outcome = Yes", "outcome = No")),
        (["1", "Yes"], ["0", "No"], ("outcome = 1 or Yes", "outcome = 0 or No")),
        (["Positive", "pos", "+"], ["Negative", "-"], ("outcome = Positive", "outcome = Negative")),
        (["Malignant"], ["Benign"], ("Malignant", "Benign")),
        (["Sepsis"], ["No sepsis"], ("Sepsis", "No sepsis")),
    ],
)
def test_plain_words_need_no_question(events, non_events, names):
    study = load(with_outcomes(*events, *non_events))
    assert cases(study)[0] == [True] * len(events) + [False] * len(non_events)
    assert study.cases.class_names == names


@pytest.mark.parametrize(
    "cells",
    [
        ("M", "F"),
        ("Control", "Treated"),
        ("Survivor", "Non-survivor"),
        ("Yes", "Y"),
        ("Control", "Healthy"),
        ("Positive", "Negative", "Control"),
        ("Yes", "No", "Absent"),
        ("Y", "Yes", "N", "maybe"),
    ],
)
def test_words_that_leave_any_doubt_are_asked_about(cells):
    with pytest.raises(OutcomeQuestion):
        load(with_outcomes(*cells, *cells))


def test_a_stated_event_takes_its_other_spellings_with_it():
    content = with_outcomes("Y", "Yes", "N", "no", "lost")
    assert cases(load(content, event="yes", leave_out="lost"))[0] == [True, True, False, False]
    assert cases(load(content, event="N", leave_out="lost"))[0] == [False, False, True, True]


def test_a_saved_choice_outranks_the_words():
    study = load(with_outcomes("Case", "Control", "Control"), event="Control")
    reopened = cutline.Study(study.table, saved.load(saved.dump(study.analysis)))
    assert cases(reopened)[0] == [False, True, True]


def guessed(**values):
    rng = np.random.default_rng(4)
    columns = {name: rng.choice(words.split(), 80) for name, words in values.items()}
    return guessed_study(cutline.read(pd.DataFrame(columns).assign(crp=rng.random(80) * 90)), TableLayout())


def test_many_spellings_do_not_hide_the_outcomes_column():
    assert guessed(sex="M F", sepsis="Y Yes N no 1 0").cases.outcomes.assigned.column == "sepsis"


@pytest.mark.parametrize(
    ("values", "offered"),
    [
        ({"smoker": "1 0"}, ["smoker"]),
        ({"diabetes": "1 0", "treatment_response": "1 0", "smoker": "1 0"}, ["diabetes", "treatment_response"]),
        ({"diabetes": "1 0", "pcr_result": "pos neg"}, ["diabetes", "pcr_result"]),
        ({"diabetes": "1 0", "group": "AD MCI CN"}, ["diabetes", "group"]),
    ],
)
def test_a_doubtful_outcome_column_is_asked_about(values, offered):
    study = guessed(**values)
    with pytest.raises(Question) as raised:
        study.cases_of("crp")
    assert [answer.settings["outcome"].column for answer in raised.value.answers] == offered
    assert with_answer(study, raised.value.answers[0].settings, "crp").cases.outcomes.assigned.column == offered[0]


def test_only_scores_that_look_like_probabilities_are_taken_for_risks():
    table = guessed(died="1 0", model="0,1 0,25 0,9", risk="5% 40% 71%", age="40 50 60", z="-0.2 0.1 0.5").table
    assert set(suggest_columns(table).risks) == {"model", "risk"}
