"""Cells as scores and as outcomes."""

import math

import pytest

import cutline
from cutline import InputError
from cutline.cells.numerals import DecimalQuestion
from cutline.cells.outcome_cells import OutcomeQuestion
from cutline.cells.score_cells import OrderQuestion
from cutline.sections.cautions import data_cautions, limit_notes

from .common import cases, left_out, load, with_outcomes, with_scores


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.5", "2,000", "12"], [1234.5, 2000, 12]),
        (["1.234,5", "2.000", "12"], [1234.5, 2000, 12]),
        (["0,5", "1,234"], [0.5, 1.234]),
        (["0.5", "1.234"], [0.5, 1.234]),
        (["0,5", "0.7"], [0.5, 0.7]),
        (["1 234,5", "1\u202f000", "1'250.5"], [1234.5, 1000, 1250.5]),
        (["1,234,567", "12,34,567.5"], [1234567, 1234567.5]),
        (["5%", "12,5 %", "0", "40"], [5, 12.5, 0, 40]),
        (["'0.5", '="0.25"', "\xa03 "], [0.5, 0.25, 3]),
        (["−1.5", "+2", "1,5E-3", ".5"], [-1.5, 2, 0.0015, 0.5]),
        (["\uff11\uff12.5", "3"], [12.5, 3]),
        (["0.30000000000000004", "0.3 "], [0.1 + 0.2, 0.3]),
        (["2.5 H", "0.1L", "7 (HH)", "3 ↑", "1"], [2.5, 0.1, 7, 3, 1]),
        (["3.41 ng/mL", "12ng/ml", "90 ng/mL H", "≤1 ng/mL"], [3.41, 12, 90, 1]),
        (["<0.01", "0.5 ng/mL", "2 ng/mL"], [math.nextafter(0.01, 0), 0.5, 2]),
        (["21 kg/m2", "30.5 kg/m2"], [21, 30.5]),
        (["0,30000000000000004", "-1,5", "1,250", "7"], [0.1 + 0.2, -1.5, 1.25, 7]),
        (["<0,01", "> 5000", "≤2", ">=7"], [math.nextafter(0.01, 0), math.nextafter(5000, 1e9), 2, 7]),
    ],
)
def test_numbers_as_people_write_them(cells, numbers):
    assert cases(load(with_scores(*cells)))[1] == numbers


@pytest.mark.parametrize("text", ["10³", "1-2", "1.2.3", "12 34", "2024-01-02", "3 mg", "1.5 L", "0x10"])
def test_what_only_looks_like_a_number_is_named_by_row(text):
    assert left_out(load(with_scores(1, 2, text, 4))) == {"score is text": [4]}


@pytest.mark.parametrize(
    "cells", [["1,500", "120"], ["1.500", "120"], ["1,500", "0,5", "0.25"], ["1,500", "2.5"], ["1.500", "0,85"]]
)
def test_three_digits_after_a_mark_are_a_question(cells):
    with pytest.raises(DecimalQuestion, match="row 2"):
        load(with_scores(*cells))
    assert {cases(load(with_scores(*cells), decimal=mark))[1][0] for mark in ("point", "comma")} == {1.5, 1500}


def test_between_commas_a_point_is_a_decimal_point():
    assert cases(load(with_scores("1.500", "120", delimiter=",")))[1] == [1.5, 120]


def test_shares_among_percentages_are_refused():
    with pytest.raises(InputError, match="row 3"):
        load(with_scores("5%", "0.2"))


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
    "cells", [("0", "1"), ("-1", "1"), ("0.0", "1,00"), ("False", "TRUE"), (" no", "Yes "), ("NEG", "pos"), ("-", "+")]
)
def test_usual_pairs_need_no_question(cells):
    assert cases(load(with_outcomes(*cells, *map(str.upper, cells))))[0] == [False, True] * 2


@pytest.mark.parametrize(
    "cells", [("1", "2"), ("Good", "Poor"), ("None", "Stroke"), ("0", "1", "unknown"), ("-1", "0", "1")]
)
def test_other_outcomes_are_a_question(cells):
    with pytest.raises(OutcomeQuestion) as question:
        load(with_outcomes(*cells, *cells))
    assert question.value.values == list(cells)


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


def test_a_count_stands_for_rows():
    study = load("outcome,score,n\n0,1,30\n1,2,5\n1,3,0\n0,NA,4\n1,4,\n", count="n")
    assert (study.counts.total, study.counts.events, study.cases.excluded) == (35, 5, 4)
    assert left_out(study) == {"count is zero": [4], "score is missing": [5], "count is missing": [6]}


