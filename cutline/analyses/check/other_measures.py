"""Intervals and other measures: all that has no closed-form interval, and so waits for the bootstrap."""

from collections.abc import Iterator

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts.curve_figures import curve_axes, curve_points, offered_curves
from cutline.analyses.charts.printed_figures import name_with_area
from cutline.analyses.performance.performance_numbers import Performance, bootstrapped_intervals, performance
from cutline.analyses.performance.performance_views import AREA_NAMES, ESTIMATE_HEADER
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import ACCENT, Figure, figure, is_for_print, line, ribbon, square_in_print
from cutline.document.table_cells import in_parts
from cutline.document.view import view
from cutline.study import Study

from .zone_display import among_answers

_PR_AREAS = ("average_precision", "pr_area", "relative_pr_area")
_CHART_HEIGHT = 260


def _resampled_keys(study: Study) -> list[str]:
    """The keys of the measures whose intervals take resampling."""
    return study.vocabulary.offered(key for key, measure in m.MEASURES.items() if isinstance(measure, m.Quotient))


def _methods(study: Study) -> Iterator[str]:
    names = [words.in_sentence(study.vocabulary.label(key)) for key in _resampled_keys(study)]
    if study.vocabulary.offered(_PR_AREAS):
        names.insert(0, "the precision-recall areas")
    yield f"The intervals of {words.all_of(names)} come from resampling."


@view(
    "other_measures",
    "Intervals and other measures",
    "How precisely are the curves, their areas, kappa and the other measures known?",
    performance,
    part="intervals",
    page="check",
    tab="MORE_CURVES",
    on_request=True,
    is_slow=True,
    settings=("bootstrap",),
    at_rule=True,
    methods=_methods,
)
def other_measures_view(study: Study, result: Performance) -> list[Block]:
    """The further measures and, once the bootstrap has run, their intervals and the curves' pointwise intervals."""
    kappa = words.with_interval(result.measures["kappa"], words.three)
    agreement = f"The agreement between the calls and the outcome (kappa) is {kappa}{among_answers(study)}"
    lead = Note(f"{agreement}, where 0 is chance and 1 is perfect.", "lead")
    rows = [Row([name, *in_parts(estimate)]) for name, estimate in _named_measures(study, result)]
    grid = Grid("Further measures", ESTIMATE_HEADER, rows)
    if not result.bootstrap:
        return [lead, grid]

    intervals = bootstrapped_intervals(study)
    alone = study.of_score_alone
    roc = Chart(f"ROC{alone}", lambda: _curve_with_bounds(study, intervals.roc, pr=False), _CHART_HEIGHT)
    pr = Chart(f"Precision-recall{alone}", lambda: _curve_with_bounds(study, intervals.pr, pr=True), _CHART_HEIGHT)
    note = (
        f"The intervals come from {result.bootstrap.resamples:,} resamples, with seed {result.bootstrap.seed}. "
        "The shading is a 95% interval at each point, not for the curve as a whole."
    )
    curves = [roc, pr] if "pr" in offered_curves(study.vocabulary) else [roc]
    return [lead, [*curves, grid], Note(note)]


def _named_measures(study: Study, result: Performance) -> Iterator[tuple[str, m.Estimate]]:
    """Each row's name and estimate: the PR areas, and the measures that take resampling.

    For a rule on the score alone, the last is a band's ROC area among answers, or a risk cutoff's net benefit.
    """
    for key in study.vocabulary.offered(_PR_AREAS):
        yield AREA_NAMES[key] + study.of_score_alone, result.curve[key]
    for key in _resampled_keys(study):
        yield study.vocabulary.heading(key, among_answers(study)), result.measures[key]
    if study.rule.columns:
        return
    if study.rule.has_middle:
        yield study.vocabulary.heading("auc", among_answers(study)), result.measures["auc"]
    elif study.cases.risk_scale and study.vocabulary.offers("net_benefit"):
        yield "Net benefit", result.measures["net_benefit"]


def _curve_with_bounds(study: Study, bounds: m.Floats, pr: bool) -> Figure:
    """The ROC or the precision-recall curve, between the lower and the upper row of its pointwise `bounds`."""
    curve = curve_points(study.counts, pr)
    name = name_with_area(study, study.counts, study.names, pr) if is_for_print() else "Observed"
    lows, highs = bounds
    traces = [
        ribbon(m.GRID, lows, highs, "Pointwise 95% band", ACCENT),
        line(curve.x, curve.y, name, ACCENT, hovertemplate="%{x:.1%}, %{y:.1%}"),
    ]
    x, y = curve_axes(study.vocabulary, pr)
    return square_in_print(figure(traces, x, y))
