"""Every usable column ranked, and what follows from picking one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from cutline import metrics as m
from cutline.cases.marker_columns import IN_DOUBT, MarkerColumns, UnrankedColumn
from cutline.cells.questions import Answer
from cutline.cells.score_cells import Score
from cutline.study import Study
from cutline.study.record import Picking, ShownRanking
from cutline.study.scores.combination import MOST_MARKERS
from cutline.study.usable_markers import ranked_markers

LEAK_AREA = 0.99  # the ROC area from which a marker is too good to believe, unless chance could explain it
SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class MarkerResult:
    """How one column does as a marker, in the cases that have it.

    Attributes:
        score: The column.
        lower_is_event: The direction that these cases suggest, and that `auc` is in.
        few_cases: Whether it rests on a handful of one class, and so comes after the other markers.
        order: Ranks the words of a column that has words.
        unread: How many of its cells hold text and no plain number.
        rule: What the goal comes to for it. This and the fields after it are given only by `marker_table`.
        cutoff: What the rule calls positive, in words.
        meets_goal: False too if the goal is met only by giving every case the same call.
        is_personal: Whether a report must withhold the cutoff.
    """

    score: str
    lower_is_event: bool
    cases: int
    missing_events: int
    missing_non_events: int
    auc: m.Estimate
    p: float
    p_adjusted: float
    likely_leak: bool
    few_cases: bool
    order: tuple[str, ...]
    unread: int = field(repr=False)
    rule: m.Thresholds | None = None
    cutoff: str | None = None
    meets_goal: bool | None = None
    counts: m.Matrix | None = None
    measures: dict[str, m.Estimate] | None = None
    is_personal: bool = field(default=False, repr=False)

    @property
    def is_beyond_chance(self) -> bool:
        """Whether both the adjusted p and the area's interval put the marker above chance."""
        return self.p_adjusted < SIGNIFICANCE and (self.auc.low or 0) > m.CHANCE_AREA


@dataclass(frozen=True)
class Ranking:
    """Every usable column in the development rows, strongest first, and the columns that are `left_out`.

    `goal` is what each marker's cutoff is chosen for.
    """

    cases: int
    events: int
    goal: str
    ranking: list[MarkerResult]
    left_out: list[UnrankedColumn]

    @property
    def believed(self) -> list[MarkerResult]:
        """The markers that may lead: no likely leak, and none that rests on few cases unless there is no other."""
        without_leaks = [marker for marker in self.ranking if not marker.likely_leak]
        return [marker for marker in without_leaks if not marker.few_cases] or without_leaks

    @property
    def in_doubt(self) -> list[UnrankedColumn]:
        """The columns that are left out only until a question about their cells is answered."""
        return [column for column in self.left_out if column.reason == IN_DOUBT]


def ranking(study: Study) -> Ranking:
    """The ranking, to be shown. Whatever is chosen afterwards may owe to it, so the study's cache notes it."""
    markers, ranked = ranked_markers(study)
    results = [_marker_result(markers, marker) for marker in ranked]
    if len(results) > 1:
        leaders = tuple(result.score for result in results[:MOST_MARKERS])
        study.cache.note_shown(ShownRanking(study.analysis.scope, tried=len(results), leaders=leaders))

    sample = markers.panel.sample
    return Ranking(
        cases=int(sample.cases.sum()),
        events=int(sample.cases[sample.event].sum()),
        goal=study.analysis.marker_goal,
        ranking=results,
        left_out=markers.left_out,
    )


def _marker_result(markers: MarkerColumns, ranked: m.RankedMarker) -> MarkerResult:
    score = markers.scores[ranked.marker]
    missing_events, missing_non_events = markers.missing[ranked.marker]
    is_too_good = (ranked.auc.value or 0) >= LEAK_AREA and ranked.p_adjusted < SIGNIFICANCE
    return MarkerResult(
        score=score.column,
        lower_is_event=ranked.lower_is_event,
        cases=markers.cases[ranked.marker],
        missing_events=missing_events,
        missing_non_events=missing_non_events,
        auc=ranked.auc,
        p=ranked.p,
        p_adjusted=ranked.p_adjusted,
        likely_leak=is_too_good and not ranked.few_cases,
        few_cases=ranked.few_cases,
        order=score.order,
        unread=markers.unread[ranked.marker],
    )


# Picking markers


def pick(study: Study, column: str) -> Study:
    """Open a marker from the ranking: it becomes the current score, and its place goes on the record."""
    column = study.table.find(column)
    return with_picked(study, [column]).on_score(column)


def with_picked(study: Study, columns: Sequence[str]) -> Study:
    """The study with these markers in their suggested directions, their places on record and the ranking reported."""
    ranked = study.result_of(ranking).ranking
    places = {marker.score: place for place, marker in enumerate(ranked, 1)}
    record = study.analysis.record
    for column in columns:
        if column not in places:
            raise m.InputError(f"“{column}” is not among the ranked markers.")
        marker = ranked[places[column] - 1]
        score = replace(study.analysis.score(column), lower_is_event=marker.lower_is_event, order=marker.order)
        study = study.with_score(score)
        record = record.with_picking(Picking(column, study.analysis.scope, place=places[column], tried=len(ranked)))

    parts = study.analysis.parts
    if parts is not None and "ranking" not in parts:
        parts = (*parts, "ranking")
    return study.changed(record=record, parts=parts)


# Answering for many columns at once


def answers_with_words(ranked: Ranking, words: str) -> dict[str, Answer]:
    """The answer that has these words, for each column in doubt whose question offers one."""
    answers = {}
    for unranked in ranked.in_doubt:
        for answer in unranked.answers:
            if answer.words == words:
                answers[unranked.column] = answer
    return answers


def with_all_answered(study: Study, words: str) -> Study:
    """The study with one answer given for every column in doubt whose question offers it."""
    scores = {score.column: score for score in study.analysis.scores}
    for column, answer in answers_with_words(study.result_of(ranking), words).items():
        settings: dict[str, Any] = answer.settings
        scores[column] = replace(scores.get(column, Score(column)), **settings)
    return study.changed(scores=tuple(scores.values()))


# Picking again in each resample


def repicking_bootstrap(study: Study, goal: str = "") -> m.Repicked | None:
    """The bootstrap in which each resample makes the current score again; None if there is nothing to repeat.

    Where those resamples choose no rule, a goal's shares are those of the score's cross-validated values.
    """
    result = study.fit_of(study.score.column).repick(study, m.Goal.parse(goal) if goal else None)
    if result and goal and not result.shares:
        return replace(result, shares=rule_bootstrap(study).shares)
    return result


def picking_cost(study: Study) -> int:
    """The work of making the current score again in one resample, as a number of cells to rank."""
    return study.fit_of(study.score.column).repicking_cost(study)


def rule_bootstrap(study: Study) -> m.RuleBootstrap:
    """The bootstrap that sets the rule's thresholds again, for its goal if it has one, on the score as it stands."""
    analysis = study.analysis
    goal = m.Goal.parse(study.standing.goal) if study.standing.goal else None
    return study.cached(
        m.stability, study.counts, goal, analysis.bootstrap, study.cases.risk_scale, analysis.prevalence, study.rule
    )
