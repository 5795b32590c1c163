"""A measure pooled over sites by a random-effects model, with the range to expect at a new site."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats
from ..calibration.calibration_summary import ratio_and_variance
from ..calibration.logistic import expit, logit
from ..counts.cumulative import Counts
from ..counts.matrix import Matrix
from .areas import area_and_variance
from .definitions import Share
from .estimate import Estimate, critical_value, undefined

FEWEST_SITES = 3
_MOST_ITERATIONS = 200
_CONVERGED = 1e-9
_SMOOTHING_ROUNDS = 8
_QUANTILES = 200  # of the variance between sites
_BISECTIONS = 40
_SURELY_SOME_EVENTS = 10  # expected


@dataclass(frozen=True)
class Pooled:
    """The `mean` over some sites with its 95% interval, and the same value with the 95% range at a `new_site`."""

    mean: Estimate
    new_site: Estimate
    sites: int


def pooled_area(sites: Sequence[Counts]) -> Pooled:
    """The ROC areas of the sites that have both classes, pooled on the logit scale with DeLong's variances."""
    values = []
    variances = []
    for counts in sites:
        if counts.has_both_classes:
            area, variance, sizes = area_and_variance(counts)
            # A site whose classes do not overlap has no logit, and one of a few cases may have no variance.
            half_a_case = 0.5 / (min(sizes) + 1)
            area = min(max(area, half_a_case / 2), 1 - half_a_case / 2)
            values.append(area)
            variances.append(max(variance / (area * (1 - area)) ** 2, 1 / min(sizes)))
    return _pooled(logit(np.array(values)), np.array(variances), expit)


def pooled_share(measure: Share, sites: Sequence[Matrix]) -> Pooled:
    """A share, such as the sensitivity, pooled on the logit scale. Each site enters at its effective size."""
    pairs = [matrix.effective(measure.part, measure.whole) for matrix in sites]
    parts, wholes = np.array([pair for pair in pairs if pair[1]], float).reshape(-1, 2).T
    if len(wholes) < FEWEST_SITES:
        return _too_few(len(wholes))
    if not 0 < parts.sum() < wholes.sum():
        alike = Estimate(float(parts.sum() > 0), note="it is the same in every case")
        return Pooled(alike, alike, len(wholes))

    def linearised(logits: Floats) -> tuple[Floats, Floats]:
        shares = expit(logits)
        variances = 1 / (wholes * shares * (1 - shares))
        return logits + (parts - wholes * shares) * variances, variances

    return _pooled(*_at_shrunken_values(linearised, logit((parts + 0.5) / (wholes + 1))), expit)


def pooled_observed_expected(sites: Sequence[Counts], scale: float) -> Pooled:
    """The ratios of observed to expected events, pooled on the log scale."""
    pairs = [ratio_and_variance(counts, scale) for counts in sites]
    ratios, variances_at_one = np.array([pair for pair in pairs if pair], float).reshape(-1, 2).T
    if np.count_nonzero(ratios) < FEWEST_SITES:
        return _too_few(int(np.count_nonzero(ratios)))

    # No one spread of log ratios holds a site that should have had events, by the others, and had none.
    if np.any((ratios == 0) & (np.median(ratios[ratios > 0]) / variances_at_one > _SURELY_SOME_EVENTS)):
        unlike = undefined("a site has no events, where the others would have had many")
        return Pooled(unlike, unlike, len(ratios))

    def linearised(logs: Floats) -> tuple[Floats, Floats]:
        return logs + ratios / np.exp(logs) - 1, variances_at_one / np.exp(logs)

    return _pooled(*_at_shrunken_values(linearised, np.log(ratios + variances_at_one / 2)), np.exp)


