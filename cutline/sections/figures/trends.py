"""The frame of a trend. Its lines and intervals are marks, which follow a drag."""

import math
from collections.abc import Sequence

from .style import Figure, axis, figure, points, share_axis


def stacked(periods: Sequence[str], titles: Sequence[str], tops: Sequence[float]) -> Figure:
    """Two panels of shares, one over the other, on one axis of time."""
    ticks = range(0, len(periods), math.ceil(len(periods) / 8))
    labels = [periods[tick].replace(" ", "<br>") for tick in ticks]
    x = axis("", range=[-0.5, len(periods) - 0.5], tickvals=list(ticks), ticktext=labels, tickangle=0, anchor="y2")
    upper, lower = (
        share_axis(title, domain=domain, range=[-0.04 * top, 1.04 * top], dtick=top / 2, tickformat=".2~%")
        for title, top, domain in zip(titles, tops, ([0.55, 1], [0, 0.45]), strict=True)
    )
    empty = [points([None], [None], "", "", yaxis=name) for name in ("y", "y2")]  # Plotly hides an axis with no trace
    return figure(empty, x | {"showgrid": False}, upper, legend=False, yaxis2=lower)
