"""Every usable column ranked, and what follows from picking one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from cutline import metrics as m
from cutline.cases.marker_columns import IN_DOUBT, MarkerColumns, UnrankedColumn
from cutline.cells.questions import Answer
from cutline.cells.score_cells import Score
from cutline.study import Study
from cutline.study.panel import ranked_markers
from cutline.study.record import Picking, ShownRanking
from cutline.study.scores.combination import MOST_MARKERS, Combination, Fitted

LEAK = 0.99  # the ROC area from which a marker is too good to believe, unless chance could explain it
MOST_REFITTED = 20_000  # rows
REFIT_COST = 400_000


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
    left_out: list[UnrankedColumn]


def _ranking(markers: MarkerColumns, ranked: list[m.RankedMarker]) -> Ranking:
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
    """The ranking, to be shown. Whatever is chosen afterwards may owe to it, so the study's cache notes it."""
    result = _ranking(*ranked_markers(study))
    if len(result.ranking) > 1:
        leaders = tuple(marker.score for marker in result.ranking[:MOST_MARKERS])
        study.cache.note(ShownRanking(study.analysis.scope, len(result.ranking), leaders))
    return result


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


def _picked_combination(study: Study) -> Fitted | None:
    """The current score's fit, if it is a combination that each resample is to pick again.

    In a large study, and where the fit had other rows than the cases, the cross-validated values are resampled alone.
    """
    combination = study.analysis.derived.get(study.score.column)
    if not isinstance(combination, Combination) or study.score.lower_is_event:
        return None
    fitted = study.fitted(combination)
    is_in_same_rows = study.analysis.selection.per_patient != "highest"
    return fitted if fitted.combined.pool and is_in_same_rows and len(fitted.values) <= MOST_REFITTED else None


def picking_cost(study: Study) -> int:
    """The cells that each resample must rank again. A new fit of a combination takes as long as `REFIT_COST` do."""
    fitted = _picked_combination(study)
    if fitted:
        return fitted.tried * len(fitted.values) + REFIT_COST
    picking = study.analysis.record.picking(study.score.column, study.analysis.scope)
    return picking.tried * study.counts.rows if picking else 0


def picked_place(study: Study) -> int | None:
    """Where a current score that was picked stands in the present cases. One that the user has turned against its
    suggested direction owes nothing to the ranking.
    """
    if not study.standing.picking:
        return None
    markers, ranked = ranked_markers(study)
    for place, marker in enumerate(ranked, 1):
        if markers.scores[marker.marker].column == study.score.column:
            return place if marker.lower_is_event == study.score.lower_is_event else None
    return None


def _repicked_combination(study: Study, fitted: Fitted, goal: str) -> m.Repicked:
    """The rule's shares are those of the cross-validated values, which come from each fold's own picks."""
    bootstrap = study.analysis.bootstrap
    areas = study.recall(m.repick_combination, fitted.cases.used_sample, fitted.combined, bootstrap)
    if not goal:
        return areas
    return replace(areas, shares=rule_bootstrap(study).shares)


def rule_bootstrap(study: Study) -> m.RuleBootstrap:
    """The bootstrap that sets the rule's thresholds again, for its goal if it has one, on the score as it stands."""
    goal = m.Goal.parse(study.standing.goal) if study.standing.goal else None
    setting = (study.analysis.bootstrap, study.cases.risk_scale, study.analysis.prevalence)
    return study.recall(m.stability, study.counts, goal, *setting, study.rule)


def repicked(study: Study, goal: str = "") -> m.Repicked | None:
    """The bootstrap that repeats the picking of the current score's markers; None if they were not picked."""
    fitted = _picked_combination(study)
    if fitted:
        return _repicked_combination(study, fitted, goal)
    if not (place := picked_place(study)):
        return None
    markers, ranked = ranked_markers(study)
    setting = (m.Goal.parse(goal) if goal else None, study.cases.risk_scale, study.analysis.prevalence)
    return study.recall(m.repick, markers.panel, ranked[place - 1], place, study.analysis.bootstrap, *setting)
