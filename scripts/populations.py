"""Large synthetic populations with scores of many shapes, for `scripts.coverage`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from cutline import metrics as m
from metrics.calibration.logistic import expit, fit_logistic

_SIZE = 40_000
_LARGEST_SHIFT = 12.0
_BISECTIONS = 10

# A score from standard normal noise and a shift, which is 0 for a non-event.
ScoreShape = Callable[[m.Floats, m.Floats], m.Floats]
SHAPES: dict[str, ScoreShape] = {
    "normal": lambda noise, shift: noise + shift,
    "wide events": lambda noise, shift: noise * np.where(shift, 2, 1) + shift,
    "narrow events": lambda noise, shift: noise * np.where(shift, 0.5, 1) + shift,
    "skewed": lambda noise, shift: np.logaddexp(0, 2 * noise) * (1 + shift**3),
    "five grades": lambda noise, shift: (noise + shift).round().clip(-1, 3),
    "floored": lambda noise, shift: np.maximum(noise + shift, 0.5),
    # One event in 45 looks healthy.
    "silent events": lambda noise, shift: noise + np.where(np.sin(1e4 * noise) < 0.9976, shift, 0),
}
# No method was adjusted to these, so the widths and the power are measured on them.
FRESH_SHAPES: dict[str, ScoreShape] = {
    "heavy tails": lambda noise, shift: np.sinh(noise) + shift,
    "two peaks": lambda noise, shift: 0.6 * noise + np.tanh(4 * noise) + shift,
    "ceiling": lambda noise, shift: np.minimum(noise + shift, 2.2),
    "whole numbers": lambda noise, shift: np.exp(1 + 0.6 * (noise * np.where(shift, 1.3, 1) + shift)).round(),
}


@dataclass(frozen=True, eq=False)
class SimulatedPeople:
    """A population, or a study drawn from one. `risk` rises with the score, and `other` is a second, weaker score.

    Calibration has outcomes of its own, `happened`, so that the true risk at each prediction is known.
    """

    event: m.Flags
    risk: m.Floats
    other: m.Floats
    happened: m.Flags

    def take(self, rows: m.Ints) -> Self:
        """The people in these rows."""
        return type(self)(**{name: column[rows] for name, column in vars(self).items()})


def _shift_for_area(shape: ScoreShape, event: m.Flags, noise: m.Floats, area: float) -> float:
    """The shift of the events' scores that gives about this ROC area."""
    low = 0.0
    high = _LARGEST_SHIFT
    for _ in range(_BISECTIONS):
        shift = (low + high) / 2
        reached = m.auc(m.Counts.of(event, shape(noise, np.where(event, shift, 0)))).value or 0
        if reached < area:
            low = shift
        else:
            high = shift
    return shift


def _fitted_log_odds(event: m.Flags, score: m.Floats) -> m.Floats:
    predictors = np.array([np.ones(len(score)), np.arcsinh(score)])
    fit = fit_logistic(predictors, event.astype(float), np.ones(len(score)), np.zeros(2))
    assert fit
    return np.asarray(fit.coefficients @ predictors)


def population(
    shape: ScoreShape, area: float, prevalence: float, slope: float, rng: np.random.Generator
) -> SimulatedPeople:
    """A population with about this ROC area. The true log-odds of `happened` are `slope` times those of `risk`."""
    event = rng.random(_SIZE) < prevalence
    noise, fresh_noise = rng.normal(size=(2, _SIZE))
    shifts = np.where(event, _shift_for_area(shape, event, noise, area), 0)
    correlated_noise = 0.7 * noise + math.sqrt(0.51) * fresh_noise
    log_odds = _fitted_log_odds(event, shape(noise, shifts))
    return SimulatedPeople(
        event=event,
        risk=expit(log_odds / slope),
        other=shape(correlated_noise, 0.8 * shifts),
        happened=rng.random(_SIZE) < expit(log_odds),
    )
