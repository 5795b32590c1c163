import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.analyses.charts.printed_figures import printed_curve
from cutline.dashboard.rules.best_cutoff_menu import shortfall
from cutline.live.live_cutoffs import cutoff_table


def study_of(outcomes, scores):
    return cutline.load(pd.DataFrame({"outcome": outcomes, "score": scores}), "outcome", "score")


@pytest.mark.parametrize(
    ("goal", "said"),
    [
        ("sensitivity=100%", "clears nobody"),
        ("specificity=100%", "finds nobody"),
        ("sensitivity=60%,specificity=60%", "no grey zone is needed"),
    ],
)
def test_a_goal_that_comes_to_no_useful_rule_says_so(goal, said):
    study = study_of([1, 0, 0, 0, 0, 1, 1, 1, 1, 0], np.arange(10) + 0.5)
    assert said in shortfall(study.with_goal(goal))
    assert not shortfall(study.with_goal("sensitivity=80%"))
    assert not shortfall(study.with_goal(goal).with_rule(m.Thresholds.cutoff(2.5)))


def test_the_printed_curve_and_a_thinned_table_have_youdens_cutoff():
    rng = np.random.default_rng(0)
    is_event = rng.random(500) < 0.3
    scores = rng.normal(is_event).round(3)
    best = max(
        np.unique(scores), key=lambda edge: (scores[is_event] >= edge).mean() - (scores[~is_event] >= edge).mean()
    )
    study = study_of(is_event, scores).with_rule(m.Thresholds.cutoff(2))

    (ring,) = [trace for trace in printed_curve(study, pr=False)["data"] if trace["name"].startswith("Best balance")]
    assert ring["x"] + ring["y"] == pytest.approx(
        [(scores[~is_event] >= best).mean(), (scores[is_event] >= best).mean()]
    )
    table = cutoff_table(study, most=10)
    assert best in table["values"] and table["title"].startswith(f"11 of the {len(set(scores)) + 1} cutoffs")
