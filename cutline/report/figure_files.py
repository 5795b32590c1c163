"""A report's figures as separate files, as a journal asks for them."""

import re
from collections.abc import Callable
from functools import partial

from cutline import metrics as m
from cutline.document.blocks import Chart, Grid
from cutline.study import Study

from .paper.paper_contents import main_displays
from .pictures import PictureFormat, figure_picture, picture
from .report_contents import as_reported, meeting_sections, score_section

_LONGEST_STEM = 60


def _file_stem(title: str) -> str:
    """A title's letters and digits, with a hyphen between its words."""
    return "-".join(re.findall(r"[^\W_]+", title.lower()))[:_LONGEST_STEM]


def figures(study: Study, format: PictureFormat = "png") -> dict[str, bytes]:
    """Pictures by file name: Explore's three, the report's, and the paper's under their numbers there.

    They are of any decision, or else of the rule. All but the paper's, which have captions, say which cases they show.
    """
    if format not in ("png", "svg"):
        raise m.InputError(f"A figure is “png” or “svg”, not “{format}”.")
    study = as_reported(study)
    drawings: dict[str, Callable[[], bytes]] = {}
    for section in (score_section(study), *meeting_sections(study)):
        for chart in section.parts:
            if isinstance(chart, Chart):
                stem = "-".join(filter(None, (f"{len(drawings) + 1:02}", _file_stem(chart.title), section.side)))
                drawings[stem] = partial(picture, chart, format, section.note_under(chart))
    for display in main_displays(study):
        if not isinstance(display.content, Grid):
            draw = partial(figure_picture, display.content, format, display.last_is_large)
            drawings[f"paper-{_file_stem(display.label)}"] = draw
    return {f"{stem}.{format}": draw() for stem, draw in m.in_steps(list(drawings.items()), "Drawing the figures")}
