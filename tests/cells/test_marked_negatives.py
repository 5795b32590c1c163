"""Negative numbers that are written as in accounts: (0.5) or 0.5-."""

import pytest

from cutline.cells.questions import Question
from cutline.cells.score_cells import OrderQuestion
from cutline.handover.portable_columns import NumberColumn
from tests.files.common import cases, left_out, load, with_scores


@pytest.mark.parametrize(
    ("cell", "value"),
    [("(0.5)", -0.5), ("0.5-", -0.5), ("( 1,234.5 )", -1234.5), ("0,25 −", -0.25), ("(.5)", -0.5), ("(7%)", -7)],
)
def test_the_user_says_whether_a_marked_number_is_negative(cell, value):
    content = with_scores(2, 3, cell, 4, -2.5)
    with pytest.raises(Question, match="row 4") as asked:
        load(content)
    as_negative, as_no_result = asked.value.answers
    assert cases(load(content, **as_negative.settings))[1] == [2, 3, value, 4, -2.5]
    assert left_out(load(content, **as_no_result.settings)) == {"score is text": [4]}


def test_a_column_may_be_mostly_negative():
    assert cases(load(with_scores("(1.5)", "(2)", "(3)", 1), negatives="read"))[1] == [-1.5, -2, -3, 1]


@pytest.mark.parametrize("cell", ["1-2", "(0.5", "(-0.5)", "0.5--", "(1.2.3)", "2 (3)", "(<1)"])
def test_other_marks_are_still_text(cell):
    assert left_out(load(with_scores(2, 3, cell, 4, 5), negatives="read")) == {"score is text": [4]}


def test_grades_with_a_plus_and_a_minus_are_put_in_order():
    with pytest.raises(OrderQuestion, match="4-"):
        load(with_scores(3, "4-", 4, "4+", 5, 3))


def test_a_formula_passes_the_answer_to_its_columns():
    content = "outcome,score,change\n0,1,(1.5)\n1,2,3\n0,3,2-\n1,4,1\n"
    study = load(content, score="twice", formula="twice = 2 * change", negatives="read")
    assert cases(study)[1] == [-3, 6, -4, 2]


def test_a_rule_that_was_handed_over_reads_them_only_if_its_study_did():
    table = load(with_scores(2, 3, "(0.5)"), negatives="omit").table
    assert NumberColumn("score", marked_negatives=True).values(table).tolist() == [2, 3, -0.5]
    assert str(NumberColumn("score").values(table)[2]) == "nan"
