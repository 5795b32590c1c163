"""The Word file and the workbook, read back."""

import getpass
import io
import re
import tempfile
import zipfile
from dataclasses import replace

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.metrics import roc_curve

import cutline
from cutline import Rule
from cutline.analyses import catalogue
from cutline.analyses.performance import every_cutoff
from cutline.document import citations
from cutline.document.blocks import Grid, Note, Row
from cutline.document.table_cells import count
from cutline.document.view import View
from cutline.report import html_report
from cutline.report.paper.flow_diagram import flow
from cutline.report.paper.methods_text import references
from cutline.report.report_contents import as_reported
from scripts.harness import ROOT
from tests.shapes.kept_tables import staged_study
from tests.study import site_patients


def study_of(data, score="marker", **options):
    return cutline.load(data, "outcome", score, event="Poor", **options)


def paragraphs(data, style="Normal"):
    return [
        each.text.replace("\xa0", " ")
        for each in docx.Document(io.BytesIO(data)).paragraphs
        if each.style.name == style
    ]


def tables(data):
    found = docx.Document(io.BytesIO(data)).tables
    return [
        [[cell.text for cell in row.cells] for row in each.rows] for each in found if each.style.name == "Journal Table"
    ]


def sheet(data, words):
    """Its rows, by the headings."""
    book = openpyxl.load_workbook(io.BytesIO(data))
    header, *rows = next(each for each in book if words in each.title).iter_rows(3, values_only=True)
    return [dict(zip(header, row, strict=True)) for row in rows]


def markup(data):
    with zipfile.ZipFile(io.BytesIO(data)) as parts:
        return "".join(parts.read(name).decode() for name in parts.namelist() if name.endswith((".xml", ".rels")))


def test_the_word_file_says_what_was_counted(run, cohort, cohort_file, tmp_path):
    options = ("--outcome", "outcome", "--event", "Poor", "--score", "marker", "--cutoff", 2)
    run("report", cohort_file, *options, "--output", tmp_path / "a.DOCX")
    data, cells = (tmp_path / "a.DOCX").read_bytes(), pd.crosstab(cohort.marker >= 2, cohort.outcome)
    (tn, fn), (fp, tp) = cells.to_numpy().tolist()
    assert tables(data)[2][1:3] == [
        ["Positive (≥\xa02)", *map(str, (tp, fp, tp + fp))],
        ["Negative (<\xa02)", *map(str, (fn, tn, fn + tn))],
    ]
    text = "\n".join(paragraphs(data))
    assert f"sensitivity was {tp / (tp + fn):.1%} ({tp} of {tp + fn}; 95% CI" in text
    assert "exploratory" in text and "seed" not in text
    cited, listed = re.findall(r" \[(\d+)\]", text), re.findall(r"^(\d+)\. ", text, re.MULTILINE)
    assert list(dict.fromkeys(cited)) == listed == [str(number) for number in range(1, len(listed) + 1)]
    captions, document = paragraphs(data, "Caption"), docx.Document(io.BytesIO(data))
    assert len(document.inline_shapes) >= 2
    assert len(captions) == len(document.inline_shapes) + len(document.tables)
    about = document.core_properties
    assert not (about.author or about.last_modified_by or about.comments)
    assert not any(each in markup(data) for each in (str(cohort_file.parent), str(ROOT), f">{getpass.getuser()}<"))
    assert ".docx" in run("report", cohort_file, *options, "--output", tmp_path / "a.doc", refused=True)


