"""Each stated limit at its real value and one step past it, with the memory that it takes."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser

from cutline import metrics as m
from cutline.cases.counts_and_weights import MOST_CASES
from cutline.cases.groups import MOST_GROUPS
from cutline.cells.categories import MOST_VALUES
from cutline.study.scores.combination import MOST_MARKERS
from cutline.tables.size_limits import LIMITS
from scripts.harness import CUTLINE, chromium, dashboard, go

from . import limit_files as files
from . import limit_formats as formats
from .open_pages import PAGES, open_dashboard, seconds_to_first_picture
from .result_lines import BenchmarkLine, duration, target_cell
from .synthetic_data import PREDICTION_COLUMNS, SCRATCH
from .timing import CAP_MB, MeasuredRun, measured_run, memory_samples, with_memory_cap

_MOST_SECONDS_TO_REFUSE = 10
_REFUSED = 2  # the command's status


@dataclass(frozen=True)
class StatedLimit:
    """A limit to try. `make(0)` is a file at it and `make(1)` one past it, unless it is `options_past` that pass it."""

    name: str
    make: Callable[[int], files.LimitFile]
    options: Sequence[object] = ()
    options_past: Sequence[object] = ()
    command: Sequence[str] = ("evaluate", *PREDICTION_COLUMNS)
    is_also_uploaded: bool = False

    def run(self, path: Path, *more_options: object) -> MeasuredRun:
        """Run the limit's command on a file, under the cap on memory."""
        name, *columns = self.command
        return measured_run(with_memory_cap(*CUTLINE, name, path, *columns, *self.options, *more_options, "--json"))


_MARKER_OPTIONS = [f"--score=v{place}" for place in range(MOST_MARKERS)]
_STATED_LIMITS = (
    StatedLimit(f"{LIMITS['MB']:,} MB of text, in 50 columns", files.largest_text, is_also_uploaded=True),
    StatedLimit(
        "The same, with every row's call written", files.largest_text, options=("--calls", SCRATCH / "calls.csv")
    ),
    StatedLimit(f"{LIMITS['rows']:,} rows of distinct scores", files.longest_text, is_also_uploaded=True),
    StatedLimit(
        f"{LIMITS['columns']:,} columns, in {LIMITS['cells']:,} cells", files.widest_text, is_also_uploaded=True
    ),
    StatedLimit("The same, all ranked", files.widest_text, command=("screen", "--outcome", "outcome")),
    StatedLimit(f"{LIMITS['cells']:,} cells of text, in 20 columns", files.fullest_text),
    StatedLimit("The same in 50 columns of Parquet", partial(files.fullest_in_format, "parquet")),
    StatedLimit("The same for Stata", partial(files.fullest_in_format, "dta")),
    StatedLimit("The same for R", partial(files.fullest_in_format, "rds")),
    StatedLimit(f"{LIMITS['MB unpacked']:,} MB unpacked, of notes in Parquet", files.largest_unpacked),
    StatedLimit(f"A workbook of {LIMITS['MB of unpacked sheets']:,} MB unpacked", files.fullest_workbook),
    StatedLimit(f"A stray cell, {LIMITS['cells in a sheet']:,} cells out", files.workbook_with_stray_cell),
    StatedLimit(f"{LIMITS['cells']:,} cells of SPSS, in 50 columns", formats.fullest_spss, is_also_uploaded=True),
    StatedLimit(f"{LIMITS['MB unpacked']:,} MB unpacked, of text in SPSS", formats.spss_of_most_text),
    StatedLimit(f"{LIMITS['MB']:,} MB of SAS transport", formats.largest_sas_transport, is_also_uploaded=True),
    StatedLimit(f"{LIMITS['cells in a sheet']:,} cells in an .xls", formats.fullest_xls),
    StatedLimit("The same in an ODS file of under 1 kB", formats.ods_of_repeats, is_also_uploaded=True),
    StatedLimit(f"An ODS file of {LIMITS['MB of unpacked sheets']:,} MB unpacked", formats.fullest_ods),
    StatedLimit(
        f"{MOST_CASES:,} cases in a count table",
        files.largest_count_table,
        options=("--count", "n", "--real-counts", "--intervals"),
    ),
    StatedLimit(f"{MOST_GROUPS} subgroups of 1,000,000 rows", files.most_subgroups, options=("--group", "site")),
    StatedLimit(
        f"{MOST_VALUES:,} values to filter by", files.most_values_to_filter_by, options=("--where", "site=Site 7")
    ),
    StatedLimit(
        f"{MOST_MARKERS} markers combined, in 100,000 rows",
        lambda _: files.text_file(100_000, MOST_MARKERS + 2),
        options=("--combine", *_MARKER_OPTIONS[1:]),  # the score is one of them
        options_past=_MARKER_OPTIONS[:1],
    ),
    StatedLimit(
        f"{m.MOST_RESAMPLES:,} resamples of 1,000 rows",
        lambda _: files.text_file(1000, 2),
        options=("--choose", "youden", "--stability", "--intervals", "--resamples", m.MOST_RESAMPLES),
        options_past=("--resamples", m.MOST_RESAMPLES + 1),
    ),
)


