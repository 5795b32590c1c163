"""Synthetic patients, and a study for each kind of score and rule."""

import numpy as np
import pandas as pd

import cutline

GRADES = ["none", "trace", "Mild", "marked"]
ODD_NAME = 'tn"I"; DROP TABLE cases; -- */ {0} \'x'
ODD_GROUPS = ["O'Brien\"s -- */", "=1+1", "Épinal\nNord", "1", "a\\b"]


def patients(seed=1, rows=240):
    rng = np.random.default_rng(seed)
    ill = rng.random(rows) < 0.4

    def with_some(values, *cells):
        values = np.array(values, object)
        places = rng.permutation(rows)[: 6 * len(cells)]
        values[places] = np.tile(np.array(cells, object), 6)
        return values

    trop = rng.lognormal(2 + ill, 0.7).round(0)
    risk = (1 / (1 + np.exp(1 - rng.normal(1.5 * ill)))).round(2)
    frame = pd.DataFrame(
        {
            "ill": ill.astype(int),
            "trop": with_some(trop, np.nan, 999).astype(float),
            "assay": with_some([f"{value:g}" for value in trop], "<5", ">40", "≤3", "ND", "haemolysed", "NA", None),
            "comma": with_some([f"{value / 4:.2f}".replace(".", ",") for value in trop], "<0,5", "> ULOQ"),
            "egfr": with_some(rng.normal(80 - 20 * ill, 15).round(), np.nan).astype(float),
            "whole": rng.integers(-2, 4, rows) + ill,
            "age": rng.integers(30, 90, rows),
            "long": rng.normal(ill),
            "risk": with_some(risk, 0, 1).astype(float),
            "percent": [f"{100 * value:.0f}%" for value in risk],
            "grade": with_some(np.array(GRADES)[rng.integers(0, 3, rows) + ill], None, " MILD "),
            "sex": with_some(rng.choice(["Female", "Male"], rows), None, "female ", "Other", "n/a"),
            "smokes": rng.random(rows) < 0.3 + 0.3 * ill,
            "ward": with_some(rng.integers(1, 4, rows), np.nan).astype(float),
            "seen": (np.datetime64("2024-01-01") + rng.integers(0, 60, rows)).astype(str),
            "site": rng.choice(ODD_GROUPS, rows),
        }
    )
    frame[ODD_NAME] = trop
    return frame


def load(frame, score, **settings):
    return cutline.load(frame, "ill", score, **settings)


def trop(frame):
    return load(frame, "trop", missing="999")


def formula(frame, text):
    return load(frame, "age").with_formula("made", text)


def model(frame):
    study = load(frame, "assay", lowest="ND").with_formula("ratio", "egfr / age")
    return study.with_combination(["assay", "ratio", "sex", "smokes", "whole"], logs=["assay"])


BY_SEX = {"Female": (5, 16), "Male": (6, 20)}
STUDIES = {
    "cutoff": lambda frame: trop(frame).with_rule(12),
    "long edges": lambda frame: load(frame, "long").with_rule(sorted(frame["long"][:2])),
    "lower band": lambda frame: load(frame, "egfr", lower_is_event="egfr").with_rule(cutline.Rule(60, 75, True, True)),
    "limits": lambda frame: load(frame, "assay", lowest="ND").with_rule(cutline.Rule(5, 40, True, True)),
    "limits in a formula": lambda frame: (
        load(frame, "assay", lowest="ND").with_formula("beyond", "(assay < 5) + 2 * (assay > 40)").with_rule((0, 2))
    ),
    "decimal comma": lambda frame: load(frame, "comma").with_rule(cutline.Rule.tiers([0.5, 2.25, 4])),
    "percent": lambda frame: load(frame, "percent", probability=True).with_rule((20, 50)),
    "ordered words": lambda frame: load(frame, "grade", order=GRADES).with_rule((2, 4)),
    "groups": lambda frame: trop(frame).with_groups("sex", BY_SEX),
    "numbered groups": lambda frame: trop(frame).with_groups("ward", {"1": 8, "3": 12}),
    "bands of age": lambda frame: trop(frame).with_groups("age", {"under 50": 9, "50 and over": 14}, by="50"),
    "periods": lambda frame: trop(frame).with_groups(
        "seen", {"before 2024-02-01": 9, "from 2024-02-01": 14}, by="2024-02-01"
    ),
    "second test": lambda frame: (
        trop(frame).with_groups("sex", BY_SEX).with_second_test("egfr", 70, lower_is_event=True)
    ),
    "either": lambda frame: (
        load(frame, "grade", order=GRADES).on_score("age").with_rule(80).with_second_test("grade", 3, "either")
    ),
    "formula as second test": lambda frame: (
        formula(frame, "egfr / age").on_score("risk").with_rule(0.4).with_second_test("made", 1.2)
    ),
    "ratio": lambda frame: formula(frame, "(0.1 * whole) / (age - 60) * 3").with_rule((0, 0.1)),
    "points": lambda frame: formula(
        frame, '(age >= 65) + (60 > egfr) / 2 + (sex == "Female") + (smokes == "True") + (whole * 0.1 == 0.3)'
    ).with_rule((1, 2.5)),
    "functions": lambda frame: formula(
        frame, "ln(whole) + sqrt(long) - -log2(age) * min(risk, 0.5, long) ^ 0.5 + max(egfr, 70) ^ -1 + (long < risk)"
    ),
    "model": lambda frame: model(frame).with_rule(cutline.Rule.tiers([0.1, 0.3, 0.6])),
    "recalibration": lambda frame: load(frame, "percent", probability=True).with_recalibration().with_rule(0.35),
    "recalibrated model": lambda frame: model(frame).with_recalibration().with_rule((0.2, 0.6)),
    "odd names": lambda frame: (
        load(frame, ODD_NAME)
        .with_groups("site", {name: 8 + place for place, name in enumerate(ODD_GROUPS)})
        .pinned("=cmd|' /C calc'!A0")
        .changed(decision="=cmd|' /C calc'!A0")
        .with_reason("one\nDROP TABLE cases;\r*/ two\u2028SELECT 1;")
    ),
    "odd tiers": lambda frame: trop(frame).with_rule(
        cutline.Rule.tiers([8, 12, 15], ["=SORT(A1)", 'it\'s "so"', "<r>&</r>", "-- */"])
    ),
}


def own_calls(study, frame):
    """The calls that Cutline gives a frame's rows as a second file, in which a fitted score is the final model's."""
    cases = study.with_cohort(frame).validation_cases()
    return study.rule.named_calls(cases.readings).tolist()
