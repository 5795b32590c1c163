"""The lines of the table of results."""

from typing import NamedTuple

MISSED = "**missed**"


class BenchmarkLine(NamedTuple):
    """One line of the table: a piece of work, its cost for Cutline and for a peer, and whether it met its target."""

    work: str
    cutline: str
    peer: str = ""
    result: str = ""
    target: str = ""


def duration(seconds: float) -> str:
    """A time in seconds or, if it is under one, in milliseconds."""
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"


def target_cell(target: str, is_met: bool) -> str:
    """A target, and whether it was met."""
    return f"{target}: {'met' if is_met else MISSED}"


def time_line(work: str, seconds: float, under: float) -> BenchmarkLine:
    """The line for work that must take `under` so many seconds."""
    return BenchmarkLine(work, duration(seconds), target=target_cell(f"under {under:g} s", seconds < under))


def speedup_line(work: str, ours: float, peer: str, theirs: float, least: float) -> BenchmarkLine:
    """The line for work that Cutline must do at `least` so many times as fast as a peer."""
    ratio = theirs / ours
    return BenchmarkLine(
        work=work,
        cutline=duration(ours),
        peer=f"{peer}: {duration(theirs)}",
        result=f"{ratio:.1f}× as fast",
        target=target_cell(f"≥ {least:g}×", ratio >= least),
    )


def slowdown_line(work: str, ours: float, peer: str, theirs: float, most: float) -> BenchmarkLine:
    """The line for work that may take Cutline at `most` so many times as long as a peer."""
    ratio = ours / theirs
    return BenchmarkLine(
        work=work,
        cutline=duration(ours),
        peer=f"{peer}: {duration(theirs)}",
        result=f"{ratio:.2f}× the time",
        target=target_cell(f"≤ {most:g}×", ratio <= most),
    )
