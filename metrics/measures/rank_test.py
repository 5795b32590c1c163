"""How often a marker that is unrelated to the outcome would set the classes this far apart, in either direction."""

import math

import numpy as np

from ..arrays import Amounts

COARSE = 0.03  # a step between mid-ranks, as a share of the cases, beyond which the normal curve is not trusted


def rank_sum_p(area: float, sizes: tuple[float, float], spread: float, step: float, levels: Amounts | None) -> float:
    """Mann and Whitney's test, two-sided, for classes of these sizes, which need not be whole.

    Mid-ranks are shares of the cases: `spread` is their variance, and `step` the largest between neighbours, half of
    which is the continuity correction. Where that is coarse, `levels` holds the cases at each score, lowest first.
    """
    fewer, total = min(sizes), sum(sizes)
    excess = abs(area - 0.5) * math.prod(sizes) / total - step / 2  # of a class's sum of mid-ranks, over chance
    if excess <= 0 or total <= 2 or fewer < 0.99:
        return 1.0
    z = excess / math.sqrt(spread * math.prod(sizes) / (total - 1))
    if levels is not None and z > 0.3:
        is_high = (area > 0.5) == (sizes[0] == fewer)
        z = _saddlepoint((levels if is_high else levels[::-1]) * (total / levels.sum()), fewer, excess)
    arrangements = math.lgamma(total + 1) - math.lgamma(sizes[0] + 1) - math.lgamma(sizes[1] + 1)
    return min(1.0, max(math.erfc(z / math.sqrt(2)), 2 * math.exp(-arrangements)))


def _saddlepoint(levels: Amounts, drawn: float, excess: float) -> float:
    """The normal deviate of so large an excess among `drawn` of these cases (Skovgaard 1987). With ties and few events
    the sum is so skewed that the plain deviate can make p = 0.02 into 0.000001.
    """
    total, below = levels.sum(), levels.cumsum()
    ranks = (below - levels / 2) / total - 0.5
    most = float(np.clip(drawn - (total - below), 0, levels) @ ranks)
    # Effective sizes can ask for more than any draw gives.
    terms, wanted = np.array([np.ones(len(ranks)), ranks]), np.array([drawn, min(excess, most * (1 - 0.25 / drawn))])
    if excess <= most - np.diff(ranks).max() / 2 + 1e-9:
        wanted[1] = excess

    def fit(tilt: Amounts) -> float:
        return float(tilt @ wanted - levels @ np.logaddexp(0, tilt @ terms))

    tilt = np.array([math.log(drawn / (total - drawn)), 0.0])
    best = null = fit(tilt)
    for _ in range(100):
        chances = (1 + np.tanh(tilt @ terms / 2)) / 2
        information = (terms * (levels * chances * (1 - chances))) @ terms.T + 1e-12 * np.eye(2)
        move = np.linalg.solve(information, wanted - terms @ (levels * chances))
        move /= max(1.0, float(np.abs(move).max()) / (3 + abs(tilt[1])))
        while (found := fit(tilt + move)) < best and np.abs(move).max() > 1e-9:
            move /= 2
        tilt, gain, best = tilt + move, found - best, found
        if gain < 1e-10:
            break
    root = math.sqrt(2 * (best - null))
    wald = tilt[1] * math.sqrt(max(np.linalg.det(information), 1e-300) / (drawn * (1 - drawn / total)))
    return root + math.log(wald / root) / root
