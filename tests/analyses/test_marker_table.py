"""The table of markers: each at its cutoff, as Explore would show it. All patients are synthetic."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from pytest import approx

import cutline
from cutline import metrics as m
from cutline.analyses.compare.first_comparison import with_comparison
from cutline.analyses.markers.marker_cutoffs import marker_table, opened_at_cutoff, with_marker_goal
from cutline.analyses.markers.ranking_views import findings, ranking_view
from cutline.analyses.markers.repeated_choice import cross_validated
from cutline.analyses.validate.validation_cautions import independence_note
from cutline.cli.screen_command import screen
from cutline.report import html_report
from cutline.study import saved

GRADES = ["mild", "moderate", "severe"]


def patients(size=310, seed=3):
    rng = np.random.default_rng(seed)
    event = rng.random(size) < 0.35
    high = np.exp(rng.normal(size=size) + 1.2 * event)
    return pd.DataFrame(
        {
            "outcome": event.astype(int),
            "high": high,
            "low": np.where(rng.random(size) < 0.2, np.nan, (rng.normal(size=size) - event).round(1)),
            "limited": [f"{value:.2f}" if value >= 1.5 else "<1.5" for value in high * rng.lognormal(0, 1, size)],
            "share": [f"{value:.0f}%" for value in rng.uniform(10, 60, size) + 15 * event],
            "smoker": np.where(rng.random(size) < 0.3 + 0.3 * event, "Yes", "No"),
            "grade": np.array(GRADES)[rng.binomial(2, 0.3 + 0.3 * event)],
            "w": rng.uniform(0.5, 3, size),
            "n": rng.integers(1, 6, size),
            "who": rng.integers(0, size // 2, size),
            "days": rng.exponential(500, size).round() + 1,
        }
    )


DESIGNS = {
    "plain": {},
    "weights": {"weight": "w"},
    "counts": {"count": "n"},
    "repeated": {"identifier": "who"},
    "highest": {"identifier": "who", "per_patient": "highest"},
    "follow-up": {"time": "days", "horizon": 365},
    "loss by score": {"time": "days", "horizon": 365, "loss": "by-score"},
    "verified by score": {"unverified": "correct"},
    "verified at random": {"unverified": "correct"},
    "split": {"validate_random": 0.3},
}


def designed(design):
    options = DESIGNS[design]
    frame = patients()
    frame = frame.drop(columns=[name for name in ("w", "n", "who", "days") if name not in options.values()])
    if "unverified" in options:
        chance = np.where(frame.high < 1.5, 0.6, 0.05) if design == "verified by score" else 0.2
        frame["outcome"] = frame.outcome.mask(np.random.default_rng(0).random(len(frame)) < chance)
    study = cutline.load(frame, "outcome", "high", **options)
    return study.with_score(cutline.load(patients(), "outcome", "grade", order=GRADES).score)


@pytest.mark.parametrize("goal", ["youden", "sensitivity=0.8"])
@pytest.mark.parametrize("design", DESIGNS)
def test_a_marker_opens_with_the_numbers_of_its_row(design, goal):
    study = with_marker_goal(designed(design), goal)
    table = marker_table(study)
    assert len(table.ranking) == 6
    for marker in table.ranking:
        opened = opened_at_cutoff(study, marker.score)
        assert (opened.rule, opened.standing.goal) == (marker.rule, goal), marker.score
        assert opened.score.lower_is_event == marker.lower_is_event
        assert vars(opened.matrix.bare) == approx(vars(marker.counts))
        assert (opened.areas.auc.low, opened.area_p) == approx((marker.auc.low, marker.p_adjusted))
        assert m.area_p(opened.counts) == approx(marker.p)
        for key, estimate in marker.measures.items():
            shown = m.MEASURES[key](opened.matrix)
            assert (shown.value, shown.low, shown.high) == approx((estimate.value, estimate.low, estimate.high))


def test_youdens_cutoff_is_the_best_of_every_cutoff_tried_in_turn():
    frame = patients()[["outcome", "high", "low"]]
    for marker in cutline.screen(frame, "outcome")["ranking"]:
        cases = frame.dropna(subset=marker["score"])
        oriented = cases[marker["score"]] * (-1 if marker["lower_is_event"] else 1)
        events, others = oriented[cases.outcome == 1], oriented[cases.outcome == 0]
        best = max((events >= cutoff).mean() + (others < cutoff).mean() for cutoff in oriented)
        assert sum(marker["measures"][key]["value"] for key in ("sensitivity", "specificity")) == approx(best)


def test_a_cutoff_has_its_sign_and_unit_or_its_word():
    study = designed("plain").with_names(column="low", unit="mmol/L")
    rows = {marker.score: marker for marker in marker_table(study).ranking}
    assert rows["low"].cutoff == f"≤ {rows['low'].rule.low:g} mmol/L"
    assert rows["share"].cutoff == f"≥ {rows['share'].rule.low:.0f}%"
    assert rows["smoker"].cutoff == "Yes"
    assert rows["grade"].cutoff in ("≥ moderate", "≥ severe")


def test_a_marker_that_meets_a_goal_only_by_calling_everyone_positive_is_marked():
    study = designed("plain")
    rows = {marker["score"]: marker for marker in cutline.screen(study, choose="sensitivity=0.95")["ranking"]}
    assert rows["high"]["meets_goal"] and not rows["smoker"]["meets_goal"]
    assert rows["smoker"]["cutoff"] == "Everyone"
    unmet = [row.score for row in marker_table(with_marker_goal(study, "ppv=0.99")).ranking if not row.meets_goal]
    assert {"smoker", "grade"} <= set(unmet)
    with pytest.raises(m.InputError, match="own scale"):
        cutline.screen(study, choose="prevalence")


def test_a_band_for_all_counts_every_case_and_gives_the_share_with_an_answer():
    (best, *_) = cutline.screen(designed("plain"), choose="sensitivity=0.95,specificity=0.95")["ranking"]
    assert best["measures"]["rule_out_sensitivity"]["value"] >= 0.95 > best["measures"]["reportable"]["value"]
    assert "sensitivity" not in best["measures"]


def test_the_goal_is_saved_and_reaches_the_report_and_the_command(tmp_path):
    study = with_marker_goal(designed("plain"), "specificity=0.9").changed(parts=("ranking",))
    assert saved.load(saved.dump(study.analysis)).marker_goal == "specificity=0.9"
    best = marker_table(study).ranking[0]
    assert best.cutoff in html_report.report(study, live=False)

    path = tmp_path / "markers.csv"
    patients()[["outcome", "high", "low"]].to_csv(path, index=False)
    arguments = [str(path), "--outcome", "outcome", "--choose", "specificity=0.9"]
    assert json.loads(CliRunner().invoke(screen, [*arguments, "--json"]).output)["ranking"][0]["cutoff"] == best.cutoff
    assert best.cutoff in CliRunner().invoke(screen, arguments).output


def test_only_the_first_markers_need_have_a_cutoff():
    study = designed("plain")
    first = marker_table(study, most=2).ranking
    assert first[:2] == marker_table(study).ranking[:2]
    assert [marker.rule for marker in first[2:]] == [None] * 4


def test_a_report_withholds_a_cutoff_that_is_a_patients_own_number():
    numbers = np.random.default_rng(1).integers(7_000_000, 8_000_000, 310)
    frame = patients()[["outcome", "high"]].assign(ref=numbers, postcode=numbers % 9000 + 0.0)
    study = cutline.load(frame, "outcome", "high").changed(parts=("ranking",))
    report = html_report.report(study, live=False)
    cutoffs = {marker.score: marker.cutoff for marker in marker_table(study).ranking}
    assert [name for name, cutoff in cutoffs.items() if cutoff in report] == ["high"] and len(cutoffs) == 3


# A handful of cases


def with_a_lucky_marker(events_with_it=3):
    frame = patients()[["outcome", "high", "low"]]
    lucky = np.random.default_rng(0).normal(size=len(frame)) + 2.5 * frame.outcome
    return frame.assign(lucky=lucky.mask((frame.outcome == 1) & (frame.outcome.cumsum() > events_with_it)))


@pytest.mark.parametrize(("events", "leads"), [(3, False), (9, False), (10, True)])
def test_a_marker_with_a_handful_of_events_does_not_lead(events, leads):
    study = cutline.load(with_a_lucky_marker(events), "outcome", "low")
    ranked = ranking_view.of(study)
    lucky = next(marker for marker in ranked.ranking if marker.score == "lucky")
    assert lucky.auc.value == max(marker.auc.value for marker in ranked.ranking)
    assert lucky is ranked.ranking[0 if leads else -1] and lucky.few_cases != leads
    headline, *cautions = [note.text for note in findings(ranked)]
    assert headline.startswith("lucky" if leads else "low")
    assert any("Placed last" in caution for caution in cautions) != leads
    (shown,) = study.with_rankings_on_record().analysis.record.rankings
    assert shown.leaders == tuple(marker.score for marker in ranked.ranking)


def test_resamples_pick_as_the_ranking_does():
    study = cutline.load(with_a_lucky_marker(), "outcome", "low").changed(bootstrap=m.Bootstrap(resamples=50))
    picked = cutline.pick(study, "low")
    assert picked.fit_of("low").repick(picked, None).same > 0.3
    last = cutline.pick(study, "lucky")
    assert last.fit_of("lucky").repick(last, None).same > 0.8


def test_the_best_few_pass_over_a_handful_that_is_half_of_its_class():
    event = np.arange(100) < 14
    noise = np.random.default_rng(0).normal(size=(2, 100))
    perfect = np.where(np.arange(100) < 6, np.nan, event)
    assert sorted(m.ranked_candidates(m.Sample.of(event), np.vstack([perfect, noise]))) == [1, 2]


def test_rows_of_a_few_patients_are_a_handful():
    event = np.arange(200) < 100
    values = np.where((np.arange(200) < 40) | ~event, np.arange(200.0), np.nan)[None]
    by_patient = m.Sample(event, patients=np.arange(200) // 5)
    assert [
        m.rank_markers(m.MarkerPanel(sample, values))[0].few_cases for sample in (m.Sample.of(event), by_patient)
    ] == [
        False,
        True,
    ]


def test_a_small_study_still_ranks_by_area():
    frame = pd.DataFrame(
        {
            "outcome": [0, 0, 0, 0, 0, 1, 1, 1, 1, 1],
            "weak": [1.5, 4, 2, 7, 5, 3, 6, 8, 2.5, 9],
            "strong": [1.5, 2, 3, 6.5, 5, 6, None, 8, 9, 7],
        }
    )
    result = cutline.screen(frame, "outcome")
    assert [(marker["score"], marker["few_cases"]) for marker in result["ranking"]] == [
        ("strong", False),
        ("weak", False),
    ]


# Side by side


def test_the_first_comparison_gives_no_ranking_away_and_follows_one_that_was_shown():
    study = cutline.load(patients()[["outcome", "share", "w", "low"]], "outcome", "share")
    assert with_comparison(study).analysis.compared == ("share", "w") and not study.cache.shown
    cutline.screen(study)
    compared = with_comparison(study.with_rankings_on_record()).analysis
    assert compared.compared == ("share", "low") and compared.score("low").lower_is_event


def test_a_yes_or_no_column_is_a_rival_too():
    study = cutline.load(patients()[["outcome", "high", "smoker"]], "outcome", "high")
    assert with_comparison(study).paired()[0][1].score.order == ("No", "Yes")


# A split that comes too late


def noise(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(120, 30))).add_prefix("m").assign(outcome=np.arange(120) % 2)
    return cutline.load(frame, "outcome", "m0").changed(bootstrap=m.Bootstrap(resamples=40))


def test_a_split_after_the_ranking_is_named_as_the_cause_and_a_new_cutoff_does_not_mend_it():
    study = noise(0)
    leader = cutline.screen(study)["ranking"][0]["score"]
    late = opened_at_cutoff(study, leader).with_random_split(0.3)
    for attempt in (late, late.with_goal("youden"), late.with_rule(0.1), late.locked()):
        note = independence_note(attempt).text
        assert "in the ranking" in note and "ROC area of 0." in note and "specificity" in note


def test_the_cross_validated_figures_of_noise_are_near_chance():
    here, expected = [], []
    for study in map(noise, range(12)):
        leader = cutline.screen(study)["ranking"][0]["score"]
        late = opened_at_cutoff(study, leader).with_random_split(0.3).with_goal("youden")
        here.append(late.areas.auc.value)
        expected.append(cross_validated(late).auc)
    assert np.mean(here) > 0.6 and np.mean(expected) == approx(0.5, abs=0.05)


def test_a_cutoff_that_was_set_before_the_split_is_mended_by_choosing_it_again():
    late = noise(0).with_goal("sensitivity=0.8").with_random_split(0.3)
    note = independence_note(late).text
    assert "Choose the cutoff again" in note and "sensitivity" in note and "ROC" not in note
    assert independence_note(late.with_goal("sensitivity=0.8")) is None


def test_a_split_before_the_ranking_needs_no_caution():
    study = noise(0).with_random_split(0.3)
    assert independence_note(opened_at_cutoff(study, cutline.screen(study)["ranking"][2]["score"])) is None


def test_a_combination_after_the_ranking_has_a_figure_and_a_formula_has_none():
    study = noise(0)
    cutline.screen(study)
    late = study.with_random_split(0.3)
    assert "ROC area of 0." in independence_note(late.with_combination(["m1", "m2"])).text
    assert "only new patients" in independence_note(late.with_formula("sum", "m1 + m2")).text
