"""What an assay's imprecision does to the calls."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.document import citations
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import ACCENT, INK, Figure, axis, figure, line, share_axis, text, upright
from cutline.document.citations import Sentence
from cutline.document.table_cells import count, number
from cutline.document.view import view
from cutline.study import Study
from cutline.words import percent

_MODEL = (
    "Each recorded score stands for the patient's true value, which is measured twice with independent, normal errors. "
    "Variation within a patient, between lots or between laboratories counts only if the CV or SD includes it."
)


@dataclass(frozen=True)
class GreyZone(m.RepeatShares):
    """How many calls would change on a repeat, with the `assay`'s imprecision that this rests on."""

    assay: m.Imprecision


def grey_zone(study: Study) -> GreyZone:
    """What a repeat would do to the study's cases. A rule that was not made from an assay's imprecision is refused."""
    assay = study.standing.imprecision
    if not assay:
        raise m.InputError("This rule was not made from an assay's imprecision.")
    repeat = study.cached(m.on_repeat, study.counts, assay)
    return GreyZone(**vars(repeat), assay=assay)


def _chance_positive_figure(names: words.Names, assay: m.Imprecision) -> Figure:
    """How often a sample tests positive, against its true value, in and around the grey zone."""
    band = assay.band
    margin = (band.high - band.low) / 2
    lowest = band.low - margin
    if assay.cv:
        lowest = max(lowest, 0)  # a CV means nothing below zero
    values = np.linspace(lowest, band.high + margin, 200)
    above = assay.chance_above(values)
    positive = 1 - above if names.lower_is_event else above
    trace = line(values, positive, "", ACCENT, hovertemplate="%{x}: %{y:.0%}<extra></extra>")
    shapes = [upright(band.low, INK), upright(assay.cutoff), upright(band.high, INK)]
    x = axis(f"True value of {text(names.axis(), 80)}")
    return figure([trace], x, share_axis("Positive at the cutoff"), legend=False, shapes=shapes)


def _edges_text(names: words.Names, assay: m.Imprecision) -> str:
    return " to ".join(map(names.value, assay.band.edges))


def _band_grid(study: Study, zone: GreyZone) -> Grid:
    """What the grey zone comes to as a band."""
    matrix = study.counts.matrix(zone.assay.band)
    sizes = [count(matrix.equivocal, zone.inside), count(matrix.fn), count(matrix.fp)]
    row = Row([_edges_text(study.names, zone.assay), *sizes])
    return Grid("In these cases", ["Grey zone", "Equivocal", *study.vocabulary.cell_headings("fn", "fp")], [row])


def _changes_grid(zone: GreyZone) -> Grid:
    rows = [
        Row(["Anywhere", number(zone.changes)]),
        Row(["Inside the grey zone", number(zone.changes_inside)]),
        Row(["Outside it", number(zone.changes_outside)]),
    ]
    return Grid("Calls that change on a repeat", ["True value", "Of all patients"], rows)


def _methods(study: Study) -> Iterator[Sentence]:
    assay = study.result_of(grey_zone).assay
    yield (
        f"The equivocal zone came from the assay's imprecision, and runs from {words.grey_zone(assay)}",
        citations.CLSI,
        ".",
    )
    yield f"The share of calls that would change on a repeat rests on a model. {_MODEL}"


@view(
    "grey_zone",
    "Imprecision",
    "Which results are so near the cutoff that a repeat test could give the other answer?",
    grey_zone,
    key="imprecision",
    needs=lambda study: "" if study.standing.imprecision else "Type the assay's CV or SD near the cutoff.",
    methods=_methods,
    paragraph="rule",
    sides="development",
)
def grey_zone_view(study: Study, zone: GreyZone) -> list[Block]:
    """Where the grey zone runs, whom it holds, and how many calls a repeat would change."""
    assay = zone.assay
    lead = (
        f"The grey zone runs from {_edges_text(study.names, assay)}, and holds {percent(zone.inside)} of patients. "
        f"With the plain cutoff, about {percent(zone.changes)} of patients would get the other answer on a repeat test."
    )
    chart = Chart("How often a sample tests positive", lambda: _chance_positive_figure(study.names, assay), height=260)
    return [
        Note(lead, "lead"),
        [chart, _band_grid(study, zone), _changes_grid(zone)],
        Note(f"The zone is {words.grey_zone(assay)}: its edges test positive 5% and 95% of the time. {_MODEL}"),
    ]
