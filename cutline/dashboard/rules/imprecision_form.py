"""The boxes for an assay's imprecision, and the grey zone that they give."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from cutline import metrics as m
from cutline.analyses.choose.grey_zone import grey_zone_view
from cutline.dashboard.controls import components
from cutline.dashboard.controls.menus import menu
from cutline.dashboard.controls.study_edits import use_candidate
from cutline.dashboard.controls.widgets import explained, field, say, typed_number
from cutline.study import Study
from cutline.words import as_typed, exact

_MOST_SPREAD = 1e12


@dataclass(frozen=True)
class _SpreadKind:
    """A way to state an imprecision. `name` is its field in the study's, and `as_text` writes that for its box."""

    name: str
    label: str
    box_label: str
    as_text: Callable[[float], str]


_CV = _SpreadKind("cv", "CV", "CV (%)", as_typed)
_SD = _SpreadKind("sd", "SD", "SD, in the score's units", exact)


def draw(study: Study) -> None:
    """Draw the boxes and, once they are filled, the grey zone."""
    if isinstance(study.rule, m.Tiers):
        say("A grey zone lies round one cutoff. Remove the other cutoffs first.")
        return
    kind, text = _ask_for_spread(study)
    if not text.strip():
        say(
            f"{grey_zone_view.question} Type the assay's {kind.label} near the cutoff, from its insert or your "
            "quality control."
        )
        return
    with explained():
        components.show(grey_zone_view(_with_grey_zone(study, kind, text)), use_candidate)


def _ask_for_spread(study: Study) -> tuple[_SpreadKind, str]:
    """Draw the boxes, which start at any imprecision in use, and return the chosen kind and the typed text."""
    in_use = study.standing.imprecision
    column = study.score.column
    first_kind = _SD if in_use and in_use.sd else _CV
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kinds = {_CV.label: _CV, _SD.label: _SD}
        kind = menu(
            st.segmented_control, "Imprecision as", f"assay-{column}", kinds, default=first_kind.label, required=True
        )
        start = ""
        if in_use and kind is first_kind:
            start = kind.as_text(getattr(in_use, kind.name) or 0)
        text = field(st.text_input, kind.box_label, f"assay-{kind.name}-{column}", value=start, width=190)
    return kind, text


def _with_grey_zone(study: Study, kind: _SpreadKind, text: str) -> Study:
    """The study with a band round its rule's middle or, once such a band is in use, round the cutoff of that."""
    in_use = study.standing.imprecision
    cutoff = in_use.cutoff if in_use else study.rule.thresholds.middle
    spread = typed_number(text, kind.box_label, 0, _MOST_SPREAD)
    if kind is _CV:
        return study.with_imprecision(cutoff, cv=m.without_noise(spread / 100, 1))
    if "%" in text and study.names.unit != "%":
        raise m.InputError("An imprecision in percent is a CV. Choose CV, or type the SD in the score's units.")
    return study.with_imprecision(cutoff, sd=spread)
