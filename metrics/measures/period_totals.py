"""The totals of one period's cases, and the tests of whether a later period differs from earlier ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..alerts.alert_counts import AlertsByStay
from ..alerts.alert_measures import alert_rate, catch_matrix
from ..calibration.calibration_summary import calibration
from ..counts.cumulative import Counts
from ..counts.matrix import EVENTS, NON_EVENTS
from ..rules.rule import Rule
from .between_groups import GroupShare, group_share, p_shares_differ, shares_together
from .definitions import MEASURES, Share
from .estimate import Estimate, Z, log_interval, normal_interval, normal_p
from .paired_areas import holm

PREVALENCE = Share("Prevalence", "Events, over all cases", EVENTS, EVENTS + NON_EVENTS, "no cases")
CALLED_POSITIVE = Share(
    "Called positive", "Positive calls, over all cases", ("tp", "fp"), EVENTS + NON_EVENTS, "no cases"
)
PERIOD_SHARES = {
    "prevalence": PREVALENCE,
    "called_positive": CALLED_POSITIVE,
    **{key: MEASURES[key] for key in ("sensitivity", "specificity", "ppv")},
}
_CAUGHT = Share("Events caught", "Events with a true alert, over all events", ("tp",), EVENTS, "no events")
_LEVEL = 0.05


@dataclass(frozen=True)
class ShareTotal:
    """One of the `PERIOD_SHARES` by its key, or the events that an alert "caught"."""

    key: str
    share: GroupShare

    @property
    def estimate(self) -> Estimate:
        """The share, with its interval."""
        return self.share.estimate

    def joined(self, others: Sequence["ShareTotal"]) -> "ShareTotal":
        """The same share in all these periods together."""
        return ShareTotal(self.key, shares_together([total.share for total in (self, *others)]))

    def p_against(self, other: "ShareTotal") -> float:
        """The two-sided p-value that the share differs in another period."""
        return p_shares_differ(self.share, other.share)


@dataclass(frozen=True)
class FitTotal:
    """The calibration "slope", or the logarithm of "observed_expected" or "alert_rate", with its variance."""

    key: str
    value: float
    variance: float

    @property
    def estimate(self) -> Estimate:
        """The measure on its own scale, with its interval."""
        if self.key != "slope":
            return log_interval(math.exp(self.value), self.variance)
        return normal_interval(self.value, self.variance)

    def joined(self, others: Sequence["FitTotal"]) -> "FitTotal":
        """The mean over all these periods, each weighted by its precision."""
        values, variances = np.array([(total.value, total.variance) for total in (self, *others)]).T
        return FitTotal(self.key, float(np.average(values, weights=1 / variances)), float(1 / (1 / variances).sum()))

    def p_against(self, other: "FitTotal") -> float:
        """The two-sided p-value that the measure differs in another period, by Wald's test."""
        return normal_p(abs(self.value - other.value) / math.sqrt(self.variance + other.variance))


@dataclass(frozen=True)
class PeriodTotals:
    """All that is kept of a period's cases. A measure that is undefined in them is absent."""

    cases: int
    events: int
    shares: tuple[ShareTotal, ...]
    fits: tuple[FitTotal, ...] = ()

    @property
    def estimates(self) -> dict[str, Estimate]:
        """Each measure with its interval, by its key."""
        totals: list[ShareTotal | FitTotal] = [*self.shares, *self.fits]
        return {total.key: total.estimate for total in totals}


def period_totals(counts: Counts, rule: Rule, risk_scale: float | None) -> PeriodTotals:
    """The totals of some cases under a rule. A score that is a probability adds its calibration."""
    matrix = counts.matrix(rule)
    shares = []
    for key, measure in PERIOD_SHARES.items():
        assert isinstance(measure, Share)
        share = group_share(measure, matrix)
        if share:
            shares.append(ShareTotal(key, share))
    fits = _fits(counts, risk_scale) if risk_scale else ()
    if counts.alerts:
        fired = counts.alerts.under(rule)
        caught = group_share(_CAUGHT, catch_matrix(fired, fired.is_caught()))
        if caught:
            shares.append(ShareTotal("caught", caught))
        fits += _alert_rate(fired)
    return PeriodTotals(counts.rows, counts.event_rows, tuple(shares), fits)


def _alert_rate(fired: AlertsByStay) -> tuple[FitTotal, ...]:
    """The logarithm of the alerts per 100 patient-days, with the variance that its interval implies."""
    rate = alert_rate(fired, 100)
    if not (rate.value and rate.low and rate.high and rate.high > rate.low):
        return ()
    return (FitTotal("alert_rate", math.log(rate.value), (math.log(rate.high / rate.low) / (2 * Z)) ** 2),)


def _fits(counts: Counts, risk_scale: float) -> tuple[FitTotal, ...]:
    fitted = calibration(counts, risk_scale)
    fits = []
    ratio = fitted.observed_expected
    if ratio.value and ratio.high:
        fits.append(FitTotal("observed_expected", math.log(ratio.value), (math.log(ratio.high / ratio.value) / Z) ** 2))
    slope = fitted.slope
    if slope.value is not None and slope.high is not None:
        fits.append(FitTotal("slope", slope.value, ((slope.high - slope.value) / Z) ** 2))
    return tuple(fits)


@dataclass(frozen=True)
class Change:
    """A measure `now`, and in the `earlier` periods together. `p` allows for the other measures, by Holm's method."""

    now: Estimate
    earlier: Estimate
    p: float
    beyond_chance: bool


def changes(now: PeriodTotals, earlier: Sequence[PeriodTotals]) -> dict[str, Change]:
    """Test each measure that this period has against the earlier periods that have it, by the measure's key."""
    tests = {}
    for share in now.shares:
        shares = [total for period in earlier for total in period.shares if total.key == share.key]
        if shares:
            share_before = shares[0].joined(shares[1:])
            tests[share.key] = (share.estimate, share_before.estimate, share.p_against(share_before))
    for fit in now.fits:
        fits = [total for period in earlier for total in period.fits if total.key == fit.key]
        if fits:
            fit_before = fits[0].joined(fits[1:])
            tests[fit.key] = (fit.estimate, fit_before.estimate, fit.p_against(fit_before))

    adjusted = [1.0 if p is None else p for p in holm([p for _, _, p in tests.values()])]
    return {
        key: Change(after, before, p, beyond_chance=p < _LEVEL)
        for (key, (after, before, _)), p in zip(tests.items(), adjusted, strict=True)
    }
