"""Markers that were chosen by a ranking: the rows that ranked them cannot validate them, and folds pick them again."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import cutline
from cutline import metrics as m
from cutline.analyses.markers.marker_cutoffs import compared_at_cutoffs
from cutline.cases.filters import Filter
from cutline.study import saved
from cutline.study.renaming import with_columns_renamed
from metrics.designs.folds import deal_folds, draw_lots

TEST = Filter("set", ("test",))


def markers(seed=0, size=120, number=60, real=0, shift=1.5):
    """Synthetic markers m0, m1 and so on. The last few are `real`, and the rest are noise."""
    rng = np.random.default_rng(seed)
    event = np.arange(size) % 5 < 2
    values = rng.normal(size=(size, number))
    values[:, number - real :] += shift * event[:, None]
    frame = pd.DataFrame(values.round(4), columns=[f"m{place}" for place in range(number)])
    return frame.assign(outcome=event.astype(int), set=np.where(np.arange(size) % 3, "train", "test"))


def load(frame, **options):
    return cutline.load(frame, "outcome", "m0", **options)


def best_of(frame, number=5, **options):
    return cutline.load(frame, "outcome", combine=True, best=number, **options)


def leaders(study, number=5):
    return [marker["score"] for marker in cutline.screen(study)["ranking"][:number]]


def selected(study, **changes):
    return study.with_selection(replace(study.analysis.selection, **changes))


def kind_after_split(study):
    return selected(study, held_out=TEST).with_goal("youden").standing.kind


def reopened(study):
    return cutline.Study(study.table, saved.load(saved.dump(study.analysis)))


ROUTES = {
    "combined": lambda study, names: study.with_combination(names),
    "best of them": lambda study, names: study.with_combination(names, best=2),
    "formula": lambda study, names: study.with_formula("sum", " + ".join(names)),
    "score": lambda study, names: study.on_score(names[3]),
    "second test": lambda study, names: study.with_rule(-9).with_second_test(names[3], 0),
}


@pytest.mark.parametrize("route", ROUTES)
def test_rows_that_were_ranked_validate_nothing_that_was_typed_afterwards(route):
    study = load(markers()).with_rule(0)
    names = leaders(study)
    split = selected(reopened(study.with_rankings_on_record()), held_out=TEST)
    typed = ROUTES[route](split, names)
    lenient = m.Thresholds.cutoff(-8)
    typed = typed.with_rule(replace(typed.rule, before=lenient) if typed.rule.then else lenient)
    typed = typed.validated("sensitivity=0.1")
    assert typed.standing.kind == "pooled"
    assert typed.standing.trial.verdict != "met" and "already seen the cases" in typed.standing.text
    assert any("were in the ranking" in text for text in cutline.evaluate(typed)["cautions"])


@pytest.mark.parametrize("route", ROUTES)
def test_a_split_made_before_the_ranking_stays_clean(route):
    study = load(markers(size=300, number=8, real=8), validate_where="set=test")
    typed = ROUTES[route](study, leaders(study))
    assert typed.with_rule(typed.rule).validated("sensitivity=0.3").standing.is_validated


def test_a_ranking_counts_by_the_rows_that_it_held():
    training_only = load(markers(), where="set=train")
    name = leaders(training_only)[3]
    assert kind_after_split(selected(training_only, where=()).on_score(name)) == "explored"

    other_split = load(markers(), validate_random=0.3)
    typed = other_split.on_score(leaders(other_split)[3])
    assert typed.with_goal("youden").standing.kind == "explored"
    assert typed.with_random_split(0.3, seed=2).with_goal("youden").standing.kind == "pooled"


def test_a_ranking_of_the_validation_file_counts_too():
    first, second = cutline.read(markers(1)), cutline.read(markers(2))
    study = load(second)
    name = leaders(study)[0]
    moved = replace(study, table=first).moved_to(load(first).analysis.source).on_score(name)
    assert moved.with_cohort(second).with_goal("youden").validated().standing.kind == "pooled"


def test_only_the_leaders_of_a_new_ranking_shake_off_an_earlier_one():
    study = load(markers())
    seen = leaders(study)
    split = selected(study, held_out=TEST)
    fresh = leaders(split)
    assert set(fresh) != set(seen)
    assert kind_after_split(split.with_combination(fresh)) == "explored"
    corrected = cutline.read(markers()[1:])
    moved = replace(split.with_combination(fresh), table=corrected).moved_to(load(corrected).analysis.source)
    assert kind_after_split(moved) == "explored"
    assert kind_after_split(split.with_combination(best=5)) == "explored"
    assert kind_after_split(split.with_combination(seen)) == "pooled"
    assert kind_after_split(cutline.pick(split, fresh[4])) == "pooled"


def test_a_ranking_disturbs_nothing_that_was_chosen_before_it():
    study = load(markers(real=2)).with_combination(["m58", "m3", "m7"])
    before = cutline.evaluate(study)
    leaders(study)
    after = reopened(cutline.pick(study, "m58").on_score("Combined score"))
    assert cutline.evaluate(after) == before
    assert kind_after_split(after) == "explored"


def test_a_later_ranking_rewrites_no_verdict():
    study = load(markers(size=300, real=3), validate_where="set=test")
    locked = study.on_score(leaders(study)[1]).with_goal("youden").locked("sensitivity=0.3")
    whole = selected(locked, held_out=None)
    leaders(whole)
    assert selected(whole, held_out=TEST).standing.is_validated


@pytest.mark.parametrize("validate_where", [None, "set=test"])
def test_ticking_the_marker_of_a_prespecified_rule_leaves_its_verdict(validate_where):
    study = load(markers(size=300, number=4, real=4)).with_rule(0.5).prespecified()
    leaders(study)
    if validate_where:
        study = selected(study, held_out=TEST)
    judged = study.locked("sensitivity=0.5")
    assert judged.standing.is_validated
    ticked = reopened(compared_at_cutoffs(judged, ["m0", "m1"]))
    assert ticked.standing.text == judged.standing.text
    assert ticked.with_goal("youden").standing.picking


def test_a_cutoff_declared_on_a_marker_from_the_ranking_still_says_that_it_was_picked():
    picked = cutline.pick(load(markers(number=4, real=4)), "m2").with_rule(0.5).prespecified()
    assert picked.standing.text.startswith("Pre-specified; marker picked as ")


def test_the_best_few_show_which_markers_lead():
    study = best_of(markers())
    names = cutline.evaluate(study)["combination"]["markers"]
    assert kind_after_split(study.with_combination(names)) == "pooled"


def test_a_shown_ranking_follows_renamed_columns():
    study = load(markers()).with_rule(0)
    name = leaders(study)[0]
    ranking = with_columns_renamed(study.with_rankings_on_record().analysis, {name: "x", "m0": "y"}).record.rankings[0]
    assert (ranking.leaders[0], ranking.chosen_before) == ("x", (("y",),))


def slowly_cross_validated(frame, places):
    """Each fold ranks the columns by scikit-learn's area, and fits those at these places."""
    event = frame.outcome.to_numpy()
    values = frame.filter(regex=r"^m\d")
    folds = deal_folds(event, None, draw_lots(len(event), 1), 10)
    risks = np.empty(len(event))
    for fold in range(10):
        training = folds != fold
        areas = values[training].apply(lambda column, rows=training: roc_auc_score(event[rows], column))
        ranked = (areas - 0.5).abs().round(12).sort_values(ascending=False, kind="stable").index
        picked = values[ranked[places]]
        standardised = (picked - picked[training].mean()) / picked[training].std(ddof=0)
        model = LogisticRegression(tol=1e-10).fit(standardised[training], event[training])
        risks[~training] = model.predict_proba(standardised[~training])[:, 1]
    return risks


