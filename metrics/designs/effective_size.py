"""The effective size of a weighted mean: how many plain cases would make it as sure as it is."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Amounts, Floats
from ..measures.estimate import Z, critical_value

CAUTION = 3.0  # where no patient differs from the rest, the worst case weighs as much as this many who do
ENOUGH_DIFFERING = 10.0  # with so many patients who differ from the rest, their variance is taken as it is
UNSEEN_SHARE = 0.65  # the share of one more case of the heaviest kind that is allowed for
_ONE_SIDED_Z = 1.645
_NO_VARIANCE = 1e-24  # anything less is rounding noise
_ROUNDING = 1e-9  # so that equal weights never look heavier than an ordinary one


def kish_size(total: float, sum_of_squares: float) -> float:
    """Kish's effective size of some weights, from their total and the sum of their squares; 0 if there are none.

    >>> kish_size(total=1 + 1 + 2, sum_of_squares=1 + 1 + 4)
    2.6666666666666665
    """
    if not sum_of_squares:
        return 0.0
    return total**2 / sum_of_squares


@dataclass(frozen=True, eq=False, repr=False)
class WeightedMean:
    """A weighted mean, with all that its effective size depends on.

    values, weights: one for each row, or one for each cell.
    sum_of_squares(x): the sum, over the independent units, of the square of each unit's weighted sum of x.
    variance(x): the variance of the whole weighted sum of x.
    cases: how many cases were seen.
    usual_weight: the weighted mean of the cases' weights.
    patients: how many patients there are, or None if none has several rows.
    """

    values: Amounts
    weights: Amounts
    sum_of_squares: Callable[[Floats], float]
    variance: Callable[[Floats], float]
    cases: float
    usual_weight: float
    patients: int | None

    def effective_size(self, unseen_values: Amounts, unseen_weights: Floats) -> float:
        """The number of plain cases that would give the mean's variance, and never more than the cases seen.

        The cases that matter are often the heavy ones that were not drawn. So the size is cut until a one-sided bound
        allows for the shift and the variance of one more case (compare Fay and Feuer 1997). The two arrays give the
        value and the weight of each case that might have been drawn. The one that would pull the mean furthest is
        allowed for, by what its weight exceeds an ordinary one. Equal weights add nothing.
        """
        total = float(self.weights.sum())
        if not total:
            return 0.0
        mean = float(np.einsum("i,i", self.weights, self.values, dtype=float)) / total
        deviations = (self.values - mean) * (self.weights > 0)
        case_variance = float(np.einsum("i,i,i", self.weights, deviations, deviations)) / total
        size = min(self._size_of_seen_cases(total, deviations, case_variance), self.cases)

        ordinary_weight = total / size
        if self.patients:  # a heavy patient brings rows as an ordinary one does
            unseen_weights = unseen_weights * max(1.0, ordinary_weight / self.usual_weight)
        pulls = (unseen_weights - ordinary_weight * (1 + _ROUNDING)) * np.abs(unseen_values - mean)
        strongest = int(pulls.argmax())
        if pulls[strongest] <= 0:
            return size
        shift = UNSEEN_SHARE * float(pulls[strongest]) / total
        standard_error = shift / _ONE_SIDED_Z + math.sqrt(case_variance / size + shift**2)
        size_if_all_were_so_heavy = total / float(unseen_weights[strongest])
        return max(case_variance / standard_error**2, size_if_all_were_so_heavy)

    def _size_of_seen_cases(self, total: float, deviations: Floats, case_variance: float) -> float:
        """The effective size by the mean's linearised variance, before any allowance for an unseen case.

        Where few patients differ from the rest, their variance can be small by luck. The size then leans to the worst
        case, that a patient's rows always agree. What is gained over that case is discounted for the variance's
        degrees of freedom (Korn and Graubard 1998).
        """
        worst_size = kish_size(total, self.sum_of_squares(np.asarray(self.weights > 0, float)))
        if case_variance < _NO_VARIANCE:
            return worst_size
        # The units that differ are counted as Kish would, with each unit's share of the variance as its weight.
        differing = kish_size(case_variance * total, self.sum_of_squares(deviations**2))
        caution = CAUTION * max(0.0, 1 - differing / ENOUGH_DIFFERING) ** 2
        inverse_size = self.variance(deviations) / total**2 / case_variance
        size = (differing + caution) / max(differing * inverse_size + caution / worst_size, _NO_VARIANCE)
        if self.patients and size > worst_size:
            discount = (Z / critical_value(self.patients - 1)) ** 2
            return max(worst_size, size * discount)
        return size
