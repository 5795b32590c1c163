"""The measures of tiers. Each tier is the middle row of a matrix of its own, so it takes any design's intervals.

The browser replays records of TIER_MEASURES, `tier_pair` and `tier_doubt`, so they must keep to plain arithmetic.
"""

from dataclasses import dataclass
from itertools import pairwise

from ..arrays import Amount
from ..counts.cumulative import Counts
from ..counts.matrix import ALL_CASES, CALLED_EQUIVOCAL, Matrix
from ..rules.rule import Rule
from .definitions import MEASURES, Ratio, Share
from .estimate import Estimate, exceeds

# What can be said of two neighbouring tiers. These are values in the JSON, and they also end a sentence about the two.
NO_DOUBT = ""
TIERS_REVERSED = "run the wrong way"
TIERS_ALIKE = "cannot be told apart"

_TIER_CASES = CALLED_EQUIVOCAL
_TIER_EVENTS = ("equivocal_events",)

TIER_MEASURES: dict[str, Share | Ratio] = {
    "share": Share(
        label="Patients",
        meaning="The share of all cases that are in this tier",
        part=_TIER_CASES,
        whole=ALL_CASES,
        empty="no cases",
    ),
    "risk": Share(
        label="Observed risk",
        meaning="Events among the cases in this tier",
        part=_TIER_EVENTS,
        whole=_TIER_CASES,
        empty="no cases",
    ),
    "lr": Ratio(
        label="Likelihood ratio",
        meaning="How much a score in this tier multiplies the odds",
        zone=_TIER_CASES,
    ),
}


@dataclass(frozen=True)
class Tier:
    """One tier's cases and its TIER_MEASURES. `doubt` is what `tier_doubt` says of this tier and the one below it."""

    name: str
    events: Amount
    non_events: Amount
    share: Estimate
    risk: Estimate
    lr: Estimate
    doubt: str


def tiers(counts: Counts, rule: Rule) -> list[Tier]:
    """Each tier's cases and measures, from the lowest risk.

    >>> from cutline.metrics import Thresholds
    >>> [tier.risk.fraction for tier in tiers(Counts.of([0, 0, 1, 0, 1, 1], range(6)), Thresholds.tiers([2, 4]))]
    [(0, 2), (1, 2), (2, 2)]
    """
    matrices = [counts.zone_matrix(rule, zone) for zone in rule.zones]
    doubts = [NO_DOUBT] + [tier_doubt(tier_pair(lower, upper)) for lower, upper in pairwise(matrices)]
    return [_tier(zone.name, matrix, doubt) for zone, matrix, doubt in zip(rule.zones, matrices, doubts, strict=True)]


def _tier(name: str, matrix: Matrix, doubt: str) -> Tier:
    estimates = {key: measure(matrix) for key, measure in TIER_MEASURES.items()}
    return Tier(name, events=matrix.equivocal_events, non_events=matrix.equivocal_non_events, doubt=doubt, **estimates)


def tier_matrices(counts: Counts, rule: Rule) -> list[Matrix]:
    """The matrix of each tier, from the lowest risk, and then the `tier_pair` of each two neighbours."""
    matrices = [counts.zone_matrix(rule, zone) for zone in rule.zones]
    return matrices + [tier_pair(lower, upper) for lower, upper in pairwise(matrices)]


def tier_pair(lower: Matrix, upper: Matrix) -> Matrix:
    """Two neighbouring tiers as one matrix, the upper positive, each as the plain cases that its risk rests on."""
    lower_events, lower_cases = lower.effective(_TIER_EVENTS, _TIER_CASES)
    upper_events, upper_cases = upper.effective(_TIER_EVENTS, _TIER_CASES)
    return Matrix(tp=upper_events, fp=upper_cases - upper_events, fn=lower_events, tn=lower_cases - lower_events)


def tier_doubt(pair: Matrix) -> str:
    """Any doubt that the risk rises within a `tier_pair`, by Newcombe's 95% interval for the difference."""
    upper_risk = MEASURES["risk_positive"](pair)
    lower_risk = MEASURES["risk_negative"](pair)
    if exceeds(upper_risk, lower_risk):
        return NO_DOUBT
    if exceeds(lower_risk, upper_risk):
        return TIERS_REVERSED
    return TIERS_ALIKE
