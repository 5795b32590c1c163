"""Work is never lost, and the screen never lies. `test_session_state.py` has the cases that need no browser."""

import json

from cutline.study import saved
from scripts.harness import centre, dashboard, go, press, serving, settle, type_in, upload

from .looking import download, shown, text


def saved_analysis(page, folder):
    go(page, "Report")
    return saved.load(download(page, "Save the analysis", folder).read_bytes())


def test_a_reload_and_then_a_restart_cost_no_work_and_no_upload(visit, cohort, tmp_path):
    for name, rows in cohort.groupby("set"):
        rows.to_csv(tmp_path / f"{name}.csv", index=False)
    command = dashboard(tmp_path / "train.csv", "--outcome", "outcome", "--event", "Poor", "--score", "marker")
    with serving(command) as first:
        page = visit(first.link("/validate"))
        upload(page, tmp_path / "test.csv")
        press(page, "Lock this rule")
        go(page, "Explore")
        type_in(page, "Positive call's edge", "2.5")
        before = shown(page)
        page.add_init_script(
            """new MutationObserver(() => (window.flashed ||= document.body?.textContent.includes("Heart-pump")))
                 .observe(document, {subtree: true, childList: true})"""
        )
        page.reload()
        settle(page)
        assert shown(page) == before
    page.get_by_text("Cutline cannot be reached").wait_for()
    assert page.locator("#root[inert]").count()
    page.get_by_test_id("stDialog").wait_for(state="attached")
    assert "Connection error" not in text(page) and not page.get_by_test_id("stStatusWidget").is_visible()
    with serving(command, port=first.port):  # with another token
        settle(page)
        assert shown(page) == before and not page.evaluate("window.flashed")
        analysis = saved_analysis(page, tmp_path)
        assert (analysis.source.name, len(analysis.pins), analysis.rules[0].rule) == ("train.csv", 1, before[0])
        assert "is not loaded" not in text(page) and not page.locator("input[type=file]").count()
        assert "MRN0" not in json.dumps(page.evaluate("[{...sessionStorage}, {...localStorage}]"))
        assert page.evaluate("async () => [await indexedDB.databases(), await caches.keys()]") == [[], []]


def test_quick_hands_lose_nothing(visit, cohort, tmp_path):
    page, held = visit("/data"), []
    cohort.assign(outcome=cohort.outcome == "Poor").to_csv(path := tmp_path / "slow.csv", index=False)
    page.route("**/transfer", lambda route: held.append(route))
    page.locator("input[type=file]").first.set_input_files(path)
    page.get_by_test_id("stTopNavLink").filter(has_text="Explore").first.click()
    page.get_by_role("slider").wait_for()
    (route,) = held
    route.continue_()
    settle(page)
    assert shown(page)[1].total() == 400 and len(held) == 1
    page.unroute("**/transfer")

    press(page, "Pin this rule")
    page.get_by_label("Name").fill("Once")
    pinned = shown(page)[0]
    page.get_by_role("button", name="Pin", exact=True).dblclick(delay=60)
    settle(page)
    assert shown(page)[0] == pinned
    for step in range(10):
        x, y = centre(page.get_by_role("slider"))
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 5 + step, y)
        page.mouse.up()
    on_screen = page.get_by_role("slider").evaluate(
        """async (slider) => {
          slider.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft", bubbles: true}));
          await new Promise(requestAnimationFrame);
          slider.dispatchEvent(new KeyboardEvent("keyup", {key: "ArrowLeft", bubbles: true}));
          [...document.querySelectorAll("[data-testid=stTopNavLink]")].find((a) => a.text === "Decide").click();
          return Number(slider.getAttribute("aria-valuenow"));
        }"""
    )
    settle(page)
    analysis = saved_analysis(page, tmp_path)
    assert analysis.rules[0].rule.low == on_screen != pinned.low and [pin.name for pin in analysis.pins] == ["Once"]


def test_a_tab_that_slept_takes_no_action_until_it_has_its_session_again(visit, cohort_file, tmp_path):
    with serving(dashboard(), env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "0"}) as server:
        page = visit(f"{server.url}/data")
        page.evaluate(
            """() => {
              const { send } = WebSocket.prototype;
              WebSocket.prototype.send = function (message) {
                if (window.slept) this.close();
                else send.call(this, message);
                window.slept = false;
              };
            }"""
        )
        upload(page, cohort_file)
        go(page, "Report")
        assert "/data" in page.url  # not the example's report
        press(page, "Poor is the event")
        key = "JSON.parse(sessionStorage.getItem('cutline.session')).key"
        before = page.evaluate(key)
        page.evaluate("() => { const { now } = Date; window.slept = true; Date.now = () => now() + 3_600_000; }")
        page.wait_for_function(f"before => {key} !== before", arg=before)
        settle(page)
        assert saved_analysis(page, tmp_path).source.name == "cohort.csv"


def test_long_work_can_be_stopped_and_is_not_begun_again(visit):
    page = visit("/choose")
    stop, run = page.get_by_role("button", name="Stop"), page.get_by_role("button", name="Run the bootstrap")
    type_in(page, "Resamples", "100000")
    assert not stop.is_visible()
    run.click()
    page.get_by_text("Resampling…").wait_for()
    stop.click()
    settle(page)
    assert run.is_visible() and not stop.is_visible()


def test_a_full_server_refuses_a_file_and_keeps_the_work(visit, tmp_path):
    (tmp_path / "long.csv").write_bytes(b"outcome,score\n" + b"1,3\n0,2\n" * 2_500_000)
    with serving(dashboard("--memory", 0.5)) as small:
        page = visit(small.link("/explore"))
        before = shown(page)
        go(page, "Data")
        upload(page, tmp_path / "long.csv")
        assert "too little memory free" in text(page)
        go(page, "Explore")
        assert shown(page) == before
