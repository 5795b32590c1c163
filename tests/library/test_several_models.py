"""Several models' matrices, several classes, and a result's rule given back. All data are synthetic."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

import cutline
from tests.study.site_patients import study_of


def model(y, noise, seed):
    rng = np.random.default_rng(seed)
    classes = np.unique(y)
    odds = np.exp((y[:, None] == classes) + rng.normal(0, noise, (len(y), len(classes))))
    return odds / odds.sum(axis=1, keepdims=True)


TWO = np.arange(300) % 2
THREE = np.array(["cyst", "benign", "malignant"])[np.arange(300) % 3]


def test_compare_takes_a_dictionary_of_matrices():
    models = {"old": model(TWO, 2, 0), "new": model(TWO, 1, 1)}
    result = cutline.compare(TWO, models)
    for name, matrix in models.items():
        assert result["scores"][name]["curve"]["auc"]["value"] == approx(roc_auc_score(TWO, matrix[:, 1]))
    with pytest.raises(cutline.InputError, match="“plain” is no matrix"):
        cutline.compare(TWO, models | {"plain": models["new"][:, 1]})


def test_three_classes_give_each_against_the_rest_in_one_table():
    matrix = model(THREE, 1, 0)
    result = cutline.evaluate(THREE, matrix)
    assert [one["class"] for one in result["classes"]] == ["benign", "cyst", "malignant"]
    areas = [one["curve"]["auc"]["value"] for one in result["classes"]]
    assert areas == approx(roc_auc_score(THREE, matrix, multi_class="ovr", average=None))
    assert result._repr_html_().count("<table") == 1
    assert cutline.evaluate(THREE, matrix, event="cyst")["curve"] == result["classes"][1]["curve"]
    with pytest.raises(cutline.InputError, match="Which class is the event"):
        cutline.evaluate(THREE, matrix, event="tumour")


def test_models_of_three_classes_are_compared_class_by_class():
    models = {"old": model(THREE, 2, 0), "new": model(THREE, 1, 1)}
    for place, one in enumerate(cutline.compare(THREE, models)["classes"]):
        old, new = (roc_auc_score(one["class"] == THREE, matrix[:, place]) for matrix in models.values())
        assert one["comparisons"][0]["auc_difference"]["value"] == approx(old - new)


@pytest.mark.parametrize(
    "set_rule",
    [
        lambda study: study.with_goal("youden"),
        lambda study: study.with_rule(cutline.Rule.cutoff(0.3, strict=True)),
        lambda study: study.with_rule((0.2, 0.5)),
        lambda study: study.with_rule([0.1, 0.3, 0.6]),
        lambda study: study.with_groups("sex", {"Female": 0.25, "Male": (0.2, 0.4)}),
        lambda study: study.with_rule((0.2, 0.5)).with_second_test("marker", 8),
    ],
)
def test_a_results_rule_can_be_given_back(set_rule):
    result = cutline.evaluate(set_rule(study_of()))
    again = cutline.evaluate(study_of(), rule=result["rule"])
    assert (again["rule"]["text"], again["counts"]) == (result["rule"]["text"], result["counts"])


def test_another_dictionary_is_no_rule():
    with pytest.raises(cutline.InputError, match="This is no rule"):
        study_of(rule={"cutoff": 0.3})
