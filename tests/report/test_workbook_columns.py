"""A workbook shows each number to as many places as a page does."""

import pytest

from cutline import words
from cutline.report.workbook_columns import amount

STYLES = [words.percent, words.whole, words.tenths, words.points, words.fixed, words.ratio, words.three, words.p_value]


def as_excel_shows(number):
    places = number.format.partition(".")[2].count("0")
    return format(number.value, f".{places}%" if number.format.endswith("%") else f",.{places}f")


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("value", [0.0123, 0.4321, 0.9])
def test_a_number_looks_as_it_does_on_the_page(style, value):
    assert as_excel_shows(amount(value, style)) == style(value)


def test_a_tiny_p_value_and_an_exact_score_keep_their_digits():
    assert amount(3e-7, words.p_value) == (3e-7, "0.0E+00")
    assert amount(0.123456, words.exact) == (0.123456, "General")
