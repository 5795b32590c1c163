"""How often a rule is "Validated" when it only just has its target: python -m scripts.false_verdicts [STUDIES]

It prints the table in docs/methods.md. Each study is synthetic, and is weighed as Cutline weighs it by default.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit, ndtri

from cutline import metrics as m

from .markdown_table import markdown_table

STUDIES = 1000
SIZES = (300, 1000, 5000)
TARGETS = (("sensitivity", 0.7), ("sensitivity", 0.85), ("sensitivity", 0.95), ("specificity", 0.85))
PREVALENCE = 0.2
SHIFT = 1.8
HORIZON = 1.0
POWER_MARGIN = 0.1  # power is for a target this far below the truth


@dataclass(frozen=True)
class NormalCohort:
    """Normal scores, which are `SHIFT` higher with the event."""

    event: m.Flags
    score: m.Floats
    rng: np.random.Generator

    @classmethod
    def drawn(cls, size: int, rng: np.random.Generator) -> Self:
        """A random cohort of so many people."""
        event = rng.random(size) < PREVALENCE
        return cls(event, rng.normal(SHIFT * event), rng)


# Makes a study of about so many rows, given the cutoff: its sample, and the sample's scores.
StudyMaker = Callable[[int, float, np.random.Generator], tuple[m.Sample, m.Floats]]
# Gives each person's chance of something, or its rate, given the cutoff.
Chances = Callable[[NormalCohort, float], m.Floats]


def plain(size: int, _: float, rng: np.random.Generator) -> tuple[m.Sample, m.Floats]:
    """A simple random sample."""
    cohort = NormalCohort.drawn(size, rng)
    return m.Sample.of(cohort.event), cohort.score


def repeated(rows: int, correlation: float) -> StudyMaker:
    """Studies of patients with so many rows each, whose scores have this correlation."""

    def design(size: int, _: float, rng: np.random.Generator) -> tuple[m.Sample, m.Floats]:
        cohort = NormalCohort.drawn(2 * size // rows, rng)
        patients = np.repeat(np.arange(len(cohort.event)), rows)
        event = cohort.event[patients]
        shared = (cohort.score - SHIFT * cohort.event)[patients]
        noise = np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * rng.normal(size=len(patients))
        return m.Sample.of(event, patients=patients), noise + SHIFT * event

    return design


def weighted(chances: Chances) -> StudyMaker:
    """Studies in which each person is drawn with these chances, and weighted to make up for it."""

    def design(size: int, cutoff: float, rng: np.random.Generator) -> tuple[m.Sample, m.Floats]:
        cohort = NormalCohort.drawn(3 * size, rng)
        chance = chances(cohort, cutoff)
        drawn = rng.random(len(chance)) < chance
        return m.Sample.of(cohort.event[drawn], weights=1 / chance[drawn]), cohort.score[drawn]

    return design


def verified(chances: Chances) -> StudyMaker:
    """Studies in which an outcome is verified with these chances.

    Each is corrected where Cutline would ask, and else has the unverified left out.
    """

    def design(size: int, cutoff: float, rng: np.random.Generator) -> tuple[m.Sample, m.Floats]:
        cohort = NormalCohort.drawn(size, rng)
        known = rng.random(size) < chances(cohort, cutoff)
        sample = m.Sample.of(cohort.event & known)
        if m.verification_evidence(sample, cohort.score, known) < 1:
            return sample.take(known), cohort.score[known]
        strata = m.verification_strata(cohort.score, known, sample.cases)
        return replace(sample, verification=m.Strata(strata, known)), cohort.score

    return design


def followed(rates: Chances) -> StudyMaker:
    """Studies in which people are lost at these rates. An event comes at any time before the horizon."""

    def design(size: int, cutoff: float, rng: np.random.Generator) -> tuple[m.Sample, m.Floats]:
        cohort = NormalCohort.drawn(size, rng)
        ending = np.where(cohort.event, rng.uniform(0, HORIZON, size), 2 * HORIZON)
        loss = rng.exponential(1 / rates(cohort, cutoff))
        sample = m.Sample.of(cohort.event & (ending <= loss), time=np.minimum(ending, loss), horizon=HORIZON)
        assert sample.follow_up
        follow_up = replace(sample.follow_up, strata=m.loss_strata(sample, cohort.score))
        return replace(sample, follow_up=follow_up), cohort.score

    return design


DESIGNS: dict[str, StudyMaker] = {
    "Plain": plain,
    "4 rows a patient, much alike": repeated(4, 0.8),
    "16 rows a patient, a little alike": repeated(16, 0.2),
    "Weights of 5 for non-events": weighted(lambda cohort, _: np.where(cohort.event, 1, 0.2)),
    "Weights of 10 for negatives": weighted(lambda cohort, cutoff: np.where(cohort.score >= cutoff, 1, 0.1)),
    "Weights of 20 for the lowest scores": weighted(lambda cohort, _: np.where(cohort.score > 0.3, 0.6, 0.03)),
    "Weights that fall with the score": weighted(lambda cohort, _: 0.02 + 0.98 * expit(2.5 * (cohort.score - 1.5))),
    "Weights of 20 at random": weighted(lambda cohort, _: cohort.rng.choice([0.6, 0.03], len(cohort.score))),
    "A fifth of negatives verified": verified(lambda cohort, cutoff: np.where(cohort.score >= cutoff, 1, 0.2)),
    "Verification rises with the score": verified(lambda cohort, _: 0.05 + 0.9 * expit(2 * (cohort.score - 1))),
    "Verification rises a little": verified(lambda cohort, _: expit(0.2 * cohort.score)),
    "Half lost at random": followed(lambda cohort, _: np.full(len(cohort.score), 0.7)),
    "Low scores lost sooner": followed(lambda cohort, _: 0.7 * np.exp(-0.7 * cohort.score).clip(0, 3)),
    "Low scores lost a little sooner": followed(lambda cohort, _: 0.7 * np.exp(-0.15 * cohort.score)),
    "Negatives lost sooner": followed(lambda cohort, cutoff: np.where(cohort.score >= cutoff, 0.2, 1.2)),
    "High scores lost sooner": followed(lambda cohort, _: 0.5 * np.exp(0.5 * cohort.score).clip(0, 4)),
}


def validated(
    design: StudyMaker, name: str, truth: float, size: int, studies: int, seed: int = 0
) -> tuple[float, float]:
    """The share of studies in which a sensitivity or a specificity is met: at its true value, and at a lower one."""
    rng = np.random.default_rng(seed)
    cutoff = float(SHIFT - ndtri(truth) if name == "sensitivity" else ndtri(truth))
    rule = m.Thresholds.cutoff(cutoff)
    goal = m.Goal.parse(f"{name}={truth}")
    bounds = np.zeros(studies)
    for study in range(studies):
        try:
            sample, scores = design(size, cutoff, rng)
        except m.InputError:  # nobody reached the horizon
            continue
        (verdict,) = goal.verdicts(m.Counts.in_sample(sample, scores).matrix(rule))
        bounds[study] = verdict.bound
    return float(np.mean(bounds >= truth)), float(np.mean(bounds >= truth - POWER_MARGIN))


def _table_cell(design: StudyMaker, size: int, studies: int) -> str:
    """The worst share of false verdicts and the mean power, in per cent, over the `TARGETS`."""
    shares = [validated(design, name, truth, size, studies) for name, truth in TARGETS]
    false_verdicts, powers = np.array(shares).T
    return f"{100 * false_verdicts.max():.1f}, {100 * powers.mean():.0f}"


def verdict_table(studies: int) -> str:
    """A Markdown table with a row for each design and a column for each size."""
    rows = [[title, *(_table_cell(design, size, studies) for size in SIZES)] for title, design in DESIGNS.items()]
    return markdown_table(["Design", *(f"{size:,} rows" for size in SIZES)], rows)


if __name__ == "__main__":
    print(verdict_table(int(sys.argv[1]) if len(sys.argv) > 1 else STUDIES))
