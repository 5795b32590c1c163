"""How far a chosen rule can be trusted: the bootstrap chooses again in every resample."""

from dataclasses import dataclass, field

import numpy as np

from ..arrays import Floats
from ..counts.cumulative import Counts
from ..counts.matrix import EVENTS, NON_EVENTS, Matrix
from ..counts.merged_scores import merged
from ..counts.reweighting import share_at, shares_at
from ..designs.resampling import Bootstrap
from ..measures.definitions import MEASURES, Share
from ..measures.estimate import Estimate
from .goal_search import choose
from .goals import Goal

CUTOFF_SHARES = ("sensitivity", "specificity", "ppv", "npv", "accuracy")
BAND_SHARES = ("rule_out_sensitivity", "rule_in_specificity", "ppv", "npv", "accuracy", "reportable")


@dataclass(frozen=True)
class Optimism:
    """A share in all the cases, and its means in the resamples and in the cases that each left out."""

    apparent: float | None
    in_bag: float | None
    out_of_bag: float | None
    undefined: int


@dataclass(frozen=True, eq=False)
class Stability:
    """`edges` has a row of low and high for each resample that had both classes."""

    low: Estimate
    high: Estimate
    edges: Floats = field(repr=False)
    shares: dict[str, Optimism]
    one_class: int
    unmet: int


def stability(
    counts: Counts, goal: Goal, bootstrap: Bootstrap, risk_scale: float | None = None, prevalence: float | None = None
) -> Stability:
    rule = choose(counts, goal, risk_scale, prevalence).rule
    source = merged(counts, counts.cuts(rule))
    edges, inside, outside, unmet, half = [], [], [], 0, len(source.scores)
    for drawn, left, design in source.design.resamples(source.cells, bootstrap):
        resample = source.with_cells(drawn, design)
        if not resample.has_both_classes:
            continue
        choice = choose(resample, goal, risk_scale, prevalence)
        unmet += choice.status not in ("met", "crossed")
        edges.append((choice.rule.low, choice.rule.high))
        inside.append(resample.matrix(choice.rule).bare)
        end, begin = source.cuts(choice.rule)
        fn, undecided, tp, tn, unsure, fp = (
            part[a:b].sum() for part in (left[:half], left[half:]) for a, b in ((0, end), (end, begin), (begin, half))
        )
        outside.append(Matrix(tp, fp, fn, tn, undecided, unsure))
    spread = np.array(edges).reshape(-1, 2)
    shares = optimism(counts.matrix(rule), inside, outside, prevalence, bool((spread[:, 0] < spread[:, 1]).any()))
    low, high = _spread(rule.low, spread[:, 0]), _spread(rule.high, spread[:, 1])
    return Stability(low, high, spread, shares, bootstrap.resamples - len(edges), unmet)


def optimism(
    here: Matrix, inside: list[Matrix], outside: list[Matrix], prevalence: float | None, band: bool
) -> dict[str, Optimism]:
    """From the matrices of all the cases, of each resample, and of what each left out."""
    shares, together = {}, [_together(matrices) for matrices in (inside, outside)]
    for key in BAND_SHARES if band else CUTOFF_SHARES:
        measure = MEASURES[key]
        assert isinstance(measure, Share)
        every = (shares_at(matrices, measure.part, measure.whole, prevalence) for matrices in together)
        in_bag, out_of_bag = (each[~np.isnan(each)] for each in every)
        means = (float(each.mean()) if len(each) else None for each in (in_bag, out_of_bag))
        apparent = share_at(here, measure.part, measure.whole, prevalence)
        shares[key] = Optimism(apparent, next(means), next(means), len(outside) - len(out_of_bag))
    return shares


def _together(matrices: list[Matrix]) -> Matrix:
    return Matrix(**{cell: np.array([getattr(at, cell) for at in matrices], float) for cell in EVENTS + NON_EVENTS})


def _spread(edge: float, resampled: Floats) -> Estimate:
    """The middle 95% of the chosen edges, bounded by edges that were really chosen."""
    if not len(resampled):
        return Estimate(edge)
    low, high = np.quantile(resampled, [0.025, 0.975], method="inverted_cdf")
    return Estimate(edge, float(low), float(high))
