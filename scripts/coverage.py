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
from metrics.calibration.logistic import expit, fit_logistic
from metrics.designs.design import RowDesign
from metrics.measures.resampled_intervals import benefit_interval, formula_intervals
from scripts.drawing import DESIGNS, Drawing, Sampler

EVENTS = (5, 10, 20, 50)
AREAS = (0.7, 0.85, 0.98)
PREVALENCES = (0.05, 0.2, 0.5)
POPULATION, STUDIES, RESAMPLES = 40_000, 200, 100
QUICK = 4  # the quickest intervals are judged in this many times the studies
WILSON = "*Wilson's interval at the design effect*"
DELONG_AREA, DELONG_DIFFERENCE = "*DeLong's plain interval, ROC area*", "*DeLong's plain interval, difference*"
# The interval whose width each is held against. The rest are held against the middle 95% of their own estimates.
PUBLISHED = {"Shares": WILSON, "ROC area": DELONG_AREA, "Difference of ROC areas": DELONG_DIFFERENCE}
PLACES = (5, 20, 50, 80)  # of GRID, where the bands are judged

# A score from standard normal noise and a shift, which is 0 for a non-event.
Shape = Callable[[m.Floats, m.Floats], m.Floats]
SHAPES: dict[str, Shape] = {
    "normal": lambda noise, shift: noise + shift,
    "wide events": lambda noise, shift: noise * np.where(shift, 2, 1) + shift,
    "narrow events": lambda noise, shift: noise * np.where(shift, 0.5, 1) + shift,
    "skewed": lambda noise, shift: np.logaddexp(0, 2 * noise) * (1 + shift**3),
    "five grades": lambda noise, shift: (noise + shift).round().clip(-1, 3),
    "floored": lambda noise, shift: np.maximum(noise + shift, 0.5),
    "silent events": lambda noise, shift: noise + shift * (np.sin(1e4 * noise) < 0.9976),  # 1 in 45 look healthy
}
# No method was adjusted to these, so the widths and the power are measured on them.
FRESH_SHAPES: dict[str, Shape] = {
    "heavy tails": lambda noise, shift: np.sinh(noise) + shift,
    "two peaks": lambda noise, shift: 0.6 * noise + np.tanh(4 * noise) + shift,
    "ceiling": lambda noise, shift: np.minimum(noise + shift, 2.2),
    "whole numbers": lambda noise, shift: np.exp(1 + 0.6 * (noise * np.where(shift, 1.3, 1) + shift)).round(),
}
Found = Iterator[tuple[str, m.Estimate]]


@dataclass(frozen=True, eq=False)
class Cases:
    """`risk` rises with the score; `other` is a second, weaker score. Calibration has outcomes of its own, `happened`,
    so that the true risk at each prediction is known: its log-odds are `slope` times the prediction's.
    """

    event: m.Flags
    risk: m.Floats
    other: m.Floats
    happened: m.Flags

    def take(self, rows: m.Ints) -> "Cases":
        return Cases(*(column[rows] for column in vars(self).values()))


def population(shape: Shape, area: float, prevalence: float, slope: float, rng: np.random.Generator) -> Cases:
    event, (noise, more) = rng.random(POPULATION) < prevalence, rng.normal(size=(2, POPULATION))
    low, high, lift = 0.0, 12.0, event.astype(float)
    for _ in range(10):
        shift = (low + high) / 2
        reached = m.auc(m.Counts.of(event, shape(noise, shift * lift))).value or 0
        low, high = (shift, high) if reached < area else (low, shift)
    score, other = shape(noise, shift * lift), shape(0.7 * noise + math.sqrt(0.51) * more, 0.8 * shift * lift)
    design = np.array([np.ones(POPULATION), np.arcsinh(score)])
    fit = fit_logistic(design, lift, np.ones(POPULATION), np.zeros(2))
    assert fit
    odds = fit.coefficients @ design
    return Cases(event, expit(odds / slope), other, rng.random(POPULATION) < expit(odds))


