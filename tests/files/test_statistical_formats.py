"""R, SPSS, Stata, SAS and data frames: what they hold beside plain numbers."""

import gzip
import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest
import rdata

import cutline
from cutline import InputError
from cutline.files import file_formats
from cutline.files.file_formats import DataFile
from cutline.study.opening import read
from cutline.tables import size_limits
from cutline.tables.table import TableLayout

from .builders import FRAME
from .common import OUTCOMES, SCORES, cases, saved

# Synthetic, saved by R itself: the data frames `ages` and `study`, and two functions, one with an unused argument.
WORKSPACE = Path(__file__).with_name("synthetic.RData")


def test_an_r_workspace_offers_its_data_frames():
    study = cutline.load(WORKSPACE, "outcome", "score")
    table = study.table
    assert cases(study) == (OUTCOMES, SCORES) and (table.sheets, table.sheet) == (("ages", "study"), "study")
    assert table.columns == ["outcome", "score", "id", "flag", "site", "day", "z", "grade"]
    assert table.cells.select(["site", "day", "grade"]).slice(0, 3).to_pydict() == {
        "site": ["Genève", "Zürich", None],
        "day": ["2024-02-28", "2024-02-29", "2024-03-01"],
        "grade": [1, 2, None],
    }
    assert table.labels["grade"] == {"1": "low", "2": "high"} and saved(table)["grade"][2].as_py() == 9
    assert read(WORKSPACE, TableLayout("ages")).columns == ["age", "weight"]


def test_an_rds_must_hold_a_data_frame_within_the_limits(tmp_path, monkeypatch):
    rdata.write_rds(path := tmp_path / "a.rds", np.arange(3.0))
    with pytest.raises(InputError, match="no data frame"):
        read(path)
    monkeypatch.setitem(size_limits.LIMITS, "MB unpacked", 1)
    with pytest.raises(InputError, match="unpacked"):
        read(DataFile("a.rds", gzip.compress(bytes(3_000_000))))


@pytest.mark.parametrize("note", ["short", "a longer note", "x" * 255, "x" * 256, "x" * 504, "x" * 505, "x" * 900])
def test_spss_weight_by_is_found_after_text_of_any_width(note, tmp_path):
    frame = FRAME.assign(note=note, people=2, last=1)
    pyreadstat.write_sav(
        frame, path := tmp_path / "a.sav", column_labels={"score": "Risk"}, missing_ranges={"score": [9]}
    )
    assert read(path).weight is None
    data = path.read_bytes()
    slots = int.from_bytes(data[68:72], "little")
    assert read(DataFile("a.sav", data[:76] + (slots - 1).to_bytes(4, "little") + data[80:])).weight == "people"


def test_spss_codes_and_long_durations_are_kept_for_download(tmp_path):
    frame = pd.DataFrame({"score": [1, 999, np.nan], "stay": [93_600, 60, np.nan]})
    pyreadstat.write_sav(
        frame, path := tmp_path / "a.sav", missing_ranges={"score": [999]}, variable_format={"stay": "DTIME11"}
    )
    table = read(path)
    assert table.cells["score"].to_pylist() == [1, None, None]
    assert saved(table).to_pydict() == {"score": [1, 999, None], "stay": ["26:00:00", "00:01:00", None]}


def test_statas_missing_letters_are_kept_for_download(tmp_path):
    frame = pd.DataFrame({"outcome": [0, 1, 1], "score": [0.5, "a", np.nan]})
    pyreadstat.write_dta(frame, path := tmp_path / "a.dta", missing_user_values={"score": ["a"]})
    assert read(path).cells["score"].to_pylist() == [0.5, None, None]
    assert saved(read(path))["score"].to_pylist() == ["0.5", ".a", None]


@pytest.mark.parametrize("ending", ["xpt", "sav", "dta"])
@pytest.mark.parametrize("odd", [b"\xe8", b"\x81"])
def test_a_word_in_another_encoding_spoils_no_file(ending, odd, tmp_path):
    write = getattr(pyreadstat, f"write_{ending.replace('xpt', 'xport')}")
    write(FRAME.assign(town="GenXve"), path := tmp_path / f"a.{ending}")
    path.write_bytes(path.read_bytes().replace(b"GenXve", b"Gen" + odd + b"ve"))
    assert cases(cutline.load(path, "outcome", "score")) == (OUTCOMES, SCORES)


def test_a_date_that_no_calendar_has_spoils_no_file(tmp_path):
    pyreadstat.write_sav(FRAME.assign(seen=1e15), path := tmp_path / "a.sav", variable_format={"seen": "DATE11"})
    assert cases(cutline.load(path, "outcome", "score")) == (OUTCOMES, SCORES)


def test_odd_columns_spoil_no_parquet_file(tmp_path):
    table = pa.table(FRAME).append_column("id", pa.array([uuid.UUID(int=255).bytes] * 6, pa.uuid()))
    table = table.append_column("image", pa.array([b"\xff\0"] * 6))
    table = table.append_column("broken", pa.array([b"Gen\xe8ve"] * 6).view(pa.string()))
    table = table.append_column("zoned", pa.array([0] * 6, pa.timestamp("s", "Nowhere/Land")))
    pyarrow.parquet.write_table(table, path := tmp_path / "a.parquet")
    study = cutline.load(path, "outcome", "score")
    assert cases(study) == (OUTCOMES, SCORES) and study.table.cells["id"][0].as_py() == str(uuid.UUID(int=255))


@pytest.mark.parametrize(
    "column",
    [
        [1j] * 6,
        [b"\xff"] * 6,
        pd.Series(["\ud800"] * 6, dtype=object),
        [10**30] * 6,
        [np.zeros(2)] * 6,
        pd.arrays.SparseArray([0.0] * 6),
        np.ones(6, np.longdouble),
        np.ones(6, np.float16),
        np.ones(6, ">f8"),
    ],
)
def test_odd_columns_spoil_no_data_frame(column):
    assert cases(cutline.load(FRAME.assign(odd=column), "outcome", "score")) == (OUTCOMES, SCORES)


def test_a_lack_of_memory_is_not_called_damage(monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(file_formats, "read_parquet", exhausted)
    with pytest.raises(MemoryError):
        read(DataFile("a.parquet", b""))
