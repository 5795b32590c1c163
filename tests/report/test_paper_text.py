"""A paper's Methods and Results make each statement if, and only if, it is true. All patients are synthetic."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.analyses.markers.marker_cutoffs import compared_at_cutoffs
from cutline.cases.filters import Filter
from cutline.report.paper.methods_text import methods_section, provenance_section
from cutline.report.paper.results_text import results_section
from cutline.report.report_contents import as_reported
from cutline.study.analysis import Source
from cutline.words import percent


@cache
def patients(seed=4):
    rng = np.random.default_rng(seed)
    is_ill = rng.random(600) < 0.3
    marker = rng.lognormal(2 + 1.5 * is_ill, 0.7).round(1)
    return pd.DataFrame(
        {
            "outcome": np.where(is_ill, "Ill", "Well"),
            "marker": marker,
            "risk": (marker / (marker + 30)).round(3),
            "scan": rng.normal(2 + 2 * is_ill).round(1),
            "sex": rng.choice(["Female", "Male"], 600),
            "set": np.where(np.arange(600) // 2 % 3, "train", "test"),
        }
    )


def opened(score="marker", columns=None, **options):
    return cutline.load(patients().assign(**columns or {}), "outcome", score, **{"event": "Ill"} | options)


def every(step, value, others):
    return np.where(np.arange(600) % step == 0, value, others)


def split(**options):
    return opened(validate_where="set=test", **options)


def followed(last_seen, outcome=None, **options):
    is_ill = patients().outcome == "Ill"
    columns = {"days": np.where(is_ill, 10 + np.arange(600) % 50, last_seen)}
    if outcome is not None:
        columns["outcome"] = outcome
    return opened(columns=columns, time="days", horizon=90, **options).with_rule(15)


def between_dates():
    start = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(600), "D")
    end = start + pd.to_timedelta(np.where(patients().outcome == "Ill", 30, 200), "D")
    return opened(columns={"entered": start, "left": end}, start="entered", end="left", horizon=90).with_rule(15)


def partly_verified(choice):
    is_unverified = (patients().marker < 10) & (np.arange(600) % 3 > 0)
    return opened(
        columns={"outcome": patients().outcome.mask(is_unverified)},
        unverified=choice,
        verified_by="marker" if choice == "correct" else None,
    ).with_rule(15)


def on_other_data(same):
    table = cutline.read(patients(5))
    earlier = opened().with_rule(15).pinned("Earlier")
    study = replace(earlier, table=table).moved_to(Source.of(table, None))
    return study.with_patients(same)


def set_before_the_split():
    study = opened().with_goal("youden")
    return study.with_selection(replace(study.analysis.selection, held_out=Filter("set", ("test",))))


def for_another_horizon():
    study = followed(200).pinned("At 90 days")
    return study.with_selection(replace(study.analysis.selection, horizon=60))


def with_a_file_removed():
    return opened().with_rule(15).with_cohort(cutline.read(patients(5))).validated("sensitivity=0.5").without_cohort()


def with_mixed_results():
    study = opened().with_rule(15)
    weaker = patients(6).assign(marker=lambda frame: (frame.marker * 0.4).round(1))
    missed = study.with_cohort(cutline.read(weaker)).validated("sensitivity=0.7")
    return missed.with_cohort(cutline.read(patients(5))).validated("sensitivity=0.7")


def short_of_its_goal():
    return opened().with_goal("sensitivity=0.99,specificity=0.99,equivocal=0.05")


def rounded():
    study = opened("risk").with_goal("youden")
    return study.with_rule(round(study.rule.low, 2))


GRADES = ["low", "middle", "high"]
LOST = np.where(np.arange(600) % 4, 200, 40)

# Statements that all the studies make, unless one is named under "not".
USUAL = {
    "with higher values taken",
    "with “Ill” counted as the event and “Well” as its absence",
    "No eligible participant lacked a test result or an outcome",
    "and all others as negative",
    "This cutoff was",
    "exploratory, not pre-specified",
    "Discrimination was measured",
    "Wilson's method [",
    "All intervals treat the rule as fixed",
    "Analyses were done with Cutline",
    "All 600 participants were analysed",
    "he event (Ill) occurred in",
    "With a positive result defined as ≥",
    "be overestimated",
}
EXCLUDED = {"No eligible participant lacked a test result or an outcome", "All 600 participants were analysed"}
A_CUTOFF = {"and all others as negative", "This cutoff was", "With a positive result defined as ≥"}
EXPLORED = {"exploratory, not pre-specified"}
EQUIVOCALS = {
    "Accuracy was estimated among the other results",
    "Rule-out sensitivity counts equivocal results as positive, and rule-in specificity counts them as negative",
    "With the equivocal results set aside",
    "With equivocal results included, rule-out sensitivity was",
}
A_BAND = {
    "and the rest as equivocal",
    "These cutoffs were",
    "Equivocal results were reported as a category",
    *EQUIVOCALS,
}
OTHER_COLUMNS = {"classified by this rule", "These cutoffs were", "by “marker” alone was", "AUC of marker alone"}
NOT_OTHER_COLUMNS = A_CUTOFF | {"Discrimination was measured"}
NOT_FOLLOWED = {"with “Ill” counted as the event and “Well” as its absence", "he event (Ill) occurred in"}
FOLLOWED = {"ended as “Well” was censored", "only events within 90 days", "Within 90 days,", "the cumulative risk was"}
BY_DAYS = {"Follow-up was given by “days”"}
EFFECTIVE = {"from linearised variances."}
NOBODY_LOST = {"No participant was lost to follow-up", *EFFECTIVE}
WEIGHED_FOR_LOSS = {"inverse probability of censoring [", *EFFECTIVE}
HELD_OUT = {"Of 600 participants, 200 were kept for validation, and 400 were analysed"}
BOTH_SETS = {"The development set had 400 participants and the validation set 200"}
VALIDATED = {"The unchanged rule was applied to", "In the validation set, the AUC", "one-sided 95% bound, from"}
NOT_VALIDATED = {"All 600 participants were analysed", "be overestimated"}
MET = {"was met (one-sided 95% bound"}

# Each study, the statements that it adds to the usual ones, and the usual ones that it must not make.
STUDIES = {
    "plain": (lambda: opened().with_rule(15), set(), set()),
    "starting": (opened, {"Youden's index [", "it was chosen in these data"}, EXPLORED),
    "lower": (
        lambda: opened(columns={"marker": -patients().marker}, lower_is_event=True).with_rule(-15),
        {"with lower values taken", "With a positive result defined as ≤"},
        {"with higher values taken", "With a positive result defined as ≥"},
    ),
    "ordered": (
        lambda: opened(columns={"marker": pd.qcut(patients().marker, 3, GRADES).astype(str)}, order=GRADES).with_rule(
            3
        ),
        {"from lowest to highest, as “low”, “middle” and “high”"},
        set(),
    ),
    "subset": (
        lambda: opened(where="set=train").with_rule(15),
        {"restricted to set = train", "Of 600 participants, 200 were excluded (outside the subset), and 400"},
        {"All 600 participants were analysed"},
    ),
    "missing codes": (
        lambda: opened(columns={"marker": every(60, 999, patients().marker)}, missing=999).with_rule(15),
        {"recorded as “999”", "usable test result, outcome or other", "Of 600 participants, 10 were excluded"},
        EXCLUDED,
    ),
    "limits": (
        lambda: opened(columns={"marker": patients().marker.astype(str).mask(patients().marker < 3, "<3")}).with_rule(
            15
        ),
        {f"beyond the assay's limits (n = {(patients().marker < 3).sum()})"},
        set(),
    ),
    "counted": (
        lambda: opened(columns={"n": every(2, 3, 1)}, count="n", real_counts=True).with_rule(15),
        {"supplied as counts of participants", "All 1,200 participants were analysed"},
        {"All 600 participants were analysed"},
    ),
    "imputed": (
        lambda: opened(columns={"Imputation_": np.arange(600) // 200}, imputation=1).with_rule(15),
        {"One imputed data set (number 1)", "All 200 participants were analysed"},
        {"All 600 participants were analysed"},
    ),
    "weighted": (
        lambda: opened(columns={"w": every(2, 1.5, 0.7)}, weight="w").with_rule(15),
        {"sampling weights in “w”", "after weighting", *EFFECTIVE},
        set(),
    ),
    "repeated": (
        lambda: (
            opened(columns={"who": np.arange(600) // 2}, identifier="who").with_rule(15).changed(parts=("intervals",))
        ),
        {"clustered by patient", "(300 patients)", "All 600 records from 300 patients were", "resamples of patients"},
        {"All 600 participants were analysed"},
    ),
    "first of each": (
        lambda: opened(columns={"who": np.arange(600) // 2}, identifier="who", per_patient="first").with_rule(15),
        {"only the first row was used", "Of 600 records, 300 were excluded"},
        {"All 600 participants were analysed"},
    ),
    "followed": (lambda: followed(200), FOLLOWED | BY_DAYS | NOBODY_LOST, NOT_FOLLOWED),
    "dates": (between_dates, FOLLOWED | NOBODY_LOST | {"Follow-up ran from “entered” to “left”"}, NOT_FOLLOWED),
    "lost": (
        lambda: followed(LOST, loss="unrelated"),
        FOLLOWED | BY_DAYS | WEIGHED_FOR_LOSS | {"assumes that loss is unrelated"},
        NOT_FOLLOWED,
    ),
    "lost by score": (
        lambda: followed(LOST),
        FOLLOWED | BY_DAYS | WEIGHED_FOR_LOSS | {"within quantile ranges", "followed log-rank tests"},
        NOT_FOLLOWED,
    ),
    "competing": (
        lambda: followed(
            every(50, 20, 200),
            patients().outcome.mask(lambda o: (o == "Well") & (o.index % 50 == 0), "Died"),
            competing="Died",
        ),
        FOLLOWED | BY_DAYS | NOBODY_LOST | {"competing event (“Died”) were counted as not", "had a competing event"},
        NOT_FOLLOWED,
    ),
    "another horizon": (
        for_another_horizon,
        {
            "ended as “Well” was censored",
            "the cumulative risk was",
            "set for events within 90 days",
            *BY_DAYS,
            *NOBODY_LOST,
        },
        NOT_FOLLOWED,
    ),
    "corrected": (
        lambda: partly_verified("correct"),
        {"Begg and Greenes [", "given “marker”", "The outcome was known in", *EFFECTIVE},
        {"No eligible participant lacked a test result or an outcome", "he event (Ill) occurred in"},
    ),
    "uncorrected": (
        lambda: partly_verified("ignore"),
        {"this was not corrected for", "usable test result, outcome or other"},
        EXCLUDED,
    ),
    "band": (lambda: opened().with_rule((10, 25)), A_BAND | {"negative (≤ 10) or positive (≥ 25) in"}, A_CUTOFF),
    "tiers": (
        lambda: opened().with_rule([8, 15, 30]),
        {
            "grouped into 4 tiers",
            "highest tier is positive",
            "These cutoffs were",
            "estimated in each tier",
            "in the tier “",
        },
        A_CUTOFF,
    ),
    "groups": (
        lambda: opened().with_groups("sex").with_compound_goal("youden"),
        OTHER_COLUMNS
        | {"Under the whole rule", "they were chosen in these data", "Youden's index [", "] in each group."},
        NOT_OTHER_COLUMNS | EXPLORED,
    ),
    "no group": (
        lambda: opened(columns={"sex": every(20, None, patients().sex)}).with_rule(15).with_groups("sex"),
        OTHER_COLUMNS | EQUIVOCALS | {"could give no call", "The result was negative or positive in"},
        NOT_OTHER_COLUMNS,
    ),
    "second test": (
        lambda: (
            opened()
            .with_rule((10, 25))
            .with_second_test("scan", 3)
            .with_compound_goal("sensitivity=0.9,specificity=0.9")
        ),
        OTHER_COLUMNS
        | {
            "Under the whole rule",
            "they were chosen in these data",
            "to meet a stated goal",
            "with the fewest second tests",
            "held fixed in that search",
            "lacked a result of “marker” or",
        },
        NOT_OTHER_COLUMNS | EXPLORED | {"No eligible participant lacked a test result or an outcome"},
    ),
    "rounded": (
        rounded,
        {"it was chosen in these data", "Youden's index [", ", and then rounded.", "falls short of that goal"},
        EXPLORED,
    ),
    "short of its goal": (
        short_of_its_goal,
        A_BAND | {"they were chosen in these data", "to meet a stated goal", "falls short of that goal"},
        A_CUTOFF | EXPLORED,
    ),
    "pre-specified": (
        lambda: opened().with_rule(15).prespecified(),
        {"specified before the data were seen"},
        EXPLORED | {"be overestimated"},
    ),
    "set elsewhere": (
        lambda: on_other_data(same=False),
        {"derived in other patients"},
        EXPLORED | {"be overestimated"},
    ),
    "corrected file": (lambda: on_other_data(same=True), {"taken to be an earlier version"}, set()),
    "picked": (lambda: cutline.pick(opened(), "scan").with_rule(3), {"picked by ranking these data"}, set()),
    "resampled": (
        lambda: opened().with_rule(15).changed(parts=("stability",)),
        {"20 resamples of participants (seed 1)"},
        set(),
    ),
    "probability": (
        lambda: opened("risk", probability=True).with_rule(0.3),
        {"The calibration slope was", "No eligible participant lacked a prediction"},
        {"No eligible participant lacked a test result or an outcome"},
    ),
    "compared": (
        lambda: opened(["marker", "scan"]).with_rule(15),
        {"with every test", "The difference was", "Youden's index ["},
        set(),
    ),
    "three compared": (
        lambda: opened(["marker", "scan", "risk"]).with_rule(15),
        {"with every test", "Youden's index ["},
        set(),
    ),
    "met": (
        lambda: split().with_goal("youden").validated("sensitivity=0.6"),
        BOTH_SETS | VALIDATED | MET | {"it was chosen in the development set", "Youden's index ["},
        NOT_VALIDATED | EXPLORED,
    ),
    "missed": (
        lambda: split().with_rule(15).validated("sensitivity=0.99"),
        BOTH_SETS | VALIDATED | {"was not met.", "not regarded as validated, because it missed its target"},
        NOT_VALIDATED,
    ),
    "pooled": (
        lambda: set_before_the_split().validated("sensitivity=0.6"),
        BOTH_SETS
        | VALIDATED
        | MET
        | {
            "it was chosen in these data",
            "Youden's index [",
            "because it had already seen",
            "falls short of that goal",
        },
        {"All 600 participants were analysed", *EXPLORED},
    ),
    "second try": (
        lambda: split().with_rule(20).validated("sensitivity=0.5").with_rule(15).validated("sensitivity=0.5"),
        BOTH_SETS | VALIDATED | MET | {"In all, 2 rules were tried"},
        NOT_VALIDATED,
    ),
    "validation left out": (
        lambda: split().with_rule(15).validated("sensitivity=0.5").changed(parts=()),
        HELD_OUT | {"also applied to other cases (set = test)"},
        NOT_VALIDATED,
    ),
    "file removed": (with_a_file_removed, {"Rules were also tried on"}, set()),
    "mixed": (
        with_mixed_results,
        VALIDATED
        | MET
        | {"its results were mixed", "It was also tested on", "Rules were also tried on", "Validation data |"},
        NOT_VALIDATED,
    ),
}
# The openings of statements that hold a value. Each is made only with its whole statement.
OPENINGS = {
    "Its categories were ordered": "from lowest to highest, as “low”, “middle” and “high”",
    "The analysis was restricted": "restricted to set = train",
    "One imputed data set": "One imputed data set (number 1)",
    "were treated as missing": "recorded as “999”",
    "beyond the assay's limits": f"beyond the assay's limits (n = {(patients().marker < 3).sum()})",
    "weighted by the sampling weights": "sampling weights in “w”",
    "was censored": "ended as “Well” was censored",
    "Participants with a competing event": "competing event (“Died”) were counted as not",
    "The rule was set for events": "set for events within 90 days",
    "rules were tried on the validation data": "In all, 2 rules were tried",
}
STATEMENTS = USUAL.union(*(added for _, added, _ in STUDIES.values()))


def paper_text(study):
    reported = as_reported(study.changed(bootstrap=m.Bootstrap(20)))
    files, *notes = provenance_section(reported).parts
    lines = [note.text for note in (*methods_section(reported).parts, *results_section(reported).parts, *notes)]
    return "\n".join([*lines, *(" | ".join(row.cells) for row in files.rows)])


@pytest.mark.parametrize("name", STUDIES)
def test_a_statement_is_made_just_where_it_is_true(name):
    build, added, withdrawn = STUDIES[name]
    text = paper_text(build())
    assert {statement for statement in STATEMENTS if statement in text} == (USUAL - withdrawn) | added
    for opening, statement in OPENINGS.items():
        assert (opening in text) == (statement in added), opening
    assert text.count("The unchanged rule was applied") <= 1


def stated(estimate, places=3, scale=1, unit=""):
    value, low, high = (
        f"{scale * estimate[end]:.{places}f}{unit}".replace("-", "−") for end in ("value", "low", "high")
    )
    return f"{value} (95% CI {low} to {high})"


SHARES = ("sensitivity", "specificity", "ppv", "npv", "rule_out_sensitivity", "rule_in_specificity")


def with_fraction(estimate, counts, measure):
    part = sum(counts[cell] for cell in measure.part)
    whole = sum(counts[cell] for cell in measure.whole)
    return (
        f"{percent(part / whole)} ({part} of {whole}; 95% CI {percent(estimate['low'])} to {percent(estimate['high'])})"
    )


def test_the_results_give_each_figure_of_the_json():
    other_risk = (1 / (1 + np.exp(3.5 - patients().scan))).round(3)
    study = split(score=["risk", "scan"], columns={"scan": other_risk}, probability=True)
    study = study.with_rule((0.25, 0.45)).validated("sensitivity=0.6")
    result = cutline.evaluate(study)
    text = paper_text(study)
    for cases in (result, result["validation"]):
        sizes = cases["cases"]
        assert (
            f"all {sizes['used']} were analysed; the event (Ill) occurred in {sizes['events']} "
            f"({percent(sizes['prevalence'])})." in text
        )
        assert f"the AUC of risk was {stated(cases['curve']['auc'])[:-1]}; p < 0.001)" in text
        shares = {key: with_fraction(cases["measures"][key], cases["counts"], m.MEASURES[key]) for key in SHARES}
        assert (
            f"rule-out sensitivity was {shares['rule_out_sensitivity']} and rule-in specificity was "
            f"{shares['rule_in_specificity']}." in text
        )

    counts = cases["counts"]
    answers = counts["tp"] + counts["fp"] + counts["fn"] + counts["tn"]
    assert f"(≥ 0.45) in {percent(answers / sizes['used'])} ({answers} of {sizes['used']}; 95% CI" in text
    assert f"set aside, sensitivity was {shares['sensitivity']} and specificity was {shares['specificity']}." in text
    assert (
        f"positive predictive value was {shares['ppv']} and the negative predictive value was {shares['npv']}." in text
    )
    assert f"slope was {stated(cases['calibration']['slope'])}" in text
    assert f"expected events was {stated(cases['calibration']['observed_expected'])}" in text
    assert (
        f"was met (one-sided 95% bound of the rule-out sensitivity, {result['validation']['targets'][0]['bound']:.1%})"
        in text
    )

    comparison = cutline.compare(study)["validation"]
    pair = comparison["comparisons"][0]
    areas = (f"{stated(score['curve']['auc'])} for {name}" for name, score in comparison["scores"].items())
    assert f"In the 200 participants in the validation set with every test, the AUC was {' and '.join(areas)}." in text
    assert f"The difference was {stated(pair['auc_difference'])[:-1]}; p = {pair['p']:.3f})." in text


def test_a_band_that_holds_no_case_is_still_reported_as_a_band():
    text = paper_text(opened().with_rule((15.01, 15.02)))
    assert "negative (≤ 15.01) or positive (≥ 15.02) in 100.0%" in text


def test_an_undefined_figure_says_why_and_a_weighted_one_has_no_fraction():
    assert "positive predictive value was undefined (no positive calls)" in paper_text(opened().with_rule(1e6))
    weighted = opened(columns={"w": every(2, 1.5, 0.7)}, weight="w").with_rule(15)
    assert not re.search(r"\(\d+ of \d+;", paper_text(weighted))


def test_the_corrected_are_not_said_to_be_excluded_and_an_unused_file_is_not_listed():
    is_unverified = (patients().marker < 10) & (np.arange(600) % 3 > 0)
    columns = {"outcome": patients().outcome.mask(is_unverified), "marker": every(60, np.nan, patients().marker)}
    assert "a usable test result or other" in paper_text(opened(columns=columns, unverified="correct"))
    assert "Validation data |" not in paper_text(opened().with_cohort(cutline.read(patients(5))))


def test_a_very_small_p_is_given_as_a_bound():
    noise = np.random.default_rng(1).normal(size=600)
    assert "; p < 0.001)." in paper_text(opened(["marker", "noise"], {"noise": noise}))


def test_the_results_count_the_events_the_lost_and_the_unverified():
    lost = cutline.evaluate(followed(LOST))["follow_up"]
    sentence = f"{lost['events']} had the event and {lost['lost']} were lost to follow-up; the cumulative risk was "
    assert sentence + stated(lost["risk"], 1, 100, "%") in paper_text(followed(LOST))

    sizes = cutline.evaluate(partly_verified("correct"))["cases"]
    sentence = f"known in {sizes['used'] - sizes['unverified']}, of whom {sizes['events']} had the event (Ill); "
    assert f"{sentence}corrected for the others, that is {sizes['prevalence']:.1%} of all" in paper_text(
        partly_verified("correct")
    )


def test_each_tiers_risk_is_under_its_own_name():
    study = opened().with_rule([8, 15, 30])
    text = paper_text(study)
    for tier in cutline.evaluate(study)["tiers"]:
        risk = tier["risk"]
        cases = tier["events"] + tier["non_events"]
        interval = f"95% CI {risk['low']:.1%} to {risk['high']:.1%}"
        assert f"{risk['value']:.1%} ({tier['events']} of {cases}; {interval}) in the tier “{tier['name']}”" in text


def test_a_target_that_the_cases_are_too_few_for_is_not_confirmed():
    study = split().with_rule(15)
    seen = cutline.evaluate(study.validated("sensitivity=0.5"))["validation"]["measures"]["sensitivity"]["value"]
    text = paper_text(study.validated(f"sensitivity={seen - 0.01:.2f}"))
    assert "was not confirmed (one-sided" in text and "not regarded as validated, because the cases are too few" in text


def test_the_picking_of_the_index_test_is_told_before_any_other_score_is_named():
    text = paper_text(compared_at_cutoffs(opened().with_rule(15), ["marker", "scan"]))
    assert text.index("The test and its direction were picked") < text.index("For “scan”, the cutoff maximised")
