"""A synthetic study with follow-up, and its risk by an outside method."""

import numpy as np
import pandas as pd
from scipy import stats

YEAR = {"time": "days", "horizon": 365, "loss": "unrelated"}


def followed(seed=1, size=300):
    """Synthetic patients with a score, the days that each was followed, and whether they died."""
    rng = np.random.default_rng(seed)
    score = rng.normal(size=size).round(2)
    death = np.ceil(rng.exponential(600 * np.exp(-score)))
    last_seen = np.ceil(rng.uniform(100, 900, size))
    died = (death <= last_seen).astype(int)
    return pd.DataFrame({"id": np.arange(size), "score": score, "days": np.minimum(death, last_seen), "died": died})


def kaplan_meier(frame, horizon=365):
    """SciPy's estimate of the risk of death by the horizon."""
    times = stats.CensoredData.right_censored(frame.days, frame.died == 0)
    return float(stats.ecdf(times).cdf.evaluate(horizon))


def risk(study):
    """The study's own estimate of the risk of the event."""
    return study.counts.events / study.counts.total
