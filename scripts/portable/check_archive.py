"""Use the Windows folder under Wine: python -m scripts.portable.check OUT.zip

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
from scripts.harness import ROOT, centre, chromium, go, press, settle, upload

from .wine import Wine, unzipped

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


def passed(what: str) -> None:
    print(f"works: {what}", flush=True)


def write_files(folder: Path) -> None:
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


def ended(process: "subprocess.Popen[bytes]", status: int = 0) -> str:
    said = process.communicate(b"\n", timeout=600)[0].decode(errors="replace")
    assert process.returncode == status, said
    return said


def rounded(line: str) -> object:
    return json.loads(line, parse_float=lambda number: f"{float(number):.9g}")


def check_formats(wine: Wine, data: Path) -> None:
    paths = sorted([*data.glob("données.*"), *data.glob("synthetic.*")])
    on_wine = wine.python(EVALUATE, *map(wine.named, paths))
    on_linux = subprocess.check_output([sys.executable, "-c", EVALUATE, *paths], cwd=ROOT, text=True)
    for path, found, expected in zip(paths, ended(on_wine).splitlines(), on_linux.splitlines(), strict=True):
        assert rounded(found) == rounded(expected), path.name
        passed(f"{path.name} gives the numbers that it gives on Linux")


def check_errors(wine: Wine, data: Path) -> None:
    (alone := data / "still zipped").mkdir()
    shutil.copy(wine.folder / "Cutline.bat", alone)
    (empty := data / "empty.csv").write_text("outcome,score\n")
    for process, words in ((wine.start(folder=alone), "Extract All"), (wine.start(wine.named(empty)), "no rows")):
        said = ended(process, 2)
        assert words in said and "Press any key" in said, said
    passed("an error is explained, and the window waits")


def started(wine: Wine, arguments: str = "") -> str:
    """The address that the browser was sent to, which must lead where the printed link does."""
    wine.opened.unlink(missing_ok=True)
    process, said = wine.start(arguments), ""
    while "To stop" not in said:
        line = process.stdout.readline().decode() if process.stdout else ""
        assert line and "Press any key" not in line, said
        said += line
    for _ in range(3000):
        if wine.opened.exists() and (opened := wine.opened.read_text("utf-8")):
            break
        time.sleep(0.1)
    else:
        raise AssertionError(f"No browser was opened.\n{said}")
    link = re.findall(r"http://\S+", said)[0]
    assert f":{FIRST_PORT}/" not in link and "streamlit" not in said.lower(), said
    assert opened == link or "/Cutline/temp/" in opened, opened
    return opened


def check_drag(page: Page) -> None:
    handle = page.get_by_role("slider").first
    before = handle.get_attribute("aria-valuenow")
    x, y = centre(handle)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y, steps=4)
    page.mouse.up()
    expect(handle).not_to_have_attribute("aria-valuenow", before or "")
    page.wait_for_timeout(500)
    called = CASES.score >= float(handle.get_attribute("aria-valuenow") or "")
    for cell, count in (("tp", (called & (_EVENT == 1)).sum()), ("fp", (called & (_EVENT == 0)).sum())):
        expect(page.locator(f"[data-cell={cell}]").first).to_have_text(str(count))


def downloaded(page: Page, button: str) -> bytes:
    with page.expect_download() as download:
        page.get_by_role("button", name=button).first.click()
    return download.value.path().read_bytes()


def check_dashboard(wine: Wine, data: Path, page: Page) -> None:
    page.goto(started(wine))
    settle(page)
    passed("a double click opens the browser, on a free port")
    press(page, "Upload your own data")
    upload(page, data / "données.xlsx")
    go(page, "Explore")
    check_drag(page)
    passed("an upload and a drag")
    for name in ("Choose", "Compare", "Check", "Decide", "Learn", "Report"):
        go(page, name)
        assert not page.get_by_test_id("stException").count() and "went wrong" not in page.inner_text("body"), name
    passed("each page")
    (report := wine.scratch / "report.html").write_bytes(downloaded(page, "Download the report"))
    with zipfile.ZipFile(io.BytesIO(downloaded(page, "Word file"))) as word:
        assert "données" in word.read("word/document.xml").decode() and any("media/" in n for n in word.namelist())
    assert len(pd.read_excel(io.BytesIO(downloaded(page, "Workbook")), sheet_name=None)) > 1
    page.goto(report.as_uri())
    check_drag(page)
    passed("the report, the Word file and the workbook")


def check_drops(wine: Wine, data: Path, page: Page) -> None:
    for name in DROPPED:
        path = wine.named(data / name)
        page.goto(started(wine, f'"{path}"' if " " in path else path))
        page.wait_for_url(re.compile("^http:"))
        settle(page)
        go(page, "Data")
        expect(page.locator("body")).to_contain_text(name, timeout=60_000)
        passed(f"dropping {name}")


def check(archive: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch, unzipped(archive, Path(scratch)) as wine, socket.socket() as busy:
        with suppress(OSError):
            busy.bind((LOOPBACK, FIRST_PORT))
            busy.listen()
        (data := wine.drive / "data").mkdir()
        write_files(data)
        for name in DROPPED:
            shutil.copy(data / "données.csv", data / name)
        before = wine.outside()
        with chromium() as browser:
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.set_default_timeout(180_000)
            check_dashboard(wine, data, page)
            check_drops(wine, data, page)
        assert not (written := wine.outside().items() - before.items()), written
        passed("no file is written outside the folder")
        check_errors(wine, data)
        check_formats(wine, data)


if __name__ == "__main__":
    check(Path(sys.argv[1]))
