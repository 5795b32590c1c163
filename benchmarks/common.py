"""Synthetic predictions, timing, and the lines of the results table."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from cutline.metrics import Flags, Floats

PEERS = Path(__file__).with_name("peers")
_SCRATCH = tempfile.TemporaryDirectory()
SCRATCH = Path(_SCRATCH.name)
CAP_MB = 4000  # half of an ordinary laptop's memory
# A child's own figure for peak memory would start from its parent's, so a small process stands between.
_MEASURE = (
    "import json, resource as r, subprocess as s, sys, time; start = time.perf_counter(); "
    "done = s.run(sys.argv[1:], capture_output=True, text=True); taken = time.perf_counter() - start; "
    "print(json.dumps([taken, r.getrusage(-1).ru_maxrss / 1000, done.returncode, done.stdout, done.stderr.strip()]))"
)


class Line(NamedTuple):
    work: str
    cutline: str
    peer: str = ""
    result: str = ""
    target: str = ""


def predictions(rows: int, seed: int = 0) -> tuple[Flags, Floats, Floats]:
    """Outcomes with a prevalence of 20%, a probability whose values are all distinct, and a weaker marker."""
    rng = np.random.default_rng(seed)
    event = rng.random(rows) < 0.2
    return event, 1 / (1 + np.exp(1 - rng.normal(size=rows) - event)), rng.normal(size=rows) + event / 2


@cache
def csv_file(rows: int, seed: int = 0, wide: bool = False) -> Path:
    """An outcome and a score; if `wide`, a marker and one of 20 sites too."""
    event, score, marker = predictions(rows, seed)
    columns = {"outcome": event.astype(int), "score": score} | (
        {"marker": marker, "site": np.arange(rows) % 20} if wide else {}
    )
    pyarrow.csv.write_csv(pa.table(columns), path := SCRATCH / f"{rows}-{seed}-{len(columns)}.csv")
    return path


@cache
def panel_file(rows: int, columns: int) -> Path:
    """An outcome, a score, and markers with four decimals."""
    event, score, _ = predictions(rows)
    markers = np.random.default_rng(1).normal(size=(columns - 2, rows)).round(4)
    cells = {"outcome": event.astype(int), "score": score} | {f"m{at}": each for at, each in enumerate(markers)}
    pyarrow.csv.write_csv(pa.table(cells), path := SCRATCH / f"{rows}-by-{columns}.csv")
    return path


def followed(rows: int) -> tuple[Flags, Floats, Floats]:
    """Outcomes, scores and days of follow-up. About 30% are lost within a year."""
    rng, score = np.random.default_rng(1), predictions(rows)[1]
    event, loss = rng.exponential(400 / score), rng.exponential(900, rows)
    return event < loss, score, np.minimum(event, loss)


@cache
def follow_up_file(rows: int) -> Path:
    event, score, days = followed(rows)
    table = pa.table({"outcome": event.astype(int), "score": score, "days": days})
    pyarrow.csv.write_csv(table, path := SCRATCH / f"{rows}-followed.csv")
    return path


def medians(*works: Callable[[], object], runs: int = 5, clock: Callable[[], float] = time.perf_counter) -> list[float]:
    """Median seconds of each piece of work. They take turns, so a busy moment falls on all alike."""

    def once(work: Callable[[], object]) -> float:
        start = clock()
        work()
        return clock() - start

    return [
        statistics.median(times) for times in zip(*([once(work) for work in works] for _ in range(runs)), strict=True)
    ]


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    status: int
    printed: str
    error: str


def run(command: Sequence[object]) -> Run:
    return Run(*json.loads(subprocess.check_output([sys.executable, "-c", _MEASURE, *map(str, command)])))


def capped(*command: object) -> list[object]:
    """It is refused any memory past the cap."""
    return ["prlimit", f"--data={CAP_MB * 1_000_000}", *command]


class Cost(NamedTuple):
    seconds: float
    peak_mb: float


def whole_process(*commands: Sequence[object], runs: int) -> list[Cost]:
    """The median cost of each command. They take turns."""

    def once(command: Sequence[object]) -> Cost:
        if (done := run(command)).status:
            raise RuntimeError(done.error)
        return Cost(done.seconds, done.peak_mb)

    return [Cost(*each) for each in np.median([list(map(once, commands)) for _ in range(runs)], axis=0)]


def seconds(value: float) -> str:
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.0f} ms"


def verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else '**missed**'}"


def faster(work: str, ours: float, peer: str, theirs: float, least: float) -> Line:
    ratio = theirs / ours
    return Line(
        work,
        seconds(ours),
        f"{peer}: {seconds(theirs)}",
        f"{ratio:.1f}× as fast",
        verdict(f"≥ {least:g}×", ratio >= least),
    )


def within(work: str, ours: float, peer: str, theirs: float, most: float) -> Line:
    ratio = ours / theirs
    return Line(
        work,
        seconds(ours),
        f"{peer}: {seconds(theirs)}",
        f"{ratio:.2f}× the time",
        verdict(f"≤ {most:g}×", ratio <= most),
    )


def memory_mb(pid: int, field: str = "VmHWM") -> float:
    """A process's peak resident memory or, with VmRSS, its present one. Linux only."""
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1000
