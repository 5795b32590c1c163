"""Tables that must be joined or reshaped first, and one of very many columns."""

import sys
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from .computing import evaluate_command, peer_command
from .limit_files import text_file
from .result_lines import BenchmarkLine, speedup_line, target_cell
from .synthetic_data import MILLION, predictions, write_csv
from .timing import PEERS, median_costs

_PEER = "pandas + scikit-learn"
_RESHAPING_PEER = [sys.executable, PEERS / "reshape.py"]
_UNITS = {"score": "ng/mL", "Sodium": "mmol/L", "CRP": "mg/L", "Creatinine": "umol/L", "Albumin": "g/L"}

Commands = tuple[list[object], list[object]]  # Cutline's, and the peer's


def _record_numbers(patients: int) -> NDArray[np.str_]:
    return np.char.add("MRN", np.char.zfill(np.arange(patients).astype(str), 8))


def join_commands(rows: int) -> Commands:
    """Write scores and outcomes to two files, in different orders."""
    event, score, _ = predictions(rows)
    names = _record_numbers(rows)
    order = np.random.default_rng(1).permutation(rows)
    scores = write_csv(f"scores-{rows}", {"patient_id": names, "score": score})
    outcomes = write_csv(f"outcomes-{rows}", {"patient_id": names[order], "outcome": event[order].astype(int)})
    return [*evaluate_command(scores), "--join", outcomes, "--on", "patient_id"], [*_RESHAPING_PEER, scores, outcomes]


def long_commands(rows: int) -> Commands:
    """Write five tests of each patient, in no order."""
    patients = rows // len(_UNITS)
    event, score, _ = predictions(patients)
    rng = np.random.default_rng(1)
    test, patient = np.divmod(rng.permutation(rows), patients)
    columns = {
        "patient_id": _record_numbers(patients)[patient],
        "outcome": event[patient].astype(int),
        "test": np.array(list(_UNITS))[test],
        "value": np.where(test == 0, score[patient], rng.lognormal(3, 1, rows).round(1)),
        "unit": np.array(list(_UNITS.values()))[test],
    }
    path = write_csv(f"long-{rows}", columns)
    return [*evaluate_command(path), "--tests-in", "test", "--values-in", "value"], [*_RESHAPING_PEER, path]


def _time_and_memory(work: str, commands_for: Callable[[int], Commands], rows: int) -> Iterator[BenchmarkLine]:
    smaller, _ = commands_for(rows // 5)
    ours, theirs, fifth = median_costs(*commands_for(rows), smaller, runs=3)
    yield speedup_line(f"`cutline evaluate`, {work} of {rows:,} rows", ours.seconds, _PEER, theirs.seconds, least=2)
    growth = ours.peak_mb / fifth.peak_mb
    yield BenchmarkLine(
        work="Its peak memory",
        cutline=f"{ours.peak_mb:.0f} MB",
        peer=f"a fifth of the rows: {fifth.peak_mb:.0f} MB",
        result=f"{growth:.1f}× the memory",
        target=target_cell("≤ 5×", growth <= 5),
    )


def time_join() -> Iterator[BenchmarkLine]:
    """Time joining scores to outcomes, from the files to the answer."""
    return _time_and_memory("a join", join_commands, MILLION)


def time_long_export() -> Iterator[BenchmarkLine]:
    """Time a laboratory's export with a row for each test, from the file to the answer."""
    return _time_and_memory("a row for each test, in an export", long_commands, 5 * MILLION)


def time_wide_file() -> Iterator[BenchmarkLine]:
    """Time a file of which only two columns in 20,000 are used."""
    path = text_file(1000, 20_000).path
    ours, theirs = median_costs(evaluate_command(path), peer_command(path), runs=3)
    yield speedup_line("`cutline evaluate`, 1,000 rows by 20,000 columns", ours.seconds, _PEER, theirs.seconds, least=2)
