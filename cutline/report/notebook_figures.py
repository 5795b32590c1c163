"""For a notebook: Plotly figures with the rule drawn in, and the page of the live view."""

import json
from typing import Any

from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.analyses.charts import curve_figures, overlap_figure, still_charts
from cutline.analyses.charts.study_figures import default_bins, score_curve
from cutline.document.blocks import Chart
from cutline.document.chart_style import Figure
from cutline.document.view import View
from cutline.live import live_data
from cutline.live.assets import import_map, plotly_bundle
from cutline.live.rule_view import view_and_setting
from cutline.study import Study

from .section_html import page_look, templates


def _as_plotly(figure: Figure) -> Any:
    from plotly import graph_objects

    plotly_figure = graph_objects.Figure(json.loads(live_data.to_json(figure)))
    return plotly_figure.update_layout(template="none", paper_bgcolor="white")


def plots(study: Study, view: str = "", shares: bool = False) -> dict[str, Any]:
    """Plotly figures of a study: those of a `view` such as "calibration", by title; or else Explore's.

    Explore's are the histogram, the ROC curve and the PR curve, under the keys histogram, roc and pr. With `shares`,
    each class of the histogram adds up to one.
    """
    if isinstance(view, bool):
        raise TypeError("The second argument of plots names a view. Write shares=True.")
    if view:
        figures = _view_figures(study, catalogue.named(view))
    elif study.rule.columns:
        figures = {name: chart.figure() for name, chart in still_charts.charts(study).items()}
    else:
        figures = _figures_with_thresholds(study, shares)
    return {name: _as_plotly(figure) for name, figure in figures.items()}


def _view_figures(study: Study, view: View[Any]) -> dict[str, Figure]:
    need = view.needs(study)
    if need:
        raise m.InputError(need)
    return {part.title: part.figure() for part in view(study).parts if isinstance(part, Chart)}


def _figures_with_thresholds(study: Study, shares: bool) -> dict[str, Figure]:
    """Explore's figures, for a rule on the score alone."""
    counts = study.counts
    thresholds = study.rule.thresholds
    bins = default_bins(study, counts)
    histogram = overlap_figure.histogram(counts, bins, study.names, shares, "overlaid")
    figures = {"histogram": overlap_figure.with_rule(study.vocabulary, histogram, counts, bins, thresholds, shares)}
    for key, pr in curve_figures.offered_curves(study.vocabulary).items():
        figures[key] = curve_figures.with_rule(score_curve(study, pr), counts, thresholds, pr)
    return figures


def live_page(study: Study) -> str:
    """The HTML of the live view in a notebook's cell. It has nothing to fetch, and lacks only the rule."""
    view, _ = view_and_setting(study)
    page = templates().get_template("cell.html")
    return page.render(
        view=view,
        imports={"imports": import_map()},
        plotly=plotly_bundle().read_text("utf-8"),
        **page_look("cell.css"),
    )