def test_each_fold_picks_as_a_slow_version_does():
    frame = markers(size=100, number=12)
    best = best_of(frame, 3)
    assert best.cases.scores.values == pytest.approx(slowly_cross_validated(frame, [0, 1, 2]), abs=1e-4)
    named = cutline.load(frame, "outcome", [f"m{place}" for place in range(12)], combine=True, best=3)
    assert np.array_equal(named.cases.scores.values, best.cases.scores.values)

    study = load(frame)
    names = leaders(study)
    assert cutline.evaluate(best)["combination"]["markers"] == names[:3]
    by_hand = study.with_combination([names[3], names[0]])
    assert by_hand.cases.scores.values == pytest.approx(slowly_cross_validated(frame, [0, 3]), abs=1e-4)
    assert np.array_equal(reopened(by_hand).cases.scores.values, by_hand.cases.scores.values)


def test_noise_stays_at_chance_by_every_route():
    areas = {"best": [], "typed": [], "typed as formulas": [], "unaware": []}
    for seed in range(8):
        table = cutline.read(markers(seed))
        study = load(table)
        names = leaders(study)
        areas["typed"].append(study.with_combination(names).areas.auc.value)
        for name in names:
            study = study.with_formula(f"twice {name}", f"2 * {name}")
        areas["typed as formulas"].append(study.with_combination([f"twice {name}" for name in names]).areas.auc.value)
        areas["best"].append(best_of(table).areas.auc.value)
        areas["unaware"].append(load(table).with_combination(names).areas.auc.value)
    assert np.mean(areas.pop("unaware")) > 0.68
    for route, values in areas.items():
        assert np.mean(values) == pytest.approx(0.5, abs=0.06), route


