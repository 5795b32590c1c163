"""Synthetic patients that several tests of the views on Check share."""

import numpy as np
import pandas as pd

import cutline


def patients(size=600, seed=1):
    random = np.random.default_rng(seed)
    event, days = random.random(size) < 0.3, pd.to_timedelta(random.integers(0, 730, size), "D")
    columns = {"outcome": event.astype(int), "score": (random.normal(size=size) + 1.5 * event).round(2)}
    columns |= {"age": random.integers(30, 90, size), "crp": random.lognormal(2, 1.3, size).round(3)}
    columns |= {"site": random.integers(101, 130, size), "serial": random.permutation(size) * 7}
    return pd.DataFrame(columns | {"seen": pd.Timestamp("2023-01-01") + days, "born": pd.Timestamp("1950") + 9 * days})


DATA = patients()


def lead(view, study):
    return view(study).blocks[0].text


def predicted(slope, intercept=0.0, patients=3000):
    rng = np.random.default_rng(4)
    logit = rng.normal(0, 1.5, patients)
    outcome = rng.logistic(size=patients) < intercept + slope * logit
    frame = pd.DataFrame({"outcome": outcome, "risk": 1 / (1 + np.exp(-logit)), "other": logit})
    return frame, cutline.load(frame, "outcome", "risk", probability=True)
