"""What a score owes to the rankings of markers that were shown."""

from dataclasses import replace
from typing import TYPE_CHECKING

from .record import Scope, ShownRanking

if TYPE_CHECKING:
    from .analysis import Analysis


def ranking_scopes_behind(analysis: "Analysis", score: str) -> list[Scope]:
    """The cases of each ranking that may have led to this score, whether its columns were clicked there or typed.

    A score that was in use before a ranking owes it nothing, unless it was then opened from it. Nor does the best of
    every column, which no person picks.
    """
    columns = _sorted_columns(analysis, score)
    if not columns:
        return []
    record = analysis.record
    scopes = [ranking.scope for ranking in record.rankings if columns not in ranking.chosen_before]
    if not record.pickings:  # spares a walk over what may be thousands of columns
        return scopes

    shown_too_late = [ranking.scope for ranking in record.rankings if columns in ranking.chosen_before]
    for column in columns:
        picking = record.picking(column, analysis.scope)
        if picking and (column == score or picking.scope not in shown_too_late):
            scopes.append(picking.scope)
    return scopes


def _sorted_columns(analysis: "Analysis", score: str) -> tuple[str, ...]:
    """The columns behind a score, as a ranking's `chosen_before` holds them."""
    return tuple(sorted(analysis.columns_behind(score)))


def was_in_use_before_rankings(analysis: "Analysis", score: str) -> bool:
    """Whether a ranking was shown, and this score was already in use at each one."""
    columns = _sorted_columns(analysis, score)
    rankings = analysis.record.rankings
    return bool(rankings) and all(columns in ranking.chosen_before for ranking in rankings)


def was_ranked_here(analysis: "Analysis", score: str) -> bool:
    """Whether a ranking of these same patients may have led to this score."""
    scopes = ranking_scopes_behind(analysis, score)
    return any(analysis.record.are_same_patients(scope.data, analysis.source.data) for scope in scopes)


def are_the_leaders(analysis: "Analysis", scores: list[str]) -> bool:
    """Whether these scores' columns are just what a ranking of the present cases put first, or all that one ranked.

    Any other look at the markers has then made no difference to the choice.
    """
    columns: set[str] = set()
    for score in scores:
        columns.update(analysis.columns_behind(score))

    for ranking in analysis.record.rankings:
        if not _is_development_scope(analysis, ranking.scope):
            continue
        leaders = ranking.leaders[: len(columns)]
        names_enough = len(leaders) == min(len(columns), ranking.tried)
        if names_enough and set(leaders) <= columns:
            return True
    return False


def _is_development_scope(analysis: "Analysis", scope: Scope) -> bool:
    """Whether a scope is that of the present development cases, in this or another version of their file."""
    if analysis.cohort and scope.data.key == analysis.cohort.source.data.key:
        return False
    now = analysis.scope
    return analysis.record.are_same_patients(scope.data, now.data) and replace(scope, data=now.data) == now


def with_earlier_scores(ranking: ShownRanking, analysis: "Analysis") -> ShownRanking:
    """The ranking, with the scores that an analysis had in use before it as its `chosen_before`."""
    earlier = [
        _sorted_columns(analysis, score)
        for score in _scores_in_use(analysis)
        if ranking.scope not in ranking_scopes_behind(analysis, score)
    ]
    return replace(ranking, chosen_before=tuple(dict.fromkeys(earlier)))


def _scores_in_use(analysis: "Analysis") -> list[str]:
    """The computed scores, those that have or had a rule, and those rules' second tests."""
    rules = [*analysis.rules, *(pin.rule for pin in analysis.pins)]
    rules += [origin.rule for origin in analysis.record.origins]
    scores = [*analysis.derived, *(rule.column for rule in rules)]
    scores += [rule.rule.then.test.column for rule in rules if rule.rule.then]
    return list(dict.fromkeys(scores))
