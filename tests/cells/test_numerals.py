"""Numbers as people write them."""

import math

import pytest

from cutline import InputError
from cutline.cells.numerals import DecimalQuestion
from tests.files.common import cases, left_out, load, with_scores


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


def test_mixed_units_are_not_ranked_together():
    with pytest.raises(InputError, match="holds"):
        load(with_scores("1 ng/mL", "2 ng/mL", "900 pg/mL"))


def test_an_unknown_decimal_mark_is_refused():
    with pytest.raises(InputError, match="“point” or “comma”"):
        load(with_scores("1.200", 3), decimal=",")


def test_the_decimal_mark_holds_for_counts_too():
    assert load("outcome,score,n\n1,2,1.000\n0,1,300\n", count="n", decimal="comma").counts.total == 1300
