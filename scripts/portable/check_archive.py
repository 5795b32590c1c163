"""Use the Windows folder under Wine: python -m scripts.portable.check_archive OUT.zip

Needs Chromium, and Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32. All data are synthetic.
"""

import io
import json
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import rdata
from playwright.sync_api import Page, expect

from cutline.dashboard.server.bind_address import FIRST_PORT, LOOPBACK
from scripts.harness import LAPTOP_SCREEN, ROOT, centre, chromium, go, passed, press, settle, upload

from .wine import Wine, wine_with_archive

_RANDOM = np.random.default_rng(0)
_EVENT = _RANDOM.integers(0, 2, 300)
CASES = pd.DataFrame({"outcome": _EVENT, "score": _RANDOM.normal(_EVENT + 5).round(3)})
EVALUATE = """
import contextlib, io, json, sys
from cutline.cli import main
for path in sys.argv[1:]:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        main(["evaluate", path, *"--outcome outcome --score score --choose youden --hidden-rows use --json".split()])
    print(json.dumps(json.loads(printed.getvalue())))
"""
# Wine's cmd expands a variable's value again, so there a name cannot hold both % and !.
DROPPED = ("R&D%OS%^é.csv", "R & D, at last!.csv")


def write_files(folder: Path) -> None:
    """Write the cases in each format that can be written here, and copy the tests' files in the others."""
    CASES.to_csv(folder / "données.csv", index=False)
    CASES.to_csv(folder / "données.txt", index=False, sep="\t", decimal=",", encoding="utf-16")
    CASES.to_excel(folder / "données.xlsx", index=False)
    CASES.to_excel(folder / "données.ods", index=False)
    CASES.to_parquet(folder / "données.parquet")
    CASES.to_stata(folder / "données.dta", write_index=False)
    pyreadstat.write_sav(CASES, folder / "données.sav")
    pyreadstat.write_xport(CASES, folder / "données.xpt")
    rdata.write_rds(folder / "données.rds", CASES)
    for path in ROOT.glob("tests/files/synthetic.*"):
        shutil.copy(path, folder)


def output_at_end(process: "subprocess.Popen[bytes]", status: int = 0) -> str:
    """Press a key in a process, check that it ends with this status, and give what it printed."""
    printed, _ = process.communicate(b"\n", timeout=600)
    output = printed.decode(errors="replace")
    assert process.returncode == status, output
    return output


def rounded_json(line: str) -> object:
    """A line of JSON with its numbers to nine digits, on which two systems should agree."""
    return json.loads(line, parse_float=lambda number: f"{float(number):.9g}")


def check_formats(wine: Wine, data: Path) -> None:
    """Check that each file gives the same numbers under Wine as on Linux."""
    paths = sorted([*data.glob("données.*"), *data.glob("synthetic.*")])
    process = wine.python(EVALUATE, *map(wine.windows_path, paths))
    linux_lines = subprocess.check_output([sys.executable, "-c", EVALUATE, *paths], cwd=ROOT, text=True).splitlines()
    wine_lines = output_at_end(process).splitlines()
    for path, on_wine, on_linux in zip(paths, wine_lines, linux_lines, strict=True):
        assert rounded_json(on_wine) == rounded_json(on_linux), path.name
        passed(f"{path.name} gives the numbers that it gives on Linux")


def _expect_error(process: "subprocess.Popen[bytes]", explanation: str) -> None:
    output = output_at_end(process, status=2)
    assert explanation in output and "Press any key" in output, output


def check_errors(wine: Wine, data: Path) -> None:
    """Check the window's message for a launcher without its folder, and for a file without rows."""
    lone_folder = data / "still zipped"
    lone_folder.mkdir()
    shutil.copy(wine.folder / "Cutline.bat", lone_folder)
    _expect_error(wine.start(folder=lone_folder), "Extract All")
    empty_file = data / "empty.csv"
    empty_file.write_text("outcome,score\n")
    _expect_error(wine.start(wine.windows_path(empty_file)), "no rows")
    passed("an error is explained, and the window waits")


def _output_until_serving(process: "subprocess.Popen[bytes]") -> str:
    assert process.stdout
    output = ""
    while "To stop" not in output:
        line = process.stdout.readline().decode()
        assert line and "Press any key" not in line, output
        output += line
    return output


def _wait_for_browser(wine: Wine) -> str:
    """What the default browser is asked to open within five minutes, or else an empty text."""
    for _ in range(3000):
        if wine.opened.exists() and wine.opened.stat().st_size:
            return wine.opened.read_text("utf-8")
        time.sleep(0.1)
    return ""


