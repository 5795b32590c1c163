"""The browser's model of one score's thresholds, held to slow counting. All cases are synthetic."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.document.live_cells import CellSum, Follow
from cutline.live import live_data as live
from cutline.live.live_sections import SectionFormulas
from cutline.study.flat_rule import flat_rule, rule_from_plain
from tests import slow

from .in_node import edits, run


def study_of(event, score, lower=False):
    return cutline.load(pd.DataFrame({"y": event, "x": score}), "y", "x", lower_is_event=lower)


def random_edits(score, rng):
    values = [*score, *rng.uniform(score.min() - 1, score.max() + 1, 10)]
    steps = []
    for _ in range(20):
        low, high = sorted(rng.choice(values, 2))
        comparison = {"strictPositive": rng.random() < 0.5, "strictNegative": rng.random() < 0.5}
        steps += [["cutoff"], ["typeLast", low], ["drag", 0, rng.choice(score)], ["band"], ["compare", comparison]]
        steps += [["typeLast", high], ["typeEdge", 0, low], ["drag", rng.random(), rng.choice(score)]]
    return steps


def test_look_ups_are_slow_counts_for_cutoffs_bands_typed_values_and_either_direction():
    samples = [slow.sample(seed)[:3] for seed in range(15)]
    rng = np.random.default_rng(0)
    jobs = [edits(study_of(event, score, lower), random_edits(score, rng)) for event, score, lower in samples]
    for (event, score, lower), job, states in zip(samples, jobs, run(*jobs), strict=True):
        for step, state in zip(job["steps"], states, strict=True):
            rule = rule_from_plain(state["rule"])
            assert m.Matrix(**state["matrix"]) == slow.matrix(event, score, rule, lower)
            if step[0] == "typeLast":
                assert rule.high == step[1] or "cannot be above" in state["message"]
            answered = np.array([slow.call(value, rule, lower) != "equivocal" for value in score])
            wins = slow.wins(event[answered], (-score if lower else score)[answered])
            assert state["auc"] == (pytest.approx(wins.mean()) if wins.size else None)


@pytest.mark.parametrize("lower", [False, True])
def test_a_value_between_coarse_stops_is_counted_by_python_or_else_snaps(lower):
    event, score, *_ = slow.sample(0, 4000)
    study = study_of(event, score, lower)
    typed = m.Thresholds.cutoff(0.123456)
    steps = [["typeEdge", 0, typed.low], ["receive", live.rule_setting(study.with_rule(typed))]]
    (asked, answered), (snapped,) = run(edits(study, steps, 1500), edits(study, steps[:1], 1500, offline=True))
    assert asked["sent"] == [flat_rule(typed)] and rule_from_plain(asked["rule"]) == study.rule
    assert rule_from_plain(answered["rule"]) == typed
    assert rule_from_plain(snapped["rule"]) != typed and "Snapped" in snapped["message"]
    for state in (asked, answered, snapped):
        assert m.Matrix(**state["matrix"]) == slow.matrix(event, score, rule_from_plain(state["rule"]), lower)


def test_a_late_answer_does_not_move_a_handle_in_mid_drag():
    study = study_of([False, True, False, True], [1, 2, 3, 4])
    late_answer = live.rule_setting(study.with_rule(m.Thresholds.cutoff(1)))
    (states,) = run(edits(study, [["moveEdge", 0, 4], ["receive", late_answer], ["commit"], ["commit"]]))
    assert [(state["rule"]["low"], len(state["sent"])) for state in states] == [(4, 0), (4, 0), (4, 1), (4, 0)]


def tier_edits(event, score, lower, rng):
    steps = [["renameTier", 1, "high"], ["renameTier", 0, "high"], ["renameTier", 1, ""]]
    for _ in range(6):
        steps += [["addCutoff"], ["typeEdge", 1, rng.uniform(score.min(), score.max())]]
        steps += [["drag", share, rng.choice(score)] for share in (0, 0.4, 0.99)]
    steps += [["renameTier", 0, "home"], ["removeCutoff", 1]]
    tiers = m.Thresholds.tiers(np.linspace(score.min(), score.max(), 5)[1:-1])
    return edits(study_of(event, score, lower).with_rule(tiers), steps)


def test_tiers_are_slow_counts_with_pythons_figures_and_words_through_any_edits():
    samples = [slow.sample(seed)[:3] for seed in range(8)]
    rng = np.random.default_rng(1)
    sizes = set()
    for (event, score, lower), states in zip(samples, run(*(tier_edits(*s, rng) for s in samples)), strict=True):
        study = study_of(event, score, lower)
        assert "its own" in states[1]["message"] and states[-1]["tiers"][0]["name"] == "home"
        for state in states:
            rule = rule_from_plain(state["rule"])
            called = np.array([slow.tier(value, rule, lower) for value in score])
            tiers = m.tiers(study.counts, rule)
            sizes.add(len(tiers))
            assert state["words"] == study.names.rule(rule)
            for place, (shown, tier) in enumerate(zip(state["tiers"], tiers, strict=True)):
                inside = event[called == place]
                assert shown["estimates"]["risk"].get("fraction", [0, 0]) == [inside.sum(), len(inside)]
                assert shown["doubt"] == tier.doubt
                for key, estimate in shown["estimates"].items():
                    exact = getattr(tier, key)
                    numbers = [estimate["value"], estimate["low"], estimate["high"]]
                    assert numbers == pytest.approx([exact.value, exact.low, exact.high])
    assert sizes == set(range(4, 9))


@pytest.mark.parametrize("lower", [False, True])
def test_a_subset_has_its_own_counts_in_each_tier(lower):
    event, score, *_ = slow.sample(3, 300)
    study = study_of(event, score, lower).with_rule(m.Thresholds.tiers(np.linspace(score.min(), score.max(), 5)[1:-1]))
    subset = m.Counts.of(event[::3], score[::3], lower_is_event=lower)
    following = SectionFormulas(study)
    following.place(Follow(CellSum(("equivocal_events",)), subset, study.rule, tier=1))
    steps = [["drag", share, value] for share, value in zip((0, 0.4, 0.99) * 4, score, strict=False)]
    (states,) = run(edits(study, steps) | {"subset_steps": following.data()["steps"]})
    assert len({str(state["rule"]) for state in states}) > 3
    for state in states:
        rule = rule_from_plain(state["rule"])
        shown = [m.Matrix(**matrix) for matrix in state["subsets"][0]["tiers"]]
        assert shown == [subset.zone_matrix(rule, zone) for zone in rule.zones]
