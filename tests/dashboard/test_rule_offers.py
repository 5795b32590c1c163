"""What "More rules" offers can be taken, and what cannot is left out. All patients are synthetic."""

import numpy as np
import pandas as pd

import cutline
from cutline.dashboard.rules.rule_offers import group_offers, second_test_offers


def opened(**options):
    rng = np.random.default_rng(5)
    size = 400
    columns = {
        "patient_id": np.arange(size),
        "outcome": rng.integers(0, 2, size),
        "troponin": rng.normal(size=size),
        "ct": rng.normal(size=size),
        "sex": rng.choice(["Female", "Male", None], size),
        "ward": rng.choice(list("ABCDEFGHIJKLMNOPQRST"), size),
        "assay": "the same",
        "weight": rng.uniform(1, 2, size),
    }
    return cutline.load(pd.DataFrame(columns), "outcome", "troponin", weight="weight", **options)


def columns(offers):
    return [offer.column for offer in offers]


def test_only_columns_that_can_make_groups_are_offered_for_them():
    study = opened()
    offers = group_offers(study)
    assert [(offer.column, offer.detail) for offer in offers] == [
        ("sex", "Female, Male"),
        ("ct", "lower and upper half"),
    ]
    assert [len(study.with_groups(column).rule.parts) for column in columns(offers)] == [2, 2]


def test_a_column_that_the_rule_reads_or_a_filter_holds_still_is_not_offered():
    assert columns(second_test_offers(opened())) == ["ct", "sex"]
    assert columns(second_test_offers(opened().with_groups("sex"))) == ["ct"]
    assert columns(group_offers(opened(where=["sex=Female"]))) == ["ct"]


def test_a_table_of_counts_has_no_column_to_offer():
    table = pd.DataFrame({"outcome": [1, 1, 0, 0], "grade": [1, 2, 1, 2], "n": [5, 20, 30, 8]})
    study = cutline.load(table, "outcome", "grade", count="n")
    assert not group_offers(study) and not second_test_offers(study)
