"""What a score owes to the rankings of markers that were shown."""

from dataclasses import replace

from .analysis import Analysis
from .record import Scope, ShownRanking


def _columns(analysis: Analysis, score: str) -> tuple[str, ...]:
    return tuple(sorted(analysis.columns_behind(score)))


def ranked_in(analysis: Analysis, score: str) -> list[Scope]:
    """The cases of each ranking that may have led to this score, whether its columns were clicked there or typed.

    A score that was in use before a ranking owes it nothing, unless it was then opened from it. Nor does the best of
    every column, which no person picks.
    """
    columns = _columns(analysis, score)
    if not columns:
        return []
    record = analysis.record
    scopes = [ranking.scope for ranking in record.rankings if columns not in ranking.chosen_before]
    too_late = [ranking.scope for ranking in record.rankings if columns in ranking.chosen_before]
    for picking in record.last_pickings(columns, analysis.scope):
        if picking.column == score or picking.scope not in too_late:
            scopes.append(picking.scope)
    return scopes


def was_ranked_here(analysis: Analysis, score: str) -> bool:
    """Whether a ranking of these same patients may have led to this score."""
    return any(analysis.record.are_same(scope.data, analysis.source.data) for scope in ranked_in(analysis, score))


def are_the_leaders(analysis: Analysis, scores: list[str]) -> bool:
    """Whether these scores' columns are just what a ranking of the present cases put first, or all that one ranked.

    Any other look at the markers has then made no difference to the choice.
    """
    columns = {column for score in scores for column in analysis.columns_behind(score)}
    now = analysis.scope
    for ranking in analysis.record.rankings:
        if analysis.cohort and ranking.scope.data.key == analysis.cohort.source.data.key:
            continue
        has_same_patients = analysis.record.are_same(ranking.scope.data, now.data)
        if not (has_same_patients and replace(ranking.scope, data=now.data) == now):
            continue
        leaders = ranking.leaders[: len(columns)]
        if len(leaders) == min(len(columns), ranking.tried) and set(leaders) <= columns:
            return True
    return False


def as_shown_to(analysis: Analysis, ranking: ShownRanking) -> ShownRanking:
    """The ranking, with the scores that this analysis had in use before it: the computed ones, and any with a rule."""
    rules = [*analysis.rules, *(pin.rule for pin in analysis.pins)]
    rules += [origin.rule for origin in analysis.record.origins]
    scores = [*analysis.derived, *(rule.column for rule in rules)]
    scores += [rule.rule.then.test.column for rule in rules if rule.rule.then]
    earlier = [score for score in dict.fromkeys(scores) if ranking.scope not in ranked_in(analysis, score)]
    return replace(ranking, chosen_before=tuple(dict.fromkeys(_columns(analysis, score) for score in earlier)))
