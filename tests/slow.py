"""Slow, obvious versions of the statistics, which work on rows."""

import operator
from collections import Counter

import numpy as np

from cutline.metrics import Counts, Matrix

SEEDS = range(40)


def sample(seed, size=None):
    """Cases with ties, adjacent floats or mixed signs, in either direction."""
    rng = np.random.default_rng(seed)
    size = size or int(rng.integers(4, 60))
    event = rng.random(size) < rng.uniform(0.2, 0.7)
    event[:4] = True, False, True, False
    raw = rng.normal(size=size) + event * rng.uniform(0, 2)
    score = (raw, raw.round(), 1 + (2 * raw).round() * 2.0**-52, np.exp(raw).round(1), -np.abs(raw.round(1)))[seed % 5]
    lower = seed % 3 == 0
    return event, score, lower, Counts.of(event, score, lower_is_event=lower)


def call(score, rule, lower):
    up, down = (operator.ge, operator.gt), (operator.le, operator.lt)
    towards, away = (down, up) if lower else (up, down)
    if towards[rule.strict_positive](score, rule.low if lower else rule.high):
        return "positive"
    if rule.low == rule.high or away[rule.strict_negative](score, rule.high if lower else rule.low):
        return "negative"
    return "equivocal"


def matrix(event, score, rule, lower=False):
    seen = Counter((call(value, rule, lower), bool(had)) for had, value in zip(event, score, strict=True))
    return Matrix(*(seen[zone, had] for zone in ("positive", "negative", "equivocal") for had in (True, False)))


def wins(event, score):
    """For each event and non-event, 1 if the event outranks it and a half if they tie."""
    return (np.sign(score[event][:, None] - score[~event]) + 1) / 2


def delong_variance(table):
    return table.mean(1).var(ddof=1) / table.shape[0] + table.mean(0).var(ddof=1) / table.shape[1]


def every_cut(counts):
    return [counts.matrix_at(cut, cut) for cut in range(len(counts.scores) + 1)]


def tier(value, rule, lower):
    """From the lowest risk: how many edges the value has reached."""
    return sum(value <= edge if lower else value >= edge for edge in (rule.low, *rule.inner, rule.high))
