"""What several tests of the statistics need."""

import numpy as np

from cutline import metrics as m


def choose(counts, goal, scale=None, prevalence=None):
    """The choice for a goal that is given as text."""
    return m.choose(counts, m.Goal.parse(goal), scale, prevalence)


def risks(seed, size=400):
    """Outcomes, and predicted risks that are a little too low: the true risk is the prediction to the power 0.8."""
    rng = np.random.default_rng(seed)
    risk = rng.beta(2, 4, size).round(3).clip(0.001, 0.999)
    return rng.random(size) < risk**0.8, risk
