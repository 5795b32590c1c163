"""Bootstrap intervals for what has no closed form, at a fixed rule."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..calibration.benefit import net_benefit
from ..counting.counts import Counts
from ..counting.rule import Rule
from ..designs.resampling import Bootstrap, cell_sizes, from_cells, percentile_interval
from .areas import pr_areas, reportable_auc
from .definitions import MEASURES, Formula
from .estimate import Estimate

GRID = np.linspace(0, 1, 101)


@dataclass(frozen=True, eq=False)
class Intervals:
    """`roc` holds the low and high sensitivity at each false-positive rate of GRID; `pr` the precision at each
    recall. Both are pointwise.
    """

    estimates: dict[str, Estimate]
    roc: Floats
    pr: Floats


def without_closed_form(counts: Counts, rule: Rule, risk_scale: float | None) -> dict[str, Estimate]:
    matrix = counts.matrix(rule)
    return {
        **pr_areas(counts),
        **{key: measure(matrix) for key, measure in MEASURES.items() if isinstance(measure, Formula)},
        **({"auc": reportable_auc(counts, rule)} if rule.is_band else {}),
        **({"net_benefit": net_benefit(counts, rule, risk_scale)} if risk_scale and not rule.is_band else {}),
    }


def _on_grid(counts: Counts) -> tuple[Floats, Floats]:
    tp, fp = counts.tp[::-1], counts.fp[::-1]
    found = np.maximum(GRID * counts.events, 1e-9)
    after = tp.searchsorted(found)
    false = fp[after - 1] + (fp[after] - fp[after - 1]) * (found - tp[after - 1]) / (tp[after] - tp[after - 1])
    return np.interp(GRID * counts.non_events, fp, tp) / counts.events, found / (found + false)


def bootstrap_intervals(counts: Counts, rule: Rule, bootstrap: Bootstrap, risk_scale: float | None = None) -> Intervals:
    values, curves = [], []
    for drawn in bootstrap.draws(cell_sizes(counts)):
        resample = from_cells(counts, drawn)
        values.append({key: found.value for key, found in without_closed_form(resample, rule, risk_scale).items()})
        if resample.has_both_classes:
            curves.append(_on_grid(resample))
    estimates = {}
    for key, seen in without_closed_form(counts, rule, risk_scale).items():
        interval = percentile_interval(seen.value, [resampled[key] for resampled in values])
        if interval.low is not None and interval.low == interval.high:
            interval = Estimate(seen.value, note="no interval, since the resamples all agree")
        estimates[key] = replace(interval, note=seen.note or interval.note)
    bounds = np.quantile(curves, [0.025, 0.975], axis=0)
    return Intervals(estimates, bounds[:, 0], bounds[:, 1])
