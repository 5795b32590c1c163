"""Drift is named where there is some, and not by chance or by late entry. The data are synthetic."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline import words
from cutline.analyses.check.drift import drift
from cutline.analyses.check.subgroup_numbers import subgroups_made
from cutline.analyses.check.subgroup_views import subgroups_view
from cutline.document.blocks import Grid
from cutline.document.live_cells import at_present_rule
from tests.analyses.synthetic_studies import DATA, lead


def over_time(data, **options):
    return cutline.load(data, "outcome", "score", group="seen", **options).with_rule(m.Thresholds.cutoff(1))


def test_a_drift_is_named_with_its_direction_and_the_shares_called_positive():
    assert lead(subgroups_view, over_time(DATA)).startswith("There is no clear drift")
    later = DATA.seen >= "2024-01-01"
    moved = DATA.assign(score=DATA.score + later)
    before, since = (words.percent((rows.score >= 1).mean()) for _, rows in moved.groupby(later))
    assert lead(subgroups_view, over_time(moved)) == (
        "There is clear drift: from Q1 2024 on, scores ran higher whatever the outcome. "
        f"The rule calls {before} of the earlier cases positive, and {since} of the later ones."
    )
    assert "ran lower" in lead(subgroups_view, over_time(moved.assign(score=-moved.score), lower_is_event=True))
    rarer = DATA[~(later & (DATA.outcome == 1) & (DATA.index % 3 > 0))]
    assert "“outcome = 1” was less common." in lead(subgroups_view, over_time(rarer))
    assert "one year" in lead(subgroups_view, over_time(DATA[later], group_by="year"))


@pytest.mark.parametrize("design", [{"time": "crp", "horizon": 5}, {"weight": "age"}, {"identifier": "site"}])
def test_drift_is_found_in_any_design(design):
    moved = over_time(DATA.assign(score=DATA.score + 2 * (DATA.seen >= "2024-01-01")), **design)
    assert "scores ran higher whatever the outcome" in lead(subgroups_view, moved)
    assert lead(subgroups_view, over_time(DATA, **design)).startswith("There is no clear drift")
    assert "of the later ones." in cutline.report_html(moved.changed(group_by="month"))


def test_periods_too_recent_for_the_horizon_leave_the_rest_of_the_trend():
    recent = DATA.seen >= "2023-12-01"
    data = DATA.assign(outcome=DATA.outcome * ~recent, days=np.where(recent, 3, DATA.age))
    assert "common" not in lead(subgroups_view, study := over_time(data, time="days", horizon=60))
    assert "How the rule does, by" in cutline.report_html(study)


def test_a_trend_has_a_gap_for_an_empty_period():
    data = DATA[~DATA.seen.between("2023-04-01", "2023-06-30")]
    chart = subgroups_view(over_time(data)).blocks[1][0]
    expected = (data.score >= 1).groupby(data.seen.dt.to_period("Q")).mean().tolist()
    assert [at_present_rule(each).value for each in chart.marks[0].y] == pytest.approx(
        [expected[0], None, *expected[1:]]
    )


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
    assert "” was more common" in lead(subgroups_view, staggered(rng, 730, later_hazard=3))
    study = staggered(rng, 730, later_shift=0.6).with_rule(1)
    sentence = lead(subgroups_view, study)
    assert "scores ran higher whatever the outcome" in sentence and "events within 180 days" in sentence
    frame = study.table.cells.to_pandas()
    seen, score = frame.seen.astype(str), frame.score.astype(float)
    assert f"and {words.percent((score[seen >= '2023'] >= 1).mean())} of the later" in sentence
    by_quarter = next(part for part in subgroups_view(study).parts if isinstance(part, Grid))
    assert str(by_quarter.rows[-1].cells[1]) == str((seen >= "2023-10").sum())
