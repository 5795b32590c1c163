"""A ranking that was only looked at stays on the record through a reload."""

from scripts.harness import go, press, settle, type_in


def test_rows_that_were_ranked_validate_only_the_best_of_every_column(visit):
    page = visit("/compare?example=breast-cancer")
    press(page, "Go on with all patients")
    page.locator(".ranking .pick").first.wait_for()
    page.reload()
    settle(page)
    go(page, "Validate")
    press(page, "Set 30% aside")
    press(page, "Lock this rule and validate it")
    page.get_by_text("it had already seen the cases").first.wait_for()

    go(page, "Compare")
    press(page, "New score")
    type_in(page, "Only the best", "2")
    page.get_by_test_id("stBaseButton-primary").filter(has_text="Combine").click()
    page.get_by_text("The best 2 of 4 markers").wait_for()
    go(page, "Validate")
    press(page, "Lock this rule and validate it")
    page.get_by_text("Tested, not validated: it had no target.").wait_for()
