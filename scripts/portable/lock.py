"""Choose what the Windows folder holds, from requirements.txt: python -m scripts.portable.lock"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
PYTHON_LOCK, WHEEL_LOCK = HERE / "python.lock", HERE / "wheels.lock"
PYTHON = "3.12"
PIP = (sys.executable, "-m", "pip", "install", "--quiet", "--no-compile")
FOR_WINDOWS = ("--platform=win_amd64", f"--python-version={PYTHON}", "--only-binary=:all:")
MARKERS = {
    "os_name": "nt",
    "sys_platform": "win32",
    "platform_system": "Windows",
    "platform_machine": "AMD64",
    "python_version": PYTHON,
    "python_full_version": f"{PYTHON}.0",
}
# These come with Python, and Cutline does not need them. micromamba brings pip regardless, so that is locked.
UNUSED = ("setuptools", "wheel", "packaging", "tk", "tzdata", "ca-certificates")
HEADING = "# Written by python -m scripts.portable.lock\n"


def entries(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").splitlines() if line and not line.startswith("#")]


def conda(prefix: Path, *arguments: str) -> list[dict[str, Any]]:
    """The packages that micromamba puts in a new Windows environment."""
    command = ["micromamba", "create", "--yes", "--json", "--platform=win-64", "--override-channels", "-cconda-forge"]
    return list(json.loads(subprocess.check_output([*command, "-p", prefix, *arguments]))["actions"]["LINK"])


def python_entry(package: dict[str, Any]) -> str:
    return f"{package['name']}={package['version']}={package['build']} sha256:{package['sha256']}"


def _wheels(scratch: Path, *added: str) -> list[str]:
    """pip judges a dependency's markers by this machine, so those that only Windows needs are added by name."""
    asked = ["--dry-run", "--report=-", f"--target={scratch}", "-r", str(ROOT / "requirements.txt"), *added]
    wheels = json.loads(subprocess.check_output([*PIP, *FOR_WINDOWS, *asked]))["install"]
    named = {canonicalize_name(wheel["metadata"]["name"]): wheel for wheel in wheels}
    missing = [
        f"{need.name}{need.specifier}"
        for wheel in wheels
        for need in map(Requirement, wheel["metadata"].get("requires_dist", []))
        if need.marker and need.marker.evaluate(MARKERS) and canonicalize_name(need.name) not in named
    ]
    if missing:
        return _wheels(scratch, *added, *missing)
    hashes = {name: wheel["download_info"]["archive_info"]["hashes"]["sha256"] for name, wheel in named.items()}
    return [f"{name}=={wheel['metadata']['version']} --hash=sha256:{hashes[name]}" for name, wheel in named.items()]


def refresh() -> None:
    with tempfile.TemporaryDirectory() as name:
        packages = conda(Path(name) / "python", "--dry-run", f"python={PYTHON}")
        python = [python_entry(package) for package in packages if package["name"] not in UNUSED]
        for path, lines in ((PYTHON_LOCK, python), (WHEEL_LOCK, _wheels(Path(name)))):
            path.write_text(HEADING + "".join(f"{line}\n" for line in sorted(lines)), "utf-8")


if __name__ == "__main__":
    refresh()
