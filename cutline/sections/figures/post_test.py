"""The frames of the post-test view. What is drawn on them is marks, which follow a drag."""

import math

from cutline.words import exact

from .style import MUTED, Figure, axis, figure, line

_PERCENTS = (0.1, 1, 5, 20, 50, 80, 95, 99, 99.9)
_RATIOS = (0.001, 0.01, 0.1, 1, 10, 100, 1000)


def nomogram() -> Figure:
    """Fagan's. On one logarithmic axis, the left scale is 1 / odds, the middle √ratio and the right the odds."""

    def scale(x: float, heights: list[float], labels: list[str], side: str) -> Figure:
        marker = {"symbol": "line-ew-open", "size": 7, "color": MUTED}
        labelled = {"mode": "lines+markers+text", "text": labels, "textposition": f"middle {side}", "marker": marker}
        return line([x] * len(heights), heights, "", MUTED, width=1.5, showlegend=False, hoverinfo="skip") | labelled

    odds, percents = [each / (100 - each) for each in _PERCENTS], [f"{exact(each)}%" for each in _PERCENTS]
    scales = [
        scale(0, [1 / each for each in odds], percents, "left"),
        scale(1, list(map(math.sqrt, _RATIOS)), [f" ×{exact(ratio)}" for ratio in _RATIOS], "right"),
        scale(2, odds, percents, "right"),
    ]
    titles = {"tickvals": [0, 1, 2], "ticktext": ["Before the test", "Likelihood ratio", "After it"], "tickangle": 0}
    x = axis("", range=[-0.45, 2.45], showgrid=False, showline=False, **titles)
    drawn = figure(scales, x, axis("", type="log", range=[-3.2, 3.2], visible=False))
    drawn["layout"]["margin"] |= {"l": 4, "r": 4, "b": 24}
    return drawn


def crowd(columns: int, rows: int) -> Figure:
    """Room for icons of people."""
    drawn = figure([], axis("", range=[0, columns], visible=False), axis("", range=[rows, 0], visible=False))
    drawn["layout"]["margin"] |= {"l": 4, "r": 4, "t": 66, "b": 4}
    return drawn
