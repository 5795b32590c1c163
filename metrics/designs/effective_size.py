"""The effective size of a weighted mean: how many plain cases would make it as sure as it is."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Amounts, Floats
from ..measures.estimate import Z, critical_value

CAUTION = 3.0  # where no patient differs from the rest, the worst case weighs as much as this many who do
ENOUGH = 10.0  # patients who differ; with so many, their variance is taken as it is
UNSEEN = 0.65  # the share of one more case of the heaviest kind that is allowed for
_ONE_SIDED_Z = 1.645


@dataclass(frozen=True, eq=False, repr=False)
class WeightedMean:
    """The mean of some `values`, one for each row or for each cell, with their `weights`.

    `squares(x)` sums, over the independent units, the square of each unit's weighted sum of x. `variance(x)` is that of
    the whole weighted sum of x. `cases` were seen, and `usual` is the weighted mean of their weights. Where patients
    repeat, there are so many `patients`.
    """

    values: Amounts
    weights: Amounts
    squares: Callable[[Floats], float]
    variance: Callable[[Floats], float]
    cases: float
    usual: float
    patients: int | None

    def effective_size(self, unseen_values: Amounts, unseen_weights: Floats) -> float:
        """The number of plain cases that would give the mean's variance, and never more than the cases seen.

        The cases that matter are often the heavy ones that were not drawn. So the size is cut until a one-sided bound
        allows for the shift and the variance of one more case (compare Fay and Feuer 1997). That is the worst of the
        `unseen_values`, by what its weight exceeds an ordinary one. Equal weights add nothing.
        """
        total = float(self.weights.sum())
        if not total:
            return 0.0
        mean = float(np.einsum("i,i", self.weights, self.values, dtype=float)) / total
        deviations = (self.values - mean) * (self.weights > 0)
        spread = float(np.einsum("i,i,i", self.weights, deviations, deviations)) / total
        size = min(self._seen_size(total, deviations, spread), self.cases)

        ordinary = total / size
        if self.patients:  # a heavy patient brings rows as an ordinary one does
            unseen_weights = unseen_weights * max(1.0, ordinary / self.usual)
        pulls = (unseen_weights - ordinary * (1 + 1e-9)) * np.abs(unseen_values - mean)
        worst = int(pulls.argmax())
        if pulls[worst] <= 0:
            return size
        shift = UNSEEN * float(pulls[worst]) / total
        error = shift / _ONE_SIDED_Z + math.sqrt(spread / size + shift**2)
        return max(spread / error**2, total / float(unseen_weights[worst]))

    def _seen_size(self, total: float, deviations: Floats, spread: float) -> float:
        """Where few patients differ from the rest, their variance can be small by luck. The size then leans to the
        worst case, that a patient's rows always agree. What is gained over that case is discounted for the variance's
        degrees of freedom (Korn and Graubard).
        """
        worst = total**2 / self.squares(np.asarray(self.weights > 0, float))
        if spread < 1e-24:
            return worst
        differing = (spread * total) ** 2 / self.squares(deviations**2)
        caution = CAUTION * max(0.0, 1 - differing / ENOUGH) ** 2
        seen = self.variance(deviations) / total**2 / spread
        size = (differing + caution) / max(differing * seen + caution / worst, 1e-24)
        if self.patients and size > worst:
            return max(worst, size * (Z / critical_value(self.patients - 1)) ** 2)
        return size
