"""A paper has what a journal allows, and its tables hold what pandas and the JSON give. All patients are synthetic."""

import io
import re
from functools import cache
from xml.etree import ElementTree

import docx
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import cutline
from cutline.document.blocks import Diagram, Grid
from cutline.report.paper.paper_contents import main_displays, paper
from cutline.report.report_contents import as_reported
from cutline.report.section_text import public_text
from cutline.study import saved
from tests.analyses import agreement_studies

LONG_NAME = "C-reactive protein in the first sample that was taken after arrival in the emergency department, central"


@cache
def cohort():
    rng = np.random.default_rng(3)
    size = 600
    age = rng.normal(62, 12, size).round()
    crp = rng.lognormal(2, 1, size).round(1)
    lactate = rng.lognormal(0.5, 0.4, size).round(1)
    died = rng.random(size) < 1 / (1 + np.exp(7 - 0.04 * age - 0.8 * np.log(crp) - 0.7 * lactate))
    return pd.DataFrame(
        {
            "patient_id": [f"Zq{number:04}" for number in range(size)],
            "outcome": np.where(died, "Died", "Survived"),
            "age": np.where(np.arange(size) % 50, age, np.nan),
            "sex": rng.choice(["Female", "Male"], size),
            "crp": crp,
            "lactate": lactate,
            "site": rng.choice(list("ABCD"), size),
            "year": rng.choice([2023, 2023, 2024], size),
        }
    )


def opened(score="crp", rows=None, **options):
    return cutline.load(cohort() if rows is None else rows, "outcome", score, event="Died", **options)


def model():
    study = opened(validate_where="year=2024", group="site")
    return study.with_combination(["age", "sex", "crp"], logs=["crp"], name="Risk").with_goal("youden").locked()


KINDS = {
    "one test": (opened, "STARD", ["flow", "patients", "accuracy", "counts", "score"]),
    "markers": (
        lambda: cutline.pick(opened(["crp", "lactate", "age"]), "crp"),
        "STARD",
        ["flow", "patients", "accuracy", "counts", "markers", "score"],
    ),
    "model": (
        model,
        "TRIPOD+AI",
        ["flow", "patients", "accuracy", "counts", "model", "score", "calibration", "subgroups"],
    ),
    "alert": (
        lambda: cutline.example("alert"),
        "TRIPOD+AI",
        ["flow", "patients", "accuracy", "counts", "snooze", "same_alerts", "score", "alerts", "subgroups"],
    ),
}


def written(study):
    return paper(as_reported(study), figures=True)


def table(study, key):
    """A main table's cells, by the names of its rows."""
    display = next(display for display in main_displays(as_reported(study)) if display.key == key)
    return {str(row.cells[0]).strip(): [str(cell) for cell in row.cells[1:]] for row in display.content.rows}


def printed(chapters):
    """All that a reader sees of some chapters, without the comments."""
    texts = []
    for chapter in chapters:
        texts += [chapter.heading, *chapter.paragraphs]
        for display in chapter.displays:
            texts += [display.title, display.legend]
            if isinstance(display.content, Grid):
                texts += [
                    *display.content.header,
                    *(public_text(cell) for row in display.content.rows for cell in row.cells),
                ]
    return "\n".join(texts)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_study_has_its_displays_and_its_checklist(kind):
    build, guideline, keys = KINDS[kind]
    whole = written(build())
    displays = [display for chapter in whole.main for display in chapter.displays]
    assert [display.key for display in displays] == keys
    text = " ".join(paragraph for chapter in whole.main for paragraph in chapter.paragraphs)
    for name, most in (("Table", 5), ("Figure", 4)):
        labels = [display.label for display in displays if display.kind == name]
        assert len(labels) <= most
        assert list(dict.fromkeys(re.findall(rf"{name} \d", text))) == labels  # each is cited, and in turn
        further = [one.label for chapter in whole.supplement for one in chapter.displays if one.kind == name]
        assert further == [f"{name} S{number}" for number in range(1, len(further) + 1)]
        assert set(re.findall(rf"{name} S\d+", text)) <= set(further)
    assert f"reference to {guideline}" in text
    assert any(chapter.heading.startswith(guideline) for chapter in whole.supplement)
    assert not re.search(r"Caution|drag|click|weak spot|does least well|\bthe same\n", printed(whole.chapters))


