"""A view's first sentence says what its numbers show, and announces nothing by chance. All patients are synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cutline
from cutline import metrics as m
from cutline import words
from cutline.analyses.check.calibration import calibration_view
from cutline.analyses.check.decision_curve import decision_curve_view
from cutline.analyses.check.drift import drift
from cutline.analyses.check.subgroup_numbers import shortfalls, subgroups_made
from cutline.analyses.check.subgroup_views import subgroups_view
from cutline.analyses.validate import study_size
from cutline.analyses.validate.plan_start import starting_figures
from cutline.analyses.validate.study_size import size
from cutline.document.blocks import Chart, Grid
from cutline.document.live_cells import now


def lead(view, study):
    return view(study).blocks[0].text


def tally(**groups):
    """Each group's true positives, false negatives, false positives and true negatives, at a cutoff of 1."""
    cells = [(1, 1), (1, 0), (0, 1), (0, 0)]
    rows = [(name, *cell, n) for name, sizes in groups.items() for cell, n in zip(cells, sizes, strict=True)]
    frame = pd.DataFrame(rows, columns=["group", "outcome", "score", "n"])
    return cutline.load(frame, "outcome", "score", count="n", group="group").with_rule(1)


def test_the_weak_group_is_the_one_where_the_rule_misses_events_whatever_its_area():
    study = tally(Female=(56, 44, 2, 198), Male=(88, 12, 80, 120))
    areas = {name: m.areas(counts).auc.value for name, counts in study.groups().items()}
    assert areas["Male"] < areas["Female"]
    assert lead(subgroups_view, study) == (
        "Beyond chance, the rule misses more events in “Female”: sensitivity 56.0%, against 88.0% in “Male”. "
        "It raises more false alarms in “Male”: specificity 60.0%, against 99.0% in “Female”."
    )


def test_a_collapse_in_specificity_is_named_alone():
    study = tally(Dialysis=(19, 1, 30, 10), North=(90, 10, 20, 180), South=(90, 10, 20, 180))
    assert lead(subgroups_view, study).startswith(
        "Beyond chance, the rule raises more false alarms in “Dialysis”: spec"
    )


def test_a_gap_that_counts_among_two_groups_is_chance_among_twenty():
    weak, usual = (36, 14, 10, 90), (43, 7, 10, 90)
    assert lead(subgroups_view, tally(A=weak, B=[19 * n for n in usual])).startswith("Beyond chance")
    many = tally(A=weak, **{f"B{number}": usual for number in range(19)})
    assert lead(subgroups_view, many).startswith("In no group does the rule fall short by more than chance explains")
    assert lead(subgroups_view, tally(A=(2, 2, 2, 2), B=(2, 1, 1, 2))).startswith("Too few groups")


def test_a_groups_p_value_is_half_that_of_the_g_test_against_the_rest():
    groups = [m.Matrix(tp=tp, fp=0, fn=fn, tn=0) for tp, fn in ((780, 220), (1640, 360), (800, 200))]
    two_sided = stats.chi2_contingency([[780, 220], [2440, 560]], correction=False, lambda_="log-likelihood").pvalue
    assert m.p_below_the_rest(m.MEASURES["sensitivity"], groups)[0] == pytest.approx(two_sided / 2, rel=0.01)


def test_equal_groups_seldom_raise_an_alarm():
    rng = np.random.default_rng(1)
    alarms = 0
    for _ in range(150):
        outcome = rng.random(1000) < 0.3
        frame = {"outcome": outcome, "score": rng.normal(2 * outcome), "site": rng.choice(list("ABCDEFGHIJKL"), 1000)}
        study = cutline.load(pd.DataFrame(frame), "outcome", "score", group="site").with_rule(0.8)
        alarms += bool(shortfalls(study).beyond_chance)
    assert alarms <= 12


def staggered(rng, closing_day, later_shift=0.0, later_hazard=1.0):
    """Patients enter over two years, and follow-up ends for all on one day."""
    entry = rng.uniform(0, 730, 1000)
    later = entry > 365
    marker = rng.normal(size=1000)
    to_event = rng.exponential(600 * np.exp(-1.5 * marker) / np.where(later, later_hazard, 1))
    frame = pd.DataFrame(
        {
            "seen": (np.datetime64("2022-01-01") + entry.astype("timedelta64[D]")).astype(str),
            "score": marker + later_shift * later,
            "outcome": (to_event <= closing_day - entry).astype(int),
            "days": np.minimum(to_event, closing_day - entry),
        }
    )
    return cutline.load(frame, "outcome", "score", time="days", horizon=365, group="seen", group_by="quarter")


@pytest.mark.parametrize("closing_day", [730, 820])
def test_staggered_entry_is_no_drift(closing_day):
    rng = np.random.default_rng(closing_day)
    alarms = 0
    for _ in range(60):
        study = staggered(rng, closing_day)
        found = drift(study.cases, subgroups_made(study))
        alarms += any((found.prevalence, found.event_scores, found.non_event_scores))
    assert alarms <= 6


