"""Calibration: whether the risks come true, for a score that is a predicted probability."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts.backdrops import backdrop_line
from cutline.analyses.performance.performance_views import ESTIMATE_HEADER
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

CALIBRATION_NAMES = {
    "observed_expected": "Observed / expected",
    "intercept": "Calibration intercept",
    "slope": "Calibration slope",
    "brier": "Brier score",
}
_LEAST_NEAR_SLOPE = 0.8
_MOST_NEAR_SLOPE = 1.25

# The bars that show where the cases lie stand below zero. These are shares of the chart's height above zero.
_BARS_ROOM = 0.12
_TALLEST_BAR = 0.1
_SHORTEST_BAR = 0.008


def calibration(study: Study) -> m.Calibration:
    """The calibration measures of the study's score."""
    return study.cached(m.calibration, study.counts, study.cases.risk_scale or 1)


def curve_of(study: Study) -> m.CalibrationCurve:
    """The calibration curve of the study's score."""
    return study.cached(m.calibration_curve, study.counts, study.cases.risk_scale or 1)


def as_risk(study: Study, score: float) -> float:
    """The risk of the event that a score stands for, in arithmetic that can follow a drag."""
    probability = score / (study.cases.risk_scale or 1)
    risk = 1 - probability if study.score.lower_is_event else probability
    return min(1, max(0, risk))


def _needs_risk(study: Study) -> str:
    return "" if study.cases.risk_scale else "This is only for a score that is marked as a predicted probability."


def _methods(study: Study) -> Iterator[Sentence]:
    yield (
        "Predicted risks were assessed by the Brier score, the ratio of observed to expected events, and the logistic "
        "calibration intercept and slope",
        citations.VAN_CALSTER,
        ".",
    )
    smooth = curve_of(study).smooth
    if smooth:
        yield f"The calibration curve was a restricted cubic spline of the logit, with {smooth.knots} knots."
    yield (
        "The intercept and slope have Wald intervals, with the larger of the model-based and the sandwich variance. "
        "The ratio and the Brier score have delta-method intervals, which were widened to allow for one more wrong "
        "prediction."
    )


@view(
    "calibration",
    "Calibration",
    "Do the predicted risks come true?",
    calibration,
    key="calibration",
    methods=_methods,
    part="calibration",
    page="check",
    tab="CALIBRATION",
    at_rule=True,
    settings=("probability",),
    needs=_needs_risk,
    rests_on="calibration",
)
def calibration_view(study: Study, result: m.Calibration) -> list[Block]:
    """A verdict on the predicted risks, their calibration curve, and each measure beside its ideal."""
    _, bar_sizes = curve_of(study).spread
    tallest_bar = float(bar_sizes.max())
    blocks: list[Block] = []
    if result.observed_expected.value:
        blocks.append(Note(_verdict(study, result), "lead"))
    blocks += _caution_from_other_side(study)
    blocks += [
        [_chart(study), _measures_grid(study, result)],
        Note(
            "Where the curve is above the diagonal, more events happened than were predicted. The dashed vertical line "
            f"is the rule. The grey bars count the cases at each risk; the tallest is {words.whole(tallest_bar)}. "
            "Where cases are few, the shading is wide or there is no curve."
        ),
    ]
    within = study.cases.horizon_words
    if within:
        blocks.append(Note(f"This takes the score as the risk {within}. A risk over another period will look wrong."))
    if result.certain:
        blocks.append(_certain_predictions_note(result))
    return blocks


def _verdict(study: Study, result: m.Calibration) -> str:
    """The first sentence. Risks can add up rightly and be wrong for every patient, so the slope is judged too."""
    subject = "The predicted risks"
    if study.cases.risk_scale == 100:
        subject += ", read as percentages,"
    level = _level_fault(result.observed_expected)
    spread = _spread_fault(result.slope)

    counts = study.counts
    expected = counts.events / (result.observed_expected.value or 1)
    totals = f"predict {words.tenths(expected)} events, and {words.whole(counts.events)} happened"
    if counts.is_weighted:
        totals += f" (both weighted; {counts.event_rows:,} were actually seen)"

    if not spread:
        return f"{subject} {level or 'are about right overall'}: they {totals}."
    slope = f"the calibration slope is {words.with_interval(result.slope, three)}, where 1 is ideal"
    if level:
        return f"{subject} {level}: they {totals}. In addition, they {spread}: {slope}."
    return f"{subject} {spread}: {slope}. Overall, they {totals}."


def has_fault(result: m.Calibration) -> bool:
    """Whether the level or the spread of the risks is wrong beyond chance."""
    slope = result.slope
    is_spread_wrong = slope.low is not None and slope.high is not None and not slope.low <= 1 <= slope.high
    return bool(_level_fault(result.observed_expected)) or is_spread_wrong


def validation_caution(study: Study) -> list[Note]:
    """A caution if the risks do not come true in the validation cases that the study shows; else none."""
    if not (study.can_calibrate and has_fault(calibration(study))):
        return []
    verdict = _verdict(study, calibration(study))
    return [Note(f"In the validation cases, {words.in_sentence(verdict)}", "caution")]


