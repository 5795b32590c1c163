"""How much a share is flattered by the cases that its rule was chosen in, from a bootstrap's in-bag and out-of-bag."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..counts.matrix import ALL_CASES, Matrix
from ..counts.reweighting import share_at, shares_at
from ..measures.definitions import SHARES, headline_measures

_EFRONS_WEIGHT = 0.632  # the cases that are left out lie further from a resample than new cases do from the sample


@dataclass(frozen=True)
class Optimism:
    """A measure's `apparent` value in all the cases, and its means in the resamples and in what each left out.

    `expected` is the forecast for new patients. In `undefined` resamples, the cases left out gave it no value.
    """

    apparent: float | None
    in_bag: float | None
    out_of_bag: float | None
    undefined: int
    expected: float | None


def optimism_of_shares(
    apparent: Matrix, in_bag: list[Matrix], out_of_bag: list[Matrix], prevalence: float | None, has_middle: bool
) -> dict[str, Optimism]:
    """The main shares' optimism, from the matrices of all the cases, of each resample, and of what each left out."""
    keys = [*headline_measures(has_middle), "ppv", "npv", "accuracy"]
    if has_middle:
        keys.append("reportable")
    in_bag_cells = _stacked(in_bag)
    out_of_bag_cells = _stacked(out_of_bag)
    optimisms = {}
    for key in keys:
        measure = SHARES[key]
        in_bag_mean = _mean_where_defined(shares_at(in_bag_cells, measure.part, measure.whole, prevalence))
        out_of_bag_shares = shares_at(out_of_bag_cells, measure.part, measure.whole, prevalence)
        out_of_bag_mean = _mean_where_defined(out_of_bag_shares)
        share = share_at(apparent, measure.part, measure.whole, prevalence)
        optimisms[key] = Optimism(
            apparent=share,
            in_bag=in_bag_mean,
            out_of_bag=out_of_bag_mean,
            undefined=int(np.isnan(out_of_bag_shares).sum()),
            expected=less_optimism(share, in_bag_mean, out_of_bag_mean),
        )
    return optimisms


def less_optimism(share: float | None, in_bag: float | None, out_of_bag: float | None) -> float | None:
    """The share to expect of one rule in new cases: its share in these, less the optimism that resamples show.

    The mean out of bag will not do by itself. It is that of the resamples' rules, which can lie far from this one.

    >>> round(less_optimism(0.78, in_bag=0.58, out_of_bag=0.48), 4)
    0.7168
    """
    if share is None or in_bag is None or out_of_bag is None:
        return None
    return min(1.0, max(0.0, share - _EFRONS_WEIGHT * (in_bag - out_of_bag)))


def _stacked(matrices: list[Matrix]) -> Matrix:
    """One matrix whose cells are arrays, with an entry for each of these matrices."""
    cells = {cell: np.array([getattr(matrix, cell) for matrix in matrices], float) for cell in ALL_CASES}
    return Matrix(**cells)


def _mean_where_defined(values: Floats) -> float | None:
    defined = values[~np.isnan(values)]
    return float(defined.mean()) if len(defined) else None
