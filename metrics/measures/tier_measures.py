"""The measures of tiers. Each tier is the middle row of a matrix of its own, so it takes any design's intervals."""

from dataclasses import dataclass
from itertools import pairwise

from ..arrays import Amount
from ..counts.cumulative import Counts
from ..counts.matrix import EVENTS, NON_EVENTS, Matrix
from ..rules.rule import Rule
from .definitions import MEASURES, Ratio, Share
from .estimate import Estimate, exceeds

_TIER = ("equivocal_events", "equivocal_non_events")
TIER_MEASURES: dict[str, Share | Ratio] = {
    "share": Share("Patients", "The share of all cases that are in this tier", _TIER, EVENTS + NON_EVENTS, "no cases"),
    "risk": Share("Observed risk", "Events among the cases in this tier", _TIER[:1], _TIER, "no cases"),
    "lr": Ratio("Likelihood ratio", "How much a score in this tier multiplies the odds", _TIER),
}


@dataclass(frozen=True)
class Tier:
    """`doubt` is what `tier_doubt` says of this tier and the one below it."""

    name: str
    events: Amount
    non_events: Amount
    share: Estimate
    risk: Estimate
    lr: Estimate
    doubt: str


def tier_matrices(counts: Counts, rule: Rule) -> list[Matrix]:
    """One for each tier from the lowest risk, and then one for each two neighbours. In those, the upper tier is
    positive and the lower negative, each as the plain cases that its risk's interval rests on.
    """
    each = [counts.zone_matrix(rule, zone) for zone in rule.zones]
    sizes = [matrix.effective(_TIER[:1], _TIER) for matrix in each]
    return each + [Matrix(tp, upper - tp, fn, lower - fn) for (fn, lower), (tp, upper) in pairwise(sizes)]


def tier_doubt(pair: Matrix) -> str:
    """Blank where the 95% interval of the rise in risk from one tier to the next lies above zero."""
    upper, lower = MEASURES["risk_positive"](pair), MEASURES["risk_negative"](pair)
    return "" if exceeds(upper, lower) else "run the wrong way" if exceeds(lower, upper) else "cannot be told apart"


def tiers(counts: Counts, rule: Rule) -> list[Tier]:
    """Each tier's cases and measures, from the lowest risk.

    >>> from cutline.metrics import Thresholds
    >>> [tier.risk.fraction for tier in tiers(Counts.of([0, 0, 1, 0, 1, 1], range(6)), Thresholds.tiers([2, 4]))]
    [(0, 2), (1, 2), (2, 2)]
    """
    names, matrices = [zone.name for zone in rule.zones], tier_matrices(counts, rule)
    doubts = ["", *map(tier_doubt, matrices[len(names) :])]
    return [
        Tier(
            name,
            matrix.equivocal_events,
            matrix.equivocal_non_events,
            doubt=doubt,
            **{key: measure(matrix) for key, measure in TIER_MEASURES.items()},
        )
        for name, matrix, doubt in zip(names, matrices, doubts, strict=False)
    ]
