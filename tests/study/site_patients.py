"""Synthetic patients of several sites, with a risk that is too extreme, and studies of them."""

import numpy as np
import pandas as pd

import cutline

TARGET = "sensitivity=0.6"


def patients(seed=0, size=900, shift=0.0):
    """`shift` raises every score on the logit scale, and changes no outcome."""
    rng = np.random.default_rng(seed)
    logit = rng.normal(-1.2, 1.4, size)
    return pd.DataFrame(
        {
            "outcome": (rng.random(size) < 1 / (1 + np.exp(-logit))).astype(int),
            "risk": (1 / (1 + np.exp(-(0.8 + shift + 1.6 * logit)))).round(4).clip(0.0001, 0.9999),
            "marker": np.exp(logit + rng.normal(3, 1, size)).round(1),
            "site": rng.choice(["North", "South", "East", "West"], size),
            "sex": rng.choice(["Female", "Male"], size),
            "age": rng.integers(30, 90, size),
            "weight": rng.uniform(0.5, 2, size).round(1),
            "set": np.where(np.arange(size) % 3, "train", "test"),
        }
    )


def study_of(frame=None, score="risk", **more):
    return cutline.load(patients() if frame is None else frame, "outcome", score, probability=True, **more)


def locked(rule=0.3, **more):
    return study_of(validate_where="set=test", **more).with_rule(rule).validated(TARGET)
