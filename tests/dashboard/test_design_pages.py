"""Every page, view and download under follow-up, repeated patients and weights, without a browser."""

import io
import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from streamlit.testing.v1 import AppTest

import cutline
from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.analyses.check.follow_up import courses_by_zone, over_time_view
from cutline.dashboard.controls import components
from cutline.dashboard.session import visitor
from cutline.dashboard.session.session_state import Session, StudyWithFiles
from cutline.document.blocks import Grid, Note
from cutline.files.file_formats import DataFile
from cutline.report import called_rows
from cutline.report.report_contents import as_reported, meeting_sections
from cutline.report.section_html import as_html
from cutline.study import saved
from cutline.study.renaming import with_columns_renamed
from scripts.harness import ROOT
from tests.cases.test_designs_from_a_file import FOLLOWED, load, visits  # noqa: F401

FINAL = {"event": "died", "non_event": ["transplant", "censored"], "no_follow_up": True}
DESIGNS = {
    "follow-up": FOLLOWED | {"identifier": ""},
    "patients": FINAL,
    "weights": FINAL | {"identifier": "", "weight": "w"},
    "all": FOLLOWED | {"weight": "w"},
}
RULES = {"cutoff": m.Thresholds.cutoff(0.55), "band": m.Thresholds(0.35, 0.65)}


@pytest.fixture
def frame(visits):  # noqa: F811
    return visits.assign(sex=np.where(visits.patient_id % 3, "F", "M"), split=visits.patient_id % 4 == 0)


def worked(frame, design, rule):
    """With a pin, a validation, a comparison, subgroups and every part of the report."""
    settings = {"group": "sex", "prevalence": 0.1, "validate_where": {"split": "True"}, "probability": True}
    study = cutline.load(frame, "status", ["risk", "other"], **DESIGNS[design] | settings)
    study = study.with_score(replace(study.analysis.score("other"), probability=False))
    study = study.with_rule(m.Thresholds.cutoff(0.2)).pinned("Low").with_rule(rule).locked("sensitivity=0.5")
    return study.changed(parts=tuple(catalogue.PARTS), bootstrap=m.Bootstrap(20))


def said(study):
    """Each note, and each row of each table under its title."""
    lines = []
    for part in (part for section in meeting_sections(as_reported(study)) for part in section.parts):
        if isinstance(part, Grid):
            lines += [f"{part.title}: {' | '.join(map(str, row.cells))}" for row in part.rows]
        elif isinstance(part, Note):
            lines.append(part.text)
    return lines


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("design", DESIGNS)
def test_no_plain_word_or_unrounded_number_is_said(frame, design, rule):
    study = worked(frame, design, RULES[rule])
    lines = said(study)
    text, weighted = "\n".join(lines), design != "patients"
    assert not re.findall(r".*(?:\d\.\d{5}|independent cases|exact McNemar|\bnan\b|\binf\b).*", text)
    assert ("within 365 days" in text) == ("time" in DESIGNS[design])
    assert ("strata" in text) == ("weight" in DESIGNS[design])
    assert (" rows from " in text) == ("identifier" not in DESIGNS[design])
    for title in ("Confusion matrix", "Pinned options", "At the same sensitivity"):
        assert {"(weighted)" in line for line in lines if line.startswith(title)} == {weighted}
    assert {type(each.low) for each in m.measure_all(study.matrix).values()} <= {float, int, type(None)}
    assert said(replace(study, analysis=saved.load(saved.dump(study.analysis)))) == lines


@pytest.mark.parametrize("design", ["weights", "all"])
def test_scaled_weights_change_no_share_interval_or_number_of_cases(frame, design):
    def unmoved(frame):
        text = "\n".join(said(worked(frame, design, RULES["band"])))
        return re.findall(r"[\d.]+%|\b0\.\d+|[\d,]+ (?:validation )?(?:cases|rows|patients)(?! \(weighted)", text)

    assert unmoved(frame) == unmoved(frame.assign(w=1000 * frame.w))


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("design", DESIGNS)
def test_the_downloaded_rows_add_up_to_the_matrix(frame, design, rule):
    study = cutline.load(frame, "status", "risk", **DESIGNS[design]).with_rule(RULES[rule])
    found = pd.read_csv(io.BytesIO(called_rows.calls_csv(study)))
    sums = found.get("cutline_weight", pd.Series(1, found.index)).groupby(found.cutline_result).sum()
    assert [sums.get(cell, 0) for cell in vars(study.matrix.bare)] == approx(list(vars(study.matrix.bare).values()))
    assert ((found.cutline_call == "positive") == (frame.risk >= RULES[rule].high)).all()
    lost = (frame.status == "censored") & (frame.days < 365) & ("time" in DESIGNS[design])
    assert ((found.cutline_result == "lost before the horizon") == lost).all()
    assert len(pd.read_csv(io.BytesIO(called_rows.calls_csv(study, "tn")))) == (found.cutline_result == "tn").sum()


