"""The ranges of a score within which the verified cases stand for those with no outcome.

Each function takes three arrays with a value for each row: its score, whether it was verified, and its cases.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Amounts, Flags, Floats, Ints

LEAST_VERIFIED = 10  # in a stratum
STEP_Z = 1.5  # a smaller rise in the chance of being verified is no step
BY_CHANCE = 0.001  # a run of unverified cases that is less likely than this is no accident


@dataclass(frozen=True, eq=False, repr=False)
class _VerifiedByScore:
    """The `cases`, and the `verified` cases, at each distinct score, starting from the end that is verified less.

    `places` gives each row's place in those two arrays.
    """

    places: Ints
    cases: Floats
    verified: Floats


def verification_strata(scores: Floats, verified: Flags, cases: Amounts) -> Ints:
    """Each row's range of the score with one chance of being verified: a step of that chance's isotonic regression.

    A step with few verified cases joins the neighbour that is most like it, since its weight would be mostly noise. A
    yes-or-no test keeps its two results apart, which gives Begg and Greenes's correction.
    """
    from scipy.optimize import isotonic_regression

    by_score = _tally_by_score(scores, verified, cases)
    is_yes_or_no = len(by_score.cases) == 2
    starts = isotonic_regression(by_score.verified / by_score.cases, weights=by_score.cases).blocks[:-1]
    step_verified = np.add.reduceat(by_score.verified, starts)
    step_cases = np.add.reduceat(by_score.cases, starts)
    while len(starts) > 1:
        step = _step_to_join(step_verified, step_cases, is_yes_or_no)
        if step is None:
            break
        step_verified = _add_to_step_below(step_verified, step)
        step_cases = _add_to_step_below(step_cases, step)
        starts = np.delete(starts, step)
    return np.searchsorted(starts[1:], by_score.places, "right")


def never_verified(scores: Floats, verified: Flags, cases: Amounts) -> Flags:
    """The rows at one end of the score in which nobody was verified, if they are more than chance would leave.

    Nobody can stand for such rows.
    """
    by_score = _tally_by_score(scores, verified, cases)
    first_verified = int(np.flatnonzero(by_score.verified)[0])
    last_nearby = int(by_score.verified.cumsum().searchsorted(LEAST_VERIFIED))
    nearby = slice(first_verified, last_nearby + 1)
    if _could_be_chance(
        run=by_score.cases[:first_verified].sum(),
        verified_nearby=by_score.verified[nearby].sum(),
        cases_nearby=by_score.cases[nearby].sum(),
    ):
        return np.zeros(len(scores), bool)
    return np.asarray(by_score.places < first_verified)


def _tally_by_score(scores: Floats, verified: Flags, cases: Amounts) -> _VerifiedByScore:
    _, places = np.unique(scores, return_inverse=True)
    verified_cases = cases * verified
    if np.average(places, weights=verified_cases) < np.average(places, weights=cases):
        places = places.max() - places
    return _VerifiedByScore(
        places=places,
        cases=np.bincount(places, cases).astype(float),
        verified=np.bincount(places, verified_cases).astype(float),
    )


def _step_to_join(verified: Floats, cases: Floats, is_yes_or_no: bool) -> int | None:
    """The step that should join the one below it, or None where each can stand. The arrays have a value a step."""
    rises = np.diff(verified / cases)
    least_verified = 1 if is_yes_or_no else LEAST_VERIFIED
    if verified.min() < least_verified:
        thinnest = int(verified.argmin())
        rise_into = np.r_[np.inf, rises, np.inf]  # nothing can join across either end
        if rise_into[thinnest] <= rise_into[thinnest + 1]:
            return thinnest
        return thinnest + 1
    if is_yes_or_no:
        return None
    # The z-test of two proportions, between each step and the next.
    pooled = (verified[1:] + verified[:-1]) / (cases[1:] + cases[:-1])
    variances = np.maximum(pooled * (1 - pooled), 1e-12) * (1 / cases[1:] + 1 / cases[:-1])
    z = rises / np.sqrt(variances)
    if z.min() < STEP_Z:
        return int(z.argmin()) + 1
    return None


def _add_to_step_below(amounts: Floats, step: int) -> Floats:
    joined = np.delete(amounts, step)
    joined[step - 1] += amounts[step]
    return joined


def _could_be_chance(run: float, verified_nearby: float, cases_nearby: float) -> bool:
    """Whether a `run` of so many unverified cases could arise by chance, beside cases of which some were verified.

    The chance is hypergeometric: that all the verified ones fall among the nearby cases, and none in the run.
    """
    log_ways_nearby = math.lgamma(cases_nearby + 1) - math.lgamma(cases_nearby - verified_nearby + 1)
    log_ways_in_all = math.lgamma(cases_nearby + run + 1) - math.lgamma(cases_nearby + run - verified_nearby + 1)
    return log_ways_nearby - log_ways_in_all > math.log(BY_CHANCE)
