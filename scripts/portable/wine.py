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
RANDOM_BYTES = """
char __stdcall SystemFunction036(void *, unsigned long);
__declspec(dllexport) int __stdcall ProcessPrng(void *to, unsigned long size) { return SystemFunction036(to, size); }
"""
# Wine would quote a command line afresh, so Python inside it hands cmd the very characters that Windows would.
AS_IT_IS = "import os, subprocess, sys; sys.exit(subprocess.call(os.environ['CMDCMDLINE']))"


@dataclass(frozen=True)
class Wine:
    scratch: Path

    @property
    def drive(self) -> Path:
        return self.scratch / "prefix" / "drive_c"

    @property
    def folder(self) -> Path:
        return self.drive / HOME / "Cutline"

    @property
    def opened(self) -> Path:
        """Holds what the default browser was last asked to open."""
        return self.scratch / "opened"

    @property
    def env(self) -> dict[str, str]:
        return {
            "PATH": f"{self.scratch}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(self.drive),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(self.drive.parent),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree=;mshtml=;winedbg.exe=d;winemenubuilder.exe=d",
        }

    def named(self, path: Path) -> str:
        return "\\".join(("C:", *path.relative_to(self.drive).parts))

    def start(self, arguments: str = "", folder: Path | None = None) -> "subprocess.Popen[bytes]":
        """Run Cutline.bat as Explorer does. Wine's cmd has no CMDCMDLINE of its own."""
        launcher = self.named((folder or self.folder) / "Cutline.bat")
        return self.python(AS_IT_IS, CMDCMDLINE=f'C:\\windows\\system32\\cmd.exe /c ""{launcher}" {arguments}"')

    def python(self, code: str, *arguments: str, **env: str) -> "subprocess.Popen[bytes]":
        """Under Wine it can print to a pipe, but not to a file."""
        return subprocess.Popen(
            ["wine", self.named(self.folder / "python" / "python.exe"), "-I", "-c", code, *arguments],
            env=self.env | env | {"PYTHONHOME": "C:\\another Python"},
            cwd=self.drive,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def outside(self) -> dict[Path, int]:
        """When each file that is not in Cutline's folder was last written."""
        files = (Path(at, name) for at, _, names in os.walk(self.drive) for name in names)
        return {path: path.lstat().st_mtime_ns for path in files if self.folder not in path.parents}


@contextmanager
def unzipped(archive: Path, scratch: Path) -> Iterator[Wine]:
    wine = Wine(scratch)
    with zipfile.ZipFile(archive) as packed:
        packed.extractall(wine.folder.parent)
    (wine.folder / "python" / "DLLs" / "_wmi.pyd").unlink()  # it calls a function that Wine lacks
    (browser := scratch / "xdg-open").write_text(f'#!/bin/sh\nprintf %s "$1" > "{wine.opened}"\n')
    browser.chmod(0o700)
    server = subprocess.Popen(["wineserver", "--foreground", "--persistent"], env=wine.env)
    try:
        quiet = subprocess.DEVNULL
        for setting in ("winecfg -v win10", r"reg add HKCR\.html /ve /d htmlfile /f"):
            subprocess.run(["wine", *setting.split()], env=wine.env, stdout=quiet, stderr=quiet, check=True)
        library = wine.drive / "windows" / "system32" / "bcryptprimitives.dll"
        compiler = ["x86_64-w64-mingw32-gcc", "-shared", "-xc", "-", "-ladvapi32", "-o", str(library)]
        subprocess.run(compiler, input=RANDOM_BYTES, text=True, check=True)
        yield wine
    finally:
        server.send_signal(signal.SIGINT)  # it ends its own programs first
        server.wait()
