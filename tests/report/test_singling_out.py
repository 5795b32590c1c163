"""No report shows a value that singles out patients, whatever its column is called. All patients are synthetic."""

import io
import re
import zipfile

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline.document.blocks import Grid, Note
from cutline.live.assets import plotly_bundle
from cutline.report import report_contents
from cutline.report.section_text import public_text

NUMBERS = [4_821_937 + 7_919 * patient for patient in range(40)]


def visits(labels, rows=4, one_outcome=False, **traits):
    """Several rows for each label under "Ref", a name that gives nothing away."""
    rng = np.random.default_rng(1)
    patient = np.repeat(np.arange(len(labels)), rows)
    poor = patient % 2 == 0 if one_outcome else rng.random(len(patient)) < 0.5
    columns = {"Ref": np.array(labels)[patient], "outcome": np.where(poor, "Poor", "Good")}
    columns["marker"] = rng.normal(poor).round(2)
    columns |= {name: np.array(values)[patient] for name, values in traits.items()}
    return pd.DataFrame(columns).sample(frac=1, random_state=1)


def study_of(frame, score="marker", **options):
    return cutline.load(frame, "outcome", score, event="Poor", **{"identifier": ""} | options)


def everything(study):
    """The text of each form of the report, without Plotly, the typeface or the long decimals of coordinates."""
    page = cutline.report_html(study)
    texts = [page.replace(plotly_bundle().read_text("utf-8"), ""), study._repr_html_()]
    for write in (cutline.report_docx, cutline.report_xlsx):
        with zipfile.ZipFile(io.BytesIO(write(study, live=write is cutline.report_xlsx))) as package:
            texts += [package.read(name).decode() for name in package.namelist() if name.endswith(".xml")]
    return re.sub(r"base64,[\w+/=]+|\d\.\d+", "", " ".join(texts))


def said(study):
    """The words and tables that every form is written from."""
    texts = report_contents.omissions(study)
    for section in report_contents.meeting_sections(report_contents.as_reported(study)):
        for part in section.parts:
            if isinstance(part, Note):
                texts.append("".join(map(public_text, part.parts)))
            elif isinstance(part, Grid):
                texts += [public_text(cell) for row in part.rows for cell in row.cells]
    return "\n".join(texts)


def shown(labels, text):
    return [label for label in labels if re.search(rf"(?<![\w.]){label}\b", text)]


def test_no_form_of_the_report_names_a_patient_or_a_subgroup_of_one():
    frame = visits(NUMBERS, ward=["Zebedee", *["North", "South", "East"] * 13])
    formula = f'marker + (Ref == {NUMBERS[3]}) - (Ref == "{NUMBERS[4]}") + (ward == "Zebedee") + (ward == "North")'
    study = study_of(frame, "f", formula={"f": formula}, group="ward", where=[f"Ref<={NUMBERS[-2]}"])
    text = everything(study)
    assert not shown([*NUMBERS, "Zebedee"], text)
    assert "1 subgroup by “ward” is left out, for having under 5 patients" in text
    assert (
        'f = marker + (Ref == (withheld)) - (Ref == "(withheld)") + (ward == "(withheld)") + (ward == "North")'
        in said(study)
    )
    assert report_contents.as_reported(study).matrix == study.matrix
    drawn = cutline.figures(study.changed(parts=("subgroups",)), "svg")
    assert b"North" in b"".join(drawn.values()) and b"Zebedee" not in b"".join(drawn.values())
    assert "Zebedee" in cutline.evaluate(study)["groups"]


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        (NUMBERS, {}),
        ([f"K{letter}{number}" for letter in "ABCD" for number in range(10)], {}),
        (NUMBERS, {"rows": 16}),
        ([f"RX{number}" for number in NUMBERS], {"rows": 16}),
        (list(range(1001, 1041)), {"rows": 16, "one_outcome": True}),
        ([f"K{number}" for number in range(12)], {"rows": 16, "sex": list("MF") * 6}),
        ([f"K{number}" for number in range(40)], {"rows": np.arange(40) % 9 + 2, "Age": np.arange(40) % 23 + 50}),
    ],
)
def test_an_identifier_under_any_name_is_not_listed(labels, options):
    frame = visits(labels, **options)
    for settings in ({"group": "Ref", "group_by": "values"}, {"validate_where": {"Ref": labels[:6]}}):
        study = study_of(frame, **settings)
        text = said(study.validated() if study.can_validate else study)
        assert not shown(labels, text)
        assert "could identify patients" in text or "values withheld" in text


@pytest.mark.parametrize("labels", [NUMBERS, list(range(1001, 1041)), [int(1.3**n) + 1003 for n in range(8, 48)]])
def test_no_quartile_has_a_record_number_for_its_edge(labels):
    study = study_of(visits(labels), group="Ref", group_by="quartiles")
    assert not shown(labels, said(study))
    with pytest.raises(cutline.InputError, match="could identify"):
        cutline.report_html(study.with_groups("Ref", by="quartiles"))


