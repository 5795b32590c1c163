"""Files as hospitals export them: wide, untidy, or from a statistics program."""

import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import rdata

from scripts.harness import CUTLINE

from .common import PEERS, SCRATCH, Line, faster, predictions, verdict, whole_process

MILLION = 1_000_000
_PART = 50_000
_ODDITIES = {
    "clean": "clean",
    "footer": "with a footer line",
    "notes": "with line breaks in quoted notes",
    "emoji": "with one emoji",
}


@cache
def _frame(rows: int, columns: int) -> pd.DataFrame:
    """A synthetic extract: an identifier, then results with gaps, codes, words and dates, an outcome and a score."""
    rng, (event, score, _) = np.random.default_rng(0), predictions(rows)
    kinds = (
        lambda: np.where(rng.random(rows) < 0.1, np.nan, rng.lognormal(2, 1, rows).round(2)),
        lambda: rng.integers(0, 200, rows),
        lambda: rng.choice(["Ward", "Emergency", "Clinic", "ICU"], rows),
        lambda: rng.normal(100, 15, rows).round(1),
        lambda: (np.datetime64("2020-01-01") + rng.integers(0, 1500, rows)).astype(str),
    )
    others = {f"v{place}": kinds[place % 5]() for place in range(columns - 3)}
    return pd.DataFrame({"patient_id": np.arange(rows), **others, "outcome": event.astype(int), "score": score})


def extract_file(oddity: str, rows: int = MILLION) -> Path:
    """Fifty columns. The same rows come again and again, for other patients and with other scores."""
    part, path = pa.table(_frame(_PART, 49)), SCRATCH / "extract.csv"
    note = b'"Seen today, stable.\nReview soon."' if oddity == "notes" else b"Seen today"
    part = part.append_column("note", pa.array(np.where(np.arange(_PART) % 20, "none", "@")))
    with path.open("wb") as file:
        file.write(",".join(part.column_names).encode() + b"\n")
        for start in range(0, rows, _PART):
            event, score, _ = predictions(_PART, start)
            part = part.set_column(0, "patient_id", [np.arange(start, start + _PART)])
            part = part.set_column(47, "outcome", [event.astype(int)]).set_column(48, "score", [score])
            options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
            pyarrow.csv.write_csv(part, sink := pa.BufferOutputStream(), options)
            text = sink.getvalue().to_pybytes()
            text = text.replace(b"@", "🙂".encode(), oddity == "emoji" and start + _PART >= rows)
            file.write(text.replace(b"@", note))
        file.write(f"\n({rows} rows affected)\n".encode() * (oddity == "footer"))
    return path


def _beside_pandas(work: str, path: Path, least: float, runs: int) -> Iterator[Line]:
    """The lines for time and for memory."""
    ours, theirs = whole_process(
        [*CUTLINE, "evaluate", path, "--outcome", "outcome", "--score", "score", "--cutoff", 0.5],
        [sys.executable, PEERS / "evaluate.py", path],
        runs=runs,
    )
    yield faster(work, ours.seconds, "pandas + scikit-learn", theirs.seconds, least)
    share = ours.peak_mb / theirs.peak_mb
    peaks = f"{ours.peak_mb:.0f} MB", f"{theirs.peak_mb:.0f} MB"
    yield Line("Its peak memory", *peaks, f"{share:.2f}× the memory", verdict("≤ 0.5×", share <= 0.5))


def extract(oddity: str) -> Iterator[Line]:
    work = f"`cutline evaluate`, 1,000,000 rows by 50 columns, {_ODDITIES[oddity]}"
    time, memory = _beside_pandas(work, extract_file(oddity), 2, runs=2)
    yield from (time, memory) if oddity in ("clean", "emoji") else (time,)


EXTRACTS: dict[str, Callable[[], Iterator[Line]]] = {
    f"extract-{oddity}": partial(extract, oddity) for oddity in _ODDITIES
}


def format_file(ending: str, rows: int) -> Path:
    import pyreadstat

    frame, path = _frame(rows, 20), SCRATCH / f"extract.{ending}"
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


def other_format(name: str, ending: str, rows: int) -> Iterator[Line]:
    work = f"`cutline evaluate`, {name} of {rows:,} rows by 20 columns"
    yield next(_beside_pandas(work, format_file(ending, rows), 1, runs=3))


FORMATS: dict[str, Callable[[], Iterator[Line]]] = {
    "workbook": partial(other_format, "a workbook", "xlsx", 20_000),
    "spss": partial(other_format, "an SPSS file", "sav", 200_000),
    "stata": partial(other_format, "a Stata file", "dta", 200_000),
    "parquet": partial(other_format, "a Parquet file", "parquet", MILLION),
    "r": partial(other_format, "an R file", "rds", 50_000),
}
