"""Build the portable Windows folder: python -m scripts.portable OUT.zip

Needs micromamba. Nothing is installed unless its hash is the one in the lock.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from .lock import (
    FOR_WINDOWS,
    HERE,
    PIP,
    PYTHON,
    PYTHON_LOCK,
    ROOT,
    WHEEL_LOCK,
    create_environment,
    entries,
    python_entry,
)

MOST_MB = 200
LONGEST_PATH = 150  # Windows allows 260 characters, and the user's own folders need the rest
UNUSED = re.compile(
    r"""\.(pdb|lib|a|h|c|cc|cpp|pyi|pyx|pxd|pxi|pyc|tp)$ | /tests/ | /(direct_url\.json|\.mambarc)$
    | /python/(Library|Scripts|Tools|bin|conda-meta|etc|include|libs|share)/ | /pythonw\.exe$
    | /Lib/(test|idlelib|tkinter|turtledemo|ensurepip|lib2to3|venv|pydoc_data)/ | /DLLs/_(tkinter|test|ctypes_test)
    | /site-packages/(bin|share|etc)/ | /pyarrow/(include/|src/|_?(arrow_(python_)?)?(flight|substrait))
    | /(nbextension|labextension|\.agents|sample_data)/ | /widgetbundle\.js$""",
    re.VERBOSE,
)
LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def is_kept(path: str) -> bool:
    """Whether a file goes into the archive. A licence always does."""
    return bool(LICENCE.search(path)) or not UNUSED.search(path)


def add_python(folder: Path) -> None:
    """Install the locked Python, and copy its packages' licences."""
    python = folder / "python"
    locked = entries(PYTHON_LOCK)
    installed = create_environment(python, "--no-deps", *(entry.split()[0] for entry in locked))
    # micromamba has checked each download against the hash that it reports.
    differing = set(locked) ^ set(map(python_entry, installed))
    if differing:
        sys.exit(f"These differ from {PYTHON_LOCK.name}: {', '.join(sorted(differing))}")
    for path in python.glob("conda-meta/*.json"):
        package = json.loads(path.read_bytes())
        licences = Path(package["extracted_package_dir"], "info", "licenses")
        if licences.exists():
            shutil.copytree(licences, folder / "Licences" / package["name"])
    shutil.rmtree(python / "lib" / f"python{PYTHON}", ignore_errors=True)  # pip, placed as for Linux
    for library in python.glob("Library/bin/*.dll"):  # beside python.exe, they are found whatever PATH says
        library.replace(python / library.name)


def add_packages(folder: Path) -> None:
    """Install the locked wheels, and Cutline itself."""
    install = [*PIP, "--no-deps", f"--target={folder / 'python' / 'Lib' / 'site-packages'}"]
    subprocess.run([*install, *FOR_WINDOWS, "--require-hashes", "-r", str(WHEEL_LOCK)], check=True)
    subprocess.run([*install, "--upgrade", str(ROOT)], check=True)


def add_launcher(folder: Path) -> None:
    """Copy in what starts Cutline, the read-me and the last two licences, with the line ends of Windows."""
    for source, name in (
        (HERE / "Cutline.bat", "Cutline.bat"),
        (HERE / "read-me.txt", "Read me.txt"),
        (HERE / "launcher.py", "python/launcher.py"),
        (folder / "Licences/openssl/LICENSE.txt", "Licences/Streamlit.txt"),  # Apache 2.0, which its wheel leaves out
        (ROOT / "LICENSE", "Licences/Cutline.txt"),
    ):
        (folder / name).write_text(source.read_text("utf-8"), "utf-8", newline="\r\n")


def pack(folder: Path, archive_path: Path) -> list[zipfile.ZipInfo]:
    """Zip the files of a folder that are kept, under the folder's name, and give their entries."""
    paths = (path.relative_to(folder.parent).as_posix() for path in folder.rglob("*") if path.is_file())
    names = sorted(filter(is_kept, paths))
    longest = max(names, key=len)
    if len(longest) > LONGEST_PATH:
        sys.exit(f"Windows might not unzip a path as long as {longest}")
    with zipfile.ZipFile(archive_path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in names:
            archive.write(folder.parent / name, name)
        return archive.infolist()


def build(output: Path) -> None:
    """Write the archive, unless it would be too large."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "Cutline")
        add_python(folder)
        add_packages(folder)
        add_launcher(folder)
        packed = Path(scratch, "packed.zip")
        members = pack(folder, packed)
        packed_mb = packed.stat().st_size / 1e6
        if packed_mb >= MOST_MB:
            sys.exit(f"The archive would be {packed_mb:.0f} MB, and must be under {MOST_MB}.")
        shutil.move(packed, output)
    unzipped_mb = sum(member.file_size for member in members) / 1e6
    print(f"{output}: {packed_mb:.0f} MB; unzipped, {unzipped_mb:.0f} MB in {len(members):,} files.")


if __name__ == "__main__":
    if len(sys.argv) != 2 or Path(sys.argv[1]).suffix != ".zip" or not Path(sys.argv[1]).parent.is_dir():
        sys.exit("Name a .zip file in a folder that exists: python -m scripts.portable OUT.zip")
    build(Path(sys.argv[1]))
