"""Ordered stages: the score's distribution in each, the table of the boundaries, and stage against tier."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts.overlap_figure import score_axis
from cutline.analyses.charts.study_figures import default_bins
from cutline.document import citations
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import ACCENT, MUTED, Figure, figure, line, named_rows_axis, points, text
from cutline.document.citations import Sentence
from cutline.document.table_cells import Cell, count, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.study.score_rule import Candidate, ScoreRule

from . import stage_numbers
from .stage_numbers import Boundary, stage_goal, stage_title, staged_cases

_QUANTILES = (0.1, 0.25, 0.5, 0.75, 0.9)
_ROW_HEIGHT = 30


def _needs_stages(study: Study) -> str:
    if not stage_numbers.has_stages(study):
        return "This needs an outcome in three or more ordered stages, with a threshold as in “stage>=2”."
    return "" if study.analysis.stages else "Ask for every stage on Choose."


def _methods(study: Study) -> Iterator[Sentence]:
    goal = words.in_sentence(study.vocabulary.goal_words(stage_goal(study)))
    yield f"The stages were split at each boundary, and a cutoff was chosen at each in the same cases, for: {goal}."
    yield (
        "Concordance over all stages was Obuchowski's index",
        citations.OBUCHOWSKI_STAGES,
        " with equal penalties and each pair of stages weighted by its size, with an interval on the logit scale "
        "in place of hers.",
    )


@view(
    "stage_concordance",
    "Stages",
    "",
    stage_numbers.concordance,
    key="stage_concordance",
    needs=_needs_stages,
    methods=_methods,
    alone=True,
    sides="development",
)
def stages_view(study: Study, index: m.Estimate) -> list[Block]:
    """Obuchowski's index in words, over the score's distribution in each stage."""
    lead = (
        f"Of two patients in different stages, {study.names.score} puts them in the right order "
        f"{words.maybe(index.value)} of the time: Obuchowski's index is "
        f"{words.with_interval(index, words.three)}, where 0.5 is chance."
    )
    height = 90 + _ROW_HEIGHT * len(staged_cases(study).names)
    return [Note(lead, "lead"), [Chart("The score in each stage", partial(_spread_figure, study), height)]]


def _spread_figure(study: Study) -> Figure:
    """Each stage's median, middle half and middle 80%, with a mark for the cutoff of the boundary above it."""
    staged = staged_cases(study)
    traces = []
    labels = []
    for stage, name in enumerate(staged.names):
        rows = (staged.stages == stage) & (staged.sample.weights > 0)
        weights = staged.sample.weights[rows]
        least, low, median, high, most = np.quantile(
            staged.scores[rows], _QUANTILES, method="inverted_cdf", weights=weights
        )
        shown: Figure = {"showlegend": stage == 0, "hoverinfo": "x"}
        traces += [
            line([least, most], [stage] * 2, "Middle 80%", ACCENT, width=2, **shown),
            line([low, high], [stage] * 2, "Middle half", ACCENT, width=12, opacity=0.5, **shown),
            points([median], [stage], "Median", ACCENT, size=12, **shown),
        ]
        labels.append(f"{text(stage_title(study, name), 30)} (n = {staged.sample.cases_among(rows):,})")
    for place, boundary in enumerate(study.result_of(stage_numbers.boundaries)):
        for edge in dict.fromkeys(boundary.rule.edges):
            shown = {"showlegend": place == 0 and edge == boundary.rule.low, "hoverinfo": "x"}
            traces.append(line([edge] * 2, [place - 0.2, place + 1.2], "Cutoff between them", MUTED, width=2, **shown))
    x = score_axis(default_bins(study, study.counts), study.names, text(study.names.axis(), 90))
    drawn = figure(traces, x, named_rows_axis(labels, showline=False))
    drawn["layout"]["margin"]["l"] = 20 + 7 * max(map(len, labels))
    return drawn


@view(
    "stages",
    "Boundaries",
    "",
    stage_numbers.boundaries,
    key="stages",
    needs=_needs_stages,
    alone=True,
    sides="development",
)
def boundaries_view(study: Study, boundaries: list[Boundary]) -> list[Block]:
    """The table of the boundaries, any cutoffs that cross, and the tiers that the cutoffs make."""
    goal = words.in_sentence(study.vocabulary.goal_words(stage_goal(study)))
    blocks: list[Block] = [
        _boundaries_grid(study, boundaries),
        Note(f"Each cutoff was chosen in these cases, for {goal}, so expect worse figures in new patients."),
    ]
    for milder, worse in stage_numbers.crossings(study):
        blocks.append(_crossing_caution(study, milder, worse))
    tiers = study.rule if isinstance(study.rule, m.Tiers) else stage_numbers.stage_tiers(study)
    if tiers:
        blocks.append(_stage_against_tier_grid(study, tiers))
    return blocks


def _boundaries_grid(study: Study, boundaries: list[Boundary]) -> Grid:
    has_band = any(boundary.rule.has_middle for boundary in boundaries)
    keys = [*study.vocabulary.chief_measures(has_band), *study.vocabulary.offered(("lr_positive", "lr_negative"))]
    is_refitted = bool(study.fit_of(study.score.column).digest)  # at another boundary it would be another score
    rows = []
    for boundary in boundaries:
        cells: list[Cell] = [
            boundary.outcome if boundary.meets_goal else f"{boundary.outcome} (cannot meet the goal)",
            _cutoff_words(study, boundary.rule),
            count(boundary.cases.events),
            with_interval(boundary.curve["auc"], words.three),
            *(with_interval(boundary.measures[key], words.style(key)) for key in keys),
        ]
        offer = Candidate(ScoreRule.on(study.score, boundary.rule), stage_goal(study), split=boundary.split)
        is_current = boundary.counts.total(m.EVENTS) == study.matrix.total(m.EVENTS)
        rows.append(Row(cells, None if is_refitted else offer, marked=is_current))
    header = ["Event", "Positive if", "Events", "ROC area", *map(study.vocabulary.heading, keys)]
    return Grid("Each boundary at its cutoff" + study.cases.weighted_suffix, header, rows, text_columns=2)


def _cutoff_words(study: Study, rule: m.Thresholds) -> str:
    negative, positive = study.names.calls(rule)
    return f"{positive} (negative if {negative})" if rule.has_middle else positive


def _crossing_caution(study: Study, milder: Boundary, worse: Boundary) -> Note:
    return Note(
        f"The cutoffs cross: that for {worse.outcome} ({_cutoff_words(study, worse.rule)}) is not beyond that for "
        f"{milder.outcome} ({_cutoff_words(study, milder.rule)}). They cannot be tiers, since no score would be left "
        "for the stage between.",
        "caution",
    )


def _stage_against_tier_grid(study: Study, tiers: m.Thresholds) -> Grid:
    cells = stage_numbers.stage_against_tier(study, tiers)
    rows = []
    for name, sizes in zip(staged_cases(study).names, cells, strict=True):
        rows.append(Row([stage_title(study, name), *(count(size, size / sizes.sum()) for size in sizes)]))
    header = [study.vocabulary.phrases.true_stage, *(f"Called {zone.name}" for zone in tiers.zones)]
    whose = "your tiers" if tiers == study.rule else "the tiers that these cutoffs make"
    return Grid(f"Stage against {whose}{study.cases.weighted_suffix}", header, rows)
