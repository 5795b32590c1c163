"""Whether a share, such as a sensitivity, is lower in one group than in the others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..counts.matrix import Matrix
from ..designs.effective_size import kish_size
from .definitions import Share
from .estimate import normal_p


@dataclass(frozen=True)
class _GroupShare:
    """A group's share, as the weight of its `part` and of its `whole`, and the share's effective `size`."""

    part: float
    whole: float
    size: float

    @property
    def effective_part(self) -> float:
        """How many of `size` plain cases would make up the same share."""
        return self.part / self.whole * self.size


def p_below_the_rest(measure: Share, groups: Sequence[Matrix]) -> list[float]:
    """For each group, the one-sided p-value that its share is below that of all the other groups together.

    Each group enters at its effective size. The p-value is 1 where the group or the rest has no case to count.

    >>> from .definitions import MEASURES
    >>> women, men = Matrix(tp=28, fp=0, fn=22, tn=0), Matrix(tp=44, fp=0, fn=6, tn=0)
    >>> [round(p, 4) for p in p_below_the_rest(MEASURES["sensitivity"], [women, men])]
    [0.0002, 0.9998]
    """
    shares = {}
    for place, matrix in enumerate(groups):
        _, size = matrix.effective(measure.part, measure.whole)
        if size:
            shares[place] = _GroupShare(part=matrix.total(measure.part), whole=matrix.total(measure.whole), size=size)
    p_values = [1.0] * len(groups)
    for place, share in shares.items():
        others = [other for other_place, other in shares.items() if other_place != place]
        if others:
            p_values[place] = _g_test_p(share, _pool(others))
    return p_values


def _pool(shares: list[_GroupShare]) -> _GroupShare:
    """The share of several groups together. Each group is as if of `size` cases that divide its weight equally."""
    whole = sum(share.whole for share in shares)
    squared_weights = sum(share.whole**2 / share.size for share in shares)
    return _GroupShare(part=sum(share.part for share in shares), whole=whole, size=kish_size(whole, squared_weights))


def _g_test_p(group: _GroupShare, rest: _GroupShare) -> float:
    """The one-sided p-value that the group's share is the lower, by the G-test with Williams's correction."""
    total = group.size + rest.size
    pooled = (group.effective_part + rest.effective_part) / total
    if not 0 < pooled < 1:
        return 1.0
    g = _deviance(group, pooled) + _deviance(rest, pooled)
    by_groups = total / group.size + total / rest.size - 1
    by_calls = 1 / pooled + 1 / (1 - pooled) - 1
    correction = 1 + by_groups * by_calls / (6 * total)
    tail = normal_p(math.sqrt(max(0.0, g) / correction)) / 2
    return tail if group.part / group.whole < pooled else 1 - tail


def _deviance(share: _GroupShare, expected_share: float) -> float:
    """Twice the log of the ratio between a binomial count's likelihood at its own share and at the expected one."""
    in_part = _log_ratio_term(share.effective_part, share.size * expected_share)
    in_remainder = _log_ratio_term(share.size - share.effective_part, share.size * (1 - expected_share))
    return 2 * (in_part + in_remainder)


def _log_ratio_term(observed: float, expected: float) -> float:
    return observed * math.log(observed / expected) if observed > 1e-9 else 0.0
