"""What an assay's imprecision does to the calls."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import ACCENT, INK, Figure, axis, figure, line, share_axis, text, upright
from cutline.document.table_cells import Cell, count, number
from cutline.document.view import view
from cutline.study import Study
from cutline.study.rules import Candidate, ScoreRule
from cutline.words import percent


@dataclass(frozen=True)
class GreyZone(m.Repeat):
    assay: m.Imprecision


def grey_zone(study: Study) -> GreyZone:
    if not (assay := study.standing.imprecision):
        raise m.InputError("This rule was not made from an assay's imprecision.")
    return GreyZone(**vars(study.recall(m.on_repeat, study.counts, assay)), assay=assay)


_MODEL = (
    "Each recorded score stands for the patient's true value, which is measured twice with independent, normal errors. "
    "Variation within a patient, between lots or between laboratories counts only if the CV or SD includes it."
)


def _curve(study: Study, assay: m.Imprecision) -> Figure:
    band = assay.band
    reach = (band.high - band.low) / 2
    values = np.linspace(max(band.low - reach, 0) if assay.cv else band.low - reach, band.high + reach, 200)
    above = assay.chance_above(values)
    positive = 1 - above if study.names.lower_is_event else above
    trace = line(values, positive, "", ACCENT, hovertemplate="%{x}: %{y:.0%}<extra></extra>")
    shapes = [upright(band.low, INK), upright(assay.cutoff), upright(band.high, INK)]
    x = axis(f"True value of {text(study.names.axis(), 80)}")
    return figure([trace], x, share_axis("Positive at the cutoff"), legend=False, shapes=shapes)


def _methods(study: Study) -> Iterator[str]:
    assay = study.view(grey_zone).assay
    yield f"The band came from the assay's imprecision: it runs from {words.grey_zone(assay)} (CLSI EP12)."
    yield f"The share of calls that would change on a repeat rests on a model. {_MODEL}"


@view(
    "grey_zone",
    "Imprecision",
    "Which results are too near the cutoff for the assay to call twice alike?",
    grey_zone,
    key="imprecision",
    needs=lambda study: "" if study.standing.imprecision else "Type the assay's CV or SD near the cutoff.",
    methods=_methods,
    paragraph="rule",
)
def grey_zone_view(study: Study, found: GreyZone) -> list[Block]:
    assay, names, matrix = found.assay, study.names, study.counts.matrix(found.assay.band)
    span = " to ".join(map(names.value, assay.band.edges))
    cells: list[Cell] = [span, count(matrix.equivocal, found.inside), count(matrix.fn), count(matrix.fp)]
    offer = Row(cells, Candidate(ScoreRule.on(study.score, assay.band), imprecision=assay))
    repeats = [
        Row(["Anywhere", number(found.changes)]),
        Row(["Inside the grey zone", number(found.changes_inside)]),
        Row(["Outside it", number(found.changes_outside)]),
    ]
    return [
        Note(
            f"The grey zone runs from {span}, and holds {percent(found.inside)} of patients. With the plain cutoff, "
            f"about {percent(found.changes)} of patients would get the other call on a repeat.",
            "lead",
        ),
        [
            Chart("How often a sample tests positive", lambda: _curve(study, assay), 260),
            Grid("The grey zone, to use as a band", ["Band", "Equivocal", "Missed", "False alarms"], [offer]),
            Grid("Calls that change on a repeat", ["True value", "Of all patients"], repeats),
        ],
        Note(f"The zone is {words.grey_zone(assay)}: its edges test positive 5% and 95% of the time. {_MODEL}"),
    ]
