"""Post-test probabilities, against Bayes' theorem by hand."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.analyses.check.post_test import people, post_test_view
from cutline.document.live_cells import at_present_rule


def test_post_test_probabilities_are_bayes_and_the_people_add_up():
    table = pd.DataFrame({"outcome": [1, 1, 1, 0, 0, 0], "score": [3, 2, 1] * 2, "n": [80, 15, 5, 10, 30, 60]})
    study = cutline.load(table, "outcome", "score", count="n", prevalence=0.2).with_rule(m.Thresholds(1, 3))
    after = cutline.evaluate(study)["post_test"]["after"].values()
    assert [each["risk"]["value"] for each in after] == pytest.approx([160 / 240, 30 / 270, 10 / 490])
    assert list(people(study.matrix, 0.2).values()) == [160, 30, 10, 80, 240, 480]
    assert all(sum(people(study.matrix, before).values()) == 1000 for before in np.linspace(0.001, 0.999, 97))
    for line in post_test_view(study).blocks[-3][0].marks:  # straight, on a logarithmic axis
        left, middle, right = (at_present_rule(each).value for each in line.y)
        assert middle**2 == pytest.approx(left * right)
