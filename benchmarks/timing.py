"""Ways to measure time and memory. Where pieces of work are compared they take turns, so a busy moment falls on all."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

PEERS = Path(__file__).with_name("peers")
CAP_MB = 4000  # half of an ordinary laptop's memory
_SECONDS_BETWEEN_SAMPLES = 0.02
_MEASURE_COMMAND = Path(__file__).with_name("measure_command.py")


class MeasuredRun(NamedTuple):
    """What one run of a command cost, how it ended and what it printed."""

    seconds: float
    peak_mb: float
    status: int
    printed: str
    error: str


class ProcessCost(NamedTuple):
    """The time and the peak memory of a whole process."""

    seconds: float
    peak_mb: float


def median_seconds(
    *works: Callable[[], object], runs: int = 5, clock: Callable[[], float] = time.perf_counter
) -> list[float]:
    """The median time of each piece of work."""

    def seconds_for(work: Callable[[], object]) -> float:
        start = clock()
        work()
        return clock() - start

    rounds = [list(map(seconds_for, works)) for _ in range(runs)]
    return list(np.median(rounds, axis=0).tolist())


def measured_run(command: Sequence[object]) -> MeasuredRun:
    """Run a command once, whether or not it succeeds."""
    printed = subprocess.check_output([sys.executable, "-I", _MEASURE_COMMAND, *map(str, command)])
    return MeasuredRun(**json.loads(printed))


def process_cost(command: Sequence[object]) -> ProcessCost:
    """The cost of one run of a command, which must succeed."""
    run = measured_run(command)
    if run.status:
        raise RuntimeError(run.error)
    return ProcessCost(run.seconds, run.peak_mb)


def median_costs(*commands: Sequence[object], runs: int) -> list[ProcessCost]:
    """The median cost of each command."""
    rounds = [list(map(process_cost, commands)) for _ in range(runs)]
    return [ProcessCost(seconds, peak_mb) for seconds, peak_mb in np.median(rounds, axis=0)]


def with_memory_cap(*command: object) -> list[object]:
    """A command that is refused any memory past `CAP_MB`."""
    return ["prlimit", f"--data={CAP_MB * 1_000_000}", *command]


def _memory_mb(pid: int, field: str) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    _, kilobytes, _ = next(line for line in lines if line.startswith(f"{field}:")).split()
    return int(kilobytes) / 1000


@contextmanager
def memory_samples(pid: int) -> Iterator[list[int]]:
    """A list that fills, for the length of a block, with the bytes that a process and its children hold."""
    samples = []
    has_ended = threading.Event()
    process = psutil.Process(pid)

    def sample() -> None:
        while not has_ended.wait(_SECONDS_BETWEEN_SAMPLES):
            with suppress(psutil.Error):
                samples.append(sum(member.memory_info().rss for member in [process, *process.children()]))

    threading.Thread(target=sample).start()
    try:
        yield samples
    finally:
        has_ended.set()


def peak_memory_mb(pid: int) -> float:
    """The most resident memory that a running process has had. Linux only."""
    return _memory_mb(pid, "VmHWM")


def present_memory_mb(pid: int) -> float:
    """The resident memory that a running process has now. Linux only."""
    return _memory_mb(pid, "VmRSS")
