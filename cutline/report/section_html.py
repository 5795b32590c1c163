"""Sections as HTML. Jinja escapes every value, so a user's text stays text."""

import base64
from functools import cache
from typing import TYPE_CHECKING

from cutline.document.blocks import Grid, Note, Section
from cutline.document.table_cells import Number
from cutline.live.assets import STYLES, static_text, typeface
from cutline.live.live_data import to_json
from cutline.live.live_sections import SectionFormulas
from cutline.live.strip import STRIP_STOPS

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def templates() -> "Environment":
    """The templates of the report and of a notebook, with the filters and tests that they use."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("cutline.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["json"] = to_json
    environment.filters["marks"] = lambda marks, following: following.marks(marks)
    environment.tests["note"] = lambda block: isinstance(block, Note)
    environment.tests["grid"] = lambda block: isinstance(block, Grid)
    environment.tests["number"] = lambda cell: isinstance(cell, Number)
    return environment


def page_look(stylesheet: str) -> dict[str, str]:
    """The styles and the typeface for the template of a page that stands alone, ending with its own stylesheet."""
    return {"styles": static_text(*STYLES, stylesheet), "typeface": base64.b64encode(typeface().read_bytes()).decode()}


def as_html(
    section: Section, action: str = "Use", heading: bool = False, public: bool = False, most_stops: int = STRIP_STOPS
) -> str:
    """A section as HTML.

    Args:
        action: Labels the button of each row that offers a rule. Without one there are no buttons.
        heading: Whether the section begins with its heading.
        public: Whether it is for a report, and so quotes no cell of the file.
        most_stops: The most stops of the live view that the section is to follow.
    """
    following = SectionFormulas(section.study, most_stops) if section.study else None
    page = templates().get_template("section.html")
    return page.render(section=section, action=action, heading=heading, public=public, following=following)
