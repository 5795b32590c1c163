import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import metrics as m
from cutline import words
from scripts.harness import centre, go, pick, press, settle, type_in, upload
from tests import slow

from .looking import display, download, drag, shown, text


def true_matrix(cohort, rule, lower=False):
    return slow.matrix(cohort.outcome == "Poor", cohort.marker, rule, lower)


def test_a_first_visit_shows_an_example_on_one_screen_and_a_way_to_upload(visit):
    page = visit()
    assert shown(page)[1] == cutline.example("lvad").matrix and "synthetic" in text(page)
    press(page, "Equivocal band")
    for selector in ("[data-testid=stMain]", ".numbers"):
        assert page.locator(selector).evaluate("(part) => part.scrollHeight <= part.clientHeight + 1")
    press(page, "Upload your own data")
    assert page.locator("input[type=file]").count() == 1


def test_every_handle_moves_every_number_during_the_drag(uploaded, cohort):
    page, rules = uploaded, set()
    handles = [page.get_by_role("slider"), page.locator(".histogram .grip"), *page.locator(".grip.point:visible").all()]
    for handle in handles:
        for _ in drag(page, handle, (40, -15), (-25, 25)):
            rule, matrix = shown(page)
            rules.add(rule)
            assert matrix == true_matrix(cohort, rule)
            found = m.MEASURES["ppv"](matrix)
            row = page.locator("[data-measure=ppv] td").all_inner_texts()
            assert row == [words.percent(found.value), words.bounds(found), words.fraction(found)]
    assert len(rules) >= 7
    press(page, "In words")
    assert page.locator(".frequencies").inner_text() == words.Names(event="Poor").frequencies(matrix)
    go(page, "Decide")
    assert f"marker ≥ {words.exact(rule.low)}" in text(page)
    go(page, "Explore")
    assert shown(page)[0] == rule


@pytest.mark.parametrize("lower", [False, True])
def test_a_band_moves_whole_or_by_an_edge(uploaded, cohort, lower):
    page = uploaded
    if lower:
        go(page, "Data")
        pick(page, "Which values suggest", "Lower values")
        go(page, "Explore")
        assert "below chance" in text(page)
    press(page, "Equivocal band")
    display(page, "Linear")
    low, high = ("Positive", "Negative") if lower else ("Negative", "Positive")
    type_in(page, f"{low} call's edge", "0,5")
    type_in(page, f"{high} call's edge", "3")
    assert shown(page) == (m.Thresholds(0.5, 3), true_matrix(cohort, m.Thresholds(0.5, 3), lower))
    for _ in drag(page, page.locator(".band"), (60, 0)):
        moved, matrix = shown(page)
        assert moved.low > 0.5 and moved.high - moved.low == pytest.approx(2.5, abs=0.06)
        assert matrix == true_matrix(cohort, moved, lower)
    for _ in drag(page, page.get_by_role("slider").last, (50, 0), (-900, 0)):
        rule, matrix = shown(page)
        assert rule.low == moved.low < rule.high and matrix == true_matrix(cohort, rule, lower)
    type_in(page, f"{high} call's edge", "4")
    press(page, "With and without band")
    rule = shown(page)[0]
    counts = m.Counts.of(cohort.outcome == "Poor", cohort.marker, lower_is_event=lower)
    sides = [m.kuhn_measures(counts, each) for each in (rule, m.Thresholds.cutoff(rule.middle))]
    for key in m.KUHN_MEASURES:
        assert page.locator(f"[data-measure=kuhn_{key}] td").all_inner_texts() == [
            words.style(key)(side[key]) for side in sides
        ]
    if lower:
        press(page, "Higher values mean")
        assert "below chance" not in text(page)


def test_keys_strictness_and_bad_typing(uploaded, cohort):
    page, tied = uploaded, float(cohort.marker.mode()[0])
    type_in(page, "Positive call's edge", str(tied))
    page.get_by_label("Positive call's comparison").select_option(">")
    assert (
        shown(page)[1]
        == true_matrix(cohort, m.Thresholds.cutoff(tied, strict=True))
        != true_matrix(cohort, m.Thresholds.cutoff(tied))
    )
    type_in(page, "Positive call's edge", "abc")
    assert "Type a number" in text(page) and shown(page)[0].low == tied
    page.get_by_role("slider").focus()
    seen = [tied]
    for _ in range(6):  # answers from Python to earlier keys must not pull the handle back
        page.keyboard.press("ArrowRight")
        seen.append(shown(page)[0].low)
    settle(page)
    assert seen == sorted(set(seen)) and shown(page)[0].low == seen[-1]


