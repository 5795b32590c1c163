import http.client
import re
import sys
import time
from urllib.parse import urlsplit

import pandas as pd
import psutil
import pytest
from bs4 import BeautifulSoup
from openpyxl import load_workbook

from scripts.harness import ROOT, dashboard, go, pick, press, serving, settle, type_in, upload

from .looking import download, shown, text

COLUMNS = ("--outcome", "outcome", "--event", "Poor", "--score", "marker")


def status(server, path="/", **headers):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc)
    connection.request("GET", path, headers=headers)
    return connection.getresponse()


def test_markup_in_a_file_stays_text_and_no_request_leaves(visit, server, cohort, tmp_path):
    # The addresses are on the test's own server, where the content policy would not hide a fetch.
    def nasty(name):
        return f"![a](/leak){name}<img src=/leak onerror=a.b>`:red[b]</script>"

    labels = cohort.outcome.map({"Poor": "![a](/leak)<a href=/leak>P</a>`", "Good": "<img src=/leak>G"})
    frame = pd.DataFrame(
        {
            nasty("outcome"): labels,
            nasty("score"): cohort.risk,
            nasty("x"): cohort.marker,
            nasty("site"): cohort.site.map(nasty),
        }
    )
    frame.to_csv(path := tmp_path / "![a](leak).csv", index=False)
    page = visit("/data")

    def is_clean(page):
        return not page.locator('img[src*="leak"], a[*|href*="leak"]').count()

    upload(page, path)
    assert is_clean(page)
    press(page, "P</a>` is the event")
    press(page, "Pin this rule")
    page.get_by_label("Note").fill(nasty("note"))
    type_in(page, "Name", nasty("")[:40])
    assert nasty("score") in page.get_by_role("slider").get_attribute("aria-label") and is_clean(page)
    go(page, "Compare")
    for name in ("Go on with all patients", "Side by side"):
        press(page, name)
        assert nasty("x") in text(page) and is_clean(page)
    go(page, "Check")
    pick(page, "Split by", nasty("site"))
    for name in ("Check", "Data", "Choose", "Decide", "Report"):
        go(page, name)
        assert is_clean(page)
    report = visit(download(page, "Download the report", tmp_path).as_uri())
    assert nasty("note") in text(report) and is_clean(report)
    assert all(
        url.startswith((server.url, f"blob:{server.url}", "data:")) and "leak" not in url for url in page.requested
    )
    assert [url for url in report.requested if not url.startswith("data:")] == [report.url]
    assert not any(url.startswith(f"{server.url}/media") for url in page.requested) and "?" not in page.url
    assert "leak" not in server.log.read_text()


def test_two_visitors_never_see_each_others_data(uploaded, visit, server, tmp_path):
    first, before, second = uploaded, shown(uploaded), visit("/data")
    assert "cohort.csv" not in text(second)
    (path := tmp_path / "cohort.csv").write_text("outcome,marker\n0,1\n1,2\n1,3\n")
    upload(second, path)
    go(second, "Explore")
    go(first, "Data")
    go(first, "Explore")
    assert shown(first) == before and shown(second)[1].total() == 3
    kept = [page.evaluate("JSON.parse(sessionStorage.getItem('cutline.session'))") for page in (first, second)]
    for key, answer in ((kept[0]["key"], 200), (kept[1]["key"], 404), ("", 404)):
        asked = {"Cutline-Key": key, "Cutline-Handle": kept[0]["loaded"]["file"]["data"]}
        response = status(server, "/cutline-static/transfer", **asked)
        assert response.status == answer and (answer != 200 or response.getheader("Cache-Control") == "no-store")
    go(second, "Decide")
    with second.expect_request("**/transfer") as fetched:
        download(second, "Download every row", tmp_path)
    again = {name: value for name, value in fetched.value.headers.items() if name.startswith("cutline-")}
    assert len(again) == 2 and status(server, "/cutline-static/transfer", **again).status == 404


@pytest.mark.parametrize(
    "command",
    [
        dashboard(),
        [sys.executable, "-m", "streamlit", "run", ROOT / "app.py", "--server.port={port}", "--server.headless=true"],
    ],
)
def test_either_way_of_starting_keeps_to_this_machine(command, visit, tmp_path):
    with serving(command, folder=tmp_path, env={"PYTHONPATH": str(ROOT)}) as server:
        page = visit(f"{server.url}/explore")
        assert {each.laddr.ip for each in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}
        assert "default-src 'self'" in status(server).getheader("Content-Security-Policy")
        assert status(server, Host="elsewhere.example").status == 400
        assert status(server, "/_stcore/health", Origin="http://localhost:1").status == 403
        assert "Deploy" not in text(page) and "External" not in server.log.read_text()
        assert all(url.startswith((server.url, "blob:", "data:")) for url in page.requested)


