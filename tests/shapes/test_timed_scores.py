"""Timed scores as hospitals export them give the clean file's figures, or a message that names the cause."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.cells.questions import Question
from cutline.shapes import stays as stays_module
from tests.metrics.wards import days_at_risk, slow_sums

from .timed_rows import alert_study, by_the_clock, figures, rows_of, telling_ward

STAYS = telling_ward()
ROWS = rows_of(STAYS)
CLOCK = by_the_clock(ROWS)
DATED = {"at": "t", "event_at": "event_time"}
TIMING = m.AlertTiming(window=12, snooze=4)


@pytest.fixture(scope="module")
def clean():
    return figures(alert_study(ROWS))


def written(frame, pattern):
    return frame.assign(t=frame.t.dt.strftime(pattern), event_time=frame.event_time.dt.strftime(pattern))


def saved(frame, tmp_path, name="ward.csv"):
    frame.to_csv(tmp_path / name, index=False)
    return tmp_path / name


def test_a_file_gives_what_a_loop_over_its_stays_does(clean):
    counts, alerts, _ = clean
    expected = slow_sums(STAYS, 3, TIMING)
    assert (counts["tp"], counts["fp"]) == (expected["tp"], expected["fp"])
    assert [alerts[key] for key in ("total", "true", "caught")] == [
        expected[key] for key in ("total", "true", "caught")
    ]
    assert alerts["lead_time"]["median"] == expected["median_lead"]
    assert alerts["per_100_patient_days"]["value"] == pytest.approx(100 * expected["total"] / days_at_risk(STAYS))
    assert alerts["after_event"] == 2 * alerts["events"]
    before = cutline.evaluate(alert_study(ROWS, acted_at="acted"))["alerts"]["caught_before_action"]["value"]
    assert before == expected["caught_before_action"] / alerts["events"]


def test_rows_may_come_in_any_order_and_late_scores_change_nothing(clean):
    counts, alerts, curve = figures(alert_study(ROWS.sample(frac=1, random_state=1)))
    assert (counts, alerts["total"], alerts["lead_time"]) == (clean[0], clean[1]["total"], clean[1]["lead_time"])
    assert alerts["per_day"] == pytest.approx(clean[1]["per_day"])
    counts, alerts, curve = figures(alert_study(rows_of(STAYS, late_scores=0)))
    assert (counts, alerts | {"after_event": clean[1]["after_event"]}, curve) == clean


@pytest.mark.parametrize(
    "pattern",
    [
        "%Y-%m-%d %H:%M",
        "%Y-%m-%dT%H:%M:%S.000Z",
        "%m/%d/%Y %I:%M %p",
        "%d.%m.%Y %H:%M:%S",
        "%d%b%Y:%H:%M",
        "%d %B %Y, %H:%M",
    ],
)
def test_each_way_to_write_a_time(pattern, clean, tmp_path):
    assert figures(alert_study(saved(written(CLOCK, pattern), tmp_path), **DATED)) == clean


@pytest.mark.parametrize("ending", ["xlsx", "parquet", "frame"])
def test_typed_timestamps(ending, clean, tmp_path):
    path = tmp_path / f"ward.{ending}"
    if ending != "frame":
        (CLOCK.to_excel if ending == "xlsx" else CLOCK.to_parquet)(path, index=False)
    assert figures(alert_study(CLOCK if ending == "frame" else path, **DATED)) == clean


@pytest.mark.parametrize("pattern", ["%Y-%m-%d %H:%M%z", "%d/%m/%Y %H:%M %z"])
def test_zones_hold_across_a_change_of_the_clocks(pattern, clean, tmp_path):
    def local(moments, zone):
        return (moments + pd.Timedelta(days=16)).dt.tz_localize("UTC").dt.tz_convert(zone)

    zoned = CLOCK.assign(t=local(CLOCK.t, "Europe/Berlin"), event_time=local(CLOCK.event_time, "America/New_York"))
    assert zoned.t.dt.strftime("%z").nunique() == 2
    assert figures(alert_study(saved(written(zoned, pattern), tmp_path), **DATED)) == clean


def test_a_date_and_its_time_of_day_may_be_in_two_columns(clean, tmp_path):
    apart = CLOCK.drop(columns=["t", "event_time"]).assign(
        score_date=CLOCK.t.dt.strftime("%Y-%m-%d"),
        score_time=CLOCK.t.dt.strftime("%H:%M"),
        event_date=CLOCK.event_time.dt.strftime("%Y-%m-%d"),
        event_time=CLOCK.event_time.dt.strftime("%H:%M"),
    )
    assert figures(alert_study(saved(apart, tmp_path), at="score_date", event_at="event_date")) == clean


@pytest.mark.parametrize(("name", "per_hour", "start"), [("minutes", 60, 0), ("days", 1 / 24, 0), ("t", 3600, 1.7e9)])
def test_plain_numbers_have_the_unit_of_their_name_or_size(name, per_hour, start, clean):
    rows = ROWS.assign(**{name: start + ROWS.hour * per_hour, "onset": start + ROWS.onset * per_hour})
    assert figures(alert_study(rows.drop(columns="hour"), at=name)) == clean


def test_the_event_may_stand_in_one_row_or_be_none_in_words(clean, tmp_path):
    once = ROWS.assign(onset=ROWS.onset.mask(ROWS.duplicated("stay", keep="last")))
    assert figures(alert_study(once)) == clean
    for none in ("none", "NULL", "1900-01-01 00:00", "9999-12-31 00:00"):
        rows = written(CLOCK, "%Y-%m-%d %H:%M").fillna({"event_time": none})
        assert figures(alert_study(saved(rows, tmp_path), **DATED)) == clean


def test_a_joined_file_of_events_alone_marks_the_other_stays_as_without(clean):
    events = ROWS[["stay", "onset"]].drop_duplicates()
    study = alert_study(ROWS.drop(columns="onset"), join=events.dropna(), on="stay")
    assert figures(study) == clean
    assert not cutline.evaluate(study)["cautions"]

    lacking_one = alert_study(ROWS.drop(columns="onset"), join=events[1:], on="stay")
    assert cutline.evaluate(lacking_one)["rows"]["left_out"]["outcome is missing"]["count"] == 1


def test_a_falling_score_and_a_formula_are_judged_at_each_time(clean):
    rows = ROWS.assign(falling=-ROWS.score, noise=np.random.default_rng(1).integers(0, 50, len(ROWS)))
    assert figures(alert_study(rows, score="falling", lower_is_event=True, rule=-3)) == clean
    rows = rows.assign(noisy=rows.score + rows.noise)
    assert figures(alert_study(rows, score="net", formula={"net": "noisy - noise"})) == clean


def test_every_row_is_accounted_for():
    rows = ROWS.astype({"score": object})
    rows.loc[[30, 31], "score"] = None
    rows.loc[32, "score"] = "failed"
    rows.loc[33, "hour"] = None
    rows.loc[34, "stay"] = None
    early = pd.DataFrame({"stay": "EARLY", "hour": [5, 6], "score": 1, "onset": 5})
    rows = pd.concat([rows, rows.iloc[[40]], early], ignore_index=True)
    study = alert_study(rows)
    result = cutline.evaluate(study)
    account = {entry["what"]: entry for entry in result["rows"]["before_reshaping"]}
    read = account.pop("read")["count"]
    assert read == len(study.alerts.timed.timelines.scores) + sum(entry["count"] for entry in account.values())
    assert account["“hour” is missing"]["rows"] == [34]
    assert account["the time repeats another of its stay"]["rows"] == [len(ROWS) + 1]
    assert result["rows"]["left_out"]["no score before the event"]["count"] == 1
    assert len(result["cautions"]) == 5


def test_a_repeated_time_with_another_score_is_asked_about_by_row(clean):
    rows = pd.concat([ROWS, ROWS.iloc[[1]].assign(score=49.0)], ignore_index=True)
    with pytest.raises(Question, match=rf"rows 2, {len(rows)}\)") as asked:
        alert_study(rows)
    assert [answer.settings["which_result"] for answer in asked.value.answers] == ["first", "last", "highest", "lowest"]
    replaced = figures(alert_study(ROWS.assign(score=ROWS.score.mask(ROWS.index == 1, 49.0))))
    for which, expected in {"first": clean, "lowest": clean, "last": replaced, "highest": replaced}.items():
        assert figures(alert_study(rows, which_result=which)) == expected


TEXT = written(CLOCK, "%Y-%m-%d %H:%M")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (TEXT.assign(t=TEXT.t.mask(TEXT.index == 6, "noonish")), r"“noonish” \(row 7\)"),
        (TEXT.assign(event_time=TEXT.event_time.mask(TEXT.index == 0, "unknown")), r"“unknown” \(row 1\)"),
        (
            TEXT.assign(event_time=TEXT.event_time.mask(TEXT.index == 0, "2025-03-20 10:00")),
            "two times.* row 1, .* row 2",
        ),
        (TEXT.assign(event_time=TEXT.event_time.str[:10]), "no time of day"),
        (TEXT.assign(t=TEXT.t + "Z"), "only one gives its time zone"),
        (TEXT.assign(t=TEXT.t.mask(TEXT.index == 4, TEXT.t + "Z")), "a time zone in row 5, but none in row 1"),
        (TEXT.assign(event_time=ROWS.onset), "one has dates and the other plain numbers"),
        (TEXT.assign(event_time=None), "none had the event"),
        (TEXT.assign(t=ROWS.hour, event_time=ROWS.onset.fillna(0)), "write no 0"),
        (TEXT.assign(t=ROWS.hour.mask(ROWS.index == 0, -1e5), event_time=ROWS.onset), "over five years"),
    ],
)
def test_times_that_cannot_be_trusted_are_refused_with_the_cause(rows, message):
    with pytest.raises(m.InputError, match=message):
        alert_study(rows, **DATED)


def test_a_stay_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(stays_module, "MOST_SCORES_IN_A_STAY", 10)
    with pytest.raises(m.InputError, match="a stay may have 10"):
        alert_study(ROWS)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"outcome": "unit"}, "Name no outcome"),
        ({"probability": True}, "no probability"),
        ({"score": ["score", "acted"], "combine": True}, "cannot be combined"),
        ({"score": "hour"}, "not one of the timed scores"),
        ({"event_at": None}, "the time of each score, and of each event"),
        ({"at": None, "event_at": None, "outcome": "unit", "untimed": True}, "for an alert's timed scores"),
    ],
)
def test_what_does_not_go_with_timed_scores_is_refused(keywords, message):
    with pytest.raises(m.InputError, match=message):
        alert_study(ROWS, **keywords)


def test_a_flag_for_an_event_with_no_time_is_a_caution():
    rows = ROWS.assign(sepsis=(ROWS.onset.notna() | (ROWS.stay == "E001")).astype(int))
    (caution,) = cutline.evaluate(alert_study(rows))["cautions"]
    assert "also in 1 stay with no time in “onset”" in caution


@pytest.mark.parametrize("rows", [ROWS.drop(columns="acted"), TEXT])
@pytest.mark.parametrize("keywords", [{}, {"identifier": "stay", "per_patient": "highest"}])
def test_late_scores_never_count_unasked(rows, keywords, clean):
    rows = rows.assign(sepsis=ROWS.onset.notna())
    with pytest.raises(Question, match="after the event") as asked:
        cutline.load(rows, "sepsis", "score", **keywords)
    as_alert, untimed = asked.value.answers
    assert figures(alert_study(rows, **as_alert.settings)) == clean
    assert "alerts" not in cutline.evaluate(cutline.load(rows, "sepsis", "score", **keywords, **untimed.settings))


def test_visits_that_are_months_apart_are_not_taken_for_an_alert():
    days = pd.to_timedelta(ROWS.hour * 30, "D")
    rows = CLOCK.assign(
        t=CLOCK.t + days, event_time=CLOCK.event_time + pd.Timedelta(days=9000), died=ROWS.onset.notna()
    )
    assert cutline.load(rows, "died", "score", identifier="stay", no_follow_up=True).counts.rows == len(rows)


def test_a_long_time_with_no_score_is_asked_about(clean):
    first_event = ROWS.stay == "E000"
    late = ROWS[~(first_event & (ROWS.hour >= ROWS.onset))]
    late = late.assign(onset=late.onset + 365 * 24 * first_event)
    with pytest.raises(Question, match="1 event comes that long after row"):
        alert_study(late)
    assert figures(alert_study(late, long_gaps="on-ward"))[1]["events"] == clean[1]["events"]
    assert figures(alert_study(late, long_gaps="away"))[1]["events"] == clean[1]["events"] - 1

    readmitted = ROWS[ROWS.stay == "E001"].assign(hour=lambda rows: rows.hour + 5000)
    with pytest.raises(Question, match="1 score comes that long"):
        alert_study(pd.concat([ROWS, readmitted]))
    merged = figures(alert_study(pd.concat([ROWS, readmitted]), long_gaps="away"))[1]
    apart = figures(alert_study(pd.concat([ROWS, readmitted.assign(stay="again")])))[1]
    assert (merged["total"], merged["patient_days"]) == pytest.approx((apart["total"], apart["patient_days"]))


def test_minutes_are_known_by_their_name_or_asked_about(clean):
    def in_minutes(at, event_at):
        rows = ROWS.assign(**{at: ROWS.hour * 60, event_at: ROWS.onset * 60}).drop(columns=["hour", "onset", "acted"])
        return lambda **more: figures(alert_study(rows, at=at, event_at=event_at, **more))

    assert in_minutes("observationoffset", "diagnosisoffset")() == clean
    with pytest.raises(Question, match="What do the numbers in “t” count"):
        in_minutes("t", "t_event")()
    assert in_minutes("t", "t_event")(times_in="minutes") == clean


@pytest.mark.parametrize("code", ["1900-01-01", "None", "NaT", "0000-00-00", "No"])
def test_a_code_for_no_event_in_most_rows(code, clean, tmp_path):
    rows = written(CLOCK, "%Y-%m-%d %H:%M").fillna({"event_time": code})
    assert figures(alert_study(saved(rows, tmp_path), **DATED)) == clean


def test_events_of_which_some_lack_their_time_of_day_are_refused():
    rows = written(CLOCK, "%Y-%m-%d %H:%M")
    rows["event_time"] = rows.event_time.where(ROWS.unit == "B", rows.event_time.str[:10])
    with pytest.raises(m.InputError, match="no time of day"):
        alert_study(rows, **DATED)


@pytest.mark.parametrize("names", [{"event_time": "icu_admit_time"}, {"event_time": "sepsis3"}, {"stay": "FIN"}])
def test_timed_scores_are_known_under_other_names(names):
    rows = written(CLOCK, "%Y-%m-%d %H:%M").assign(y=ROWS.onset.notna()).rename(columns=names)
    with pytest.raises(Question, match="scores over time"):
        cutline.load(rows, score="score", outcome="y")


def test_a_list_of_events_with_strangers_or_a_blank():
    events = ROWS[["stay", "onset"]].drop_duplicates().dropna().reset_index(drop=True)
    scores = ROWS.drop(columns="onset")
    strangers = alert_study(scores, join=events.replace({"E000": "X000"}), on="stay")
    assert any("matched no stay" in caution for caution in cutline.evaluate(strangers)["cautions"])
    with pytest.raises(m.InputError, match="1 stay with no time"):
        alert_study(scores, join=events.assign(onset=events.onset.mask(events.index == 0)), on="stay")