def test_real_drift_is_found_although_the_later_half_never_reaches_the_horizon():
    rng = np.random.default_rng(2)
    assert "the event was more common" in lead(subgroups_view, staggered(rng, 730, later_hazard=3))
    study = staggered(rng, 730, later_shift=0.6).with_rule(1)
    sentence = lead(subgroups_view, study)
    assert "scores ran higher with and without the event" in sentence and "compared within 180 days" in sentence
    frame = study.table.cells.to_pandas()
    seen, score = frame.seen.astype(str), frame.score.astype(float)
    assert f"and {words.percent((score[seen >= '2023'] >= 1).mean())} in the later" in sentence
    by_quarter = next(part for part in subgroups_view(study).parts if isinstance(part, Grid))
    assert str(by_quarter.rows[-1].cells[1]) == str((seen >= "2023-10").sum())


def predicted(slope, intercept=0.0, patients=3000):
    rng = np.random.default_rng(4)
    logit = rng.normal(0, 1.5, patients)
    outcome = rng.logistic(size=patients) < intercept + slope * logit
    frame = pd.DataFrame({"outcome": outcome, "risk": 1 / (1 + np.exp(-logit)), "other": logit})
    return frame, cutline.load(frame, "outcome", "risk", probability=True)


@pytest.mark.parametrize(
    ("slope", "intercept", "patients", "verdict"),
    [
        (1, 0, 3000, "are in line with what happened"),
        (0.24, 0, 3000, "are too extreme: the calibration slope is 0.2"),
        (2, 0, 3000, "are too alike"),
        (0.87, 0, 20_000, "are a little too extreme"),
        (-1, 0, 3000, "point the wrong way"),
        (1, -1, 3000, "run too high: they add up to"),
        (0.4, 1, 3000, "run too low, and are too extreme"),
        (0.6, 0, 30, "may be too"),
    ],
)
def test_calibration_is_judged_by_its_slope_as_well_as_its_total(slope, intercept, patients, verdict):
    assert lead(calibration_view, predicted(slope, intercept, patients)[1]).startswith(f"The predicted risks {verdict}")


def test_the_decision_curves_sentences_are_about_the_cases_of_its_lines():
    frame, _ = predicted(1, patients=600)
    frame.loc[~frame.outcome & (frame.index % 2 == 0), "other"] = np.nan
    both = frame.dropna()
    study = cutline.load(frame, "outcome", "risk", probability=True).with_rule(0.3).changed(compared=("risk", "other"))
    section = decision_curve_view(study)
    positive = both.risk >= 0.3
    low, high = (words.percent(both.outcome[rows].mean()) for rows in (~positive, positive))
    assert section.blocks[0].text.startswith(f"In the {len(both)} cases that have all these scores, acting")
    assert section.blocks[0].text.endswith(f"between {low} and {high}.")
    net = ((positive & both.outcome).sum() - (positive & ~both.outcome).sum() * 3 / 7) / len(both)
    assert f"the net benefit is {words.three(net)}," in section.blocks[2].text


def test_a_net_benefit_below_the_chart_has_no_mark():
    def height(study):
        chart = next(part for part in decision_curve_view(study).parts if isinstance(part, Chart))
        return now(chart.marks[-1].y[0]).value

    useless = predicted(0)[1].with_rule(0.8)
    assert height(useless) is None and "the net benefit is −0." in decision_curve_view(useless).blocks[2].text
    assert height(useless.with_rule(0.2)) > 0


def two_sexes(lacking=0):
    rng = np.random.default_rng(5)
    outcome = rng.random(2000) < 0.3
    sex = np.where(np.arange(2000) < lacking, "", np.tile(["F", "M"], 1000))
    frame = pd.DataFrame({"outcome": outcome, "score": rng.normal(3 * outcome), "sex": sex})
    return frame, cutline.load(frame, "outcome", "score").with_groups("sex", {"F": 1.5, "M": 1.2})


def test_a_plan_counts_a_case_with_no_call_as_wrong():
    frame, study = two_sexes(lacking=200)
    positive = frame.score >= frame.sex.map({"F": 1.5, "M": 1.2})
    start = starting_figures(study, among_answers=False)
    assert start["sensitivity"] == round(positive[frame.outcome].mean(), 3)
    assert start["specificity"] == round((~positive & (frame.sex != ""))[~frame.outcome].mean(), 3)


def test_a_plan_for_a_rule_with_groups_holds_in_each_group():
    frame, study = two_sexes()
    start = starting_figures(study, among_answers=False)
    women = frame[frame.outcome & (frame.sex == "F")]
    assert (start["groups"], start["sensitivity"]) == (2, round((women.score >= 1.5).mean(), 3))
    figures = {"prevalence": 0.3, "sensitivity": 0.93, "min_sensitivity": 0.85}
    found = size(m.Plan(**figures, groups=2))
    assert found.patients == 2 * size(m.Plan(**figures, power=0.8**0.5)).patients
    assert f"in each of 2 groups of {found.patients // 2}." in study_size.section(found).blocks[0].text
    with pytest.raises(cutline.InputError, match="whole number"):
        m.Plan(**figures, groups=1.5)
