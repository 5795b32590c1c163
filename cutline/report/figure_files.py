"""A report's figures as separate files, as a journal asks for them."""

import re

from cutline import metrics as m
from cutline.document.blocks import Chart
from cutline.study import Study

from .pictures import PictureFormat, picture
from .report_contents import as_reported, meeting_sections, score_section

_LONGEST_STEM = 60


def _file_stem(title: str) -> str:
    """A title's letters and digits, with a hyphen between its words."""
    return "-".join(re.findall(r"[^\W_]+", title.lower()))[:_LONGEST_STEM]


def figures(study: Study, format: PictureFormat = "png") -> dict[str, bytes]:
    """Pictures by file name: Explore's three, and then the report's. They are of any decision, or else of the rule."""
    if format not in ("png", "svg"):
        raise m.InputError(f"A figure is “png” or “svg”, not “{format}”.")
    study = as_reported(study)
    charts = []
    for section in (score_section(study), *meeting_sections(study)):
        charts += [(part, section.side) for part in section.parts if isinstance(part, Chart)]
    files = {}
    for number, (chart, side) in enumerate(m.in_steps(charts, "Drawing the figures"), 1):
        stem = "-".join(filter(None, (f"{number:02}", _file_stem(chart.title), side)))
        files[f"{stem}.{format}"] = picture(chart, format, f"In the {side} cases" if side else "")
    return files
