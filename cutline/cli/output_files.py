"""What a command writes: each file whole, and all of them or none."""

import os
import secrets
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import combinations
from pathlib import Path

import click

from cutline import metrics as m
from cutline.study import saved
from cutline.study.analysis import Analysis
from cutline.words import quoted


@contextmanager
def _writing(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise m.InputError(f"Cannot write {path}: {error.strerror}.") from None


def _is_printed(path: str) -> bool:
    """Whether this is where the standard output goes, which may be a file."""
    with suppress(OSError):
        return os.path.samestat(Path(path).stat(), os.fstat(1))
    return False


def _is_stream(path: str) -> bool:
    """A pipe or a device can be written to, but not replaced."""
    with _writing(path):
        found = Path(path)
        return _is_printed(path) or (found.exists() and not (found.is_file() or found.is_dir()))


def _is_same_file(first: str, second: str) -> bool:
    with suppress(OSError):
        return Path(first).samefile(second)
    return False


@contextmanager
def _staged(path: str, parts: Iterable[bytes]) -> Iterator[Path]:
    """A temporary file that can take the place of the one that `path` leads to, with its group and permissions."""
    target, before = Path(os.path.realpath(path)), None
    if path.endswith(("/", os.sep)):
        raise m.InputError(f"Cannot write {path}: it names a folder.")
    with suppress(FileNotFoundError), target.open("r+b") as old:  # fails if it is read-only, or open in Excel
        before = os.fstat(old.fileno())
    temporary, mode = target.with_name(f".cutline-{secrets.token_hex(8)}"), 0o600 if before else 0o666
    file = open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
    try:
        with file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        if before:
            with suppress(PermissionError):
                if sys.platform != "win32":
                    os.chown(temporary, -1, before.st_gid)
            temporary.chmod(stat.S_IMODE(before.st_mode))
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)


def check(paths: Iterable[str | None], sources: Iterable[str | None]) -> None:
    """Before the work: that each path can be written, and is neither read nor written twice."""
    targets, read = [path for path in paths if path is not None], list(filter(None, sources))
    for first, second in combinations(targets, 2):
        alike = os.path.realpath(first).casefold() == os.path.realpath(second).casefold()  # as on Windows and macOS
        if alike or _is_same_file(first, second):
            raise m.InputError(f"Two outputs would both be written to {first}. Give each a name of its own.")
    for path in targets:
        if any(_is_same_file(path, source) for source in read):
            raise m.InputError(f"{path} is one of the files being read. Choose another name to write to.")
        if not _is_stream(path):
            with _writing(path), _staged(path, []):
                pass


def check_saving(path: str, analysis: Analysis) -> None:
    """An analysis may replace only an earlier one whose pins it carries."""
    if _is_stream(path) or not Path(path).exists() or not Path(path).stat().st_size:
        return
    with _writing(path), Path(path).open("rb") as file:
        data = file.read(saved.MOST_BYTES + 1)
    try:
        earlier = saved.load(data)
    except m.InputError:
        raise m.InputError(
            f"{path} exists, and is not an analysis that this Cutline can open. Choose another name to save to."
        ) from None
    carried = {(pin.name, pin.rule) for pin in analysis.pins}
    if lost := [pin.name for pin in earlier.pins if (pin.name, pin.rule) not in carried]:
        raise m.InputError(
            f"{path} holds pins that would be lost: {quoted(lost)}. Save under another name, or go on from it with "
            f"--analysis {path}."
        )


def write(files: Mapping[str, Iterable[bytes]]) -> None:
    """Each comes in parts. No file is replaced until every one is on the disk."""
    streams = [path for path in files if _is_stream(path)]
    with ExitStack() as stack:
        ready = {}
        for path, parts in files.items():
            if path not in streams:
                with _writing(path):
                    ready[path] = stack.enter_context(_staged(path, parts))
        for path in streams:
            with (
                _writing(path),
                os.fdopen(os.dup(1) if _is_printed(path) else os.open(path, os.O_WRONLY), "wb") as stream,
            ):
                stream.writelines(files[path])
        for path, temporary in ready.items():
            with _writing(path):
                temporary.replace(os.path.realpath(path))


def show(text: str) -> None:
    try:
        click.echo(text)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python would try the rest again as it exits
        raise m.InputError(f"Cannot print the results: {error.strerror}.") from None
