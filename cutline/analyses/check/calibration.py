"""Calibration, for a score that is a probability."""

from collections.abc import Iterator

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.analyses.performance.performance_views import HEADER
from cutline.document import citations
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import (
    ACCENT,
    EVENT,
    MUTED,
    Figure,
    axis,
    figure,
    line,
    points,
    reference,
    ribbon,
    square_in_print,
    whiskers,
)
from cutline.document.citations import Sentence
from cutline.document.live_cells import Marks, follow
from cutline.document.table_cells import in_parts
from cutline.document.view import view
from cutline.study import Study
from cutline.words import counted, percent, three


def calibration(study: Study) -> m.Calibration:
    return study.recall(m.calibration, study.counts, study.cases.risk_scale or 1)


def calibration_figure(curve: m.CalibrationCurve) -> Figure:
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


CALIBRATION_NAMES = {
    "observed_expected": "Observed / expected",
    "intercept": "Calibration intercept",
    "slope": "Calibration slope",
    "brier": "Brier score",
}
_NEAR_SLOPES = (0.8, 1.25)


def _needs_risk(study: Study) -> str:
    return "" if study.cases.risk_scale else "This applies only to a score that is a predicted probability."


def _curve(study: Study) -> m.CalibrationCurve:
    return study.recall(m.calibration_curve, study.counts, study.cases.risk_scale or 1)


def as_risk(study: Study, edge: float) -> float:
    """A score as a risk, in arithmetic that can follow a drag."""
    return min(1, max(0, study.counts.sign * edge / (study.cases.risk_scale or 1) + study.score.lower_is_event))


def _methods(study: Study) -> Iterator[Sentence]:
    yield (
        "Predicted risks were assessed by the Brier score, the ratio of observed to expected events, and the logistic "
        "calibration intercept and slope",
        citations.VAN_CALSTER,
        ".",
    )
    if smooth := _curve(study).smooth:
        yield f"The calibration curve was a restricted cubic spline of the logit, with {smooth.knots} knots."


def _level_fault(ratio: m.Estimate) -> str:
    """What the ratio of observed to expected events shows beyond chance, if anything."""
    if ratio.high is not None and ratio.high < 1:
        return "run too high"
    if ratio.low is not None and ratio.low > 1:
        return "run too low"
    return ""


def _spread_fault(slope: m.Estimate) -> str:
    """What the slope shows: surely, where its interval leaves out 1, or perhaps, where it only lies far from 1."""
    if slope.value is None or slope.low is None or slope.high is None:
        return ""
    if slope.high < 0:
        return "point the wrong way"
    fault = "too extreme" if slope.value < 1 else "too alike"
    is_near = _NEAR_SLOPES[0] <= slope.value <= _NEAR_SLOPES[1]
    if slope.low <= 1 <= slope.high:
        return "" if is_near else f"may be {fault}"
    return f"are a little {fault}" if is_near else f"are {fault}"


def _sentence(study: Study, found: m.Calibration) -> str:
    """The risks can add up rightly and still be wrong for every patient, so both the total and the slope are judged."""
    counts = study.counts
    subject = "The predicted risks"
    if study.cases.risk_scale == 100:
        subject += ", read as percentages,"
    level = _level_fault(found.observed_expected)
    spread = _spread_fault(found.slope)
    expected = counts.events / (found.observed_expected.value or 1)
    totals = f"add up to {words.tenths(expected)} events, and {words.whole(counts.events)} happened"
    if counts.is_weighted:
        totals += f" (both weighted; {counts.event_rows:,} were seen)"
    if not spread:
        return f"{subject} {level or 'are in line with what happened, taken together'}: they {totals}."
    slope = f"the calibration slope is {words.with_interval(found.slope, three)}, where 1 is ideal"
    if level:
        return f"{subject} {level}, and {spread}: they {totals}; {slope}."
    return f"{subject} {spread}: {slope}. Taken together, they {totals}."


@view(
    "calibration",
    "Calibration",
    "Do the predicted risks come true?",
    calibration,
    key="calibration",
    methods=_methods,
    part="calibration",
    page="check",
    at_rule=True,
    settings=("probability",),
    needs=_needs_risk,
)
def calibration_view(study: Study, found: m.Calibration) -> list[Block]:
    counts = study.counts
    edges = [follow(study, lambda _, *edges, side=side: as_risk(study, edges[side]), edges=True) for side in (0, 1)]
    ideals = {
        "observed_expected": "1. Below it the risks are too high; above, too low",
        "intercept": "0. Below it the risks are too high; above, too low",
        "slope": "1. Below it the risks are too extreme; above, too alike",
        "brier": f"0. Always saying the prevalence gives {three(counts.prevalence * (1 - counts.prevalence))}",
    }
    rows = [Row([name, ideals[key], *in_parts(getattr(found, key))]) for key, name in CALIBRATION_NAMES.items()]
    blocks: list[Block] = [
        [
            Chart(
                "Observed against predicted",
                lambda: calibration_figure(_curve(study)),
                310,
                [Marks("upright", edges, colour=MUTED)],
            ),
            Grid("Calibration", ["Measure", "Ideal", *HEADER[1:3]], rows, 2),
        ],
        Note(
            "The dashed upright is the rule. The grey bars show where the cases lie. Where they are few, "
            "the shading is wide, or there is no curve."
        ),
    ]
    if found.observed_expected.value:
        blocks.insert(0, Note(_sentence(study, found), "lead"))
    if within := study.cases.horizon_words:
        blocks.append(Note(f"The score is taken as the risk {within}. One made for another time will look wrong."))
    if found.certain:
        text = (
            f"{counted(found.certain, 'prediction is', 'predictions are')} exactly 0 or 1, and "
            f"{found.certain_and_wrong:,} of them wrong. They have no logit, so the intercept, slope and smooth curve "
            "leave them out; all else includes them."
        )
        blocks.append(Note(text, "caution" if found.certain_and_wrong else "plain"))
    return blocks
