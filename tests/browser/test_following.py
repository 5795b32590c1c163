"""What depends on the rule follows it in mid-drag, on a page and in the report."""

import pandas as pd

import cutline
from cutline import metrics as m
from cutline import words
from scripts.harness import ROOT, go, press, settle, type_in
from tests import slow

from .looking import drag, shown, text

LVAD = pd.read_csv(ROOT / "cutline" / "examples" / "lvad.csv")


def follows_by_site(page, handle):
    for _ in drag(page, handle, (-60, 0), (45, 0)):
        rule, whole = shown(page)
        assert whole == slow.matrix(LVAD.outcome == "Died", LVAD.forest_risk, rule)
        for site, rows in LVAD.groupby("site"):
            matrix = slow.matrix(rows.outcome == "Died", rows.forest_risk, rule)
            cells = page.locator(f'[data-group="{site}"] [data-cell]').evaluate_all(
                "(cells) => cells.map((cell) => [cell.dataset.cell, Number(cell.textContent)])"
            )
            assert len(cells) >= 4 and all(getattr(matrix, cell) == count for cell, count in cells)
            assert words.with_interval(m.MEASURES["ppv"](matrix)) in page.locator("body").text_content()


def test_subgroups_follow_the_strip(visit):
    page = visit("/check")
    follows_by_site(page, page.get_by_role("slider"))


def test_a_candidate_is_used_by_a_click_and_pins_are_weighed_against_the_drag(visit):
    page, study = visit("/choose"), cutline.example("lvad")
    assert "Expect in new patients" in text(page)
    page.get_by_text("Compare with the cutoffs for other goals").click()
    settle(page)
    page.locator("figure .point").nth(2).hover(force=True)
    page.locator(".hovertext").first.wait_for()
    page.mouse.down()
    page.mouse.up()
    settle(page)
    assert shown(page)[0] == study.with_goal("sensitivity=0.95").rule
    press(page, "Use: The best balance")
    pinned = shown(page)[1]
    assert pinned == study.with_goal("youden").matrix
    press(page, "Pin this rule")
    type_in(page, "Name", "Youden")
    go(page, "Decide")
    for _ in drag(page, page.get_by_role("slider"), (-60, 0)):
        now = shown(page)[1]
        changes = page.locator("[data-title^='The current rule'] td").all_inner_texts()
        assert changes == [
            "Youden",
            f"{now.tp - pinned.tp} more",
            f"{pinned.fn - now.fn} fewer",
            f"{now.fp - pinned.fp} more",
        ]
    press(page, "List these cases: Youden")
    page.get_by_text(f"{pinned.fn} rows, the most confidently wrong").wait_for()


def test_the_report_follows_and_says_what_cannot(visit, tmp_path):
    study = cutline.example("lvad").with_rule(m.Thresholds(0.15, 0.25)).changed(prevalence=0.03, fold="sex")
    (path := tmp_path / "a.html").write_text(cutline.report_html(study), "utf-8")
    page = visit(path.as_uri())
    assert not page.locator(".outdated").count()
    follows_by_site(page, page.locator('[role="slider"]').last)
    moved = m.at_prevalence(shown(page)[1], 0.03)
    assert f"1,000 tests find {words.tenths(moved.per_thousand['tp'])} cases" in page.locator("body").text_content()
    assert {"Folds", "The band"} <= set(page.locator(".outdated h2").all_inner_texts())


def test_the_numbers_at_risk_follow_the_strip_and_a_new_horizon(visit):
    page, rows = visit("/data"), pd.read_csv(ROOT / "cutline" / "examples" / "follow-up.csv")
    press(page, "Follow-up with transplants")
    go(page, "Check")
    press(page, "Over time")
    type_in(page, "Horizon", "600")
    table, ticks = page.locator('[data-title^="Numbers at risk"] tbody tr').first, range(0, 601, 100)
    for _ in drag(page, page.get_by_role("slider"), *((step, 0) for step in range(-50, 90, 9))):
        positive = rows[rows.risk_at_1_year >= shown(page)[0].low]
        assert table.inner_text().split()[1:] == [str((positive.days >= tick).sum()) for tick in ticks]
    assert "Died within 600 days" in text(page) and "out of date)" not in text(page)
