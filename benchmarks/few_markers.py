"""A few markers in many rows: combined, ranked, and picked again in resamples."""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

import cutline
from scripts.harness import CUTLINE

from .result_lines import BenchmarkLine, speedup_line, time_line
from .synthetic_data import MILLION, study_file, write_csv
from .timing import PEERS, median_costs, median_seconds

_MARKERS = ("troponin", "age", "lactate", "grade", "model")
_PEER = "pandas + scikit-learn"
_SIZES = (1000, MILLION)


@cache
def markers_file(rows: int) -> Path:
    """A file of an outcome and five related markers: skewed, whole, tied, graded, and with every value distinct."""
    rng = np.random.default_rng(29)
    event = rng.random(rows) < 0.15
    illness = rng.normal(size=rows) + event
    shifts = np.outer([0.6, 0.2, 0.4, 0.3, 0.8], event)
    troponin, age, lactate, grade, model = illness / 2 + shifts + rng.normal(size=(5, rows))
    markers = (
        np.exp(2 + troponin).round(2),
        (60 + 10 * age).round(),
        np.exp(lactate / 2).round(1),
        np.clip(3 + grade.round(), 0, 6),
        1 / (1 + np.exp(2 - model)),
    )
    return write_csv(
        f"five-markers-{rows}", {"outcome": event.astype(int), **dict(zip(_MARKERS, markers, strict=True))}
    )


def time_combining() -> Iterator[BenchmarkLine]:
    """Time a cross-validated combination, from the file to the answer."""
    for rows in _SIZES:
        path = markers_file(rows)
        scores = [f"--score={marker}" for marker in _MARKERS]
        command = [*CUTLINE, "evaluate", path, "--outcome", "outcome", *scores, "--combine"]
        ours, theirs = median_costs(command, [sys.executable, PEERS / "combine.py", path], runs=3)
        yield speedup_line(f"Five markers combined, {rows:,} rows", ours.seconds, _PEER, theirs.seconds, least=3)


def time_ranking() -> Iterator[BenchmarkLine]:
    """Time a ranking with each marker's cutoff, from the file to the table."""
    for rows in _SIZES:
        path = markers_file(rows)
        command = [*CUTLINE, "screen", path, "--outcome", "outcome"]
        ours, theirs = median_costs(command, [sys.executable, PEERS / "rank.py", path], runs=3)
        work = f"Five markers ranked, with their cutoffs, {rows:,} rows"
        yield speedup_line(work, ours.seconds, _PEER, theirs.seconds, least=3)


def time_repicking() -> Iterator[BenchmarkLine]:
    """Time the stability of a marker that was picked among many, from the file to the result."""
    path = study_file(MILLION)

    def pick_and_resample() -> None:
        study = cutline.load(path, "outcome", "risk", no_follow_up=True)
        cutline.stability(cutline.pick(study, "m11"), "youden")

    (seconds,) = median_seconds(pick_and_resample, runs=3)
    yield time_line("A marker picked among 18, and its stability, 1,000,000 rows", seconds, under=3)
