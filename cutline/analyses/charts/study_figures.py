"""A study's bins and curves, without its rule. The live view, the report and a notebook share them."""

from cutline import metrics as m
from cutline.analyses.performance.best_balance import best_balance
from cutline.document.chart_style import Figure, is_for_print, text
from cutline.study import Study

from .backdrops import backdrop_curves, bins_of, frame_counts
from .curve_figures import Ramp, best_balance_ring, coloured_curve, curve_points, landmarks, overlaid_curves
from .printed_figures import name_with_area, printed_comparison

_RING_SIZE = 23
_LAST_NAMED_RIGHT = 0.6  # the false-positive rate past which a name on the right could run off the figure


def default_bins(study: Study, counts: m.Counts) -> m.Histogram:
    """The bins that a histogram of these counts begins with, which are logarithmic for a skewed score."""
    return bins_of(study, counts, study.cached(m.is_skewed, frame_counts(study, counts)))


def score_curve(study: Study, pr: bool) -> Figure:
    """The score's ROC curve or, with `pr`, its precision-recall curve, coloured by cutoff."""
    counts = study.counts
    ramp = Ramp(default_bins(study, counts))
    marked = [] if study.backdrop else study.cached(landmarks, study.vocabulary, counts)  # its key takes their room
    chart = coloured_curve(study.vocabulary, counts, study.names, ramp, marked, pr, study.analysis.prevalence)
    chart["data"][1:1] = backdrop_curves(study, pr)
    best = best_balance(study)
    if best and not pr:
        chart["data"].append(_named_ring(study, best))
    return chart


def _named_ring(study: Study, best: m.Thresholds) -> Figure:
    """The ring at Youden's cutoff. Its name is below it and to the right, or else level with it on the left.

    A ROC curve runs through neither place.
    """
    ring = best_balance_ring(study.counts, best, "Best balance", _RING_SIZE)
    ring |= {"hovertext": text(study.names.rule(best), 90), "hoverinfo": "text", "showlegend": False}
    position = "middle left" if ring["x"][0] > _LAST_NAMED_RIGHT else "bottom right"
    return ring | {"mode": "markers+text", "text": ["Best balance"], "textposition": position, "meta": "best"}


def compared_curves(study: Study, pr: bool, legend: bool = True) -> Figure:
    """The curves of the compared scores, in the cases that have them all."""
    if is_for_print():
        return printed_comparison(study, pr)
    compared_cases, paired = study.paired()
    curves = [
        (study.name_of(column), curve_points(counts, pr))
        for column, counts in zip(study.analysis.compared, paired.counts, strict=True)
    ]
    chart = overlaid_curves(study.vocabulary, curves, [paired.counts[0].prevalence], pr, legend)
    _chance, *lines = chart["data"]
    for trace, cases, counts in zip(lines, compared_cases, paired.counts, strict=True):
        trace["meta"] = {"printed": name_with_area(study, counts, cases.names, pr)}  # for `static/print_layout.js`
    return chart
