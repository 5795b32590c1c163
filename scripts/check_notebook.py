"""Prove the live view in a real JupyterLab: pip install jupyterlab, then python -m scripts.check_notebook [FOLDER]

Screenshots go to FOLDER. Lab's settings, its kernel and the notebook live in a temporary one.
"""

import json
import re
import secrets
import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import FrameLocator, Page, expect

from .harness import ROOT, centre, chromium, serving

DATA = """import numpy as np
rng = np.random.default_rng(0)
y = rng.random(300) < 0.3
s = (1 / (1 + np.exp(1 - rng.normal(size=300) - 1.5 * y))).round(3) + 0.0000777
z = rng.normal(size=300) + y
"""
CELLS = [
    DATA + "import cutline",
    "first = cutline.explore(y, s, rule=0.3, group=np.arange(300) % 2)\nfirst",
    "second = cutline.explore(y, {'<b>$marker$': -s, 'other': z}, lower_is_event='<b>$marker$')\nsecond",
    "cutline.evaluate(y, s, rule=0.3)",
    "",
]
SETTINGS = {
    "@jupyter-widgets/jupyterlab-manager/plugin": {"saveState": True},
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/completer-extension/manager": {"autoCompletion": False},
}


def prepare(folder: Path) -> None:
    cells: list[dict[str, object]] = [
        {"cell_type": "code", "id": str(at), "source": text, "metadata": {}, "outputs": [], "execution_count": None}
        for at, text in enumerate(CELLS)
    ]
    about = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    (folder / "a.ipynb").write_text(json.dumps({"cells": cells, "metadata": about, "nbformat": 4, "nbformat_minor": 5}))
    for name, settings in SETTINGS.items():
        (path := folder / "config/lab/user-settings" / f"{name}.jupyterlab-settings").parent.mkdir(parents=True)
        path.write_text(json.dumps(settings))


def command(page: Page, name: str, **arguments: object) -> None:
    page.evaluate("async ([name, given]) => { await jupyterapp.commands.execute(name, given) }", [name, arguments])


def python(page: Page, code: str) -> str:
    """Run it in the last cell, and give what it prints."""
    return str(
        page.evaluate(
            """async (code) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.activeCellIndex = 4;
                notebook.deselectAll();
                notebook.activeCell.model.sharedModel.setSource(code);
                await jupyterapp.commands.execute("notebook:run-cell");
                return notebook.activeCell.model.outputs.toJSON().map((each) => each.text ?? each.evalue).join("");
            }""",
            code,
        )
    ).strip()


def view(page: Page, cell: int) -> FrameLocator:
    page.evaluate("(at) => jupyterapp.shell.currentWidget.content.scrollToItem(at, 'start')", cell)
    frame = page.locator(f".jp-Cell[data-windowed-list-index='{cell}']").frame_locator("iframe")
    frame.locator(".histogram .main-svg").first.wait_for()
    return frame


def shows(frame: FrameLocator, cutoff: float) -> None:
    """The count on screen is that of the rows, one by one."""
    data: dict[str, np.ndarray] = {}
    exec(DATA, data)
    expect(frame.get_by_role("slider").first).to_have_attribute("aria-valuenow", str(cutoff))
    expect(frame.locator("[data-cell=tp]").first).to_have_text(str(data["y"][data["s"] >= cutoff].sum()))