def _cases_used(run: MeasuredRun) -> int | None:
    """The number of cases in the JSON of `evaluate` or `screen`, or None if the command failed."""
    if run.status:
        return None
    cases = json.loads(run.printed)["cases"]
    return int(cases["used"] if isinstance(cases, dict) else cases)


def _command_line(limit: StatedLimit) -> BenchmarkLine:
    """The line for a limit on the command line: right at it, and quickly refused past it."""
    file = limit.make(0)
    at_limit = limit.run(file.path)
    past_limit = limit.run(limit.make(1).path, *limit.options_past)
    file.path.unlink()
    cost = f"{duration(at_limit.seconds)}, {at_limit.peak_mb:,.0f} MB"
    if at_limit.status:
        cost += f": {at_limit.error[-150:]}"
    is_refused = past_limit.status == _REFUSED and "memory" not in past_limit.error
    is_met = _cases_used(at_limit) == file.cases and is_refused and past_limit.seconds < _MOST_SECONDS_TO_REFUSE
    return BenchmarkLine(
        work=limit.name,
        cutline=cost,
        result=f"one more is {'refused in' if is_refused else 'not refused after'} {duration(past_limit.seconds)}",
        target=target_cell(f"within {CAP_MB:,} MB, and {_MOST_SECONDS_TO_REFUSE} s", is_met),
    )


def _upload_line(browser: Browser, limit: StatedLimit) -> BenchmarkLine:
    """The line for uploading a file at a limit, and then opening every page. Its readers' memory counts too.

    The memory is measured and not capped, since a cap also counts what an allocator has only reserved.
    """
    file = limit.make(0)
    errors = 0
    with (
        open_dashboard(browser, dashboard()) as (page, server),
        memory_samples(server.pid) as samples,
    ):
        seconds = seconds_to_first_picture(page, file.path, file.cases)
        for name in PAGES:
            go(page, name)
            errors += page.locator(".cutline-text.error").count()
    peak_mb = max(samples) / 1_000_000
    return BenchmarkLine(
        work=f"{limit.name}, uploaded",
        cutline=f"{duration(seconds)}, {peak_mb:,.0f} MB",
        result=f"{errors} errors on the eight pages",
        target=target_cell(f"within {CAP_MB:,} MB", errors == 0 and peak_mb < CAP_MB),
    )


def try_limits() -> Iterator[BenchmarkLine]:
    """Try every limit on the command line, and those on a file's size in the dashboard too."""
    yield from map(_command_line, _STATED_LIMITS)
    with chromium() as browser:
        for limit in _STATED_LIMITS:
            if limit.is_also_uploaded:
                yield _upload_line(browser, limit)
