"""The post-test view follows its own slider and the rule, with no server."""

import cutline
from cutline import metrics as m
from cutline import words

from .looking import drag, shown


def test_the_report_follows_the_chance_before_the_test_and_the_rule(visit, tmp_path):
    study = cutline.example("lvad").with_rule(m.Thresholds(0.15, 0.25)).changed(parts=("post_test",), prevalence=0.2)
    (path := tmp_path / "a.html").write_text(cutline.report_html(study), "utf-8")
    page = visit(path.as_uri())
    section = page.locator("section:has(.dial)")

    def check():
        matrix = shown(page)[1]
        after = 0.21 * matrix.tp / matrix.total(m.EVENTS)
        after /= after + 0.79 * matrix.fp / matrix.total(m.NON_EVENTS)
        assert f"21.0% before the test becomes {words.percent(after)} if it is positive" in section.inner_text()
        icons = section.locator("figure").last.locator(".overlay path")
        assert icons.evaluate_all("(paths) => paths.map((path) => path.getAttribute('d')).join('')").count("M") == 1000

    section.locator("input").press("ArrowRight")
    check()
    handle = page.locator('[role="slider"]').last
    handle.scroll_into_view_if_needed()
    for _ in drag(page, handle, (45, 0)):
        check()
