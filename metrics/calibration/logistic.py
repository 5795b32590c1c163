"""Logistic regression on counts, with an offset and the coefficients' covariance."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..progress import report_progress

_MOST_ITERATIONS = 200
_CONVERGED_STEP = 1e-8
_RIDGE = 1e-12  # keeps the information matrix invertible
_ROUNDING = 1e-12  # a relative rise in the loss that is no real rise


@dataclass(frozen=True, eq=False)
class LogisticFit:
    """A model's coefficients, their `covariance`, and the `sandwich` covariance, which holds for a wrong model too."""

    coefficients: Floats
    covariance: Floats
    sandwich: Floats


def expit(log_odds: Floats) -> Floats:
    """The risks that have these log-odds."""
    return np.exp(-np.logaddexp(0, -log_odds))


def fit_logistic(
    design: Floats, events: Floats, cases: Floats, start: Floats, offset: Floats | float = 0.0
) -> LogisticFit | None:
    """The maximum-likelihood fit, by Newton's method with step halving, or None if it does not converge.

    `design` has the shape (terms, points). At each point there are so many `events` among so many `cases`, and an
    `offset` to the log-odds. `start` holds a first guess of each term's coefficient.
    """

    def loss_and_risks(coefficients: Floats) -> tuple[float, Floats]:
        """The negative log-likelihood and each point's risk, from one exponential that cannot overflow."""
        log_odds = coefficients @ design + offset
        lesser_odds = np.exp(-np.abs(log_odds))
        loss = cases @ (np.maximum(log_odds, 0) + np.log1p(lesser_odds)) - events @ log_odds
        return float(loss), np.where(log_odds > 0, 1, lesser_odds) / (1 + lesser_odds)

    coefficients = start
    loss, risks = loss_and_risks(start)
    for _ in range(_MOST_ITERATIONS):
        report_progress()
        information = (design * (cases * risks * (1 - risks))) @ design.T + _RIDGE * np.eye(len(start))
        covariance = np.linalg.inv(information).astype(np.float64)
        gradient = design @ (events - cases * risks)
        step = covariance @ gradient
        if np.abs(step).max() < _CONVERGED_STEP:
            squared_residuals = events * (1 - 2 * risks) + cases * risks * risks
            sandwich = covariance @ ((design * squared_residuals) @ design.T) @ covariance
            return LogisticFit(coefficients=coefficients + step, covariance=covariance, sandwich=sandwich)
        highest_loss = loss + abs(loss) * _ROUNDING
        loss, risks = loss_and_risks(coefficients + step)
        while loss > highest_loss:
            step /= 2
            loss, risks = loss_and_risks(coefficients + step)
        coefficients = coefficients + step
    return None
