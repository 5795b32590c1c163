"""The development cases, in grey, behind the validation cases. Both are drawn on the axes of all of them together."""

from dataclasses import replace

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.document.chart_style import MUTED, Figure, line
from cutline.study import Study

from .curve_figures import curve_points
from .overlap_figure import Look, with_outlines

NAME = "Development"


def backdrop_line(x: object, y: object, name: str = NAME) -> Figure:
    """A line for the development cases."""
    return line(x, y, name, MUTED, "dash", width=2, hoverinfo="name")


def sides_of(study: Study) -> tuple[Study, Study]:
    """The validation and the development side of a study that overlays them."""
    return replace(study, side="validation"), replace(study, side="development")


def frame_counts(study: Study, counts: m.Counts) -> m.Counts:
    """The counts that a histogram's bins and a slider's stops are made for: these, or those of both sides."""
    if not study.overlaid or counts is not study.counts:
        return counts
    return study.cached(_together, *(side.cases.unweighted_counts for side in sides_of(study)))


def _together(*sides: m.Counts) -> m.Counts:
    event = np.concatenate([np.repeat([True, False], len(counts.scores)) for counts in sides])
    scores = np.concatenate([np.tile(counts.sign * counts.scores, 2) for counts in sides])
    sizes = np.concatenate([counts.cells for counts in sides]).astype(np.int64)
    return m.Counts.of(event[sizes > 0], scores[sizes > 0], sizes[sizes > 0], sides[0].lower_is_event)


def bins_of(study: Study, counts: m.Counts, log: bool) -> m.Histogram:
    """The histogram of some counts of the study's score, on a logarithmic axis if that is asked for and possible."""
    frame = frame_counts(study, counts)
    return study.cached(m.histogram, frame, log and m.allows_log(frame), None if frame is counts else counts)


def with_backdrop_bars(drawn: Figure, study: Study, counts: m.Counts, log: bool, shares: bool, look: Look) -> Figure:
    """A histogram of the study's counts, with the outline of any backdrop's, scaled to the same size."""
    backdrop = study.backdrop
    if not backdrop or counts is not study.counts:
        return drawn
    name = NAME if shares else f"{NAME}, scaled"
    return with_outlines(drawn, counts, bins_of(backdrop, backdrop.counts, log), shares, look, name)


def backdrop_curves(study: Study, pr: bool) -> list[Figure]:
    """The ROC or precision-recall curve of the study's backdrop, named with its area; or none, if it has none."""
    backdrop = study.backdrop
    if not backdrop:
        return []
    curve = curve_points(backdrop.counts, pr)
    area = backdrop.areas.average_precision if pr else backdrop.areas.auc
    return [backdrop_line(curve.x, curve.y, f"{NAME}: {words.maybe(area.value, words.three)}")]
