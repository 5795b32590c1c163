"""Workbooks, typed formats and the limits."""

import io
import zipfile
from contextlib import nullcontext

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest
import rdata

import cutline
from cutline import InputError
from cutline.analyses.data.cautions import data_cautions
from cutline.files.file_formats import DataFile
from cutline.study.opening import guessed_study, read
from cutline.tables import size_limits
from cutline.tables.table import TableLayout

from .builders import FRAME, workbook
from .common import CLEAN, OUTCOMES, SCORES, cases, left_out, load

WRITERS = {
    "xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=2, startcol=1),
    "ods": lambda frame, path: frame.to_excel(path, index=False, startrow=2, startcol=1),
    "parquet": lambda frame, path: frame.astype({"outcome": bool, "score": "float32"}).to_parquet(path),
    "sav": pyreadstat.write_sav,
    "dta": lambda frame, path: frame.astype({"score": "float32"}).to_stata(path, write_index=False),
    "rds": lambda frame, path: rdata.write_rds(path, frame),
    "xpt": pyreadstat.write_xport,
}


@pytest.mark.parametrize("ending", WRITERS)
def test_each_format_gives_the_clean_cases(ending, tmp_path):
    WRITERS[ending](FRAME, path := tmp_path / f"data.{ending}")
    study = cutline.load(path, "outcome", "score")
    assert cases(study) == (OUTCOMES, SCORES)
    assert study.table.first_row == (4 if ending in ("xlsx", "ods") else 1)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(InputError):
        cutline.load(path, "outcome", "score")


def test_a_data_frame_with_categories_and_gaps():
    frame = pd.DataFrame({"outcome": pd.Categorical(["no", "yes", None, "yes"]), "score": [1, "2,5", 3, None]})
    assert cases(cutline.load(frame, "outcome", "score")) == ([False, True], [1, 2.5])


def test_value_labels_and_declared_missing_codes(tmp_path):
    frame = pd.DataFrame({"outcome": [1, 2, 2, 9, 1], "score": [1, 3, 99, 2, 2]})
    labels = {"outcome": {1: "Yes", 2: "No", 9: "Refused"}, "score": {1: "low", 2: "mid", 3: "high"}}
    pyreadstat.write_sav(
        frame, path := tmp_path / "a.sav", variable_value_labels=labels, missing_ranges={"outcome": [9], "score": [99]}
    )
    assert cases(cutline.load(path, "outcome", "score")) == ([True, False, True], [1, 3, 2])
    assert cutline.load(path, "outcome", "score", event=2).names.event == "outcome = No"


def test_the_sheet_with_data_is_found_and_another_can_be_chosen():
    rows = [["outcome", "score"], *zip(OUTCOMES, SCORES, strict=True)]
    data = workbook(Notes=[["Read me"], ["version", 2]], First=rows, Second=rows[:5])
    assert load(data).table.sheet == "First"
    assert load(data, sheet="second").counts.total == 4
    with pytest.raises(InputError, match="“Notes”, “First”, “Second”"):
        load(data, sheet="Third")


def test_a_sheets_own_numbers_are_never_read_as_thousands():
    study = load(workbook(A=[["outcome", "score"], [0, 1.234], [1, "0,5"], [True, None], [0, "<0,01"], [1, 0.1 + 0.2]]))
    assert cases(study)[1][:2] == [1.234, 0.5] and left_out(study) == {"score is missing": [4]}


@pytest.mark.parametrize(("unit", "limit"), [("MB", 1e-5), ("rows", 5), ("columns", 1), ("cells", 11)])
@pytest.mark.parametrize("ending", ["csv", *WRITERS])
def test_each_limit_holds_for_each_format(unit, limit, ending, tmp_path, monkeypatch):
    WRITERS.get(ending, lambda _, path: path.write_text(CLEAN))(FRAME, path := tmp_path / f"data.{ending}")
    monkeypatch.setitem(size_limits.LIMITS, unit, limit)
    with pytest.raises(InputError, match=f"{unit}, and the limit is"):
        read(path)


