"""Whether outcomes go missing more at some scores than at others, and the ranges of the score for estimating losses.

The *evidence* is a test's z over its critical value, so that at 1 or more the dependence is taken to be real.
"""

import math
from typing import Literal

import numpy as np

from ..arrays import Amounts, Flags, Floats, Ints
from .censoring import sums_after
from .sample import Sample

Loss = Literal["unrelated", "by-score"]

LOSS_Z = 1.96  # a test at 5%
VERIFICATION_Z = 2.576  # at 1%, since a missing outcome leads to a question, which an ordinary file should seldom get
TAIL_Z = 3.0  # for the test of each outer tenth
LEAST_MISSING = 5
LEAST_MISSING_SHARE = 0.01
LEAST_MISSING_FOR_TAILS = 40
MOST_TESTED_ROWS = 200_000  # a larger file is judged by so many, evenly spread
FEWEST_LOSS_STRATA = 5
MOST_LOSS_STRATA = 40
_NO_VARIANCE = 1e-9


def mid_ranks(scores: Floats, cases: Amounts) -> Floats:
    """Each row's mid-rank by its score, as a share of all the cases.

    >>> mid_ranks(np.array([5.0, 7.0, 7.0, 9.0]), np.ones(4)).tolist()
    [0.125, 0.5, 0.5, 0.875]
    """
    _, places = np.unique(scores, return_inverse=True)
    cases_at_score = np.bincount(places, cases)
    ranks = (cases_at_score.cumsum() - cases_at_score / 2) / cases_at_score.sum()
    return np.asarray(ranks[places])


def loss_strata(sample: Sample, scores: Floats, loss: Loss | None = None) -> Ints | None:
    """Each row's range of the score, within which to estimate the losses; None where loss is unrelated to the score.

    Unless `loss` says which, the data decide. The ranges are fifths, and finer in a large study, where a bias within a
    fifth would show.
    """
    if loss == "unrelated" or not sample.lost.any():
        return None
    if loss is None and loss_evidence(sample, scores) < 1:
        return None
    range_count = round(math.sqrt(sample.cases.sum()) / 4)
    range_count = min(MOST_LOSS_STRATA, max(FEWEST_LOSS_STRATA, range_count))
    return (range_count * mid_ranks(scores, sample.cases)).astype(np.int64)


def loss_evidence(sample: Sample, scores: Floats) -> float:
    """How clearly loss before the horizon depends on the score. At 1 or more, it is taken to."""
    rows = _tested_rows(len(scores))
    tested = sample.take(rows)
    assert tested.follow_up
    steps, _ = tested.follow_up.steps(sample.horizon)
    return _evidence(tested, scores[rows], steps, missing=tested.lost, trend_z=LOSS_Z)


def verification_evidence(sample: Sample, scores: Floats, verified: Flags) -> float:
    """How clearly the lack of an outcome depends on the score. At 1 or more, it is taken to."""
    rows = _tested_rows(len(scores))
    # This is follow-up of two steps: the unverified go missing at the first, and the verified reach the second.
    steps = verified[rows].astype(np.int64)
    return _evidence(sample.take(rows), scores[rows], steps, missing=~verified[rows], trend_z=VERIFICATION_Z)


def is_much_missing(missing: float, cases: float) -> bool:
    """Whether so many missing outcomes, among so many cases, could bias a figure at all."""
    return bool(missing >= max(LEAST_MISSING, LEAST_MISSING_SHARE * cases))


def _tested_rows(row_count: int) -> slice:
    return slice(None, None, math.ceil(row_count / MOST_TESTED_ROWS))


def _evidence(sample: Sample, scores: Floats, steps: Ints, missing: Flags, trend_z: float) -> float:
    """The largest of three tests, each over its critical value: a trend along the score, and each outer tenth."""
    missing_cases = sample.cases[missing].sum()
    if not is_much_missing(missing_cases, sample.cases.sum()):
        return 0.0
    ranks = mid_ranks(scores, sample.cases)
    evidence = [_log_rank_z(sample, ranks, steps, missing) / trend_z]
    if missing_cases >= LEAST_MISSING_FOR_TAILS:
        for in_tail in (ranks < 0.1, ranks > 0.9):
            evidence.append(_log_rank_z(sample, in_tail.astype(float), steps, missing) / TAIL_Z)
    return max(evidence)


def _log_rank_z(sample: Sample, covariate: Floats, steps: Ints, missing: Flags) -> float:
    """The absolute z of the log-rank test for a trend in going missing along a covariate.

    Each array has a value for each row. `steps` gives the place, among the distinct times, at which the row's follow-up
    ends. A row is at risk before its step, and at that step too if it goes `missing` there. With repeated patients the
    variance is at least Lin and Wei's robust one.
    """
    length = int(steps.max()) + 2  # one more than there are steps, so that each has a sum after it

    def sum_over_missing(values: Amounts) -> Floats:
        return np.bincount(steps, values * missing, length)[:-1].astype(float)

    def sum_over_at_risk(values: Amounts) -> Floats:
        return sums_after(np.bincount(steps, values, length)) + sum_over_missing(values)

    # These have a value for each step.
    cases = sample.cases
    at_risk = np.maximum(sum_over_at_risk(cases), 1)
    gone = sum_over_missing(cases)
    hazard = gone / at_risk
    covariate_mean = sum_over_at_risk(cases * covariate) / at_risk
    covariate_variance = sum_over_at_risk(cases * covariate**2) / at_risk - covariate_mean**2

    observed_less_expected = float(sum_over_missing(cases * covariate).sum() - gone @ covariate_mean)
    variance = float(gone @ ((1 - hazard) * covariate_variance))
    if sample.patients is not None:
        residuals = cases * _score_residuals(covariate, steps, missing, hazard, covariate_mean)
        robust_variance = float((np.bincount(sample.patients, residuals) ** 2).sum())
        variance = max(variance, robust_variance)
    if variance < _NO_VARIANCE:
        return 0.0
    return abs(observed_less_expected) / math.sqrt(variance)


def _score_residuals(covariate: Floats, steps: Ints, missing: Flags, hazard: Floats, covariate_mean: Floats) -> Floats:
    """What a case in each row adds to the log-rank statistic (Lin and Wei 1989).

    `hazard` and `covariate_mean` have a value for each step, and the other arrays one for each row.
    """
    steps_at_risk = steps + missing
    cumulative_hazard = np.r_[0, hazard.cumsum()][steps_at_risk]
    cumulative_mean = np.r_[0, (hazard * covariate_mean).cumsum()][steps_at_risk]
    observed = np.where(missing, covariate - covariate_mean[steps], 0)
    expected = covariate * cumulative_hazard - cumulative_mean
    return np.asarray(observed - expected)
