"""The library and the command line."""

import io
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.metrics import average_precision_score, confusion_matrix, precision_recall_curve, roc_auc_score, roc_curve

import cutline
from cutline import metrics as m
from cutline.files.file_formats import DataFile
from scripts.harness import CUTLINE

from .result_lines import BenchmarkLine, duration, slowdown_line, speedup_line, target_cell, time_line
from .synthetic_data import (
    MILLION,
    PREDICTION_COLUMNS,
    follow_up_file,
    followed_predictions,
    predictions,
    predictions_file,
)
from .timing import PEERS, median_costs, median_seconds

_R_SCRIPTS = {"cutpointr": "cutpointr.R", "pROC": "proc.R", "riskRegression": "score.R"}


def _run(*command: object) -> str:
    return subprocess.check_output(list(map(str, command)), text=True)


def evaluate_command(path: Path, rule: tuple[str, ...] = ("--cutoff", "0.5")) -> list[object]:
    """The command with which Cutline evaluates a file of predictions."""
    return [*CUTLINE, "evaluate", path, *PREDICTION_COLUMNS, *rule]


def peer_command(path: Path) -> list[object]:
    """The command with which pandas and scikit-learn evaluate a file of predictions."""
    return [sys.executable, PEERS / "evaluate.py", path]


def _line_against_r(work: str, ours: float, package: str, data: Path, least: float) -> BenchmarkLine:
    """The line for work that an R package does too. R times itself, after it has read the file."""
    if not shutil.which("Rscript"):
        return BenchmarkLine(work, duration(ours), peer=f"{package}: not run, since R is not installed")
    theirs = float(_run("Rscript", PEERS / _R_SCRIPTS[package], data))
    return speedup_line(work, ours, f"R's {package}", theirs, least)


def time_counts() -> Iterator[BenchmarkLine]:
    """Time building the counts, against scikit-learn's two curves."""
    event, score, _ = predictions(MILLION)
    ours, theirs = median_seconds(
        lambda: m.Counts.of(event, score), lambda: (roc_curve(event, score), precision_recall_curve(event, score))
    )
    work = "Building the counts, 1,000,000 distinct scores"
    yield speedup_line(work, ours, "`roc_curve` + `precision_recall_curve`", theirs, least=10)


def time_reading() -> Iterator[BenchmarkLine]:
    """Time reading a clean file from the disk and from an upload, against pandas."""
    path = predictions_file(MILLION)
    data = path.read_bytes()
    to_table, to_cases, pandas_from_path, from_bytes, pandas_from_bytes = median_seconds(
        lambda: cutline.read(path),
        lambda: cutline.load(path, "outcome", "score"),
        lambda: pd.read_csv(path),
        lambda: cutline.load(DataFile("a.csv", data), "outcome", "score"),
        lambda: pd.read_csv(io.BytesIO(data)),
        runs=15,
    )
    peer = "`read_csv`"
    yield slowdown_line("A clean file of 1,000,000 rows, to a table", to_table, peer, pandas_from_path, most=1.5)
    yield slowdown_line("The same, to scores and outcomes", to_cases, peer, pandas_from_path, most=1.5)
    yield slowdown_line("The same, from an upload's bytes", from_bytes, peer, pandas_from_bytes, most=1.5)


def time_evaluate_command() -> Iterator[BenchmarkLine]:
    """Time a whole `cutline evaluate`, against the usual script."""
    path = predictions_file(5 * MILLION)
    ours, theirs = median_seconds(partial(_run, *evaluate_command(path)), partial(_run, *peer_command(path)))
    work = "`cutline evaluate`, 5,000,000 rows, whole process"
    yield speedup_line(work, ours, "pandas + scikit-learn", theirs, least=6)


def time_resampling_commands() -> Iterator[BenchmarkLine]:
    """Time the commands that resample, against one pass of the usual script."""
    path = predictions_file(MILLION)
    intervals, stability, theirs = median_seconds(
        partial(_run, *evaluate_command(path), "--intervals"),
        partial(_run, *evaluate_command(path, rule=("--choose", "youden")), "--stability"),
        partial(_run, *peer_command(path)),
        runs=3,
    )
    for option, ours in {"--intervals": intervals, "--stability": stability}.items():
        work = f"`{option}`, 1,000 resamples of 1,000,000 distinct scores"
        yield slowdown_line(work, ours, "one pass of pandas + scikit-learn", theirs, most=1.5)


