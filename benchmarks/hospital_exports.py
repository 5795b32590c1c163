"""Files as hospitals export them: wide, untidy, or from a statistics program."""

import csv
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyreadstat
import rdata

from .computing import evaluate_command, peer_command
from .result_lines import BenchmarkLine, speedup_line, target_cell
from .synthetic_data import MILLION, SCRATCH, predictions
from .timing import median_costs

_PEER = "pandas + scikit-learn"
_ROWS_IN_A_PART = 50_000
_NOTE_MARK = "@"  # stands for a note until the text is written, so that Arrow need quote nothing
_ODDITIES = {
    "clean": "clean",
    "footer": "with a footer line",
    "notes": "with line breaks in quoted notes",
    "emoji": "with one emoji",
}
_ODDITIES_WITH_MEMORY = ("clean", "emoji")
# Each layout of text with spaces, with its description and the separator that pandas is told.
_LAYOUTS = {
    "write-table": ("as R's `write.table` gives them", r"\s+"),
    "listing": ("in a listing of fixed widths", r"\s+"),
    "padded": ("with padded cells between commas", ","),
    "padded-footer": ("with padded cells between commas, and a footer line", ","),
}


@cache
def _extract(rows: int, columns: int) -> pd.DataFrame:
    """A synthetic extract: an identifier, then results with gaps, codes, words and dates, an outcome and a score."""
    rng = np.random.default_rng(0)
    event, score, _ = predictions(rows)
    makers = (
        lambda: np.where(rng.random(rows) < 0.1, np.nan, rng.lognormal(2, 1, rows).round(2)),
        lambda: rng.integers(0, 200, rows),
        lambda: rng.choice(["Ward", "Emergency", "Clinic", "ICU"], rows),
        lambda: rng.normal(100, 15, rows).round(1),
        lambda: (np.datetime64("2020-01-01") + rng.integers(0, 1500, rows)).astype(str),
    )
    others = {f"v{place}": makers[place % len(makers)]() for place in range(columns - 3)}
    return pd.DataFrame({"patient_id": np.arange(rows), **others, "outcome": event.astype(int), "score": score})


def _part_lines(template: pa.Table, start: int) -> bytes:
    """The lines of CSV from this row on: the template's rows, for other patients and with other scores."""
    event, score, _ = predictions(template.num_rows, seed=start)
    fresh = {"patient_id": np.arange(start, start + template.num_rows), "outcome": event.astype(int), "score": score}
    part = pa.table({name: fresh.get(name, template[name]) for name in template.column_names})
    output = pa.BufferOutputStream()
    pyarrow.csv.write_csv(part, output, pyarrow.csv.WriteOptions(include_header=False, quoting_style="none"))
    return bytes(output.getvalue())


def extract_file(oddity: str, rows: int = MILLION) -> Path:
    """Write an extract of fifty columns with one of the `_ODDITIES`. One row in twenty has a note."""
    notes = np.where(np.arange(_ROWS_IN_A_PART) % 20 == 0, _NOTE_MARK, "none")
    template = pa.table(_extract(_ROWS_IN_A_PART, 49)).append_column("note", pa.array(notes))
    note = b'"Seen today, stable.\nReview soon."' if oddity == "notes" else b"Seen today"
    starts = range(0, rows, _ROWS_IN_A_PART)
    path = SCRATCH / "extract.csv"
    with path.open("wb") as file:
        file.write(",".join(template.column_names).encode() + b"\n")
        for start in starts:
            lines = _part_lines(template, start)
            if oddity == "emoji" and start == starts[-1]:
                lines = lines.replace(_NOTE_MARK.encode(), "🙂".encode(), 1)
            file.write(lines.replace(_NOTE_MARK.encode(), note))
        if oddity == "footer":
            file.write(f"\n({rows} rows affected)\n".encode())
    return path


def time_extract(oddity: str) -> Iterator[BenchmarkLine]:
    """Time `cutline evaluate` on a wide extract against the usual script, and for some compare their memory."""
    path = extract_file(oddity)
    ours, theirs = median_costs(evaluate_command(path), peer_command(path), runs=2)
    work = f"`cutline evaluate`, 1,000,000 rows by 50 columns, {_ODDITIES[oddity]}"
    yield speedup_line(work, ours.seconds, _PEER, theirs.seconds, least=2)
    if oddity in _ODDITIES_WITH_MEMORY:
        share = ours.peak_mb / theirs.peak_mb
        yield BenchmarkLine(
            work="Its peak memory",
            cutline=f"{ours.peak_mb:.0f} MB",
            peer=f"{theirs.peak_mb:.0f} MB",
            result=f"{share:.2f}× the memory",
            target=target_cell("≤ 0.5×", share <= 0.5),
        )


