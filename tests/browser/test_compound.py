"""Groups and a second test follow each of their handles, on Explore and in the report."""

import cutline
from cutline import metrics as m
from cutline.words import whole
from scripts.harness import go, settle

from .looking import drag


def shown(page):
    """The handles' values and the whole matrix, after the next frame."""
    edges, cells = page.locator(".live").first.evaluate(
        """async (view) => {
          await new Promise(requestAnimationFrame);
          await new Promise(requestAnimationFrame);
          const all = (selector) => [...view.querySelectorAll(selector)];
          return [
            all('[role="slider"]').map((handle) => Number(handle.getAttribute("aria-valuenow"))),
            all("[data-cell]").slice(0, 6).map((cell) => [cell.dataset.cell, Number(cell.textContent)]),
          ];
        }"""
    )
    return edges, m.Matrix(**dict(cells))


def test_each_groups_handle_moves_the_pooled_matrix(visit):
    page, study = visit("/explore?example=lvad"), cutline.example("lvad")
    page.get_by_label("More rules").select_option("groups:sex")
    page.locator('[data-group="Male"]').wait_for()
    settle(page)
    for place in range(2):
        for _ in drag(page, page.get_by_role("slider").nth(place), (-40 - 50 * place, 0)):
            edges, matrix = shown(page)
            assert matrix == study.with_groups("sex", dict(zip(("Female", "Male"), edges, strict=True))).matrix
    go(page, "Decide")
    assert shown(page) == (edges, matrix) and edges[0] > edges[1]


def test_both_tests_drag_in_the_report_while_some_lack_the_second(visit, cohort, tmp_path):
    sent = cohort.assign(risk=cohort.risk.where(cohort.marker.between(1, 3)))
    study = (
        cutline.load(sent, "outcome", "marker", event="Poor")
        .with_rule(m.Thresholds(1, 3))
        .with_second_test("risk", 0.3)
    )
    (path := tmp_path / "a.html").write_text(cutline.report_html(study), "utf-8")
    page = visit(path.as_uri())
    assert not page.locator(".lacking").is_visible()
    for place, pixels in ((1, 40), (2, -30), (0, 15)):
        for _ in drag(page, page.locator('#live [role="slider"]').nth(place), (pixels, 0)):
            (low, high, cutoff), matrix = shown(page)
            assert matrix == study.with_rule(m.Thresholds(low, high)).with_second_test("risk", cutoff).matrix
    assert matrix.equivocal and f"{matrix.equivocal} lack a result" in page.locator(".lacking").inner_text()


def test_those_with_a_second_result_stand_for_those_without_in_mid_drag(visit, cohort, tmp_path):
    sent = cohort.assign(risk=cohort.risk.where(cohort.marker.between(1, 3) & (cohort.index % 3 > 0)))
    study = (
        cutline.load(sent, "outcome", "marker", event="Poor")
        .with_rule(m.Thresholds(1, 3))
        .with_second_test("risk", 0.3)
    )
    (path := tmp_path / "a.html").write_text(cutline.report_html(study), "utf-8")
    page = visit(path.as_uri())
    for place, pixels in ((1, 40), (2, -30)):
        for _ in drag(page, page.locator('#live [role="slider"]').nth(place), (pixels, 0)):
            (low, high, cutoff), matrix = shown(page)
            exact = study.with_rule(m.Thresholds(low, high)).with_second_test("risk", cutoff).matrix.bare
            assert vars(matrix) == {cell: int(whole(size)) for cell, size in vars(exact).items()}
    assert exact.tp % 1 and "stand for them" in page.locator(".remark").inner_text()