def test_real_markers_are_found_and_lose_nothing():
    frame = markers(real=3)
    result = cutline.evaluate(best_of(frame, 3))
    known = cutline.evaluate(frame, "outcome", ["m57", "m58", "m59"], combine=True)
    assert result["combination"]["coefficients"] == pytest.approx(known["combination"]["coefficients"])
    assert result["curve"]["auc"] == pytest.approx(known["curve"]["auc"])


def test_the_best_single_marker_is_picked_in_each_fold_too():
    frame = markers(size=100, number=12)
    gain = cutline.evaluate(best_of(frame, 3))["combination"]["gain"]
    assert gain["best_auc"]["value"] == pytest.approx(roc_auc_score(frame.outcome, slowly_cross_validated(frame, [0])))


def test_each_resample_picks_again():
    noise, real = (best_of(markers(real=real), 3, bootstrap=cutline.Bootstrap(40)) for real in (0, 3))
    unsteady = cutline.stability(noise, "youden")
    assert unsteady["auc"]["in_bag"] > 0.75 and unsteady["auc"]["out_of_bag"] < 0.58 and unsteady["same_marker"] < 0.5
    steady = cutline.stability(real, "youden")
    assert steady["auc"]["out_of_bag"] > 0.9 and steady["same_marker"] > 0.95


def test_a_formula_of_ranked_columns_is_not_passed_off_as_cross_validated():
    study = load(markers())
    names = leaders(study)
    combined = study.with_formula("sum", " + ".join(names[:4])).with_combination(["sum", names[4]])
    assert any("cannot repeat that choice" in text for text in cutline.evaluate(combined)["cautions"])


@pytest.mark.parametrize(
    "design",
    [
        {},
        {"weight": "w"},
        {"identifier": "who"},
        {"identifier": "who", "per_patient": "first"},
        {"identifier": "who", "per_patient": "highest"},
        {"time": "t", "horizon": 8, "loss": "by-score"},
    ],
)
def test_the_best_few_take_gaps_codes_and_designs(design):
    rng = np.random.default_rng(1)
    frame = markers(size=200, number=12, real=2).drop(columns="set")
    columns = [f"m{place}" for place in range(12)]
    frame[columns] = frame[columns].mask(rng.random((200, 12)) < 0.05, 999)
    frame["few"] = np.where(frame.index < 10, frame.outcome + rng.random(200), np.nan)
    extra = {"w": rng.uniform(1, 3, 200), "who": np.arange(200) % 100, "t": rng.exponential(9, 200)}
    frame = frame.assign(**{name: values for name, values in extra.items() if name in design.values()})
    study = best_of(frame, 3, missing=999, bootstrap=cutline.Bootstrap(20), **design)
    combination = cutline.evaluate(study)["combination"]
    assert set(combination["markers"][:2]) == {"m10", "m11"} and combination["picked"]["tried"] == 12
    assert study.areas.auc.value > 0.75
    assert cutline.stability(study, "youden")["shares"]["sensitivity"]["out_of_bag"] > 0.5


def test_the_command_saves_the_best_few_and_validates_on_a_file_of_those_alone(run, tmp_path):
    markers(real=2).to_csv(first := tmp_path / "first.csv", index=False)
    markers(1, real=2)[["outcome", "m58", "m59"]].to_csv(tmp_path / "second.csv", index=False)
    options = ("--outcome", "outcome", "--combine", "--best", 2, "--choose", "youden")
    validating = ("--validate", tmp_path / "second.csv", "--target", "sensitivity=0.5", "--json")
    result = run("evaluate", first, *options, *validating, "--save", tmp_path / "a.json")
    assert result["validation"]["verdict"] == "met"
    assert run("evaluate", first, "--analysis", tmp_path / "a.json", *validating) == result


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"best": 3}, "Only a combination"),
        ({"best": 1, "combine": True}, "the best 2 to 50"),
        ({"best": 2.5, "combine": True}, "the best 2 to 50"),
        ({"best": 9, "combine": True}, "of 5 usable markers"),
        ({"best": 3, "combine": True, "score": ["m1", "m2"]}, "at least 3"),
    ],
)
def test_a_number_that_cannot_be_taken_is_refused(options, message):
    with pytest.raises(m.InputError, match=message):
        cutline.load(markers(number=4), "outcome", **options)
