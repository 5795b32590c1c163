"""Every feature through the page, the command line and the library, on small and large studies."""

import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from playwright.sync_api import Browser, Page

import cutline
from cutline import metrics as m
from cutline.cli import commands
from cutline.cli.study_from_options import open_study
from cutline.files.file_formats import DataFile
from cutline.report import called_rows
from cutline.study import Study
from scripts import harness

from . import feature_studies
from .open_pages import open_dashboard, seconds_for_click
from .result_lines import MISSED, BenchmarkLine, time_line
from .synthetic_data import MILLION, SCRATCH, STUDY_KINDS
from .timing import ProcessCost, process_cost

SIZES = (300, 30_000, MILLION)
_GROWTH = 10  # the largest study is also held against one with this many times fewer rows
_COMBINED = ("marker", "m5", "m7", "m9")


@dataclass(frozen=True)
class TimedFeature:
    """A feature, and how to ask for it in each place.

    Attributes:
        study, options: The first gives the file and the columns for a number of rows. The second say the rest.
        clicks: A page, and then the buttons to press or the steps to take there. The last click is timed, with any
            bootstrap that it offers.
        command: Asks for it on the command line. {} stands for a temporary path.
        call: Asks the library for it, given the study.
    """

    name: str
    options: Sequence[str] = ()
    study: Callable[[int], list[object]] = feature_studies.ordinary
    clicks: Sequence[str | Callable[[Page], object]] = ("Explore",)
    command: str = "evaluate"
    call: Callable[[Any], object] = cutline.evaluate

    def arguments(self, size: int) -> list[str]:
        """The file and the options of the feature's study, with so many rows."""
        return [str(word) for word in (*self.study(size), *self.options)]


def _tick_markers(page: Page) -> None:
    harness.pick(page, "Markers to combine", "risk", *_COMBINED)


def _open_recalibration(page: Page) -> None:
    page.get_by_text("Recalibrate", exact=True).click()
    harness.settle(page)


def _of_export(name: str, button: str, ending: str) -> TimedFeature:
    return TimedFeature(
        name,
        STUDY_KINDS["a second test"],
        clicks=("Decide", button),
        command="evaluate --export-rule {}" + ending,
        call=partial(cutline.export_rule, path=SCRATCH / f"rule{ending}"),
    )


