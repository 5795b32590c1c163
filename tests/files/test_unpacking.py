"""Small files that stand for large tables. Each holds 2 MB of one synthetic note, against a limit of 1 MB."""

import io
import struct
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest
import rdata
import xlsxwriter

from cutline import InputError
from cutline.files.file_formats import DataFile
from cutline.files.workbooks import workbook_metadata, xls_metadata, xlsb_metadata
from cutline.study.opening import read
from cutline.tables import size_limits

from .builders import ods

ROWS = 500
NOTE = "x" * 4200
NOTES = pd.DataFrame({"number": np.arange(ROWS) / 2, "note": NOTE})


def repeated(text):
    cell = f'<table:table-cell table:number-columns-repeated="2" office:value-type="string"><text:p>{text}</text:p>'
    row = f'<table:table-row table:number-rows-repeated="{ROWS}">{cell}</table:table-cell></table:table-row>'
    return lambda path: path.write_bytes(ods(row))


def shared(path, merged=False):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, NOTES.columns)
        sheet.write_column(1, 0, NOTES.number)
        if merged:
            sheet.merge_range(1, 1, ROWS, 1, NOTE)
        else:
            sheet.write_column(1, 1, NOTES.note)


def parquet(kind, **options):
    table = pa.table({"number": NOTES.number, "note": pa.array([NOTE] * ROWS, kind)})
    return lambda path: pyarrow.parquet.write_table(table, path, **options)


def uncounted_spss(path):
    """Some programs leave the number of cases out."""
    pyreadstat.write_sav(NOTES, path, compress=True)
    data = bytearray(path.read_bytes())
    struct.pack_into("<i", data, 80, -1)
    struct.pack_into("<q", data, data.index(struct.pack("<4i", 7, 16, 8, 2)) + 24, -1)
    path.write_bytes(data)


def stata(version, **options):
    return lambda path: NOTES.to_stata(path, version=version, convert_strl=["note"], write_index=False, **options)


FILES = {
    "repeated.ods": repeated(NOTE),
    "spaces.ods": repeated('a<text:s text:c="4200"/>b'),
    "shared.xlsx": shared,
    "merged.xlsx": lambda path: shared(path, merged=True),
    "text.parquet": parquet(pa.string()),
    "bytes.parquet": parquet(pa.binary()),
    "fixed.parquet": parquet(pa.binary(len(NOTE))),
    "json.parquet": parquet(pa.json_()),
    "delta.parquet": parquet(pa.string(), use_dictionary=False, column_encoding={"note": "DELTA_BYTE_ARRAY"}),
    "factor.rds": lambda path: rdata.write_rds(path, NOTES.astype({"note": "category"})),
    "compressed.sav": lambda path: pyreadstat.write_sav(NOTES, path, compress=True),
    "uncounted.sav": uncounted_spss,
    "117.dta": stata(117),
    "118.dta": stata(118),
    "119.dta": stata(119),
}


@pytest.mark.parametrize("name", FILES)
def test_a_repeated_value_counts_each_time(name, tmp_path, monkeypatch):
    FILES[name](path := tmp_path / name)
    assert path.stat().st_size < size_limits.MB / 10
    for unit in ("MB unpacked", "MB of unpacked sheets"):
        monkeypatch.setitem(size_limits.LIMITS, unit, 5)
    assert read(path).rows == ROWS
    for unit in ("MB unpacked", "MB of unpacked sheets"):
        monkeypatch.setitem(size_limits.LIMITS, unit, 1)
    with pytest.raises(InputError, match=r"unpacked.*, and the limit is 1\."):
        read(path)


def test_rs_compact_sequences_count_at_their_full_size():
    """R saved this frame of 100 columns, each 1:20000000, in under 500 bytes."""
    with pytest.raises(InputError, match="MB unpacked"):
        read(Path(__file__).with_name("sequences.rds"))


def test_a_nested_column_is_not_unpacked():
    table = pa.table({"a": [1], "b": [2], "image": [np.zeros(1_000_000)]})
    pyarrow.parquet.write_table(table, file := io.BytesIO())
    del table
    pool = pa.default_memory_pool()
    before = pool.total_bytes_allocated()
    assert read(DataFile("a.parquet", file.getvalue())).columns == ["a", "b"]
    assert pool.total_bytes_allocated() - before < size_limits.MB


def test_columns_share_a_set_of_value_labels(tmp_path):
    grades = pd.Categorical(["a", "b"])
    pd.DataFrame({"one": grades, "two": grades}).to_stata(path := tmp_path / "a.dta", version=118, write_index=False)
    head, tag, rest = path.read_bytes().partition(b"<value_label_names>")
    path.write_bytes(head + tag + rest.replace(b"two", b"one", 1))
    labels = read(path).labels
    assert labels["one"] == {"0": "a", "1": "b"} and labels["one"] is labels["two"]


def test_an_xls_text_may_run_on_into_the_next_record():
    first = bytes(8) + struct.pack("<HB", 2, 0) + b"ab" + struct.pack("<HBH", 5, 8, 1) + b"cde"
    second = b"\1" + "fg".encode("utf-16-le") + bytes(4) + struct.pack("<HB", 1, 0) + b"h"
    book = struct.pack("<HH", 0xFC, len(first)) + first + struct.pack("<HH", 0x3C, len(second)) + second
    assert xls_metadata.xls_text_lengths(book) == [2, 5, 1]


def test_the_shared_text_of_excels_binary_formats_is_counted():
    data = Path(__file__).with_name("synthetic.xls").read_bytes()
    assert workbook_metadata.scan_workbook(data)[0].text_length >= len("outcome" + "score")
    texts = bytes([19, 11, 0]) + struct.pack("<I", 3) + "abc".encode("utf-16-le")
    cells = (bytes([7, 12]) + bytes(12)) * 4
    assert xlsb_metadata.scan_xlsb_sheet(cells, xlsb_metadata.xlsb_text_lengths(texts)).text_length == 12
