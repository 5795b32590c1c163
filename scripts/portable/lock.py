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
PYTHON_LOCK = HERE / "python.lock"
WHEEL_LOCK = HERE / "wheels.lock"
PYTHON = "3.12"
PIP = (sys.executable, "-m", "pip", "install", "--quiet", "--no-compile")
FOR_WINDOWS = ("--platform=win_amd64", f"--python-version={PYTHON}", "--only-binary=:all:")
WINDOWS_MARKERS = {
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
    """The lines of a lock or of a requirements file, without blanks and comments."""
    return [line for line in path.read_text("utf-8").splitlines() if line and not line.startswith("#")]


def create_environment(prefix: Path, *arguments: str) -> list[dict[str, Any]]:
    """Have micromamba make a Windows environment, and give the packages that it puts there."""
    command = ["micromamba", "create", "--yes", "--json", "--platform=win-64", "--override-channels", "-cconda-forge"]
    return list(json.loads(subprocess.check_output([*command, "-p", prefix, *arguments]))["actions"]["LINK"])


def python_entry(package: dict[str, Any]) -> str:
    """The line of the Python lock for one of micromamba's packages."""
    return f"{package['name']}={package['version']}={package['build']} sha256:{package['sha256']}"


def _needs_on_windows(wheel: dict[str, Any]) -> list[Requirement]:
    """A wheel's dependencies that have a marker which holds on Windows."""
    needs = map(Requirement, wheel["metadata"].get("requires_dist", []))
    return [need for need in needs if need.marker and need.marker.evaluate(WINDOWS_MARKERS)]


def _wheel_entry(name: str, wheel: dict[str, Any]) -> str:
    digest = wheel["download_info"]["archive_info"]["hashes"]["sha256"]
    return f"{name}=={wheel['metadata']['version']} --hash=sha256:{digest}"


def _wheel_entries(scratch: Path, *added: str) -> list[str]:
    """The lines of the wheel lock, for requirements.txt and the `added` requirements.

    pip judges a dependency's markers by this machine, so those that only Windows needs are added by name.
    """
    options = ["--dry-run", "--report=-", f"--target={scratch}", "-r", str(ROOT / "requirements.txt"), *added]
    report = json.loads(subprocess.check_output([*PIP, *FOR_WINDOWS, *options]))
    wheels = {canonicalize_name(wheel["metadata"]["name"]): wheel for wheel in report["install"]}
    needs = [need for wheel in wheels.values() for need in _needs_on_windows(wheel)]
    missing = [f"{need.name}{need.specifier}" for need in needs if canonicalize_name(need.name) not in wheels]
    if missing:
        return _wheel_entries(scratch, *added, *missing)
    return [_wheel_entry(name, wheel) for name, wheel in wheels.items()]


def _write_lock(path: Path, lines: list[str]) -> None:
    path.write_text(HEADING + "".join(f"{line}\n" for line in sorted(lines)), "utf-8")


def refresh() -> None:
    """Write both locks again, with the newest versions that are allowed."""
    with tempfile.TemporaryDirectory() as scratch:
        packages = create_environment(Path(scratch, "python"), "--dry-run", f"python={PYTHON}")
        wheel_entries = _wheel_entries(Path(scratch))
    _write_lock(PYTHON_LOCK, [python_entry(package) for package in packages if package["name"] not in UNUSED])
    _write_lock(WHEEL_LOCK, wheel_entries)


if __name__ == "__main__":
    refresh()
