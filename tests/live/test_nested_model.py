"""The browser's model of a rule with groups, a second test or both, held to Python's. All patients are synthetic."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.live import part_counts
from cutline.live.rule_view import view_and_setting
from cutline.study.flat_rule import rule_from_plain

from .in_node import edits, run

BANDS = {"Female": (5, 16), "Male": (8, 34.05)}


def patients(size=900, lacking=0.0):
    """Troponin, its change and sex, which a few lack. Each sex is tested again in a grey zone of its own."""
    rng = np.random.default_rng(23)
    infarct = rng.random(size) < 0.3
    sex = rng.choice(["Female", "Male", None], size, p=[0.48, 0.48, 0.04])
    troponin = rng.lognormal(1.8 + 1.4 * infarct + 0.5 * (sex == "Male"), 0.8).round(1)
    delta = rng.normal(2 + 4 * infarct, 1.6).round(1)
    if lacking:
        is_grey = np.where(sex == "Male", (troponin > 7) & (troponin < 40), (troponin > 4) & (troponin < 18))
        delta[~is_grey | (rng.random(size) < lacking)] = np.nan
    columns = {"troponin": troponin, "delta": delta, "sex": sex, "weight": rng.uniform(0.5, 2, size)}
    return pd.DataFrame({"outcome": np.where(infarct, "MI", "No"), **columns})


def opened(table, **options):
    return cutline.load(table, "outcome", "troponin", event="MI", **options)


def pathway(study):
    return study.with_groups("sex", BANDS).with_second_test("delta", 4)


def drags(study, rng):
    steps = []
    for place, part in enumerate(study.rule.parts):
        for _ in range(3):
            value = rng.uniform(0, 8) if part.test else rng.uniform(2, 45)
            steps.append(["inPart", place, "drag", rng.random(), value])
        steps.append(["inPart", place, "compare", {"strictPositive": rng.random() < 0.5}])
    return steps


def assert_counts_are_pythons(study, state):
    rule = rule_from_plain(state["rule"])
    assert state["matrix"] == pytest.approx(vars(study.counts.matrix(rule).bare))
    result = cutline.evaluate(study.with_rule(rule))
    if rule.by_group:
        for shown, group in zip(state["groups"], result["per_group"]["groups"].values(), strict=True):
            assert shown == pytest.approx({cell: group["counts"].get(cell, 0) for cell in shown})
    if rule.then:
        sequence = result["sequence"]
        left_lacking = sum(sequence["second"]["lacking"].values())
        assert state["routes"]["secondTests"] == pytest.approx(sequence["second_tests"])
        assert state["routes"]["stoodFor"] == pytest.approx(sequence["lacking"] - left_lacking, abs=1e-9)


STUDIES = {
    "groups": lambda: opened(patients()).with_groups("sex", BANDS),
    "a second test": lambda: opened(patients(lacking=0.3)).with_rule((5, 16)).with_second_test("delta", 4),
    "both": lambda: pathway(opened(patients())),
    "both, with stand-ins": lambda: pathway(opened(patients(lacking=0.3))),
    "both, weighted and downward": lambda: pathway(opened(patients(lacking=0.3), weight="weight", lower_is_event=True)),
}


@pytest.mark.parametrize("kind", STUDIES)
def test_every_handle_is_exact_wherever_the_others_stand(kind):
    study = STUDIES[kind]()
    rng = np.random.default_rng(0)
    changes = [["setWay", way] for way in m.WAYS] if study.rule.then else [["setBands", False], ["setBands", True]]
    steps = drags(study, rng)
    for change in changes:
        steps += [change, *drags(study, rng)[::4]]
    (states,) = run(edits(study, steps))
    for step, state in zip(steps, states, strict=True):
        assert_counts_are_pythons(study, state)
        if step[0] == "setWay":
            assert rule_from_plain(state["rule"]).then.way == step[1]


def test_coarse_stops_are_exact_too(monkeypatch):
    monkeypatch.setattr(part_counts, "MOST_RANK_PAIRS", 100)
    study = pathway(opened(patients(lacking=0.3)))
    (states,) = run(edits(study, drags(study, np.random.default_rng(1))))
    for state in states:
        assert state["matrix"] == pytest.approx(vars(study.counts.matrix(rule_from_plain(state["rule"])).bare))


def test_a_group_whose_band_has_closed_has_no_second_tests():
    table = patients()
    study = pathway(opened(table))
    ((closed,),) = run(edits(study, [["inPart", 0, "typeEdge", 0, 16]]))
    men = table[table.sex == "Male"]
    assert rule_from_plain(closed["sent"][0]).then.way == "equivocals"
    assert closed["routes"]["secondTests"] == men.troponin.between(*BANDS["Male"], "neither").sum()


def test_an_edge_typed_between_the_stops_goes_to_python_and_gets_a_view_that_counts_it():
    study = pathway(opened(patients()))
    ((asked,),) = run(edits(study, [["inPart", 1, "typeEdge", 0, 7.0123]]))
    typed = study.with_rule(rule_from_plain(asked["sent"][0]))
    assert typed.rule.by_group.rules[1].low == 7.0123 and rule_from_plain(asked["rule"]) == study.rule
    assert view_and_setting(typed)[0] != view_and_setting(study)[0]
    ((answered,),) = run(edits(typed, [["requestDraw"]]))
    assert_counts_are_pythons(typed, answered)