def test_small_files_that_unpack_to_too_much_are_refused(monkeypatch):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "outcome", "stray"
    book.save(saved)
    with pytest.raises(InputError, match="cells in a sheet"):
        load(saved.getvalue())

    monkeypatch.setitem(size_limits.LIMITS, "MB of unpacked sheets", 1)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", " " * 3_000_000)
    with pytest.raises(InputError, match="unpacked"):
        load(packed.getvalue())

    long_text = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["x" * 100_000])
    pyarrow.parquet.write_table(pa.table({"a": long_text, "b": long_text}), parquet := io.BytesIO())
    with pytest.raises(InputError, match="unpacked"):
        load(parquet.getvalue())


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("id,sex,age,died,troponin\n1,F,60,0,0.5\n2,M,71,1,2.5\n3,F,55,1,1.5\n4,M,48,0,0.1\n", ("died", "troponin")),
        ("pred_class,y_true,y_prob\n0,0,0.1\n1,1,0.8\n1,0,0.6\n", ("y_true", "y_prob")),
        ("grade,status\nlow,well\nlow,ill\nhigh,ill\nmid,well\n", ("status", "grade")),
    ],
)
def test_columns_are_suggested(content, columns):
    study = guessed_study(read(DataFile("a.csv", content.encode())), TableLayout())
    assert (study.analysis.selection.outcome.column, study.score.column) == columns


def test_a_table_with_no_number_says_so():
    with pytest.raises(InputError, match="no numeric column"):
        guessed_study(read(DataFile("a.csv", b"name,outcome\nfirst,yes\nsecond,no\nthird,no\n")), TableLayout())


def test_a_sheets_percent_format_is_not_mixed_with_typed_percentages():
    with pytest.raises(InputError, match="stores 10% as"):
        load(workbook(A=[["outcome", "score"], [0, "<5%"], [1, 0.1], [1, 1.5]]))


def test_a_labelled_code_in_a_score_is_asked_about_and_can_be_declared(tmp_path):
    frame = pd.DataFrame({"outcome": [0, 1, 0, 1], "score": [1, 4, 9, 3]})
    pyreadstat.write_sav(frame, path := tmp_path / "a.sav", variable_value_labels={"score": {9: "Not done"}})
    with pytest.raises(InputError, match="Not done"):
        cutline.load(path, "outcome", "score")
    assert cutline.load(path, "outcome", "score", missing="Not done").counts.total == 3


def test_columns_that_are_not_used_may_hold_anything():
    frame = FRAME.assign(band=pd.cut(FRAME.score, 2), tags=[[1]] * 6, mixed=pd.Categorical([1, "a"] * 3))
    assert cases(cutline.load(frame, "outcome", "score")) == (OUTCOMES, SCORES)


@pytest.mark.parametrize(
    ("code", "label", "asked"), [(5, "Not assessed", True), (9, "entfällt", True), (5, "extreme", False)]
)
def test_a_code_in_a_fully_labelled_scale_is_asked_about(code, label, asked, tmp_path):
    frame = pd.DataFrame({"outcome": [0, 1, 0, 1, 0], "score": [1, 4, 2, 3, code]})
    labels = {1: "none", 2: "mild", 3: "moderate", 4: "severe", code: label}
    pyreadstat.write_sav(frame, path := tmp_path / "a.sav", variable_value_labels={"score": labels})
    with pytest.raises(InputError, match=label) if asked else nullcontext():
        assert not data_cautions(cutline.load(path, "outcome", "score"))


def test_thousands_typed_as_text_in_a_sheet_are_a_question():
    with pytest.raises(InputError, match=r"“>35\.000” in row 3"):
        load(workbook(A=[["outcome", "score"], [0, 120], [1, ">35.000"], [1, 2400]]))
