"""Tiers follow a drag, on Explore and in the report."""

import cutline
from cutline import metrics as m
from cutline import words
from scripts.harness import press, settle

from .looking import drag, more_rules


def tiers_shown(study, handles):
    return m.tiers(
        study.counts, m.Thresholds.tiers(float(each.get_attribute("aria-valuenow")) for each in handles.all())
    )


def test_tiers_of_follow_up_drag_and_then_get_their_own_intervals(visit):
    page, study = visit("/explore?example=follow-up"), cutline.example("follow-up")
    more_rules(page, "Tiers of risk")
    press(page, "Add a cutoff")
    page.get_by_label("Name of tier 1").fill("<b>home")
    page.keyboard.press("Enter")
    settle(page)
    handles, risks = page.get_by_role("slider"), page.locator('[data-tier="risk"]')
    for _ in drag(page, handles.nth(1), (12, 0)):
        expected = [words.percent(tier.risk.value) + "out of date" for tier in tiers_shown(study, handles)]
        assert risks.all_text_contents() == expected and len(expected) == 4
    settle(page)
    assert risks.locator("small").all_text_contents() == [
        words.bounds(each.risk) for each in tiers_shown(study, handles)
    ]
    assert "“<b>home”" in page.locator(".st-key-section-answer").inner_text()
    assert "quivocal" not in page.locator("body").inner_text()
    for _ in range(2):
        press(page, "Remove cutoff 1")
    assert handles.count() == 1 and page.locator(".matrix").is_visible()


def test_the_reports_table_of_tiers_follows(visit, tmp_path):
    study = cutline.example("lvad").with_rule(m.Thresholds.tiers([0.1, 0.15, 0.3]))
    (path := tmp_path / "a.html").write_text(cutline.report_html(study), "utf-8")
    page = visit(path.as_uri())
    handles, table = page.locator('#strip [role="slider"]'), page.locator("[data-title^='Tiers, with']")
    for _ in drag(page, handles.nth(1), (-20, 0), (60, 0)):
        tiers, text = tiers_shown(study, handles), table.text_content()
        assert f"0.1 to < {handles.nth(1).get_attribute('aria-valuenow')}" in text
        assert all(words.with_interval(tier.lr, words.ratio) in text for tier in tiers)
        said = page.locator("section", has=table).inner_text()
        assert said.count("cannot be told apart") == sum(tier.doubt == "cannot be told apart" for tier in tiers)