def test_a_large_upload_never_reaches_the_disk(visit, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    (path := tmp_path / "a.csv").write_text("outcome,score\n" + "0,0.25\n1,0.75\n" * 200_000)
    with serving(dashboard(), env={"TMPDIR": str(scratch)}) as server:
        page = visit(f"{server.url}/data")
        untouched = scratch.stat().st_mtime_ns, psutil.Process(server.pid).io_counters().write_bytes
        upload(page, path)
        assert "400,000 rows used" in text(page) and scratch.stat().st_mtime_ns == untouched[0]
        assert psutil.Process(server.pid).io_counters().write_bytes - untouched[1] < path.stat().st_size / 2


def test_a_named_file_needs_its_link_and_opens_on_explore(visit, cohort_file):
    with serving(dashboard(cohort_file, *COLUMNS, "--band", 1, 2)) as server:
        page = visit(server.url)
        assert "cohort.csv" not in text(page) and "with its token" in text(page)
        page.goto(server.link())  # in the same tab, which by now holds the example
        settle(page)
        assert "with its token" not in text(page)
        assert page.url.endswith("/explore") and (shown(page)[0].high, shown(page)[1].total()) == (2, 400)


def test_a_shared_file_needs_the_token_and_works_under_a_prefix(visit, cohort_file):
    sharing = ("--share", "localhost", "--listen", "127.0.0.1", "--path-prefix", "tools/cutline")
    with serving(dashboard(cohort_file, *COLUMNS, *sharing), prefix="/tools/cutline") as server:
        token = re.search(r"token=(\S+)", server.log.read_text())[1]
        assert len(token) >= 32
        for query in ("", "?token=wrong"):
            assert "cohort.csv" not in text(visit(f"{server.url}/{query}"))
        page = visit(f"{server.url}/?token={token}")
        assert shown(page)[1].total() == 400 and token not in page.url
        page.reload()
        page.get_by_text("cohort.csv").first.wait_for()
        settle(page)
        assert shown(page)[1].total() == 400


def test_downloaded_text_is_unchanged_and_a_refused_cutoff_loses_nothing(visit, tmp_path):
    lines = [f'{n % 2},{n},"{("0,019", "1,234,567")[n % 4 // 2]}"' for n in range(1, 1001)]
    (path := tmp_path / "a.csv").write_text("\n".join(["outcome,score,dose", *lines]))
    command = dashboard(path, "--outcome", "outcome", "--score", "score", "--cutoff", 900, "--group", "dose")
    with serving(command) as server:
        page = visit(server.link())
        type_in(page, "Positive call's edge", "1e308")
        assert "rule is unchanged" in text(page) and shown(page)[0].low == 900
        page.locator("[data-cell=fn]").click()
        assert download(page, "these cases", tmp_path).read_text("utf-8-sig").count('"0,019"') == 225
        page.keyboard.press("Escape")
        go(page, "Check")
        groups = download(page, "Counts by dose as CSV", tmp_path).read_text("utf-8-sig")
        assert '"All cases",1000,' in groups and '"1,234,567"' in groups
        page.evaluate(
            "addEventListener('copy', ({clipboardData}) => (window.copied = clipboardData.getData('text/html')))"
        )
        page.get_by_role("button", name="Copy Counts by dose").click()
        pasted = BeautifulSoup(page.evaluate("window.copied"), "html.parser").select("table tr")
        name, size = pasted[3].select("td")[:2]
        assert len(pasted) == 4 and (name.text, size["x:num"]) == ("1,234,567", "500") and "\\@" in name["style"]
        go(page, "Report")
        page.get_by_text("Leave out the live data").click()
        settle(page)
        assert "<script" not in download(page, "Download the report", tmp_path).read_text("utf-8")
        assert not page.locator(".preview figure").count() and page.locator(".preview .flow").count()
        press(page, "A spreadsheet")
        assert "Every cutoff" not in str(load_workbook(download(page, "Download the workbook", tmp_path)).sheetnames)


# The dashboard, with a thread that writes down which tables are in memory.
WATCHED = """
import gc, pathlib, threading, time
from cutline.cli import main
from cutline.tables.table import Table

def watch():
    while True:
        names = {each.name for each in gc.get_objects() if type(each) is Table}
        pathlib.Path("held.new").write_text(repr(names))
        pathlib.Path("held.new").replace("held")
        time.sleep(1)

threading.Thread(target=watch, daemon=True).start()
main()
"""


def test_a_visitors_data_go_after_they_leave(visit, cohort_file, tmp_path):
    def comes_to(held):
        deadline = time.monotonic() + 60
        while ("cohort.csv" in (tmp_path / "held").read_text()) != held and time.monotonic() < deadline:
            time.sleep(0.5)
        return time.monotonic() < deadline

    command = [sys.executable, "-c", WATCHED, "--port", "{port}", "--no-browser"]
    env = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "5", "PYTHONPATH": str(ROOT)}
    with serving(command, folder=tmp_path, env=env) as server:
        page = visit(f"{server.url}/data")
        upload(page, cohort_file)
        press(page, "Poor is the event")
        page.locator("[data-cell=fn]").click()
        page.get_by_text("most confidently wrong").wait_for()
        assert comes_to(held=True)
        page.close()
        assert comes_to(held=False)
