"""What the files say and keep back, and the ways to ask for them."""

import io
import json
import re
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import cutline
from cutline.handover.rule_export import portable_rule, rule_file
from cutline.study import saved

from .databases import DATABASES, in_sqlite
from .made_up_studies import STUDIES, formula, load, patients, trop

FRAME = patients(1)


def texts_of(study):
    """The text of each of the three files, with the SQL's comments unwrapped."""
    with zipfile.ZipFile(io.BytesIO(rule_file(study, "rule.xlsx"))) as book:
        sheet = "".join(book.read(name).decode() for name in book.namelist())
    return rule_file(study, "rule.sql").decode().replace("\n-- ", " "), sheet, rule_file(study, "rule.json").decode()


def test_each_file_has_the_decision_and_not_the_rule_in_hand():
    study = trop(FRAME).with_rule(12).prespecified().pinned("Agreed").changed(decision="Agreed").with_rule(30)
    for text in texts_of(study.with_reason("Fewest misses")):
        assert all(words in text for words in ("Positive if trop ≥ 12.", "Pre-specified.", "Agreed", "Fewest misses"))


def test_the_tests_lie_on_and_beside_every_edge():
    tests = portable_rule(STUDIES["second test"](FRAME)).tests
    male = [(case.cells["trop"], case.call) for case in tests if case.about.startswith("Male")]
    assert male == [
        (5.9, "negative"),
        (6, "negative"),
        (6.1, "equivocal"),
        (19.9, "equivocal"),
        (20, "positive"),
        (20.1, "positive"),
    ]
    second = [(case.cells["egfr"], case.call) for case in tests if case.about.startswith("second test")]
    assert second == [(69.9, "positive"), (70, "positive"), (70.1, "negative")]


def test_a_models_tests_lie_close_to_its_edges():
    rule = portable_rule(STUDIES["model"](FRAME))
    risks = rule.scores(pd.DataFrame([case.cells for case in rule.tests[:6]]))
    assert risks == pytest.approx([0.1, 0.1, 0.3, 0.3, 0.6, 0.6], rel=1e-3)
    assert [case.call for case in rule.tests[:2]] == ["low", "intermediate"]


def test_no_file_names_a_patient():
    frame = FRAME.assign(mrn=[f"MRN{number:05}" for number in range(len(FRAME))])
    frame.loc[0, "sex"] = "Rarity"
    left_out = {"mrn": frame["mrn"][:200].tolist()}
    study = load(frame, "age", where=left_out).with_formula("made", 'age + (sex == "Male")')
    for text in texts_of(study):
        assert "values withheld" in text and "MRN0" not in text and "Rarity" not in text


@pytest.mark.parametrize(
    "make_study",
    [
        lambda frame: trop(frame).with_groups("sex", {"Male": 9, "Rarity": 12}),
        lambda frame: formula(frame, 'age + (sex == "Rarity")'),
        lambda frame: load(frame, "age").with_combination(["age", "sex"]),
        lambda frame: formula(frame, 'age + (sex == "Rarity")').on_score("risk").with_second_test("made", 50),
    ],
)
def test_a_rule_that_names_a_few_patients_is_refused(make_study):
    frame = FRAME.copy()
    frame.loc[:1, "sex"] = "Rarity"
    with pytest.raises(cutline.InputError, match="could identify"):
        rule_file(make_study(frame), "rule.sql")


def test_a_users_words_cannot_leave_a_comment():
    query = rule_file(STUDIES["odd names"](FRAME), "rule.sql").decode()
    heading = query[: query.index("\nWITH\n")]
    assert "DROP TABLE" in heading and all(line.startswith("--") for line in heading.splitlines())


def test_an_alert_calls_each_score_and_states_its_snooze():
    study = cutline.example("alert")
    column = study.score.column
    study = study.with_selection(replace(study.analysis.selection, snooze=8))
    scores = study.rule.low * np.array([0.5, 1, 2])
    calls = in_sqlite(rule_file(study, "rule.sql").decode(), pd.DataFrame({column: scores}))
    assert [row["cutline_call"] for row in calls] == ["negative", "positive", "positive"]
    assert all("more than 8 hours have passed" in text for text in texts_of(study))


def test_a_labelled_column_is_read_by_its_codes_and_its_labels(tmp_path):
    coded = FRAME[["ill", "age"]].assign(sex=np.tile([1.0, 2.0], len(FRAME) // 2))
    pyreadstat.write_sav(coded, tmp_path / "coded.sav", variable_value_labels={"sex": {1: "Woman", 2: "Man"}})
    study = load(tmp_path / "coded.sav", "age").with_groups("sex", {"Woman": 50, "Man": 70})
    for sexes in ([1, 2], [1.0, 2.0], ["woman", "MAN"]):
        frame = pd.DataFrame({"age": [60, 60], "sex": sexes})
        assert portable_rule(study).apply(frame).tolist() == ["positive", "negative"]
        for run in DATABASES:
            rows = run(rule_file(study, "rule.sql").decode(), frame)
            assert [row["cutline_call"] for row in rows] == ["positive", "negative"]


def test_numbers_with_units_are_cautioned_against_and_the_json_reads_them():
    frame = FRAME.assign(level=[f"{age} ng/L" for age in FRAME["age"]])
    rule = portable_rule(load(frame, "level").with_rule(60))
    assert "“level”" in rule.words["Caution"] and "Caution" not in portable_rule(STUDIES["limits"](FRAME)).words
    assert rule.apply({"level": ["59 ng/L", "60 ng/L"]}).tolist() == ["negative", "positive"]


def test_json_that_was_edited_or_is_no_rule_is_refused():
    study = STUDIES["groups"](FRAME)
    file = json.loads(rule_file(study, "rule.json"))
    others = [b"", b"[1]", saved.dump(study.analysis), json.dumps(file | {"group": None}).encode()]
    for data in [*others, json.dumps(file | {"version": 2}).encode(), json.dumps(file | {"tests": []}).encode()]:
        with pytest.raises(cutline.InputError, match="not a rule"):
            cutline.load_rule(data)
    with pytest.raises(cutline.InputError, match="fails its own test"):
        cutline.load_rule(json.dumps(file | {"lower_is_event": True}).encode())


def test_the_command_writes_each_file_or_none(run, cohort, cohort_file, tmp_path):
    study = [cohort_file, "--outcome", "outcome", "--event", "Poor", "--score", "marker", "--band", 1, 2]
    files = [tmp_path / f"rule.{ending}" for ending in ("sql", "xlsx", "json")]
    exports = [word for file in files for word in ("--export-rule", file)]
    assert ".sql, .xlsx or .json" in run("evaluate", *study, *exports, "--export-rule", "rule.csv", refused=True)
    assert not any(file.exists() for file in files)

    printed = run("evaluate", *study, *exports, "--calls", tmp_path / "calls.csv")
    calls = pd.read_csv(tmp_path / "calls.csv")["cutline_call"].tolist()
    assert re.search("Written to.*rule.sql", printed, re.DOTALL) and zipfile.is_zipfile(files[1])
    assert [row["cutline_call"] for row in in_sqlite(files[0].read_text("utf-8"), cohort)] == calls
    assert cutline.load_rule(files[2]).apply(cohort).tolist() == calls

    run("report", *study, "--output", tmp_path / "report.html", "--export-rule", tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == files[2].read_bytes()