def start_dashboard(wine: Wine, arguments: str = "") -> str:
    """Run Cutline.bat, and give the address that it opens, which must lead where the printed link does."""
    wine.opened.unlink(missing_ok=True)
    output = _output_until_serving(wine.start(arguments))
    address = _wait_for_browser(wine)
    assert address, f"No browser was opened.\n{output}"
    link = re.findall(r"http://\S+", output)[0]
    assert f":{FIRST_PORT}/" not in link and "streamlit" not in output.lower(), output
    assert address == link or "/Cutline/temp/" in address, address
    return address


def check_drag(page: Page) -> None:
    """Drag the cutoff, and check the positives on screen against the rows."""
    handle = page.get_by_role("slider").first
    handle.scroll_into_view_if_needed()
    before = handle.get_attribute("aria-valuenow")
    x, y = centre(handle)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y, steps=4)
    page.mouse.up()
    expect(handle).not_to_have_attribute("aria-valuenow", before or "")
    page.wait_for_timeout(500)
    is_positive = CASES.score >= float(handle.get_attribute("aria-valuenow") or "")
    for cell, outcome in (("tp", 1), ("fp", 0)):
        count = (is_positive & (CASES.outcome == outcome)).sum()
        expect(page.locator(f"[data-cell={cell}]").first).to_have_text(str(count))


def download(page: Page, button: str) -> bytes:
    """Press a button, and give the file that it downloads."""
    with page.expect_download() as started:
        page.get_by_role("button", name=button).first.click()
    return started.value.path().read_bytes()


def check_reports(page: Page, scratch: Path) -> None:
    """Download each form of the report from its page, and open it."""
    report = scratch / "report.html"
    report.write_bytes(download(page, "Download the report"))
    press(page, "A paper")
    with zipfile.ZipFile(io.BytesIO(download(page, "Download the Word file"))) as word_file:
        assert "données" in word_file.read("word/document.xml").decode()
        assert any("media/" in name for name in word_file.namelist())
    press(page, "A spreadsheet")
    sheets = pd.read_excel(io.BytesIO(download(page, "Download the workbook")), sheet_name=None, engine="calamine")
    assert len(sheets) > 1
    page.goto(report.as_uri())
    check_drag(page)
    passed("the report, the Word file and the workbook")


def check_dashboard(wine: Wine, data: Path, page: Page) -> None:
    """Start Cutline with a double click, upload a workbook, and visit every page."""
    page.goto(start_dashboard(wine))
    settle(page)
    passed("a double click opens the browser, on a free port")
    press(page, "Upload your own data")
    upload(page, data / "données.xlsx")
    check_drag(page)
    passed("an upload and a drag")
    for name in ("Choose", "Compare", "Check", "Validate", "Decide", "Learn", "Report"):
        go(page, name)
        assert not page.get_by_test_id("stException").count() and "went wrong" not in page.inner_text("body"), name
    passed("each page")
    check_reports(page, wine.scratch)


def check_drops(wine: Wine, data: Path, page: Page) -> None:
    """Check that a file with an awkward name opens when it is dropped on Cutline.bat."""
    for name in DROPPED:
        path = wine.windows_path(data / name)
        page.goto(start_dashboard(wine, f'"{path}"' if " " in path else path))
        page.wait_for_url(re.compile("^http:"))
        settle(page)
        go(page, "Data")
        expect(page.locator("body")).to_contain_text(name, timeout=60_000)
        passed(f"dropping {name}")


def check_archive(archive: Path) -> None:
    """Use an archive in every way, while Cutline's usual port is busy."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        wine_with_archive(archive, Path(scratch)) as wine,
        socket.socket() as port_holder,
    ):
        with suppress(OSError):  # it is busy already
            port_holder.bind((LOOPBACK, FIRST_PORT))
            port_holder.listen()
        data = wine.drive / "data"
        data.mkdir()
        write_files(data)
        for name in DROPPED:
            shutil.copy(data / "données.csv", data / name)
        before = wine.times_outside_folder()
        with chromium() as browser:
            page = browser.new_page(viewport=LAPTOP_SCREEN)
            page.set_default_timeout(180_000)
            check_dashboard(wine, data, page)
            check_drops(wine, data, page)
        written = wine.times_outside_folder().items() - before.items()
        assert not written, written
        passed("no file is written outside the folder")
        check_errors(wine, data)
        check_formats(wine, data)


if __name__ == "__main__":
    check_archive(Path(sys.argv[1]))
