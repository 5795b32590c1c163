"""How often a marker that is unrelated to the outcome would set the classes this far apart, in either direction.

Mid-ranks are shares of the cases here, so they run from 0 to 1.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Amounts, Floats
from .estimate import normal_p

# Beyond this step between neighbouring mid-ranks, the normal curve is not trusted. It is no ratio of small whole
# numbers, so that rounding cannot decide.
COARSE_STEP = 0.03 + 1e-9
_LEAST_SADDLEPOINT_Z = 0.3  # nearer the mean the approximation is unstable, and p is large anyway
_MOST_ITERATIONS = 100
_RIDGE = 1e-12  # keeps the information matrix invertible


@dataclass(frozen=True, eq=False)
class MidRanks:
    """What the rank-sum test needs to know of a marker's ties.

    variance: the variance of the cases' mid-ranks.
    largest_step: the largest step between neighbouring mid-ranks. Half of it is the continuity correction.
    cases_at_scores: the cases at each distinct score, lowest first; needed only where that step is over `COARSE_STEP`.
    """

    variance: float
    largest_step: float
    cases_at_scores: Amounts | None


def rank_sum_p(area: float, events: float, non_events: float, ranks: MidRanks) -> float:
    """The two-sided p-value of Mann and Whitney's test for a ROC area. The classes' sizes need not be whole.

    It is never below the chance of the two most extreme arrangements of the cases.
    """
    total = events + non_events
    smaller_class = min(events, non_events)
    pairs = events * non_events
    excess = abs(area - 0.5) * pairs / total - ranks.largest_step / 2  # of a class's sum of mid-ranks, over chance
    if excess <= 0 or total <= 2 or smaller_class < 0.99:
        return 1.0
    z = excess / math.sqrt(ranks.variance * pairs / (total - 1))
    if ranks.largest_step > COARSE_STEP and z > _LEAST_SADDLEPOINT_Z:
        assert ranks.cases_at_scores is not None
        cases = ranks.cases_at_scores * (total / ranks.cases_at_scores.sum())
        smaller_class_scores_high = (area > 0.5) == (events == smaller_class)
        z = _saddlepoint_z(cases if smaller_class_scores_high else cases[::-1], smaller_class, excess)
    log_arrangements = math.lgamma(total + 1) - math.lgamma(events + 1) - math.lgamma(non_events + 1)
    return min(1.0, max(normal_p(z), 2 * math.exp(-log_arrangements)))


def _saddlepoint_z(cases: Floats, drawn: float, excess: float) -> float:
    """The normal deviate of so large an excess of mid-ranks among `drawn` cases, by Skovgaard's (1987) saddlepoint.

    `cases` holds the cases at each score, lowest first. With ties and few events the sum of mid-ranks is so skewed that
    the plain deviate can make p = 0.02 into 0.000001.
    """
    total = cases.sum()
    cases_up_to = cases.cumsum()
    centred_ranks = (cases_up_to - cases / 2) / total - 0.5
    highest_draw = np.clip(drawn - (total - cases_up_to), 0, cases)
    highest_excess = float(highest_draw @ centred_ranks)
    if excess > highest_excess - np.diff(centred_ranks).max() / 2 + 1e-9:
        # Effective sizes can ask for more than any draw gives.
        excess = min(excess, highest_excess * (1 - 0.25 / drawn))

    saddlepoint = _solve_saddlepoint(cases, centred_ranks, drawn, excess)
    signed_root = math.sqrt(2 * saddlepoint.log_likelihood_ratio)
    null_information = drawn * (1 - drawn / total)
    wald = saddlepoint.slope * math.sqrt(max(np.linalg.det(saddlepoint.information), 1e-300) / null_information)
    return signed_root + math.log(wald / signed_root) / signed_root


@dataclass(frozen=True, eq=False)
class _Saddlepoint:
    """A logistic model of a case's chance of being drawn, given its mid-rank.

    `information` is the 2 by 2 matrix for its intercept and slope. The likelihood ratio is against a slope of 0.
    """

    slope: float
    information: Floats
    log_likelihood_ratio: float


def _solve_saddlepoint(cases: Floats, centred_ranks: Floats, drawn: float, excess: float) -> _Saddlepoint:
    """The model that expects so many cases to be `drawn`, with this `excess`. By Newton's method with step halving."""
    terms = np.array([np.ones(len(centred_ranks)), centred_ranks])
    observed = np.array([drawn, excess])

    def log_likelihood(coefficients: Floats) -> float:
        return float(coefficients @ observed - cases @ np.logaddexp(0, coefficients @ terms))

    coefficients = np.array([math.log(drawn / (cases.sum() - drawn)), 0.0])
    at_null = log_likelihood(coefficients)
    current = at_null
    for _ in range(_MOST_ITERATIONS):
        chances = (1 + np.tanh(coefficients @ terms / 2)) / 2
        information = (terms * (cases * chances * (1 - chances))) @ terms.T + _RIDGE * np.eye(2)
        step = np.linalg.solve(information, observed - terms @ (cases * chances))
        longest_step = 3 + abs(coefficients[1])
        step /= max(1.0, float(np.abs(step).max()) / longest_step)
        previous = current
        current = log_likelihood(coefficients + step)
        while current < previous and np.abs(step).max() > 1e-9:
            step /= 2
            current = log_likelihood(coefficients + step)
        coefficients = coefficients + step
        if current - previous < 1e-10:
            break
    return _Saddlepoint(slope=coefficients[1], information=information, log_likelihood_ratio=current - at_null)
