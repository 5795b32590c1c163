"""Curves and measures that stay out of the way until they are asked for."""

from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts.curve_figures import PR_AXES, ROC_AXES
from cutline.analyses.charts.overlap_figure import score_axis
from cutline.analyses.charts.printed_figures import with_area
from cutline.analyses.charts.study_figures import default_bins
from cutline.analyses.performance.performance_numbers import Performance, performance, resampled
from cutline.analyses.performance.performance_views import AREA_NAMES, HEADER
from cutline.document.blocks import Block, Chart, Grid, Hint, Note, Row
from cutline.document.chart_style import (
    ACCENT,
    DASHES,
    MUTED,
    SERIES,
    Figure,
    axis,
    figure,
    is_for_print,
    line,
    reference,
    ribbon,
    share_axis,
    square_in_print,
    text,
)
from cutline.document.live_cells import follow, rule_marks
from cutline.document.table_cells import in_parts, number
from cutline.document.view import view
from cutline.study import Study
from cutline.words import Names, label, percent, three


@dataclass(frozen=True)
class OtherCurves:
    cost_curve: dict[str, m.Floats]
    concentrated_auc: float


def other_curves(study: Study) -> OtherCurves:
    xs, costs = study.recall(m.cost_curve, study.counts)
    return OtherCurves({"x": xs, "cost": costs}, study.recall(m.concentrated_auc, study.counts))


_PLACING = {"part": "further", "page": "further", "on_request": True}


@view(
    "along_cutoff",
    "Along the cutoff",
    "How does each measure change with the cutoff?",
    performance,
    at_rule=True,
    alone=True,
    **_PLACING,
)
def along_cutoff_view(study: Study, _: Performance) -> list[Block]:
    def draw() -> Figure:
        return along_cutoff_figure(study.counts, default_bins(study, study.counts), study.names)

    shares = (follow(study, m.MEASURES[key]) for key in ("sensitivity", "specificity"))
    found, cleared = (number(each.now.value).following(each) for each in shares)
    return [
        Note(["At this rule, sensitivity is ", found, " and specificity is ", cleared, "."], "lead"),
        [Chart("Measures", draw, 290, [rule_marks(study, MUTED)])],
        Note("The dashed upright is the current rule."),
        Hint("Click a name in the legend to show or hide its line."),
    ]


@view(
    "cost_curve",
    "Cost curve",
    "How low can the expected cost go, for any prevalence and costs?",
    other_curves,
    key="further",
    alone=True,
    **_PLACING,
)
def cost_curve_view(study: Study, found: OtherCurves) -> list[Block]:
    note = Note(
        "The events' share of the stakes is prevalence × the cost of a miss, over that plus (1 − prevalence) × the "
        f"cost of a false alarm. With equal costs it is the prevalence, here {percent(study.counts.prevalence)}."
    )
    counts = study.counts
    wrong = (counts.events_below + counts.fp).min() / counts.total
    lead = (
        f"If a miss costs as much as a false alarm, the best cutoff gets {percent(wrong)} "
        f"of these cases wrong, against {percent(min(counts.prevalence, 1 - counts.prevalence))} with no test."
    )
    return [
        Note(lead, "lead"),
        [Chart("Cost curve", lambda: cost_curve_figure(*found.cost_curve.values()), 290)],
        note,
    ]


@view(
    "concentrated_roc",
    "Concentrated ROC",
    "How good is the score where false alarms must be rare?",
    other_curves,
    alone=True,
    **_PLACING,
)
def concentrated_roc_view(study: Study, found: OtherCurves) -> list[Block]:
    lead = f"The concentrated area is {three(found.concentrated_auc)}; chance gives {three(m.CHANCE_CONCENTRATED_AUC)}."
    title = f"Concentrated ROC, magnification {m.MAGNIFICATION:g}"
    return [Note(lead, "lead"), [Chart(title, lambda: concentrated_roc_figure(m.roc_curve(study.counts)), 290)]]


