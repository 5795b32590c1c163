"""The browser's model of a rule, run in Node.js and held to slow counting."""

import json
import shutil
import subprocess
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import playwright
import pytest

import cutline
from cutline import metrics as m
from cutline.analyses.performance.tier_tables import tier_sentence
from cutline.live import live_data as live
from cutline.study.flat_rule import rule_from_plain
from tests import slow

NODE = shutil.which("node", path=Path(playwright.__file__).with_name("driver"))  # so the tests need only pip


def job(study, steps, most_stops=m.MOST_STOPS, offline=False):
    score = live.score_data(study, study.cases, study.counts, most_stops)
    return {"score": score, "setting": live.setting(study), "steps": steps, "offline": offline}


def run(*jobs):
    command = [NODE, Path(__file__).with_name("model.js")]
    ended = subprocess.run(command, input=live.to_json(jobs).encode(), capture_output=True, check=True)
    return json.loads(ended.stdout)


def study_of(event, score, lower=False):
    return cutline.load(pd.DataFrame({"y": event, "x": score}), "y", "x", lower_is_event=lower)


def test_look_ups_are_slow_counts_for_cutoffs_bands_typed_values_and_either_direction():
    samples, jobs = [slow.sample(seed)[:3] for seed in range(15)], []
    for seed, (event, score, lower) in enumerate(samples):
        rng, steps = np.random.default_rng(seed), []
        values = [*score, *rng.uniform(score.min() - 1, score.max() + 1, 10)]
        for _ in range(20):
            low, high = sorted(rng.choice(values, 2))
            strict = dict(zip(("strict_positive", "strict_negative"), rng.random(2) < 0.5, strict=True))
            steps += [["type", low, high], ["move", strict], ["moveEdge", "low", rng.choice(score)]]
            steps += [["type", high, high], ["moveEdge", "high", rng.choice(score)], ["band"]]
        jobs.append(job(study_of(event, score, lower), steps))
    for (event, score, lower), asked, results in zip(samples, jobs, run(*jobs), strict=True):
        for step, result in zip(asked["steps"], results, strict=True):
            rule = m.Thresholds(**result["rule"])
            assert m.Matrix(**result["matrix"]) == slow.matrix(event, score, rule, lower)
            assert step[0] != "type" or [rule.low, rule.high] == step[1:]
            answered = np.array([slow.call(value, rule, lower) != "equivocal" for value in score])
            wins = slow.wins(event[answered], (-score if lower else score)[answered])
            assert result["auc"] == (pytest.approx(wins.mean()) if wins.size else None)


@pytest.mark.parametrize("lower", [False, True])
def test_a_value_between_coarse_stops_is_counted_by_python_or_else_snaps(lower):
    event, score, *_ = slow.sample(0, 4000)
    study, typed = study_of(event, score, lower), m.Thresholds(0.123456, 0.123456)
    steps = [["type", typed.low, typed.high], ["receive", live.setting(study.with_rule(typed))]]
    (asked, answered), (snapped,) = run(job(study, steps, 1500), job(study, steps[:1], 1500, offline=True))
    assert asked["sent"] == [asdict(typed)] and m.Thresholds(**asked["rule"]) == study.rule
    assert (
        m.Thresholds(**answered["rule"]) == typed != m.Thresholds(**snapped["rule"]) and "Snapped" in snapped["message"]
    )
    for result in (asked, answered, snapped):
        assert m.Matrix(**result["matrix"]) == slow.matrix(event, score, m.Thresholds(**result["rule"]), lower)


def test_a_late_answer_does_not_move_a_handle_in_mid_drag():
    study = study_of([False, True, False, True], [1, 2, 3, 4])
    steps = [
        ["moveEdge", "low", 4],
        ["receive", live.setting(study.with_rule(m.Thresholds(1, 1)))],
        ["commit"],
        ["commit"],
    ]
    (results,) = run(job(study, steps))
    assert [(each["rule"]["low"], len(each["sent"])) for each in results] == [(4, 0), (4, 0), (4, 1), (4, 0)]


def test_tiers_are_slow_counts_with_pythons_figures_and_words_through_any_edits():
    samples, jobs, sizes = [slow.sample(seed)[:3] for seed in range(8)], [], set()
    for seed, (event, score, lower) in enumerate(samples):
        rng, study = np.random.default_rng(seed), study_of(event, score, lower)
        steps = [["rename", 1, "high"], ["rename", 0, "high"], ["rename", 1, ""]]
        for _ in range(6):
            steps += [["addCutoff"], ["typeCutoff", 1, rng.uniform(score.min(), score.max())]]
            steps += [["moveEdge", edge, rng.choice(score)] for edge in ("low", 0, "high")]
        steps += [["rename", 0, "home"], ["removeCutoff", 1]]
        jobs.append(job(study.with_rule(m.Thresholds.tiers(np.linspace(score.min(), score.max(), 5)[1:-1])), steps))
    for (event, score, lower), results in zip(samples, run(*jobs), strict=True):
        study = study_of(event, score, lower)
        assert "its own" in results[1]["message"] and results[-1]["tiers"][0]["name"] == "home"
        for result in results:
            rule = rule_from_plain(result["rule"])
            called, tiers = np.array([slow.tier(value, rule, lower) for value in score]), m.tiers(study.counts, rule)
            sizes.add(len(tiers))
            assert result["words"] == [study.names.rule(rule), tier_sentence(study, tiers)]
            for place, (shown, tier) in enumerate(zip(result["tiers"], tiers, strict=True)):
                inside = event[called == place]
                assert shown["measures"][1].get("fraction", [0, 0]) == [inside.sum(), len(inside)]
                assert shown["doubt"] == tier.doubt
                for found, each in zip(shown["measures"], (tier.share, tier.risk, tier.lr), strict=True):
                    ends = [found.get(key) for key in ("value", "low", "high")]
                    assert ends == pytest.approx([each.value, each.low, each.high])
    assert sizes == set(range(4, 9))
