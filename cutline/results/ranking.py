"""Every usable column ranked, and what follows from picking one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from cutline import metrics as m
from cutline.reading.markers import IN_DOUBT, LeftOut, Markers, read_markers
from cutline.reading.questions import Answer
from cutline.reading.scores import Score
from cutline.study import Study
from cutline.study.record import Picking

LEAK = 0.99  # the ROC area from which a marker is too good to believe, unless chance could explain it


@dataclass(frozen=True)
class Marker:
    """`auc` is in the suggested direction. `order` ranks the words of a column that has words."""

    score: str
    lower_is_event: bool
    cases: int
    missing_events: int
    missing_non_events: int
    auc: m.Estimate
    p: float
    p_adjusted: float
    likely_leak: bool
    order: tuple[str, ...]
    unread: int = field(repr=False)


@dataclass(frozen=True)
class Ranking:
    """Strongest first, in the development rows."""

    cases: int
    events: int
    ranking: list[Marker]
    left_out: list[LeftOut]


def _read(study: Study) -> tuple[Markers, list[m.Ranked]]:
    """Kept for the readings that bear on it, so that opening a marker or flipping one ranks nothing again."""
    read = (score for score in study.analysis.scores if score.column not in study.analysis.derived)
    plainly = (replace(score, lower_is_event=False, probability=False) for score in read)
    readings = tuple(sorted((each for each in plainly if each != Score(each.column)), key=lambda each: each.column))
    fold = study.analysis.fold

    def ranked() -> tuple[Markers, list[m.Ranked]]:
        markers = read_markers(study.table, study.cases, readings, fold)
        return markers, m.rank(markers.panel) if markers.scores else []

    return study.cache.rankings.get((study.table, study.analysis.selection, readings, fold), ranked)


def _ranking(markers: Markers, ranked: list[m.Ranked]) -> Ranking:
    each = [
        Marker(
            markers.scores[one.marker].column,
            one.lower_is_event,
            markers.cases[one.marker],
            *markers.missing[one.marker],
            one.auc,
            one.p,
            one.p_adjusted,
            (one.auc.value or 0) >= LEAK and one.p_adjusted < 0.05,
            markers.scores[one.marker].order,
            markers.unread[one.marker],
        )
        for one in ranked
    ]
    sample = markers.panel.sample
    return Ranking(int(sample.cases.sum()), int(sample.cases[sample.event].sum()), each, markers.left_out)


def ranking(study: Study) -> Ranking:
    return _ranking(*_read(study))


def with_picked(study: Study, columns: Sequence[str]) -> Study:
    """These markers in their suggested directions, with their places on the record and the ranking in the report."""
    ranked, record, parts = study.view(ranking).ranking, study.analysis.record, study.analysis.parts
    places = {marker.score: place for place, marker in enumerate(ranked, 1)}
    for column in columns:
        if column not in places:
            raise m.InputError(f"“{column}” is not among the ranked markers.")
        marker = ranked[places[column] - 1]
        score = replace(study.analysis.score(column), lower_is_event=marker.lower_is_event, order=marker.order)
        study = study.with_score(score)
        record = record.with_picking(Picking(column, study.analysis.scope, places[column], len(ranked)))
    return study.changed(record=record, parts=None if parts is None else tuple(dict.fromkeys((*parts, "ranking"))))


def sharing(found: Ranking, words: str) -> dict[str, Answer]:
    """The columns in doubt whose question has an answer in these words."""
    in_doubt = (each for each in found.left_out if each.reason == IN_DOUBT)
    return {each.column: answer for each in in_doubt for answer in each.answers if answer.words == words}


def with_all_answered(study: Study, words: str) -> Study:
    scores = {score.column: score for score in study.analysis.scores}
    for column, answer in sharing(study.view(ranking), words).items():
        settings: dict[str, Any] = answer.settings
        scores[column] = replace(scores.get(column) or Score(column), **settings)
    return study.changed(scores=tuple(scores.values()))


def pick(study: Study, column: str) -> Study:
    """Open a marker from the ranking: it becomes the current score, and its place goes on the record."""
    column = study.table.find(column)
    return with_picked(study, [column]).on_score(column)


def picking_cost(study: Study) -> int:
    """The cells that each resample must rank again."""
    picking = study.analysis.record.picking(study.score.column, study.analysis.scope)
    return picking.tried * study.counts.rows if picking else 0


def picked_place(study: Study) -> int | None:
    """Where a current score that was picked stands in the present cases. One that the user has turned against its
    suggested direction owes nothing to the ranking.
    """
    ranked = study.view(ranking).ranking if study.standing.picking else []
    own = study.score.column, study.score.lower_is_event
    return next((place for place, each in enumerate(ranked, 1) if (each.score, each.lower_is_event) == own), None)


def repicked(study: Study, goal: str = "") -> m.Repicked | None:
    if not (place := picked_place(study)):
        return None
    markers, ranked = _read(study)
    setting = (m.Goal.parse(goal) if goal else None, study.cases.risk_scale, study.analysis.prevalence)
    return study.recall(m.repick, markers.panel, ranked[place - 1], place, study.analysis.bootstrap, *setting)
