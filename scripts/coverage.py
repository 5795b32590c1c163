"""How often each 95% interval holds the truth, in seeded simulations: python -m scripts.coverage [DESIGN ...]

It prints the tables in docs/methods.md. A study draws its cases from a large synthetic population, whose own values are
the truth, so the number of its events varies around the one stated.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, product

import numpy as np

from cutline import metrics as m
from metrics.calibration.logistic import expit, logistic
from metrics.measures.resampled import benefit_interval, formula_intervals
from scripts.drawing import DESIGNS, Drawing, Sampler

EVENTS = (5, 10, 20, 50)
AREAS = (0.7, 0.85, 0.98)
PREVALENCES = (0.05, 0.2, 0.5)
POPULATION, STUDIES, RESAMPLES = 40_000, 200, 100
QUICK = 4  # the quickest intervals are judged in this many times the studies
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
    fit = logistic(design, lift, np.ones(POPULATION), np.zeros(2))
    assert fit
    odds = fit.coefficients @ design
    return Cases(event, expit(odds / slope), other, rng.random(POPULATION) < expit(odds))


def quick(counts: m.Counts, rules: Iterable[m.Rule]) -> Found:
    for place, matrix in enumerate(map(counts.matrix, rules)):
        for key in ("sensitivity", "specificity", "ppv", "npv", "accuracy"):
            yield f"Shares/{key} {place}", m.MEASURES[key](matrix)
        for key in ("lr_positive", "lr_negative"):
            yield f"Likelihood ratios/{key} {place}", m.MEASURES[key](matrix)
        moved = m.at_prevalence(matrix, 0.03)
        yield f"PPV and NPV at a prevalence of 3%/ppv {place}", moved.ppv
        yield f"PPV and NPV at a prevalence of 3%/npv {place}", moved.npv


def at_rules(counts: m.Counts, rules: Iterable[m.Rule], seed: int) -> Found:
    for place, rule in enumerate(rules):
        for key, estimate in formula_intervals(counts.matrix(rule), m.Bootstrap(seed=seed)).items():
            yield f"{m.MEASURES[key].label}/{place}", estimate
        for prevalence in (None, 0.03):
            yield f"Net benefit/{prevalence} {place}", benefit_interval(counts, rule, 1, prevalence)


def of_scores(paired: m.Paired, band: m.Rule, max_fpr: float, bootstrap: m.Bootstrap) -> Found:
    counts, (gap,) = paired.counts[0], m.delong(paired)
    areas, found = m.areas(counts), m.bootstrap_intervals(counts, band, bootstrap)
    resampled = m.paired_bootstrap(paired, max_fpr, bootstrap)
    yield "ROC area", areas.auc
    yield "Difference of ROC areas", gap.auc_difference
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
    yield "*DeLong's plain interval, ROC area*", areas.auc_delong
    yield "*DeLong's plain interval, difference*", gap.auc_difference_delong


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


def setting(
    shape: str, area: float, turn: int, sizes: Iterable[int], studies: int, design: str
) -> Iterator[tuple[str, int, float]]:
    """Each quantity's coverage at each number of events. `turn` picks the seed and the other conditions."""
    rng = np.random.default_rng(turn)
    prevalence, slope = PREVALENCES[(turn + turn // 3) % 3], (1.0, 0.7)[turn % 2]
    resamples = RESAMPLES if design == "plain" else RESAMPLES // 2
    max_fpr = (0.2, 0.05)[turn // 2 % 2]
    everyone = population(SHAPES[shape], area, prevalence, slope, rng)
    risk, event = everyone.risk, everyone.event
    rules = [m.Rule.cutoff(cutoff, True) for cutoff in (np.quantile(risk[event], 0.1), np.quantile(risk[~event], 0.9))]
    band = m.Rule(*np.quantile(risk, [0.9 - prevalence, 1 - 0.8 * prevalence]) * [1 - 1e-9, 1])
    risks = np.quantile(risk[everyone.happened], [0.1, 0.5, 0.9])

    def estimates(cases: Cases, sampler: Sampler, seed: int) -> Found:
        with suppress(m.InputError):  # nobody reached the horizon
            sample = sampler(cases.event)
            if (counts := m.Counts.in_sample(sample, cases.risk)).has_both_classes:
                yield from quick(counts, rules)
                if seed < studies:
                    yield from at_rules(counts, rules, seed)
                    paired = m.pair(sample, [cases.risk, cases.other], [False, False])
                    bootstrap = m.Bootstrap(20 if cases is everyone else resamples, seed)
                    yield from of_scores(paired, band, max_fpr, bootstrap)
            if seed < studies and (counts := m.Counts.in_sample(sampler(cases.happened), cases.risk)).has_both_classes:
                yield from of_risks(counts, risks, slope)

    truth = {key: found.value for key, found in estimates(everyone, m.Sample.of, 0)}
    drawing = Drawing(event, risk, DESIGNS[design], bool(turn % 2), rng)
    for events in sizes:
        held = defaultdict(list)
        for seed in range(QUICK * studies):
            rows, sampler = drawing.draw(events, prevalence)
            for key, found in estimates(everyone.take(rows), sampler, seed):
                if found.low is not None and (true := truth.get(key)) is not None:
                    held[key].append(found.low - 1e-12 <= true and (found.high is None or true <= found.high + 1e-12))
        yield from ((key, events, float(np.mean(hits))) for key, hits in held.items() if len(hits) >= studies / 2)


def coverage(
    settings: Iterable[tuple[str, float]], sizes: Iterable[int] = EVENTS, studies: int = STUDIES, design: str = "plain"
) -> dict[str, dict[int, list[float]]]:
    """For each kind of interval and number of events, its coverage wherever enough studies have one."""
    rates: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for turn, (shape, area) in enumerate(settings):
        for key, events, rate in setting(shape, area, turn, sizes, studies, design):
            rates[key.partition("/")[0]][events].append(rate)
    return rates


def table(columns: dict[str, dict[str, list[float]]]) -> str:
    lines = [["Interval", *columns], ["---"] * (1 + len(columns))]
    for name in dict.fromkeys(name for rates in columns.values() for name in rates):
        each = [100 * np.array(rates.get(name, [])) for rates in columns.values()]
        lines.append(
            [name, *(f"{some.mean():.0f}, {math.floor(some.min() + 1e-9)}" if len(some) else "none" for some in each)]
        )
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def columns_for(design: str) -> dict[str, dict[str, list[float]]]:
    """The other designs take longer, so they have one area for each shape, two sizes and half the studies."""
    plain = design == "plain"
    sizes = EVENTS if plain else EVENTS[::2]
    rates = coverage(
        product(SHAPES, AREAS) if plain else zip(SHAPES, cycle(AREAS)),
        sizes,
        STUDIES if plain else STUDIES // 2,
        design,
    )
    return {
        f"{size} events" if plain else f"{design}, {size}": {name: by_size[size] for name, by_size in rates.items()}
        for size in sizes
    }


if __name__ == "__main__":
    print(table({title: rates for design in sys.argv[1:] or ["plain"] for title, rates in columns_for(design).items()}))
