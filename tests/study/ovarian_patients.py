"""Synthetic patients with three markers, for the tests of derived scores and random splits."""

import numpy as np
import pandas as pd


def patients(seed=1, size=300):
    """Synthetic, with zeros in a skewed marker and a few gaps."""
    rng = np.random.default_rng(seed)
    ill = rng.random(size) < 0.35
    frame = pd.DataFrame(
        {
            "patient_id": [f"P{seed}-{number}" for number in range(size)],
            "outcome": ill.astype(int),
            "CA 125": np.floor(rng.lognormal(2 + ill, 1.2)),
            "age": rng.normal(55 + 8 * ill, 10).round(),
            "sex": np.where(rng.random(size) < 0.4 + 0.2 * ill, "M", "F"),
        }
    )
    frame.loc[:5, "age"] = np.nan
    return frame
