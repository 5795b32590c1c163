"""Net benefit and the decision curve. Only for a score that the user says is a probability."""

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


@dataclass(frozen=True, eq=False)
class DecisionCurve:
    """Treating nobody has a net benefit of 0."""

    risks: Floats
    score: Floats
    treat_all: Floats


def cutoff_risk(counts: Counts, rule: Rule, scale: float) -> float:
    return float(as_risk(np.array([counts.sign * rule.thresholds.low]), counts.lower_is_event, scale)[0])


def benefit(matrix: Matrix, risk: float, prevalence: float | None = None) -> float:
    """The net benefit of treating those who are called positive, for someone who would act at this risk."""
    cells = per_thousand(matrix, prevalence) if prevalence else {"tp": matrix.tp, "fp": matrix.fp}
    return (cells["tp"] - cells["fp"] * risk / (1 - risk)) / (1000 if prevalence else matrix.total())


def net_benefit(counts: Counts, rule: Rule, scale: float | None, prevalence: float | None = None) -> Estimate:
    """TP/n - FP/n * t/(1 - t), where t is the cutoff as a risk; at the prevalence, if one is stated."""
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
    return benefit(counts.matrix_at(0, 0), risk, prevalence)


def decision_curve(counts: Counts, scale: float, prevalence: float | None = None) -> DecisionCurve:
    risks = np.arange(1, 200) / 200
    cutoffs = (without_noise(scale * (1 - risk if counts.lower_is_event else risk), scale) for risk in risks)
    score = [net_benefit(counts, Thresholds.cutoff(cutoff), scale, prevalence).value for cutoff in cutoffs]
    treat_all = [treat_all_benefit(counts, risk, prevalence) for risk in risks]
    return DecisionCurve(risks, np.array(score), np.array(treat_all))