def _caution_from_other_side(study: Study) -> list[Note]:
    """For the development cases alone, any caution that the judged validation cases give."""
    if study.shows_validation or study.overlaid or not (study.is_locked and study.standing.judgement):
        return []
    return validation_caution(study.in_validation)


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
    fault = "too extreme" if slope.value < 1 else "too close to the average"
    is_near = _LEAST_NEAR_SLOPE <= slope.value <= _MOST_NEAR_SLOPE
    if slope.low <= 1 <= slope.high:
        return "" if is_near else f"may be {fault}"
    return f"are a little {fault}" if is_near else f"are {fault}"


def _certain_predictions_note(result: m.Calibration) -> Note:
    return Note(
        f"{counted(result.certain, 'predicted risk is', 'predicted risks are')} exactly 0% or 100%, of which "
        f"{result.certain_and_wrong:,} proved wrong. The intercept, the slope and the smooth curve cannot use such "
        "risks. Everything else here includes them.",
        "caution" if result.certain_and_wrong else "plain",
    )


def _measures_grid(study: Study, result: m.Calibration) -> Grid:
    prevalence = study.counts.prevalence
    readings = {
        "observed_expected": "Ideally 1. Less means that the risks run too high.",
        "intercept": "Ideally 0. Less means that the risks run too high.",
        "slope": "Ideally 1. Less means that the risks are too extreme.",
        "brier": f"Lower is better. Giving everyone the average risk scores {three(prevalence * (1 - prevalence))}.",
    }
    rows = [Row([name, readings[key], *in_parts(getattr(result, key))]) for key, name in CALIBRATION_NAMES.items()]
    return Grid("Calibration", ["Measure", "How to read it", *ESTIMATE_HEADER[1:]], rows, text_columns=2)


def _chart(study: Study) -> Chart:
    low_edge = follow(study, lambda _, low, high: as_risk(study, low), edges=True)
    high_edge = follow(study, lambda _, low, high: as_risk(study, high), edges=True)
    rule = Marks("upright", [low_edge, high_edge], colour=MUTED)
    return Chart("Observed against predicted", partial(_with_backdrop, study), 310, [rule], takes_backdrop=True)


def _with_backdrop(study: Study) -> Figure:
    backdrop = study.backdrop
    behind = backdrop_line(*calibration_points(curve_of(backdrop))) if backdrop else None
    return calibration_figure(curve_of(study), behind)


def calibration_points(curve: m.CalibrationCurve) -> tuple[list[float], list[float]]:
    """The predicted and the observed risks along a curve: its smooth line, or else its groups of cases."""
    if curve.smooth:
        return curve.smooth.predicted.tolist(), curve.smooth.observed.tolist()
    return [predicted for predicted, _ in curve.bins], [observed.value or 0 for _, observed in curve.bins]


def calibration_figure(curve: m.CalibrationCurve, other: Figure | None = None, name: str = "Smooth curve") -> Figure:
    """A calibration plot, with the line of any `other` cases or score behind it."""
    predicted, observed = zip(*curve.bins, strict=True)
    edges, sizes = curve.spread
    smooth = curve.smooth
    heights = [edges[-1], *(share.high or 0 for share in observed)]
    if smooth:
        heights += list(smooth.observed)
    widths = [edges[-1]]
    if other:
        widths += other["x"]
        heights += other["x"] + other["y"]
    right = min(1.0, 1.05 * max(widths))
    top = min(1.0, 1.05 * max(heights))

    hover = "predicted %{x:.1%}, observed %{y:.1%}"
    traces = [reference([0, 1], [0, 1], "Perfect", showlegend=True), _case_bars(edges, sizes, top)]
    if other:
        traces.append(other)
    if smooth:
        traces += [
            ribbon(smooth.predicted, smooth.low, smooth.high, "", ACCENT) | {"showlegend": False},
            line(smooth.predicted, smooth.observed, f"{name}, 95% limits", ACCENT, hovertemplate=hover),
        ]
    shares = [share.value for share in observed]
    traces.append(
        points(
            predicted, shares, "Groups of cases, 95% intervals", EVENT, error_y=whiskers(observed), hovertemplate=hover
        )
    )
    x = _risk_axis("Predicted risk", right, room_below=0.02)
    y = _risk_axis("Observed share of events", top, room_below=_BARS_ROOM)
    return square_in_print(figure(traces, x, y))


def _case_bars(edges: m.Floats, sizes: m.Floats, top: float) -> Figure:
    """The bars at the chart's foot that show where the cases lie. A bin that has any case can be seen."""
    heights = np.maximum(_TALLEST_BAR * sizes / sizes.max(), _SHORTEST_BAR)
    starts = edges[:-1]
    hovers = [
        f"{counted(round(size), 'case')} from {percent(start)}" for start, size in zip(starts, sizes, strict=True)
    ]
    return {
        "type": "bar",
        "name": "Cases",
        "x": starts,
        "y": top * np.where(sizes > 0, heights, 0),
        "base": -_BARS_ROOM * top,
        "width": edges[1],
        "offset": 0,
        "marker": {"color": MUTED},
        "hoverinfo": "text",
        "hovertext": hovers,
        "showlegend": False,
    }


def _risk_axis(title: str, end: float, room_below: float) -> Figure:
    ticks = m.multiples(m.round_step(end / 6), 0, end)
    return axis(title, range=[-room_below * end, 1.02 * end], tickvals=ticks, tickformat=".2~%")
