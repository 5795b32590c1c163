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

from .harness import LAPTOP_SCREEN, ROOT, centre, chromium, passed, serving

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
FIRST_VIEW = 1  # the places of some of those cells
SECOND_VIEW = 2
TABLES = 3
SCRATCH_CELL = 4
TYPED_CUTOFF = 0.45678
# The variables that keep Jupyter's own files in a temporary folder, each with its folder in that one.
JUPYTER_FOLDERS = {
    "JUPYTER_CONFIG_DIR": "config",
    "JUPYTER_DATA_DIR": "data",
    "JUPYTER_RUNTIME_DIR": "run",
    "IPYTHONDIR": "ip",
}
SETTINGS = {
    "@jupyter-widgets/jupyterlab-manager/plugin": {"saveState": True},
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/completer-extension/manager": {"autoCompletion": False},
}


def write_notebook_and_settings(folder: Path) -> None:
    """Write the notebook, and the settings under which Lab keeps widgets and asks the network for nothing."""
    cells: list[dict[str, object]] = [
        {"cell_type": "code", "id": str(place), "source": code, "metadata": {}, "outputs": [], "execution_count": None}
        for place, code in enumerate(CELLS)
    ]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    (folder / "a.ipynb").write_text(json.dumps(notebook))
    for name, settings in SETTINGS.items():
        path = folder / "config/lab/user-settings" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(settings))


def lab_command(page: Page, name: str, **arguments: object) -> None:
    """Run one of JupyterLab's own commands."""
    page.evaluate("async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments])


def run_python(page: Page, code: str) -> str:
    """Run some code in the notebook's last cell, and give what it prints. Its error is this script's."""
    script = """async ([place, code]) => {
        const notebook = jupyterapp.shell.currentWidget.content;
        notebook.activeCellIndex = place;
        notebook.deselectAll();
        notebook.activeCell.model.sharedModel.setSource(code);
        await jupyterapp.commands.execute("notebook:run-cell");
        const outputs = notebook.activeCell.model.outputs.toJSON();
        const failure = outputs.find((output) => output.output_type === "error");
        if (failure) throw new Error(`${failure.ename}: ${failure.evalue}`);
        return outputs.map((output) => output.text).join("");
    }"""
    return str(page.evaluate(script, [SCRATCH_CELL, code])).strip()


def expect_printed(page: Page, values: str, expected: str) -> None:
    """Check what Python prints for some values. A cell can overtake a view's message, so it is run again."""
    for _ in range(20):
        printed = run_python(page, f"print({values})")
        if printed == expected:
            return
        page.wait_for_timeout(100)
    raise AssertionError(f"Python prints {printed}, and not {expected}.")


def scroll_to(page: Page, cell: int) -> None:
    """Bring a cell to the top. Lab draws only those that are in view."""
    page.evaluate("(cell) => jupyterapp.shell.currentWidget.content.scrollToItem(cell, 'start')", cell)


def live_view(page: Page, cell: int) -> FrameLocator:
    """The frame of a cell's live view, once it is on screen and drawn."""
    scroll_to(page, cell)
    frame = page.locator(f".jp-Cell[data-windowed-list-index='{cell}']").frame_locator("iframe")
    frame.locator(".histogram .main-svg").first.wait_for()
    return frame


def expect_cutoff(frame: FrameLocator, cutoff: float) -> None:
    """Check that a view is at this cutoff, and that its true positives are those of the rows, counted one by one."""
    data: dict[str, np.ndarray] = {}
    exec(DATA, data)
    true_positives = data["y"][data["s"] >= cutoff].sum()
    expect(frame.get_by_role("slider").first).to_have_attribute("aria-valuenow", str(cutoff))
    expect(frame.locator("[data-cell=tp]").first).to_have_text(str(true_positives))


def _check_drag(page: Page, pictures: Path) -> None:
    view = live_view(page, FIRST_VIEW)
    expect_cutoff(view, 0.3)
    handle = view.get_by_role("slider").first
    handle.scroll_into_view_if_needed()
    x, y = centre(handle)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 90, y, steps=6)
    expect(handle).not_to_have_attribute("aria-valuenow", "0.3")
    page.mouse.up()
    page.screenshot(path=pictures / "notebook-light.png")
    dragged_to = float(handle.get_attribute("aria-valuenow") or "")
    expect_cutoff(view, dragged_to)
    expect_printed(page, "first.rule.low, second.rule.low < 0", f"{dragged_to} True")
    passed("a drag, read from Python")


