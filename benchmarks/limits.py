"""Each stated limit at its real value and one step past it, under a cap on memory."""

import gzip
import json
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import rdata
from numpy.typing import NDArray
from playwright.sync_api import Browser
from xlsxwriter import Workbook

from cutline import metrics as m
from cutline.cases.counts_and_weights import MOST_CASES
from cutline.cases.groups import MOST_GROUPS
from cutline.cells.categories import MOST_VALUES
from cutline.study.scores.combination import MOST_MARKERS
from cutline.tables.size_limits import CELL_BYTES, LIMITS, MB
from scripts.harness import CUTLINE, chromium, dashboard, go

from .clicks import PAGES
from .common import CAP_MB, SCRATCH, Line, capped, memory_mb, predictions, run, seconds, verdict
from .files import extract_file
from .pages import first_picture, opened

ROWS, COLUMNS, CELLS = (LIMITS[unit] for unit in ("rows", "columns", "cells"))
QUICKLY = 10  # seconds, for a refusal
Made = tuple[Path, int]  # a file, and the cases in it


def _columns(rows: int, columns: int, kind: type = np.int8) -> dict[str, NDArray[Any]]:
    """The others are grades, which are short to write."""
    event, score, _ = predictions(rows)
    grades: NDArray[Any] = np.random.default_rng(1).integers(7, size=rows + columns).astype(kind)
    others = {f"v{at}": grades[at:][:rows] for at in range(columns - 2)}
    return {"outcome": event.astype(np.int8), "score": score, **others}


def _csv(columns: object, rows: int) -> Made:
    pyarrow.csv.write_csv(pa.table(columns), path := SCRATCH / "limit.csv")
    return path, rows


def _shaped(rows: int, columns: int) -> Made:
    return _csv(_columns(rows, columns), rows)


def _widest(more: int) -> Made:
    return _shaped(CELLS // COLUMNS, COLUMNS + more)


def _largest(more: int) -> Made:
    with (path := extract_file("clean", 3_500_000)).open("r+b") as file:
        file.seek(LIMITS["MB"] * MB + more * 2000 - 1000)
        file.truncate(file.tell() + len(file.readline()))
        file.seek(0)
        return path, sum(1 for _ in file) - 1


def _typed(ending: str, more: int) -> Made:
    rows, path = CELLS // 50 + more, SCRATCH / f"limit.{ending}"
    frame = pd.DataFrame(_columns(rows, 50, np.int8 if ending == "dta" else np.float64), copy=False)
    if ending == "dta":
        frame.to_stata(path, write_index=False, version=118)
    elif ending == "rds":
        rdata.write_rds(path, frame.astype(float), compression=None)
        path.write_bytes(gzip.compress(path.read_bytes(), 1))
    else:
        frame.to_parquet(path)
    return path, rows


def _unpacked(more: int) -> Made:
    """A note of a thousand letters in each row."""
    rows = (LIMITS["MB unpacked"] - 1 + 2 * more) * MB // (1000 + 3 * CELL_BYTES)
    notes = pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), ["a" * 1000])
    table = pa.table(_columns(rows, 2) | {"note": notes})
    pyarrow.parquet.write_table(table, path := SCRATCH / "limit.parquet", store_schema=False)
    return path, rows


def _workbook(rows: Iterator[str]) -> Path:
    """A spreadsheet library would take minutes to write so many cells, so they go into an empty sheet as XML."""
    empty, path, member = SCRATCH / "empty.xlsx", SCRATCH / "limit.xlsx", "xl/worksheets/sheet1.xml"
    Workbook(empty).close()
    with zipfile.ZipFile(empty) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name in set(source.namelist()) - {member}:
            book.writestr(name, source.read(name))
        before, after = source.read(member).decode().split("<sheetData/>")
        book.writestr(member, "".join([before, "<sheetData>", *rows, "</sheetData>", after]))
    return path


def _sheet_rows(rows: int, columns: int) -> Iterator[str]:
    names, letters = list(cells := _columns(rows, columns)), "ABCDEFGHIJKLMNOPQRST"
    heads = (f'<c r="{at}1" t="inlineStr"><is><t>{name}</t></is></c>' for at, name in zip(letters, names, strict=False))
    yield f'<row r="1">{"".join(heads)}</row>'
    row = "".join(f'<c r="{letter}{{0}}"><v>{{{at}}}</v></c>' for at, letter in enumerate(letters[:columns], 1))
    for values in zip(range(2, rows + 2), *(each.tolist() for each in cells.values()), strict=False):
        yield f'<row r="{values[0]}">{row.format(*values)}</row>'


def _full_workbook(more: int) -> Made:
    rows = 726_000 + 4000 * more  # of 577 bytes
    return _workbook(_sheet_rows(rows, 20)), rows


def _stray_cell(more: int) -> Made:
    far = LIMITS["cells in a sheet"] // 20 + more
    return _workbook(iter([*_sheet_rows(1000, 2), f'<row r="{far}"><c r="T{far}"><v>1</v></c></row>'])), 1000


