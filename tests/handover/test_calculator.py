"""The calculator, worked out by LibreOffice."""

import io
import os
import shutil
import subprocess
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest

import cutline
from cutline.handover.calculator import NO_CALL, calculator
from cutline.handover.portable_rule import MadeUpCase
from cutline.handover.rule_export import portable_rule, rule_file

from .made_up_studies import STUDIES, formula, own_calls, patients, trop

FRAME = patients(1)
LATER = patients(2).round(12)  # since a sheet keeps only 15 digits
PATIENTS_TRIED = 60
TYPED = {
    "nothing": ("second test", {}),
    "a band": ("second test", {"trop": 9, "sex": "female"}),
    "a second test": ("second test", {"trop": 9, "sex": "Female", "egfr": 70}),
    "a code": ("second test", {"trop": 999, "sex": "Male"}),
    "a limit": ("cutoff", {"trop": "< 12"}),
    "a percentage": ("percent", {"percent": "50%"}),
    "a date": ("periods", {"trop": 10, "seen": pd.Timestamp("2024-01-31")}),
    "a long edge": ("just over 0.3", {"trop": 0.3}),
}


def with_patients_as_tests(study):
    """The rule, with some other patients and Cutline's own calls after its made-up cases."""
    portable = portable_rule(study)
    rows = LATER[list(portable.columns)].astype(object).where(LATER.notna(), None).to_dict("records")
    cases = [MadeUpCase("later", row, call) for row, call in zip(rows, own_calls(study, LATER), strict=True)]
    return replace(portable, tests=(*portable.tests, *cases[:PATIENTS_TRIED]))


def filled_in(kind, cells):
    study = STUDIES[kind](FRAME) if kind in STUDIES else trop(FRAME).with_rule(0.1 + 0.2)
    book = openpyxl.load_workbook(io.BytesIO(rule_file(study, "rule.xlsx")))
    for label, box in book.active.iter_rows(max_col=2):
        if not box.protection.locked:
            box.value = cells.get(label.value)
    return book


@pytest.fixture(scope="module")
def worked_out(tmp_path_factory):
    """The rows of each sheet, after one run of LibreOffice."""
    if not shutil.which("soffice"):
        reason = "The calculator is worked out by LibreOffice. Install it, so that soffice is on PATH."
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    folder = tmp_path_factory.mktemp("sheets")
    for kind, make_study in STUDIES.items():
        (folder / f"{kind}.xlsx").write_bytes(calculator(with_patients_as_tests(make_study(FRAME))))
    for name, (kind, cells) in TYPED.items():
        filled_in(kind, cells).save(folder / f"{name}.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"]
    subprocess.run([*command, *folder.glob("*.xlsx")], check=True, capture_output=True, timeout=600)
    sheets = {path.stem: openpyxl.load_workbook(path, data_only=True).active for path in folder.glob("out/*.xlsx")}
    return {name: list(sheet.iter_rows(max_col=3, values_only=True)) for name, sheet in sheets.items()}


def test_the_sheet_gives_cutlines_calls(worked_out):
    for kind in STUDIES:
        rows = worked_out[kind]
        start = rows.index(("Test", "Cutline's call", "This sheet's call"))
        tests = [row for row in rows[start + 1 :] if row[0]]
        assert len(tests) > PATIENTS_TRIED
        assert (kind, [row for row in tests if row[1] != row[2]]) == (kind, [])
        assert rows[start - 1][0] == f"This sheet gives all {len(tests)} the call that Cutline does."

    results = {name: next(row[1:] for row in worked_out[name] if row[0] == "Call") for name in TYPED}
    assert results == {
        "nothing": (None, "The call appears once the boxes are filled in."),
        "a band": ("equivocal", "This case needs the second test."),
        "a second test": ("positive", None),
        "a code": (NO_CALL, "A value is missing, or cannot be used."),
        "a limit": ("negative", None),
        "a percentage": ("positive", None),
        "a date": ("positive", None),
        "a long edge": ("negative", None),
    }


def test_a_users_words_are_never_a_formula():
    book = openpyxl.load_workbook(io.BytesIO(rule_file(STUDIES["odd names"](FRAME), "rule.xlsx")))
    cells = [cell for row in book.active.iter_rows() for cell in row if cell.value == "=1+1"]
    assert len(book.worksheets) == 1 and {cell.data_type for cell in cells} == {"s"}


def test_a_rule_that_excel_could_not_open_is_refused():
    study = formula(FRAME, "abs(" * 70 + "egfr" + ")" * 70)
    with pytest.raises(cutline.InputError, match="SQL or JSON"):
        rule_file(study, "rule.xlsx")
