"""Groups and a second test follow each of their handles, on Explore and in the report."""

import pytest
from playwright.sync_api import expect

import cutline
from cutline import metrics as m
from cutline.words import whole
from scripts.harness import go, press, settle

from .looking import drag, more_rules, open_report

READ_VIEW = """async (view) => {
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  const all = (selector, within = view) => [...within.querySelectorAll(selector)];
  const counts = (cells) => Object.fromEntries(cells.map((cell) => [cell.dataset.cell, Number(cell.textContent)]));
  const groups = all("[data-group]").map((card) => [card.dataset.group, counts(all("[data-cell]", card))]);
  return {
    edges: all('[role="slider"]').map((handle) => Number(handle.getAttribute("aria-valuenow"))),
    matrix: counts(all("[data-cell]").slice(0, 6)),
    groups: Object.fromEntries(groups),
    second_tests: Number(view.querySelector("[data-tests]")?.dataset.tests ?? 0),
  };
}"""


def shown(page):
    """The handles' values and the counts of the page's first live view, after the next frame."""
    return page.locator(".live").first.evaluate(READ_VIEW)


def rounded(matrix):
    return {cell: int(whole(size)) for cell, size in vars(matrix.bare).items()}


def change_rule(page, *choices, handles):
    """Pick from "More rules", and wait for the view with so many handles."""
    more_rules(page, *choices)
    expect(page.get_by_role("slider")).to_have_count(handles, timeout=40_000)
    settle(page)


def pathway_at(study, edges):
    """The LVAD example with a band for each sex and a second test, at these five edges."""
    bands = {"Female": edges[0:2], "Male": edges[2:4]}
    return study.with_groups("sex", bands).with_second_test("clinical_score", edges[4])


def drag_each_handle_of_a_pathway(page, study):
    for place, pixels in enumerate((-12, 25, -8, 40, 20)):
        before = shown(page)["edges"]
        for _ in drag(page, page.locator(".live.single [role=slider]").nth(place), (pixels, 0)):
            view = shown(page)
            exact = pathway_at(study, view["edges"])
            result = cutline.evaluate(exact)
            assert view["edges"][place] != before[place]
            assert view["matrix"] == rounded(exact.matrix)
            assert view["second_tests"] == result["sequence"]["second_tests"]
            for sex, group in result["per_group"]["groups"].items():
                assert view["groups"][sex] == {cell: group["counts"][cell] for cell in ("tp", "fp", "fn", "tn")}


def test_each_groups_handle_moves_the_pooled_matrix(visit):
    page = visit("/explore?example=lvad")
    study = cutline.example("lvad")
    change_rule(page, "for each group", "sex", handles=2)
    for place in range(2):
        for _ in drag(page, page.get_by_role("slider").nth(place), (-40 - 50 * place, 0)):
            view = shown(page)
            female, male = view["edges"]
            assert view["matrix"] == rounded(study.with_groups("sex", {"Female": female, "Male": male}).matrix)
    go(page, "Decide")
    assert female > male
    assert shown(page)["edges"] == view["edges"] and shown(page)["matrix"] == view["matrix"]


def test_a_pathway_is_built_dragged_pinned_and_reloaded(visit):
    page = visit("/explore?example=lvad")
    study = cutline.example("lvad")
    press(page, "Equivocal band")
    change_rule(page, "for each group", "sex", handles=4)
    change_rule(page, "A second test", "clinical_score", handles=5)
    drag_each_handle_of_a_pathway(page, study)
    dragged = shown(page)

    press(page, "Pin")
    page.get_by_test_id("stFormSubmitButton").get_by_role("button").first.click()
    settle(page)
    page.reload()
    settle(page)
    assert shown(page) == dragged
    assert "would give the same counts" in page.locator(".pins").inner_text()

    go(page, "Decide")
    for _ in drag(page, page.get_by_role("slider").nth(3), (-15, 0)):
        strip = shown(page)
        assert strip["edges"] != dragged["edges"]
        assert strip["matrix"] == rounded(pathway_at(study, strip["edges"]).matrix)


@pytest.mark.parametrize(("removal", "handles"), [("Remove the groups", 3), ("Remove the second test", 4)])
def test_groups_are_added_to_a_second_test_and_either_is_removed_alone(visit, removal, handles):
    page = visit("/explore?example=lvad")
    press(page, "Equivocal band")
    change_rule(page, "A second test", "clinical_score", handles=3)
    low, high, cutoff = shown(page)["edges"]
    change_rule(page, "for each group", "sex", handles=5)
    assert shown(page)["edges"] == [low, high, low, high, cutoff]
    for _ in drag(page, page.get_by_role("slider").nth(1), (30, 0)):
        pass
    change_rule(page, removal, handles=handles)
    assert page.locator(".routes").count() + page.locator('[data-group="Male"]').count() == 1


def test_a_pathway_drags_in_the_report(visit, tmp_path):
    study = cutline.example("lvad")
    page = open_report(visit, pathway_at(study, [0.12, 0.3, 0.15, 0.25, 2]), tmp_path)
    drag_each_handle_of_a_pathway(page, study)


def drag_two_tests(page, study, moves):
    """Drag handles by their places, hold the matrix to the library's, and return the last one."""
    for place, pixels in moves:
        for _ in drag(page, page.locator('#live [role="slider"]').nth(place), (pixels, 0)):
            view = shown(page)
            low, high, cutoff = view["edges"]
            exact = study.with_rule(m.Thresholds(low, high)).with_second_test("risk", cutoff).matrix
            assert view["matrix"] == rounded(exact)
    return exact


def with_reflex_test(cohort, is_tested):
    table = cohort.assign(risk=cohort.risk.where(is_tested))
    study = cutline.load(table, "outcome", "marker", event="Poor")
    return study.with_rule(m.Thresholds(1, 3)).with_second_test("risk", 0.3)


def test_both_tests_drag_in_the_report_while_some_lack_the_second(visit, cohort, tmp_path):
    study = with_reflex_test(cohort, cohort.marker.between(1, 3))
    page = open_report(visit, study, tmp_path)
    assert not page.locator(".lacking").is_visible()
    matrix = drag_two_tests(page, study, [(1, 40), (2, -30), (0, 15)])
    assert matrix.equivocal and f"{matrix.equivocal} lack a result" in page.locator(".lacking").inner_text()


def test_those_with_a_second_result_stand_for_those_without_in_mid_drag(visit, cohort, tmp_path):
    study = with_reflex_test(cohort, cohort.marker.between(1, 3) & (cohort.index % 3 > 0))
    page = open_report(visit, study, tmp_path)
    matrix = drag_two_tests(page, study, [(1, 40), (2, -30)])
    assert matrix.tp % 1 and "stand in for them" in page.locator(".remark").inner_text()
