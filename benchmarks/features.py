"""Every feature through the page, the command line and the library, on small and large studies."""

import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from playwright.sync_api import Browser, Page

import cutline
from cutline import metrics as m
from cutline.cli import commands
from cutline.cli.study_from_options import open_study
from cutline.files.file_formats import DataFile
from cutline.report import called_rows
from cutline.study import Study, saved
from scripts import harness

from .clicks import link, timed_click
from .common import SCRATCH, Line, seconds, verdict, whole_process
from .pages import opened
from .studies import COLUMNS, KINDS, study_file

SIZES, TENTH = (300, 30_000, 1_000_000), 100_000


@dataclass(frozen=True)
class Feature:
    """`options` describe its study, and `command` asks for it. On the page, the last of the `clicks` is timed, with
    any bootstrap that it offers. Of a marker that is `picked`, the study is a saved analysis.
    """

    name: str
    options: Sequence[str] = ()
    clicks: Sequence[str | Callable[[Page], object]] = ("Explore",)
    command: str = "evaluate"
    call: Callable[[Any], object] = cutline.evaluate
    picked: str = ""

    def arguments(self, size: int) -> list[str]:
        path = study_file(size)
        if not self.picked:
            return [str(path), *COLUMNS, *self.options]
        study = cutline.pick(cutline.load(path, "outcome", "risk", no_follow_up=True), self.picked).with_goal("youden")
        (analysis := SCRATCH / "picked.json").write_bytes(saved.dump(study.analysis))
        return [str(path), "--analysis", str(analysis)]


def _tick_markers(page: Page) -> None:
    harness.pick(page, "Markers to combine", "risk", *_COMBINED)


_COMBINED = ("marker", "m5", "m7", "m9")
_stability = partial(cutline.stability, goal="youden")
_STABLE = ("Choose", "Stability"), "evaluate --stability"
_INTERVALS = ("Check", "Further views", "Intervals and other measures"), "evaluate --intervals"
_THREE = shlex.split("--score marker --score grade")
_WHOLE = shlex.split("--choose youden --probability --group site --prevalence 0.02")
FEATURES = (
    *(Feature(f"Explore: {kind}", options) for kind, options in KINDS.items()),
    Feature("A goal", KINDS["a band"], ("Choose",)),
    Feature("What a band buys", (), ("Choose", "What a band buys"), "evaluate --sweep", cutline.sweep),
    Feature("Imprecision", shlex.split("--cutoff 0.2 --cv 10%"), ("Choose", "Imprecision")),
    Feature("Validation", shlex.split("--choose youden --validate-random 0.3"), ("Choose", "Validate")),
    Feature("Stability", KINDS["a cutoff"], *_STABLE, _stability),
    Feature("Stability, with follow-up", KINDS["follow-up"], *_STABLE, _stability),
    Feature("Stability of a picked marker", (), *_STABLE, _stability, picked="m11"),
    Feature("Bootstrap intervals", (), *_INTERVALS, partial(cutline.evaluate, intervals=True)),
    Feature("The same, by patient", ("--id", "who"), *_INTERVALS, partial(cutline.evaluate, intervals=True)),
    Feature("Three scores side by side", _THREE, ("Compare",), "compare", cutline.compare),
    Feature(
        "Their paired bootstrap",
        _THREE,
        ("Compare", "Areas and tests"),
        "compare --intervals",
        partial(cutline.compare, intervals=True),
    ),
    Feature("All markers", (), ("Compare", "All markers"), "screen", cutline.screen),
    Feature(
        "Five markers combined",
        (),
        ("Compare", "Combine", _tick_markers, "Combine"),
        "evaluate --combine" + "".join(f" --score {name}" for name in _COMBINED),
        lambda study: cutline.evaluate(study.with_combination(["risk", *_COMBINED])),
    ),
    Feature("40 subgroups", ("--group", "site"), ("Check",)),
    Feature("Over time", KINDS["follow-up"], ("Check", "Over time")),
    Feature("Calibration", ("--probability",), ("Check", "Calibration")),
    Feature("The cost curve", (), ("Check", "Further views", "Cost curve"), "evaluate --further", cutline.further),
    Feature("The report", _WHOLE, ("Report", "Download the report"), "report --output {}.html", cutline.report_html),
    Feature("The Word file", _WHOLE, ("Report", "Word file"), "report --output {}.docx", cutline.report_docx),
    Feature("The workbook", _WHOLE, ("Report", "Workbook"), "report --output {}.xlsx", cutline.report_xlsx),
    Feature("Every figure", _WHOLE, (), "figures --output {}", cutline.figures),
    Feature(
        "Every row's call", (), ("Decide", "Download every row"), "evaluate --calls {}.csv", called_rows.with_calls
    ),
)


def _on_page(browser: Browser, feature: Feature, size: int) -> float:
    with opened(browser, harness.dashboard(*feature.arguments(size)), "/data", ".section") as (page, _):
        for place, step in enumerate(feature.clicks):
            if isinstance(step, str):
                target = page.get_by_role("radio", name=step).or_(page.get_by_role("button", name=step)).last
                taken = timed_click(target if place else link(page, step))
            else:
                step(page)
        offered = page.get_by_role("button", name="Run the bootstrap")
        return taken + (timed_click(offered) if offered.count() else 0)


def _command(feature: Feature, size: int) -> list[object]:
    name, *options = (word.format(SCRATCH / "written") for word in feature.command.split())
    arguments = feature.arguments(size)
    if name == "screen":
        arguments = [word for word in arguments if word not in ("--score", "risk")]
    return [*harness.CUTLINE, name, *arguments, *options]


def _in_library(feature: Feature, size: int) -> tuple[float, float]:
    """From the file: the time, and the longest in which it could not be stopped."""
    path, *arguments = feature.arguments(size)
    options = commands.commands["evaluate"].make_context("", [path, *arguments]).params
    turns = [time.perf_counter()]
    with m.listening(lambda *_: turns.append(time.perf_counter())):
        study: Study = open_study(DataFile.open(path), options)
        feature.call(study)
    turns.append(time.perf_counter())
    return turns[-1] - turns[0], float(np.diff(turns).max())


def _each(times: Sequence[float]) -> str:
    return " · ".join(f"{taken:.{1 if taken >= 1 else 2}f}" for taken in times)


def features() -> Iterator[Line]:
    """Its first line names its own columns. The growth is the command's, from a tenth of the rows."""
    yield Line("Seconds at 300 · 30,000 · 1,000,000 rows", "Page", "Command", "Library", "Growth in time, memory")
    unstoppable = {}
    with harness.chromium() as browser:
        for feature in FEATURES:
            page = [_on_page(browser, feature, size) for size in SIZES if feature.clicks]
            *costs, tenth = (whole_process(_command(feature, size), runs=1)[0] for size in (*SIZES, TENTH))
            _, *library = (_in_library(feature, size) for size in (SIZES[0], *SIZES))  # the first has the imports
            unstoppable[feature.name] = library[-1][1]
            growth = np.divide(costs[-1], tenth)
            grown = f"{growth[0]:.1f}×, {growth[1]:.1f}×" + " **missed**" * bool(growth.max() > 10)
            command, called = _each([cost.seconds for cost in costs]), _each([taken for taken, _ in library])
            yield Line(feature.name, _each(page), command, called, grown)
    name = max(unstoppable, key=unstoppable.__getitem__)
    target = verdict("under 1 s", unstoppable[name] < 1)
    yield Line(f"The longest step that cannot be stopped ({name})", seconds(unstoppable[name]), target=target)
