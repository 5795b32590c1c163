"""The ridge regression gives scikit-learn's model to every printed digit, as the digests in saved analyses need."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from cutline import metrics as m


@pytest.mark.parametrize("seed", range(20))
def test_the_model_is_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([80, 500, 20_000]))
    event = rng.random(rows) < 0.4
    values = (rng.normal(size=(rows, 4)) + np.outer(event, rng.choice([0, 0.5, 5], 4))) * [1, 1e4, 1e-3, 7]
    weights = rng.lognormal(0, 0.5, rows)
    none = np.zeros(4, bool)
    model = m.combine(m.Sample.of(event, weights=weights), values, logged=none, indicators=none).model

    means = np.average(values, axis=0, weights=weights)
    scales = np.sqrt(np.average((values - means) ** 2, axis=0, weights=weights))
    at_kish_size = weights * weights.sum() / (weights @ weights)
    theirs = LogisticRegression(solver="newton-cholesky", tol=1e-10).fit((values - means) / scales, event, at_kish_size)
    assert model.coefficients.tolist() == [float(f"{number:.6g}") for number in theirs.coef_[0].round(10) / scales]
    assert model.intercept == round(theirs.intercept_[0] - model.coefficients @ means, 6)
