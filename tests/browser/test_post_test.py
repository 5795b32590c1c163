"""The post-test view follows its own slider and the rule, with no server."""

import cutline
from cutline import metrics as m
from cutline import words

from .looking import drag, open_report, shown

BEFORE = 0.21  # one step of the dial above the stated prevalence


def report_with_turned_dial(visit, rule, folder):
    study = cutline.example("lvad").with_rule(rule).changed(parts=("post_test",), prevalence=0.2)
    page = open_report(visit, study, folder)
    section = page.locator("section:has(.dial)")
    section.locator("input").press("ArrowRight")
    return study, page, section


def chance_after(matrix, event_cell, non_event_cell):
    events = BEFORE * getattr(matrix, event_cell) / matrix.total(m.EVENTS)
    non_events = (1 - BEFORE) * getattr(matrix, non_event_cell) / matrix.total(m.NON_EVENTS)
    return words.percent(events / (events + non_events))


def count_icons(section):
    paths = section.locator("figure").last.locator(".overlay path")
    return paths.evaluate_all("(paths) => paths.map((path) => path.getAttribute('d')).join('')").count("M")


def test_the_report_follows_the_chance_before_the_test_and_the_rule(visit, tmp_path):
    _, page, section = report_with_turned_dial(visit, m.Thresholds(0.15, 0.25), tmp_path)

    def check():
        after = chance_after(shown(page)[1], "tp", "fp")
        assert f"21.0% before the test to {after} after a positive result" in section.inner_text()
        assert count_icons(section) == 1000

    check()
    for _ in drag(page, page.locator('[role="slider"]').last, (45, 0)):
        check()


def test_each_tier_follows_the_chance_before_the_test_and_the_rule(visit, tmp_path):
    study, page, section = report_with_turned_dial(visit, m.Thresholds.tiers([0.1, 0.15, 0.3]), tmp_path)
    handles = page.locator('#strip [role="slider"]')

    def check():
        shown(page)
        rule = m.Thresholds.tiers(float(handle.get_attribute("aria-valuenow")) for handle in handles.all())
        rows = section.locator("tbody tr").all_inner_texts()
        for zone, row in zip(reversed(rule.zones), rows, strict=True):
            after = chance_after(study.counts.zone_matrix(rule, zone), *zone.cells)
            assert row.strip().startswith(zone.name) and f"{after} (" in row
        assert count_icons(section) == 1000
        return rule

    assert check() == study.rule
    for _ in drag(page, handles.nth(1), (40, 0)):
        assert check() != study.rule
