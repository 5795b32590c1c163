"""Each thing that bars "Validated", or that makes a trial another one, alone. All patients are synthetic."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.cases.filters import Filter
from cutline.cells.outcome_cells import Outcome
from cutline.study.analysis import Source
from cutline.study.standing import discarded_data

GOAL = "sensitivity=0.7"


def patients(seed, first_id=0, shift=2.5):
    rng = np.random.default_rng(seed)
    event = rng.random(600) < 0.4
    return pd.DataFrame(
        {
            "patient_id": [f"P{number}" for number in first_id + np.arange(600) // 2],
            "outcome": event.astype(int),
            "other_outcome": (event & (np.arange(600) % 9 > 0)).astype(int),
            "score": rng.normal(shift * event).round(2),
            "retest": rng.normal(shift * event).round(2),
            "set": np.where(np.arange(600) // 2 % 3, "train", "test"),
            "site": np.where(np.arange(600) // 2 % 2, "North", "South"),
        }
    )


def table(frame, name="second.csv"):
    return replace(cutline.read(frame), name=name)


def at_cutoff(**options):
    return cutline.load(patients(0), "outcome", "score", **options).with_rule(1)


def with_second(frame=None, study=None):
    return (study or at_cutoff()).with_cohort(table(patients(1, first_id=1000) if frame is None else frame))


def selected(study, **settings):
    return study.with_selection(replace(study.analysis.selection, **settings))


def verdict(study):
    return study.standing.trial.verdict, study.standing.trial.finding


def test_nothing_bars_a_rule_that_meets_its_target_in_other_patients():
    study = with_second().validated(GOAL)
    assert verdict(study) == ("met", "")
    assert study.standing.text == "Validated on other data (second.csv). Before that: Explored on these data"


def test_a_second_file_with_development_patients_validates_nothing():
    study = with_second(patients(1, first_id=290)).validated(GOAL)
    assert verdict(study) == ("unclear", "20 rows have an identifier from the development data")
    assert not study.standing.is_validated


def test_ignoring_missing_outcomes_where_that_does_no_harm_is_no_second_try():
    missed = with_second().validated("sensitivity=0.99")
    assert verdict(selected(missed, unverified="ignore")) == ("missed", "it missed its target")


def test_other_weights_do_not_bar_a_rule_that_had_met_its_target():
    frame = patients(0).assign(outcome=lambda rows: rows.outcome.mask(np.arange(600) % 13 == 0))
    study = cutline.load(frame, "outcome", "score", validate_where="set=test").with_rule(1).validated(GOAL)
    assert verdict(selected(study, unverified="correct")) == ("met", "")


def test_a_score_below_chance_validates_nothing():
    study = with_second(patients(1, first_id=1000, shift=-1), at_cutoff().with_rule(-4)).validated(GOAL)
    assert verdict(study) == ("unclear", "the score was below chance")


def test_a_trial_with_no_target_says_so_and_takes_none_afterwards():
    study = with_second().validated()
    assert verdict(study) == ("no target", "it had no target")
    assert verdict(selected(study, where=(Filter("site", ("North",)),)).validated(GOAL))[0] == "no target"
    assert verdict(study.with_rule(0.9).validated(GOAL))[0] == "met"


def test_a_cap_on_equivocals_is_a_target_for_a_band_and_not_for_a_cutoff():
    goal = "sensitivity=0.7,specificity=0.7,equivocal=0.05"
    assert len(with_second().validated(goal).standing.judgement.targets) == 2
    band = with_second().with_rule((0.5, 2)).validated(goal)
    assert verdict(band) == ("missed", "it missed 1 of its 3 targets")


def test_a_rule_set_before_a_split_is_independent_of_a_second_file():
    study = selected(at_cutoff(), held_out=Filter("set", ("test",)))
    assert verdict(study.validated(GOAL)) == ("unclear", "it had already seen the cases")
    assert verdict(with_second(study=study).validated(GOAL)) == ("met", "")


def test_a_rule_set_on_one_side_of_a_split_is_only_explored_once_the_split_is_gone():
    study = selected(at_cutoff(validate_where="set=test"), held_out=None)
    assert study.standing.kind == "explored"


def with_other_outcome(study):
    return with_second(study=selected(study, outcome=Outcome("other_outcome")))


def with_other_column(study):
    return study.changed(cohort=replace(study.analysis.cohort, columns=(("score", "retest"),)))


OTHER_QUESTIONS = {
    "second.csv for the outcome “outcome”": with_other_outcome,
    "second.csv with no subset": lambda study: selected(study, where=(Filter("site", ("North",)),)),
    "second.csv with other rows of each patient": lambda study: selected(study, per_patient="first"),
    "the column “score” of second.csv": with_other_column,
    "another version of second.csv": lambda study: with_second(patients(2, first_id=1000), study),
}


@pytest.mark.parametrize("earlier", OTHER_QUESTIONS)
def test_another_question_inherits_no_verdict_and_names_the_earlier_trial(earlier):
    standing = OTHER_QUESTIONS[earlier](with_second().validated(GOAL)).standing
    assert standing.trial is None and not standing.is_validated
    assert standing.text.startswith(f"Tested earlier on {earlier}, where it met its goal.")


def test_a_trial_in_a_subset_does_not_name_that_subset():
    study = with_second(study=at_cutoff(where="site=North")).validated(GOAL)
    assert selected(study, where=()).standing.other_results.startswith("Tested earlier on second.csv in another subset")


def test_another_horizon_inherits_no_verdict():
    frame = patients(0).assign(days=lambda rows: np.where(rows.outcome, 10 + np.arange(600) % 80, 400))
    study = cutline.load(frame, "outcome", "score", time="days", horizon=90, validate_where="set=test")
    standing = selected(study.with_rule(1).validated(GOAL), horizon=60).standing
    assert standing.trial is None
    assert standing.text.startswith("Tested earlier on set = test at another horizon")
    assert standing.text.endswith("; set for the event within 90 days")


def test_another_split_inherits_no_verdict_but_a_second_file_keeps_its_own():
    by_site = Filter("site", ("North",))
    assert selected(at_cutoff(validate_where="set=test").validated(GOAL), held_out=by_site).standing.trial is None
    assert selected(with_second().validated(GOAL), held_out=by_site).standing.is_validated


def test_a_trial_on_a_split_is_none_on_a_second_file_and_is_named_once_it_is_out_of_use():
    study = at_cutoff(validate_where="set=test").validated(GOAL)
    assert discarded_data(study.analysis) == []
    assert discarded_data(selected(study, held_out=None).analysis) == ["set = test"]
    assert with_second(study=study).standing.trial is None
    assert discarded_data(with_second(study=study).validated(GOAL).analysis) == ["set = test"]


def test_another_fit_inherits_no_verdict():
    combined = cutline.load(patients(0), "outcome", ["score", "retest"], combine=True).with_rule(0.5)
    study = with_second(study=combined).validated(GOAL)
    assert study.standing.is_validated
    refitted = selected(study, held_out=Filter("set", ("test",))).standing
    assert refitted.trial is None and not refitted.other_trials


def test_only_a_rounding_of_a_chosen_rule_on_the_same_score_takes_its_goal():
    chosen = cutline.load(patients(0), "outcome", "score").with_goal("youden")
    short = round(chosen.rule.low, 1)
    assert short != chosen.rule.low
    assert "(goal: " in chosen.standing.text and "(rounded; " in chosen.with_rule(short).standing.text
    assert not chosen.on_score("retest").with_rule(short).standing.goal

    typed_first = at_cutoff().with_rule(short).prespecified().with_goal("youden").with_rule(short)
    assert typed_first.standing.text == "Pre-specified"


def test_the_standing_says_where_a_band_and_a_marker_came_from():
    assert "(from the assay's imprecision: C5 to C95" in at_cutoff().with_imprecision(1, sd=0.1).standing.text
    unequal = at_cutoff().with_imprecision(1, sd=0.1)
    bands = {"North": unequal.rule, "South": m.Thresholds(0, 2)}
    assert unequal.with_groups("site", bands).standing.imprecision is None
    assert (
        unequal.with_groups("site", dict(zip(bands, reversed(bands.values()), strict=True))).standing.imprecision
        is None
    )
    assert "; marker picked as " in cutline.pick(at_cutoff(), "retest").with_rule(1).standing.text


def test_a_ranking_of_other_patients_does_not_bar_a_split_of_these():
    earlier = cutline.load(patients(3), "outcome", "score").with_rule(1)
    cutline.screen(earlier)
    ranked = earlier.with_rankings_on_record()
    now = table(patients(0), "now.csv")
    moved = replace(ranked, table=now).moved_to(Source.of(now, None))

    def split_and_typed(study):
        return selected(study, held_out=Filter("set", ("test",))).on_score("retest").with_rule(1).standing

    assert split_and_typed(moved.with_patients(False)).kind == "explored"
    assert split_and_typed(moved).text.endswith("; chosen after a ranking of the markers in those rows")


def test_a_correction_that_is_taken_up_after_a_shortfall_validates_nothing():
    frame = patients(0).assign(outcome=lambda rows: rows.outcome.mask(np.arange(600) % 13 == 0))
    study = cutline.load(frame, "outcome", "score", validate_where="set=test").with_rule(1)
    corrected = selected(study.validated("sensitivity=0.99"), unverified="correct")
    assert corrected.standing.judgement.reweighed


def test_a_random_split_of_another_version_of_the_file_may_have_ranked_these_validation_rows():
    unnumbered = patients(0).drop(columns="patient_id")  # so the lots go by the rows' places in each file
    earlier = cutline.load(unnumbered[:-2], "outcome", "score", validate_random=0.3)
    cutline.screen(earlier)
    now = table(unnumbered, "corrected.csv")
    moved = replace(earlier.with_rankings_on_record(), table=now).moved_to(Source.of(now, None))
    assert moved.with_formula("size", "abs(retest)").with_rule(1).standing.was_ranked


def test_a_rounding_of_a_rule_that_was_only_looked_at_is_a_rule_of_its_own():
    looked_at = selected(at_cutoff().with_rule(1.03), held_out=Filter("set", ("test",)))
    assert looked_at.standing.kind == "pooled"
    assert looked_at.with_rule(1).standing.kind == "explored"


def test_a_table_that_judged_a_published_cutoff_is_not_discarded_when_a_second_file_comes():
    judged = at_cutoff().prespecified().locked(GOAL)
    assert judged.standing.trial.is_in_own_cases
    assert discarded_data(with_second(study=judged).analysis) == []


def test_a_second_file_in_use_is_not_discarded_and_one_trial_has_no_others():
    study = with_second().validated(GOAL)
    assert discarded_data(study.analysis) == []
    assert study.standing.other_results == ""
