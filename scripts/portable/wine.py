"""A throwaway Wine with the archive unzipped in it. Wine 8's own gaps are mended here, and in this copy only."""

import os
import signal
import subprocess
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

HOME = "Hôpital R&D (étude)"
# The source of a library of Windows that Wine lacks.
RANDOM_BYTES = """
char __stdcall SystemFunction036(void *, unsigned long);
__declspec(dllexport) int __stdcall ProcessPrng(void *to, unsigned long size) { return SystemFunction036(to, size); }
"""
# Wine would quote a command line afresh, so Python inside it hands cmd the very characters that Windows would.
RUN_COMMAND_LINE = "import os, subprocess, sys; sys.exit(subprocess.call(os.environ['CMDCMDLINE']))"


@dataclass(frozen=True)
class Wine:
    """A Wine that lives in a `scratch` folder."""

    scratch: Path

    @property
    def drive(self) -> Path:
        """Where the drive C: is."""
        return self.scratch / "prefix" / "drive_c"

    @property
    def folder(self) -> Path:
        """Where Cutline is unzipped, under a name with awkward characters."""
        return self.drive / HOME / "Cutline"

    @property
    def opened(self) -> Path:
        """The file that holds what the default browser was last asked to open."""
        return self.scratch / "opened"

    @property
    def env(self) -> dict[str, str]:
        """The environment for Wine's programs, with a stand-in for the default browser first on PATH."""
        return {
            "PATH": f"{self.scratch}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(self.drive),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(self.drive.parent),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree=;mshtml=;winedbg.exe=d;winemenubuilder.exe=d",
        }

    def windows_path(self, path: Path) -> str:
        """A path on the drive C:, as Windows writes it."""
        return "\\".join(("C:", *path.relative_to(self.drive).parts))

    def start(self, arguments: str = "", folder: Path | None = None) -> "subprocess.Popen[bytes]":
        """Run Cutline.bat as Explorer does. Wine's cmd has no CMDCMDLINE of its own."""
        launcher = self.windows_path((folder or self.folder) / "Cutline.bat")
        return self.python(RUN_COMMAND_LINE, CMDCMDLINE=f'C:\\windows\\system32\\cmd.exe /c ""{launcher}" {arguments}"')

    def python(self, code: str, *arguments: str, **env: str) -> "subprocess.Popen[bytes]":
        """Start the folder's Python on some code. It prints to a pipe, since under Wine it cannot to a file."""
        return subprocess.Popen(
            ["wine", self.windows_path(self.folder / "python" / "python.exe"), "-I", "-c", code, *arguments],
            env=self.env | env | {"PYTHONHOME": "C:\\another Python"},
            cwd=self.drive,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def times_outside_folder(self) -> dict[Path, int]:
        """When each file that is not in Cutline's folder was last written."""
        files = (Path(parent, name) for parent, _, names in os.walk(self.drive) for name in names)
        return {path: path.lstat().st_mtime_ns for path in files if self.folder not in path.parents}


def _install_noting_browser(wine: Wine) -> None:
    """Make the default browser a script that only notes what it is asked to open."""
    browser = wine.scratch / "xdg-open"
    browser.write_text(f'#!/bin/sh\nprintf %s "$1" > "{wine.opened}"\n')
    browser.chmod(0o700)


def _make_like_windows_10(wine: Wine) -> None:
    quiet = subprocess.DEVNULL
    for setting in ("winecfg -v win10", r"reg add HKCR\.html /ve /d htmlfile /f"):
        subprocess.run(["wine", *setting.split()], env=wine.env, stdout=quiet, stderr=quiet, check=True)
    library = wine.drive / "windows" / "system32" / "bcryptprimitives.dll"
    compiler = ["x86_64-w64-mingw32-gcc", "-shared", "-xc", "-", "-ladvapi32", "-o", str(library)]
    subprocess.run(compiler, input=RANDOM_BYTES, text=True, check=True)


@contextmanager
def wine_with_archive(archive: Path, scratch: Path) -> Iterator[Wine]:
    """A running Wine with the archive unzipped on its drive, for the length of a block."""
    wine = Wine(scratch)
    with zipfile.ZipFile(archive) as packed:
        packed.extractall(wine.folder.parent)
    (wine.folder / "python" / "DLLs" / "_wmi.pyd").unlink()  # it calls a function that Wine lacks
    _install_noting_browser(wine)
    server = subprocess.Popen(["wineserver", "--foreground", "--persistent"], env=wine.env)
    try:
        _make_like_windows_10(wine)
        yield wine
    finally:
        server.send_signal(signal.SIGINT)  # it ends its own programs first
        server.wait()
