"""Tables of other shapes, from the upload to the saved analysis. Patients are synthetic."""

import pandas as pd

from scripts.harness import dashboard, go, pick, press, serving, settle, type_in, upload
from tests import slow
from tests.shapes.kept_tables import LONG, OUTCOMES, SCORES, STAGES, WIDE

from .looking import download, shown, text


def written(frame, path):
    frame.to_csv(path, index=False)
    return path


def is_right(page, rows=WIDE):
    rule, matrix = shown(page)
    return matrix == slow.matrix(rows.outcome == "Yes", rows.CRP, rule)


def test_a_join_survives_a_restart_and_goes_with_the_saved_analysis_and_the_validation_file(visit, tmp_path):
    first, second = WIDE[:60], WIDE[60:]
    scores, outcomes = written(SCORES[:60], tmp_path / "scores.csv"), written(OUTCOMES, tmp_path / "outcomes.csv")
    with serving(dashboard()) as server:
        page = visit(f"{server.url}/data")
        upload(page, scores)
        press(page, "Outcomes in another file")
        upload(page, outcomes, page.locator("input[type=file]").nth(1))
        assert "no match in scores.csv" in text(page)
        press(page, "Use this shape")
        type_in(page, "Positive call's edge", "5")
        assert is_right(page, first)
        before = shown(page)

        go(page, "Validate")
        upload(page, written(SCORES[60:], tmp_path / "later.csv"))
        upload(page, outcomes)
        press(page, "Lock this rule")
        held = slow.matrix(second.outcome == "Yes", second.CRP, before[0])
        cells = pd.read_csv(download(page, "in the validation cases as CSV", tmp_path))
        assert list(cells.iloc[0, 1:3]) == [held.tp, held.fp]
    with serving(dashboard(), port=server.port):
        settle(page)
        page.get_by_role("button", name="in the validation cases as CSV").first.wait_for()
        go(page, "Report")
        saved = download(page, "Save the analysis", tmp_path)

    page = visit("/data")
    for path in (saved, scores, outcomes):
        upload(page, path)
    go(page, "Explore")
    assert shown(page) == before


def test_a_pin_outlasts_another_choice_of_result_and_calls_go_beside_the_exports_own_rows(visit, tmp_path):
    later = LONG.assign(value=LONG.value * 2)
    page = visit("/data")
    upload(page, written(pd.concat([LONG, later]), tmp_path / "export.csv"))
    press(page, "Make a column of each test")
    press(page, "The first in the file")
    assert is_right(page) and "mg/L" in text(page)
    press(page, "Pin this rule")
    type_in(page, "Name", "First")
    rule, _ = shown(page)

    go(page, "Data")
    page.get_by_text("My table has another shape").click()
    press(page, "A row for each test")
    pick(page, "Of several results", "The highest")
    press(page, "Use this shape")
    go(page, "Decide")
    press(page, "Return to it: First")
    assert shown(page)[0] == rule and is_right(page, WIDE.assign(CRP=WIDE.CRP * 2))

    go(page, "Decide")
    calls = pd.read_csv(download(page, "every row with its call", tmp_path), dtype={"patient_id": str})
    is_positive = calls.patient_id.map(WIDE.set_index("patient_id").CRP) * 2 >= rule.high
    assert len(calls) == 2 * len(LONG) and ((calls.cutline_call == "positive") == is_positive).all()


def test_a_click_takes_a_boundary_between_stages_to_explore(visit, tmp_path):
    page = visit("/data")
    upload(page, written(STAGES, tmp_path / "stages.csv"))
    press(page, "Use this threshold")
    press(page, "See every stage")
    press(page, "Explore: stage ≥ F4")
    page.reload()
    settle(page)
    rule, matrix = shown(page)
    assert matrix == slow.matrix(STAGES.stage == "F4", STAGES.kPa, rule)
