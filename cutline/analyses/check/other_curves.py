"""The cost curve and the concentrated ROC curve, which redraw a score's ROC curve for particular questions."""

from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline.document.blocks import Block, Chart, Note
from cutline.document.chart_style import ACCENT, Figure, axis, figure, line, reference, share_axis, square_in_print
from cutline.document.view import view
from cutline.study import Study
from cutline.words import AGAINST_TRUTH, percent, three

_CHART_HEIGHT = 290
_MAGNIFIED_TICKS = np.array([0, 0.02, 0.05, 0.1, 0.2, 0.3, 1])
_ADDED_POINTS = 400


@dataclass(frozen=True)
class OtherCurves:
    """The points of the cost curve, as "x" and "cost", and the area under the concentrated ROC curve."""

    cost_curve: dict[str, m.Floats]
    concentrated_auc: float


def other_curves(study: Study) -> OtherCurves:
    """The cost curve and the concentrated area of the study's score."""
    stakes, costs = study.cached(m.cost_curve, study.counts)
    return OtherCurves({"x": stakes, "cost": costs}, study.cached(m.concentrated_auc, study.counts))


@view(
    "cost_curve",
    "Cost curve",
    "How low can the expected cost go, for any prevalence and costs?",
    other_curves,
    key="further",
    part="further",
    page="check",
    tab="MORE_CURVES",
    on_request=True,
    alone=True,
    rests_on="cost",
)
def cost_curve_view(study: Study, result: OtherCurves) -> list[Block]:
    """The fewest errors that any cutoff makes, and the cost curve."""
    counts = study.counts
    errors_by_cut = counts.events_below + counts.fp
    wrong_with_no_test = min(counts.prevalence, 1 - counts.prevalence)
    lead = (
        f"If a miss costs as much as a false alarm, the best cutoff gets {percent(errors_by_cut.min() / counts.total)} "
        f"of these cases wrong, against {percent(wrong_with_no_test)} with no test."
    )
    note = (
        "Further to the right, the event is more common or a miss costs more. The axis is prevalence × the cost of a "
        "miss, divided by that plus (1 − prevalence) × the cost of a false alarm. With equal costs it is simply the "
        f"prevalence, here {percent(counts.prevalence)}."
    )
    chart = Chart(
        "The lowest expected cost",
        lambda: _cost_figure(result.cost_curve["x"], result.cost_curve["cost"]),
        _CHART_HEIGHT,
    )
    return [Note(lead, "lead"), [chart], Note(note)]


def _cost_figure(stakes: m.Floats, costs: m.Floats) -> Figure:
    traces = [
        reference([0, 0.5, 1], [0, 0.5, 0], "No test", showlegend=True),
        line(stakes, costs, "Best cutoff", ACCENT, hovertemplate="%{x:.1%}: %{y:.3f}"),
    ]
    return figure(traces, share_axis("Prevalence, weighted by the costs"), axis("Normalised expected cost"))


@view(
    "concentrated_roc",
    "Concentrated ROC",
    "How good is the score where false alarms must be rare?",
    other_curves,
    part="further",
    page="check",
    tab="MORE_CURVES",
    on_request=True,
    alone=True,
    rests_on="cost",
)
def concentrated_roc_view(study: Study, result: OtherCurves) -> list[Block]:
    """The concentrated area against chance, and its curve."""
    lead = (
        "With the ROC curve magnified where false alarms are rare, the area under it is "
        f"{three(result.concentrated_auc)}. A useless score would give {three(m.CHANCE_CONCENTRATED_AUC)}."
    )
    title = f"Concentrated ROC, magnification {m.MAGNIFICATION:g}"
    return [Note(lead, "lead"), [Chart(title, lambda: _concentrated_figure(m.roc_curve(study.counts)), _CHART_HEIGHT)]]


def _concentrated_figure(roc: m.Curve) -> Figure:
    # A straight piece of the ROC curve bends here, so points are added along it.
    corners = np.arange(len(roc.x))
    places = np.union1d(corners, np.linspace(0, corners[-1], _ADDED_POINTS))
    false_positive_rates = np.interp(places, corners, roc.x)
    sensitivities = np.interp(places, corners, roc.y)
    diagonal = np.linspace(0, 1, 101)
    traces = [
        reference(m.concentrate(diagonal), diagonal, showlegend=True),
        line(m.concentrate(false_positive_rates), sensitivities, "Score", ACCENT, hoverinfo="skip"),
    ]
    x = axis(
        "False-positive rate, magnified",
        tickvals=m.concentrate(_MAGNIFIED_TICKS),
        ticktext=[f"{tick:.0%}" for tick in _MAGNIFIED_TICKS],
    )
    return square_in_print(figure(traces, x, share_axis(AGAINST_TRUTH.label("sensitivity"))))
