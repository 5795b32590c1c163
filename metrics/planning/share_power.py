"""The exact power of targets for shares, when the number of patients in each class is left to chance."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..arrays import Floats
from ..measures.estimate import Z
from ..search.assured_cutoffs import ALPHA
from .plan import Plan

_BLOCK = 512


@dataclass(frozen=True)
class Target:
    """This `part` of the patients bear on a share that is truly `expected`, and whose bound must reach `level`."""

    part: float
    expected: float
    level: float

    def needed(self, cases: Floats) -> Floats:
        """The right calls that clear it: so many would be rarer than the risk, were the level true."""
        from scipy.special import ndtri

        level = self.level
        too_few = np.floor(cases * level - ndtri(ALPHA) * np.sqrt(cases * level * (1 - level))) - 2
        needed: Floats = np.maximum(too_few, 1)
        while (short := _at_least(needed, cases, level) > ALPHA).any():
            needed += short
        return needed

    def chances(self, least: int, most: int) -> Floats:
        """Of clearing it with each number of cases from `least` to `most`."""
        blocks = [_block(self, block) for block in range(least // _BLOCK, most // _BLOCK + 1)]
        return np.concatenate(blocks)[least % _BLOCK :][: most - least + 1]

    def tooth(self, patients: int) -> float:
        """Over about this many more patients, the power can fall before it rises again."""
        return (1 / min(self.level, 1 - self.level) + math.sqrt(patients * self.part)) / self.part


class Discordance(Target):
    """McNemar's test asks whether over half of the events on which two tests differ favour one of them."""

    def needed(self, cases: Floats) -> Floats:
        return np.asarray(np.floor((cases + Z * np.sqrt(cases)) / 2) + 1)


def _at_least(right: Floats, cases: Floats, share: float) -> Floats:
    """The binomial chance of so many right calls, or more."""
    from scipy.special import betainc

    return np.where(right > cases, 0.0, betainc(right, np.maximum(cases - right + 1, 1), share))


@lru_cache(512)
def _block(target: Target, block: int) -> Floats:
    cases = np.arange(block * _BLOCK, (block + 1) * _BLOCK, dtype=float)
    return _at_least(target.needed(cases), cases, target.expected)


def targets(plan: Plan) -> dict[str, Target]:
    found = {}
    if plan.sensitivity and plan.min_sensitivity:
        found["sensitivity"] = Target(plan.prevalence, plan.sensitivity, plan.min_sensitivity)
    if plan.specificity and plan.min_specificity:
        found["specificity"] = Target(1 - plan.prevalence, plan.specificity, plan.min_specificity)
    if plan.max_equivocal:
        found["equivocal"] = Target(1, 1 - plan.equivocal, 1 - plan.max_equivocal)
    if plan.other_sensitivity:
        _, won, lost, _ = plan.found_by
        found["sensitivity_difference"] = Discordance(plan.prevalence * (won + lost), won / (won + lost), 0.5)
    return found


def power(patients: int, target: Target, of_rest: Target | None = None) -> float:
    """The chance of clearing a target and, in the other patients, a second one."""
    from scipy.special import gammaln, xlog1py, xlogy

    mean = patients * target.part
    reach = 7 * math.sqrt(mean * (1 - target.part)) + 7
    least, most = max(0, int(mean - reach)), min(patients, int(mean + reach))
    cases = np.arange(least, most + 1)
    ways = gammaln(patients + 1) - gammaln(cases + 1) - gammaln(patients - cases + 1)
    chances = np.exp(ways + xlogy(cases, target.part) + xlog1py(patients - cases, -target.part))
    if of_rest:
        chances *= of_rest.chances(patients - most, patients - least)[::-1]
    return min(1.0, float(chances @ target.chances(least, most)))


def joint_power(patients: int, every: dict[str, Target]) -> float:
    """A cap on equivocals shares its patients with the other targets, so its whole chance of failing is taken off."""
    cap = every.get("equivocal")
    classes = power(patients, *(target for target in every.values() if target is not cap))
    return max(0.0, classes - (1 - power(patients, cap) if cap else 0))
