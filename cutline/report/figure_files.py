"""A report's figures as separate files, as a journal asks for them."""

import re

from cutline import metrics as m
from cutline.analyses.charts import still_charts
from cutline.document.blocks import Chart
from cutline.study import Study

from . import html_report
from .pictures import Format, picture


def figures(study: Study, format: Format = "png") -> dict[str, bytes]:
    """Explore's three and then the report's, by file name. They are of the decision, or else of the current rule."""
    if format not in ("png", "svg"):
        raise m.InputError(f"A figure is “png” or “svg”, not “{format}”.")
    study = html_report.as_reported(study)
    charts = list(still_charts.charts(study).values())
    charts += [part for section in html_report.sections(study) for part in section.parts if isinstance(part, Chart)]
    files = {}
    for place, chart in enumerate(m.in_steps(charts, "Drawing the figures"), 1):
        name = "-".join(re.findall(r"[^\W_]+", chart.title.lower()))[:60]
        files[f"{place:02}-{name}.{format}"] = picture(chart, format)
    return files
