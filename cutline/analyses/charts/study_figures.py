"""A study's own histogram and curves, without its rule. The live view, the report and a notebook share them."""

from cutline import metrics as m
from cutline.document.chart_style import Figure, is_for_print
from cutline.study import Study

from . import curve_figures, printed_figures


def default_bins(study: Study, counts: m.Counts) -> m.Histogram:
    return study.recall(m.histogram, counts, study.recall(m.is_skewed, counts))


def one_curve(study: Study, pr: bool) -> Figure:
    counts = study.counts
    ramp, marks = curve_figures.Ramp(default_bins(study, counts)), study.recall(curve_figures.landmarks, counts)
    return curve_figures.curve(counts, study.names, ramp, marks, pr, study.analysis.prevalence)


def compared_curves(study: Study, pr: bool, legend: bool = True) -> Figure:
    if is_for_print():
        return printed_figures.compared_curves(study, pr)
    counts = study.paired()[1].counts
    named = zip(
        map(study.name_of, study.analysis.compared), map(m.pr_curve if pr else m.roc_curve, counts), strict=True
    )
    drawn = curve_figures.overlaid(list(named), [counts[0].prevalence], pr, legend)
    for trace, cases, own in zip(drawn["data"][1:], study.paired()[0], counts, strict=True):
        trace["meta"] = {"printed": printed_figures.with_area(study, own, cases.names, pr)}  # for `static/paper.js`
    return drawn