def _counted(more: int) -> Made:
    cases = np.full(100_000, MOST_CASES // 100_000)
    cases[0] += more
    return _csv(_columns(len(cases), 2) | {"n": cases}, MOST_CASES)


def _sites(sites: int, more: int, kept: int = 1) -> Made:
    names = np.char.add("Site ", (np.arange(1_000_000) % (sites + more)).astype(str))
    return _csv(_columns(len(names), 2) | {"site": names}, len(names) // kept)


@dataclass(frozen=True)
class Limit:
    """`make(0)` is a file at the limit and `make(1)` one past it, unless it is the options in `past` that pass it."""

    name: str
    make: Callable[[int], Made]
    options: Sequence[object] = ()
    past: Sequence[object] = ()
    command: str = "evaluate"


_MARKERS = [f"--score=v{at}" for at in range(MOST_MARKERS)]
_STATED = (
    Limit(f"{LIMITS['MB']:,} MB of text, in 50 columns", _largest),
    Limit("The same, with every row's call written", _largest, ("--calls", SCRATCH / "calls.csv")),
    Limit(f"{ROWS:,} rows of distinct scores", lambda more: _shaped(ROWS + more, 2)),
    Limit(f"{COLUMNS:,} columns, in {CELLS:,} cells", _widest),
    Limit("The same, all ranked", _widest, command="screen"),
    Limit(f"{CELLS:,} cells of text, in 20 columns", lambda more: _shaped(CELLS // 20 + more, 20)),
    Limit("The same in 50 columns of Parquet", partial(_typed, "parquet")),
    Limit("The same for Stata", partial(_typed, "dta")),
    Limit("The same for R", partial(_typed, "rds")),
    Limit(f"{LIMITS['MB unpacked']:,} MB unpacked, of notes in Parquet", _unpacked),
    Limit(f"A workbook of {LIMITS['MB of unpacked sheets']:,} MB unpacked", _full_workbook),
    Limit(f"A stray cell, {LIMITS['cells in a sheet']:,} cells out", _stray_cell),
    Limit(f"{MOST_CASES:,} cases in a count table", _counted, ("--count", "n", "--real-counts", "--intervals")),
    Limit(f"{MOST_GROUPS} subgroups of 1,000,000 rows", partial(_sites, MOST_GROUPS), ("--group", "site")),
    Limit(
        f"{MOST_VALUES:,} values to filter by",
        partial(_sites, MOST_VALUES, kept=MOST_VALUES),
        ("--where", "site=Site 7"),
    ),
    Limit(
        f"{MOST_MARKERS} markers combined, in 100,000 rows",
        lambda _: _shaped(100_000, MOST_MARKERS + 2),
        ("--combine", *_MARKERS[1:]),
        _MARKERS[:1],
    ),
    Limit(
        f"{m.MOST_RESAMPLES:,} resamples of 1,000 rows",
        lambda _: _shaped(1000, 2),
        ("--choose", "youden", "--stability", "--intervals", "--resamples", m.MOST_RESAMPLES),
        ("--resamples", m.MOST_RESAMPLES + 1),
    ),
)


def _tried(limit: Limit) -> Line:
    def command(path: Path, *options: object) -> list[object]:
        columns = ["--outcome", "outcome", *["--score", "score"] * (limit.command == "evaluate")]
        return capped(*CUTLINE, limit.command, path, *columns, *limit.options, *options, "--json")

    path, cases = limit.make(0)
    at, past = run(command(path)), run(command(limit.make(1)[0], *limit.past))
    path.unlink()
    counted = None if at.status else json.loads(at.printed)["cases"]
    is_right = cases == (counted["used"] if isinstance(counted, dict) else counted)
    is_refused = past.status == 2 and "memory" not in past.error
    return Line(
        limit.name,
        f"{seconds(at.seconds)}, {at.peak_mb:,.0f} MB" + f": {at.error[-150:]}" * bool(at.status),
        result=f"one more is {'refused in' if is_refused else 'not refused after'} {seconds(past.seconds)}",
        target=verdict(f"within {CAP_MB:,} MB, and {QUICKLY} s", is_right and is_refused and past.seconds < QUICKLY),
    )


def _uploaded(browser: Browser, limit: Limit) -> Line:
    """Then every page is opened. The cap is on the server."""
    path, cases = limit.make(0)
    with opened(browser, capped(*dashboard()), "/data", ".section") as (page, server):
        taken, errors = first_picture(page, path, cases), 0
        for name in PAGES:
            go(page, name)
            errors += page.locator(".cutline-text.error").count()
        cost = f"{seconds(taken)}, {memory_mb(server.pid):,.0f} MB"
    target = verdict(f"within {CAP_MB:,} MB", not errors)
    return Line(f"{limit.name}, uploaded", cost, result=f"{errors} errors on the eight pages", target=target)


def limits() -> Iterator[Line]:
    yield from map(_tried, _STATED)
    with chromium() as browser:
        yield from (_uploaded(browser, limit) for limit in _STATED[:4] if not limit.options)
