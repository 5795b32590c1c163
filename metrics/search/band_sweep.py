"""Kuhn's experiment: widen a band around one cutoff and watch what it buys."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from ..counts.cumulative import Counts
from ..counts.matrix import Matrix
from ..counts.short_decimals import round_step, without_noise
from ..measures.areas import reportable_auc
from ..measures.definitions import value_of
from ..rules.rule import Rule
from ..rules.thresholds import Thresholds

KUHN_MEASURES = ("auc", "sensitivity", "specificity", "accuracy", "kappa", "reportable")
_RATIOS = (1.02, 1.05, 1.1, 1.15, 1.2, 1.25, 1.3, 1.4, 1.5, 1.6, 1.8, 2, 2.25, 2.5, 3, 4, 5, 6, 8, 10, 15, 20, 50, 100)


@dataclass(frozen=True)
class FoldSummary:
    """The mean and sample SD over the `folds` in which a measure is defined."""

    mean: float | None
    sd: float | None
    folds: int


@dataclass(frozen=True)
class Step:
    """One width of band. `caught` is the share of the plain cutoff's errors that it makes equivocal. One that was
    widened by a `ratio` runs from the cutoff divided by that to the cutoff multiplied by it.
    """

    half_width: float
    rule: Thresholds
    matrix: Matrix
    measures: dict[str, float | None]
    folds: dict[str, FoldSummary] | None
    caught: float | None
    given_up: float
    ratio: float | None = None


def kuhn_measures(counts: Counts, rule: Rule) -> dict[str, float | None]:
    matrix = counts.matrix(rule)
    return {key: reportable_auc(counts, rule).value if key == "auc" else value_of(key, matrix) for key in KUHN_MEASURES}


def over_folds(folds: Sequence[Counts], rule: Rule) -> dict[str, FoldSummary]:
    each = [kuhn_measures(fold, rule) for fold in folds]
    summaries = {}
    for key in KUHN_MEASURES:
        values = [value for fold in each if (value := fold[key]) is not None]
        mean = statistics.fmean(values) if values else None
        summaries[key] = FoldSummary(mean, statistics.stdev(values) if len(values) > 1 else None, len(values))
    return summaries


def sweep(counts: Counts, plain: Thresholds, folds: Sequence[Counts] = ()) -> list[Step]:
    """Bands of round half-widths around a cutoff, until about 60% of the cases are equivocal. Widths that change
    no call are passed over, as are those that leave nobody positive or nobody negative.
    """
    centre = plain.low
    sample = counts.sign * counts.quantiles(np.linspace(0, 1, 1001))
    distances = np.abs(sample - centre)
    reach = float(np.quantile(distances, 0.6) or distances.max() or 1.0)
    step = round_step(max(reach / 30, abs(centre) * 1e-12, 1e-300))
    if (sample % 1 == 0).all() and centre % 0.5 == 0:  # edges stay on the points of a scale
        step = max(step, centre % 1 or 1.0)
    size = abs(centre) + reach
    widths = [without_noise(multiple * step, reach) for multiple in range(1, int(reach / step) + 2)]
    bands = [Thresholds(without_noise(centre - width, size), without_noise(centre + width, size)) for width in widths]
    return [band_step(counts, rule, plain, folds) for rule in _distinct(counts, plain, bands)]


def _distinct(counts: Counts, plain: Thresholds, bands: Sequence[Thresholds]) -> list[Thresholds]:
    bands = [band for band in bands if counts.cuts(band)[0] > 0 and counts.cuts(band)[1] < len(counts.scores)]
    return [next(alike) for _, alike in groupby((plain, *bands), counts.cuts)]


def ratio_sweep(counts: Counts, rule: Thresholds, folds: Sequence[Counts] = ()) -> list[Step]:
    """As `sweep`, for a skewed marker and a rule above zero: bands of round ratios about the rule's geometric middle,
    taken as the shortest number that a band's rounded edges allow.
    """
    middle = math.sqrt(rule.low) * math.sqrt(rule.high)
    shorter = (float(f"{middle:.{digits}g}") for digits in range(1, 7))
    centre = next(each for each in shorter if abs(each / middle - 1) < 1e-4) if rule.has_middle else rule.low
    plain, sample = (
        Thresholds.cutoff(centre, rule.strict_positive),
        counts.sign * counts.quantiles(np.linspace(0, 1, 1001)),
    )
    reach = np.quantile(np.abs(np.log(sample[sample > 0]) - math.log(centre)), 0.6)
    ratios = {plain: 1.0} | {
        Thresholds(float(f"{centre / ratio:.5g}"), float(f"{centre * ratio:.5g}")): float(ratio)
        for ratio in _RATIOS[: 1 + sum(math.log(ratio) < reach for ratio in _RATIOS)]
    }
    return [
        replace(band_step(counts, each, plain, folds), ratio=ratios[each])
        for each in _distinct(counts, plain, list(ratios)[1:])
    ]


def band_step(counts: Counts, rule: Thresholds, plain: Thresholds, folds: Sequence[Counts] = ()) -> Step:
    """One band, against the plain cutoff at its middle."""
    matrix, errors = counts.matrix(rule), counts.matrix(plain).errors
    width = without_noise(rule.high / 2 - rule.low / 2, 10 * max(abs(rule.low), abs(rule.high)))
    caught = 1 - matrix.errors / errors if errors else None
    return Step(
        width,
        rule,
        matrix,
        kuhn_measures(counts, rule),
        over_folds(folds, rule) if folds else None,
        caught,
        matrix.equivocal / matrix.total(),
    )


def telling_step(steps: Sequence[Step]) -> Step:
    """The band that gives up nearest a quarter of the cases, as Kuhn's did."""
    return min(steps, key=lambda step: (step.given_up == 0, abs(step.given_up - 0.25)))


def errors_are_confident(step: Step) -> bool:
    """Whether the band catches errors at under 1.25 times the rate of leaving out cases at random."""
    return step.caught is not None and step.caught < 1.25 * step.given_up
