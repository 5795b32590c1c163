"""Cautions about the data that do not stop the analysis."""

import pytest

from cutline.analyses.data.cautions import direction_caution
from tests.cases.asking import cautions
from tests.files.common import left_out, load, with_scores


@pytest.mark.parametrize(("cell", "warned"), [("trace", True), ("3 mg", True), ("clotted", False)])
def test_results_lost_as_text_are_pointed_out(cell, warned):
    assert ("biases" in cautions(load(with_scores(1, 2, cell, 4)))) == warned


def test_a_limit_that_most_results_pass_is_pointed_out():
    assert "“>35”" in cautions(load(with_scores(120.5, 450, 800, ">35.000")))
    assert not cautions(load(with_scores("<0.1", "<0.01", 0.05, 0.5, 3, 9)))


def test_a_failed_formula_has_its_own_reason():
    study = load("outcome,score\n0,1\n1,#DIV/0!\n0,#VALUE!\n#REF!,3\n1,4\n1,#N/A\n")
    assert left_out(study) == {
        "score is a failed formula": [3, 4],
        "score is missing": [7],
        "outcome is a failed formula": [5],
    }
    assert cautions(study).count("A formula failed") == 2


@pytest.mark.parametrize(("gaps", "warned"), [((20, 2), True), ((10, 12), False), ((3, 0), False)])
def test_scores_missing_mostly_in_one_class_are_pointed_out(gaps, warned):
    study = load("outcome,score,n\n1,2,50\n0,1,50\n1,,{}\n0,,{}\n".format(*gaps), count="n")
    assert ("20 of 70" in cautions(study)) == bool(cautions(study)) == warned


def test_below_chance_an_assumed_event_is_questioned_with_the_direction():
    text = direction_caution(load(with_scores(4, 1, 3, 2))).text
    assert text.endswith("Do lower values mean “outcome = 1”, or is “outcome = 0” really the event?")
