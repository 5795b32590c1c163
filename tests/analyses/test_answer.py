"""The two sentences that come first. All cases are synthetic."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.analyses.decide.decision import decision_section
from cutline.analyses.performance.answer import answer_view
from cutline.report import json_results


def study_of(ill, well, **options):
    table = pd.DataFrame({"state": ["Ill"] * len(ill) + ["Well"] * len(well), "x": [*ill, *well]})
    return cutline.load(table, "state", "x", event="Ill", **options)


def shifted(shift, size):
    """Two evenly spread classes, whose ROC area is about 1 - (1 - shift)² / 2."""
    well = np.arange(size)
    return study_of(well + round(shift * size) + 0.5, well)


def sentences(study):
    return [note.text for note in answer_view(study).blocks]


SMALL = {"ill": [3, 6, 7, 8, 9, 10, 11, 12, 13, 14], "well": [0, 0, 1, 1, 2, 2, 4, 5, 5, 9.5]}


def test_the_answer_gives_the_area_and_what_youdens_cutoff_does():
    area, rule = sentences(study_of(**SMALL))
    assert area.startswith("x tells “Ill” from “Well” very well: ROC area 0.920 (")
    assert rule == "At ≥ 6, the best balance in these cases, it finds 90.0% of “Ill” and clears 90.0% of “Well”."
    assert (
        sentences(study_of(**SMALL).with_rule(3))[1] == "At ≥ 3, it finds 100.0% of “Ill” and clears 60.0% of “Well”."
    )


def test_a_band_gives_its_errors_and_its_equivocals_out_of_all_cases():
    assert sentences(study_of(**SMALL).with_rule(m.Thresholds(3, 9)))[1] == (
        "Negative at ≤ 3 and positive at ≥ 9, it finds 60.0% of “Ill” and misses 10.0%; it clears 60.0% of “Well” and "
        "wrongly flags 10.0%; and 30.0% of all cases get no answer."
    )


@pytest.mark.parametrize("ties", [False, True])
def test_p_is_that_of_shuffling_the_outcomes(ties):
    rng = np.random.default_rng(3)
    event = np.arange(60) < 20
    score = (rng.normal(size=60) + 0.5 * event).round(0 if ties else 6)
    ranks = pd.Series(score).rank().to_numpy() - 30.5
    shuffled = rng.permuted(np.tile(ranks, (40_000, 1)), axis=1)[:, :20].sum(axis=1)
    expected = (abs(shuffled) >= abs(ranks[event].sum())).mean()
    study = study_of(score[event], score[~event])
    assert json_results.evaluate(study)["curve"]["p"] == pytest.approx(expected, rel=0.25)
    assert study.with_score(replace(study.score, lower_is_event=True)).area_p == pytest.approx(study.area_p)


@pytest.mark.parametrize(
    ("shift", "size", "verdict", "is_caution"),
    [
        (0.6, 100, "“Well” very well:", False),
        (0.45, 100, "“Well” well:", False),
        (0.3, 100, "“Well” fairly well:", False),
        (0.1, 400, "“Well” poorly:", False),
        (0.03, 100, "no better than chance", True),
        (0.2, 6, "too few to show", True),
        (-0.3, 100, "worse than chance", True),
    ],
)
def test_the_area_is_put_in_words_and_chance_comes_first(shift, size, verdict, is_caution):
    study = shifted(shift, size)
    sentence = sentences(study)[0]
    assert verdict in sentence
    assert (json_results.evaluate(study)["cautions"][:1] == [sentence]) == is_caution
    assert (decision_section(study).blocks[0].text == sentence) == is_caution


def test_a_score_that_runs_backwards_has_no_best_balance():
    assert "best balance" not in sentences(shifted(-0.3, 100))[1]


def test_new_patients_are_promised_less_and_only_for_a_rule_that_a_goal_found():
    study = replace(shifted(0.3, 40).changed(bootstrap=m.Bootstrap(resamples=100)), resampled=True)
    shares = json_results.stability(study)["shares"]
    found, cleared = (shares[key] for key in ("sensitivity", "specificity"))
    assert sentences(study)[1].endswith(f"expect {found['expected']:.1%} and {cleared['expected']:.1%}.")
    assert found["expected"] + cleared["expected"] < found["apparent"] + cleared["apparent"]
    assert "new patients" not in sentences(study.with_rule(30))[1]


def test_the_start_goes_on_record_as_chosen_and_cannot_become_prespecified():
    study = study_of(**SMALL)
    assert study.pinned("A").standing.goal == "youden"
    assert study.prespecified().standing.kind == "explored"
    assert study.with_rule(6).prespecified().standing.kind == "prespecified"


def noise(seed, markers=12):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(80, markers)), columns=[f"m{place}" for place in range(markers)])
    return cutline.load(table.assign(y=np.arange(80) < 30), "y", "m0")


def test_a_picked_marker_has_the_p_of_its_ranking():
    study = noise(1, markers=40)
    best = json_results.screen(study)["ranking"][0]
    picked = cutline.pick(study, best["score"])
    assert best["p"] < 0.05 < best["p_adjusted"] == json_results.evaluate(picked)["curve"]["p"]
    assert "chance" in sentences(picked)[0]


def test_the_best_few_of_noise_are_seldom_beyond_chance_and_never_backwards():
    combined = [noise(seed).with_combination(best=3) for seed in range(40)]
    assert sum(m.area_p(study.counts) < 0.05 for study in combined) > 4  # the plain test misleads
    assert sum(study.area_p < 0.05 for study in combined) <= 3
    assert not any("worse than chance" in sentences(study)[0] for study in combined)
