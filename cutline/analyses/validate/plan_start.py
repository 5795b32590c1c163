"""The figures that the plan of a new study starts from: those of the rule in hand, and the targets of its goal."""

import math

from cutline import metrics as m
from cutline.study import Study

_HIGHEST_AUC = 0.99  # a plan cannot expect a perfect area
_LEAST_MINIMUM = {"sensitivity": 0.01, "specificity": 0.01, "auc": 0.5}
_STEPS = 20  # a suggested minimum is a multiple of one twentieth


def starting_figures(study: Study, among_answers: bool) -> dict[str, float]:
    """The rule's figures, under the names of the fields of `Plan`.

    They are those that Validate will judge, unless the plan is for the precision among answers. It judges a rule with
    groups in each of them too, so the sensitivity, the specificity and the prevalence are the lowest of any.
    """
    matrix = study.matrix if among_answers else study.counts.judged(study.rule)
    by_group = _matrices_by_group(study)
    prevalence = study.analysis.prevalence or study.counts.prevalence
    equivocal = m.share_at(matrix, ("equivocal_events", "equivocal_non_events"), m.EVENTS + m.NON_EVENTS, prevalence)
    sensitivity_key, specificity_key = m.headline_measures(has_middle=not among_answers)
    figures = {
        "prevalence": float(f"{_lowest_prevalence(study, by_group):.3g}"),
        "groups": max(1, len(by_group)),
        "auc": min(_HIGHEST_AUC, round(study.areas.auc.value or 0.5, 3)),
        "equivocal": round(equivocal or 0, 3),
        "equivocal_events": round(1 - (m.MEASURES["reportable_events"](matrix.bare).value or 0), 3),
        "sensitivity": _lowest_value(sensitivity_key, [matrix, *by_group]),
        "specificity": _lowest_value(specificity_key, [matrix, *by_group]),
    }
    return figures | _targets(study, figures)


def _matrices_by_group(study: Study) -> list[m.Matrix]:
    """Each group's matrix at its own thresholds, for a rule that has groups."""
    if not study.rule.by_group:
        return []
    counts = study.counts.in_groups(study.rule.by_group.groups)
    return [counts[name].judged(within) for name, within in m.rules_in_groups(study.rule).items()]


def _lowest_prevalence(study: Study, by_group: list[m.Matrix]) -> float:
    """The stated prevalence, or else the lowest of all the cases and of each group that has events."""
    if study.analysis.prevalence:
        return study.analysis.prevalence
    in_groups = [matrix.total(m.EVENTS) / matrix.total() for matrix in by_group if matrix.total(m.EVENTS)]
    return min([study.counts.prevalence, *in_groups])


def _lowest_value(key: str, matrices: list[m.Matrix]) -> float:
    values = [m.MEASURES[key](matrix.bare).value for matrix in matrices]
    return round(min((value for value in values if value is not None), default=0), 3)


def _goal_terms(study: Study) -> tuple[m.GoalTerm, ...]:
    goal = study.standing.goal
    return m.Goal.parse(goal).terms if goal else ()


def _targets(study: Study, figures: dict[str, float]) -> dict[str, float]:
    """Each minimum, and each figure for another test to beat.

    A minimum is the target of the rule's goal. With none it is, like the other test's figure, the round number that
    lies 5 to 10 points under what is expected.
    """
    levels = {term.target: term.level for term in _goal_terms(study)}
    targets = {}
    for name, least in _LEAST_MINIMUM.items():
        steps_below = math.floor(_STEPS * figures[name] - 1 + 1e-9)
        lower = max(least, steps_below / _STEPS)
        targets[f"min_{name}"] = levels.get(name, lower)
        targets[f"other_{name}"] = lower
    if levels.get("equivocal"):
        targets["max_equivocal"] = levels["equivocal"]
    return targets


def unplanned_targets(study: Study, plan: m.Plan) -> list[str]:
    """The targets of the rule's goal that a plan does not cover, in words."""
    covered = {
        "sensitivity": plan.min_sensitivity,
        "specificity": plan.min_specificity,
        "equivocal": plan.max_equivocal,
    }
    terms = [term for term in _goal_terms(study) if term.measure and not covered.get(term.target)]
    return [study.vocabulary.term_words(term) for term in terms]