def test_the_table_of_patients_is_what_pandas_gives():
    rows = table(opened(describe=["age", "site"]), "patients")
    frame = cohort()
    for place, part in enumerate((frame, frame[frame.outcome == "Died"], frame[frame.outcome == "Survived"])):
        for column in ("age", "crp"):
            lower, median, upper = part[column].quantile([0.25, 0.5, 0.75])
            assert rows[column][place] == f"{median:.3g} ({lower:.3g} to {upper:.3g})"
        assert rows["Missing"][place] == str(part.age.isna().sum())
        assert rows["B"][place] == f"{(part.site == 'B').sum()} ({(part.site == 'B').mean():.1%})"
    assert "sex" not in rows and "sex" in table(opened(), "patients")


def test_a_table_of_counts_is_described_as_its_rows_are():
    frame = cohort()[["outcome", "sex", "lactate"]]
    tally = frame.value_counts().reset_index(name="n")
    assert table(opened("lactate", tally, count="n"), "patients") == table(opened("lactate", frame), "patients")


def test_the_table_of_patients_singles_nobody_out():
    frame = cohort().assign(
        surname=lambda rows: "Mrs " + rows.patient_id,
        record=np.arange(600) * 10 + 7_310_001,
        born=pd.Timestamp("1950-01-01") + pd.to_timedelta(np.arange(600) * 9, "D"),
        job=["Astronaut", "Astronaut", *["Farmer", "Farmer", "Clerk"] * 199, "Farmer"],
        hiv=["Yes", *["No"] * 599],
        rare_test=[987.6, 876.5, *np.linspace(1, 2, 13), *[np.nan] * 585],
    )
    study = opened(rows=frame, describe=["patient_id", "surname", "record", "born", "job", "hiv", "rare_test"])
    rows = table(study, "patients")
    assert [name for name in rows if name != "Missing"] == ["job", "Farmer", "Other", "rare_test", "crp"]
    assert rows["Other"][0].startswith("201 ")
    assert (frame.outcome[:15] == "Died").sum() < 5 and rows["rare_test"][1] == "–"
    comments = " ".join(
        comment.text for comment in docx.Document(io.BytesIO(cutline.report_docx(study, False))).comments
    )
    assert "“surname” is left out" in comments and "Zq0" not in comments


def test_described_columns_are_in_the_json_and_are_saved(run, tmp_path):
    cohort().to_csv(path := tmp_path / "cohort.csv", index=False)
    options = ("--outcome", "outcome", "--event", "Died", "--score", "crp")
    assert "patients" not in run("evaluate", path, *options, "--json")
    everyone, died, _ = run("evaluate", path, *options, "--describe", "age", "--describe", "sex", "--json")["patients"]
    assert everyone["columns"]["age"]["median"] == cohort().age.median()
    assert died["columns"]["sex"]["counts"] == cohort().sex[cohort().outcome == "Died"].value_counts().to_dict()
    assert saved.load(saved.dump(opened(describe="site").analysis)).describe == ("site",)


def test_the_validation_cases_are_described_only_once_they_are_judged():
    study = opened(validate_where="year=2024", describe="age")
    assert {group["side"] for group in cutline.evaluate(study)["patients"]} == {"development"}
    assert len(table(study, "patients")["age"]) == 3
    later = cohort()[cohort().year == 2024]
    assert table(study.locked(), "patients")["age"][3].startswith(f"{later.age.median():.3g} (")


def test_the_model_is_printed_whole():
    study = model()
    coefficients = {name: float(cells[1].replace("−", "-")) for name, cells in table(study, "model").items()}
    later = cohort()[cohort().year == 2024].dropna()
    log_odds = coefficients["Intercept"] + coefficients["age"] * later.age + coefficients["ln(crp)"] * np.log(later.crp)
    log_odds += coefficients["sex"] * (later.sex == "Male")
    cases = study.validation_cases()
    assert cases.scores.values[cases.used] == pytest.approx(1 / (1 + np.exp(-log_odds)), rel=1e-5)


@pytest.mark.parametrize("in_second_file", [False, True])
def test_one_flow_diagram_accounts_for_both_sets(in_second_file):
    frame = cohort().assign(crp=cohort().crp.mask(cohort().index % 30 == 0))
    sets = [frame[(frame.year == year) & (frame.site != "D")] for year in (2023, 2024)]
    if in_second_file:
        study = opened(rows=sets[0]).with_cohort(sets[1])
    else:
        study = opened(rows=frame, validate_where="year=2024", where={"site": list("ABC")})
    (diagram,) = [one.content for one in main_displays(as_reported(study.locked())) if isinstance(one.content, Diagram)]
    if not in_second_file:
        assert [stage.size for stage in diagram.stages] == [600, sum(map(len, sets))]
    for arm, rows in zip(diagram.arms, sets, strict=True):
        assert [stage.size for stage in arm.stages] == [len(rows), rows.crp.count()]
        assert (
            sum(branch.parts["Died"] for branch in arm.branches) == (rows.dropna(subset="crp").outcome == "Died").sum()
        )
    assert cutline.report_docx(study.locked(), live=False)