def check(page: Page, folder: Path, pictures: Path) -> None:
    page.wait_for_function(
        "() => window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
    )
    command(page, "notebook:run-all-cells")
    shows(first := view(page, 1), 0.3)
    (handle := first.get_by_role("slider").first).scroll_into_view_if_needed()
    page.mouse.move(*(start := centre(handle)))
    page.mouse.down()
    page.mouse.move(start[0] + 90, start[1], steps=6)
    expect(handle).not_to_have_attribute("aria-valuenow", "0.3")
    page.mouse.up()
    page.screenshot(path=pictures / "notebook-light.png")
    shows(first, dragged := float(handle.get_attribute("aria-valuenow") or ""))
    assert python(page, "print(first.rule.low, second.rule.low < 0)") == f"{dragged} True"
    print("works: a drag, read from Python", flush=True)

    python(page, "first.rule = 0.61234; second.rule = [-0.7, -0.5, -0.2]")
    shows(first := view(page, 1), 0.61234)
    (field := first.locator(".condition input:visible").first).fill("0.45678")
    field.press("Enter")
    shows(first, 0.45678)
    expect((second := view(page, 2)).get_by_role("slider")).to_have_count(3)
    second.get_by_role("slider").first.press("ArrowRight")
    assert python(page, "print(first.rule.low, second.rule.low > -0.7, *second.rule.apply([-1]))") == (
        "0.45678 True very high"
    )
    print("works: a rule set from Python, typing, keys, and two views apart", flush=True)

    command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(view(page, 2).locator("html")).to_have_class("dark")
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    page.screenshot(path=pictures / "notebook-dark.png")
    page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(3, 'start')")
    expect(page.get_by_role("table", name="Confusion matrix")).to_be_visible()
    page.screenshot(path=pictures / "notebook-tables.png")
    print("works: the dark theme", flush=True)

    with page.expect_download():
        view(page, 1).get_by_role("button", name="as PNG").first.click()
    by_group = "cutline.Rule.for_groups('group', {'0': cutline.Rule(0.3, 0.3), '1': cutline.Rule(0.5, 0.5)})"
    python(page, f"first.rule = {by_group}")
    expect((handles := view(page, 1).get_by_role("slider")).last).to_have_attribute("aria-valuenow", "0.5")
    handles.last.press("ArrowRight")
    page.screenshot(path=pictures / "notebook-groups.png")
    moved = python(page, "print([rule.low > 0.5 for rule in first.rule.by_group.rules]); first.rule = 0.45678")
    assert moved == "[False, True]", moved
    shows(view(page, 1), 0.45678)
    python(page, "second.rule = second.study.with_rule((-0.6, -0.4)).with_second_test('other', 0).rule")
    expect(view(page, 2).get_by_text("2. other")).to_be_visible()
    page.screenshot(path=pictures / "notebook-second-test.png")
    print("works: a figure's download, a cutoff for each group, and a second test", flush=True)

    command(page, "docmanager:save")
    kept = (folder / "a.ipynb").read_text("utf-8")
    assert "widget-state" in kept and not re.search(r"\.(?!000)\d{3}0777", kept) and len(kept) < 100_000
    page.reload()
    page.wait_for_function("() => window.jupyterapp?.shell.currentWidget?.content?.widgets?.length")
    shows(view(page, 1), 0.45678)
    print(f"works: a reload; the saved notebook has {len(kept):,} characters and no score", flush=True)


def main(folder: Path, pictures: Path) -> None:
    prepare(folder)
    token, outside = secrets.token_hex(), list[str]()
    lab = [sys.executable, "-m", "jupyterlab", "--ip=127.0.0.1", "--port={port}", "--no-browser", "--allow-root"]
    lab += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly", f"--IdentityProvider.token={token}"]
    places = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "run",
        "IPYTHONDIR": "ip",
    }
    env = {name: str(folder / place) for name, place in places.items()}
    with (
        serving([*lab, f"--notebook-dir={folder}"], folder=ROOT, env=env, health="/api") as server,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(60_000)
        expect.set_options(timeout=30_000)
        page.on("request", lambda asked: outside.extend(re.findall(r"^https?://(?!127\.0\.0\.1).*", asked.url)))
        page.goto(f"{server.url}/lab/tree/a.ipynb?token={token}")
        try:
            check(page, folder, pictures)
        except Exception:
            page.screenshot(path=pictures / "notebook-failed.png")
            raise
        finally:
            page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    assert not outside, outside
    print("works: with no request beyond this machine")


with tempfile.TemporaryDirectory() as name:
    main(Path(name), Path(sys.argv[1] if sys.argv[1:] else name))
