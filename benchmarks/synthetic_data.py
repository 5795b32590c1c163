"""Synthetic predictions and studies, and the temporary files that hold them."""

import shlex
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from cutline.metrics import Flags, Floats

MILLION = 1_000_000
_SCRATCH_FOLDER = tempfile.TemporaryDirectory()  # it lasts as long as this name does
SCRATCH = Path(_SCRATCH_FOLDER.name)

# The options that name the columns of `predictions_file` and its like, and those of `study_file`.
PREDICTION_COLUMNS = ("--outcome", "outcome", "--score", "score")
STUDY_COLUMNS = ("--outcome", "outcome", "--score", "risk", "--no-follow-up")  # unless a study names its time
# The further options for each kind of study of `study_file`.
STUDY_KINDS = {
    "a cutoff": shlex.split("--choose youden"),
    "a band": shlex.split("--choose sensitivity=0.9,specificity=0.9"),
    "tiers": shlex.split("--tier 0.05 --tier 0.1 --tier 0.2 --tier 0.4"),
    "groups": shlex.split("--group sex --cutoff-for F=0.2 --cutoff-for M=0.3"),
    "a second test": shlex.split("--band 0.1 0.4 --then marker --then-cutoff 30"),
    "weights": shlex.split("--choose youden --weight w"),
    "repeated patients": shlex.split("--choose youden --id who"),
    "follow-up": shlex.split("--choose youden --time span --horizon 365"),
}


class Predictions(NamedTuple):
    """Outcomes with a prevalence of 20%, a probability whose values are all distinct, and a weaker marker."""

    event: Flags
    score: Floats
    marker: Floats


class FollowedPredictions(NamedTuple):
    """Outcomes, scores and days of follow-up. About 30% are lost within a year."""

    event: Flags
    score: Floats
    days: Floats


def predictions(rows: int, seed: int = 0) -> Predictions:
    """Predictions for so many rows, which are always the same for one seed."""
    rng = np.random.default_rng(seed)
    event = rng.random(rows) < 0.2
    score = 1 / (1 + np.exp(1 - rng.normal(size=rows) - event))
    return Predictions(event, score, marker=rng.normal(size=rows) + event / 2)


def followed_predictions(rows: int) -> FollowedPredictions:
    """The scores of `predictions`, for people whose event comes sooner with a higher score."""
    rng = np.random.default_rng(1)
    score = predictions(rows).score
    days_to_event = rng.exponential(400 / score)
    days_to_loss = rng.exponential(900, rows)
    return FollowedPredictions(days_to_event < days_to_loss, score, days=np.minimum(days_to_event, days_to_loss))


def write_csv(name: str, columns: Mapping[str, object]) -> Path:
    """Write some columns to a temporary file of this name, and give its path."""
    path = SCRATCH / f"{name}.csv"
    pyarrow.csv.write_csv(pa.table(columns), path)
    return path


@cache
def predictions_file(rows: int, seed: int = 0, wide: bool = False) -> Path:
    """A file with an outcome and a score; if `wide`, with a marker and one of 20 sites too."""
    event, score, marker = predictions(rows, seed)
    columns: dict[str, object] = {"outcome": event.astype(int), "score": score}
    if wide:
        columns |= {"marker": marker, "site": np.arange(rows) % 20}
    return write_csv(f"{rows}-{seed}-{len(columns)}", columns)


@cache
def panel_file(rows: int, columns: int) -> Path:
    """A file with an outcome, a score, and markers with four decimals."""
    event, score, _ = predictions(rows)
    values = np.random.default_rng(1).normal(size=(columns - 2, rows)).round(4)
    markers = {f"m{number}": marker for number, marker in enumerate(values)}
    return write_csv(f"{rows}-by-{columns}", {"outcome": event.astype(int), "score": score, **markers})


@cache
def follow_up_file(rows: int) -> Path:
    """A file of `followed_predictions`."""
    event, score, days = followed_predictions(rows)
    return write_csv(f"{rows}-followed", {"outcome": event.astype(int), "score": score, "days": days})


@cache
def study_file(rows: int) -> Path:
    """A file for every kind of study, with scores that are skewed or tied.

    It has a prevalence of 12%, 15 markers, 40 sites, and three rows to a patient.
    """
    rng = np.random.default_rng(7)
    event = rng.random(rows) < 0.12
    outcome = event.astype(int)
    columns = {
        "outcome": outcome,
        "risk": 1 / (1 + np.exp(2 - rng.normal(1.4 * outcome))),
        "marker": rng.lognormal(3 + outcome, 1.3).round(1),
        "grade": rng.binomial(6, 0.3 + 0.2 * outcome),
        "site": np.char.add("Site ", rng.integers(40, size=rows).astype(str)),
        "sex": rng.choice(["F", "M"], rows),
        "w": rng.lognormal(0, 0.5, rows).round(3),
        "who": rng.integers(rows // 3, size=rows),
        "span": np.where(event, rng.exponential(300, rows), rng.uniform(30, 1500, rows)).round() + 1,
    }
    markers = {f"m{number}": rng.normal(outcome * number / 12).round(3) for number in range(12)}
    return write_csv(f"study-{rows}", columns | markers)
