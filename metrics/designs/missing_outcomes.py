"""Whether outcomes go missing more at some scores than at others, and the strata of the score that make up for it."""

import math
from typing import Literal

import numpy as np

from ..arrays import Amounts, Flags, Floats, Ints
from .censoring import sums_after
from .sample import Sample

Loss = Literal["unrelated", "by-score"]

# Tests at 5% and at 1%. A missing outcome leads to a question, which an ordinary file should seldom get.
LOSS_Z, VERIFICATION_Z = 1.96, 2.576
TAIL_Z = 3.0
LEAST_MISSING, LEAST_MISSING_FOR_TAILS = 5, 40
LEAST_MISSING_SHARE = 0.01
MOST_TESTED = 200_000  # rows; a larger file is judged by so many, evenly spread
LEAST_VERIFIED = 10  # in a stratum
STEP_Z = 1.5  # a smaller rise in the chance of being verified is no step
BY_CHANCE = 0.001


def percentiles_of(scores: Floats, cases: Amounts) -> Floats:
    """Each score's mid-rank, as a share of the cases.

    >>> percentiles_of(np.array([5.0, 7.0, 7.0, 9.0]), np.ones(4)).tolist()
    [0.125, 0.5, 0.5, 0.875]
    """
    places = np.unique(scores, return_inverse=True)[1]
    sizes = np.bincount(places, cases)
    return np.asarray(((sizes.cumsum() - sizes / 2) / sizes.sum())[places])


def loss_strata(sample: Sample, scores: Floats, loss: Loss | None = None) -> Ints | None:
    """Each row's range of the score, within which to estimate the losses; None where loss is unrelated to the score.

    Unless `loss` says which, the data decide. The ranges are fifths, and finer in a large study, where a bias within a
    fifth would show.
    """
    if loss == "unrelated" or not sample.lost.any():
        return None
    if loss is None and loss_evidence(sample, scores) < 1:
        return None
    ranges = min(40, max(5, round(math.sqrt(sample.cases.sum()) / 4)))
    return (ranges * percentiles_of(scores, sample.cases)).astype(np.int64)


def loss_evidence(sample: Sample, scores: Floats) -> float:
    """How clearly loss before the horizon depends on the score. At 1 or more, it is taken to."""
    rows = _tested_rows(len(scores))
    tested = sample.take(rows)
    assert tested.follow_up
    steps, _ = tested.follow_up.steps(sample.horizon)
    return _evidence(tested, scores[rows], steps, tested.lost, LOSS_Z)


def verification_evidence(sample: Sample, scores: Floats, verified: Flags) -> float:
    """How clearly the lack of an outcome depends on the score. At 1 or more, it is taken to."""
    rows = _tested_rows(len(scores))
    return _evidence(sample.take(rows), scores[rows], verified[rows].astype(np.int64), ~verified[rows], VERIFICATION_Z)


def is_much_missing(missing: float, cases: float) -> bool:
    """Whether so many missing outcomes could bias a figure at all."""
    return bool(missing >= max(LEAST_MISSING, LEAST_MISSING_SHARE * cases))


def _tested_rows(rows: int) -> slice:
    return slice(None, None, math.ceil(rows / MOST_TESTED))


def _evidence(sample: Sample, scores: Floats, steps: Ints, missing: Flags, trend_z: float) -> float:
    """The largest of three tests, each over its critical value: a trend along the score, and each outer tenth."""
    size = sample.cases[missing].sum()
    if not is_much_missing(size, sample.cases.sum()):
        return 0.0
    percentiles = percentiles_of(scores, sample.cases)
    evidence = [_log_rank(sample, percentiles, steps, missing) / trend_z]
    if size >= LEAST_MISSING_FOR_TAILS:
        for tail in (percentiles < 0.1, percentiles > 0.9):
            evidence.append(_log_rank(sample, tail.astype(float), steps, missing) / TAIL_Z)
    return max(evidence)