def test_every_source_is_cited_by_some_analysis(cohort):
    split = study_of(cohort, "risk", probability=True, validate_where={"set": "test"})
    three = study_of(
        cohort.assign(other=cohort.marker * cohort.risk, patient_id=cohort.index // 2), ["risk", "marker", "other"]
    )
    partly = study_of(cohort.assign(outcome=cohort.outcome.mask(cohort.index % 5 == 0)), unverified="correct")
    studies = (
        split.with_goal("youden").validated("sensitivity=0.5"),
        three.with_rule(0.3).with_rule(2, "marker").with_rule(1, "other"),
        study_of(cohort, comparator="Culture").with_imprecision(2, cv=0.1).changed(parts=("stability",)),
        study_of(cohort).with_combination(["marker", "risk"]),
        partly,
        cutline.example("follow-up"),
        staged_study(),
        cutline.example("alert"),
        site_patients.study_of(group="site").with_recalibration(),
    )
    text = "".join(source for each in studies for source in references(as_reported(each)))
    sources = [source for source in vars(citations).values() if isinstance(source, citations.Reference)]
    assert [source for source in sources if source.text not in text] == []


@pytest.mark.parametrize("lower", [False, True])
def test_the_workbook_has_scikit_learns_curve(cohort, lower, monkeypatch):
    monkeypatch.setattr(tempfile, "mkstemp", None)  # nothing goes by the disk
    frame, sign = cohort[:80], -1 if lower else 1
    rows = sheet(cutline.report_xlsx(study_of(frame, lower_is_event=lower)), "Every cutoff")[::-1]
    fpr, tpr, cutoffs = roc_curve(frame.outcome == "Poor", sign * frame.marker, drop_intermediate=False)
    assert [row["Sensitivity"] for row in rows] == pytest.approx(tpr)
    assert [1 - row["Specificity"] for row in rows] == pytest.approx(fpr)
    assert [row["marker"] for row in rows[1:]] == pytest.approx(sign * cutoffs[1:])
    assert [row["Positive if"] for row in rows[:2]] == list("<≤" if lower else ">≥")


def test_too_many_cutoffs_are_thinned_but_for_the_rules_own(cohort, monkeypatch):
    monkeypatch.setattr(every_cutoff, "MOST_CUTOFFS", 10)
    study = study_of(cohort).with_rule(Rule.cutoff(cohort.marker[0]))
    grid = every_cutoff.every_cutoff(study).blocks[0]
    assert grid.title.startswith(f"12 of the {cohort.marker.nunique() + 1} cutoffs")
    assert cohort.marker[0] in [row.cells[1].single for row in grid.rows]


def test_the_workbook_has_each_estimate_and_bound_as_a_number(cohort):
    study = study_of(cohort, ["marker", "risk"], group="site").with_rule(2).with_rule(0.3, "risk")
    data, found = cutline.report_xlsx(study, live=False), cutline.evaluate(study)
    first, wanted = sheet(data, "Measures")[0], found["measures"]["sensitivity"]
    assert [first[name] for name in ("Value", "Lower 95% bound", "Upper 95% bound")] == pytest.approx(
        list(wanted.values())
    )
    assert first["Cases, numerator"] == found["counts"]["tp"]
    north = next(row for row in sheet(data, "By site") if row["Group"] == "North")
    assert north["PPV, upper 95% bound"] == pytest.approx(found["groups"]["North"]["measures"]["ppv"]["high"])
    gap = cutline.compare(study)["comparisons"][0]["sensitivity"]["difference"]["value"]
    assert sheet(data, "Sensitivity, with 95%")[0]["Difference, in percentage points"] == pytest.approx(100 * gap)


def test_a_users_text_stays_text(cohort):
    names = ["=1+1", "<r><t>x</t></r>", "@a & <b>", "1-2", "a\x01b", "_x0041_", "{=A1}", "mailto:a"]
    column = "[a]:b'/c*?\\ " + "😀" * 30
    study = study_of(cohort.assign(**{column: names * 50}), group=column).changed(
        title="=\x0b\ud800", parts=("subgroups",)
    )
    data, shown = cutline.report_xlsx(study, live=False), {name.replace("\x01", "?") for name in names}
    book = openpyxl.load_workbook(io.BytesIO(data))
    assert "<f>" not in markup(data) and all(len(name.encode("utf-16-le")) <= 62 for name in book.sheetnames)
    assert shown <= {cell.value for each in book for cell in each["A"]}
    assert shown <= {row[0] for table in tables(cutline.report_docx(study, live=False)) for row in table}


@pytest.mark.parametrize("write", [cutline.report_docx, cutline.report_xlsx])
def test_the_reports_privacy_holds(cohort, write):
    frame = cohort[:60].assign(risk=(cohort.risk + cohort.index * 1e-7 + 1.1e-8).round(9).astype(str))
    frame.loc[3, "risk"] = "Mrs Zq"
    study = study_of(frame, "risk", group="patient_id", where={"patient_id": list(frame.patient_id[:50])})
    data = write(study.with_rule(Rule.cutoff(0.3)), live=False)
    text = markup(data)
    assert "values withheld" in text and "are left out, because" in text and "MRN0" not in text and "Zq" not in text
    assert not any(score[:-1] in text for score in frame.risk) and ".png" not in text


def test_a_new_view_appears_by_itself(cohort, monkeypatch):
    blocks = [Note("A new finding."), Grid("A new table", ["What", "Size"], [Row(["All", count(7)])])]
    new = View(lambda *_: blocks, "new", "New", "", lambda _: None, methods=lambda _: ["A new method."])
    monkeypatch.setattr(catalogue, "VIEWS", (new,))
    data = cutline.report_docx(study := study_of(cohort), live=False)
    assert [["What", "Size"], ["All", "7"]] in tables(data) and "A new method." in "".join(paragraphs(data))
    assert sheet(cutline.report_xlsx(study, live=False), "A new table") == [{"What": "All", "Size": 7}]


def test_the_flow_accounts_for_everyone_and_a_count_table_alike(cohort):
    frame = cohort.drop(columns=["patient_id", "risk"]).assign(marker=cohort.marker.round().mask(cohort.index % 9 == 0))
    frame.loc[::13, "outcome"] = None
    options = {"where": {"site": "North"}, "validate_where": {"set": "test"}}
    masks = np.logical_and.accumulate(
        [frame.site == "North", frame.set == "train", frame.marker.notna(), frame.outcome.notna()]
    )
    tally = frame.value_counts(dropna=False).reset_index(name="n")
    for study in (study_of(frame, **options), study_of(tally, count="n", **options)):
        found, used = flow(study.cases, Rule(1, 4)), frame[masks[-1]]
        assert [stage.cases for stage in found.stages] == [400, *masks.sum(axis=1)]
        cells = pd.crosstab(np.digitize(used.marker, [1.5, 4]), used.outcome)
        assert [[zone.non_events, zone.events] for zone in found.zones] == cells.to_numpy().tolist()


def test_the_flow_shows_the_lost_apart_and_no_weights():
    frame = pd.DataFrame(
        {"outcome": ["Poor", "Good"] * 6, "marker": range(12), "days": [5, 5, 20, 20] * 3, "w": [1, 2, 3] * 4}
    )
    study = study_of(frame, time="days", horizon=10, weight="w")
    zones = flow(study.cases, Rule.tiers([4, 6])).zones
    assert [(zone.events, zone.non_events, zone.lost) for zone in zones] == [(1, 2, 1), (1, 0, 1), (1, 4, 1)]


def test_a_rule_with_a_second_column_is_told_and_drawn_whole(cohort):
    frame = cohort.assign(risk=cohort.risk.mask(cohort.index % 7 == 0))
    first = study_of(frame).with_rule(Rule(1, 3))
    for study in (first.with_second_test("risk", 0.3), first.with_groups("site", {"North": 1, "South": 3})):
        negative, equivocal, positive = flow(study.cases, study.rule).zones
        seen = study.cases.scored_by_calls(study.rule).unweighted_counts.matrix(Rule(0, 2))
        assert (negative.events, equivocal.cases, positive.non_events) == (seen.fn, seen.equivocal, seen.fp)
        text = " ".join(paragraphs(cutline.report_docx(study, live=False)))
        assert study.names.rule(study.rule)[1:] in text and "result defined as" not in text
        assert "<figure" in html_report.preview(study, True, False) and sheet(
            cutline.report_xlsx(study), "Every cutoff"
        )


def test_the_preview_leaves_slow_parts_to_the_download(cohort):
    study = study_of(cohort).with_goal("youden").changed(parts=("stability",))
    study = study.changed(bootstrap=replace(study.analysis.bootstrap, resamples=20))
    assert "Expected in new patients" in html_report.preview(study, False, resample=True)
    waiting = html_report.preview(study, False, resample=False)
    assert "worked out for the download" in waiting and "Expected in new" not in waiting and "<figure" not in waiting
