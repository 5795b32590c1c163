"""Slow, obvious versions of the statistics, which work on rows."""

from collections import Counter

import numpy as np

from cutline.metrics import Counts, Matrix

SEEDS = range(40)


def sample(seed, size=None):
    """Cases with ties, adjacent floats or mixed signs, in either direction.

    The result is their outcomes, their scores, whether a lower score means the event, and their counts.
    """
    rng = np.random.default_rng(seed)
    size = size or int(rng.integers(4, 60))
    event = rng.random(size) < rng.uniform(0.2, 0.7)
    event[:4] = True, False, True, False
    raw = rng.normal(size=size) + event * rng.uniform(0, 2)
    adjacent_floats = 1 + (2 * raw).round() * 2.0**-52
    kinds = [raw, raw.round(), adjacent_floats, np.exp(raw).round(1), -np.abs(raw.round(1))]
    score = kinds[seed % len(kinds)]
    lower = seed % 3 == 0
    return event, score, lower, Counts.of(event, score, lower_is_event=lower)


def call(score, rule, lower):
    """The name of the call that thresholds give one score."""
    if lower:
        positive_edge = rule.low
        negative_edge = rule.high
        is_past_positive = score < positive_edge
        is_past_negative = score > negative_edge
    else:
        positive_edge = rule.high
        negative_edge = rule.low
        is_past_positive = score > positive_edge
        is_past_negative = score < negative_edge
    if is_past_positive or (score == positive_edge and not rule.strict_positive):
        return "positive"
    if rule.low == rule.high or is_past_negative or (score == negative_edge and not rule.strict_negative):
        return "negative"
    return "equivocal"


def matrix(event, score, rule, lower=False):
    """The confusion matrix, from calling each row."""
    seen = Counter((call(value, rule, lower), bool(had)) for had, value in zip(event, score, strict=True))
    return Matrix(*(seen[zone, had] for zone in ("positive", "negative", "equivocal") for had in (True, False)))


def wins(event, score):
    """For each event and non-event, 1 if the event outranks it and a half if they tie."""
    return (np.sign(score[event][:, None] - score[~event]) + 1) / 2


def delong_variance(table):
    """DeLong's variance of the mean of a table of `wins`."""
    return table.mean(1).var(ddof=1) / table.shape[0] + table.mean(0).var(ddof=1) / table.shape[1]


def every_cut(counts):
    """The matrix of the cutoff at each cut."""
    return [counts.matrix_at(cut, cut) for cut in range(len(counts.scores) + 1)]


def tier(value, rule, lower):
    """The tier that a value is in, counted from 0 at the lowest risk."""
    return sum(value <= edge if lower else value >= edge for edge in (rule.low, *rule.inner, rule.high))
