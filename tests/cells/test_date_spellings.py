"""Dates, however they are written. The data are synthetic."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from cutline.cells.dates import as_date, holds_dates, read_days
from cutline.cells.questions import Question
from cutline.files.typed_columns import table_from_pandas
from cutline.metrics import InputError


def dates(cells, order=None):
    table = table_from_pandas(pd.DataFrame({"when": cells}))
    assert holds_dates(table, "when")
    return [None if np.isnan(day) else as_date(day) for day in read_days(table, "when", order)]


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-15", "2024-03-15T23:59:59.5+01:00", "2024/3/15 8:05", "15/03/2024", "3/15/24 11:30 PM"),
        *("15.03.2024", "15-Mar-24", "15MAR2024:08:00:00", "Friday, March 15th, 2024", "15. März 2024", 20240315),
        *(date(2024, 3, 15), pd.Timestamp("2024-03-15 23:30", tz="America/New_York")),
    ],
)
def test_a_date_is_read_however_it_is_written(cell):
    assert dates([cell, None]) == [date(2024, 3, 15), None]


def test_day_and_month_follow_the_column_or_are_asked_about():
    assert dates(["03/04/2024", "13/04/2024"], "month-first")[0] == date(2024, 4, 3)
    assert dates(["03/04/2024", "04/13/2024"])[0] == date(2024, 3, 4)
    with pytest.raises(Question, match="day first") as asked:
        dates(["03/04/2024", "05/05/2024"])
    found = [dates(["03/04/2024"], answer.settings["date_order"])[0] for answer in asked.value.answers]
    assert found == [date(2024, 4, 3), date(2024, 3, 4)]
    with pytest.raises(InputError, match="one way"):
        dates(["13/04/2024", "04/13/2024"])
    with pytest.raises(InputError, match="swapped"):
        dates([*(f"2024-0{month}-03" for month in range(1, 9)), "13/03/2024"])


def test_stand_ins_and_impossible_dates_are_no_dates():
    assert dates([*["2024-01-01"] * 4, "9999-12-31", "1900-01-01", "2023-02-29"])[4:] == [None] * 3