def _at_shrunken_values(linearised: Callable[[Floats], tuple[Floats, Floats]], start: Floats) -> tuple[Floats, Floats]:
    """The sites' values and variances, each `linearised` at the site's shrunken estimate.

    At its own estimate, a site's logit or logarithm is correlated with its variance, which biases the mean of many
    small sites. This is penalised quasi-likelihood (Breslow and Clayton 1993).
    """
    shrunken = start
    for _ in range(_SMOOTHING_ROUNDS):
        values, variances = linearised(shrunken)
        between = _between_variance(values, variances)
        mean = np.average(values, weights=1 / (variances + between))
        shrunken = mean + between / (between + variances) * (values - mean)
    return linearised(shrunken)


def _too_few(sites: int) -> Pooled:
    nothing = undefined(f"under {FEWEST_SITES} sites have it")
    return Pooled(nothing, nothing, sites)


def _pooled(values: Floats, variances: Floats, back: Callable[[Floats], Floats]) -> Pooled:
    """Pool some values, and take the results `back` to their own scale.

    The mean has Hartung and Knapp's interval, with no less than the model's variance. The range is that of Higgins,
    Thompson and Spiegelhalter, or wider where the variance between the sites is in much doubt.
    """
    sites = len(values)
    if sites < FEWEST_SITES:
        return _too_few(sites)
    between = _between_variance(values, variances)
    weights = 1 / (variances + between)
    mean = float(np.average(values, weights=weights))
    spread = float(weights @ (values - mean) ** 2) / (sites - 1)
    variance = max(1, spread) / weights.sum()

    range_margin = critical_value(sites - 2) * math.sqrt(between + variance)

    def estimate(margin: float) -> Estimate:
        value, low, high = back(np.array([mean, mean - margin, mean + margin])).tolist()
        return Estimate(value, low, high)

    return Pooled(
        mean=estimate(critical_value(sites - 1) * math.sqrt(variance)),
        new_site=estimate(max(range_margin, _margin_allowing_for_doubt(values, variances, mean))),
        sites=sites,
    )


def _margin_allowing_for_doubt(values: Floats, variances: Floats, centre: float) -> float:
    """How far from a `centre` 95% of new sites lie, averaged over the confidence distribution of their variance.

    Small sites can hide a real spread, which is then estimated as none. The approach is that of Nagashima, Noma and
    Furukawa (2019), with the distribution from the Q-profile.
    """
    from scipy.special import chdtri, ndtr

    def weights_and_means(between: Floats) -> tuple[Floats, Floats]:
        weights = 1 / np.add.outer(between, variances)
        return weights, weights @ values / weights.sum(axis=1)

    def exceeds_quantile(between: Floats) -> Flags:
        weights, means = weights_and_means(between)
        return np.asarray((weights * np.subtract.outer(means, values) ** 2).sum(axis=1) > quantiles)

    quantiles = chdtri(len(values) - 1, (np.arange(_QUANTILES) + 0.5) / _QUANTILES)
    between = _bisected(exceeds_quantile, len(values) * np.var(values) / quantiles)
    weights, means = weights_and_means(between)
    deviations = np.sqrt(between + 1 / weights.sum(axis=1))

    def holds_too_few(margin: Floats) -> Flags:
        held = ndtr((centre + margin - means) / deviations) - ndtr((centre - margin - means) / deviations)
        return np.array([held.mean() < 0.95])

    return float(_bisected(holds_too_few, np.array([np.ptp(values) + 3 * deviations.max()]))[0])


def _bisected(is_too_low: Callable[[Floats], Flags], highest: Floats) -> Floats:
    """For each place, the least value from 0 to the `highest` that is not too low."""
    low = np.zeros(len(highest))
    high = highest
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        rises = is_too_low(middle)
        low = np.where(rises, middle, low)
        high = np.where(rises, high, middle)
    return high


def _between_variance(values: Floats, variances: Floats) -> float:
    """The variance between the sites' true values, by restricted maximum likelihood."""
    between = float(np.var(values))
    for _ in range(_MOST_ITERATIONS):
        weights = 1 / (variances + between)
        squares = (values - np.average(values, weights=weights)) ** 2
        earlier = between
        between = max(0.0, float(np.average(squares - variances, weights=weights**2) + 1 / weights.sum()))
        if abs(between - earlier) < _CONVERGED:
            break
    return between
