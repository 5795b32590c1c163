"""The switch between the development cases, the validation cases and both, and sections as it has them shown."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

import streamlit as st

from cutline import metrics as m
from cutline.dashboard.session import visitor
from cutline.document.blocks import Block, Chart, Dial, Grid, Note, Section
from cutline.study import Study
from cutline.study.score_rule import Candidate

from . import components
from .menus import menu
from .widgets import say

DEVELOPMENT = "Development"
VALIDATION = "Validation"
BOTH = "Both"
_SIDES: dict[str, Callable[[Study], Study]] = {
    DEVELOPMENT: lambda study: study,
    VALIDATION: lambda study: study.in_validation,
    BOTH: lambda study: study.in_both,
}
_HELP = "Looking costs nothing. A rule that you move while the validation cases are shown has seen them."


def _key(study: Study) -> str:
    """Other validation data start again from the development cases."""
    return f"side-{study.analysis.validation_data and study.analysis.validation_data.key}"


def draw(study: Study) -> tuple[Study, str]:
    """Once a rule is locked, draw the switch. Return the study on its side, and any reason why that cannot be shown."""
    session = visitor.current()
    session.shows_validation = False
    if not study.is_locked:
        return study, ""
    options = {"default": DEVELOPMENT, "required": True, "label_visibility": "collapsed", "help": _HELP}
    shown = menu(st.segmented_control, "Cases", _key(study), _SIDES, **options)(study)
    try:
        shown.counts.matrix(shown.rule)
    except m.InputError as error:
        return study, f"These are the development cases, since the others cannot be shown. {error.message}"
    session.shows_validation = shown.shows_validation
    return shown, ""


def turn_to(side: str) -> None:
    """Set the switch. For a callback."""
    st.session_state[_key(visitor.current().study)] = side


def in_development(study: Study, what: str) -> Study:
    """The development side, for a part of a page that has no other. If the rest has, say `what` is done there."""
    if study.shows_validation:
        say(f"{what} in the development cases only.", "quiet")
    return study.development


def show(
    section_of: Callable[[Study], Section],
    study: Study,
    on_pick: Callable[[Candidate], object] | None = None,
    action: str = "Use",
) -> None:
    """Show a study's section. With both sides, their first sentences come together, and then each one's figures."""
    section = section_of(study)
    if not (study.backdrop and section.side == "validation"):
        components.show(introduced(section) if section.side == "validation" else section, on_pick, action)
        return
    other = section_of(study.backdrop)
    if any(isinstance(block, Dial) for block in section.blocks):  # a slider moves only its own section
        components.show(introduced(section), on_pick, action)
        components.show(introduced(replace(other, question="", name=f"{other.name}-development")))
        return
    first = list(takewhile(_is_opening, section.blocks))
    if first:
        components.show(introduced(replace(section, blocks=first, name=f"{section.name}-first")))
    other_lead = other.blocks[0]
    if isinstance(other_lead, Note) and other_lead.tone == "lead":
        blocks = [replace(other_lead, tone="plain")]
        components.show(introduced(replace(other, question="", blocks=blocks, name=f"{other.name}-development-first")))
    components.show(introduced(replace(section, question="", blocks=section.blocks[len(first) :])), on_pick, action)
    components.show(replace(other, question="", blocks=_not_overlaid(other.blocks), name=f"{other.name}-development"))


def _is_opening(block: Block) -> bool:
    return isinstance(block, Note) and block.tone == "lead"


def introduced(section: Section) -> Section:
    """The section, with whose cases it is about before any first sentence."""
    if not (section.blocks and isinstance(section.blocks[0], Note)):
        return section
    first, *others = section.blocks
    assert isinstance(first, Note)
    return replace(section, blocks=[replace(first, words=[f"{section.side.capitalize()}: ", *first.parts]), *others])


def _not_overlaid(blocks: Sequence[Block]) -> list[Block]:
    """The tables and charts that the validation side's charts do not already show."""
    kept: list[Block] = []
    for block in blocks:
        if isinstance(block, Grid):
            kept.append(block)
        elif not isinstance(block, Note):
            kept.append([part for part in block if not (isinstance(part, Chart) and part.takes_backdrop)])
    return [block for block in kept if block]
