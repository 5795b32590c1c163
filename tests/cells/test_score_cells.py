"""Scores in words, and results beyond an assay's limits."""

import numpy as np
import pytest

import cutline
from cutline.analyses.data.cautions import limit_notes
from cutline.cells.column_guesses import suggest_columns
from cutline.cells.outcome_cells import OutcomeQuestion
from cutline.cells.score_cells import OrderQuestion
from tests.cases.asking import asked
from tests.files.common import cases, left_out, load, with_outcomes, with_scores


def test_a_cutoff_inside_a_limit_is_pointed_out():
    study = load(with_scores("<0.01", "<0.01", "0.01", "3", ">50"))
    for cutoff, inside in ((0.005, True), (0.01, False), (50, False), (51, True)):
        notes = limit_notes(study.cases, cutline.Rule.cutoff(cutoff))
        assert any(note.tone == "caution" for note in notes) == inside
    assert "2 results of “<0.01”" in notes[0].text


def test_words_take_the_users_order():
    content = with_scores("None", "severe", "Mild ", "mild", "NA")
    assert cases(load(content, order=["none", "mild", "severe"]))[1] == [1, 3, 2, 2]
    for order in ([], ["none", "mild"]):
        with pytest.raises(OrderQuestion, match="severe"):
            load(content, order=order)


@pytest.mark.parametrize(
    ("cell", "rule"), [("≤1", cutline.Rule.cutoff(1)), ("≥1", cutline.Rule.cutoff(1, strict=True))]
)
def test_a_limit_that_includes_the_cutoff_is_a_guess(cell, rule):
    selected = load(with_scores(cell, 0.5, 3)).cases
    assert limit_notes(selected, rule)[-1].tone == "caution"
    assert limit_notes(selected, cutline.Rule.cutoff(1, not rule.strict_positive))[-1].tone == "plain"


def test_a_chosen_rule_names_the_limit_and_not_its_stand_in():
    study = load("outcome,score,n\n0,<0.01,60\n1,<0.01,1\n0,1,1\n1,>5,60\n", count="n")
    goals = ("assured-specificity=0.5", "assured-sensitivity=0.5", "sensitivity=1")
    assert [study.names.calls(study.choice(goal).rule)[1] for goal in goals] == ["≥ 0.01", "> 5", "≥ 0"]


def test_a_dash_can_be_a_result_and_a_gap_never_is():
    content = with_scores("-", "1+", "-", "2+", "", "NA")
    study = load(content, order=["-", "1+", "2+"])
    assert cases(study)[1] == [1, 2, 1, 3] and left_out(study) == {"score is missing": [6, 7]}
    for order in ([], ["1+", "2+"]):
        with pytest.raises(OrderQuestion) as raised:
            load(content, order=order)
        assert "-" in raised.value.words
    assert cases(load(with_scores("-", "low", "high", "", "low"), order=["-", "low", "high"]))[1] == [1, 2, 3, 2]
    ticks = with_outcomes("x", "-", "", "-")
    assert cases(load(ticks, event="x", non_event="-"))[0] == [True, False, False]
    with pytest.raises(OutcomeQuestion, match="mean that there was no event"):
        load(ticks, event="x")
    regions = "outcome,score,site\n0,1,NA\n1,2,NA\n0,3,\n1,4,EU\n"
    assert cases(load(regions, where={"site": "NA"}))[1] == [1, 2]


def test_grades_among_numbers_are_a_question():
    with pytest.raises(OrderQuestion, match="4a"):
        load(with_scores(2, 3, 3, "4a", 5, 5))


@pytest.mark.parametrize("word", ["not detected", "Undetectable", "<LOD", "< LLOQ", "BLQ", "below detection limit"])
def test_an_undetectable_result_is_the_lowest_under_any_cutoff(word):
    study = load(with_scores(word, 0.5, word, 3, word, ">ULOQ", word)).with_rule(cutline.Rule.cutoff(0.001))
    assert cases(study)[1] == [0, 0.5, 0, 3, 0, np.nextafter(3, 4), 0]
    assert (study.matrix.tn, study.matrix.tp) == (4, 3)
    assert f"4 results of “{word}”" in limit_notes(study.cases, study.rule)[0].text
    assert suggest_columns(study.table).scores[0] == "score"


def test_the_lowest_lies_below_negative_scores_and_is_asked_about_in_a_cycle_threshold():
    assert cases(load(with_scores("BLQ", -2, 1)))[1][0] < -2
    content = with_scores("not detected", 20, 35).replace("score", "Ct value")
    assert cases(load(content, score="Ct value", **asked(content, score="Ct value").answers[1].settings))[1][0] > 35
