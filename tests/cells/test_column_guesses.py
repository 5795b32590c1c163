"""Which columns are taken for the outcome, the score and the identifier. All data are synthetic."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.cells.questions import Question
from cutline.study.answers import with_answer, with_score_apart
from cutline.study.opening import guessed_study
from cutline.tables.table import TableLayout
from tests.cases.asking import cautions
from tests.files.common import load


@pytest.mark.parametrize("name", ["USUBJID", "PatID", "Patient No.", "Participant"])
def test_a_patients_identifier_is_checked_before_a_samples(name):
    assert load(f"sample_id,{name},outcome,score\n1,a,0,1\n2,b,1,2\n3,a,0,3\n").counts.patients == 2


@pytest.mark.parametrize("name", ["pT", "hospital_no"])
def test_a_stage_or_a_site_is_no_identifier(name):
    assert not cautions(load(f"study_id,{name},outcome,score\n1,2,0,1\n2,2,1,2\n"))


def sheet(*names):
    """A synthetic table with these columns. Those that are not known as numbers hold Yes and No."""
    rng = np.random.default_rng(8)
    numbers = {"No": range(1, 61), "#": range(1, 61), "Lfd": rng.permutation(60), "PSA": rng.integers(2, 30, 60)}
    return cutline.read(pd.DataFrame({name: numbers.get(name, rng.choice(["Yes", "No"], 60)) for name in names}))


@pytest.mark.parametrize("number", ["No", "#", "Lfd"])
@pytest.mark.parametrize("other", ["Smoker", "Diabetes", "Smoking status", "Test result"])
def test_the_guess_passes_over_running_numbers_and_traits(number, other):
    cases = guessed_study(sheet(number, other, "PSA", "Biopsy result"), TableLayout()).cases
    assert (cases.selection.outcome.column, cases.score.column) == ("Biopsy result", "PSA")


@pytest.mark.parametrize("outcomes", [("Died", "Relapse"), ("Diabetes", "Stroke")])
def test_two_possible_outcomes_are_asked_about(outcomes):
    study = guessed_study(sheet("Smoker", *outcomes, "PSA"), TableLayout())
    with pytest.raises(Question, match="could be the outcome") as raised:
        study.cases_of("PSA")
    chosen = [
        with_answer(study, answer.settings, "PSA").cases.selection.outcome.column for answer in raised.value.answers
    ]
    assert tuple(chosen) == outcomes


def first_question(study):
    with pytest.raises(Question) as raised:
        study.cases_of(study.score.column)
    return raised.value


@pytest.mark.parametrize("beside", ["Lfd", "No", "Patient ID", "Sex"])
@pytest.mark.parametrize("methods", [("PCR", "Rapid test"), ("Rapid test", "PCR")])
def test_of_two_methods_in_words_the_one_that_is_not_the_outcome_is_the_score(beside, methods):
    rng = np.random.default_rng(8)
    others = {
        "Lfd": rng.permutation(60),
        "No": range(60),
        "Patient ID": rng.integers(10**6, 10**7, 60),
        "Sex": rng.choice(["F", "M"], 60),
    }
    frame = pd.DataFrame(
        {beside: others[beside]} | {name: rng.choice(["Positive", "Negative"], 60) for name in methods}
    )
    study = guessed_study(cutline.read(frame), TableLayout())

    outcome = next(answer for answer in first_question(study).answers if answer.words == "“PCR”")
    study = with_score_apart(with_answer(study, outcome.settings, study.score.column))
    (order,) = first_question(study).answers
    study = with_answer(study, order.settings, study.score.column)

    assert (study.score.column, study.score.order) == ("Rapid test", ("Negative", "Positive"))
    assert (
        study.counts.matrix(cutline.Rule.cutoff(2)).tp
        == ((frame["PCR"] == "Positive") & (frame["Rapid test"] == "Positive")).sum()
    )