def wilson_by_design_effect(counts: m.Counts, rule: m.Thresholds, key: str) -> m.Estimate:
    """Wilson's interval for a share, at the size that its linearised variance implies."""
    measure = m.MEASURES[key]
    assert isinstance(measure, m.Share)
    share = measure(counts.matrix(rule).bare)
    if not isinstance(counts.design, RowDesign) or share.value is None:
        return share
    sample = counts.design.sample
    positive = counts.design.places >= counts.cuts(rule)[1]
    cells = np.array(["tn", "fp", "fn", "tp"])[2 * sample.event + positive]
    within = np.isin(cells, measure.whole)
    variance = sample.variance((np.isin(cells, measure.part) - share.value) * within)
    size = float(sample.cases[within].sum())
    if variance > 1e-20:
        size = share.value * (1 - share.value) * sample.weights[within].sum() ** 2 / variance
    return m.share(share.value * size, size)


def quick(counts: m.Counts, rules: Iterable[m.Thresholds]) -> Found:
    for place, rule in enumerate(rules):
        matrix = counts.matrix(rule)
        for key in ("sensitivity", "specificity", "ppv", "npv", "accuracy"):
            yield f"Shares/{key} {place}", m.MEASURES[key](matrix)
        for key in ("sensitivity", "specificity", "ppv", "npv", "accuracy"):
            yield f"{WILSON}/{key} {place}", wilson_by_design_effect(counts, rule, key)
        for key in ("lr_positive", "lr_negative"):
            yield f"Likelihood ratios/{key} {place}", m.MEASURES[key](matrix)
        moved = m.at_prevalence(matrix, 0.03)
        yield f"PPV and NPV at a prevalence of 3%/ppv {place}", moved.ppv
        yield f"PPV and NPV at a prevalence of 3%/npv {place}", moved.npv


def at_rules(counts: m.Counts, rules: Iterable[m.Thresholds], seed: int) -> Found:
    for place, rule in enumerate(rules):
        for key, estimate in formula_intervals(counts.matrix(rule), m.Bootstrap(seed=seed)).items():
            yield f"{m.MEASURES[key].label}/{place}", estimate
        for prevalence in (None, 0.03):
            yield f"Net benefit/{prevalence} {place}", benefit_interval(counts, rule, 1, prevalence)


def of_scores(
    paired: m.PairedScores, band: m.Thresholds, other_rule: m.Thresholds, max_fpr: float, bootstrap: m.Bootstrap
) -> Found:
    counts, (gap,) = paired.counts[0], m.delong(paired)
    areas, found = m.areas(counts), m.bootstrap_intervals(counts, band, bootstrap)
    resampled = m.paired_bootstrap(paired, max_fpr, bootstrap)
    yield "ROC area", areas.auc
    yield "Difference of ROC areas", gap.auc_difference
    rule = m.Thresholds.cutoff(band.low)
    for name, (test,) in zip(
        ("sensitivities", "specificities"), m.paired_calls(paired, [rule, other_rule]), strict=True
    ):
        yield f"Difference of {name}", test.difference
    yield "AUC among answers", found.estimates["auc"]
    yield "Average precision", found.estimates["average_precision"]
    yield "PR area", found.estimates["pr_area"]
    yield "Relative PR area", found.estimates["relative_pr_area"]
    yield "Partial AUC", resampled["partial_auc"].scores[0]
    yield "Difference of average precisions", resampled["average_precision"].differences[0]
    yield "Difference of partial AUCs", resampled["partial_auc"].differences[0]
    for name, curve, bounds in (("ROC", m.roc_curve(counts), found.roc), ("PR", m.pr_curve(counts), found.pr)):
        for at in PLACES:
            yield f"{name} band/{at}", m.Estimate(np.interp(m.GRID[at], curve.x, curve.y), *bounds[:, at])
    yield DELONG_AREA, areas.auc_delong
    yield DELONG_DIFFERENCE, gap.auc_difference_delong


