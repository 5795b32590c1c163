"""The sentence that says which of several scores is better."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.analyses.compare import comparison_views


@pytest.mark.parametrize(
    ("scores", "said"),
    [
        (("noise", "good"), "good is better than noise overall"),
        (("good", "alike"), "cannot be told apart here"),
        (("good", "doubled"), "Neither is better"),
        (("noise", "good", "doubled"), "it is better than noise; it cannot be told apart from doubled."),
    ],
)
def test_the_verdict_names_a_better_score_only_where_the_interval_does(scores, said):
    rng = np.random.default_rng(1)
    event, noise = np.arange(200) % 2, rng.normal(size=(3, 200))
    good = 1.5 * event + noise[0]
    columns = {"good": good, "doubled": 2 * good, "alike": good + noise[1] / 10, "noise": noise[2]}
    study = cutline.load(pd.DataFrame(columns | {"outcome": event}), outcome="outcome", score=list(scores))
    assert said in comparison_views.areas_view(study).blocks[0].text