@view(
    "other_measures",
    "Intervals and other measures",
    "How sure are the curves, their areas, kappa and the other measures whose intervals take resampling?",
    performance,
    **_PLACING | {"part": "intervals"},
    settings=("bootstrap",),
    at_rule=True,
    methods=lambda _: ["The intervals of the precision-recall areas, kappa, F1, MCC and G-mean come from resampling."],
)
def other_measures_view(study: Study, found: Performance) -> list[Block]:
    alone = f", of {study.names.score} alone" * bool(study.rule.columns)
    named = {name: found.curve[key] for key, name in AREA_NAMES.items() if not key.startswith("auc")}
    named |= {words.label(key): found.measures[key] for key in ("kappa", "f1", "mcc", "g_mean")}
    if study.rule.columns:
        named = {name + alone * (name in AREA_NAMES.values()): at for name, at in named.items()}
    elif study.rule.has_middle:
        named[f"AUC {words.vocabulary(study.rule).among_answers}"] = found.measures["auc"]
    elif study.cases.risk_scale:
        named["Net benefit"] = found.measures["net_benefit"]
    grid = Grid("Further measures", HEADER[:3], [Row([name, *in_parts(each)]) for name, each in named.items()])
    kappa = words.with_interval(found.measures["kappa"], three)
    lead = Note(f"The calls agree with the outcome by a kappa of {kappa}, where 0 is chance and 1 is perfect.", "lead")
    if not found.bootstrap:
        return [lead, grid]
    counts, bands = study.counts, resampled(study)

    def banded(pr: bool) -> Figure:
        curve, band = (m.pr_curve(counts), bands.pr) if pr else (m.roc_curve(counts), bands.roc)
        return with_pointwise_band(curve, band, pr, with_area(study, counts, study.names, pr))

    roc, pr = (
        Chart("ROC" + alone, lambda: banded(False), 260),
        Chart("Precision-recall" + alone, lambda: banded(True), 260),
    )
    note = f"{found.bootstrap.resamples:,} resamples, seed {found.bootstrap.seed}."
    return [lead, [roc, pr, grid], Note(f"{note} Each band holds point by point, not for the whole curve.")]


def along_cutoff_figure(counts: m.Counts, bins: m.Histogram, names: Names) -> Figure:
    cutoffs, values = m.along_cutoff(
        counts, ("sensitivity", "specificity", "ppv", "npv", "accuracy", "f1", "kappa", "mcc", "g_mean")
    )
    traces = [
        line(cutoffs, series, label(key), SERIES[place % 6], DASHES[place // 2], 2, hovertemplate="%{x}: %{y:.3f}")
        for place, (key, series) in enumerate(values.items())
    ]
    for place, trace in enumerate(traces):
        trace["line"]["shape"], trace["visible"] = "vh", place < 4 or "legendonly"
    x = score_axis(bins, names, text(names.axis("Cutoff"), 90))
    drawn = figure(traces, x, axis("Value", range=[-0.1, 1.03]))
    drawn["layout"]["legend"] |= {"itemclick": "toggle"}
    return drawn


def cost_curve_figure(xs: m.Floats, costs: m.Floats) -> Figure:
    traces = [
        reference([0, 0.5, 1], [0, 0.5, 0], "Call all or none", showlegend=True),
        line(xs, costs, "Best cutoff", ACCENT, hovertemplate="%{x:.1%}: %{y:.3f}"),
    ]
    return figure(traces, share_axis("Share of the stakes that lies with the events"), axis("Normalised expected cost"))


def concentrated_roc_figure(roc: m.Curve) -> Figure:
    """A straight piece of the ROC curve bends here, so points are added along it."""
    places = np.union1d(np.arange(len(roc.x)), np.linspace(0, len(roc.x) - 1, 400))
    fpr, sensitivity = (np.interp(places, np.arange(len(roc.x)), values) for values in (roc.x, roc.y))
    grid, ticks = np.linspace(0, 1, 101), np.array([0, 0.02, 0.05, 0.1, 0.2, 0.3, 1])
    traces = [
        reference(m.concentrate(grid), grid, showlegend=True),
        line(m.concentrate(fpr), sensitivity, "Score", ACCENT, hoverinfo="skip"),
    ]
    x = axis(
        "False-positive rate, magnified", tickvals=m.concentrate(ticks), ticktext=[f"{tick:.0%}" for tick in ticks]
    )
    return square_in_print(figure(traces, x, share_axis("Sensitivity")))


def with_pointwise_band(curve: m.Curve, bounds: m.Floats, pr: bool, name: str) -> Figure:
    traces = [
        ribbon(m.GRID, bounds[0], bounds[1], "Pointwise 95% band", ACCENT),
        line(curve.x, curve.y, name if is_for_print() else "Observed", ACCENT, hovertemplate="%{x:.1%}, %{y:.1%}"),
    ]
    x, y = PR_AXES if pr else ROC_AXES
    return square_in_print(figure(traces, share_axis(x), share_axis(y)))
