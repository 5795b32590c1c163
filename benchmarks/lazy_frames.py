"""A hundred million rows in Parquet, counted where they lie."""

import sys
from collections.abc import Iterator
from pathlib import Path

import duckdb

from .result_lines import BenchmarkLine, duration, speedup_line
from .synthetic_data import MILLION, SCRATCH
from .timing import PEERS, ProcessCost, median_costs, process_cost

_ROWS = 100 * MILLION
_ROWS_TO_WRITE = f"""
    SELECT outcome, round(risk, 5) AS score, risk, 'Site ' || floor(random() * 20) AS site, floor(random() * 90) AS age
    FROM (
        SELECT outcome, 0.7 * random() + 0.3 * outcome * random() AS risk
        FROM (SELECT (random() < 0.2)::INTEGER AS outcome FROM range({_ROWS}))
    )
"""
_FRAMES = {"DuckDB": "import duckdb; scan = duckdb.read_parquet", "Polars": "from polars import scan_parquet as scan"}


def _evaluation(path: Path, engine: str, arguments: str) -> list[object]:
    """A command that evaluates a file's lazy frame, with these arguments after the outcome's name."""
    call = f"cutline.evaluate(scan(sys.argv[1]), 'outcome', {arguments})"
    return [sys.executable, "-c", f"import sys, cutline; {_FRAMES[engine]}; print({call})", path]


def _cost_line(work: str, cost: ProcessCost) -> BenchmarkLine:
    return BenchmarkLine(work, f"{duration(cost.seconds)}, {cost.peak_mb:,.0f} MB")


def time_lazy_frames() -> Iterator[BenchmarkLine]:
    """Time whole processes, against a script in which the same engine does the same counting."""
    path = SCRATCH / "lazy.parquet"
    duckdb.execute(f"COPY ({_ROWS_TO_WRITE}) TO ?", [str(path)])
    peer = [sys.executable, PEERS / "group_by.py", path]
    ours, theirs = median_costs(_evaluation(path, "DuckDB", "'score'"), peer, runs=3)
    work = f"A lazy frame of {_ROWS:,} rows in DuckDB"
    yield speedup_line(work, ours.seconds, "DuckDB + scikit-learn", theirs.seconds, least=1)
    yield BenchmarkLine("Its peak memory", f"{ours.peak_mb:,.0f} MB", f"{theirs.peak_mb:,.0f} MB")
    yield _cost_line("The same in Polars", process_cost(_evaluation(path, "Polars", "'score'")))
    arguments = "'risk', round_scores=3, group='site', where='age>=18'"
    cost = process_cost(_evaluation(path, "DuckDB", arguments))
    yield _cost_line("In DuckDB, with distinct scores rounded, a filter and 20 subgroups", cost)
    path.unlink()
