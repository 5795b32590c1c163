"""The picture that a validation opens on: the scores under the rule, the ROC curves, and the measures and targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts import overlap_figure
from cutline.analyses.charts.backdrops import NAME, with_backdrop_bars
from cutline.analyses.charts.curve_figures import chance_line, curve_points, places_at, square_figure
from cutline.analyses.charts.study_figures import default_bins
from cutline.analyses.performance.performance_numbers import performance
from cutline.document.blocks import Chart
from cutline.document.chart_style import (
    ACCENT,
    EVENT,
    MUTED,
    Figure,
    figure,
    line,
    lines_of,
    named_rows_axis,
    points,
    share_axis,
    text,
    whiskers,
)
from cutline.study import Study

from .validation_numbers import Validation

_HEIGHT = 300
_APART = 0.14  # rows, between a measure's two sides
_LETTERS_A_LINE = 18
_LETTER_WIDTH = 7  # pixels


@dataclass(frozen=True)
class _MeasureRow:
    """A measure in the validation cases, with any `target` for it, and any figure for the development cases."""

    label: str
    found: m.Estimate
    development: m.Estimate | None
    target: float | None = None


def picture(study: Study, result: Validation) -> list[Chart]:
    """The three charts. A study with no development cases has its own alone in each."""
    shown = study.in_both if study.is_locked else study
    return [
        Chart("Validation scores under the rule", partial(_scores_figure, shown), _HEIGHT),
        Chart("ROC curves" if shown.backdrop else "ROC curve", partial(_roc_figure, shown), _HEIGHT),
        Chart("Measures and targets", partial(_measures_figure, _measure_rows(study, result)), _HEIGHT),
    ]


def _scores_figure(study: Study) -> Figure:
    bins = default_bins(study, study.counts)
    bars = overlap_figure.histogram(study.counts, bins, study.names, shares=True, look="mirrored")
    bars["data"].reverse()  # so that the key, like the picture, has the events first
    chart = with_backdrop_bars(bars, study, study.counts, bins.log, shares=True, look="mirrored")
    chart["layout"]["legend"] |= {"traceorder": "normal", "font": {"size": 11}}
    if study.rule.by_group:
        return chart
    chart = overlap_figure.with_edges(chart, study.rule.thresholds)
    chart["layout"]["shapes"][-1]["name"] = text(study.names.rule(study.rule.thresholds))
    return chart


def _roc_figure(study: Study) -> Figure:
    traces = [chance_line(study.counts.prevalence, pr=False)]
    if study.backdrop:
        traces += _curve_with_rule(study.backdrop, NAME, MUTED, "dash", "square")
    return square_figure(
        study.vocabulary, [*traces, *_curve_with_rule(study, "Validation", ACCENT, "solid", "circle")], pr=False
    )


def _curve_with_rule(study: Study, name: str, colour: str, dash: str, symbol: str) -> list[Figure]:
    counts = study.counts
    curve = curve_points(counts, pr=False)
    traces = [line(curve.x, curve.y, f"{name}: {words.maybe(study.areas.auc.value, words.three)}", colour, dash)]
    if not study.rule.columns:  # else its calls are not those of a point on the curve
        x, y = places_at(counts, counts.edge_cuts(study.rule.thresholds), pr=False)
        traces.append(points(x, y, "The rule", colour, symbol, size=11, showlegend=False))
    return traces


def _measure_rows(study: Study, result: Validation) -> list[_MeasureRow]:
    """The rule's chief measures, each with any target. A target that is judged by another figure has its own row."""
    before = study.result_of(performance).measures if study.is_locked else {}
    targets = {target.measure: target for target in result.targets if target.group is None and target.is_share}
    rows = []
    for key in study.vocabulary.chief_measures(study.has_equivocal):
        target = targets.pop(study.vocabulary.label(key), None)
        rows.append(
            _MeasureRow(
                study.vocabulary.label(key), result.measures[key], before.get(key), target.level if target else None
            )
        )
    others = [_MeasureRow(target.measure, target.found, None, target.level) for target in targets.values()]
    return sorted(rows + others, key=lambda row: row.target is None)


def _measures_figure(rows: Sequence[_MeasureRow]) -> Figure:
    has_development = any(row.development for row in rows)
    apart = _APART if has_development else 0
    traces = [_side_points([row.found for row in rows], -apart, "Validation", ACCENT, "circle")]
    if has_development:
        before = [row.development or m.Estimate(None) for row in rows]
        traces.append(_side_points(before, apart, NAME, MUTED, "square"))
    for place, row in enumerate(rows):
        if row.target is not None:
            traces.append(
                line([row.target] * 2, [place - 0.38, place + 0.38], "Target", EVENT, width=3, showlegend=not place)
            )

    labels = [lines_of(row.label, _LETTERS_A_LINE) for row in rows]
    chart = figure(traces, share_axis("With 95% intervals"), named_rows_axis(labels, showline=False))
    longest = max(len(part) for label in labels for part in label.split("<br>"))
    chart["layout"]["margin"]["l"] = 16 + _LETTER_WIDTH * longest
    return chart


def _side_points(estimates: Sequence[m.Estimate], shift: float, name: str, colour: str, symbol: str) -> Figure:
    values = [estimate.value for estimate in estimates]
    places = [place + shift for place in range(len(estimates))]
    return points(values, places, name, colour, symbol, error_x=whiskers(estimates), hovertemplate="%{x:.1%}")
