"""Cells as outcomes."""

import pytest
from pytest import approx

import cutline
from cutline import InputError
from cutline.cells.outcome_cells import OutcomeQuestion
from tests.cases.followed_patients import YEAR, followed, kaplan_meier, risk
from tests.files.common import cases, left_out, load, with_outcomes


@pytest.mark.parametrize(
    "cells", [("0", "1"), ("-1", "1"), ("0.0", "1,00"), ("False", "TRUE"), (" no", "Yes "), ("NEG", "pos"), ("-", "+")]
)
def test_usual_pairs_need_no_question(cells):
    assert cases(load(with_outcomes(*cells, *map(str.upper, cells))))[0] == [False, True] * 2


@pytest.mark.parametrize(
    "cells", [("1", "2"), ("Good", "Poor"), ("None", "Stroke"), ("0", "1", "unknown"), ("-1", "0", "1")]
)
def test_other_outcomes_are_a_question(cells):
    with pytest.raises(OutcomeQuestion) as raised:
        load(with_outcomes(*cells, *cells))
    assert raised.value.values == list(cells)


def test_each_of_several_outcomes_is_assigned():
    content = with_outcomes("MI", "None", "stroke", "lost", "None")
    study = load(content, event=["mi", "Stroke"], leave_out="lost")
    assert cases(study)[0] == [True, False, True, False]
    assert left_out(study) == {"outcome is one to leave out": [5]}
    for options, cause in (
        ({"event": "MI"}, "lost"),
        ({"event": "death"}, "no value"),
        ({"event": "MI", "leave_out": "MI"}, "two meanings"),
    ):
        with pytest.raises(InputError, match=cause):
            load(content, **options)


def test_a_misspelt_value_among_the_events_is_refused():
    with pytest.raises(InputError, match="no value “strok”"):
        load(with_outcomes("MI", "stroke", "MI", "stroke"), event=["MI", "strok"])


def test_an_accent_is_the_same_however_it_is_encoded():
    assert cases(load(with_outcomes("décès", "vivant", "de\u0301ce\u0300s"), event="décès"))[0] == [True, False, True]


@pytest.mark.parametrize("name", ["CNSR", "censorship", "is_censored", "OS.cens", "alive"])
def test_a_flag_that_may_mark_the_censored_is_asked_about(name):
    patients = followed()
    frame = patients.drop(columns="died").assign(**{name: 1 - patients.died})
    with pytest.raises(OutcomeQuestion, match="followed without the event"):
        cutline.load(frame, name, "score", **YEAR)
    assert risk(cutline.load(frame, name, "score", event=0, **YEAR)) == approx(kaplan_meier(patients))
