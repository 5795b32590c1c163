"""Each 95% interval's coverage, width and power, in seeded simulations: python -m scripts.coverage [DESIGN ...]

It prints the tables in docs/methods.md. A study draws its cases from a large synthetic population, whose own values are
the truth, so the number of its events varies around the one stated.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, product

import numpy as np

from cutline import metrics as m

from . import judged_intervals as judged
from .judged_intervals import IntervalKind, JudgedInterval
from .markdown_table import markdown_table
from .populations import FRESH_SHAPES, SHAPES, SimulatedPeople, population
from .study_draws import DESIGNS, Sampler, StudyDrawer

EVENTS = (5, 10, 20, 50)
AREAS = (0.7, 0.85, 0.98)
PREVALENCES = (0.05, 0.2, 0.5)
CALIBRATION_SLOPES = (1.0, 0.7)
PARTIAL_AREA_LIMITS = (0.2, 0.05)
STUDIES = 200
RESAMPLES = 100
_RESAMPLES_OF_POPULATION = 20  # only its estimates are used, and not their intervals
_QUICK_FACTOR = 4  # the quickest intervals are judged in this many times the studies
# The interval whose width each is held against. The rest are held against the middle 95% of their own estimates.
PUBLISHED = {
    "Shares": judged.WILSON,
    "ROC area": judged.DELONG_AREA,
    "Difference of ROC areas": judged.DELONG_DIFFERENCE,
}


@dataclass(frozen=True)
class IntervalQuality:
    """How one interval does in one scenario.

    `width` is its mean width, and `yardstick` what that is held against; both are NaN if it is often unbounded.
    A difference's `power` is how often it leaves out zero.
    """

    coverage: float
    width: float
    yardstick: float
    power: float | None


# By the label of each kind of interval, its quality in each scenario in which enough studies have one.
QualityColumn = dict[str, list[IntervalQuality]]


def _values_and_bounds(intervals: Sequence[JudgedInterval]) -> m.Floats:
    """Rows of the values, the lower bounds and the upper bounds, with NaN for none. Ratios are logged."""
    estimates = [interval.estimate for interval in intervals]
    rows = np.array([(estimate.value, estimate.low, estimate.high) for estimate in estimates], float).T
    if intervals[0].kind.is_ratio:
        return np.log(np.where(rows > 0, rows, np.nan))
    return rows


def _width_and_yardstick(
    intervals: Sequence[JudgedInterval], published: Sequence[JudgedInterval]
) -> tuple[float, float]:
    """The intervals' mean width; and that of any `published` ones, or else of the middle 95% of the estimates."""
    values, lows, highs = _values_and_bounds(intervals)
    if np.isfinite(highs - lows).mean() <= 0.95:
        return math.nan, math.nan
    if published:
        _, published_lows, published_highs = _values_and_bounds(published)
        yardstick = np.mean(published_highs - published_lows)
    else:
        yardstick = np.ptp(np.nanquantile(values, [0.025, 0.975], method="median_unbiased"))
    return float(np.nanmean(highs - lows)), float(yardstick)


def _quality(intervals: Sequence[JudgedInterval], truth: float, published: Sequence[JudgedInterval]) -> IntervalQuality:
    estimates = [interval.estimate for interval in intervals]
    lows = np.array([estimate.low for estimate in estimates])
    highs = np.array([math.inf if estimate.high is None else estimate.high for estimate in estimates])
    covers = (lows - 1e-12 <= truth) & (truth <= highs + 1e-12)
    width, yardstick = _width_and_yardstick(intervals, published)
    power = float(np.mean((lows > 0) | (highs < 0))) if intervals[0].kind.is_difference else None
    return IntervalQuality(coverage=float(covers.mean()), width=width, yardstick=yardstick, power=power)