def time_scaling() -> Iterator[BenchmarkLine]:
    """Measure how the time and the memory of `cutline evaluate` grow with ten times the rows."""
    commands = [evaluate_command(predictions_file(rows)) for rows in (MILLION, 10 * MILLION)]
    small, large = median_costs(*commands, runs=3)
    yield slowdown_line("`cutline evaluate`, 10,000,000 rows", large.seconds, "1,000,000 rows", small.seconds, most=13)
    growth = large.peak_mb / small.peak_mb
    yield BenchmarkLine(
        work="Its peak memory",
        cutline=f"{large.peak_mb:.0f} MB",
        peer=f"1,000,000 rows: {small.peak_mb:.0f} MB",
        result=f"{growth:.1f}× the memory",
        target=target_cell("≤ 11×", growth <= 11),
    )


def _counts(rows: int) -> m.Counts:
    event, score, _ = predictions(rows)
    return m.Counts.of(event, score)


def _resample_youden(rows: int) -> None:
    m.stability(_counts(rows), m.Goal.parse("youden"), m.Bootstrap(1000))


def time_bootstrap() -> Iterator[BenchmarkLine]:
    """Time choosing a cutoff again in each resample, against cutpointr."""
    for rows in (800, 10_000):
        (ours,) = median_seconds(partial(_resample_youden, rows))
        work = f"1,000 resamples of a Youden cutoff, {rows:,} cases"
        yield _line_against_r(work, ours, "cutpointr", predictions_file(rows, wide=True), least=30)


def time_delong() -> Iterator[BenchmarkLine]:
    """Time DeLong's test of two scores, against pROC."""
    event, score, marker = predictions(MILLION)
    (ours,) = median_seconds(lambda: m.delong(m.pair_scores(event, [score, marker], [False, False])))
    work = "Paired DeLong from raw columns, 1,000,000 rows"
    yield _line_against_r(work, ours, "pROC", predictions_file(MILLION, wide=True), least=1)


def _area_within_a_year(event: m.Flags, score: m.Floats, days: m.Floats) -> m.Estimate:
    return m.auc(m.Counts.in_sample(m.Sample.of(event, time=days, horizon=365), score))


def time_follow_up() -> Iterator[BenchmarkLine]:
    """Time the ROC area at a horizon, against riskRegression, and then with ten times the rows."""
    sizes = (10_000, 100_000, MILLION)
    works = [partial(_area_within_a_year, *followed_predictions(rows)) for rows in sizes]
    seconds = dict(zip(sizes, median_seconds(*works), strict=True))
    for rows in (10_000, 100_000):
        work = f"The area at a horizon, with its interval, {rows:,} rows"
        yield _line_against_r(work, seconds[rows], "riskRegression", follow_up_file(rows), least=5)
    yield slowdown_line("The same, 1,000,000 rows", seconds[MILLION], "100,000 rows", seconds[100_000], most=12)


def time_band_searches() -> Iterator[BenchmarkLine]:
    """Time the slowest of the searches for a band."""
    counts = _counts(MILLION)
    goals = ("sensitivity=0.9,specificity=0.9,equivocal=0.2", "reportable=0.8", "reportable=0.8,centre=0.5")
    searches = [partial(m.choose, counts, m.Goal.parse(goal)) for goal in goals]
    yield time_line("The slowest band search, 1,000,000 distinct scores", max(median_seconds(*searches)), under=1)


def _arrays_line(rows: int, dtype: str) -> BenchmarkLine:
    event, score, _ = predictions(rows)
    score = score.astype(dtype)

    def with_scikit_learn() -> None:
        roc_auc_score(event, score)
        average_precision_score(event, score)
        confusion_matrix(event, score >= 0.5)

    with_cutline = partial(cutline.evaluate, event, score, rule=0.5)
    ours, theirs = median_seconds(with_cutline, with_scikit_learn, clock=time.process_time)
    work = f"`cutline.evaluate(y, s)`, {rows:,} rows of {dtype} (processor time)"
    return slowdown_line(work, ours, "scikit-learn's AUC, AP and matrix", theirs, most=1)


def time_evaluating_arrays() -> Iterator[BenchmarkLine]:
    """Time all of `evaluate`, with its intervals and tables, against three of its bare numbers from scikit-learn."""
    for rows in (300, 30_000, MILLION):
        yield _arrays_line(rows, "float64")
    yield _arrays_line(MILLION, "float32")
