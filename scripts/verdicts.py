"""How often a rule is "Validated" when it only just has its target: python -m scripts.verdicts [STUDIES]

It prints the table in docs/methods.md. Each study is synthetic, and is weighed as Cutline weighs it by default.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, ndtri

from cutline import metrics as m

STUDIES = 1000
SIZES = (300, 1000, 5000)
PREVALENCE, SHIFT, HORIZON = 0.2, 1.8, 1.0
POWER_MARGIN = 0.1  # power is for a target this far below the truth


@dataclass(frozen=True)
class Cohort:
    """Normal scores, which are `SHIFT` higher with the event."""

    event: m.Flags
    score: m.Floats
    rng: np.random.Generator

    @classmethod
    def drawn(cls, size: int, rng: np.random.Generator) -> "Cohort":
        event = rng.random(size) < PREVALENCE
        return cls(event, rng.normal(SHIFT * event), rng)


# A design makes a study of about so many rows, given the cutoff: its sample, and the sample's scores.
Design = Callable[[int, float, np.random.Generator], tuple[m.Sample, m.Floats]]
Chances = Callable[[Cohort, float], m.Floats]


def plain(size: int, _: float, rng: np.random.Generator) -> tuple[m.Sample, m.Floats]:
    cohort = Cohort.drawn(size, rng)
    return m.Sample.of(cohort.event), cohort.score


def repeated(rows: int, alike: float) -> Design:
    """Patients with so many rows, whose scores have the correlation `alike`."""

    def design(size: int, _: float, rng: np.random.Generator) -> tuple[m.Sample, m.Floats]:
        cohort = Cohort.drawn(2 * size // rows, rng)
        patients = np.repeat(np.arange(len(cohort.event)), rows)
        event = cohort.event[patients]
        shared = (cohort.score - SHIFT * cohort.event)[patients]
        noise = np.sqrt(alike) * shared + np.sqrt(1 - alike) * rng.normal(size=len(patients))
        return m.Sample.of(event, patients=patients), noise + SHIFT * event

    return design


def weighted(chances: Chances) -> Design:
    def design(size: int, cutoff: float, rng: np.random.Generator) -> tuple[m.Sample, m.Floats]:
        cohort = Cohort.drawn(3 * size, rng)
        chance = chances(cohort, cutoff)
        drawn = rng.random(len(chance)) < chance
        return m.Sample.of(cohort.event[drawn], weights=1 / chance[drawn]), cohort.score[drawn]

    return design


def verified(chances: Chances) -> Design:
    """Corrected where Cutline would ask, and else with the unverified left out."""

    def design(size: int, cutoff: float, rng: np.random.Generator) -> tuple[m.Sample, m.Floats]:
        cohort = Cohort.drawn(size, rng)
        known = rng.random(size) < chances(cohort, cutoff)
        sample = m.Sample.of(cohort.event & known)
        if m.verification_evidence(sample, cohort.score, known) < 1:
            return sample.take(known), cohort.score[known]
        strata = m.verification_strata(cohort.score, known, sample.cases)
        return replace(sample, verification=m.Strata(strata, known)), cohort.score

    return design


def followed(rates: Chances) -> Design:
    """Lost at these rates. An event comes at any time before the horizon."""

    def design(size: int, cutoff: float, rng: np.random.Generator) -> tuple[m.Sample, m.Floats]:
        cohort = Cohort.drawn(size, rng)
        ending = np.where(cohort.event, rng.uniform(0, HORIZON, size), 2 * HORIZON)
        loss = rng.exponential(1 / rates(cohort, cutoff))
        sample = m.Sample.of(cohort.event & (ending <= loss), time=np.minimum(ending, loss), horizon=HORIZON)
        assert sample.follow_up
        follow_up = replace(sample.follow_up, strata=m.loss_strata(sample, cohort.score))
        return replace(sample, follow_up=follow_up), cohort.score

    return design


DESIGNS: dict[str, Design] = {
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


def validated(design: Design, name: str, truth: float, size: int, studies: int, seed: int = 0) -> tuple[float, float]:
    """The share of studies in which a sensitivity or a specificity is met: at its true value, and at a lower target."""
    rng = np.random.default_rng(seed)
    cutoff = float(SHIFT - ndtri(truth) if name == "sensitivity" else ndtri(truth))
    goal = m.Goal.parse(f"{name}={truth}")
    bounds = np.zeros(studies)
    for study in range(studies):
        try:
            sample, scores = design(size, cutoff, rng)
        except m.InputError:  # nobody reached the horizon
            continue
        bounds[study] = goal.verdicts(m.Counts.in_sample(sample, scores).matrix(m.Thresholds.cutoff(cutoff)))[0].bound
    return float(np.mean(bounds >= truth)), float(np.mean(bounds >= truth - POWER_MARGIN))


def table(studies: int) -> str:
    """For each design and size, the worst share of false verdicts and the mean power, over four targets."""
    targets = [("sensitivity", 0.7), ("sensitivity", 0.85), ("sensitivity", 0.95), ("specificity", 0.85)]
    lines = [["Design", *(f"{size:,} rows" for size in SIZES)], ["---"] * (1 + len(SIZES))]
    for title, design in DESIGNS.items():
        cells = []
        for size in SIZES:
            false, power = np.array([validated(design, *target, size, studies) for target in targets]).T
            cells.append(f"{100 * false.max():.1f}, {100 * power.mean():.0f}")
        lines.append([title, *cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


if __name__ == "__main__":
    print(table(int(sys.argv[1]) if len(sys.argv) > 1 else STUDIES))
