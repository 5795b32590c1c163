"""Actions that follow one another before the page has answered. `tests/test_inputs.py` has those without a browser."""

from cutline.study import saved
from scripts.harness import dashboard, go, pick, press, serving, settle, type_in

from .looking import display, download, text


def type_and_tap(page, label, typed, button):
    """The box is left, and the button pressed, in one instant."""
    page.get_by_label(label).fill(typed)
    page.get_by_role("button", name=button).first.tap()
    settle(page)


def saved_analysis(page, folder):
    return saved.load(download(page, "Save the analysis", folder).read_bytes())


def test_a_tap_acts_on_what_was_typed_just_before_it(visit, tmp_path):
    page = visit("/choose?example=kuhn", has_touch=True)
    pick(page, "Your goal", "Miss at most so many")
    type_and_tap(page, "Miss at most", "20", "Use: Safer")
    go(page, "Decide")
    assert saved_analysis(page, tmp_path).record.origins[-1].goal == "assured-sensitivity=0.8"

    go(page, "Choose")
    type_in(page, "Positive call's edge", "0.777")
    go(page, "Validate")
    type_in(page, "Sensitivity at least", "10")
    type_and_tap(page, "Sensitivity at least", "99", "Lock this rule")
    go(page, "Decide")
    assert [trial.goal for trial in saved_analysis(page, tmp_path).record.trials] == ["sensitivity=99%"]


def test_esc_closes_a_list_and_erases_nothing(visit, tmp_path):
    page = visit("/decide")
    press(page, "Pin this rule")
    page.get_by_role("button", name="Pin", exact=True).click()
    settle(page)
    pick(page, "The decision", "Option 1")
    type_in(page, "Tests a year", "500")
    page.keyboard.press("Escape")
    page.get_by_role("combobox", name="The decision").click()
    page.get_by_role("option").first.wait_for()
    page.keyboard.press("Escape")
    page.get_by_role("option").first.wait_for(state="hidden")
    page.keyboard.press("Escape")
    go(page, "Compare")
    press(page, "Side by side")
    page.get_by_role("combobox", name="Scores to compare").click()
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    go(page, "Decide")
    analysis = saved_analysis(page, tmp_path)
    assert (analysis.decision, analysis.tests_a_year, len(analysis.compared)) == ("Option 1", 500, 2)

    page.get_by_role("button", name="Clear value").first.click()
    settle(page)
    assert saved_analysis(page, tmp_path).decision is None


def test_the_later_of_two_uploads_wins_though_it_arrives_first(visit, cohort, tmp_path):
    for name in ("slow", "quick"):
        cohort.assign(outcome=cohort.outcome == "Poor", batch=name).to_csv(tmp_path / f"{name}.csv", index=False)
    page = visit("/data")
    held = []
    page.route("**/transfer", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/transfer"):
        page.locator("input[type=file]").first.set_input_files(tmp_path / "slow.csv")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "quick.csv")
    page.get_by_text("quick.csv. ").wait_for()
    held[0].continue_()
    settle(page)
    assert "slow.csv" not in text(page)


def test_a_second_download_waits_for_the_first(visit):
    page = visit("/report")
    names = []
    page.on("download", lambda started: names.append(started.suggested_filename))
    with page.expect_download(lambda started: started.suggested_filename.endswith(".json")):
        press(page, "A spreadsheet")
        page.get_by_role("button", name="Download the workbook").click()
        page.get_by_role("radio", name="A paper").click()
        for label in ("Download the Word file", "Save the analysis"):
            page.get_by_role("button", name=label).click()
        go(page, "Explore")
    settle(page)
    assert sorted(names) == ["cutline-analysis.json", "cutline-report.docx", "cutline-report.xlsx"]

    names.clear()
    with page.expect_download(lambda _: len(names) == 3):
        page.get_by_role("button", name="as PNG").evaluate_all("(all) => all.forEach((button) => button.click())")
    assert len(set(names)) == 3


def test_a_reload_and_a_restart_keep_what_was_set_or_half_typed(visit):
    def on_screen():
        go(page, "Choose")
        typed = {"cv": page.get_by_label("CV (%)").input_value()}
        go(page, "Explore")
        typed["log"] = page.get_by_role("button", name="Log", exact=True, include_hidden=True).get_attribute(
            "aria-pressed"
        )
        press(page, "Pin this rule")
        return typed | {"note": page.get_by_label("Note").input_value()}

    with serving(dashboard()) as first:
        page = visit(f"{first.url}/data")
        press(page, "Paste cells")
        page.get_by_label("Copy the cells").fill(
            "y,x\n" + "".join(f"{n % 2},{n + 11 * (n % 2)}\n" for n in range(1, 40))
        )
        assert "y,x" not in page.evaluate("JSON.stringify({...sessionStorage})")
        press(page, "Read the cells")
        go(page, "Choose")
        press(page, "Grey zone")
        page.get_by_text("The assay's imprecision").click()
        type_in(page, "CV (%)", "7")
        go(page, "Explore")
        display(page, "Log")
        press(page, "Pin this rule")
        page.get_by_label("Note").fill("Half of a")
        page.reload()
        settle(page)
        assert on_screen() == {"cv": "7", "log": "true", "note": "Half of a"}
        page.get_by_label("Note").fill("Half of a note")
    page.get_by_text("Cutline cannot be reached").wait_for()
    with serving(dashboard(), port=first.port):
        settle(page)
        assert on_screen() == {"cv": "7", "log": "true", "note": "Half of a note"}
        page.get_by_role("button", name="Pin", exact=True).click()
        settle(page)
        go(page, "Report")
        page.get_by_text("Change what it holds").click()
        page.get_by_label("Title").fill("Half a title")
        page.reload()
        settle(page)
        assert page.get_by_label("Title").input_value() == "Half a title"
        assert on_screen()["note"] == ""
