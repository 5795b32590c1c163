"""How well the pooling of sites and the review of a period do: python -m scripts.other_patients [STUDIES] [SEED]

It prints the two tables in docs/methods.md. Every study is synthetic.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.special import expit, logit, ndtri

from cutline import metrics as m

from .markdown_table import markdown_table

STUDIES = 300
SITES = (3, 5, 10, 25)
EVENTS_AT_A_SITE = (10, 50)
SPREADS = (0.0, 0.3, 0.6)  # the SD between sites on the logit scale; half of it for the log of observed over expected
LEVELS = (0.75, 0.9)  # the typical site's ROC area, or its sensitivity
PREVALENCE = 0.2
CUTOFF = m.Thresholds.cutoff(0.2)


# Sites


def _site(rng: np.random.Generator, events: int, shift: float, over_all: float = 0) -> m.Counts:
    """A site of about so many events, whose normal scores are `shift` higher, and all `over_all` higher."""
    event = rng.random(max(12, int(events / PREVALENCE * rng.lognormal(-0.125, 0.5)))) < PREVALENCE
    return m.Counts.of(event, rng.normal(shift * event + over_all))


def _pooled(rng: np.random.Generator, measure: str, truths: m.Floats, events: int) -> m.Pooled:
    """Draw a site for each true value of a measure, and pool them."""
    if measure == "ROC area":
        return m.pooled_area([_site(rng, events, np.sqrt(2) * ndtri(area)) for area in truths])
    if measure == "Sensitivity":
        sensitivity = m.MEASURES["sensitivity"]
        assert isinstance(sensitivity, m.Share)
        sites = [_site(rng, events, 1.5, ndtri(share) - 1.3) for share in truths]
        return m.pooled_share(sensitivity, [counts.matrix(CUTOFF) for counts in sites])
    sites = []
    for ratio in truths:
        risks = rng.beta(2, 8, int(events / PREVALENCE * rng.lognormal(-0.125, 0.5)))
        sites.append(m.Counts.of(rng.random(len(risks)) < ratio * risks, risks))
    return m.pooled_observed_expected(sites, 1)


def _site_setting(
    rng: np.random.Generator, measure: str, sites: int, events: int, spread: float, level: float, studies: int
) -> tuple[float, float, float]:
    """How often the mean's interval holds the typical site and the range a new one; and the interval's width."""
    is_ratio = measure == "Observed / expected"
    scale, back = (np.log, np.exp) if is_ratio else (logit, expit)
    results = []
    for _ in range(studies):
        new, *truths = back(rng.normal(scale(level), spread / 2 if is_ratio else spread, sites + 1))
        pooled = _pooled(rng, measure, np.array(truths), events)
        mean, at_new = pooled.mean, pooled.new_site
        if mean.low is not None and mean.high is not None and at_new.low is not None and at_new.high is not None:
            holds = [mean.low <= level <= mean.high, at_new.low <= new <= at_new.high]
            results.append([*holds, *scale(np.array([mean.value, mean.low, mean.high]))])
    holds_mean, holds_new, values, lows, highs = np.array(results).T
    return holds_mean.mean(), holds_new.mean(), (highs - lows).mean() / (2 * ndtri(0.975) * values.std())


def site_rows(rng: np.random.Generator, studies: int) -> Iterator[list[str]]:
    """A row for each measure and number of sites."""
    for measure, sites in product(("ROC area", "Sensitivity", "Observed / expected"), SITES):
        settings = product(EVENTS_AT_A_SITE, SPREADS, LEVELS)
        means, news, widths = np.array([_site_setting(rng, measure, sites, *one, studies) for one in settings]).T
        coverages = [f"{100 * shares.mean():.0f}, {100 * shares.min():.0f}" for shares in (means, news)]
        yield [measure, str(sites), *coverages, f"{widths.mean():.2f}"]


# Reviews


@dataclass(frozen=True)
class Period:
    """A period of a calibrated risk, unless its scores are `raised` or its classes `blurred`, in SDs."""

    raised: float = 0
    blurred: float = 0
    repeated: bool = False
    weighted: bool = False

    def counts(self, rng: np.random.Generator, size: int) -> m.Counts:
        """The counts of so many cases. Repeated patients have three rows each, which are much alike."""
        patients = np.arange(size) // 3 if self.repeated else np.arange(size)
        event = (rng.random(size) < PREVALENCE)[patients]
        noise = 0.8 * rng.normal(size=size)[patients] + 0.6 * rng.normal(size=size)
        marker = noise + (1.5 - self.blurred) * event + self.raised
        risks = expit(logit(PREVALENCE) + 1.5 * (marker - 0.75))
        sample = m.Sample.of(event)
        if self.repeated:
            sample = replace(sample, patients=patients)
        if self.weighted:
            sample = replace(sample, sampling=rng.lognormal(0, 0.6, size))
        return m.Counts.of_rows(m.CountedRows(sample, m.Readings(risks, lower_is_event=False)))


REVIEWS = {
    "Nothing, with a fixed rule": (Period(), Period(), False),
    "Nothing, with Youden's cutoff from the first period": (Period(), Period(), True),
    "Nothing, with repeated patients": (Period(repeated=True), Period(repeated=True), False),
    "Nothing, with uneven weights": (Period(weighted=True), Period(weighted=True), False),
    "Scores rise by 0.3 SD": (Period(), Period(raised=0.3), False),
    "Events' scores fall by 0.5 SD": (Period(), Period(blurred=0.5), False),
}


def review_rows(rng: np.random.Generator, studies: int) -> Iterator[list[str]]:
    """A row for each kind of review, with the share that announce a change at each size, after 1 and 4 periods."""
    for name, (before, now, is_chosen) in REVIEWS.items():
        announced = defaultdict(list)
        for size, _ in product((150, 600, 3000), range(studies)):
            periods = [before.counts(rng, size) for _ in range(4)]
            rule = m.youden_cutoff(periods[0]) if is_chosen else CUTOFF
            earlier = [m.period_totals(counts, rule, 1) for counts in periods]
            latest = m.period_totals(now.counts(rng, size), rule, 1)
            for number in (1, 4):
                found = m.changes(latest, earlier[:number]).values()
                announced[size, number].append(any(change.beyond_chance for change in found))
        yield [name, *(f"{100 * np.mean(flags):.1f}" for flags in announced.values())]


def main(studies: int = STUDIES, seed: int = 0) -> None:
    """Print both tables. A review is cheap, so it gets five times the studies."""
    rng = np.random.default_rng(seed)
    print(markdown_table(["Pooled", "Sites", "Mean", "New site", "Width"], site_rows(rng, studies)), end="\n\n")
    sizes = [f"{size:,} after {number}" for size, number in product((150, 600, 3000), (1, 4))]
    print(markdown_table(["What changed", *sizes], review_rows(rng, 5 * studies)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
