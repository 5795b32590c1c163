"""Net benefit and the decision curve. Only for a score that the user says is a probability."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..counting.counts import Counts
from ..counting.decimals import without_noise
from ..counting.rule import Rule
from ..measures.estimate import Estimate, undefined
from .summary import as_risk


@dataclass(frozen=True, eq=False)
class DecisionCurve:
    """Treating nobody has a net benefit of 0."""

    risks: Floats
    score: Floats
    treat_all: Floats


def cutoff_risk(counts: Counts, rule: Rule, scale: float) -> float:
    return float(as_risk(np.array([counts.sign * rule.low]), counts.lower_is_event, scale)[0])


def _benefit(tp: int, fp: int, total: int, risk: float) -> float:
    return (tp - fp * risk / (1 - risk)) / total


def net_benefit(counts: Counts, rule: Rule, scale: float | None) -> Estimate:
    """TP/n - FP/n * t/(1 - t), where t is the cutoff as a risk."""
    if scale is None:
        return undefined("the score is not a probability")
    if rule.is_band:
        return undefined("a band has no single risk threshold")
    risk, matrix = cutoff_risk(counts, rule, scale), counts.matrix(rule)
    if risk == 1:
        return undefined("the cutoff is a risk of 1")
    return Estimate(_benefit(matrix.tp, matrix.fp, counts.total, risk))


def treat_all_benefit(counts: Counts, risk: float) -> float:
    return _benefit(counts.events, counts.non_events, counts.total, risk)


def decision_curve(counts: Counts, scale: float) -> DecisionCurve:
    risks = np.arange(1, 200) / 200
    cutoffs = (without_noise(scale * (1 - risk if counts.lower_is_event else risk), scale) for risk in risks)
    score = [net_benefit(counts, Rule.cutoff(cutoff), scale).value for cutoff in cutoffs]
    return DecisionCurve(risks, np.array(score), np.array([treat_all_benefit(counts, risk) for risk in risks]))
