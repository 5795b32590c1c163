"""What a committee asks of an alert, each with an interval that takes the stay, or its patient, as the unit."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Amount, Amounts, Flags, Floats
from ..counts.counted_rows import matrix_of_calls
from ..counts.matrix import Matrix
from ..designs.sample import Sample
from ..measures.definitions import SHARES
from ..measures.estimate import Bounds, Estimate, least_ratio, share, undefined
from ..measures.mcnemar import mcnemar_in_each_class
from ..rules.rule import NEGATIVE, POSITIVE
from .alert_counts import AlertsByStay

_TAIL = 0.025
_FEWEST_FOR_INTERVAL = 6  # with fewer, even the least and the greatest lead miss the median too often
_TOO_FEW = "too few for an interval"
_UNSEEN_IN_A_RATE = 1.5
_UNSEEN_IN_A_SHARE = 1.0


@dataclass(frozen=True)
class LeadTime:
    """The hours from first true alerts to their events: the median with its interval, and the quartiles."""

    median: float | None
    low: float | None = None
    high: float | None = None
    quartiles: tuple[float, float] | None = None
    note: str = ""

    @property
    def estimate(self) -> Estimate:
        """The median, as an estimate."""
        return Estimate(self.median, self.low, self.high, self.note)


def alerts_over(days_on_ward: float, total: Amount, days_at_risk: float) -> float | None:
    """The alerts in so many patient-days. A ward has one a day for each bed. The browser replays this."""
    return total * days_on_ward / days_at_risk if days_at_risk else None


def alert_rate(fired: AlertsByStay, days_on_ward: float, tail: float = _TAIL) -> Estimate:
    """The alerts in so many patient-days, with a gamma interval whose variance is by stay."""
    alerts = fired.alerts
    total = fired.total()
    value = alerts_over(days_on_ward, total, alerts.days)
    if value is None:
        return undefined("no time at risk")
    if not total:
        return Estimate(0.0, note="no alerts")
    unit_days = _by_unit(alerts.sample, alerts.timed.timelines.days_at_risk[alerts.stays])
    if np.count_nonzero(unit_days) < _FEWEST_FOR_INTERVAL:
        return Estimate(value, note=_TOO_FEW)
    unit_alerts = _by_unit(alerts.sample, fired.each.total)
    low, high = _gamma_bounds(unit_alerts, unit_days / unit_days.sum(), _UNSEEN_IN_A_RATE, tail)
    return Estimate(value, value * low / total, value * high / total)


def share_true(fired: AlertsByStay) -> Estimate:
    """The share of the alerts that are true. Its odds are the ratio of two totals, each with its gamma interval."""
    total = fired.total()
    if not total:
        return undefined("no alerts")
    estimate = share(fired.true(), total)
    sample = fired.alerts.sample
    true = _by_unit(sample, fired.each.true)
    false = _by_unit(sample, fired.each.total - fired.each.true)
    if len(true) < _FEWEST_FOR_INTERVAL:
        return replace(estimate, low=None, high=None, note=_TOO_FEW)
    if not (true.any() and false.any()):  # the patients who alerted then all agree, and are the cases
        alerted = int(np.count_nonzero(true + false))
        return share(fired.true(), total, effective=(alerted if true.any() else 0, alerted))

    equal_shares = np.full(len(true), 1 / len(true))
    true_low, true_high = _gamma_bounds(true, equal_shares, _UNSEEN_IN_A_SHARE, _TAIL)
    false_low, false_high = _gamma_bounds(false, equal_shares, _UNSEEN_IN_A_SHARE, _TAIL)
    least_odds = least_ratio(true.sum(), true_low, false.sum(), false_high)
    least_odds_against = least_ratio(false.sum(), false_low, true.sum(), true_high)
    return replace(estimate, low=float(least_odds / (1 + least_odds)), high=float(1 / (1 + least_odds_against)))


def _by_unit(sample: Sample, values: Amounts) -> Floats:
    """The weighted sum of the stays' values in each patient."""
    patients = np.arange(len(values)) if sample.patients is None else sample.patients
    return np.asarray(np.bincount(patients, sample.weights * values), float)


def _gamma_bounds(amounts: Floats, shares: Floats, unseen: float, tail: float) -> Bounds:
    """The bounds of a total of patients' amounts, each of whom would be expected to have a share of it.

    They are Fay and Feuer's (1997), with the jackknife's variance in place of Poisson's. A few long stays fire most
    alerts, so the upper bound allows for one more patient, with `unseen` times the greatest excess that any has.
    """
    from scipy.special import gammaincinv

    total = float(amounts.sum())
    excess = (amounts - total * shares) / (1 - shares)
    variance = float(excess @ excess)
    if not variance:
        return total, total
    extra = unseen * float(excess.max())

    def quantile(mean: float, its_variance: float, below: float) -> float:
        return float(gammaincinv(mean**2 / its_variance, below)) * its_variance / mean

    return quantile(total, variance, tail), quantile(total + extra, variance + extra**2, 1 - tail)


def catch_matrix(fired: AlertsByStay, is_caught: Flags) -> Matrix:
    """The matrix whose true positives are these events, and whose other events are missed."""
    return matrix_of_calls(fired.alerts.sample, np.where(is_caught, POSITIVE, NEGATIVE))


def share_caught(fired: AlertsByStay, is_caught: Flags) -> Estimate:
    """The share of all the events that these are."""
    return SHARES["sensitivity"](catch_matrix(fired, is_caught))


def catch_difference(first: AlertsByStay, second: AlertsByStay) -> Estimate:
    """The share of the same events that one rule catches, less that which another does."""
    in_events, _ = mcnemar_in_each_class(first.alerts.sample, first.is_caught(), second.is_caught())
    return in_events.difference


def lead_time(fired: AlertsByStay) -> LeadTime:
    """The median lead, between the order statistics that the sign test gives (Thompson 1936) at the effective size."""
    from scipy.special import bdtr

    median = fired.median_lead()
    if math.isnan(median):
        return LeadTime(None, note="none caught")
    quartiles = (fired.lead_quantile(0.25), fired.lead_quantile(0.75))
    size = round(fired.alerts.sample.kish_size(fired.is_caught()))
    if size < _FEWEST_FOR_INTERVAL:
        return LeadTime(median, quartiles=quartiles, note=_TOO_FEW)
    rank = int(np.count_nonzero(bdtr(np.arange(size // 2), size, 0.5) <= _TAIL))
    beyond = (rank - 0.5) / size
    return LeadTime(median, fired.lead_quantile(beyond), fired.lead_quantile(1 - beyond), quartiles)
