"""A recalibration, and the review of a later period."""

import subprocess
import sys
from collections.abc import Iterator

from scripts import harness

from .computing import evaluate_command
from .result_lines import BenchmarkLine, speedup_line
from .synthetic_data import MILLION, SCRATCH, predictions_file
from .timing import PEERS, median_costs

_PEER = "pandas + scikit-learn"
_SIZES = (1000, MILLION)


def time_recalibration() -> Iterator[BenchmarkLine]:
    """Time a cross-validated recalibration, from the file to the answer."""
    for rows in _SIZES:
        path = predictions_file(rows)
        command = [*evaluate_command(path), "--probability", "--recalibrate"]
        ours, theirs = median_costs(command, [sys.executable, PEERS / "recalibrate.py", path], runs=3)
        yield speedup_line(f"`--recalibrate`, {rows:,} rows", ours.seconds, _PEER, theirs.seconds, least=2)


def time_review() -> Iterator[BenchmarkLine]:
    """Time a review of one period. The peer only evaluates that period, and compares it with none."""
    analysis = SCRATCH / "reviewed.json"
    for rows in _SIZES:
        analysis.unlink(missing_ok=True)
        first = [*evaluate_command(predictions_file(rows)), "--probability", "--save", analysis]
        subprocess.run(list(map(str, first)), check=True, capture_output=True)
        later = predictions_file(rows, seed=1)
        command = [*harness.CUTLINE, "review", later, "--analysis", analysis]
        ours, theirs = median_costs(command, [sys.executable, PEERS / "evaluate.py", later], runs=3)
        yield speedup_line(f"`cutline review`, {rows:,} rows", ours.seconds, _PEER, theirs.seconds, least=2)
