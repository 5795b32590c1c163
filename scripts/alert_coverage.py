"""How well the intervals of an alert cover: python -m scripts.alert_coverage [STUDIES] [SEED]

It prints the table in docs/methods.md. Every ward is synthetic, and its truth is that of 100,000 stays.
"""

import sys
from collections import defaultdict
from dataclasses import dataclass
from itertools import product

import numpy as np

from cutline import metrics as m

from .markdown_table import markdown_table

STUDIES = 400
STAYS = (100, 400, 2000)
POPULATION = 100_000
SHARES_ALERTED = (0.08, 0.3)  # of the stays
TIMINGS = (m.AlertTiming(), m.AlertTiming(window=12, snooze=4), m.AlertTiming(window=24, ahead=2, snooze=24))


@dataclass(frozen=True)
class Ward:
    """A kind of ward: how unequal its stays' lengths are, and how many stays a patient has."""

    spread_of_lengths: float
    stays_a_patient: int

    def timelines(self, rng: np.random.Generator, stays: int) -> m.Timelines:
        """Hourly scores, which differ by patient and rise before the event, for which the sicker are more at risk."""
        frailty = np.repeat(rng.normal(size=stays // self.stays_a_patient), self.stays_a_patient)
        lengths = np.ceil(rng.lognormal(3.2 + 0.2 * frailty, self.spread_of_lengths)).astype(np.int64).clip(2, 1500)
        has_event = rng.random(stays) < 1 / (1 + np.exp(2 - 0.7 * frailty))
        event_hours = np.where(has_event, lengths - rng.random(stays), np.nan)
        bounds = np.r_[0, lengths.cumsum()]
        hours = (np.arange(bounds[-1]) - np.repeat(bounds[:-1], lengths)).astype(float)
        rise = np.nan_to_num(np.exp((hours - np.repeat(event_hours, lengths)) / 6))
        scores = np.repeat(0.8 * frailty, lengths) + 2 * rise + rng.normal(0, 0.6, len(hours))
        return m.Timelines(bounds, m.ticks(hours), scores, m.ticks(event_hours))

    def estimates(self, timelines: m.Timelines, timing: m.AlertTiming, cutoff: float) -> dict[str, m.Estimate]:
        """Each figure of an alert at a cutoff."""
        sample = m.Sample.of(timelines.has_event, patients=np.arange(timelines.size) // self.stays_a_patient)
        timed = m.TimedScores(timelines, timing)
        alerts = m.Alerts(timed, sample, m.Readings(timelines.peaks(timing), timed=timed))
        fired = alerts.under(m.Thresholds.cutoff(cutoff))
        return {
            "Alerts per 100 patient-days": m.alert_rate(fired, 100),
            "Share of alerts that are true": m.share_true(fired),
            "Share of events caught": m.share_caught(fired, fired.is_caught()),
            "Median lead time": m.lead_time(fired).estimate,
        }


WARDS = (Ward(0.5, 1), Ward(1.0, 1), Ward(0.7, 4))


def coverage_and_width(estimates: list[m.Estimate], truth: float) -> tuple[float, float] | None:
    """How often intervals hold the truth, and their median width over that of the estimates' own middle 95%.

    It is None where most studies have no interval.
    """
    bounds = np.array([(one.low, one.value, one.high) for one in estimates if one.low is not None], float)
    if len(bounds) < len(estimates) / 2:
        return None
    lows, values, highs = bounds.T
    spread = np.ptp(np.quantile(values, [0.025, 0.975]))
    return float(np.mean((lows <= truth) & (truth <= highs))), float(np.median(highs - lows) / spread)


def simulate(studies: int, seed: int) -> dict[tuple[str, int], list[tuple[float, float]]]:
    """The coverage and width in each setting, by figure and by the number of stays."""
    rng = np.random.default_rng(seed)
    results = defaultdict(list)
    for ward in WARDS:
        population = ward.timelines(rng, POPULATION)
        cutoffs = np.quantile(population.highest(), 1 - np.array(SHARES_ALERTED)).tolist()
        settings = list(product(TIMINGS, cutoffs))
        truths = [ward.estimates(population, *setting) for setting in settings]
        for stays in STAYS:
            samples = [ward.timelines(rng, stays) for _ in range(studies)]
            for setting, truth in zip(settings, truths, strict=True):
                found = [ward.estimates(sample, *setting) for sample in samples]
                for figure, true_value in truth.items():
                    assert true_value.value is not None
                    result = coverage_and_width([one[figure] for one in found], true_value.value)
                    if result:
                        results[figure, stays].append(result)
    return results


def main(studies: int = STUDIES, seed: int = 1) -> None:
    """Print each figure's mean and least coverage, and its width."""
    rows = []
    for (figure, stays), results in sorted(simulate(studies, seed).items()):
        coverages, widths = np.array(results).T
        rows.append([figure, f"{stays:,}", f"{coverages.mean():.1%}", f"{coverages.min():.1%}", f"{widths.mean():.2f}"])
    print(markdown_table(["Figure", "Stays", "Covers", "In the worst setting", "Width"], rows))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
