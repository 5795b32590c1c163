from cutline import metrics as m
from cutline import words
from scripts.harness import go, settle
from tests.analyses.agreement_studies import forbidden_in

from .looking import drag, shown, text


def test_a_drag_moves_the_percent_agreement(uploaded):
    page = uploaded
    go(page, "Data")
    page.get_by_text("The outcome is another method's result").click()
    settle(page)
    go(page, "Explore")
    for _ in drag(page, page.get_by_role("slider"), (40, 0), (-25, 0)):
        _, matrix = shown(page)
        row = page.locator("[data-measure=sensitivity] > *").all_inner_texts()
        assert row[:2] == ["Positive percent agreement", words.percent(m.MEASURES["sensitivity"](matrix).value)]
        assert forbidden_in(text(page)) == []
    assert page.locator(".curves > *").count() == 1