def test_nothing_is_tested_at_a_cutoff_that_nobody_chose():
    study = opened(["crp", "lactate"]).with_rule(10)
    assert "McNemar" not in printed(written(study).chapters)
    assert "McNemar" in printed(written(study.with_rule(2, "lactate")).chapters)


def test_a_lone_pin_is_not_compared_with_itself_and_no_name_is_cut():
    study = opened(LONG_NAME, cohort().rename(columns={"crp": LONG_NAME})).with_combination([LONG_NAME, "age"])
    text = printed(written(study.pinned("Only")).chapters)
    assert "Other rules" not in text and "…" not in text and f"combined “{LONG_NAME}”" in text
    assert "Other rules" in printed(written(study.pinned("One").with_rule(0.5).pinned("Two")).chapters)


def test_a_stated_prevalence_is_in_the_main_part():
    study = opened(prevalence=0.05).with_goal("npv=0.98")
    there = cutline.evaluate(study)["at_prevalence"]["npv"]["value"]
    assert table(study, "accuracy")["NPV at a prevalence of 5%"][0].startswith(f"{there:.1%}")
    text = printed(written(study).main)
    assert "98%) at a prevalence of 5%" in text and f"and {there:.1%} (95% CI" in text


def test_a_test_with_two_results_has_no_cutoff_and_no_curve():
    study = opened("rapid", cohort().assign(rapid=(cohort().crp > 10).astype(int)))
    assert not re.search("AUC|Youden|overestimated", printed(written(study).main))
    assert table(study, "patients")["1"][0].startswith(f"{(cohort().crp > 10).sum()} (")


def test_a_typed_cutoff_is_not_said_to_come_from_the_data():
    assert "set in these same data" not in printed(written(opened().with_rule(10)).main)
    assert "set in these same data" in printed(written(opened().with_goal("youden")).main)


def test_the_table_with_holms_p_is_the_one_cited_for_it():
    whole = written(opened(["crp", "lactate", "age"]))
    (label,) = re.findall(r"After Holm's adjustment.*\((Table S\d+)\)", printed(whole.main))
    (cited,) = [one for chapter in whole.supplement for one in chapter.displays if one.label == label]
    assert "p (Holm)" in cited.content.header


def test_cautions_are_comments_in_the_word_file():
    document = docx.Document(io.BytesIO(cutline.report_docx(opened(lower_is_event=True), live=False)))
    assert any("below chance" in comment.text for comment in document.comments)
    assert not any("Caution" in paragraph.text for paragraph in document.paragraphs)


@pytest.mark.parametrize("kind", agreement_studies.KINDS)
def test_a_paper_against_a_comparator_speaks_only_of_agreement(kind):
    whole = written(agreement_studies.KINDS[kind]())
    without_titles = [chapter for chapter in whole.chapters if chapter.heading != "References"]
    assert agreement_studies.forbidden_in(printed(without_titles)) == []
    assert "Food and Drug Administration" in printed(whole.main)


def test_the_papers_figures_are_lettered_panels_and_the_others_say_their_cases():
    study = opened(where={"sex": "Male"}, prevalence=0.02).changed(parts=("benefit",))
    files = cutline.figures(study, "svg")
    texts = {
        name: [one.text for one in ElementTree.fromstring(svg).iterfind(".//{*}text")] for name, svg in files.items()
    }
    assert {"A", "B"} <= set(texts.pop("paper-figure-2.svg"))
    men = cohort()[cohort().sex == "Male"]
    for name, lines in texts.items():
        assert f"Only sex = Male. {len(men)} cases, {(men.outcome == 'Died').sum()} with “Died”" in " ".join(lines)
        assert ("At a prevalence of 2%" in " ".join(lines)) == ("benefit" in name or "recall" in name)
    bare = study.changed(parts=())
    assert Image.open(io.BytesIO(cutline.figures(bare)["paper-figure-2.png"])).width == round(170 / 25.4 * 300)