_of_stability = partial(
    TimedFeature,
    clicks=("Choose",),
    command="evaluate --stability",
    call=partial(cutline.stability, goal="youden"),
)
_of_intervals = partial(
    TimedFeature,
    clicks=("Check", "More curves", "Work these out"),
    command="evaluate --intervals",
    call=partial(cutline.evaluate, intervals=True),
)
_of_three_scores = partial(TimedFeature, options=shlex.split("--score marker --score grade"))
_of_full_study = partial(
    TimedFeature, options=shlex.split("--choose youden --probability --group site --prevalence 0.02")
)
FEATURES = (
    *(TimedFeature(f"Explore: {kind}", options) for kind, options in STUDY_KINDS.items()),
    TimedFeature("A goal", STUDY_KINDS["a band"], clicks=("Choose",)),
    TimedFeature(
        "What a band buys",
        clicks=("Choose", "Grey zone", "What a wider band buys"),
        command="evaluate --sweep",
        call=cutline.sweep,
    ),
    TimedFeature("Imprecision", shlex.split("--cutoff 0.2 --cv 10%"), clicks=("Choose", "Grey zone")),
    TimedFeature("Validation", shlex.split("--choose youden --validate-random 0.3"), clicks=("Validate",)),
    TimedFeature(
        "Both sets, by site",
        shlex.split("--choose youden --validate-random 0.3 --probability --group site"),
        clicks=("Check", "Both"),
    ),
    TimedFeature(
        "Recalibration",
        ("--probability",),
        clicks=("Compare", "New score", _open_recalibration, "Recalibrate"),
        command="evaluate --recalibrate",
        call=lambda study: cutline.evaluate(study.with_recalibration()),
    ),
    _of_stability("Stability", STUDY_KINDS["a cutoff"]),
    _of_stability("Stability, with follow-up", STUDY_KINDS["follow-up"]),
    _of_stability("Stability of a picked marker", study=feature_studies.picked),
    _of_intervals("Bootstrap intervals"),
    _of_intervals("The same, by patient", ("--id", "who")),
    _of_three_scores(
        "Three scores side by side", clicks=("Compare", "Side by side"), command="compare", call=cutline.compare
    ),
    _of_three_scores(
        "Their paired bootstrap",
        clicks=("Compare", "Side by side", "More on average precision"),
        command="compare --intervals",
        call=partial(cutline.compare, intervals=True),
    ),
    TimedFeature("All markers", clicks=("Compare", "Go on with all patients"), command="screen", call=cutline.screen),
    TimedFeature(
        "Five markers combined",
        clicks=("Compare", "New score", _tick_markers, "Combine"),
        command="evaluate --combine" + "".join(f" --score {name}" for name in _COMBINED),
        call=lambda study: cutline.evaluate(study.with_combination(["risk", *_COMBINED])),
    ),
    TimedFeature("40 subgroups", ("--group", "site"), clicks=("Check",)),
    TimedFeature("Subgroups by two columns", shlex.split("--group site --group sex"), clicks=("Check",)),
    TimedFeature(
        "A published cutoff", shlex.split("--cutoff 0.2 --prespecified --target sensitivity=0.6"), clicks=("Validate",)
    ),
    TimedFeature("A later period", study=feature_studies.later_period, clicks=("Check",)),
    TimedFeature("Percent agreement", ("--comparator", "PCR")),
    TimedFeature("A join", study=feature_studies.joined),
    TimedFeature("A row for each test", study=feature_studies.long_export),
    TimedFeature(
        "Every stage",
        study=feature_studies.staged,
        clicks=("Choose", "Every stage"),
        command="evaluate --stages",
        call=partial(cutline.evaluate, parts=("stages",)),
    ),
    TimedFeature("An alert", study=feature_studies.alert),
    TimedFeature("An alert's goal", ("--choose", "alerts-a-day=10"), study=feature_studies.alert, clicks=("Choose",)),
    TimedFeature("Over time", STUDY_KINDS["follow-up"], clicks=("Check", "Over time")),
    TimedFeature("Calibration", ("--probability",), clicks=("Check", "Calibration")),
    TimedFeature(
        "The cost curve",
        clicks=("Check", "More curves"),
        command="evaluate --further",
        call=cutline.further,
    ),
    _of_full_study(
        "The report",
        clicks=("Report", "Download the report"),
        command="report --output {}.html",
        call=cutline.report_html,
    ),
    _of_full_study(
        "The Word file",
        clicks=("Report", "A paper", "Download the Word file"),
        command="report --output {}.docx",
        call=cutline.report_docx,
    ),
    _of_full_study(
        "The same, with a table of the patients",
        options=shlex.split("--choose youden --describe sex --describe site --describe marker --describe span"),
        clicks=("Report", "A paper", "Download the Word file"),
        command="report --output {}.docx",
        call=cutline.report_docx,
    ),
    _of_full_study(
        "The workbook",
        clicks=("Report", "A spreadsheet", "Download the workbook"),
        command="report --output {}.xlsx",
        call=cutline.report_xlsx,
    ),
    _of_full_study("Every figure", clicks=(), command="figures --output {}", call=cutline.figures),
    _of_export("The rule as SQL", "SQL query", ".sql"),
    _of_export("The rule as a calculator", "Excel calculator", ".xlsx"),
    _of_export("The rule as JSON", "JSON for Python", ".json"),
    TimedFeature(
        "Every row's call",
        clicks=("Decide", "Download every row"),
        command="evaluate --calls {}.csv",
        call=called_rows.calls_csv,
    ),
)


