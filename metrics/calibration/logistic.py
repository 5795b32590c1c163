"""Logistic regression on counts, with an offset and the coefficients' covariance."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..progress import report_progress


@dataclass(frozen=True, eq=False)
class Fit:
    """`sandwich` is the covariance that holds where the model does not."""

    coefficients: Floats
    covariance: Floats
    sandwich: Floats


def expit(log_odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -log_odds))


def logistic(design: Floats, events: Floats, cases: Floats, start: Floats, offset: Floats | float = 0.0) -> Fit | None:
    """By Newton's method with step halving; None if it does not converge. `design` has a row for each term."""

    def at(coefficients: Floats) -> tuple[float, Floats]:
        odds = coefficients @ design + offset
        small = np.exp(-np.abs(odds))
        loss = cases @ (np.maximum(odds, 0) + np.log1p(small)) - events @ odds
        return float(loss), np.where(odds > 0, 1, small) / (1 + small)

    coefficients, (loss, risk) = start, at(start)
    for _ in range(200):
        report_progress()
        information = (design * (cases * risk * (1 - risk))) @ design.T + 1e-12 * np.eye(len(start))
        covariance = np.linalg.inv(information).astype(np.float64)
        step = covariance @ (design @ (events - cases * risk))
        if np.abs(step).max() < 1e-8:
            scatter = (design * (events * (1 - 2 * risk) + cases * risk * risk)) @ design.T
            return Fit(coefficients + step, covariance, covariance @ scatter @ covariance)
        while (trial := at(coefficients + step))[0] > loss + abs(loss) * 1e-12:
            step /= 2
        coefficients, (loss, risk) = coefficients + step, trial
    return None
