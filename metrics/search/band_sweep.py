"""Kuhn's experiment ("Equivocal Zones", 2013): widen a band around one cutoff, and watch what it buys."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..counts.cumulative import Counts
from ..counts.matrix import Matrix
from ..counts.short_decimals import TINY_SCORE, round_step, without_noise
from ..measures.areas import reportable_auc
from ..measures.definitions import value_of
from ..rules.rule import Rule
from ..rules.thresholds import Thresholds

_MATRIX_MEASURES = ("sensitivity", "specificity", "accuracy", "kappa", "reportable")
KUHN_MEASURES = ("auc", *_MATRIX_MEASURES)

_WIDEST_SHARE = 0.6  # a sweep goes on until about this share of the cases is equivocal
_MOST_WIDTHS = 30
_RATIOS = (1.02, 1.05, 1.1, 1.15, 1.2, 1.25, 1.3, 1.4, 1.5, 1.6, 1.8, 2, 2.25, 2.5, 3, 4, 5, 6, 8, 10, 15, 20, 50, 100)
_KUHNS_SHARE = 0.25  # of the cases, that his band gave up
_LEAST_USEFUL_LIFT = 1.25


@dataclass(frozen=True)
class FoldSummary:
    """A measure's mean and sample SD, over the number of `folds` in which it is defined."""

    mean: float | None
    sd: float | None
    folds: int


@dataclass(frozen=True)
class BandStep:
    """One width of band, with its KUHN_MEASURES in all the cases and over any `folds`.

    caught: the share of the plain cutoff's errors that the band makes equivocal.
    given_up: the share of all the cases that it makes equivocal.
    ratio: where given, the band runs from the cutoff divided by this to the cutoff multiplied by it.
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
    """The value of each of the KUHN_MEASURES. All but the reportable share are among the cases that get an answer."""
    matrix = counts.matrix(rule)
    return {"auc": reportable_auc(counts, rule).value} | {key: value_of(key, matrix) for key in _MATRIX_MEASURES}


def over_folds(folds: Sequence[Counts], rule: Rule) -> dict[str, FoldSummary]:
    """Each of the KUHN_MEASURES, summed up over some folds."""
    measures_by_fold = [kuhn_measures(fold, rule) for fold in folds]
    return {key: _fold_summary(measures[key] for measures in measures_by_fold) for key in KUHN_MEASURES}


def _fold_summary(values: Iterable[float | None]) -> FoldSummary:
    defined = [value for value in values if value is not None]
    return FoldSummary(
        mean=statistics.fmean(defined) if defined else None,
        sd=statistics.stdev(defined) if len(defined) > 1 else None,
        folds=len(defined),
    )


def band_step(counts: Counts, rule: Thresholds, plain: Thresholds, folds: Sequence[Counts] = ()) -> BandStep:
    """What one band does, against the `plain` cutoff at its middle."""
    matrix = counts.matrix(rule)
    plain_errors = counts.matrix(plain).errors
    return BandStep(
        half_width=without_noise(rule.high / 2 - rule.low / 2, size=10 * max(abs(rule.low), abs(rule.high))),
        rule=rule,
        matrix=matrix,
        measures=kuhn_measures(counts, rule),
        folds=over_folds(folds, rule) if folds else None,
        caught=1 - matrix.errors / plain_errors if plain_errors else None,
        given_up=matrix.equivocal / matrix.total(),
    )


def sweep(counts: Counts, plain: Thresholds, folds: Sequence[Counts] = ()) -> list[BandStep]:
    """The steps from a `plain` cutoff through ever wider bands around it, whose half-widths are round numbers."""
    centre = plain.low
    scores = _evenly_ranked_scores(counts)
    distances = np.abs(scores - centre)
    reach = float(np.quantile(distances, _WIDEST_SHARE) or distances.max() or 1.0)
    step = round_step(max(reach / _MOST_WIDTHS, abs(centre) * 1e-12, TINY_SCORE))
    is_on_a_scale = (scores % 1 == 0).all() and centre % 0.5 == 0
    if is_on_a_scale:  # the edges stay on its points
        step = max(step, centre % 1 or 1.0)

    size = abs(centre) + reach
    bands = []
    for multiple in range(1, int(reach / step) + 2):
        half_width = without_noise(multiple * step, reach)
        bands.append(Thresholds(without_noise(centre - half_width, size), without_noise(centre + half_width, size)))
    return [band_step(counts, rule, plain, folds) for rule in _rules_worth_showing(counts, plain, bands)]


def ratio_sweep(counts: Counts, rule: Thresholds, folds: Sequence[Counts] = ()) -> list[BandStep]:
    """The steps through bands of round ratios about a rule's geometric middle: `sweep` for a skewed marker.

    The rule must lie above zero.
    """
    centre = _geometric_middle(rule)
    plain = Thresholds.cutoff(centre, rule.strict_positive)
    scores = _evenly_ranked_scores(counts)
    log_reach = np.quantile(np.abs(np.log(scores[scores > 0]) - math.log(centre)), _WIDEST_SHARE)

    ratios = {}
    for ratio in _RATIOS:
        band = Thresholds(float(f"{centre / ratio:.5g}"), float(f"{centre * ratio:.5g}"))
        ratios[band] = float(ratio)
        if math.log(ratio) >= log_reach:
            break
    return [
        replace(band_step(counts, shown, plain, folds), ratio=ratios.get(shown, 1.0))
        for shown in _rules_worth_showing(counts, plain, ratios)
    ]


def _evenly_ranked_scores(counts: Counts) -> Floats:
    """A thousand quantiles, in the score's own units, which stand for all the cases."""
    return counts.sign * counts.quantiles(np.linspace(0, 1, 1001))


def _geometric_middle(rule: Thresholds) -> float:
    """The geometric mean of a rule's edges, as the shortest number that a band's rounded edges allow."""
    if not rule.has_middle:
        return rule.low
    middle = math.sqrt(rule.low) * math.sqrt(rule.high)
    roundings = [float(f"{middle:.{digits}g}") for digits in range(1, 7)]
    return next(rounded for rounded in roundings if abs(rounded / middle - 1) < 1e-4)


def _rules_worth_showing(counts: Counts, plain: Thresholds, widening_bands: Iterable[Thresholds]) -> list[Thresholds]:
    """The cutoff, and each band that changes some call and still leaves somebody positive and somebody negative."""
    rules = [plain]
    for band in widening_bands:
        end, begin = counts.cuts(band)
        keeps_both_calls = end > 0 and begin < len(counts.scores)
        if keeps_both_calls and (end, begin) != counts.cuts(rules[-1]):
            rules.append(band)
    return rules


def telling_step(steps: Sequence[BandStep]) -> BandStep:
    """The band that gives up nearest a quarter of the cases, as Kuhn's did; or the cutoff, if there is no band."""
    bands = [step for step in steps if step.given_up > 0]
    return min(bands or steps, key=lambda step: abs(step.given_up - _KUHNS_SHARE))


def errors_are_confident(step: BandStep) -> bool:
    """Whether a band catches hardly more of the errors than leaving out as many cases at random would."""
    return step.caught is not None and step.caught < _LEAST_USEFUL_LIFT * step.given_up