class LibraryTimes(NamedTuple):
    """The seconds that the library took from the file to the result, and the most in which it could not be stopped."""

    whole: float
    longest_step: float


def _seconds_on_page(browser: Browser, feature: TimedFeature, size: int) -> float:
    page_name, *steps = feature.clicks
    with open_dashboard(browser, harness.dashboard(*feature.arguments(size))) as (page, _):
        seconds = seconds_for_click(harness.page_link(page, str(page_name)))
        for step in steps:
            if isinstance(step, str):
                switch = page.get_by_role("switch", name=step)
                control = page.get_by_role("radio", name=step).or_(page.get_by_role("button", name=step)).or_(switch)
                seconds = seconds_for_click(control.last)
            else:
                step(page)
        bootstrap_button = page.get_by_role("button", name="Run the bootstrap")
        if bootstrap_button.count():
            seconds += seconds_for_click(bootstrap_button)
        return seconds


def _cost_of_command(feature: TimedFeature, size: int) -> ProcessCost:
    name, *options = [word.format(SCRATCH / "written") for word in feature.command.split()]
    arguments = feature.arguments(size)
    if name == "screen":  # which takes no score
        arguments = [word for word in arguments if word not in ("--score", "risk")]
    return process_cost([*harness.CUTLINE, name, *arguments, *options])


def _times_in_library(feature: TimedFeature, size: int) -> LibraryTimes:
    path, *arguments = feature.arguments(size)
    options = commands.commands["evaluate"].make_context("", [path, *arguments]).params
    chances_to_stop = [time.perf_counter()]
    with m.listening(lambda *_: chances_to_stop.append(time.perf_counter())):
        study: Study = open_study(DataFile.open(path), options)
        feature.call(study)
    steps = np.diff([*chances_to_stop, time.perf_counter()])
    return LibraryTimes(whole=float(steps.sum()), longest_step=float(steps.max()))


def _seconds_cell(times: Sequence[float]) -> str:
    return " · ".join(f"{seconds:.1f}" if seconds >= 1 else f"{seconds:.2f}" for seconds in times)


def _growth_cell(smaller: ProcessCost, larger: ProcessCost) -> str:
    """How many times the time and the memory a larger study takes, which must be no more than it has of rows."""
    in_time = larger.seconds / smaller.seconds
    in_memory = larger.peak_mb / smaller.peak_mb
    growth = f"{in_time:.1f}×, {in_memory:.1f}×"
    return f"{growth} {MISSED}" if max(in_time, in_memory) > _GROWTH else growth


def time_features() -> Iterator[BenchmarkLine]:
    """Time every feature in each place and at each size. The first line names the columns of the others.

    The growth is the command's, from a tenth of the rows.
    """
    yield BenchmarkLine(
        "Seconds at 300 · 30,000 · 1,000,000 rows", "Page", "Command", "Library", "Growth in time, memory"
    )
    longest_steps = {}
    with harness.chromium() as browser:
        for feature in FEATURES:
            page_times = [_seconds_on_page(browser, feature, size) for size in SIZES if feature.clicks]
            command_costs = [_cost_of_command(feature, size) for size in SIZES]
            cost_of_a_tenth = _cost_of_command(feature, SIZES[-1] // _GROWTH)
            _times_in_library(feature, SIZES[0])  # so that the timed runs have no imports
            library_times = [_times_in_library(feature, size) for size in SIZES]
            longest_steps[feature.name] = library_times[-1].longest_step
            on_page = _seconds_cell(page_times)
            by_command = _seconds_cell([cost.seconds for cost in command_costs])
            in_library = _seconds_cell([times.whole for times in library_times])
            yield BenchmarkLine(
                feature.name, on_page, by_command, in_library, _growth_cell(cost_of_a_tenth, command_costs[-1])
            )
    name = max(longest_steps, key=lambda name: longest_steps[name])
    yield time_line(f"The longest step that cannot be stopped ({name})", longest_steps[name], under=1)