@pytest.mark.parametrize("count", ["1.5", "-1", "many", "<5", "inf", "1e300"])
def test_a_count_must_be_whole(count):
    with pytest.raises(InputError, match="count"):
        load(f"outcome,score,n\n0,1,3\n1,2,{count}\n1,3,2\n0,2,4\n", count="n")


def test_a_subset_ignores_what_is_wrong_outside_it():
    content = "outcome,score,site\n0,1,A\n1,2,a \nunknown,3,B\n1,4,C\n"
    assert left_out(load(content, where={"Site": ["A", "C"]})) == {"outside the subset": [4]}
    with pytest.raises(InputError, match="no value “D”"):
        load(content, where={"site": "D"})


def test_only_a_possible_probability_can_be_one():
    assert load(with_scores("0.1", "0.9")).cases.risk_scale is None
    assert [
        load(with_scores(*cells), probability=True).cases.risk_scale
        for cells in (["0.1", "1"], ["0.1%", "0.9%"], [5, 60])
    ] == [1, 100, 100]
    with pytest.raises(InputError, match="not a probability"):
        load(with_scores(-1, 0.5), probability=True)


def test_the_decimal_mark_holds_for_counts_too():
    assert load("outcome,score,n\n1,2,1.000\n0,1,300\n", count="n", decimal="comma").counts.total == 1300


@pytest.mark.parametrize(
    ("cell", "rule"), [("≤1", cutline.Rule.cutoff(1)), ("≥1", cutline.Rule.cutoff(1, strict=True))]
)
def test_a_limit_that_includes_the_cutoff_is_a_guess(cell, rule):
    found = load(with_scores(cell, 0.5, 3)).cases
    assert limit_notes(found, rule)[-1].tone == "caution"
    assert limit_notes(found, cutline.Rule.cutoff(1, not rule.strict_positive))[-1].tone == "plain"


def test_a_chosen_rule_names_the_limit_and_not_its_stand_in():
    study = load("outcome,score,n\n0,<0.01,60\n1,<0.01,1\n0,1,1\n1,>5,60\n", count="n")
    goals = ("assured-specificity=0.5", "assured-sensitivity=0.5", "sensitivity=1")
    assert [study.names.calls(study.choice(goal).rule)[1] for goal in goals] == ["≥ 0.01", "> 5", "≥ 0"]


def cautions(study):
    return " ".join(note.text for note in data_cautions(study))


def test_a_dash_can_be_a_result_and_a_gap_never_is():
    content = with_scores("-", "1+", "-", "2+", "", "NA")
    study = load(content, order=["-", "1+", "2+"])
    assert cases(study)[1] == [1, 2, 1, 3] and left_out(study) == {"score is missing": [6, 7]}
    for order in ([], ["1+", "2+"]):
        with pytest.raises(OrderQuestion) as question:
            load(content, order=order)
        assert "-" in question.value.words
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


@pytest.mark.parametrize(("cell", "warned"), [("trace", True), ("3 mg", True), ("clotted", False)])
def test_results_lost_as_text_are_pointed_out(cell, warned):
    assert ("biases" in cautions(load(with_scores(1, 2, cell, 4)))) == warned


def test_mixed_units_are_not_ranked_together():
    with pytest.raises(InputError, match="holds"):
        load(with_scores("1 ng/mL", "2 ng/mL", "900 pg/mL"))


def test_a_limit_that_most_results_pass_is_pointed_out():
    assert "“>35”" in cautions(load(with_scores(120.5, 450, 800, ">35.000")))
    assert not cautions(load(with_scores("<0.1", "<0.01", 0.05, 0.5, 3, 9)))


@pytest.mark.parametrize("name", ["USUBJID", "PatID", "Patient No.", "Participant"])
def test_a_patients_identifier_is_checked_before_a_samples(name):
    assert load(f"sample_id,{name},outcome,score\n1,a,0,1\n2,b,1,2\n3,a,0,3\n").counts.patients == 2


def test_an_unknown_decimal_mark_is_refused():
    with pytest.raises(InputError, match="“point” or “comma”"):
        load(with_scores("1.200", 3), decimal=",")


@pytest.mark.parametrize("name", ["pT", "hospital_no"])
def test_a_stage_or_a_site_is_no_identifier(name):
    assert not cautions(load(f"study_id,{name},outcome,score\n1,2,0,1\n2,2,1,2\n"))


def test_an_accent_is_the_same_however_it_is_encoded():
    assert cases(load(with_outcomes("décès", "vivant", "de\u0301ce\u0300s"), event="décès"))[0] == [True, False, True]
