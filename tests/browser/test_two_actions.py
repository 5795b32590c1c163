"""The shortest way from the first screen to the answer."""

from scripts.harness import pick, press, upload

from .looking import shown, text


def test_an_ordinary_file_takes_two_actions_and_a_falling_marker_one_more(visit, cohort, tmp_path):
    is_poor = cohort.outcome == "Poor"
    rows = cohort[["risk"]].assign(sepsis=is_poor.map({True: "Present", False: "Absent"}), reserve=-cohort.marker)
    rows.to_csv(path := tmp_path / "ordinary.csv", index=False)
    page = visit()
    press(page, "Upload your own data")
    upload(page, path)
    matrix = shown(page)[1]
    assert page.url.endswith("/explore") and matrix.tp + matrix.fn == is_poor.sum()
    assert "Event: sepsis = Present" in text(page).replace("\u200b", "")

    is_faint = "el => { while (el && getComputedStyle(el).filter == 'none') el = el.parentElement; return !!el }"
    pick(page, "Score", "reserve")
    assert page.locator(".live").evaluate(is_faint)
    press(page, "Lower values mean")
    assert not page.locator(".live").evaluate(is_faint) and "below chance" not in text(page)
