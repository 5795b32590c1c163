"""The first sentence names the group where the rule does worst, and none by chance. The data are synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cutline
from cutline import metrics as m
from cutline.analyses.check.subgroup_numbers import shortfalls
from cutline.analyses.check.subgroup_views import subgroups_view
from tests.analyses.synthetic_studies import lead
from tests.study import site_patients


def tally(**groups):
    """Each group's true positives, false negatives, false positives and true negatives, at a cutoff of 1."""
    cells = [(1, 1), (1, 0), (0, 1), (0, 0)]
    rows = [(name, *cell, n) for name, sizes in groups.items() for cell, n in zip(cells, sizes, strict=True)]
    frame = pd.DataFrame(rows, columns=["group", "outcome", "score", "n"])
    return cutline.load(frame, "outcome", "score", count="n", group="group").with_rule(1)


def test_the_weak_group_is_the_one_where_the_rule_misses_events_whatever_its_area():
    study = tally(Female=(56, 44, 2, 198), Male=(88, 12, 80, 120))
    areas = {name: m.areas(counts).auc.value for name, counts in study.groups().items()}
    assert areas["Male"] < areas["Female"]
    assert lead(subgroups_view, study) == (
        "Allowing for 2 groups, the rule clearly misses more cases of “outcome = 1” in “Female”: sensitivity 56.0%, "
        "against 88.0% in “Male”. It raises more false alarms in “Male”: specificity 60.0%, against 99.0% in “Female”."
    )


def test_a_collapse_in_specificity_is_named_alone():
    study = tally(Dialysis=(19, 1, 30, 10), North=(90, 10, 20, 180), South=(90, 10, 20, 180))
    assert lead(subgroups_view, study).startswith(
        "Allowing for 3 groups, the rule clearly raises more false alarms in “Dialysis”: spec"
    )


def test_a_gap_that_counts_among_two_groups_is_chance_among_twenty():
    weak, usual = (36, 14, 10, 90), (43, 7, 10, 90)
    assert lead(subgroups_view, tally(A=weak, B=[19 * n for n in usual])).startswith(
        "Allowing for 2 groups, the rule clearly"
    )
    many = tally(A=weak, **{f"B{number}": usual for number in range(19)})
    assert lead(subgroups_view, many).startswith("Allowing for 20 groups, the rule is not clearly worse in any")
    assert lead(subgroups_view, tally(A=(2, 2, 2, 2), B=(2, 1, 1, 2))).startswith("These groups are too small")


def test_a_groups_p_value_is_half_that_of_the_g_test_against_the_rest():
    groups = [m.Matrix(tp=tp, fp=0, fn=fn, tn=0) for tp, fn in ((780, 220), (1640, 360), (800, 200))]
    two_sided = stats.chi2_contingency([[780, 220], [2440, 560]], correction=False, lambda_="log-likelihood").pvalue
    assert m.p_below_the_rest(m.MEASURES["sensitivity"], groups)[0] == pytest.approx(two_sided / 2, rel=0.01)


def test_equal_groups_seldom_raise_an_alarm():
    rng = np.random.default_rng(1)
    alarms = 0
    for _ in range(150):
        outcome = rng.random(1000) < 0.3
        frame = {"outcome": outcome, "score": rng.normal(2 * outcome), "site": rng.choice(list("ABCDEFGHIJKL"), 1000)}
        study = cutline.load(pd.DataFrame(frame), "outcome", "score", group="site").with_rule(0.8)
        alarms += bool(shortfalls(study).beyond_chance)
    assert alarms <= 12


def test_several_columns_share_one_table_and_each_group_stands_against_its_own_rest():
    frame = site_patients.patients()
    result = cutline.evaluate(site_patients.study_of(group=["sex", "site"], rule=0.3))
    assert list(result["groups"])[:3] == ["sex: Female", "sex: Male", "site: East"]
    events = frame[frame.outcome == 1]
    found = (events.risk >= 0.3).groupby(events.site == "East").mean()
    gap = result["groups"]["site: East"]["against_the_rest"]["sensitivity"]
    assert gap["low"] < gap["value"] == pytest.approx(found[True] - found[False])
    assert result["pooled"]["column"] == "site"


def test_the_difference_from_the_rest_has_newcombes_interval():
    """Newcombe's own example (Stat Med 1998;17:873): 56 of 70 against 48 of 80."""
    result = cutline.evaluate(tally(A=(56, 14, 10, 90), B=(48, 32, 10, 90)))
    gap = result["groups"]["A"]["against_the_rest"]["sensitivity"]
    assert (gap["low"], gap["high"]) == pytest.approx((0.0524, 0.3339), abs=5e-5)


def test_the_first_sentence_allows_for_the_groups_of_every_column():
    assert lead(subgroups_view, site_patients.study_of(group=["sex", "site"])).startswith("Allowing for 6 groups")


@pytest.mark.parametrize("column", ["sex", "age", "ethnicity", "diabetes"])
def test_kinds_of_patient_are_not_pooled_as_sites(column):
    frame = site_patients.patients().assign(ethnicity=list("ABCDEF") * 150, diabetes=["None", "I", "II"] * 300)
    assert "pooled" not in cutline.evaluate(site_patients.study_of(frame, group=column))