def _check_setting_rules(page: Page) -> None:
    run_python(page, "first.rule = 0.61234; second.rule = [-0.7, -0.5, -0.2]")
    view = live_view(page, FIRST_VIEW)
    expect_cutoff(view, 0.61234)
    field = view.locator(".condition input:visible").first
    field.fill(str(TYPED_CUTOFF))
    field.press("Enter")
    expect_cutoff(view, TYPED_CUTOFF)
    tier_handles = live_view(page, SECOND_VIEW).get_by_role("slider")
    expect(tier_handles).to_have_count(3)
    tier_handles.first.press("ArrowRight")
    asked = "first.rule.low, second.rule.low > -0.7, *second.rule.apply([-1])"
    expect_printed(page, asked, f"{TYPED_CUTOFF} True very high")
    passed("a rule set from Python, typing, keys, and two views apart")


def _check_dark_theme(page: Page, pictures: Path) -> None:
    lab_command(page, "apputils:change-theme", theme="JupyterLab Dark")
    expect(live_view(page, SECOND_VIEW).locator("html")).to_have_class("dark")
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    page.screenshot(path=pictures / "notebook-dark.png")
    scroll_to(page, TABLES)
    expect(page.get_by_role("table", name="Confusion matrix")).to_be_visible()
    page.screenshot(path=pictures / "notebook-tables.png")
    passed("the dark theme")


def _check_download(page: Page) -> None:
    with page.expect_download():
        live_view(page, FIRST_VIEW).get_by_role("button", name="as PNG").first.click()
    passed("a figure's download")


def _check_groups_and_second_test(page: Page, pictures: Path) -> None:
    run_python(page, "first.rule = first.study.with_groups('group', {'0': 0.3, '1': 0.5}).rule")
    last_handle = live_view(page, FIRST_VIEW).get_by_role("slider").last
    expect(last_handle).to_have_attribute("aria-valuenow", "0.5")
    last_handle.press("ArrowRight")
    page.screenshot(path=pictures / "notebook-groups.png")
    expect_printed(page, "[part.thresholds.low > 0.5 for part in first.rule.parts]", "[False, True]")
    run_python(page, f"first.rule = {TYPED_CUTOFF}")
    expect_cutoff(live_view(page, FIRST_VIEW), TYPED_CUTOFF)

    run_python(page, "second.rule = second.study.with_rule((-0.6, -0.4)).with_second_test('other', 0).rule")
    expect(live_view(page, SECOND_VIEW).get_by_text("2. other")).to_be_visible()
    page.screenshot(path=pictures / "notebook-second-test.png")
    passed("a cutoff for each group, and a second test")


def _check_saving(page: Page, folder: Path) -> None:
    lab_command(page, "docmanager:save")
    saved = (folder / "a.ipynb").read_text("utf-8")
    assert "widget-state" in saved
    assert not re.search(r"\.(?!000)\d{3}0777", saved)  # every score ends in those digits
    assert len(saved) < 100_000
    page.reload()
    page.wait_for_function("() => window.jupyterapp?.shell.currentWidget?.content?.widgets?.length")
    expect_cutoff(live_view(page, FIRST_VIEW), TYPED_CUTOFF)
    passed(f"a reload; the saved notebook has {len(saved):,} characters and no score")


def check_notebook(page: Page, folder: Path, pictures: Path) -> None:
    """Run the open notebook, and use its views. Each step starts from where the one before left them."""
    page.wait_for_function(
        "() => window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
    )
    lab_command(page, "notebook:run-all-cells")
    _check_drag(page, pictures)
    _check_setting_rules(page)
    _check_dark_theme(page, pictures)
    _check_download(page)
    _check_groups_and_second_test(page, pictures)
    _check_saving(page, folder)


def main(folder: Path, pictures: Path) -> None:
    """Start JupyterLab in a folder, check the notebook there, and check that nothing left this machine."""
    write_notebook_and_settings(folder)
    token = secrets.token_hex()
    lab = [sys.executable, "-m", "jupyterlab", "--ip=127.0.0.1", "--port={port}", "--no-browser", "--allow-root"]
    lab += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly", f"--IdentityProvider.token={token}"]
    lab.append(f"--notebook-dir={folder}")
    env = {variable: str(folder / name) for variable, name in JUPYTER_FOLDERS.items()}
    requested: list[str] = []
    with serving(lab, folder=ROOT, env=env, health="/api") as server, chromium() as browser:
        page = browser.new_page(viewport=LAPTOP_SCREEN)
        page.set_default_timeout(60_000)
        expect.set_options(timeout=30_000)
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{server.url}/lab/tree/a.ipynb?token={token}")
        try:
            check_notebook(page, folder, pictures)
        except Exception:
            page.screenshot(path=pictures / "notebook-failed.png")
            raise
        finally:
            page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    outside = [url for url in requested if re.match(r"https?://(?!127\.0\.0\.1)", url)]
    assert not outside, outside
    passed("with no request beyond this machine")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), pictures=Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
