"""Prove each way of installing: python -m scripts.check_installs VENV

VENV is a new environment with only requirements.txt installed. The wheel is made from HEAD.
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

from .harness import ROOT, chromium, go, passed, press, serving

LOCAL_OPTIONS = ("--port", "{port}", "--no-browser")
DOCKER_PORT = "8501"


def run(venv: Path, folder: Path, program: str, *arguments: object) -> str:
    """Run one of the environment's programs in a folder, and give what it prints."""
    return subprocess.check_output([venv / "bin" / program, *map(str, arguments)], cwd=folder, text=True)


def check_dashboard(venv: Path, folder: Path, command: Sequence[str], health_command: Sequence[str] = ()) -> None:
    """Check that a command starts a dashboard which draws a live view and can write its report."""
    program, *arguments = command
    with (
        serving([venv / "bin" / program, *arguments], folder=folder, env={"PYTHONPATH": ""}) as server,
        chromium() as browser,
    ):
        page = browser.new_page()
        page.goto(f"{server.url}/explore")
        page.locator(".curve .main-svg").first.wait_for(timeout=90_000)
        go(page, "Report")
        with page.expect_download():
            press(page, "Download the report")
        if health_command:
            run(venv, folder, *(word.replace(DOCKER_PORT, str(server.port)) for word in health_command))


def docker_instruction(name: str) -> str:
    """What follows the first instruction of this name in the Dockerfile."""
    return str(re.findall(f"^{name} (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)[0])


def copy_docker_context(target: Path) -> None:
    """Copy the files and folders that .dockerignore lets in."""
    for name in re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, target / name)
        else:
            shutil.copy(ROOT / name, target / name)


def check_dockerfile(venv: Path, scratch: Path) -> None:
    """Replay the Dockerfile's install, start and health commands. No image is built."""
    assert docker_instruction("USER") not in ("root", "0")
    source = scratch / "src"
    copy_docker_context(source)
    run(venv, scratch, *shlex.split(docker_instruction("RUN").replace("/src", str(source))))
    start = [*json.loads(docker_instruction("ENTRYPOINT")), "--listen", "127.0.0.1", *LOCAL_OPTIONS]
    check_dashboard(venv, scratch, start, health_command=json.loads(docker_instruction("HEALTHCHECK CMD")))


def check_installing(venv: Path, scratch: Path, source: object) -> None:
    """Install Cutline from a URL or a file, and check its `cutline` command."""
    run(venv, scratch, "pip", "install", "--force-reinstall", "--no-deps", source)
    check_dashboard(venv, scratch, ["cutline", *LOCAL_OPTIONS])


def check_wheel(venv: Path, scratch: Path) -> None:
    """Build a wheel, and check that it installs only the name `cutline`, with the dashboard and the examples."""
    run(venv, scratch, "pip", "wheel", "--no-deps", f"git+{ROOT.as_uri()}")
    (wheel,) = scratch.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        top_names = {re.split("[/-]", path)[0] for path in archive.namelist()}
    assert top_names == {"cutline"}
    check_installing(venv, scratch, wheel)
    printed = run(venv, scratch, "python", "-c", "import cutline; print(cutline.example('lvad').counts.total)")
    assert printed.strip() == "800"


def main(venv: Path, scratch: Path) -> None:
    """Try each way in turn. All but the first run in a folder that has a `metrics.py` of its own."""
    (scratch / "metrics.py").write_text("raise ImportError('a user has a metrics.py of their own')")
    check_dashboard(venv, ROOT, ["streamlit", "run", "app.py", "--server.port={port}", "--server.headless=true"])
    passed("streamlit run app.py")
    check_dockerfile(venv, scratch)
    passed("the Dockerfile's commands")
    check_wheel(venv, scratch)
    passed("a wheel, built from a git URL")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder_name:
        main(Path(sys.argv[1]), Path(folder_name))
