"""Sections as HTML. Jinja escapes every value, so a user's text stays text."""

from functools import cache
from typing import TYPE_CHECKING

from cutline.live.data import to_json
from cutline.sections.blocks import Grid, Note, Section
from cutline.sections.cells import Number

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("cutline.export"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["json"] = to_json
    environment.tests |= {"note": lambda block: isinstance(block, Note), "grid": lambda block: isinstance(block, Grid)}
    environment.tests["number"] = lambda cell: isinstance(cell, Number)
    return environment


def as_html(section: Section, action: str = "Use", heading: bool = False, public: bool = False) -> str:
    """`action` labels the button of each row that offers a rule; without one there are no buttons. What is `public`
    quotes no cell of the file.
    """
    return (
        templates().get_template("section.html").render(section=section, action=action, heading=heading, public=public)
    )