def of_risks(counts: m.Counts, risks: m.Floats, slope: float) -> Found:
    found = m.calibration(counts, 1)
    yield "Brier score", found.brier
    yield "Observed ÷ expected", found.observed_expected
    yield "Calibration intercept", found.intercept
    yield "Calibration slope", found.slope
    if smooth := m.calibration_curve(counts, 1).smooth:
        for place, risk in enumerate(risks):
            if smooth.predicted[0] <= risk * (1 + 1e-9) and risk * (1 - 1e-9) <= smooth.predicted[-1]:
                low, high = (np.interp(risk, smooth.predicted, line) for line in (smooth.low, smooth.high))
                yield f"Calibration band/{place}", m.Estimate(1 / (1 + (1 / risk - 1) ** slope), low, high)


@dataclass(frozen=True)
class Performance:
    """One interval in one setting. `width` is its mean width, and `yardstick` what that is held against. `power` is how
    often a difference's interval leaves out zero.
    """

    coverage: float
    width: float
    yardstick: float
    power: float


def performance(key: str, truth: float, seen: dict[str, list[m.Estimate]]) -> Performance:
    """Ratios are compared by their logarithms."""
    name, slash, part = key.partition("/")

    def on_scale(estimates: list[m.Estimate]) -> m.Floats:
        table = np.array([(one.value, one.low, one.high) for one in estimates], float).T
        return np.log(np.where(table > 0, table, np.nan)) if name == "Likelihood ratios" else table

    lows, highs = np.array([(one.low, math.inf if one.high is None else one.high) for one in seen[key]]).T
    covered = (lows - 1e-12 <= truth) & (truth <= highs + 1e-12)
    values, low, high = on_scale(seen[key])
    width = yardstick = math.nan
    if np.isfinite(high - low).mean() > 0.95:
        yardstick = float(np.ptp(np.nanquantile(values, [0.025, 0.975], method="median_unbiased")))
        published = PUBLISHED.get(name, "") + slash + part
        if seen.get(published):
            yardstick = float(np.mean(np.diff(on_scale(seen[published])[1:], axis=0)))
        width = float(np.nanmean(high - low))
    power = np.mean((lows > 0) | (highs < 0))
    return Performance(float(covered.mean()), width, yardstick, float(power))


