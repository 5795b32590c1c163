"""Prove each way of installing: python -m scripts.check_installs VENV

VENV is a new environment with only requirements.txt installed. The git URL and the wheel are made from HEAD.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from .harness import ROOT, chromium, go, press, serving

BIN = Path(sys.argv[1]) / "bin"
ENV = {"PYTHONPATH": ""}
LOCAL = ("--port", "{port}", "--no-browser")


def run(folder: Path, program: str, *arguments: object) -> str:
    return subprocess.check_output([BIN / program, *map(str, arguments)], cwd=folder, text=True)


def works(way: str, folder: Path, command: Sequence[object], health: Sequence[str] = ()) -> None:
    """The dashboard starts, draws a live view, and can write its report."""
    with serving([BIN / str(command[0]), *command[1:]], folder=folder, env=ENV) as server, chromium() as browser:
        page = browser.new_page()
        page.goto(f"{server.url}/explore")
        page.locator(".curve .main-svg").first.wait_for(timeout=90_000)
        go(page, "Report")
        with page.expect_download():
            press(page, "Download the report")
        if health:
            run(folder, *(word.replace("8501", str(urlsplit(server.url).port)) for word in health))
    print(f"works: {way}", flush=True)


def replay_dockerfile(scratch: Path) -> None:
    """Its install, start and health commands, on the files that .dockerignore lets in. No image is built."""
    steps, source = (ROOT / "Dockerfile").read_text(), scratch / "src"
    for name in re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    install, user, health, start = (
        re.findall(f"^{begins}(.*)", steps, re.MULTILINE)[0]
        for begins in ("RUN ", "USER ", "HEALTHCHECK CMD ", "ENTRYPOINT ")
    )
    assert user not in ("root", "0")
    run(scratch, *shlex.split(install.replace("/src", str(source))))
    works(
        "the Dockerfile's commands", scratch, [*json.loads(start), "--listen", "127.0.0.1", *LOCAL], json.loads(health)
    )


with tempfile.TemporaryDirectory() as name:
    elsewhere = Path(name)
    (elsewhere / "metrics.py").write_text("raise ImportError('a user has a metrics.py of their own')")
    works(
        "streamlit run app.py", ROOT, ["streamlit", "run", "app.py", "--server.port={port}", "--server.headless=true"]
    )
    replay_dockerfile(elsewhere)

    run(elsewhere, "pip", "install", "--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
    works("a git URL", elsewhere, ["cutline", *LOCAL])

    run(elsewhere, "pip", "wheel", "--no-deps", f"git+{ROOT.as_uri()}")
    (wheel,) = elsewhere.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {path.split("/")[0].split("-")[0] for path in archive.namelist()} == {"cutline"}
    run(elsewhere, "pip", "install", "--force-reinstall", "--no-deps", wheel)
    works("a wheel", elsewhere, ["cutline", *LOCAL])
    assert (
        run(elsewhere, "python", "-c", "import cutline; print(cutline.example('lvad').counts.total)").strip() == "800"
    )