def test_record_numbers_are_refused_as_a_score_or_an_outcome():
    frame = visits(NUMBERS)
    classes = {"event": NUMBERS[:6], "non_event": NUMBERS[6:12], "identifier": ""}
    for study in (
        study_of(frame, "Ref"),
        study_of(frame, "f", formula={"f": "Ref + 0"}),
        cutline.load(visits(NUMBERS[:12]), "Ref", "marker", **classes),
    ):
        with pytest.raises(cutline.InputError, match="could identify"):
            cutline.report_html(study)


def test_a_subgroup_is_counted_in_patients_and_not_in_rows():
    study = study_of(visits(NUMBERS, rows=8, ward=["Zebedee"] * 2 + ["North", "South"] * 19), identifier="Ref")
    assert shown(["Zebedee", "North"], said(study.changed(group="ward"))) == ["North"]
    with pytest.raises(cutline.InputError, match="under 5 patients"):
        cutline.report_html(study.with_groups("ward"))


def pathway(frame, group, second_test):
    """A band for each group, and a second test for those in it."""
    bands = dict.fromkeys(frame[group], m.Thresholds(0, 1))
    rule = m.Then(m.ByGroup.of(group, bands), m.SecondTest(second_test), m.Thresholds.cutoff(5))
    return study_of(frame, identifier="Ref").with_rule(rule)


@pytest.mark.parametrize("only_pinned", [False, True])
@pytest.mark.parametrize(
    ("group", "second_test", "refusal"),
    [
        ("ward", "ct", "group of “ward” with under 5"),
        ("sex", "code", "“code” could"),
        ("sex", "phone", "“phone” could"),
    ],
)
def test_a_rule_with_groups_and_a_second_test_is_guarded_in_both_columns(group, second_test, refusal, only_pinned):
    wards = ["Zebedee"] * 2 + ["North", "South"] * 19
    frame = visits(NUMBERS, ward=wards, sex=["F", "M"] * 20, ct=range(40), code=NUMBERS, phone=range(40))
    assert "positive if ct ≥ 5" in said(pathway(frame, "sex", "ct"))
    study = pathway(frame, group, second_test)
    if only_pinned:
        study = study.pinned("Pathway").with_rule(m.Thresholds.cutoff(0.5))
    with pytest.raises(cutline.InputError, match=refusal):
        cutline.report_html(study)


def test_the_groups_of_another_compared_scores_rule_are_not_named():
    wards = ["Zebedee"] * 2 + ["North", "South"] * 19
    study = study_of(visits(NUMBERS, ward=wards, ct=range(40)), ["marker", "ct"], identifier="Ref")
    by_ward = m.ByGroup.of("ward", dict.fromkeys(wards, m.Thresholds.cutoff(5)))
    text = said(study.with_rule(0.3).with_rule(by_ward, "ct"))
    assert "ct ≥ 5" in text and "Zebedee" not in text


def test_a_year_of_birth_that_one_patient_has_is_not_named():
    born = ["1921-05-01"] + [f"{1960 + number % 4}-05-01" for number in range(80)]
    text = said(study_of(visits(range(81), rows=1, born=born), group="born", group_by="year"))
    assert shown([1921, 1960, 1963], text) == [1960, 1963]


def test_a_model_does_not_name_a_rare_category():
    frame = visits(range(80), rows=1, ward=["Aardvark", "Zebedee"] + ["North", "South"] * 39)
    text = said(study_of(frame).with_combination(["marker", "ward"]))
    assert shown(["Aardvark", "Zebedee", "North"], text) == ["North"]


def test_a_stranded_pin_does_not_list_its_columns_values():
    frame = visits(NUMBERS)
    pinned = study_of(frame, where={"Ref": NUMBERS[:20]}).pinned("Early")
    corrected = study_of(frame[frame.Ref != NUMBERS[0]]).changed(pins=pinned.analysis.pins)
    text = said(corrected)
    assert "has no results on these data" in text and not shown(NUMBERS, text)


def test_ordinary_groups_and_amounts_are_still_shown():
    rng = np.random.default_rng(2)
    sites = [f"Site {number}" for number in range(1, 31)]
    frame = visits(range(600), rows=1, site=sites * 20, sex=rng.choice(["M", "F"], 600), age=rng.integers(18, 95, 600))
    frame["platelets"] = 1000 * rng.integers(150, 450, 600)
    frame["grams"] = rng.normal(3300, 500, 600).round()
    assert shown(sites, said(study_of(frame, group="site"))) == sites
    assert "age ≥ 61" in said(study_of(frame, "platelets", where=["age>=61"]))
    for column, by in (("age", "quartiles"), ("marker", "tertiles"), ("grams", "")):
        assert not report_contents.omissions(study_of(frame[:100], "platelets", group=column, group_by=by))
    formula = "age * 150 / (platelets * sqrt(grams)) + 2.5 * (age > 90) + (marker == 0)"
    assert formula in said(study_of(frame, "f", formula={"f": formula}))