class Scenario:
    """A population, the rules to judge in it, and a way to draw studies from it.

    Its `number` is the seed, and picks the other conditions in rotation.
    """

    def __init__(self, shape: str, area: float, number: int, design: str) -> None:
        rng = np.random.default_rng(number)
        self._prevalence = prevalence = PREVALENCES[(number + number // 3) % 3]
        self._slope = CALIBRATION_SLOPES[number % 2]
        self._max_fpr = PARTIAL_AREA_LIMITS[number // 2 % 2]
        self._resamples = RESAMPLES if design == "plain" else RESAMPLES // 2
        everyone = population((SHAPES | FRESH_SHAPES)[shape], area, prevalence, self._slope, rng)
        self._everyone = everyone

        sensitive_cutoff = np.quantile(everyone.risk[everyone.event], 0.1)
        specific_cutoff = np.quantile(everyone.risk[~everyone.event], 0.9)
        self._rules = [m.Thresholds.cutoff(cutoff, strict=True) for cutoff in (sensitive_cutoff, specific_cutoff)]
        low, high = np.quantile(everyone.risk, [0.9 - prevalence, 1 - 0.8 * prevalence])
        self._band = m.Thresholds(low * (1 - 1e-9), high)  # a band, even where tied scores make the edges equal
        self._other_rule = m.Thresholds.cutoff(float(np.quantile(everyone.other, 0.9 - prevalence)))
        self._risks = np.quantile(everyone.risk[everyone.happened], [0.1, 0.5, 0.9])

        truths = self._intervals(everyone, m.Sample.of, m.Bootstrap(_RESAMPLES_OF_POPULATION, 0))
        self._truths = {(truth.kind, truth.instance): truth.estimate.value for truth in truths}
        self._drawer = StudyDrawer(
            everyone.event, everyone.risk, DESIGNS[design], favour_high_scores=number % 2 == 1, rng=rng
        )

    def _intervals(
        self, people: SimulatedPeople, sampler: Sampler, bootstrap: m.Bootstrap | None
    ) -> Iterator[JudgedInterval]:
        """The intervals of one study. With no bootstrap, only the quick ones."""
        with suppress(m.InputError):  # nobody reached the horizon
            sample = sampler(people.event)
            counts = m.Counts.in_sample(sample, people.risk)
            if counts.has_both_classes:
                yield from judged.quick_intervals(counts, self._rules)
            if not bootstrap:
                return
            if counts.has_both_classes:
                yield from judged.formula_and_benefit_intervals(counts, self._rules, bootstrap.seed)
                paired = m.pair_scores(sample, [people.risk, people.other], [False, False])
                yield from judged.score_intervals(paired, self._band, self._other_rule, self._max_fpr, bootstrap)
            counts = m.Counts.in_sample(sampler(people.happened), people.risk)
            if counts.has_both_classes:
                yield from judged.calibration_intervals(counts, self._risks, self._slope)

    def _drawn_intervals(self, events: int, studies: int) -> Iterator[JudgedInterval]:
        """The intervals of so many studies, and the quick ones of some more."""
        for seed in range(_QUICK_FACTOR * studies):
            rows, sampler = self._drawer.draw(events, self._prevalence)
            bootstrap = m.Bootstrap(self._resamples, seed) if seed < studies else None
            yield from self._intervals(self._everyone.take(rows), sampler, bootstrap)

    def qualities(self, events: int, studies: int) -> Iterator[tuple[IntervalKind, IntervalQuality]]:
        """The quality of each interval that at least half of so many studies have, with about this many events."""
        by_instance = defaultdict(list)
        for interval in self._drawn_intervals(events, studies):
            if interval.estimate.low is not None:
                by_instance[interval.kind.label, interval.instance].append(interval)
        for (label, instance), intervals in by_instance.items():
            kind = intervals[0].kind
            truth = self._truths.get((kind, instance))
            if truth is not None and len(intervals) >= studies / 2:
                published = by_instance.get((PUBLISHED.get(label, ""), instance), [])
                yield kind, _quality(intervals, truth, published)


def simulated(
    settings: Iterable[tuple[str, float]], sizes: Sequence[int] = EVENTS, studies: int = STUDIES, design: str = "plain"
) -> dict[int, QualityColumn]:
    """A column for each number of events, over scenarios with these shapes and ROC areas."""
    columns: dict[int, QualityColumn] = {events: defaultdict(list) for events in sizes}
    for number, (shape, area) in enumerate(settings):
        scenario = Scenario(shape, area, number, design)
        for events in sizes:
            for kind, quality in scenario.qualities(events, studies):
                columns[events][kind.label].append(quality)
    return columns


def coverage_cell(qualities: list[IntervalQuality]) -> str:
    """The mean coverage and the worst, in per cent."""
    rates = [100 * quality.coverage for quality in qualities]
    return f"{np.mean(rates):.0f}, {math.floor(min(rates) + 1e-9)}"


def width_ratio(qualities: list[IntervalQuality]) -> float:
    """The mean width over the mean yardstick."""
    known = [quality for quality in qualities if math.isfinite(quality.width) and quality.yardstick > 0]
    if not known:
        return math.nan
    return sum(quality.width for quality in known) / sum(quality.yardstick for quality in known)


def width_cell(qualities: list[IntervalQuality]) -> str:
    """The mean coverage, the `width_ratio` and, for a difference, the mean power."""
    figures = [f"{100 * np.mean([quality.coverage for quality in qualities]):.0f}"]
    ratio = width_ratio(qualities)
    if math.isfinite(ratio):
        figures.append(f"{ratio:.2f}")
    powers = [quality.power for quality in qualities if quality.power is not None]
    if powers:
        figures.append(f"{100 * np.mean(powers):.0f}")
    return ", ".join(figures)


def quality_table(columns: dict[str, QualityColumn], cell: Callable[[list[IntervalQuality]], str]) -> str:
    """A Markdown table with a row for each kind of interval."""
    rows = []
    for label in dict.fromkeys(label for column in columns.values() for label in column):
        rows.append([label, *(cell(column[label]) if label in column else "none" for column in columns.values())])
    return markdown_table(["Interval", *columns], rows)


def coverage_columns(design: str) -> dict[str, QualityColumn]:
    """A design's columns in the table of coverage, by heading.

    All but the plain design take longer, so they have one area for each shape, two sizes and half the studies.
    """
    if design == "plain":
        return {f"{events} events": column for events, column in simulated(product(SHAPES, AREAS)).items()}
    columns = simulated(zip(SHAPES, cycle(AREAS)), EVENTS[::2], STUDIES // 2, design)
    return {f"{design}, {events}": column for events, column in columns.items()}


def width_column(design: str) -> QualityColumn:
    """A design's column in the table of widths: about 40 patients have the event, or 25 if they have several rows."""
    events = 25 if design in ("patients", "16 rows") else 40
    return simulated(product(FRESH_SHAPES, (0.75, 0.9)), [events], STUDIES, design)[events]


def main(designs: Sequence[str]) -> None:
    """Print the table of coverage and the table of widths."""
    columns: dict[str, QualityColumn] = {}
    for design in designs:
        columns |= coverage_columns(design)
    print(quality_table(columns, coverage_cell), end="\n\n")
    print(quality_table({design: width_column(design) for design in designs}, width_cell))


if __name__ == "__main__":
    main(sys.argv[1:] or ["plain"])