def _aligned_lines(frame: pd.DataFrame, between: str, pad: Callable[[str, int], str]) -> str:
    """The frame as lines of text, with each cell padded to its column's width."""
    columns = []
    for name in frame.columns:
        cells = [name, *frame[name].astype(str).fillna("NA").tolist()]
        width = max(map(len, cells))
        columns.append([pad(cell, width) for cell in cells])
    return "\n".join(map(between.join, zip(*columns, strict=True))) + "\n"


def spaced_file(layout: str, columns: int = 8) -> Path:
    """Write an extract in one of the `_LAYOUTS`."""
    frame = _extract(MILLION, columns)
    path = SCRATCH / "spaced.txt"
    if layout == "write-table":
        named_rows = frame.set_index((frame.index + 1).astype(str))
        text = named_rows.to_csv(sep=" ", na_rep="NA", index_label=False, quoting=csv.QUOTE_NONNUMERIC)
        path.write_text(text.replace('"NA"', "NA"))
    elif layout == "listing":
        path.write_text(_aligned_lines(frame, "  ", str.rjust))
    elif layout == "padded":
        path.write_text(_aligned_lines(frame, ",", str.ljust))
    else:
        path.write_text(_aligned_lines(frame, ", ", str.rjust) + f"\n({MILLION} rows affected)\n")
    return path


def time_spaced_text(layout: str) -> Iterator[BenchmarkLine]:
    """Time `cutline evaluate` on text with spaces between or around its cells, against the usual script."""
    path = spaced_file(layout)
    description, separator = _LAYOUTS[layout]
    peer = [*peer_command(path), separator]
    ours, theirs = median_costs(evaluate_command(path), peer, runs=3)
    work = f"`cutline evaluate`, 1,000,000 rows by 8 columns, {description}"
    yield speedup_line(work, ours.seconds, _PEER, theirs.seconds, least=2)


def _file_in_format(ending: str, rows: int) -> Path:
    frame = _extract(rows, 20)
    path = SCRATCH / f"extract.{ending}"
    if ending == "xlsx":
        frame.to_excel(path, index=False)
    elif ending == "dta":
        frame.to_stata(path, write_index=False, version=118)
    elif ending == "parquet":
        frame.to_parquet(path)
    elif ending == "rds":
        rdata.write_rds(path, frame.astype(dict.fromkeys(frame.select_dtypes("str"), object)))
    else:
        pyreadstat.write_sav(frame, path, row_compress=True)
    return path


def time_format(name: str, ending: str, rows: int) -> Iterator[BenchmarkLine]:
    """Time `cutline evaluate` on an extract in another program's format, against the usual script."""
    path = _file_in_format(ending, rows)
    ours, theirs = median_costs(evaluate_command(path), peer_command(path), runs=3)
    work = f"`cutline evaluate`, {name} of {rows:,} rows by 20 columns"
    yield speedup_line(work, ours.seconds, _PEER, theirs.seconds, least=1)


EXTRACT_BENCHMARKS: dict[str, Callable[[], Iterator[BenchmarkLine]]] = {
    f"extract-{oddity}": partial(time_extract, oddity) for oddity in _ODDITIES
}
SPACED_BENCHMARKS: dict[str, Callable[[], Iterator[BenchmarkLine]]] = {
    f"text-{layout}": partial(time_spaced_text, layout) for layout in _LAYOUTS
}
FORMAT_BENCHMARKS: dict[str, Callable[[], Iterator[BenchmarkLine]]] = {
    "workbook": partial(time_format, "a workbook", "xlsx", rows=20_000),
    "spss": partial(time_format, "an SPSS file", "sav", rows=200_000),
    "stata": partial(time_format, "a Stata file", "dta", rows=200_000),
    "parquet": partial(time_format, "a Parquet file", "parquet", rows=MILLION),
    "r": partial(time_format, "an R file", "rds", rows=50_000),
}
