"""Packed tables, Prism's files, very wide tables and units rows. All data are synthetic."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import cutline
from cutline import InputError
from cutline.files.file_formats import DataFile
from cutline.tables import size_limits
from tests.shapes.kept_tables import AREA, ILL, WELL, WIDE, area, csv, workbook

TEXT = csv(WIDE).data


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return DataFile("data.zip", data.getvalue())


@pytest.mark.parametrize(
    "file",
    [
        DataFile("data.csv.gz", gzip.compress(TEXT)),
        zipped(**{"export/data.csv": TEXT, "__MACOSX/._data.csv": b"\0", "README.txt": "Notes"}),
        zipped(**{"data.xlsx": workbook(Data=WIDE).data}),
    ],
)
def test_a_packed_table_is_read(file):
    assert area(cutline.load(file, "outcome", "CRP")) == approx(AREA)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (zipped(**{"a.csv": TEXT, "b.csv": TEXT}), "“a.csv”, “b.csv”"),
        (DataFile("cut.gz", gzip.compress(TEXT)[:200]), "cannot be unpacked"),
        (zipped(**{"large.csv": TEXT * 1000}), "unpacked size"),
        (DataFile("large.gz", gzip.compress(TEXT * 1000)), "unpacked size"),
        (DataFile("in parts.gz", gzip.compress(TEXT * 1000) + gzip.compress(TEXT)), "unpacked size"),
    ],
)
def test_an_archive_that_cannot_be_used_says_why(file, cause, monkeypatch):
    monkeypatch.setitem(size_limits.LIMITS, "MB", 1)
    with pytest.raises(InputError, match=cause):
        cutline.read(file)


def prism(prologue=""):
    def column(title, values, last=""):
        cells = "".join(f"<d>{str(value).replace('.', ',')}</d>" for value in values)
        return f"<YColumn><Title><B>{title}</B></Title><Subcolumn>{cells}{last}</Subcolumn></YColumn>"

    columns = column("Controls", WELL.CRP, '<d Excluded="1">250</d>') + column("Patients", ILL.CRP)
    tables = (
        f"<Table><Title>Pilot</Title>{column('A', [1, 2])}</Table><HugeTable><Title>CRP</Title>{columns}</HugeTable>"
    )
    return DataFile(
        "data.pzfx", f'{prologue}<GraphPadPrismFile xmlns="urn:prism">{tables}</GraphPadPrismFile>'.encode()
    )


def test_prisms_tables_are_sheets_and_an_excluded_value_is_counted():
    study = cutline.load(prism(), events_in="Patients", non_events_in="Controls")
    assert study.table.sheets == ("Pilot", "CRP") and area(study) == approx(AREA)
    excluded = cutline.evaluate(study)["rows"]["before_reshaping"][-1]
    assert (excluded["what"], excluded["rows"]) == ("excluded in Prism", [len(WELL) + 1])


def test_a_prism_file_may_declare_no_entity():
    with pytest.raises(InputError, match="not a file that Prism saved"):
        cutline.read(prism('<!DOCTYPE x [<!ENTITY a "b">]>'))


def test_three_of_twenty_thousand_columns_are_read():
    noise = pd.DataFrame(np.ones((len(WIDE), 20_000), int)).add_prefix("gene")
    assert area(cutline.load(csv(pd.concat([noise, WIDE], axis=1)), "outcome", "CRP")) == approx(AREA)


@pytest.mark.parametrize(
    "unit", ["mL/min/1.73 m²", "ml/min/1.73m2", "kPa", "x 10^9/L", "×10⁹/L", "10^3/µL", "fL", "cm H2O", "kg/m²", "IU"]
)
def test_a_units_row_is_known_by_a_common_unit(unit):
    study = cutline.load(csv(pd.concat([pd.DataFrame({"CRP": [unit]}), WIDE])), "outcome", "CRP")
    assert study.cases.unit == unit and list(study.cases.left_out) == ["a units row"]
