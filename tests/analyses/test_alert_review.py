"""An alert's figures in each view, and after steps that are taken out of order."""

import io
import re
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.analyses.alerts.alert_cells import alerts_sentence
from cutline.analyses.alerts.same_alerts import same_alerts_view
from cutline.learn.samples import HOURS_COUNTED, ward_stays
from cutline.report.called_rows import calls_csv
from tests.metrics.wards import Stay, alert_hours, is_in_time, slow_sums
from tests.shapes.timed_rows import alert_study, rows_of, ward

STAYS = ward(1, 120)
ROWS = rows_of(STAYS)
TIMING = m.AlertTiming(window=12, snooze=4)
OPTIONS = ("--score", "score", "--id", "stay", "--at", "hour", "--event-at", "onset", "--window", 12, "--snooze", 4)


def sums(alerts):
    return [alerts[key] for key in ("total", "true", "caught")]


def expected(stays, cutoff=3, timing=TIMING):
    return sums(slow_sums(stays, cutoff, timing))


def with_terms(study, **terms):
    return study.with_selection(replace(study.analysis.selection, **terms))


@pytest.fixture(scope="module")
def study():
    return alert_study(ROWS)


def test_each_snooze_in_the_table_is_what_setting_it_gives(study):
    table = cutline.evaluate(study)["alerts"]["by_snooze"]
    assert [row["snooze"] for row in table] == [0, 4, 8, 24, None]
    for row in table:
        snoozed = with_terms(study, snooze=row["snooze"], first_alert_only=row["snooze"] is None)
        assert sums(row) == sums(cutline.evaluate(snoozed)["alerts"]) == expected(STAYS, 3, snoozed.alerts.timed.timing)


def test_subgroups_subsets_and_a_cutoff_for_each_group(study):
    groups = cutline.evaluate(study.changed(group="unit"))["groups"]
    assert [sums(groups[unit]["alerts"]) for unit in "AB"] == [expected(STAYS[::2]), expected(STAYS[1::2])]
    assert sums(cutline.evaluate(alert_study(ROWS, where={"unit": "B"}))["alerts"]) == expected(STAYS[1::2])
    by_group = cutline.evaluate(study.with_groups("unit", {"A": 3, "B": 20}))["alerts"]
    assert sums(by_group) == np.add(expected(STAYS[::2]), expected(STAYS[1::2], 20)).tolist()


def test_a_pin_is_judged_on_the_terms_that_are_set_after_it(study):
    later = with_terms(study.pinned("Low").with_rule(20), snooze=24, ahead=1, beds=10)
    (pin,) = cutline.evaluate(later)["pins"]
    alerts = pin["figures"]["alerts"]
    assert sums(alerts) == expected(STAYS, 3, m.AlertTiming(window=12, ahead=1, snooze=24))
    assert alerts["per_day"]["value"] == pytest.approx(alerts["per_100_patient_days"]["value"] / 10)


def test_a_second_file_is_judged_by_the_goal_and_on_the_first_ones_terms(study):
    others = ward(2, 120)
    second = rows_of(others).assign(stay=lambda rows: "V" + rows.stay)
    chosen = with_terms(study.with_cohort(second), snooze=8).with_goal("alerts-a-day=25").validated()
    validation = cutline.evaluate(chosen)["validation"]
    cutoff = m.least_positive(chosen.rule, False)
    assert sums(validation["alerts"]) == expected(others, cutoff, replace(TIMING, snooze=8))
    (target,) = validation["targets"]
    assert target["found"] == validation["alerts"]["per_day"]
    assert target["found"]["value"] < target["bound"] < target["found"]["high"]
    assert (
        cutline.evaluate(chosen.with_goal("alerts-a-day=1000").validated())["validation"]["targets"][0]["verdict"]
        == "met"
    )


def test_a_saved_analysis_keeps_its_columns_and_terms(run, tmp_path):
    ROWS.to_csv(path := tmp_path / "ward.csv", index=False)
    saved = tmp_path / "analysis.json"
    first = run("evaluate", path, *OPTIONS, "--choose", "caught=50%,hours-ahead=2", "--save", saved, "--json")
    assert run("evaluate", path, "--analysis", saved, "--json") == first
    once = run("evaluate", path, "--analysis", saved, "--first-alert-only", "--cutoff", 3, "--json")
    assert sums(once["alerts"]) == expected(STAYS, 3, replace(TIMING, snooze=np.inf))


