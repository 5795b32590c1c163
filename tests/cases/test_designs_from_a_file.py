"""Follow-up, repeated patients and weights, from a file to the numbers."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import cutline
from cutline import InputError
from cutline import metrics as m
from cutline.analyses.check import follow_up
from cutline.cases.patients import read_patients
from cutline.cells.questions import Question
from cutline.files.file_formats import DataFile
from cutline.report.paper.methods_text import methods_section
from cutline.study import saved

MEANINGS = {"event": "died", "competing": "transplant"}
FOLLOWED = MEANINGS | {"time": "days", "horizon": 365}
OPTIONS = ["--outcome", "status", "--score", "risk", "--event", "died"]


@pytest.fixture(scope="module")
def visits():
    """Synthetic: 300 rows of about 120 patients."""
    rng = np.random.default_rng(5)
    patient = rng.integers(130, size=300)
    frailty = rng.normal(size=130)[patient]
    ends = rng.exponential([500 * np.exp(-frailty), np.full(300, 2000), np.full(300, 900)])
    return pd.DataFrame(
        {
            "patient_id": patient,
            "status": np.array(["died", "transplant", "censored"])[ends.argmin(axis=0)],
            "days": np.ceil(ends.min(axis=0)),
            "risk": (1 / (1 + np.exp(-frailty - rng.normal(0, 0.5, 300)))).round(3),
            "other": (frailty + rng.normal(size=300)).round(2),
            "w": rng.uniform(1, 4, 300).round(2),
            "set": rng.choice(["train", "test"], 300, p=[0.4, 0.6]),
        }
    )


def load(frame, **options):
    return cutline.load(frame, "status", options.pop("score", "risk"), **FOLLOWED | options)


def direct(frame):
    sample = m.Sample.of(
        frame.status == "died",
        weights=frame.w,
        patients=frame.patient_id,
        time=frame.days,
        horizon=365,
        competing=frame.status == "transplant",
    )
    return m.Counts.in_sample(sample, frame.risk)


def test_the_three_combine_through_every_result_and_a_saved_analysis(visits, run, tmp_path):
    visits.to_csv(path := tmp_path / "visits.csv", index=False)
    design = ["--time", "days", "--horizon", 365, "--competing", "transplant", "--weight", "w", "--probability"]
    more = ["--choose", "sensitivity=0.8,specificity=0.8", "--group", "set", "--resamples", 20, "--prevalence", 0.2]
    asked = ["--intervals", "--stability", "--sweep", "--further", "--json"]
    found = run("evaluate", path, *OPTIONS, *design, *more, *asked, "--save", tmp_path / "saved.json")
    died = int(((visits.status == "died") & (visits.days <= 365)).sum())
    assert [found["cases"][key] for key in ("used", "events", "patients")] == [300, died, visits.patient_id.nunique()]
    assert found["curve"]["auc"]["low"] == approx(m.auc(direct(visits)).low)
    assert found["follow_up"]["risk"]["value"] == approx(found["cases"]["prevalence"])
    assert run("evaluate", path, "--analysis", tmp_path / "saved.json", *asked) == found
    sooner = run("evaluate", path, "--analysis", tmp_path / "saved.json", "--horizon", 90, "--json")
    assert sooner["follow_up"]["events"] == ((visits.status == "died") & (visits.days <= 90)).sum()
    study = load(visits, weight="w", group="set")
    assert m.auc(study.groups()["test"]).low == approx(m.auc(direct(visits[visits.set == "test"])).low)
    assert saved.load(saved.dump(study.analysis)) == study.analysis
    written = " ".join(paragraph.text for paragraph in methods_section(study).blocks)
    assert not [words for words in ("within 365 days", "patients", "strata", "competing") if words not in written]
    assert "within 365 days" in cutline.report_html(study)
    assert sum(course.fates.cases for course in follow_up.courses_by_zone(study).values()) == 300
    assert len(follow_up.by_horizon(study)) > 5


def test_follow_up_is_asked_about_and_then_its_horizon(visits):
    given = {"event": "died", "non_event": ["censored", "transplant"]}
    with pytest.raises(Question, match="censored") as asked:
        cutline.load(visits, "status", "risk", **given)
    yes, no = (answer.settings for answer in asked.value.answers)
    assert cutline.load(visits, "status", "risk", **given, **no).counts.events == (visits.status == "died").sum()
    with pytest.raises(Question, match="By when") as asked:
        cutline.load(visits, "status", "risk", **given, **yes)
    for answer in asked.value.answers:
        assert cutline.load(visits, "status", "risk", **given, **yes, **answer.settings).counts.has_both_classes


@pytest.mark.parametrize(
    ("outcome", "column", "values", "asks"),
    [
        ("died", "days", [5, 80, 30, 90], True),
        ("y", "Follow-up (months)", [5, 80, 30, 90], True),
        ("y", "futime", ["5", "80", "30", "not known"], True),
        ("died", "days", [5, 80, 90, 90], False),
        ("y", "time", [5, 80, 30, 90], False),
        ("died", "age_years", [5, 80, 30, 90], False),
        ("died", "icu_days", [5, 80, 30, 90], False),
    ],
)
def test_only_real_evidence_raises_the_question(outcome, column, values, asks):
    frame = pd.DataFrame({outcome: [1, 1, 0, 0], column: values, "score": [4, 2, 3, 1]})
    if asks:
        with pytest.raises(Question, match="follow-up"):
            cutline.load(frame, outcome, "score")
    else:
        assert cutline.load(frame, outcome, "score").counts.is_plain


def test_dates_give_days_and_bad_times_are_left_out_by_row(visits):
    start = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(300), "D")
    end = start + pd.to_timedelta(visits.days.where(visits.index != 7, -3).where(visits.index != 9), "D")
    dated = visits.drop(columns="days").assign(entry=start.strftime("%d/%m/%Y"), last_seen=end.dt.strftime("%Y-%m-%d"))
    with pytest.raises(Question, match="follow-up") as asked:
        cutline.load(dated, "status", "risk", event="died", non_event=["censored", "transplant"])
    study = load(dated, time=None, **asked.value.answers[0].settings)
    assert vars(m.auc(study.counts)) == pytest.approx(vars(m.auc(load(visits.drop([7, 9])).counts)))
    assert {why: list(rows) for why, rows in study.cases.left_out.items()} == {
        "follow-up time is missing": [9],
        "follow-up time is negative": [7],
    }
    with pytest.raises(Question, match="day first"):
        load(dated.assign(entry="01/02/2019"), time=None, start="entry", end="last_seen")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"horizon": 1e5}, "longest that works"),
        ({"horizon": 0.01}, "Nobody had the event"),
        ({"horizon": float("nan")}, "above 0"),
        ({"time": None}, "needs the follow-up time"),
        ({"time": "risk"}, "both the score and the time"),
        ({"competing": "transplnat"}, "no value"),
        ({"competing": "died"}, "two meanings"),
        ({"weight": "other"}, "row"),
        ({"identifier": "", "per_patient": "first"}, "name the column"),
    ],
)
def test_settings_that_cannot_work_are_refused(visits, options, words):
    with pytest.raises(InputError, match=words):
        load(visits, **options)


def test_one_row_a_patient(visits):
    groups = visits.groupby("patient_id")
    for which, rows in {
        "first": groups.head(1),
        "last": groups.tail(1),
        "highest": visits.loc[groups.risk.idxmax()],
    }.items():
        study = load(visits, per_patient=which)
        assert list(np.flatnonzero(study.cases.used)) == sorted(rows.index)
        assert study.counts.patients == study.counts.rows


def test_each_compared_score_keeps_its_own_highest(visits):
    frame = visits[["patient_id", "risk", "other"]].assign(y=visits.patient_id % 2)
    study = cutline.load(frame, "y", ["risk", "other"], per_patient="highest")
    highest = frame.groupby("patient_id").max()
    assert [m.auc(counts) for counts in study.paired()[1].counts] == [
        m.auc(m.Counts.of(highest.y, highest[score])) for score in ("risk", "other")
    ]
    with pytest.raises(InputError, match="different rows"):
        load(visits, score=["risk", "other"], per_patient="highest").paired()


@pytest.mark.parametrize(("column", "patients"), [("id", 6), ("site_id", 60), ("study", 60), ("reader_id", 60)])
def test_a_few_sites_are_not_patients(column, patients):
    frame = pd.DataFrame({column: np.arange(60) // 10, "y": np.arange(60) % 2, "score": np.arange(60.0)})
    assert cutline.load(frame, "y", "score").counts.patients == patients


def test_no_patient_is_on_both_sides_of_a_split(visits):
    found = cutline.evaluate(load(visits, weight="w", validate_where={"set": "test"}).validated("sensitivity=0.2"))
    new = visits[~visits.patient_id.isin(visits.patient_id[visits.set == "train"])]
    assert found["validation"]["cases"]["used"] == len(new) < (visits.set == "test").sum()
    assert found["validation"]["curve"]["auc"]["low"] == approx(m.auc(direct(new)).low)


def test_folds_that_part_a_patient_are_cautioned(visits):
    torn = (visits.groupby("patient_id").set.nunique() > 1).sum()
    assert f"{torn} patients have rows in more" in " ".join(cutline.evaluate(load(visits, fold="set"))["cautions"])


def test_a_second_file_follows_the_design_as_it_changes(visits):
    first, second = visits[visits.patient_id < 60], visits[visits.patient_id >= 60]
    study = load(first, weight="w", horizon=100).with_cohort(cutline.read(second))
    study = study.with_selection(load(first, weight="w").analysis.selection).validated()
    assert cutline.evaluate(study)["validation"]["curve"]["auc"]["low"] == approx(m.auc(direct(second)).low)
    with pytest.raises(InputError, match="no column “days”"):
        study.with_cohort(cutline.read(second.drop(columns="days"))).validated()


def test_overruled_uneven_loss_and_a_subgroup_with_no_follow_up_are_cautioned(visits):
    early = (visits.risk > 0.5) & (visits.index % 3 > 0)
    frame = visits.assign(status=visits.status.mask(early, "censored"), days=visits.days.mask(early, 20), late=early)
    study = load(frame, group="late", loss="unrelated").with_rule(m.Thresholds.cutoff(0.5))
    said = " ".join(cutline.evaluate(study)["cautions"])
    assert "weighed as unrelated" in said and "1 subgroup has no figures" in said and len(study.groups()) == 1


@pytest.mark.parametrize(
    ("cells", "patients"),
    [
        ("8|9|10|NA|NA|11", None),
        ("10|9|8", None),
        ("1|2|2|3", [0, 1, 1, 2]),
        ("1|2|NA|1", [0, 1, 2, 0]),
        ("10|9|10", [0, 1, 0]),
        ("A1|B1|a1", [0, 1, 0]),
        ("7|7 |100", [0, 0, 1]),
    ],
)
def test_a_repeat_is_found_among_identifiers_that_nearly_ascend(cells, patients):
    text = "id,score\n" + "".join(f"{cell},0.5\n" for cell in cells.split("|"))
    found = read_patients(cutline.read(DataFile("a.csv", text.encode())), "id")
    assert (found if found is None else found.tolist()) == patients
