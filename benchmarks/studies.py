"""Studies of every kind, on scores that are skewed or tied, in many groups and beside many columns."""

import shlex
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from .common import SCRATCH

_KINDS = {
    "a cutoff": "--choose youden",
    "a band": "--choose sensitivity=0.9,specificity=0.9",
    "tiers": "--tier 0.05 --tier 0.1 --tier 0.2 --tier 0.4",
    "groups": "--group sex --cutoff-for F=0.2 --cutoff-for M=0.3",
    "a second test": "--band 0.1 0.4 --then marker --then-cutoff 30",
    "weights": "--choose youden --weight w",
    "repeated patients": "--choose youden --id who",
    "follow-up": "--choose youden --time span --horizon 365",
}
KINDS = {name: shlex.split(options) for name, options in _KINDS.items()}
COLUMNS = ["--outcome", "outcome", "--score", "risk", "--no-follow-up"]  # unless a study names its time


@cache
def study_file(rows: int) -> Path:
    """A prevalence of 12%, 15 markers, 40 sites, and three rows to a patient."""
    rng = np.random.default_rng(7)
    event = rng.random(rows) < 0.12
    columns = {
        "outcome": event.astype(int),
        "risk": 1 / (1 + np.exp(2 - rng.normal(1.4 * event))),
        "marker": rng.lognormal(3 + event, 1.3).round(1),
        "grade": rng.binomial(6, 0.3 + 0.2 * event),
        "site": np.char.add("Site ", rng.integers(40, size=rows).astype(str)),
        "sex": rng.choice(["F", "M"], rows),
        "w": rng.lognormal(0, 0.5, rows).round(3),
        "who": rng.integers(rows // 3, size=rows),
        "span": np.where(event, rng.exponential(300, rows), rng.uniform(30, 1500, rows)).round() + 1,
    }
    others = {f"m{at}": rng.normal(event * at / 12).round(3) for at in range(12)}
    pyarrow.csv.write_csv(pa.table(columns | others), path := SCRATCH / f"study-{rows}.csv")
    return path
