"""Files at Cutline's stated limits. Each maker's `excess` is 0 for a file at its limit, and 1 for one just past it."""

import gzip
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import rdata
from numpy.typing import NDArray
from xlsxwriter import Workbook

from cutline.cases.counts_and_weights import MOST_CASES
from cutline.cases.groups import MOST_GROUPS
from cutline.cells.categories import MOST_VALUES
from cutline.tables.size_limits import CELL_BYTES, LIMITS, MB

from .hospital_exports import extract_file
from .synthetic_data import MILLION, SCRATCH, predictions, write_csv

_SHEET_XML = "xl/worksheets/sheet1.xml"
_SHEET_COLUMNS = 20


class LimitFile(NamedTuple):
    """A file, and the number of cases that Cutline should find in it."""

    path: Path
    cases: int


def graded_columns(rows: int, columns: int, dtype: type = np.int8) -> dict[str, NDArray[Any]]:
    """An outcome and a score; the other columns are grades, which are short to write."""
    event, score, _ = predictions(rows)
    grades: NDArray[Any] = np.random.default_rng(1).integers(7, size=rows + columns).astype(dtype)
    others = {f"v{place}": grades[place : place + rows] for place in range(columns - 2)}
    return {"outcome": event.astype(np.int8), "score": score, **others}


def text_file(rows: int, columns: int) -> LimitFile:
    """A CSV file of this shape."""
    return LimitFile(write_csv("limit", graded_columns(rows, columns)), cases=rows)


def longest_text(excess: int) -> LimitFile:
    """A CSV file with the most rows."""
    return text_file(LIMITS["rows"] + excess, 2)


def widest_text(excess: int) -> LimitFile:
    """A CSV file with the most columns, and as many rows as the limit on cells allows."""
    return text_file(LIMITS["cells"] // LIMITS["columns"], LIMITS["columns"] + excess)


def fullest_text(excess: int) -> LimitFile:
    """A CSV file with the most cells, in 20 columns."""
    return text_file(LIMITS["cells"] // 20 + excess, 20)


def largest_text(excess: int) -> LimitFile:
    """A CSV file with the most bytes, cut at the end of a line about a thousand bytes from the limit."""
    path = extract_file("clean", 3_500_000)
    with path.open("r+b") as file:
        file.seek(LIMITS["MB"] * MB + (1000 if excess else -1000))
        file.truncate(file.tell() + len(file.readline()))
        file.seek(0)
        lines = sum(1 for _ in file)
    return LimitFile(path, cases=lines - 1)


def fullest_in_format(ending: str, excess: int) -> LimitFile:
    """A Stata, R or Parquet file with the most cells, in 50 columns."""
    rows = LIMITS["cells"] // 50 + excess
    path = SCRATCH / f"limit.{ending}"
    frame = pd.DataFrame(graded_columns(rows, 50, np.int8 if ending == "dta" else np.float64), copy=False)
    if ending == "dta":
        frame.to_stata(path, write_index=False, version=118)
    elif ending == "rds":
        rdata.write_rds(path, frame.astype(float), compression=None)
        path.write_bytes(gzip.compress(path.read_bytes(), compresslevel=1))
    else:
        frame.to_parquet(path)
    return LimitFile(path, cases=rows)


def largest_unpacked(excess: int) -> LimitFile:
    """A small Parquet file that unpacks to a megabyte from the limit, by a note of a thousand letters in each row."""
    note = "a" * 1000
    unpacked_mb = LIMITS["MB unpacked"] + (1 if excess else -1)
    rows = unpacked_mb * MB // (len(note) + 3 * CELL_BYTES)
    notes = pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), [note])
    path = SCRATCH / "limit.parquet"
    pyarrow.parquet.write_table(pa.table(graded_columns(rows, 2) | {"note": notes}), path, store_schema=False)
    return LimitFile(path, cases=rows)


def _write_workbook(row_markup: Iterable[str]) -> Path:
    """Put rows into an empty sheet as XML, since a spreadsheet library would take minutes over so many cells."""
    empty = SCRATCH / "empty.xlsx"
    path = SCRATCH / "limit.xlsx"
    Workbook(empty).close()
    with zipfile.ZipFile(empty) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name in set(source.namelist()) - {_SHEET_XML}:
            book.writestr(name, source.read(name))
        before, after = source.read(_SHEET_XML).decode().split("<sheetData/>")
        book.writestr(_SHEET_XML, "".join([before, "<sheetData>", *row_markup, "</sheetData>", after]))
    return path


def _row_markup(rows: int, width: int) -> Iterator[str]:
    """The XML of a sheet's heading row, and then of each row under it."""
    columns = graded_columns(rows, width)
    letters = ascii_uppercase[:width]
    headings = [
        f'<c r="{letter}1" t="inlineStr"><is><t>{name}</t></is></c>'
        for letter, name in zip(letters, columns, strict=True)
    ]
    yield f'<row r="1">{"".join(headings)}</row>'
    cells_template = "".join(f'<c r="{letter}{{row}}"><v>{{}}</v></c>' for letter in letters)
    value_rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    for row, values in enumerate(value_rows, 2):
        yield f'<row r="{row}">{cells_template.format(*values, row=row)}</row>'


def fullest_workbook(excess: int) -> LimitFile:
    """A workbook whose sheet unpacks to about the most bytes, at 577 a row."""
    rows = 730_000 if excess else 726_000
    return LimitFile(_write_workbook(_row_markup(rows, _SHEET_COLUMNS)), cases=rows)


def workbook_with_stray_cell(excess: int) -> LimitFile:
    """A small workbook with one more cell so far out that its sheet spans the most cells."""
    far_row = LIMITS["cells in a sheet"] // _SHEET_COLUMNS + excess
    far_letter = ascii_uppercase[_SHEET_COLUMNS - 1]
    stray = f'<row r="{far_row}"><c r="{far_letter}{far_row}"><v>1</v></c></row>'
    return LimitFile(_write_workbook([*_row_markup(1000, 2), stray]), cases=1000)


def largest_count_table(excess: int) -> LimitFile:
    """A table whose counts add up to the most cases."""
    rows = 100_000
    counts = np.full(rows, MOST_CASES // rows)
    counts[0] += excess
    return LimitFile(write_csv("limit", graded_columns(rows, 2) | {"n": counts}), cases=MOST_CASES)


def _write_sites(sites: int) -> Path:
    names = np.char.add("Site ", (np.arange(MILLION) % sites).astype(str))
    return write_csv("limit", graded_columns(MILLION, 2) | {"site": names})


def most_subgroups(excess: int) -> LimitFile:
    """A million rows in the most sites that can be subgroups."""
    return LimitFile(_write_sites(MOST_GROUPS + excess), cases=MILLION)


def most_values_to_filter_by(excess: int) -> LimitFile:
    """A million rows in the most sites that a filter can choose among. The cases are those of one site."""
    return LimitFile(_write_sites(MOST_VALUES + excess), cases=MILLION // MOST_VALUES)
