"""Whether a share, such as a sensitivity, is lower in one group than in the others."""

import math
from collections.abc import Sequence

from ..counts.matrix import Matrix
from .definitions import Share


def _deviance(part: float, whole: float, expected: float) -> float:
    """Twice the log of the ratio between a binomial count's likelihood at its own share and at the expected one."""
    terms = ((part, whole * expected), (whole - part, whole * (1 - expected)))
    return 2 * sum(seen * math.log(seen / due) for seen, due in terms if seen > 1e-9)


def _one_sided_p(part: float, whole: float, other_part: float, other_whole: float) -> float:
    """The G-test with Williams's correction, against the first share being the lower. Sizes need not be whole."""
    total = whole + other_whole
    pooled = (part + other_part) / total
    if not 0 < pooled < 1:
        return 1.0
    statistic = _deviance(part, whole, pooled) + _deviance(other_part, other_whole, pooled)
    correction = 1 + (total / whole + total / other_whole - 1) * (1 / pooled + 1 / (1 - pooled) - 1) / (6 * total)
    tail = math.erfc(math.sqrt(max(0.0, statistic) / correction / 2)) / 2
    return tail if part / whole < pooled else 1 - tail


def p_below_the_rest(measure: Share, groups: Sequence[Matrix]) -> list[float]:
    """For each group, the one-sided p-value that its share is below that of all the other groups together.

    Each group enters at its effective size. The p-value is 1 where the group or the rest has no case to count.

    >>> from .definitions import MEASURES
    >>> women, men = Matrix(tp=28, fp=0, fn=22, tn=0), Matrix(tp=44, fp=0, fn=6, tn=0)
    >>> [round(p, 4) for p in p_below_the_rest(MEASURES["sensitivity"], [women, men])]
    [0.0002, 0.9998]
    """
    parts = [group.total(measure.part) for group in groups]
    wholes = [group.total(measure.whole) for group in groups]
    effective = [group.effective(measure.part, measure.whole) for group in groups]
    counted = [place for place, (_, size) in enumerate(effective) if size]
    p_values = [1.0] * len(groups)
    for place in counted:
        others = [other for other in counted if other != place]
        if not others:
            continue
        weight = sum(wholes[other] for other in others)
        share = sum(parts[other] for other in others) / weight
        size = weight**2 / sum(wholes[other] ** 2 / effective[other][1] for other in others)
        p_values[place] = _one_sided_p(*effective[place], share * size, size)
    return p_values
