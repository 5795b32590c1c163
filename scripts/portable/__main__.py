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

from .lock import FOR_WINDOWS, HERE, PIP, PYTHON, PYTHON_LOCK, ROOT, WHEEL_LOCK, conda, entries, python_entry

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
    return bool(LICENCE.search(path)) or not UNUSED.search(path)


def add_python(folder: Path) -> None:
    """micromamba checks each download against the hash that it reports."""
    python, locked = folder / "python", entries(PYTHON_LOCK)
    installed = conda(python, "--no-deps", *(entry.split()[0] for entry in locked))
    if unlike := set(locked) ^ set(map(python_entry, installed)):
        sys.exit(f"These differ from {PYTHON_LOCK.name}: {', '.join(sorted(unlike))}")
    for record in (json.loads(path.read_bytes()) for path in python.glob("conda-meta/*.json")):
        if (licences := Path(record["extracted_package_dir"], "info", "licenses")).exists():
            shutil.copytree(licences, folder / "Licences" / record["name"])
    shutil.rmtree(python / "lib" / f"python{PYTHON}", ignore_errors=True)  # pip, placed as for Linux
    for library in python.glob("Library/bin/*.dll"):  # beside python.exe, they are found whatever PATH says
        library.replace(python / library.name)


def add_packages(folder: Path) -> None:
    install = [*PIP, "--no-deps", f"--target={folder / 'python' / 'Lib' / 'site-packages'}"]
    subprocess.run([*install, *FOR_WINDOWS, "--require-hashes", "-r", str(WHEEL_LOCK)], check=True)
    subprocess.run([*install, "--upgrade", str(ROOT)], check=True)


def add_launcher(folder: Path) -> None:
    for source, name in (
        (HERE / "Cutline.bat", "Cutline.bat"),
        (HERE / "read-me.txt", "Read me.txt"),
        (HERE / "start.py", "python/start.py"),
        (folder / "Licences/openssl/LICENSE.txt", "Licences/Streamlit.txt"),  # Apache 2.0, which its wheel leaves out
        (ROOT / "LICENSE", "Licences/Cutline.txt"),
    ):
        (folder / name).write_text(source.read_text("utf-8"), "utf-8", newline="\r\n")


def build(output: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, packed = Path(scratch, "Cutline"), Path(scratch, "packed.zip")
        for add in (add_python, add_packages, add_launcher):
            add(folder)
        found = (path.relative_to(scratch).as_posix() for path in folder.rglob("*") if path.is_file())
        names = sorted(filter(is_kept, found))
        if len(longest := max(names, key=len)) > LONGEST_PATH:
            sys.exit(f"Windows might not unzip a path as long as {longest}")
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name in names:
                archive.write(Path(scratch, name), name)
            unzipped = sum(each.file_size for each in archive.infolist()) / 1e6
        if (size := packed.stat().st_size / 1e6) >= MOST_MB:
            sys.exit(f"The archive would be {size:.0f} MB, and must be under {MOST_MB}.")
        shutil.move(packed, output)
    print(f"{output}: {size:.0f} MB; unzipped, {unzipped:.0f} MB in {len(names):,} files.")


if __name__ == "__main__":
    if len(sys.argv) != 2 or Path(sys.argv[1]).suffix != ".zip" or not Path(sys.argv[1]).parent.is_dir():
        sys.exit("Name a .zip file in a folder that exists: python -m scripts.portable OUT.zip")
    build(Path(sys.argv[1]))
