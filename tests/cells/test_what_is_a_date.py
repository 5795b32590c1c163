"""Which columns are taken for dates. All data are synthetic."""

from datetime import date

import pandas as pd
import pytest

from cutline.cells.dates import as_date, holds_dates, read_days
from cutline.study.opening import read


def column_of(cells, name="when"):
    return read(pd.DataFrame({name: cells}))


@pytest.mark.parametrize(
    "labels",
    [
        ["Outpatient 2020", "Outpatient 2021"],
        ["Marburg 2020", "Augsburg 2021"],
        ["General 2020", "Decline 2020"],
        ["Set 2020", "Set 2021"],
        ["In 2020", "Out 2020", "Out 2021"],
        ["2010-11", "2011-12"],
    ],
)
def test_a_label_with_a_year_is_no_date(labels):
    assert not holds_dates(column_of(labels), "when")


@pytest.mark.parametrize("cell", ["Sept 2020", "September 2020", "1 set 2020", "1 de septiembre de 2020", "2020-09"])
def test_a_months_name_still_makes_a_date(cell):
    table = column_of([cell])
    assert holds_dates(table, "when") and as_date(read_days(table, "when")[0]) == date(2020, 9, 1)


@pytest.mark.parametrize(
    ("name", "cells"),
    [("Visit date", [45366, 45367.75]), ("OPDatum", ["45366", "45367,75"]), ("when", ["45366", "2024-03-16"])],
)
def test_excels_serial_numbers_are_dates(name, cells):
    table = column_of(cells, name)
    assert holds_dates(table, name)
    assert list(map(as_date, read_days(table, name))) == [date(2024, 3, 15), date(2024, 3, 16)]


def test_other_large_numbers_are_no_dates():
    assert not holds_dates(column_of([45366, 41000], "platelets"), "platelets")
    assert not holds_dates(column_of([21915, 22000], "date"), "date", expected=True)  # days since 1960, or since 1900
