"""What a command writes: each file whole, and all of them or none."""

import os
import secrets
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import combinations
from pathlib import Path

from cutline import metrics as m
from cutline.study import saved
from cutline.study.analysis import Analysis
from cutline.words import quoted

from .terminal import STANDARD_OUTPUT

_FOR_THE_OWNER_ALONE = 0o600
_AS_THE_UMASK_ALLOWS = 0o666


def check_paths(outputs: Iterable[str | None], inputs: Iterable[str | None]) -> None:
    """Refuse, before any work is done, an output that cannot be written, is an input, or is named twice."""
    output_paths = [path for path in outputs if path is not None]
    input_paths = [path for path in inputs if path]
    for first, second in combinations(output_paths, 2):
        if _differ_only_in_case(first, second) or _is_same_file(first, second):
            raise m.InputError(f"Two outputs would both be written to {first}. Give each a name of its own.")
    for path in output_paths:
        if any(_is_same_file(path, input_path) for input_path in input_paths):
            raise m.InputError(f"{path} is one of the files being read. Choose another name to write to.")
        if not _is_stream(path):
            with _as_input_error(path), _temporary_file_for(path, []):
                pass


def check_no_pin_is_lost(path: str, analysis: Analysis) -> None:
    """Refuse to save an analysis over any file but an empty one, or an earlier analysis whose pins it carries."""
    if _is_stream(path) or not Path(path).exists() or not Path(path).stat().st_size:
        return
    with _as_input_error(path), Path(path).open("rb") as file:
        data = file.read(saved.MOST_BYTES + 1)
    try:
        earlier = saved.load(data)
    except m.InputError:
        raise m.InputError(
            f"{path} exists, and is not an analysis that this Cutline can open. Choose another name to save to."
        ) from None
    carried = {(pin.name, pin.rule) for pin in analysis.pins}
    lost = [pin.name for pin in earlier.pins if (pin.name, pin.rule) not in carried]
    if lost:
        raise m.InputError(
            f"{path} holds pins that would be lost: {quoted(lost)}. Save under another name, or go on from it with "
            f"--analysis {path}."
        )


def write_all(files: Mapping[str, Iterable[bytes]]) -> None:
    """Write each path's content, which comes in parts. No file is replaced until every one is on the disk."""
    streams = [path for path in files if _is_stream(path)]
    with ExitStack() as stack:
        temporary_files = {}
        for path, parts in files.items():
            if path not in streams:
                with _as_input_error(path):
                    temporary_files[path] = stack.enter_context(_temporary_file_for(path, parts))
        for path in streams:
            with _as_input_error(path):
                _write_to_stream(path, files[path])
        for path, temporary in temporary_files.items():
            with _as_input_error(path):
                temporary.replace(os.path.realpath(path))


@contextmanager
def _as_input_error(path: str) -> Iterator[None]:
    """Turn the system's error about this path into one for the user."""
    try:
        yield
    except OSError as error:
        raise m.InputError(f"Cannot write {path}: {error.strerror}.") from None


def _differ_only_in_case(first: str, second: str) -> bool:
    """Whether two paths would be one file on Windows and macOS."""
    return os.path.realpath(first).casefold() == os.path.realpath(second).casefold()


def _is_same_file(first: str, second: str) -> bool:
    with suppress(OSError):
        return Path(first).samefile(second)
    return False


# Pipes and devices


def _is_stream(path: str) -> bool:
    """Whether a path can be written to but not replaced, as a pipe, a device or the standard output."""
    with _as_input_error(path):
        if _is_standard_output(path):
            return True
        target = Path(path)
        return target.exists() and not (target.is_file() or target.is_dir())


def _is_standard_output(path: str) -> bool:
    """Whether a path is where the standard output goes, which may be a file."""
    with suppress(OSError):
        return os.path.samestat(Path(path).stat(), os.fstat(STANDARD_OUTPUT))
    return False


def _write_to_stream(path: str, parts: Iterable[bytes]) -> None:
    descriptor = os.dup(STANDARD_OUTPUT) if _is_standard_output(path) else os.open(path, os.O_WRONLY)
    with os.fdopen(descriptor, "wb") as stream:
        stream.writelines(parts)


# Ordinary files


@contextmanager
def _temporary_file_for(path: str, parts: Iterable[bytes]) -> Iterator[Path]:
    """A file with this content that can take the place of the one at `path`, with its group and permissions.

    It is removed afterwards, unless it has been moved.
    """
    if path.endswith(("/", os.sep)):
        raise m.InputError(f"Cannot write {path}: it names a folder.")
    target = Path(os.path.realpath(path))
    replaced = _status_of_writable(target)
    mode = _FOR_THE_OWNER_ALONE if replaced else _AS_THE_UMASK_ALLOWS
    temporary = target.with_name(f".cutline-{secrets.token_hex(8)}")
    file = open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
    try:
        with file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        if replaced:
            _copy_group_and_permissions(replaced, temporary)
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)


def _status_of_writable(path: Path) -> os.stat_result | None:
    """The status of a file, or None if there is none. One that is read-only, or open in Excel, raises an OSError."""
    with suppress(FileNotFoundError), path.open("r+b") as file:
        return os.fstat(file.fileno())
    return None


def _copy_group_and_permissions(status: os.stat_result, path: Path) -> None:
    if sys.platform != "win32":
        with suppress(PermissionError):
            os.chown(path, -1, status.st_gid)
    path.chmod(stat.S_IMODE(status.st_mode))
