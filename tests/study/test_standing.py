"""A number belongs to its cases: pins follow the data's reading, and a rule's standing follows from the record."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.analyses.decide.decision import decision_section
from cutline.analyses.decide.pin_views import pins_view
from cutline.cases.filters import Filter
from cutline.report import called_rows
from cutline.report.section_text import as_text
from cutline.study import saved
from cutline.study.analysis import Source
from cutline.study.standing import discarded_data
from tests import slow

TEST = Filter("set", ("test",))


def load(frame, score="marker", **options):
    return cutline.load(frame, "outcome", score, event="Poor", **options)


def selected(study, **changes):
    return study.with_selection(replace(study.analysis.selection, **changes))


def counts(frame, rule, score="marker"):
    return vars(slow.matrix(frame.outcome == "Poor", frame[score], rule))


def on(study, frame):
    table = cutline.read(frame)
    return replace(study, table=table).moved_to(Source.of(table))


@pytest.fixture
def worse(cohort):
    return cutline.read(cohort.assign(marker=cohort.marker / 3).drop(columns="patient_id"))


def test_a_pin_follows_a_correction_of_the_reading(cohort):
    frame, rule = cohort.assign(marker=cohort.marker.mask(cohort.index < 9, 999)), m.Thresholds.cutoff(2)
    study = load(frame, real=999).with_rule(rule).pinned("a").changed(decision="a")
    study = study.with_score(replace(study.score, real=(), missing=("999",))).with_rule(m.Thresholds.cutoff(5))
    assert cutline.evaluate(study)["pins"][0]["figures"]["counts"] == counts(cohort[9:], rule)
    assert vars(study.at_decision().matrix) == counts(cohort[9:], rule) and study.at_decision().score == study.score
    assert called_rows.calls_csv(study.at_decision()).count(b"missing code") == 9


def test_a_pin_is_judged_on_its_own_subset_and_names_it(cohort):
    study = load(cohort, where={"site": "North"}).with_rule(rule := m.Thresholds.cutoff(2)).pinned("North 2")
    study = selected(study, where=(Filter("site", ("South",)),)).pinned("South 2")
    north, south = cutline.evaluate(study)["pins"]
    for pin, site in ((north, "North"), (south, "South")):
        assert (pin["subset"], pin["figures"]["counts"]) == (
            [f"site = {site}"],
            counts(cohort[cohort.site == site], rule),
        )
    assert "in site = North" in as_text(pins_view(study)) and "no case is in both" in as_text(pins_view(study))
    assert "Only site = North" in cutline.report_html(study.changed(decision="North 2"), live=False)


def test_a_pin_keeps_its_direction(cohort):
    study = load(cohort).with_rule(m.Thresholds.cutoff(2)).pinned("a")
    flipped = study.with_score(replace(study.score, lower_is_event=True))
    assert flipped.standing.kind == "starting" and pins_view.of(flipped) == pins_view.of(study)


def test_pins_on_two_scores_differ_in_the_cases_that_have_both(cohort):
    both = cohort.iloc[60:]
    study = load(cohort.assign(risk=both.risk)).with_rule(first := m.Thresholds.cutoff(1.5)).pinned("a")
    other = pins_view.of(study.on_score("risk").with_rule(second := m.Thresholds.cutoff(0.3)).pinned("a"))[1]
    gap = counts(both, second, "risk")["fp"] - counts(both, first)["fp"]
    assert (other.name, other.figures.against.false_alarms, other.figures.against.cases) == ("a (2)", gap, 340)


@pytest.mark.parametrize("decided", [None, "kept", "gone"])
def test_an_absent_column_or_a_refused_choice_hides_nothing_else(cohort, decided):
    study = load(cohort).on_score("risk").pinned("gone").on_score("marker").pinned("kept").changed(decision=decided)
    study = on(study, cohort.drop(columns="risk").assign(many=np.arange(400) // 3, text="x"))
    study = study.changed(group="many", fold="many", compared=("marker", "text"))
    assert [bool(pin.figures) for pin in pins_view.of(study)] == [False, True]
    page = cutline.report_html(study, live=False)
    assert "“gone” is kept, but has no results" in page and "at most 100" in page and "Confusion matrix" in page
    assert ("cannot be judged on these data" in page) == (decided == "gone")


def test_a_double_click_pins_once_and_a_reason_stays_with_its_pin():
    study = cutline.example("lvad").pinned("A").pinned("A").pinned("").pinned("B")
    assert [pin.name for pin in study.analysis.pins] == ["A", "B"]
    study = study.changed(decision="A").with_reason("Fewest missed").changed(decision="B")
    assert "none recorded" in as_text(decision_section(study)) and "Fewest" in as_text(
        decision_section(study.changed(decision="A"))
    )


def test_a_missed_target_stays_missed_and_is_one_try(cohort, worse):
    study = load(cohort).with_goal(goal := "sensitivity=0.9").with_cohort(worse).locked()
    nudged = study.with_rule(m.Thresholds.cutoff(study.rule.low + 0.013))
    assert nudged.standing.text == "Explored on these data"
    reopened = replace(study, analysis=saved.load(saved.dump(study.analysis)))
    for again in (nudged.with_rule(study.rule), nudged.with_goal(goal), study, reopened, study.with_cohort(worse)):
        found = cutline.evaluate(locked := again.locked("sensitivity=0.01"))
        assert (found["validation"]["verdict"], found["validation"]["tries"], len(locked.analysis.pins)) == (
            "missed",
            1,
            1,
        )
        assert found["rule"]["origin"].startswith("Tested on data frame, where it missed its target.")
    assert "2 rules have been judged" in str(cutline.evaluate(nudged.validated())["cautions"])


def test_the_verdict_outlasts_its_file(cohort, worse):
    study = load(cohort).with_goal("sensitivity=0.9,specificity=0.9").with_cohort(worse).validated()
    unloaded = as_text(decision_section(replace(study, second=None)))
    assert "missed 1 of its 2 targets" in unloaded and "is not loaded" in unloaded
    assert "also tried on “data frame”" in as_text(decision_section(study.without_cohort()))
    assert discarded_data(study.with_cohort(replace(worse, sheet="B")).analysis) == ["data frame"]


@pytest.mark.parametrize(
    ("target", "verdict"),
    [("", "no target"), ("sensitivity=0.7", "met"), ("sensitivity=0.8", "unclear"), ("sensitivity=0.9", "missed")],
)
def test_validated_needs_a_target_that_its_bound_clears(target, verdict):
    """The exact one-sided bound of 43 in 50 is 75.3%."""
    scores = np.r_[np.arange(100) + 0.5, np.arange(100)]
    frame = pd.DataFrame({"outcome": ["Good"] * 50 + ["Poor"] * 50 + ["Good"] * 50 + ["Poor"] * 50, "marker": scores})
    study = load(frame.assign(set=["train"] * 100 + ["test"] * 100), validate_where={"set": "test"})
    found = cutline.evaluate(study.with_rule(m.Thresholds.cutoff(57)).validated(target))
    assert found["validation"]["verdict"] == verdict and found["rule"]["origin"].startswith("Validated") == (
        verdict == "met"
    )


def test_a_real_fall_is_cautioned_and_chance_is_not(cohort, worse):
    fallen = cutline.evaluate(load(cohort).with_goal("youden").with_cohort(worse).validated())
    assert list(fallen["validation"]["falls"]) == ["sensitivity"] and "sensitivity fell" in str(fallen["cautions"])
    assert not cutline.evaluate(load(cohort, validate_where={"set": "test"}).with_goal("youden").validated())[
        "cautions"
    ]


def test_rounding_a_chosen_rule_keeps_its_target_in_view(cohort, worse):
    study = load(cohort).with_goal("sensitivity=0.9")
    down, up = (study.with_rule(m.Thresholds.cutoff(way(study.rule.low * 10) / 10)) for way in (np.floor, np.ceil))
    assert "(rounded; goal: Sensitivity at least 90%)" in down.standing.text
    assert "(rounded; falls short of the goal" in up.standing.text
    assert down.with_cohort(worse).validated().standing.trial.verdict == "missed"
    assert not study.with_rule(m.Thresholds.cutoff(3)).standing.goal


def test_a_rule_that_has_seen_the_validation_rows_is_never_validated(cohort):
    goal = "sensitivity=0.5"
    for seen in (load(cohort).with_goal("sensitivity=0.95"), load(cohort).with_rule(m.Thresholds.cutoff(1))):
        split = selected(seen, held_out=TEST)
        for again in (split, split.with_rule(m.Thresholds.cutoff(7)).with_rule(seen.rule)):
            assert again.standing.kind == "pooled" and not again.validated(goal).standing.is_validated
        assert split.with_goal("sensitivity=0.95").validated(goal).standing.is_validated
    assert selected(load(cohort).with_goal("youden"), held_out=TEST).prespecified().standing.kind == "pooled"


def test_a_test_belongs_to_its_subset(cohort):
    study = load(cohort, validate_where={"set": "test"}).with_rule(m.Thresholds.cutoff(1)).validated("sensitivity=0.5")
    north = selected(study, where=(Filter("site", ("North",)),))
    assert not north.standing.trial and selected(north, where=()).standing.is_validated


def test_each_score_has_its_own_column_in_the_second_file(cohort):
    second = cohort[250:].rename(columns={"marker": "level"})
    study = load(cohort[:250]).with_cohort(cutline.read(second))
    study = study.changed(cohort=replace(study.analysis.cohort, columns=(("marker", "level"),)))
    for score, column in (("marker", "level"), ("risk", "risk")):
        one = study.on_score(score).validated()
        assert cutline.evaluate(one)["validation"]["counts"] == counts(second, one.rule, column)


def test_a_corrected_file_keeps_the_warning_and_the_verdict(cohort):
    study = load(cohort, validate_where={"set": "test"}).with_goal("youden")
    corrected = on(study, cohort[1:])
    assert "optimistic" in as_text(decision_section(corrected)) and "earlier version" in cutline.report_html(
        corrected, False
    )
    assert "optimistic" not in as_text(decision_section(corrected.with_patients(False)))
    assert on(corrected.with_patients(False), cohort[2:]).standing.kind == "explored"
    assert on(study.validated("sensitivity=0.999"), cohort[1:]).standing.trial.verdict == "missed"


@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_a_second_file_that_is_nearly_the_first_is_told_from_an_honest_one(decimals):
    rng = np.random.default_rng(decimals)

    def draw(size):
        event = rng.random(size) < 0.3
        return np.array([event, (2 * rng.normal(event)).round(decimals)])

    first = draw(300)
    corrected = first + (np.arange(300) == 7) * np.array([[0], [1]])
    assert all(m.nearly_same(m.Counts.of(*first), m.Counts.of(*copy)) for copy in (first, first[:, 3:], corrected))
    assert not any(m.nearly_same(m.Counts.of(*first), m.Counts.of(*draw(size))) for size in [20, 300, 3000] * 100)


def test_a_study_prints_no_cell(cohort):
    study = load(cohort, where={"patient_id": list(cohort.patient_id[:50])})
    assert "MRN" not in f"{study!r} {study.table!r} {study.cases!r}" and "400 rows" in repr(study)


def test_a_years_workload_is_at_the_stated_prevalence(cohort):
    study = load(cohort).with_rule(m.Thresholds.cutoff(2)).pinned("a").changed(tests_a_year=5000, prevalence=0.02)
    called, poor = cohort.marker >= 2, cohort.outcome == "Poor"
    found, false = 100 * called[poor].mean(), 4900 * called[~poor].mean()
    workload = pins_view.of(study)[0].figures.workload
    assert [workload[key] for key in ("tp", "alarms", "per_event")] == pytest.approx(
        [found, found + false, 1 + false / found]
    )
