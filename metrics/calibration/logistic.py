"""Logistic regression on counts or weights, with an offset, a ridge penalty and the coefficients' covariance."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..lazy_attributes import cached_property
from ..progress import report_progress

_MOST_ITERATIONS = 200
_CONVERGED_STEP = 1e-8
_RIDGE = 1e-12  # keeps the information matrix invertible
_ROUNDING = 1e-12  # a relative rise in the loss that is no real rise
_BLOCK_CELLS = 40_000  # so many values stay in the processor's cache


def expit(log_odds: Floats) -> Floats:
    """The risks that have these log-odds."""
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-log_odds)))


def logit(risks: Floats) -> Floats:
    """The log-odds of risks that lie strictly between 0 and 1."""
    return np.log(risks) - np.log1p(-risks)


@dataclass(frozen=True, eq=False, repr=False)
class _Likelihood:
    """The negative log-likelihood at some coefficients, the slope of the log-likelihood, and the information matrix."""

    loss: float
    gradient: Floats
    information: Floats


@dataclass(frozen=True, eq=False, repr=False)
class _Points:
    """What a model is fitted to. The fields are the arguments of `fit_logistic`."""

    design: Floats
    events: Floats
    cases: Floats
    offsets: Floats

    def blocks(self, coefficients: Floats) -> Iterator[tuple[Floats, Floats, Floats, Floats]]:
        """The design, the events, the cases and the log-odds, a few points at a time."""
        size = 1 + _BLOCK_CELLS // len(self.design)
        for start in range(0, len(self.cases), size):
            block = slice(start, start + size)
            design = self.design[:, block]
            yield design, self.events[block], self.cases[block], coefficients @ design + self.offsets[block]

    def likelihood(self, coefficients: Floats, penalties: Floats) -> _Likelihood:
        """The penalised likelihood, in one pass and from exponentials that cannot overflow."""
        report_progress()
        loss = penalties @ coefficients**2 / 2
        gradient = -penalties * coefficients
        information = np.diag(penalties + _RIDGE)
        for design, events, cases, log_odds in self.blocks(coefficients):
            lesser_odds = np.exp(-np.abs(log_odds))
            greater_risks = 1 / (1 + lesser_odds)
            risks = np.exp(np.minimum(log_odds, 0)) * greater_risks
            loss += (cases * (np.maximum(log_odds, 0) + np.log1p(lesser_odds)) - events * log_odds).sum()
            gradient += design @ (events - cases * risks)
            information += (design * (cases * lesser_odds * greater_risks**2)) @ design.T
        return _Likelihood(float(loss), gradient, information)


@dataclass(frozen=True, eq=False)
class LogisticFit:
    """A model's coefficients, and their `covariance`."""

    coefficients: Floats
    covariance: Floats
    _points: _Points

    @cached_property
    def sandwich(self) -> Floats:
        """The sandwich covariance of counted cases, which holds for a wrong model too."""
        filling = np.zeros_like(self.covariance)
        for design, events, cases, log_odds in self._points.blocks(self.coefficients):
            risks = expit(log_odds)
            squared_residuals = events * (1 - 2 * risks) + cases * risks * risks
            filling += (design * squared_residuals) @ design.T
        return self.covariance @ filling @ self.covariance


def fit_logistic(
    design: Floats,
    events: Floats,
    cases: Floats,
    start: Floats,
    offset: Floats | float = 0.0,
    penalties: Floats | None = None,
    tolerance: float = 0.0,
) -> LogisticFit | None:
    """The maximum-likelihood fit, by Newton's method with step halving, or None if it does not converge.

    `design` has the shape (terms, points). At each point there are so many `events` among so many `cases`, and an
    `offset` to the log-odds. `start` holds a first guess of each term's coefficient. Any `penalties` are the inverse
    variances of a normal prior on each.

    With a `tolerance`, the fit ends sooner: after a step that gains, and leaves a gradient of, no more than that for
    each case. This is scikit-learn's rule.
    """
    points = _Points(design, events, cases, np.broadcast_to(offset, cases.shape))
    if penalties is None:
        penalties = np.zeros(len(start))
    negligible = tolerance * cases.sum()
    coefficients = start
    here = points.likelihood(start, penalties)
    for _ in range(_MOST_ITERATIONS):
        covariance = np.linalg.inv(here.information).astype(np.float64)
        step = covariance @ here.gradient
        if np.abs(step).max() < _CONVERGED_STEP:
            return LogisticFit(coefficients + step, covariance, points)
        gain = step @ here.gradient / 2
        highest_loss = here.loss + abs(here.loss) * _ROUNDING
        here = points.likelihood(coefficients + step, penalties)
        while here.loss > highest_loss:
            step /= 2
            here = points.likelihood(coefficients + step, penalties)
        coefficients = coefficients + step
        if max(gain, np.abs(here.gradient).max()) < negligible:
            return LogisticFit(coefficients, covariance, points)
    return None
