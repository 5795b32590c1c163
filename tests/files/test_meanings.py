"""Files whose columns or rows mean something other than they seem to. All data are synthetic."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import cutline
from cutline import InputError
from cutline import metrics as m
from cutline.cases.follow_up_times import span
from cutline.cells.missing_codes import likely_missing_codes
from cutline.cells.outcome_cells import OutcomeQuestion
from cutline.cells.questions import Question
from cutline.sections.accounting import accounting
from cutline.sections.blocks import Note
from cutline.study import saved
from cutline.study.answers import answered
from cutline.study.cohorts import validation_cases
from cutline.study.opening import guessed
from cutline.tables.table import Layout

YEAR = {"time": "days", "horizon": 365, "loss": "unrelated"}


def followed(seed=1, size=300):
    rng = np.random.default_rng(seed)
    score = rng.normal(size=size).round(2)
    death = np.ceil(rng.exponential(600 * np.exp(-score)))
    last_seen = np.ceil(rng.uniform(100, 900, size))
    died = (death <= last_seen).astype(int)
    return pd.DataFrame({"id": np.arange(size), "score": score, "days": np.minimum(death, last_seen), "died": died})


def kaplan_meier(frame, horizon=365):
    times = stats.CensoredData.right_censored(frame.days, frame.died == 0)
    return float(stats.ecdf(times).cdf.evaluate(horizon))


def risk(study):
    return study.counts.events / study.counts.total


def question(frame, outcome="died", score="score", **options):
    with pytest.raises(Question) as asked:
        cutline.load(frame, outcome, score, **options)
    return asked.value


@pytest.mark.parametrize("name", ["CNSR", "censorship", "is_censored", "OS.cens", "alive"])
def test_a_flag_that_may_mark_the_censored_is_asked_about(name):
    patients = followed()
    frame = patients.drop(columns="died").assign(**{name: 1 - patients.died})
    with pytest.raises(OutcomeQuestion, match="followed without the event"):
        cutline.load(frame, name, "score", **YEAR)
    assert risk(cutline.load(frame, name, "score", event=0, **YEAR)) == approx(kaplan_meier(patients))


def start_stop(patients):
    rows = [
        {**patient, "tstart": start, "days": min(start + 120, patient["days"])}
        | {"died": int(patient["died"] and start + 120 >= patient["days"])}
        for patient in patients.to_dict("records")
        for start in range(0, int(patient["days"]), 120)
    ]
    return pd.DataFrame(rows)


@pytest.mark.parametrize("dropped", [[], ["tstart"]])
@pytest.mark.parametrize("kept", [None, "first"])
def test_intervals_with_one_score_a_patient_are_read_by_their_last_row(dropped, kept):
    patients = followed()
    frame = start_stop(patients).drop(columns=dropped)
    options = YEAR | {"horizon": 100}
    (answer,) = question(frame, per_patient=kept, **options).answers
    assert risk(cutline.load(frame, "died", "score", **YEAR, **answer.settings)) == approx(kaplan_meier(patients))


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda frame: frame.assign(score=frame.score + frame.tstart / 100), {"per_patient": "last"}),
        (lambda frame: frame.assign(died=frame.died | (frame.index % 9 == 0)), {"per_patient": "last"}),
        (lambda frame: frame.sample(frac=1, random_state=1), {"per_patient": "last"}),
        (lambda frame: frame.drop(columns="id"), {}),
    ],
    ids=["the score changes", "events recur", "out of order", "no identifier"],
)
def test_intervals_that_no_one_row_sums_up_are_refused(change, options):
    with pytest.raises(InputError, match=r"from “tstart” to “days”.*Give each patient one row"):
        cutline.load(change(start_stop(followed())), "died", "score", **YEAR, **options)


def test_a_marker_that_changes_between_intervals_is_not_ranked():
    frame = start_stop(followed())
    frame["updated"] = frame.score + frame.died
    study = cutline.load(frame, "died", "score", per_patient="last", **YEAR).changed(bootstrap=cutline.Bootstrap(20))
    assert [marker["score"] for marker in cutline.screen(study)["ranking"]] == ["score"]


def visits(patients):
    rows = start_stop(patients)[["id", "tstart"]].rename(columns={"tstart": "day"}).merge(patients)
    return rows.assign(score=rows.score + rows.died * rows.day / 100)


@pytest.mark.parametrize(
    "change",
    [lambda frame: frame, lambda frame: frame[::-1], lambda frame: frame.drop(columns="day")],
    ids=["in order", "latest first", "no visit time"],
)
@pytest.mark.parametrize("kept", [None, "highest"])
def test_later_visits_do_not_count_as_baseline(change, kept):
    patients = followed()
    frame = change(visits(patients))
    baseline, everything = question(frame, per_patient=kept, **YEAR).answers
    study = cutline.load(frame, "died", "score", **{"per_patient": kept} | YEAR | baseline.settings)
    assert m.auc(study.counts).value == approx(m.auc(cutline.load(patients, "died", "score", **YEAR).counts).value)
    assert cutline.load(frame, "died", "score", **YEAR, **everything.settings).cases.used.all()


def test_two_eyes_with_times_of_their_own_need_no_question():
    eyes = followed().assign(id=np.arange(300) // 2)
    assert risk(cutline.load(eyes, "died", "score", **YEAR)) == approx(kaplan_meier(eyes))


@pytest.mark.parametrize("outcome", ["died", "outcome"])
@pytest.mark.parametrize(
    "name", ["dtime", "AVAL", "OS", "rfstime", "t2", "lenfol", "stime", "eventtime", "OS.time", "edrel", "v17"]
)
def test_follow_up_is_noticed_under_any_name(name, outcome):
    frame = followed().rename(columns={"days": name, "died": outcome})
    assert question(frame, outcome).answers[0].settings == {"time": name}


@pytest.mark.parametrize(
    ("name", "draw"),
    [
        ("time", lambda rng, died: rng.integers(0, 24, 300)),
        ("event_time", lambda rng, died: 100 * rng.integers(0, 24, 300) + rng.integers(0, 60, 300)),
        ("los_days", lambda rng, died: rng.geometric(0.1 + 0.2 * died)),
        ("prothrombin_time", lambda rng, died: rng.normal(13, 2, 300)),
        ("T4", lambda rng, died: rng.lognormal(2 - died / 2, 0.5)),
        ("albumin", lambda rng, died: rng.normal(38 - 5 * died, 5)),
        ("cd4", lambda rng, died: rng.lognormal(5.5 - died, 0.9).round()),
    ],
)
def test_other_times_and_low_markers_are_not_taken_for_follow_up(name, draw):
    frame = followed().drop(columns="days")
    frame[name] = draw(np.random.default_rng(2), frame.died)
    assert cutline.load(frame, "died", "score").counts.is_plain


def test_a_bare_count_of_days_is_asked_about_and_never_stated_to_be_follow_up():
    assert question(followed()).message.startswith("Is “days” how long each patient was followed?")
    study = cutline.load(followed(), "died", "score", no_follow_up=True).changed(bootstrap=cutline.Bootstrap(20))
    assert "follow-up time" not in str(cutline.screen(study))


def test_a_screen_asks_about_follow_up_and_does_not_rank_the_time(run, tmp_path):
    followed().rename(columns={"days": "AVAL"}).to_csv(path := tmp_path / "trial.csv", index=False)
    assert "--time AVAL" in run("screen", path, "--outcome", "died", refused=True)


def test_a_panel_of_markers_opens_with_no_question():
    rng = np.random.default_rng(4)
    died = rng.integers(2, size=200)
    markers = {f"marker {number}": rng.gamma(2, 100 - 50 * died).round() for number in range(40)}
    assert guessed(cutline.read(pd.DataFrame({"died": died} | markers)), Layout()).counts.total == 200


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("os_years_from_day0", "2 years"),
        ("months since day 1", "2 months"),
        ("30-day follow-up (hours)", "2 hours"),
        ("days_2", "2 days"),
        ("time_5yr", "2 units of time_5yr"),
    ],
)
def test_a_moment_in_a_name_is_not_its_unit(name, words):
    assert span(2, name) == words


def stacked(seed=1):
    rng = np.random.default_rng(seed)
    ill = rng.integers(2, size=80)
    wide = pd.DataFrame({"id": np.arange(80) + 100 * seed, "ill": ill})
    wide = wide.assign(CRP=rng.lognormal(2 + ill, 0.6).round(1), Sodium=rng.normal(140, 3, 80).round(1))
    return wide, wide.melt(["id", "ill"], var_name="test")


@pytest.mark.parametrize(("name", "dropped"), [("test", []), ("PARAMCD", ["id"]), ("what", [])])
def test_tests_in_one_column_are_not_pooled(name, dropped):
    wide, long = stacked()
    long = long.rename(columns={"test": name}).drop(columns=dropped)
    crp, sodium, pooled = question(long, "ill", "value").answers
    for answer, column in ((crp, "CRP"), (sodium, "Sodium")):
        study = cutline.load(long, "ill", "value", **answer.settings)
        assert m.auc(study.counts).value == approx(m.auc(m.Counts.of(wide.ill, wide[column])).value)
    assert cutline.load(long, "ill", "value", **pooled.settings).counts.total == 160


def test_units_are_asked_about_but_wards_sites_and_calls_are_not():
    wide, _ = stacked()
    frame = wide[["ill"]].assign(value=wide.CRP)
    assert "mg/dL" in question(frame.assign(unit=["mg/L", "mg/dL"] * 40), "ill", "value").message
    calls = np.where(frame.value > 12, "positive", "negative")
    frame = frame.assign(unit=["ICU", "Ward"] * 40, site=["A", "B"] * 40, test=calls)
    assert cutline.load(frame, "ill", "value").counts.total == 80


@pytest.mark.parametrize("pattern", ["Nurse {}", "{}-03-15"])
def test_many_small_levels_that_differ_by_chance_are_not_tests(pattern):
    rng = np.random.default_rng(9)
    frame = pd.DataFrame(
        {"id": np.arange(1500) // 4, "ill": rng.integers(2, size=1500), "score": rng.normal(size=1500)}
    )
    frame["seen"] = [pattern.format(number) for number in rng.integers(1901, 2020, 1500)]
    assert cutline.load(frame, "ill", "score").counts.total == 1500


def test_a_validation_file_with_stacked_tests_gets_a_subset_of_its_own():
    wide, _ = stacked()
    study = cutline.load(wide[["ill"]].assign(value=wide.CRP), "ill", "value").with_cohort(cutline.read(stacked(2)[1]))
    with pytest.raises(Question) as asked:
        validation_cases(study)
    study = answered(study, asked.value.answers[0].settings, "value", in_second=True)
    assert sorted(validation_cases(study).counts.scores) == sorted(set(stacked(2)[0].CRP))
    assert study.counts.total == 80


@pytest.mark.parametrize(
    ("sizes", "codes"),
    [
        ({1: 20, 2: 30, 3: 30, 4: 20, 5: 9, 9: 4}, [9]),
        ({1: 20, 2: 30, 3: 30, 4: 20, 5: 9, 8: 2, 9: 1}, [8, 9]),
        ({0: 50, 1: 30, 9: 3}, [9]),
        ({0: 50, 1: 30, 2: 9, 3: 4, 4: 1, 9: 1}, []),
        (dict.fromkeys(range(1, 10), 5), []),
        (dict.fromkeys(range(10, 4000, 25), 1) | {999: 8}, [999]),
        (dict.fromkeys(range(10, 4000, 25), 1) | {999: 2}, []),
        (dict.fromkeys(range(-200, 200, 7), 2) | {-99: 12}, [-99]),
        ({92: 2, 93: 2, 94: 4, 95: 6, 96: 12, 97: 20, 98: 30, 99: 45, 100: 25}, []),
    ],
)
@pytest.mark.parametrize("lower_is_event", [False, True])
def test_codes_among_the_scores(sizes, codes, lower_is_event):
    counts = m.Counts.of(np.arange(len(sizes)) % 2, list(sizes), list(sizes.values()), lower_is_event)
    assert likely_missing_codes(counts) == codes


def test_a_code_in_the_follow_up_time(run, tmp_path):
    patients = followed()
    frame = patients.assign(days=patients.days.mask(patients.id < 15, 999))
    missing, real = question(frame, **YEAR).answers
    for settings in (missing.settings, {"missing": "days=999"}):
        assert risk(cutline.load(frame, "died", "score", **YEAR, **settings)) == approx(kaplan_meier(patients[15:]))
    assert risk(cutline.load(frame, "died", "score", **YEAR, **real.settings)) == approx(kaplan_meier(frame))

    frame.to_csv(path := tmp_path / "coded.csv", index=False)
    (tmp_path / "saved.json").write_bytes(saved.dump(cutline.load(patients, "died", "score", **YEAR).analysis))
    result = run("evaluate", path, "--analysis", tmp_path / "saved.json", "--missing", "days=999", "--json")
    assert result["cases"]["used"] == 285


def test_a_scores_missing_code_is_asked_about_where_a_time_has_it():
    frame = followed()
    frame.loc[0, "days"] = 999
    assert cutline.load(frame, "died", "score", **YEAR).cases.used.all()
    missing, real = question(frame, missing=999, **YEAR).answers
    assert cutline.load(frame, "died", "score", missing=999, **YEAR, **missing.settings).cases.used.sum() == 299
    assert cutline.load(frame, "died", "score", missing=999, **YEAR, **real.settings).cases.used.all()


@pytest.mark.parametrize(("missing", "is_said"), [((), True), ("9999", False), ("score=9999", False)])
def test_a_code_is_called_real_only_while_it_is_a_score(missing, is_said):
    frame = followed()[["died", "score"]]
    frame.loc[:3, "score"] = 9999
    study = cutline.load(frame, "died", "score", real="9999", missing=missing)
    notes = [block.text for block in accounting(study).blocks if isinstance(block, Note)]
    assert ("Taken as real scores: 9999." in notes) == is_said
    assert study.counts.total == (300 if is_said else 296)


@pytest.mark.parametrize(
    ("column", "pattern", "rows"),
    [("MouseID", "{}_{}", 15), ("id", "P-{}-v{}", 2), ("name", "phon_S{}_{}", 6), ("patient_id", "{}.{}", 3)],
)
def test_identifiers_with_one_stem_may_be_one_patient(column, pattern, rows):
    rng = np.random.default_rng(6)
    patient = np.repeat(np.arange(300, 330), rows)
    frame = pd.DataFrame(
        {"ill": patient % 2, "score": rng.normal(size=330)[patient] + rng.normal(0, 0.1, len(patient))}
    )
    labelled = frame.assign(**{column: [pattern.format(who, place % rows + 1) for place, who in enumerate(patient)]})
    yes, no = question(labelled, "ill").answers
    study = cutline.load(labelled, "ill", "score", **yes.settings)
    assert m.auc(study.counts) == m.auc(cutline.load(frame.assign(id=patient), "ill", "score").counts)
    assert saved.load(saved.dump(study.analysis)) == study.analysis
    held_out = validation_cases(study.with_random_split(0.4)).used
    assert set(np.bincount(patient, held_out)) == {0, rows}
    assert cutline.load(labelled, "ill", "score", **no.settings).counts.patients == len(patient)


@pytest.mark.parametrize("pattern", ["P-{number}", "{site}-{within}", "2021_{number}", "S{number}a"])
def test_a_site_or_a_year_in_an_identifier_is_no_patient(pattern):
    names = [pattern.format(number=number, site=number % 6, within=number // 6) for number in range(300)]
    assert cutline.load(followed().drop(columns="days").assign(id=names), "died", "score").counts.is_plain


def sheet(*names):
    rng = np.random.default_rng(8)
    numbers = {"No": range(1, 61), "#": range(1, 61), "Lfd": rng.permutation(60), "PSA": rng.integers(2, 30, 60)}
    return cutline.read(pd.DataFrame({name: numbers.get(name, rng.choice(["Yes", "No"], 60)) for name in names}))


@pytest.mark.parametrize("number", ["No", "#", "Lfd"])
@pytest.mark.parametrize("other", ["Smoker", "Diabetes", "Smoking status", "Test result"])
def test_the_guess_passes_over_running_numbers_and_traits(number, other):
    cases = guessed(sheet(number, other, "PSA", "Biopsy result"), Layout()).cases
    assert (cases.selection.outcome.column, cases.score.column) == ("Biopsy result", "PSA")


@pytest.mark.parametrize("outcomes", [("Died", "Relapse"), ("Diabetes", "Stroke")])
def test_two_possible_outcomes_are_asked_about(outcomes):
    study = guessed(sheet("Smoker", *outcomes, "PSA"), Layout())
    with pytest.raises(Question, match="could be the outcome") as asked:
        study.cases_of("PSA")
    chosen = [answered(study, answer.settings, "PSA").cases.selection.outcome.column for answer in asked.value.answers]
    assert tuple(chosen) == outcomes
