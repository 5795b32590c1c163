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

from .common import (
    PEERS,
    Line,
    csv_file,
    faster,
    follow_up_file,
    followed,
    medians,
    predictions,
    seconds,
    verdict,
    whole_process,
    within,
)

MILLION = 1_000_000


def _run(*command: object) -> str:
    return subprocess.check_output(list(map(str, command)), text=True)


def _evaluation(rows: int) -> list[object]:
    return [*CUTLINE, "evaluate", csv_file(rows), "--outcome", "outcome", "--score", "score", "--cutoff", 0.5]


def _against_r(work: str, ours: float, package: str, script: str, data: Path, least: float) -> Line:
    """R times itself, after it has read the file."""
    if not shutil.which("Rscript"):
        return Line(work, seconds(ours), f"{package}: not run, since R is not installed")
    theirs = _run("Rscript", PEERS / script, data)
    return faster(work, ours, f"R's {package}", float(theirs), least)


def counts() -> Iterator[Line]:
    event, score, _ = predictions(MILLION)
    ours, theirs = medians(
        lambda: m.Counts.of(event, score), lambda: (roc_curve(event, score), precision_recall_curve(event, score))
    )
    yield faster(
        "Building the counts, 1,000,000 distinct scores", ours, "`roc_curve` + `precision_recall_curve`", theirs, 10
    )


def reading() -> Iterator[Line]:
    path = csv_file(MILLION)
    data = path.read_bytes()
    table, cases, plain, uploaded, plain_uploaded = medians(
        lambda: cutline.read(path),
        lambda: cutline.load(path, "outcome", "score"),
        lambda: pd.read_csv(path),
        lambda: cutline.load(DataFile("a.csv", data), "outcome", "score"),
        lambda: pd.read_csv(io.BytesIO(data)),
        runs=15,
    )
    yield within("A clean file of 1,000,000 rows, to a table", table, "`read_csv`", plain, 1.5)
    yield within("The same, to scores and outcomes", cases, "`read_csv`", plain, 1.5)
    yield within("The same, from an upload's bytes", uploaded, "`read_csv`", plain_uploaded, 1.5)


def evaluate() -> Iterator[Line]:
    rows = 5 * MILLION
    ours, theirs = medians(
        partial(_run, *_evaluation(rows)), partial(_run, sys.executable, PEERS / "evaluate.py", csv_file(rows))
    )
    yield faster("`cutline evaluate`, 5,000,000 rows, whole process", ours, "pandas + scikit-learn", theirs, 6)


def resampling() -> Iterator[Line]:
    plain = _evaluation(MILLION)
    commands = {"--intervals": plain, "--stability": [*plain[:-2], "--choose", "youden"]}
    *ours, theirs = medians(
        *(partial(_run, *command, option) for option, command in commands.items()),
        partial(_run, sys.executable, PEERS / "evaluate.py", csv_file(MILLION)),
        runs=3,
    )
    for option, taken in zip(commands, ours, strict=True):
        work = f"`{option}`, 1,000 resamples of 1,000,000 distinct scores"
        yield within(work, taken, "one pass of pandas + scikit-learn", theirs, 1.5)


def scaling() -> Iterator[Line]:
    (small, least), (large, most) = whole_process(_evaluation(MILLION), _evaluation(10 * MILLION), runs=3)
    yield within("`cutline evaluate`, 10,000,000 rows", large, "1,000,000 rows", small, 13)
    target = verdict("≤ 11×", most <= 11 * least)
    yield Line(
        "Its peak memory",
        f"{most:.0f} MB",
        f"1,000,000 rows: {least:.0f} MB",
        f"{most / least:.1f}× the memory",
        target,
    )


def _stability(rows: int) -> object:
    return m.stability(m.Counts.of(*predictions(rows)[:2]), m.Goal.parse("youden"), m.Bootstrap(1000))


def bootstrap() -> Iterator[Line]:
    for rows in (800, 10_000):
        (ours,) = medians(partial(_stability, rows))
        yield _against_r(
            f"1,000 resamples of a Youden cutoff, {rows:,} cases",
            ours,
            "cutpointr",
            "cutpointr.R",
            csv_file(rows, wide=True),
            30,
        )


def delong() -> Iterator[Line]:
    event, *scores = predictions(MILLION)
    (ours,) = medians(lambda: m.delong(m.pair_scores(event, scores, [False, False])))
    yield _against_r(
        "Paired DeLong from raw columns, 1,000,000 rows", ours, "pROC", "proc.R", csv_file(MILLION, wide=True), 1
    )


def _area_within_a_year(event: m.Flags, score: m.Floats, days: m.Floats) -> m.Estimate:
    return m.auc(m.Counts.in_sample(m.Sample.of(event, time=days, horizon=365), score))


def follow_up() -> Iterator[Line]:
    sizes = (10_000, 100_000, MILLION)
    *smaller, largest = medians(*(partial(_area_within_a_year, *followed(rows)) for rows in sizes))
    for rows, ours in zip(sizes, smaller, strict=False):
        work = f"The area at a horizon, with its interval, {rows:,} rows"
        yield _against_r(work, ours, "riskRegression", "score.R", follow_up_file(rows), 5)
    yield within("The same, 1,000,000 rows", largest, "100,000 rows", smaller[-1], 15)


def bands() -> Iterator[Line]:
    counted = m.Counts.of(*predictions(MILLION)[:2])
    goals = ("sensitivity=0.9,specificity=0.9,equivocal=0.2", "reportable=0.8", "reportable=0.8,centre=0.5")
    slowest = max(medians(*(partial(m.choose, counted, m.Goal.parse(goal)) for goal in goals)))
    yield Line(
        "The slowest band search, 1,000,000 distinct scores", seconds(slowest), target=verdict("under 1 s", slowest < 1)
    )


def arrays() -> Iterator[Line]:
    """All of `evaluate`, with its intervals and tables, against three of its bare numbers."""

    def line(rows: int, kind: str = "float64") -> Line:
        event, score = (made := predictions(rows))[0], made[1].astype(kind)
        ours, theirs = medians(
            lambda: cutline.evaluate(event, score, rule=0.5),
            lambda: (
                roc_auc_score(event, score),
                average_precision_score(event, score),
                confusion_matrix(event, score >= 0.5),
            ),
            clock=time.process_time,
        )
        work = f"`cutline.evaluate(y, s)`, {rows:,} rows of {kind} (processor time)"
        return within(work, ours, "scikit-learn's AUC, AP and matrix", theirs, 1)

    yield from (line(300), line(30_000), line(MILLION), line(MILLION, "float32"))