def test_a_pin_is_drawn_and_its_difference_follows_the_drag(visit):
    page, counts = visit(), cutline.example("lvad").counts
    type_in(page, "Positive call's edge", "0.15")
    press(page, "Pin this rule")
    page.get_by_role("textbox", name="Name").fill("<b>Screen</b>")
    page.get_by_role("button", name="Pin", exact=True).click()
    settle(page)
    pinned = counts.matrix(m.Thresholds.cutoff(0.15))
    for _ in drag(page, page.get_by_role("slider"), (150, 0)):
        now = shown(page)[1]
        said = f"would give {pinned.tp - now.tp} more found, {pinned.fp - now.fp} more false alarms"
        assert page.locator(".gap").inner_text() == said
    assert page.locator(".overlay .pin").count() == 3  # on the histogram and on both curves
    layers_over_letter = page.locator(".histogram .overlay > g:has(> .pin) ~ *")
    assert layers_over_letter.count() == 1  # the tiers' names, and not the rule's line
    assert "<b>Screen</b>" in page.locator(".histogram .overlay").text_content()
    press(page, "<b>Screen</b>")
    assert shown(page)[1] == pinned and "the same counts" in text(page)


def test_a_swapped_panel_follows_the_drag_and_survives_a_page_switch(visit):
    page = visit()
    display(page, "Subgroups")
    go(page, "Compare")
    go(page, "Explore")
    marks = page.locator(".panel .overlay")
    seen = {marks.inner_html() for _ in drag(page, page.get_by_role("slider"), (-60, 0), (-150, 0)) if shown(page)}
    assert len(seen) == 2 and not page.locator(".outdated").count()
    sides = page.locator(".curve .graph").first.evaluate("({_fullLayout: at}) => [at.xaxis._length, at.yaxis._length]")
    assert sides[0] == sides[1] > 150


def test_a_small_study_opens_as_dots_and_six_scores_keep_their_curves_in_view(visit, tmp_path):
    rng, outcome = np.random.default_rng(0), np.arange(60) % 2
    frame = pd.DataFrame({"outcome": outcome} | {f"test_{name}": rng.normal(outcome) for name in "abcdef"})
    frame.to_csv(path := tmp_path / "small.csv", index=False)
    page = visit("/data")
    upload(page, path)
    go(page, "Explore")
    matrix = shown(page)[1]
    circles = page.locator(".histogram .overlay path").evaluate_all(
        "(paths) => paths.map((path) => path.getAttribute('d').split('Z').length - 1).filter(Boolean)"
    )
    assert circles == [30, 30, matrix.fn, matrix.fp]
    go(page, "Compare")
    press(page, "Side by side")
    compared = [slider.get_attribute("aria-label").split()[-1] for slider in page.get_by_role("slider").all()]
    pick(page, "Scores to compare", *frame.columns.drop(["outcome", *compared]))
    assert page.locator(".card").count() == 6 and "has the highest ROC area" in text(page)
    assert page.locator(".curve").last.evaluate("(curve) => curve.getBoundingClientRect().bottom <= innerHeight")


def test_a_finger_drags(visit):
    page = visit(has_touch=True, viewport={"width": 820, "height": 1180})
    before, (x, y) = shown(page)[0], centre(page.get_by_role("slider"))
    touch = page.context.new_cdp_session(page)
    for kind, right in (("touchStart", 0), ("touchMove", -30), ("touchMove", -80)):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x + right, "y": y}]})
    rule, matrix = shown(page)
    assert rule.low < before.low and matrix == cutline.example("lvad").counts.matrix(rule)


def test_with_thinned_stops_a_typed_value_is_exact_and_a_report_snaps(visit, tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"outcome": rng.integers(2, size=60_000), "score": rng.random(60_000)})
    frame.to_csv(path := tmp_path / "large.csv", index=False)
    counts, page = m.Counts.of(frame.outcome, frame.score), visit("/data")
    upload(page, path)
    go(page, "Explore")
    type_in(page, "Positive call's edge", "0.123456789")
    assert shown(page) == (m.Thresholds.cutoff(0.123456789), counts.matrix(m.Thresholds.cutoff(0.123456789)))
    go(page, "Report")
    report = visit(download(page, "Download the report", tmp_path).as_uri())
    assert shown(report)[0].low == 0.123456789
    type_in(report, "Positive call's edge", "0.7654321")
    rule, matrix = shown(report)
    assert "Snapped" in text(report) and rule.low != 0.7654321 and matrix == counts.matrix(rule)


def test_the_overlay_lies_on_plotlys_axes_and_is_in_the_downloads(visit, tmp_path):
    page = visit()
    for axis in ("Linear", "Log"):
        display(page, axis)
        expected = page.locator(".histogram .graph").evaluate(
            "(graph, x) => graph.getBoundingClientRect().x + graph._fullLayout.xaxis._offset + "
            "graph._fullLayout.xaxis.d2p(x)",
            shown(page)[0].low,
        )
        assert centre(page.get_by_role("slider"))[0] == pytest.approx(expected, abs=1)
    picture = download(page, "by outcome as SVG", tmp_path).read_text("utf-8")
    assert f"Missed ({shown(page)[1].fn})" in picture and "Positive if forest_risk ≥" in picture
