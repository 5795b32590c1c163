"""Dates, and filters by a range of numbers or dates. The data are synthetic."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.cells.dates import as_date, holds_dates, read_days
from cutline.cells.questions import Question
from cutline.files.file_formats import File
from cutline.files.typed_columns import from_frame
from cutline.metrics import InputError


def dates(cells, order=None):
    table = from_frame(pd.DataFrame({"when": cells}))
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


def study(cells, **options):
    lines = [f"{place % 2};{place + 0.5};{cell}" for place, cell in enumerate(cells)]
    return cutline.load(File("a.csv", "\n".join(["outcome;score;x", *lines]).encode()), "outcome", "score", **options)


def kept(cells, *where, **options):
    return [cell for cell, used in zip(cells, study(cells, where=where, **options).cases.used, strict=True) if used]


def test_a_range_reads_cells_as_scores_are_read():
    cells = ["<0,01", "0,5", "2,5", "10", "", "9,5", ">90", "2,50"]
    assert kept(cells, "x>=2.5", "x < 10") == ["2,5", "9,5", "2,50"]
    assert kept(cells, "x≤0,5") == ["<0,01", "0,5"]
    assert kept(cells, "x=>90", "x=10") == ["10", ">90"]
    with pytest.raises(InputError, match="either side"):
        kept(cells, "x>0.005")
    with pytest.raises(InputError, match="holds numbers"):
        kept(cells, "x>1,000")
    with pytest.raises(InputError, match="holds words"):
        kept(["a", "b"] * 3, "x>1")


def test_a_code_does_not_slip_into_a_range():
    ages = [*range(40, 60), 999, 999]
    assert kept(ages, "x<50") == ages[:10]
    with pytest.raises(Question, match="999") as asked:
        kept(ages, "x>=50")
    assert [kept(ages, "x>=50", **answer.settings) for answer in asked.value.answers] == [ages[10:20], ages[10:]]
    with pytest.raises(Question, match="999"):
        study(ages, validate_where="x<50")


def test_a_range_of_dates_takes_in_the_whole_of_its_last_day():
    cells = ["30/01/2024 08:00", "31/01/2024 23:59", "01/02/2024 00:00", "02/02/2024 09:00"]
    assert kept(cells, "x<=2024-01-31") == cells[:2]
    assert study(cells, validate_where="x>=2024-02-01").counts.total == 2
    with pytest.raises(InputError, match="holds dates"):
        kept(cells, "x<=01/02/2024")