def test_scores_are_held_to_a_number_of_alerts_that_each_can_fire():
    noise = np.random.default_rng(0).normal(0, 5, (2, len(ROWS)))
    rows = ROWS.assign(fine=ROWS.score + noise[0], finer=ROWS.score + noise[1], coarse=(ROWS.score > 1).astype(int))
    alike = alert_study(rows, score=["fine", "finer"], rule=25)
    held = cutline.compare(alike)["same_alerts"]
    assert held["fine"]["rule"]["high"] == 25
    assert held["fine"]["alerts"]["total"] == held["finer"]["alerts"]["total"]
    gap = held["finer"]["alerts"]["share_caught"]["value"] - held["fine"]["alerts"]["share_caught"]["value"]
    assert held["finer"]["against_first"]["value"] == pytest.approx(gap)

    unlike = alike.changed(compared=("fine", "coarse"))
    totals = [score["alerts"]["total"] for score in cutline.compare(unlike)["same_alerts"].values()]
    assert totals[0] == totals[1] > held["fine"]["alerts"]["total"]
    assert "these are the nearest" in same_alerts_view(unlike).parts[-1].text


def test_timelines_and_the_download_agree_with_each_stay(study):
    download = pd.read_csv(io.BytesIO(calls_csv(study))).set_index("stay")
    for number, stay in enumerate(STAYS[:30]):
        timeline = study.timeline(f"e{number:03}")
        fired = alert_hours(stay, 3, TIMING)
        assert (timeline.hour[timeline.alert] + stay.hours[0]).tolist() == fired
        assert timeline.in_time.tolist() == [is_in_time(stay, hour, TIMING) for hour in stay.hours]
        assert download.cutline_alerts[f"E{number:03}"] == len(fired)
    assert download.cutline_result.value_counts().to_dict() == {
        cell: getattr(study.matrix, cell) for cell in ("tp", "fp", "fn", "tn")
    }
    with pytest.raises(m.InputError, match="No stay"):
        study.timeline("nobody")


def test_reports_state_the_terms_say_stays_and_name_no_stay():
    study = cutline.example("alert").with_goal("alerts-a-day=5").pinned("Quiet")
    html = cutline.report_html(study)
    packed = [zipfile.ZipFile(io.BytesIO(write(study))) for write in (cutline.report_docx, cutline.report_xlsx)]
    texts = [
        html,
        *("".join(one.read(name).decode() for name in one.namelist() if name.endswith(".xml")) for one in packed),
    ]
    for text in texts:
        assert "more than 8 hours after the stay" in text
        assert not re.search(r"SYN-|>S001<|\"S001\"|2025-03-09", text)
    assert "All 700 stays from" in html
    assert "such people" not in html


@pytest.mark.parametrize(
    ("cutoff", "caught", "cost"),
    [
        (9, "1 of 2 events (50.0%), a median of 1 hour ahead, for 10", "every alert is true"),
        (5, "2 of 2 events (100.0%), a median of 1.5 hours ahead, for 30", "66.7% of the alerts are true"),
        (1, "2 of 2 events (100.0%), a median of 1.5 hours ahead, for 60", "1 alert in 3 is true"),
    ],
)
def test_the_sentence(cutoff, caught, cost):
    stays = [Stay([0, 23], [1, 9], event=24), Stay([0, 22], [1, 5], event=24), Stay([0, 24], [1, 5], event=None)]
    study = alert_study(rows_of(stays), rule=cutoff)
    assert alerts_sentence(study, study.rule) == f"It catches {caught} alerts a day on a ward of 30 beds; {cost}."
    assert alerts_sentence(study, study.with_rule(10).rule) == "It catches none of 2 events, and fires no alerts."


def test_the_lesson_finds_what_the_alert_does_before_the_onset():
    found = [ward_stays(setting).matrix.tp for setting in range(len(HOURS_COUNTED))]
    example = with_terms(cutline.example("alert"), window=None).with_rule(ward_stays(0).rule)
    assert found[2:] == [example.matrix.tp, with_terms(example, ahead=4).matrix.tp]
    assert found == sorted(set(found), reverse=True)


def test_a_later_review_tests_the_alert_rate(run, tmp_path):
    later = ward(2, 120)
    for stay in later:
        stay.hours = [hour / 4 for hour in stay.hours]
        stay.event = stay.event and stay.event / 4
    ROWS.to_csv(first := tmp_path / "first.csv", index=False)
    rows_of(later).to_csv(second := tmp_path / "second.csv", index=False)
    saved = tmp_path / "analysis.json"
    run("evaluate", first, *OPTIONS[:-2], "--cutoff", 3, "--save", saved, "--json")
    review = run("review", second, "--analysis", saved, "--save", tmp_path / "next.json", "--json")["review"]
    assert review["changed"][0] == "alert_rate"
    assert review["tests"]["alert_rate"]["now"]["value"] > 3 * review["tests"]["alert_rate"]["earlier"]["value"]


def test_a_verdict_on_other_terms_is_not_carried_over(study):
    second = rows_of(ward(2, 120)).assign(stay=lambda rows: "V" + rows.stay)
    tried = study.with_cohort(second).with_goal("alerts-a-day=25").validated()
    smaller = with_terms(tried, beds=5).standing
    assert not smaller.trial
    assert "on other terms (window 12 hours, snooze 4 hours, 30 beds)" in smaller.other_results