def test_tiers_keep_the_lost_apart_and_their_own_words(frame):
    study = load(frame).with_rule(m.Thresholds.tiers([0.3, 0.5, 0.7]))
    found = pd.read_csv(io.BytesIO(called_rows.calls_csv(study)))
    tiers = pd.cut(frame.risk, [0, 0.3, 0.5, 0.7, 2], right=False, labels=[zone.name for zone in study.rule.zones])
    assert list(found.cutline_call) == list(tiers)
    assert ((found.cutline_result == "lost before the horizon") == (found.cutline_weight == 0)).all()
    assert "in the tier “very high”" in over_time_view(study).parts[0].text


def test_a_row_with_no_time_still_gets_its_call(frame):
    study = load(frame.assign(days=frame.days.where(frame.index > 0)))
    assert pd.read_csv(io.BytesIO(called_rows.calls_csv(study))).cutline_call.notna().all()


@pytest.mark.parametrize("lower", [False, True])
def test_the_curves_end_at_each_calls_risk_and_the_numbers_at_risk_are_counted(frame, lower):
    study = load(frame, weight="w", lower_is_event=lower).with_rule(RULES["band"])
    section = over_time_view(study)
    chart, _, at_risk, _ = section.parts[1:5]
    for marks, row in zip(chart.marks, at_risk.rows, strict=True):
        call, heights = marks.name.lower(), [each.now for each in marks.y]
        assert heights == approx(sorted(heights), abs=1e-4)
        assert heights[-1] == approx(m.MEASURES[f"risk_{call}"](study.matrix).value, abs=1e-4)
        assert [cell.single for cell in row.cells[1:]] == courses_by_zone(study)[call].at_risk
    sent = json.loads(re.search('json">(.*)</script>', as_html(section))[1])
    assert sent["steps"]["tops"] == sorted(set(study.counts.sign * frame.risk))


def test_with_no_loss_a_curve_is_the_share_who_have_had_the_event(frame):
    study = load(frame := frame[(frame.status != "censored") | (frame.days >= 365)]).with_rule(RULES["cutoff"])
    curve, positive = over_time_view(study).parts[1].marks[0], frame[frame.risk >= 0.55]
    slow = [((positive.status == "died") & (positive.days <= time)).mean() for time in curve.x]
    assert [each.now for each in curve.y] == approx(slow, abs=1e-4)


def test_a_new_horizon_is_a_new_try(frame):
    study = worked(frame, "all", RULES["cutoff"])
    sooner = study.with_selection(replace(study.analysis.selection, horizon=180))
    assert not sooner.standing.trial and "set for the event within 365 days" in sooner.standing.text
    assert any("2 rules have been judged" in line for line in said(sooner.validated()))


def test_a_designs_columns_can_be_renamed(frame):
    selection = with_columns_renamed(load(frame, weight="w").analysis, {"w": "wt", "days": "fu_days"}).selection
    assert (selection.weight, selection.time) == ("wt", "fu_days")


@pytest.fixture
def show(monkeypatch):
    """Runs a page on a session, which it settles first as the app does."""
    monkeypatch.setattr(components, "mount", lambda *_, **__: None)

    def show(state, page, view=None):
        monkeypatch.setattr(visitor, "current", lambda: state)
        source = (ROOT / "pages" / f"{page}.py").read_text("utf-8")
        app = AppTest.from_string(
            f"from cutline.dashboard.session import visitor\nvisitor.current().settle()\n{source}", default_timeout=60
        )
        if view:
            app.session_state[f"views-{page}"] = view
        return app.run()

    return show


def test_every_page_opens_under_all_three(frame, show):
    state = Session(StudyWithFiles(worked(frame, "all", RULES["band"])))
    views = [
        *((page, None) for page in ("data", "explore", "validate", "decide", "report")),
        *(("compare", view) for view in ("Markers", "Side by side", "New score")),
        *(("choose", view) for view in ("Cutoff", "Grey zone")),
        *(("check", view) for view in catalogue.on_page("check")),
    ]
    for page, view in views:
        app = show(state, page, view)
        assert not app.exception and "within 365 days" in [box.value for box in app.text_input]


def test_a_file_becomes_a_follow_up_study_by_its_questions_and_controls(frame, show):
    state = Session(StudyWithFiles(load(frame)))
    state.open_file(DataFile("visits.csv", frame.drop(columns="split").to_csv(index=False).encode()))
    app = show(state, "data")
    app.selectbox("outcome").select("status").run().selectbox("score").select("risk").run()

    def press(label):
        next(button for button in app.button if label in button.label).click().run()

    for value, meaning in {
        "died": "Event",
        "transplant": "Competing event",
        "censored": "No event seen",
    }.items():
        app.button_group(f"meaning-status-{value}").set_value(meaning).run()
    for label in ("Use these meanings", "as the follow-up time", "Within 365 days"):
        press(label)
    app.selectbox("weight").select("w").run()
    assert state.study.areas == load(frame, weight="w").areas
    app.selectbox("per-patient").select("Only the last row").run()
    app.multiselect("competing").set_value([]).run()
    app.text_input("horizon").set_value("90").run()
    changed = {"per_patient": "last", "competing": (), "non_event": ["transplant", "censored"], "horizon": 90}
    assert state.study.areas == load(frame, weight="w", **changed).areas
    app.text_input("horizon").set_value("a while").run()
    assert state.error.startswith("Give the horizon as") and state.study.analysis.selection.horizon == 90
    app.selectbox("time").set_value(None).run()
    assert not (app.exception or state.question or state.study.cases.horizon_words)
