"""Net benefit and the decision curve (Vickers and Elkin 2006), for a score that the user says is a probability.

`scale` is 1 or 100: the score that stands for certainty. A net benefit is at the `prevalence`, if one is stated.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..counts.cumulative import Counts
from ..counts.matrix import Matrix
from ..counts.short_decimals import without_noise
from ..measures.at_prevalence import per_thousand
from ..measures.estimate import Estimate, undefined
from ..rules.rule import Rule
from ..rules.thresholds import Thresholds
from .calibration_summary import as_risk

_RISK_STEPS = 200


@dataclass(frozen=True, eq=False)
class DecisionCurve:
    """At each of the `risks`, the net benefit of acting on the `score` and of treating all. Treating none gives 0."""

    risks: Floats
    score: Floats
    treat_all: Floats


def cutoff_risk(counts: Counts, rule: Rule, scale: float) -> float:
    """The risk of the event, from 0 to 1, that a rule's cutoff stands for."""
    oriented = np.array([counts.sign * rule.thresholds.low])
    return float(as_risk(oriented, counts.lower_is_event, scale)[0])


def benefit(matrix: Matrix, risk: float, prevalence: float | None = None) -> float:
    """The net benefit of treating those who are called positive, for someone who would act at this risk.

    That is TP/n - FP/n * t/(1 - t), for the risk t. The browser replays a record of this function, so it must keep to
    plain arithmetic.
    """
    if prevalence:
        matrix = Matrix(**per_thousand(matrix, prevalence))
    net_true_positives = matrix.tp - matrix.fp * risk / (1 - risk)
    people = 1000 if prevalence else matrix.total()
    return net_true_positives / people


def net_benefit(counts: Counts, rule: Rule, scale: float | None, prevalence: float | None = None) -> Estimate:
    """A rule's net benefit, for someone who would act at the risk that its cutoff stands for. It has no interval."""
    if scale is None:
        return undefined("the score is not a probability")
    if rule.columns:
        return undefined("the rule has no single risk threshold")
    if rule.has_middle:
        return undefined("a band has no single risk threshold")
    if prevalence is not None and not counts.has_both_classes:
        return undefined("only one class")
    risk = cutoff_risk(counts, rule, scale)
    if risk == 1:
        return undefined("the cutoff is a risk of 1")
    return Estimate(benefit(counts.matrix(rule), risk, prevalence))


def treat_all_benefit(counts: Counts, risk: float, prevalence: float | None = None) -> float:
    """The net benefit of treating everybody, for someone who would act at this risk."""
    return benefit(counts.matrix_at(0, 0), risk, prevalence)


def decision_curve(counts: Counts, scale: float, prevalence: float | None = None) -> DecisionCurve:
    """The net benefits at even steps of risk between 0 and 1, each with the score's cutoff at that risk."""
    risks = np.arange(1, _RISK_STEPS) / _RISK_STEPS
    probabilities = 1 - risks if counts.lower_is_event else risks
    cutoffs = [Thresholds.cutoff(without_noise(scale * probability, scale)) for probability in probabilities]
    return DecisionCurve(
        risks=risks,
        score=np.array([net_benefit(counts, cutoff, scale, prevalence).value for cutoff in cutoffs]),
        treat_all=np.array([treat_all_benefit(counts, risk, prevalence) for risk in risks]),
    )
