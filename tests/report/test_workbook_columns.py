"""A workbook keeps each number whole, and shows it to as many places as a page does."""

import io
import math
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from xlsxwriter import Workbook

import cutline
from cutline import words
from cutline.analyses.performance.every_cutoff import every_cutoff
from cutline.document.blocks import Grid, Row
from cutline.document.table_cells import number
from cutline.report.workbook_columns import sheet_columns
from cutline.report.workbook_sheet import NumberSheet

STYLES = [words.percent, words.whole, words.tenths, words.points, words.fixed, words.ratio, words.three, words.p_value]


def numbers_by_format(style, *values):
    ((_, column),) = sheet_columns(Grid("", ["x"], [Row([number(value, style)]) for value in values]))
    return column.numbers


def as_excel_shows(value, excel_format):
    places = excel_format.partition(".")[2].count("0")
    return format(value, f".{places}%" if excel_format.endswith("%") else f",.{places}f")


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("value", [0.0123, 0.4321, 0.9])
def test_a_number_looks_as_it_does_on_the_page(style, value):
    ((excel_format, numbers),) = numbers_by_format(style, value).items()
    assert as_excel_shows(numbers[0], excel_format) == style(value)


def test_a_tiny_p_value_and_an_exact_score_keep_their_digits():
    assert numbers_by_format(words.p_value, 3e-7, 0.5) == {"0.0E+00": {0: 3e-7}, "#,##0.000": {1: 0.5}}
    assert numbers_by_format(words.exact, 0.123456) == {"General": {0: 0.123456}}


def test_a_table_that_is_held_by_columns_gives_what_its_rows_do():
    rng = np.random.default_rng(0)
    outcome = rng.integers(2, size=80)
    grid = every_cutoff(cutline.load({"y": outcome, "x": rng.normal(2 * outcome)}, "y", "x")).blocks[0]
    assert list(sheet_columns(grid)) == list(sheet_columns(replace(grid, rows=list(grid.rows))))


def test_numbers_and_texts_keep_their_places_in_a_sheet():
    output = io.BytesIO()
    with Workbook(output, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet("a", NumberSheet)
        percent = book.add_format({"num_format": "0.0%"})
        sheet.write_numbers(1, 2, {0: 0.1 + 0.2, 1: math.inf, 3: -1e-300}, percent)
        sheet.write_numbers(1, 0, {0: 7.0}, percent)
        sheet.write_string(1, 1, "=1+1")
        sheet.write_string(4, 3, "last")
    sheet = openpyxl.load_workbook(output, read_only=True, data_only=True)["a"]
    cells = {cell.coordinate: cell.value for row in sheet.iter_rows() for cell in row if cell.value is not None}
    assert cells == {"A2": 7, "B2": "=1+1", "C2": 0.1 + 0.2, "C3": "#DIV/0!", "C5": -1e-300, "D5": "last"}
    assert sheet["C5"].number_format == "0.0%"
