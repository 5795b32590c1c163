"""Sections as HTML. Jinja escapes every value, so a user's text stays text."""

from functools import cache
from typing import TYPE_CHECKING

from cutline.document.blocks import Grid, Note, Section
from cutline.document.table_cells import Number
from cutline.live.live_data import to_json
from cutline.live.live_sections import Following
from cutline.live.strip import STRIP_STOPS
from cutline.words import HINTS

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("cutline.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters |= {"json": to_json, "marks": lambda marks, following: following.marks(marks)}
    environment.tests |= {"note": lambda block: isinstance(block, Note), "grid": lambda block: isinstance(block, Grid)}
    environment.tests["number"] = lambda cell: isinstance(cell, Number)
    environment.globals["hints"] = HINTS
    return environment


def as_html(
    section: Section, action: str = "Use", heading: bool = False, public: bool = False, most_stops: int = STRIP_STOPS
) -> str:
    """`action` labels the button of each row that offers a rule; without one there are no buttons. What is `public`
    quotes no cell of the file. `most_stops` is that of the live view which the section is to follow.
    """
    following = Following(section.study, most_stops) if section.study else None
    page = templates().get_template("section.html")
    return page.render(section=section, action=action, heading=heading, public=public, following=following)
