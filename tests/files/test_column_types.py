"""Durations, time zones and ordered factors, in each format that has them. All data are synthetic."""

import io
import time
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest

from cutline.cells.dates import as_date, read_days
from cutline.files.file_formats import DataFile
from cutline.study.opening import read

from .builders import FRAME, ods
from .common import OUTCOMES, saved

# Saved by R itself. `zoned` (Europe/Berlin) and `local` (no zone) are Berlin's midnights from 1 January 2024.
FROM_R = Path(__file__).with_name("synthetic.rds")
DAYS = [0.125, 1.5, 30, 371, 2, 7]
STAYS = FRAME.assign(stay=pd.to_timedelta(DAYS, "D"))
LEVELS = ("low", "mid", "high")
GRADES = ["low", "mid", "high", "low", "high", "mid"]


def parquet(frame):
    return DataFile("a.parquet", frame.to_parquet())


def excel(_):
    book = openpyxl.Workbook()
    book.active.append(["outcome", "stay"])
    for days in DAYS:
        book.active.append([1, timedelta(days)])
    book.save(file := io.BytesIO())
    return DataFile("a.xlsx", file.getvalue())


def open_document(_):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    stay = '<table:table-cell office:value-type="time" office:time-value="PT{:02.0f}H00M00S"/>'
    rows = [cell.format("outcome") + cell.format("stay"), *(cell.format(1) + stay.format(24 * days) for days in DAYS)]
    return DataFile("a.ods", ods("".join(f"<table:table-row>{row}</table:table-row>" for row in rows)))


def statistical(write, name, shown, ticks=86_400):
    def make(folder):
        write(FRAME.assign(stay=np.multiply(DAYS, ticks)), folder / name, variable_format={"stay": shown})
        return folder / name

    return make


DURATIONS = {
    "pandas": lambda _: STAYS,
    "objects": lambda _: STAYS.astype({"stay": object}),
    "Polars": lambda _: pl.from_pandas(STAYS),
    "Parquet": lambda _: parquet(STAYS),
    "Parquet in seconds": lambda _: parquet(STAYS.astype({"stay": "timedelta64[s]"})),
    "Excel": excel,
    "ODS": open_document,
    "SPSS": statistical(pyreadstat.write_sav, "a.sav", "DTIME11"),
    "Stata": statistical(pyreadstat.write_dta, "a.dta", "%tcHH:MM:SS", 86_400_000),
    "SAS": statistical(pyreadstat.write_xport, "a.xpt", "TIME8."),
}


@pytest.mark.parametrize("kind", DURATIONS)
def test_a_duration_is_read_in_days(kind, tmp_path):
    table = read(DURATIONS[kind](tmp_path))
    assert list(map(float, table.column("stay").to_pylist())) == DAYS
    assert table.unit_hint("stay") == "days"


def test_rs_durations_keep_a_unit_that_a_horizon_is_given_in():
    table = read(FROM_R)
    assert table.column("weeks").to_pylist() == [1, 2, None, 4, 5, 0.5]
    assert table.column("secs").to_pylist() == [1, 2, 3, 4, 5, 6]
    assert table.unit_hint("weeks") == "weeks" and table.unit_hint("secs") == "days"


def test_a_time_of_day_is_no_duration(tmp_path):
    pyreadstat.write_sav(FRAME.assign(clock=3600), path := tmp_path / "a.sav", variable_format={"clock": "TIME8"})
    for table in (read(path), read(FROM_R)):
        assert table.column("clock")[0].as_py() == "01:00:00"


def test_a_sheets_durations_are_downloaded_as_it_shows_them():
    assert saved(read(excel(None)))["stay"].to_pylist()[:2] == ["03:00:00", "36:00:00"]


def first_day(table, column):
    return as_date(read_days(table, column)[0])


def test_a_time_is_on_the_day_of_its_own_zone():
    frame = FRAME.assign(zoned=pd.Timestamp("2024-01-01", tz="Europe/Berlin"))
    for data in (FROM_R, frame, pl.from_pandas(frame), parquet(frame)):
        assert first_day(read(data), "zoned") == date(2024, 1, 1)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be set on Windows")
@pytest.mark.parametrize(("zone", "day"), [("CET-1", date(2024, 1, 1)), ("UTC0", date(2023, 12, 31))])
def test_an_r_time_with_no_zone_is_on_the_day_that_r_would_show(zone, day, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        table = read(FROM_R)
    time.tzset()
    assert first_day(table, "local") == day


def test_rs_compact_vectors_are_read_as_r_prints_them():
    cells = read(FROM_R).cells.to_pydict()
    assert cells["down"] == [6, 5, 4, 3, 2, 1]
    assert cells["text2"] == ["0.1", "1e+05", None, "0.333333333333333", "2", "3"]


def test_an_ordered_factor_keeps_its_order():
    frame = FRAME.assign(grade=pd.Categorical(GRADES, LEVELS, ordered=True))
    enum = pl.DataFrame({"outcome": OUTCOMES, "grade": pl.Series(GRADES, dtype=pl.Enum(LEVELS))})
    for data in (FROM_R, frame, parquet(frame), enum):
        assert read(data).orders == {"grade": LEVELS}


@pytest.mark.parametrize(
    ("levels", "ordered"),
    [(LEVELS, False), (("low", "high", "Unknown"), True), (("low", "high", "No answer"), True), ((0, 10, 25), True)],
)
def test_other_factors_give_no_order(levels, ordered):
    assert not read(FRAME.assign(grade=pd.Categorical(levels * 2, levels, ordered=ordered))).orders
