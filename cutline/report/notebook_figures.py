"""For a notebook: Plotly figures with the rule drawn in, and the page of the live view."""

import base64
import json
from typing import Any

from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.analyses.charts import curve_figures, overlap_figure, still_charts
from cutline.analyses.charts.study_figures import default_bins, one_curve
from cutline.document.blocks import Chart
from cutline.document.view import View
from cutline.live import live_data as live
from cutline.live.assets import STYLES, modules, plotly_bundle, static_text, typeface
from cutline.live.compound import in_force
from cutline.study import Study

from .section_html import templates


def _as_plotly(figure: dict[str, Any]) -> Any:
    from plotly.graph_objects import Figure

    return Figure(json.loads(live.to_json(figure))).update_layout(template="none", paper_bgcolor="white")


def plots(study: Study, view: str = "", shares: bool = False) -> dict[str, Any]:
    """Plotly figures of a study: those of a `view` such as "calibration", by title; or else Explore's.

    Explore's are the histogram, the ROC curve and the PR curve, under the keys histogram, roc and pr. With `shares`,
    each class of the histogram adds up to one.
    """
    if isinstance(view, bool):
        raise TypeError("The second argument of plots names a view. Write shares=True.")
    if view:
        return _of_view(study, catalogue.named(view))
    if study.rule.columns:
        return {name: _as_plotly(chart.figure()) for name, chart in still_charts.charts(study).items()}
    counts, rule, bins = study.counts, study.rule.thresholds, default_bins(study, study.counts)
    roc, pr = one_curve(study, False), one_curve(study, True)
    drawn = {
        "histogram": overlap_figure.with_rule(
            overlap_figure.histogram(counts, bins, study.names, shares, "overlaid"), counts, bins, rule, shares
        ),
        "roc": curve_figures.with_rule(roc, counts, rule, pr=False),
        "pr": curve_figures.with_rule(pr, counts, rule, pr=True),
    }
    return {name: _as_plotly(figure) for name, figure in drawn.items()}


def _of_view(study: Study, view: View[Any]) -> dict[str, Any]:
    need = view.needs(study)
    if need:
        raise m.InputError(need)
    return {part.title: _as_plotly(part.figure()) for part in view(study).parts if isinstance(part, Chart)}


def live_page(study: Study) -> str:
    """All that a cell's frame needs but the rule, with nothing to fetch."""
    page = templates().get_template("cell.html")
    return page.render(
        view=in_force(study)[0],
        imports={"imports": modules()},
        plotly=plotly_bundle().read_text("utf-8"),
        styles=static_text(*STYLES, "cell.css"),
        typeface=base64.b64encode(typeface().read_bytes()).decode(),
    )
