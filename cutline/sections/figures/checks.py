"""Figures for checking a score: subgroups, calibration, net benefit and the further views."""

from collections.abc import Sequence

import numpy as np

from cutline import metrics as m
from cutline.words import Names, counted, label, percent

from .curves import PR_AXES, ROC_AXES
from .overlap import score_axis
from .style import (
    ACCENT,
    DASHES,
    EVENT,
    MUTED,
    NON_EVENT,
    SERIES,
    Figure,
    axis,
    figure,
    is_for_print,
    line,
    lines_of,
    points,
    reference,
    ribbon,
    share_axis,
    square_in_print,
    text,
    upright,
)

_FOREST_LINE, _MOST_WRAPPED = 52, 36  # letters and rows


def whiskers(estimates: Sequence[m.Estimate]) -> Figure:
    above = [None if e.value is None or e.high is None else e.high - e.value for e in estimates]
    below = [None if e.value is None or e.low is None else e.value - e.low for e in estimates]
    return {"symmetric": False, "array": above, "arrayminus": below, "thickness": 1.5, "width": 0}


def _wraps(labels: Sequence[str]) -> bool:
    """Many rows keep to one line each, so that a printed report has them on one page."""
    return len(labels) <= _MOST_WRAPPED and max(map(len, labels)) > _FOREST_LINE


def forest_height(labels: Sequence[str]) -> int:
    return 70 + max(34 if _wraps(labels) else 20, min(32, 230 // len(labels))) * len(labels)


def forest(labels: Sequence[str], keys: Sequence[str], areas: Sequence[m.Estimate]) -> Figure:
    """A panel for each measure, which is left to the marks, and one for the areas. The first line is the whole."""
    places, panels = list(range(len(labels))), (*keys, "auc")
    names = [lines_of(name, _FOREST_LINE) if _wraps(labels) else text(name, 90) for name in labels]
    y = axis("", tickvals=places, ticktext=names, range=[len(labels) - 0.5, -0.5])
    drawn = figure([], {}, y | {"showline": False}, legend=False)
    drawn["layout"]["margin"] |= {
        "t": 48,
        "b": 8,
        "l": 16 + 6.4 * max(len(line) for name in names for line in name.split("<br>")),
    }
    for panel, key in enumerate(panels):
        domain = [panel / len(panels) + 0.02, (panel + 1) / len(panels) - 0.02]
        ticks = ["0", "0.5", "1"] if key == "auc" else ["0", "50%", "100"]
        drawn["layout"][f"xaxis{panel + 1 if panel else ''}"] = share_axis(
            label(key), domain=domain, tickvals=[0, 0.5, 1], ticktext=ticks, side="top"
        )
    last = f"x{len(panels)}"
    options = {"error_x": whiskers(areas), "xaxis": last, "hovertemplate": "%{x:.3f}"}
    drawn["data"].append(points([area.value for area in areas], places, "AUC", ACCENT, "square", 8, **options))
    drawn["layout"]["shapes"] = [upright(areas[0].value or 0) | {"xref": last}]
    return drawn


def calibration(curve: m.CalibrationCurve) -> Figure:
    """Bars at the foot show where cases lie."""
    predicted, observed = zip(*curve.bins, strict=True)
    (edges, sizes), smooth = curve.spread, curve.smooth
    right = min(1.0, 1.05 * edges[-1])
    top = min(1.0, 1.05 * max(edges[-1], *(e.high or 0 for e in observed), *(smooth.observed if smooth else ())))
    hover = "predicted %{x:.1%}, observed %{y:.1%}"
    bars = {"type": "bar", "name": "Cases", "x": edges[:-1], "offset": 0, "width": edges[1], "base": -0.12 * top}
    bars |= {
        "y": 0.1 * top * np.where(sizes > 0, np.maximum(sizes / sizes.max(), 0.08), 0),
        "marker": {"color": MUTED},
        "hoverinfo": "text",
    }
    bars["hovertext"] = [
        f"{counted(round(size), 'case')} from {percent(edge)}" for edge, size in zip(edges, sizes, strict=False)
    ]
    traces = [reference([0, 1], [0, 1], "Perfect", showlegend=True), bars | {"showlegend": False}]
    if smooth:
        traces += [
            ribbon(smooth.predicted, smooth.low, smooth.high, "", ACCENT) | {"showlegend": False},
            line(smooth.predicted, smooth.observed, "Smooth curve, 95% limits", ACCENT, hovertemplate=hover),
        ]
    values = [e.value for e in observed]
    traces.append(
        points(predicted, values, "Bins, 95% intervals", EVENT, error_y=whiskers(observed), hovertemplate=hover)
    )

    def risk_axis(title: str, end: float, room: float) -> Figure:
        ticks = m.multiples(m.round_step(end / 6), 0, end)
        return axis(title, range=[-room * end, 1.02 * end], tickvals=ticks, tickformat=".2~%")

    x, y = risk_axis("Predicted risk", right, 0.02), risk_axis("Observed share of events", top, 0.12)
    return square_in_print(figure(traces, x, y))


def decision(
    risks: m.Floats,
    treat_all: Sequence[float],
    others: Sequence[tuple[str, m.Floats, m.Floats, bool]],
    heights: tuple[float, float],
) -> Figure:
    """`others` each have a name, points, and whether they are a fixed rule. The current rule is left to marks."""
    colours = [colour for colour in SERIES if colour not in (EVENT, NON_EVENT)]
    hover = "at %{x:.1%}: %{y:.4f}"
    traces = [
        line([0, 1], [0, 0], "Treat no one", MUTED, "dot", 2),
        line(risks, treat_all, "Treat everyone", MUTED, "solid", 1.5, hovertemplate=hover),
    ]
    for place, (name, x, y, fixed) in enumerate(others):
        dash = DASHES[1 + place % 5] if fixed or place else "solid"
        traces.append(line(x, y, text(name, 44), colours[place % len(colours)], dash, 2, hovertemplate=hover))
    x_axis = axis("Risk at which you would act", range=[0, risks[-1]], tickformat=".2~%")
    drawn = figure(traces, x_axis, axis("Net benefit", range=list(heights)))
    drawn["layout"]["legend"] |= {"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top"}
    drawn["layout"]["margin"] |= {
        "t": 8,
        "r": 80 + 6.6 * max(20, *(min(44, len(name)) for name, *_ in others), 0),
        "autoexpand": False,
    }
    return drawn


def along_cutoff(counts: m.Counts, bins: m.Histogram, names: Names) -> Figure:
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


def cost(xs: m.Floats, costs: m.Floats) -> Figure:
    traces = [
        reference([0, 0.5, 1], [0, 0.5, 0], "Call all or none", showlegend=True),
        line(xs, costs, "Best cutoff", ACCENT, hovertemplate="%{x:.1%}: %{y:.3f}"),
    ]
    return figure(traces, share_axis("Share of the stakes that lies with the events"), axis("Normalised expected cost"))


def concentrated(roc: m.Curve) -> Figure:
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