def setting(
    shape: str, area: float, turn: int, sizes: Iterable[int], studies: int, design: str
) -> Iterator[tuple[str, int, Performance]]:
    """Each quantity's performance at each number of events. `turn` picks the seed and the other conditions."""
    rng = np.random.default_rng(turn)
    prevalence, slope = PREVALENCES[(turn + turn // 3) % 3], (1.0, 0.7)[turn % 2]
    resamples = RESAMPLES if design == "plain" else RESAMPLES // 2
    max_fpr = (0.2, 0.05)[turn // 2 % 2]
    everyone = population((SHAPES | FRESH_SHAPES)[shape], area, prevalence, slope, rng)
    risk, event = everyone.risk, everyone.event
    rules = [
        m.Thresholds.cutoff(cutoff, True) for cutoff in (np.quantile(risk[event], 0.1), np.quantile(risk[~event], 0.9))
    ]
    band = m.Thresholds(*np.quantile(risk, [0.9 - prevalence, 1 - 0.8 * prevalence]) * [1 - 1e-9, 1])
    other_rule = m.Thresholds.cutoff(float(np.quantile(everyone.other, 0.9 - prevalence)))
    risks = np.quantile(risk[everyone.happened], [0.1, 0.5, 0.9])

    def estimates(cases: Cases, sampler: Sampler, seed: int) -> Found:
        with suppress(m.InputError):  # nobody reached the horizon
            sample = sampler(cases.event)
            if (counts := m.Counts.in_sample(sample, cases.risk)).has_both_classes:
                yield from quick(counts, rules)
                if seed < studies:
                    yield from at_rules(counts, rules, seed)
                    paired = m.pair_scores(sample, [cases.risk, cases.other], [False, False])
                    bootstrap = m.Bootstrap(20 if cases is everyone else resamples, seed)
                    yield from of_scores(paired, band, other_rule, max_fpr, bootstrap)
            if seed < studies and (counts := m.Counts.in_sample(sampler(cases.happened), cases.risk)).has_both_classes:
                yield from of_risks(counts, risks, slope)

    truth = {key: found.value for key, found in estimates(everyone, m.Sample.of, 0)}
    drawing = Drawing(event, risk, DESIGNS[design], bool(turn % 2), rng)
    for events in sizes:
        seen = defaultdict(list)
        for seed in range(QUICK * studies):
            rows, sampler = drawing.draw(events, prevalence)
            for key, found in estimates(everyone.take(rows), sampler, seed):
                if found.low is not None:
                    seen[key].append(found)
        for key, intervals in seen.items():
            true = truth.get(key)
            if true is not None and len(intervals) >= studies / 2:
                yield key, events, performance(key, true, seen)


# For each kind of interval, its performance in each setting in which enough studies have one.
Column = dict[str, list[Performance]]


def simulated(
    settings: Iterable[tuple[str, float]], sizes: Sequence[int] = EVENTS, studies: int = STUDIES, design: str = "plain"
) -> dict[int, Column]:
    """A column for each number of events."""
    columns: dict[int, Column] = {size: defaultdict(list) for size in sizes}
    for turn, (shape, area) in enumerate(settings):
        for key, events, result in setting(shape, area, turn, sizes, studies, design):
            columns[events][key.partition("/")[0]].append(result)
    return columns


def coverage_cell(_: str, results: list[Performance]) -> str:
    rates = [100 * result.coverage for result in results]
    return f"{np.mean(rates):.0f}, {math.floor(min(rates) + 1e-9)}"


def width_ratio(results: list[Performance]) -> float:
    """The mean width over the mean yardstick."""
    known = [result for result in results if math.isfinite(result.width) and result.yardstick > 0]
    if not known:
        return math.nan
    return sum(result.width for result in known) / sum(result.yardstick for result in known)


def width_cell(name: str, results: list[Performance]) -> str:
    """The mean coverage and the mean width and, for a difference, the mean power."""
    ratio = width_ratio(results)
    parts = [f"{100 * np.mean([result.coverage for result in results]):.0f}"]
    if math.isfinite(ratio):
        parts.append(f"{ratio:.2f}")
    if "difference" in name.lower():
        parts.append(f"{100 * np.mean([result.power for result in results]):.0f}")
    return ", ".join(parts)


def table(columns: dict[str, Column], cell: Callable[[str, list[Performance]], str]) -> str:
    lines = [["Interval", *columns], ["---"] * (1 + len(columns))]
    for name in dict.fromkeys(name for column in columns.values() for name in column):
        lines.append([name, *(cell(name, column[name]) if name in column else "none" for column in columns.values())])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def coverage_columns(design: str) -> dict[str, Column]:
    """The other designs take longer, so they have one area for each shape, two sizes and half the studies."""
    if design == "plain":
        return {f"{size} events": column for size, column in simulated(product(SHAPES, AREAS)).items()}
    columns = simulated(zip(SHAPES, cycle(AREAS)), EVENTS[::2], STUDIES // 2, design)
    return {f"{design}, {size}": column for size, column in columns.items()}


def width_column(design: str) -> Column:
    """With about 40 patients who have the event, or 25 where they have several rows."""
    size = 25 if design in ("patients", "16 rows") else 40
    return simulated(product(FRESH_SHAPES, (0.75, 0.9)), [size], STUDIES, design)[size]


if __name__ == "__main__":
    designs = sys.argv[1:] or ["plain"]
    print(table({title: column for each in designs for title, column in coverage_columns(each).items()}, coverage_cell))
    print()
    print(table({design: width_column(design) for design in designs}, width_cell))