def _log_rank(sample: Sample, covariate: Floats, steps: Ints, missing: Flags) -> float:
    """The absolute z of the log-rank test for a trend in going missing. A row is at risk before its step, and at that
    step too if it goes `missing` there. With repeated patients the variance is at least Lin and Wei's robust one.
    """
    width = int(steps.max()) + 2

    def among_missing(values: Amounts) -> Floats:
        return np.bincount(steps, values * missing, width)[:-1].astype(float)

    def among_at_risk(values: Amounts) -> Floats:
        return sums_after(np.bincount(steps, values, width)) + among_missing(values)

    cases = sample.cases
    at_risk = np.maximum(among_at_risk(cases), 1)
    gone = among_missing(cases)
    hazard = gone / at_risk
    mean = among_at_risk(cases * covariate) / at_risk
    spread = among_at_risk(cases * covariate**2) / at_risk - mean**2
    excess = float(among_missing(cases * covariate).sum() - gone @ mean)
    variance = float(gone @ ((1 - hazard) * spread))
    if sample.patients is not None:
        exposure = steps + missing
        expected = covariate * np.r_[0, hazard.cumsum()][exposure] - np.r_[0, (hazard * mean).cumsum()][exposure]
        residuals = cases * (missing * (covariate - mean[steps]) - expected)
        variance = max(variance, float((np.bincount(sample.patients, residuals) ** 2).sum()))
    if variance < 1e-9:
        return 0.0
    return abs(excess) / math.sqrt(variance)


def verification_strata(scores: Floats, verified: Flags, cases: Amounts) -> Ints:
    """Each row's range of the score with one chance of being verified: a step of that chance's isotonic regression.

    A step with few verified cases joins the neighbour that is most like it, since its weight would be mostly noise. A
    yes-or-no test keeps its two results apart, which gives Begg and Greenes's correction.
    """
    from scipy.optimize import isotonic_regression

    places, sizes, verified_sizes = _from_least_verified(scores, verified, cases)
    starts = isotonic_regression(verified_sizes / sizes, weights=sizes).blocks[:-1]
    least = 1 if len(sizes) == 2 else LEAST_VERIFIED
    tallies = np.add.reduceat([verified_sizes, sizes], starts, axis=1)
    while len(starts) > 1:
        upper = _step_to_join(tallies[0], tallies[1], least)
        if not upper:
            break
        tallies[:, upper - 1] += tallies[:, upper]
        tallies = np.delete(tallies, upper, axis=1)
        starts = np.delete(starts, upper)
    return np.searchsorted(starts[1:], places, "right")


def _step_to_join(verified: Floats, sizes: Floats, least: int) -> int:
    """The step that is to join the one below it, or 0 where each can stand."""
    rises = np.diff(verified / sizes)
    if verified.min() < least:
        step = int(verified.argmin())
        beside = np.r_[np.inf, rises, np.inf]
        return step if beside[step] <= beside[step + 1] else step + 1
    if least == 1:
        return 0
    pooled = (verified[1:] + verified[:-1]) / (sizes[1:] + sizes[:-1])
    z = rises / np.sqrt(np.maximum(pooled * (1 - pooled), 1e-12) * (1 / sizes[1:] + 1 / sizes[:-1]))
    return int(z.argmin()) + 1 if z.min() < STEP_Z else 0


def never_verified(scores: Floats, verified: Flags, cases: Amounts) -> Flags:
    """The rows at one end of the score in which nobody was verified, if they are more than chance would leave. Nobody
    can stand for them.
    """
    places, sizes, verified_sizes = _from_least_verified(scores, verified, cases)
    first = int(np.flatnonzero(verified_sizes)[0])
    nearby = slice(first, int(verified_sizes.cumsum().searchsorted(LEAST_VERIFIED)) + 1)
    if _is_chance_run(sizes[:first].sum(), verified_sizes[nearby].sum(), sizes[nearby].sum()):
        return np.zeros(len(scores), bool)
    return np.asarray(places < first)


def _is_chance_run(lacking: float, known: float, of: float) -> bool:
    """Whether so many cases in a row could lack a value by chance, beside `of` cases of which some are `known`."""
    log_chance = math.lgamma(of + 1) - math.lgamma(of - known + 1)
    log_chance -= math.lgamma(of + lacking + 1) - math.lgamma(of + lacking - known + 1)
    return log_chance > math.log(BY_CHANCE)


def _from_least_verified(scores: Floats, verified: Flags, cases: Amounts) -> tuple[Ints, Floats, Floats]:
    """Each row's place among the distinct scores, counted from the end that is verified less; and the cases and the
    verified cases at each place.
    """
    places = np.unique(scores, return_inverse=True)[1]
    if np.average(places, weights=cases * verified) < np.average(places, weights=cases):
        places = places.max() - places
    return places, np.bincount(places, cases).astype(float), np.bincount(places, cases * verified).astype(float)
