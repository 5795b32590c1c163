import re

import pandas as pd

from cutline import metrics as m
from scripts.harness import go, pick, press, settle, type_in, upload

from .looking import shown, text


def test_bad_input_gets_its_cause_and_loses_nothing(uploaded, tmp_path):
    page, before = uploaded, shown(uploaded)
    go(page, "Data")
    for content, cause in (
        (b"", "The file is empty"),
        (bytes(range(256)) * 9, "not a table"),
        (b"name,outcome\nfirst,yes\nsecond,no\nthird,no\n", "no numeric column"),
        (b"outcome,score\n1,0.5\n1,0.7\n", "cases with the event and cases without"),
    ):
        (path := tmp_path / "bad.csv").write_bytes(content)
        upload(page, path)
        assert cause in page.get_by_role("alert").first.inner_text()
    go(page, "Explore")
    assert shown(page) == before and "not in use yet" in text(page)
    go(page, "Data")
    press(page, "Cancel this change")
    assert "400 rows used" in text(page)


def test_a_papers_two_by_two_table_is_typed_in(visit):
    page = visit("/data")
    press(page, "Type a table")
    for label, count in (("True positives", "45"), ("False positives", "1,020"), ("False negatives", "5")):
        page.get_by_label(label).fill(count)
    type_in(page, "True negatives", "900")
    assert shown(page)[1] == m.Matrix(tp=45, fp=1020, fn=5, tn=900)


def test_pasted_words_and_three_outcomes_are_settled_by_questions(visit):
    page = visit("/data")
    press(page, "Paste cells")
    page.get_by_label("Copy the cells").fill(
        "outcome\trisk\nwell\tlow\nwell\thigh\nill\thigh\nill\tmid\nlost\tlow\nwell\tlow"
    )
    press(page, "Read the cells")
    page.keyboard.press("Escape")
    pick(page, "Pick the words", "low", "mid", "high")
    press(page, "Use this order")
    for value, meaning in (("ill", "Event"), ("lost", "Leave out"), ("well", "No event seen")):
        page.get_by_role("radiogroup", name=value).get_by_role("radio", name=meaning, exact=True).click()
        settle(page)
    press(page, "Use these meanings")
    type_in(page, "Positive call's edge", "mid")
    assert shown(page)[1] == m.Matrix(2, 1, 0, 2) and "5 of 6 rows used, 1 left out" in text(page)


def test_sheets_decimals_codes_and_subsets(visit, tmp_path):
    rows = pd.DataFrame(
        {"outcome": [0, 1, 0, 1, 1], "score": ["1,500", "2,500", "<1", "999", "3,000"], "site": list("AAAAB")}
    )
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        rows.assign(score=range(5)).to_excel(book, sheet_name="Old", index=False)
        rows.to_excel(book, sheet_name="New", index=False)
    page = visit("/data")
    upload(page, path)
    go(page, "Data")
    pick(page, "Sheet", "New")
    press(page, "Comma:")
    press(page, "999 means no result")
    page.get_by_text("Subsets, counts").click()
    page.wait_for_function("() => !document.querySelector('details').getAnimations({subtree: true}).length")
    pick(page, "Use only rows where", "site")
    pick(page, "is one of", "A")
    assert "3 of 5 rows used" in text(page) and "1 result of “<1”" in text(page)
    go(page, "Explore")
    for cutoff, matrix, guess in (("1", m.Matrix(1, 1, 0, 1), False), ("0.9999", m.Matrix(1, 2, 0, 0), True)):
        type_in(page, "Positive call's edge", cutoff)
        assert shown(page)[1] == matrix and ("inside the range “<1”" in text(page)) == guess


def test_a_tally_is_asked_about_and_then_its_direction(visit, tmp_path):
    (path := tmp_path / "tally.csv").write_text("outcome,score,n\n0,1,5\n0,2,40\n1,1,90\n1,2,10\n")
    page = visit("/data")
    upload(page, path)
    assert "rows used" not in text(page)
    press(page, "counts the cases")
    assert "Is that as you expect?" in text(page) and "Lower values mean" in text(page)
    page.get_by_role("button", name=re.compile("really.*= 0")).click()
    settle(page)
    assert "outcome = 0: 45 of 145" in text(page) and "below chance" not in text(page)


def test_opening_an_example_by_mistake_can_be_undone(uploaded):
    page, before = uploaded, shown(uploaded)
    go(page, "Data")
    page.get_by_text("Examples", exact=True).click()
    press(page, "Breast cancer")
    assert shown(page)[1].total() == 569
    go(page, "Data")
    press(page, "Go back to")
    go(page, "Explore")
    assert shown(page) == before
