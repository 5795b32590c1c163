"""For a notebook: Plotly figures with the rule drawn in, and the page of the live view."""

import base64
import json
from typing import Any

from cutline.live import live_data as live
from cutline.live.assets import STYLES, modules, plotly_bundle, static_text, typeface
from cutline.live.compound import in_force
from cutline.sections import explored
from cutline.sections.blocks import Chart, Section
from cutline.sections.figures import curves, overlap
from cutline.sections.figures.of_study import default_bins, one_curve
from cutline.study import Study

from .section_html import templates


def _as_plotly(figure: dict[str, Any]) -> Any:
    from plotly.graph_objects import Figure

    return Figure(json.loads(live.to_json(figure))).update_layout(template="none", paper_bgcolor="white")


def plots(study: Study, shares: bool = False) -> dict[str, Any]:
    """The histogram, the ROC curve and the PR curve, under the keys histogram, roc and pr."""
    if study.rule.is_compound:
        return {name: _as_plotly(chart.figure()) for name, chart in explored.charts(study).items()}
    counts, rule, bins = study.counts, study.rule, default_bins(study, study.counts)
    roc, pr = one_curve(study, False), one_curve(study, True)
    drawn = {
        "histogram": overlap.with_rule(
            overlap.histogram(counts, bins, study.names, shares, "overlaid"), counts, bins, rule, shares
        ),
        "roc": curves.with_rule(roc, counts, rule, pr=False),
        "pr": curves.with_rule(pr, counts, rule, pr=True),
    }
    return {name: _as_plotly(figure) for name, figure in drawn.items()}


def plots_of(section: Section) -> dict[str, Any]:
    """Any section's figures, by title."""
    return {part.title: _as_plotly(part.figure()) for part in section.parts if isinstance(part, Chart)}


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
