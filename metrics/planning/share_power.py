"""The exact power of targets for shares, when the number of patients in each class is left to chance."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..arrays import Floats
from ..measures.estimate import Z
from ..search.assured_cutoffs import ALPHA
from .plan import Plan

_BLOCK = 512  # the powers are cached for so many numbers of cases at a time
_TAIL = 7  # a number of cases has no chance once it is so many standard deviations, and so many more, from its mean


@dataclass(frozen=True)
class ShareTarget:
    """A share that is truly `expected`, and whose exact one-sided bound must reach `level`.

    The share is of some of a study's patients, its *cases*. Each patient is one of them with the chance `part`.
    """

    part: float
    expected: float
    level: float

    def right_calls_needed(self, cases: Floats) -> Floats:
        """For each number of cases, the critical value of the exact binomial test against the level."""
        from scipy.special import ndtri

        # Start safely below the normal approximation, and count up.
        deviations = np.sqrt(cases * self.level * (1 - self.level))
        needed: Floats = np.maximum(np.floor(cases * self.level - ndtri(ALPHA) * deviations) - 2, 1)
        while True:
            is_too_few = _binomial_tail(needed, cases, self.level) > ALPHA
            if not is_too_few.any():
                return needed
            needed[is_too_few] += 1

    def powers(self, fewest: int, most: int) -> Floats:
        """The chance of clearing the target with each number of cases from `fewest` to `most`."""
        blocks = [_powers_in_block(self, block) for block in range(fewest // _BLOCK, most // _BLOCK + 1)]
        start = fewest % _BLOCK
        return np.concatenate(blocks)[start : start + most - fewest + 1]

    def tooth(self, patients: int) -> float:
        """The length of a tooth in the power's saw: over about so many more patients, it can fall before it rises."""
        return (1 / min(self.level, 1 - self.level) + math.sqrt(patients * self.part)) / self.part


class DiscordanceTarget(ShareTarget):
    """The target of McNemar's test: that over half of the events on which two tests differ favour one of them."""

    def right_calls_needed(self, cases: Floats) -> Floats:
        return np.asarray(np.floor((cases + Z * np.sqrt(cases)) / 2) + 1)


def share_targets(plan: Plan) -> dict[str, ShareTarget]:
    """Each target that a plan sets for a share, by its name. A cap on equivocals is a minimum for the answers."""
    targets = {}
    if plan.sensitivity and plan.min_sensitivity:
        targets["sensitivity"] = ShareTarget(plan.prevalence, plan.sensitivity, level=plan.min_sensitivity)
    if plan.specificity and plan.min_specificity:
        targets["specificity"] = ShareTarget(1 - plan.prevalence, plan.specificity, level=plan.min_specificity)
    if plan.max_equivocal:
        targets["equivocal"] = ShareTarget(part=1, expected=1 - plan.equivocal, level=1 - plan.max_equivocal)
    if plan.other_sensitivity:
        discordant = plan.found_by.only_this + plan.found_by.only_other
        targets["sensitivity_difference"] = DiscordanceTarget(
            part=plan.prevalence * discordant, expected=plan.found_by.only_this / discordant, level=0.5
        )
    return targets


def share_power(patients: int, target: ShareTarget, of_rest: ShareTarget | None = None) -> float:
    """The chance that a study of this size clears a target and, in the rest of its patients, any second target."""
    from scipy.special import gammaln, xlog1py, xlogy

    mean = patients * target.part
    reach = _TAIL * math.sqrt(mean * (1 - target.part)) + _TAIL
    fewest = max(0, int(mean - reach))
    most = min(patients, int(mean + reach))
    cases = np.arange(fewest, most + 1)
    log_combinations = gammaln(patients + 1) - gammaln(cases + 1) - gammaln(patients - cases + 1)
    binomial_chances = np.exp(log_combinations + xlogy(cases, target.part) + xlog1py(patients - cases, -target.part))
    if of_rest:
        binomial_chances *= of_rest.powers(patients - most, patients - fewest)[::-1]
    return min(1.0, float(binomial_chances @ target.powers(fewest, most)))


def joint_share_power(patients: int, targets: dict[str, ShareTarget]) -> float:
    """The chance that a study of this size clears all of a plan's `share_targets`.

    A cap on equivocals shares its patients with the other targets, so its whole chance of failing is taken off
    (Bonferroni).
    """
    cap = targets.get("equivocal")
    class_targets = [target for target in targets.values() if target is not cap]
    power = share_power(patients, *class_targets)
    if cap:
        power -= 1 - share_power(patients, cap)
    return max(0.0, power)


@lru_cache(512)
def _powers_in_block(target: ShareTarget, block: int) -> Floats:
    cases = np.arange(block * _BLOCK, (block + 1) * _BLOCK, dtype=float)
    return _binomial_tail(target.right_calls_needed(cases), cases, target.expected)


def _binomial_tail(right: Floats, cases: Floats, share: float) -> Floats:
    """The chance of so many right calls or more among so many cases, if each is right with the chance `share`."""
    from scipy.special import betainc

    return np.where(right > cases, 0.0, betainc(right, np.maximum(cases - right + 1, 1), share))
