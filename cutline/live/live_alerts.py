"""Sums of alerts at each of a slider's stops, which `static/alert_sums.js` looks up."""

from collections.abc import Sequence

import numpy as np

from cutline import metrics as m
from cutline.document.chart_style import Figure
from cutline.document.live_cells import AlertSum
from cutline.study import Study

from .live_scores import compact


def alert_tables(study: Study, sums: Sequence[AlertSum], stops: m.Floats, edges: Sequence[float]) -> list[Figure]:
    """A table for the oriented `stops`, whose columns are kept, and one for any of a rule's `edges` between those."""
    between = np.setdiff1d(study.counts.sign * np.array(edges) + 0.0, stops)
    return [_table(study, sums, values) for values in (stops, between) if len(values)]


def _table(study: Study, sums: Sequence[AlertSum], values: m.Floats) -> Figure:
    """For each value, its `rows` in the columns: where a score that equals it is positive, and where that is not."""
    assert study.alerts
    scores = np.r_[study.alerts.timed.timelines.distinct_scores, np.inf]
    first_positive = np.array([scores.searchsorted(values, side) for side in ("left", "right")])
    places, rows = np.unique(first_positive, return_inverse=True)
    cutoffs = scores[places]

    def column(one: AlertSum) -> m.Floats | m.Ints:
        return study.cache.alert_sums.get((one, cutoffs.tobytes()), lambda: compact(one.along(cutoffs)))

    return {"values": values, "rows": rows.reshape(2, -1), "columns": list(map(column, sums))}
