"""How a share, such as a sensitivity, differs between one group and the others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..counts.matrix import Matrix
from ..designs.effective_size import kish_size
from .definitions import Share
from .estimate import Estimate, difference, normal_p, share, undefined


@dataclass(frozen=True)
class GroupShare:
    """A group's share, as the weight of its `part` and of its `whole`, and the share's effective `size`."""

    part: float
    whole: float
    size: float

    @property
    def effective_part(self) -> float:
        """How many of `size` plain cases would make up the same share."""
        return self.part / self.whole * self.size

    @property
    def estimate(self) -> Estimate:
        """The share, with its interval."""
        return share(self.part, self.whole, "no cases", (self.effective_part, self.size))


def group_share(measure: Share, matrix: Matrix) -> GroupShare | None:
    """A measure's share in a matrix; or None if it has no case to count."""
    _, size = matrix.effective(measure.part, measure.whole)
    if not size:
        return None
    return GroupShare(
        part=float(matrix.total(measure.part)), whole=float(matrix.total(measure.whole)), size=float(size)
    )


def p_below_the_rest(measure: Share, groups: Sequence[Matrix]) -> list[float]:
    """For each group, the one-sided p-value that its share is below that of all the other groups together.

    Each group enters at its effective size. The p-value is 1 where the group or the rest has no case to count.

    >>> from .definitions import MEASURES
    >>> women, men = Matrix(tp=28, fp=0, fn=22, tn=0), Matrix(tp=44, fp=0, fn=6, tn=0)
    >>> [round(p, 4) for p in p_below_the_rest(MEASURES["sensitivity"], [women, men])]
    [0.0002, 0.9998]
    """
    return [_g_test_p(*pair) if pair else 1.0 for pair in _each_with_the_rest(measure, groups)]


def gaps_to_the_rest(measure: Share, groups: Sequence[Matrix]) -> list[Estimate]:
    """Each group's share minus that of all the other groups together, with Newcombe's interval."""
    pairs = _each_with_the_rest(measure, groups)
    return [share_difference(*pair) if pair else undefined("no cases to compare") for pair in pairs]


def _each_with_the_rest(measure: Share, groups: Sequence[Matrix]) -> list[tuple[GroupShare, GroupShare] | None]:
    shares = [group_share(measure, matrix) for matrix in groups]
    pairs: list[tuple[GroupShare, GroupShare] | None] = []
    for place, own in enumerate(shares):
        others = [other for other_place, other in enumerate(shares) if other and other_place != place]
        pairs.append((own, shares_together(others)) if own and others else None)
    return pairs


def share_difference(first: GroupShare, second: GroupShare) -> Estimate:
    """The first share minus the second, of other cases, with Newcombe's interval."""
    return difference(first.estimate, second.estimate, correlation=0)


def p_shares_differ(first: GroupShare, second: GroupShare) -> float:
    """The two-sided p-value that two shares, of different cases, differ."""
    return min(1.0, 2 * _g_test_p(first, second), 2 * _g_test_p(second, first))


def shares_together(shares: Sequence[GroupShare]) -> GroupShare:
    """The share of several groups together. Each group is as if of `size` cases that divide its weight equally."""
    whole = sum(one.whole for one in shares)
    squared_weights = sum(one.whole**2 / one.size for one in shares)
    return GroupShare(part=sum(one.part for one in shares), whole=whole, size=kish_size(whole, squared_weights))


def _g_test_p(group: GroupShare, rest: GroupShare) -> float:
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


def _deviance(group: GroupShare, expected_share: float) -> float:
    """Twice the log of the ratio between a binomial count's likelihood at its own share and at the expected one."""
    in_part = _log_ratio_term(group.effective_part, group.size * expected_share)
    in_remainder = _log_ratio_term(group.size - group.effective_part, group.size * (1 - expected_share))
    return 2 * (in_part + in_remainder)


def _log_ratio_term(observed: float, expected: float) -> float:
    return observed * math.log(observed / expected) if observed > 1e-9 else 0.0
