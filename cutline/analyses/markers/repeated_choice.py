"""The figures that stand in for a spoilt validation: each resample chooses the markers and the cutoff again."""

from dataclasses import dataclass, replace

from cutline import metrics as m
from cutline.study import Study
from cutline.study.provenance import was_ranked_in_validation_cases
from cutline.study.scores.column_scores import repick_marker
from cutline.study.scores.combination import Combination
from cutline.study.shown_rankings import ranking_scopes_behind
from cutline.study.usable_markers import ranked_markers

from .combination_numbers import formulas_from_a_ranking
from .ranking_numbers import rule_bootstrap

_FEWEST_RESAMPLES = 50
_MOST_CELLS = 20_000_000  # in all the resamples, beyond which there are fewer: nobody has asked for this wait


@dataclass(frozen=True)
class RepeatedChoice:
    """The sensitivity and specificity to expect, by their keys; and the ROC area, if the markers were chosen again."""

    auc: float | None
    shares: dict[str, float]


def cross_validated(study: Study) -> RepeatedChoice | None:
    """What the current rule should do in new patients, by the development cases alone.

    None if a ranking led to something that no resample can choose again: a formula, or a part of a nested rule.
    """
    if not study.result_of(was_ranked_in_validation_cases):
        return RepeatedChoice(auc=None, shares=_shares_of_rule(study))
    then = study.rule.then
    if then and ranking_scopes_behind(study.analysis, then.test.column):
        return None
    definition = study.analysis.derived.get(study.score.column)
    if definition is None and not study.rule.columns:
        return _with_marker_picked_again(study)
    if isinstance(definition, Combination) and _folds_pick_again(study, definition):
        return RepeatedChoice(auc=study.areas.auc.value, shares=_shares_of_rule(study))
    return None


def _folds_pick_again(study: Study, combination: Combination) -> bool:
    fitted = study.fitted(combination)
    return fitted.by_hand and not formulas_from_a_ranking(study, fitted)


def _with_marker_picked_again(study: Study) -> RepeatedChoice | None:
    """Each resample takes the marker at the current one's place in the ranking, whether it was clicked or typed."""
    _, ranked = ranked_markers(study)
    affordable = _with_affordable_resamples(study, markers=len(ranked) or 1)
    repicked = repick_marker(affordable, study.score.column, _goal_to_repeat(study))
    if repicked is None:
        return None
    return RepeatedChoice(auc=repicked.auc.expected, shares=_headline_shares(repicked.shares))


def _goal_to_repeat(study: Study) -> m.Goal:
    """The rule's goal. For a rule that was set by hand, that is to do as well on the side of each of its edges."""
    if study.standing.goal:
        return m.Goal.parse(study.standing.goal)
    targets = {"sensitivity": "rule_out_sensitivity"}
    if study.rule.has_middle:
        targets["specificity"] = "rule_in_specificity"
    matrix = study.matrix.bare
    return m.Goal(tuple(m.GoalTerm(target, m.MEASURES[key](matrix).value or 0) for target, key in targets.items()))


def _shares_of_rule(study: Study) -> dict[str, float]:
    return _headline_shares(rule_bootstrap(_with_affordable_resamples(study, markers=1)).shares)


def _headline_shares(optimisms: dict[str, m.Optimism]) -> dict[str, float]:
    """The sensitivity and the specificity to expect, where they have a value."""
    shares = {}
    for key in (*m.headline_measures(has_middle=False), *m.headline_measures(has_middle=True)):
        expected = optimisms[key].expected if key in optimisms else None
        if expected is not None:
            shares[key] = expected
    return shares


def _with_affordable_resamples(study: Study, markers: int) -> Study:
    """The study with fewer resamples, if its own number of them would keep the user waiting."""
    bootstrap = study.analysis.bootstrap
    affordable = max(_FEWEST_RESAMPLES, _MOST_CELLS // (markers * study.counts.rows))
    if bootstrap.resamples <= affordable:
        return study
    return study.changed(bootstrap=replace(bootstrap, resamples=affordable))
