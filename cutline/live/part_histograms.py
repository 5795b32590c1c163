"""The histograms of a nested rule: its groups' on one scale, and the frame of its second test's.

None has a legend, since one key serves them all.
"""

from dataclasses import replace

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.document.chart_style import Figure

from .live_scores import bar_figures

_TOP_MARGIN = 4  # pixels
_FRAME_AXIS = {"range": [-1.12, 1.04], "tickvals": [-1, -0.5, 0, 0.5, 1], "ticktext": ["", "", "0", "", ""]}


def histograms_on_one_scale(cases: Cases, groups: list[m.Counts], log: bool) -> list[Figure]:
    """Each group's bins and figures, on the same two axes.

    A share is of the class among all the cases, so that a patient is as tall in one group as in another.
    """
    group_bins = [m.histogram(cases.counts, log, counts) for counts in groups]
    tallest = replace(
        group_bins[0],
        events=np.max([bins.events for bins in group_bins], axis=0),
        non_events=np.max([bins.non_events for bins in group_bins], axis=0),
    )
    height_axes = [figure["layout"]["yaxis"] for figure in _figures(cases, tallest)]

    histograms = []
    for bins in group_bins:
        figures = _figures(cases, bins)
        for figure, height_axis in zip(figures, height_axes, strict=True):
            figure["layout"]["yaxis"] = height_axis
        histograms.append(vars(bins) | {"figures": {"mirrored": figures}})
    return histograms


def empty_histogram(cases: Cases, bins: m.Histogram) -> Figure:
    """Bins with figures that have no bars, and heights from -1 to 1. `static/tested_bars.js` fills and numbers them."""
    figures = _figures(cases, bins)
    for figure in figures:
        figure["data"] = []
        figure["layout"]["yaxis"] |= _FRAME_AXIS
    return vars(bins) | {"figures": {"mirrored": figures}}


def _figures(cases: Cases, bins: m.Histogram) -> list[Figure]:
    """A figure of counts and then one of shares, with no legend."""
    figures = bar_figures(cases.counts, bins, cases.names, "mirrored")
    for figure in figures:
        figure["layout"]["showlegend"] = False
        figure["layout"]["margin"]["t"] = _TOP_MARGIN
    return figures


def bins_of(scores: m.Floats, bins: m.Histogram) -> m.Ints:
    """The place of each score's bin. One beyond either end is in the bin at that end."""
    return np.maximum(bins.left.searchsorted(scores, "right") - 1, 0)
