"""The boxes for an assay's imprecision, and the grey zone that they give."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from cutline import metrics as m
from cutline.analyses.choose.grey_zone import grey_zone_view
from cutline.dashboard.controls import components
from cutline.dashboard.controls.menus import menu
from cutline.dashboard.controls.widgets import bound, explained, say, typed_number
from cutline.study import Study
from cutline.study.score_rule import Candidate, ScoreRule
from cutline.words import as_typed, exact

from . import rule_changes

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
    """Draw the boxes, which show any imprecision in use and apply a new one, and under them its grey zone."""
    in_use = study.standing.imprecision
    first_kind = _SD if in_use and in_use.sd else _CV
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kinds = {_CV.label: _CV, _SD.label: _SD}
        key = f"assay-{study.score.column}"
        kind = menu(st.segmented_control, "Imprecision as", key, kinds, default=first_kind.label, required=True)
        spread = getattr(in_use, kind.name) if in_use else None
        text = kind.as_text(spread) if spread else ""
        bound(st.text_input, kind.box_label, f"spread-{kind.name}", text, partial(_apply, study, kind), width=190)
    rule_changes.ask(study)
    if in_use:
        with explained():
            components.show(replace(grey_zone_view(study), study=study))
        return
    say(grey_zone_view.question, "lead")
    say(
        f"Type the assay's {kind.label} at about {study.names.value(_cutoff(study))}, from its package insert or your "
        "quality control. The rule then becomes a grey zone around that value."
    )


def _cutoff(study: Study) -> float:
    """The middle of the rule on the score alone or, once a band from the assay is in use, the cutoff behind that."""
    in_use = study.standing.imprecision
    return in_use.cutoff if in_use else study.alone.rule.thresholds.middle


def _apply(study: Study, kind: _SpreadKind, text: str) -> None:
    """Take up the grey zone for a typed imprecision. An emptied box leads back to the plain cutoff."""
    cutoff = _cutoff(study)
    if not text.strip():
        rule_changes.take(Candidate(ScoreRule.on(study.score, m.Thresholds.cutoff(cutoff))))
        return
    spread = typed_number(text, kind.box_label, 0, _MOST_SPREAD)
    if kind is _CV:
        assay = m.Imprecision(cutoff, cv=m.without_noise(spread / 100, 1))
    elif "%" in text and study.names.unit != "%":
        raise m.InputError("An imprecision in percent is a CV. Choose CV, or type the SD in the score's units.")
    else:
        assay = m.Imprecision(cutoff, sd=spread)
    rule_changes.take(Candidate(ScoreRule.on(study.score, assay.band), imprecision=assay))
