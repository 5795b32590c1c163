"""Groups by a number or a date, and what of them a report may hold. The data are synthetic."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline import words
from cutline.analyses.check.decision_curve import decision_curve_view
from cutline.analyses.check.post_test import people, post_test_view
from cutline.analyses.check.subgroup_views import subgroups_view
from cutline.cases.groups import group_rows
from cutline.document.live_cells import now
from cutline.metrics import InputError
from cutline.report import html_report


def patients(size=600, seed=1):
    random = np.random.default_rng(seed)
    event, days = random.random(size) < 0.3, pd.to_timedelta(random.integers(0, 730, size), "D")
    columns = {"outcome": event.astype(int), "score": (random.normal(size=size) + 1.5 * event).round(2)}
    columns |= {"age": random.integers(30, 90, size), "crp": random.lognormal(2, 1.3, size).round(3)}
    columns |= {"site": random.integers(101, 130, size), "serial": random.permutation(size) * 7}
    return pd.DataFrame(columns | {"seen": pd.Timestamp("2023-01-01") + days, "born": pd.Timestamp("1950") + 9 * days})


DATA = patients()


def sizes(column, by="", data=DATA):
    study = cutline.load(data, "outcome", "score", group=column, group_by=by)
    return {name: (counts.total, counts.events) for name, counts in study.groups().items()}


def by_pandas(groups, data=DATA):
    return [(len(rows), rows.outcome.sum()) for _, rows in data.groupby(groups, observed=True)]


def test_bands_hold_their_lower_edge():
    found = sizes("age", "50,65")
    assert list(found) == ["under 50", "50 to 64", "65 and over"]
    assert list(found.values()) == by_pandas(pd.cut(DATA.age, [0, 50, 65, 200], right=False))
    assert list(sizes("crp", "2,5; 10")) == ["under 2.5", "2.5 to under 10", "10 and over"]
    assert list(sizes("crp", "quartiles").values()) == by_pandas(pd.qcut(DATA.crp, 4))


def test_the_column_decides_unless_told():
    assert list(sizes("age")) == ["under 40", "40 to 49", "50 to 59", "60 to 69", "70 to 79", "80 and over"]
    assert 3 <= len(sizes("crp")) <= 6
    assert (len(sizes("site")), len(sizes("age", "values"))) == (29, 60)
    assert list(sizes("seen"))[:2] == ["Q1 2023", "Q2 2023"]
    assert len(cutline.load(DATA, "outcome", "score", fold="age").folds()) == 60


@pytest.mark.parametrize(
    ("column", "by", "message"),
    [
        ("serial", "", "600 values"),
        ("age", "month", "quartiles"),
        ("seen", "halves", "month"),
        ("age", "65,50", "lowest"),
    ],
)
def test_what_cannot_be_split_says_why(column, by, message):
    with pytest.raises(InputError, match=message):
        sizes(column, by)


def test_a_code_is_in_no_band():
    found = sizes("age", "65", DATA.assign(age=[999] * 5 + [None] * 3 + list(DATA.age[8:])))
    assert (found["999 (a code?)"][0], found["(missing)"][0]) == (5, 3)
    assert found["65 and over"][0] == (DATA.age[8:] >= 65).sum()


@pytest.mark.parametrize(("by", "code"), [("month", "M"), ("quarter", "Q"), ("year", "Y")])
def test_periods_are_in_time_order_and_empty_ones_are_kept(by, code):
    data = DATA[~DATA.seen.between("2023-04-01", "2023-06-30")]
    assert list(sizes("seen", by, data).values()) == by_pandas(data.seen.dt.to_period(code), data)
    assert list(sizes("born", by).values()) == by_pandas(DATA.born.dt.to_period(code))
    found = group_rows(cutline.load(data, "outcome", "score").cases, "seen", by)
    assert found.ordered == len(pd.period_range("2023-01", "2024-12", freq=code))


def test_a_report_holds_bands_but_no_date_of_birth():
    def reported(column, by=""):
        return "subgroups" not in html_report.unavailable(
            cutline.load(DATA, "outcome", "score", group=column, group_by=by)
        )

    assert reported("crp") and reported("seen", "month") and reported("born", "year")
    assert not any(reported("born", by) for by in ("month", "values", "1955-03-17")) and not reported("serial")
    unclear = cutline.load(DATA.assign(seen="03/04/2024"), "outcome", "score", group="seen")
    assert "03/04/2024" not in cutline.report_html(unclear, live=False)
    text = cutline.report_html(
        cutline.load(DATA, "outcome", "score", where=["crp>=1.25", "born<1961-03-17"]), live=False
    )
    assert "crp ≥ 1.25" in text and "1961-03-17" not in text


def lead(view, study):
    return view(study).blocks[0].text


def over_time(data, **options):
    return cutline.load(data, "outcome", "score", group="seen", **options).with_rule(m.Thresholds.cutoff(1))


def test_a_drift_is_named_with_its_direction_and_the_shares_called_positive():
    assert lead(subgroups_view, over_time(DATA)).startswith("No drift beyond chance")
    later = DATA.seen >= "2024-01-01"
    moved = DATA.assign(score=DATA.score + later)
    before, since = (words.percent((rows.score >= 1).mean()) for _, rows in moved.groupby(later))
    assert lead(subgroups_view, over_time(moved)) == (
        "In the later half (from Q1 2024), scores ran higher with and without the event, by more than chance "
        f"explains: the rule calls {before} positive in the earlier, and {since} in the later."
    )
    assert "ran lower" in lead(subgroups_view, over_time(moved.assign(score=-moved.score), lower_is_event=True))
    rarer = DATA[~(later & (DATA.outcome == 1) & (DATA.index % 3 > 0))]
    assert "the event was less common," in lead(subgroups_view, over_time(rarer))
    assert "one year" in lead(subgroups_view, over_time(DATA[later], group_by="year"))


@pytest.mark.parametrize("design", [{"time": "crp", "horizon": 5}, {"weight": "age"}, {"identifier": "site"}])
def test_drift_is_found_in_any_design(design):
    moved = over_time(DATA.assign(score=DATA.score + 2 * (DATA.seen >= "2024-01-01")), **design)
    assert "scores ran higher with and without the event" in lead(subgroups_view, moved)
    assert lead(subgroups_view, over_time(DATA, **design)).startswith("No drift")
    assert "in the later." in cutline.report_html(moved.changed(group_by="month"))


def test_periods_too_recent_for_the_horizon_leave_the_rest_of_the_trend():
    recent = DATA.seen >= "2023-12-01"
    data = DATA.assign(outcome=DATA.outcome * ~recent, days=np.where(recent, 3, DATA.age))
    assert "common" not in lead(subgroups_view, study := over_time(data, time="days", horizon=60))
    assert "How the rule does, by" in cutline.report_html(study)


def test_a_trend_has_a_gap_for_an_empty_period():
    data = DATA[~DATA.seen.between("2023-04-01", "2023-06-30")]
    chart = subgroups_view(over_time(data)).blocks[1][0]
    expected = (data.score >= 1).groupby(data.seen.dt.to_period("Q")).mean().tolist()
    assert [now(each).value for each in chart.marks[0].y] == pytest.approx([expected[0], None, *expected[1:]])


def net_benefit(data, called, risk):
    return ((called & (data.outcome == 1)).sum() - (called & (data.outcome == 0)).sum() * risk / (1 - risk)) / len(data)


def test_the_decision_curve_draws_raw_markers_and_pins_on_shared_cases():
    data = DATA.assign(crp=DATA.crp.where(DATA.index % 4 > 0))
    study = cutline.load(data, "outcome", ["score", "crp"]).on_score("crp").with_rule(m.Thresholds.cutoff(8))
    study = study.on_score("score").with_rule(m.Thresholds.cutoff(0)).pinned("Low").with_rule(m.Thresholds.cutoff(1))
    shared, figure = data.dropna(), decision_curve_view(study).blocks[1][0].figure()
    lines = {trace["name"]: trace for trace in figure["data"]}
    for name, called in {
        "This rule": shared.score >= 1,
        "Pin: Low": shared.score >= 0,
        "crp ≥ 8": shared.crp >= 8,
    }.items():
        assert lines[name]["y"][20] == pytest.approx(net_benefit(shared, called, lines[name]["x"][20]))
    low, high = cutline.evaluate(study)["decision_curve"]["worthwhile"]
    for risk in np.arange(0.01, 1, 0.01):
        best = max(0, net_benefit(data, data.score > -99, risk))
        assert (net_benefit(data, data.score >= 1, risk) > best) == (low < risk < high)


def test_post_test_probabilities_are_bayes_and_the_people_add_up():
    table = pd.DataFrame({"outcome": [1, 1, 1, 0, 0, 0], "score": [3, 2, 1] * 2, "n": [80, 15, 5, 10, 30, 60]})
    study = cutline.load(table, "outcome", "score", count="n", prevalence=0.2).with_rule(m.Thresholds(1, 3))
    after = cutline.evaluate(study)["post_test"]["after"].values()
    assert [each["risk"]["value"] for each in after] == pytest.approx([160 / 240, 30 / 270, 10 / 490])
    assert list(people(study.matrix, 0.2).values()) == [160, 30, 10, 80, 240, 480]
    assert all(sum(people(study.matrix, before).values()) == 1000 for before in np.linspace(0.001, 0.999, 97))
    for line in post_test_view(study).blocks[-3][0].marks:  # straight, on a logarithmic axis
        left, middle, right = (now(each).value for each in line.y)
        assert middle**2 == pytest.approx(left * right)
