"""A table that is packed in a .gz or a .zip file. It is unpacked in memory, and no further than the limit on a file."""

import gzip
import io
import re
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import IO

from cutline.metrics import InputError, report_progress
from cutline.tables.size_limits import MB, check_limit
from cutline.words import quoted

_GZIP = b"\x1f\x8b"
_ZIP = b"PK\x03\x04"
_R_ENDINGS = (".rds", ".rdata", ".rda")  # R packs its own files, and its reader unpacks them
_WORKBOOK_PARTS = ("[Content_Types].xml", "content.xml", "mimetype")
_NO_TABLE = re.compile(
    r"(^|/)(\.|__macosx/|(read_?me|licen[cs]e|thumbs\.db)[^/]*$)|/$|\.(pdf|docx?|md|png|jpe?g|html?)$"
)
_BYTES_AT_A_TIME = 16 * MB


def unpacked(name: str, data: bytes) -> tuple[str, bytes]:
    """The name and the bytes of the table in an archive. Any other file is returned as it is."""
    try:
        if data.startswith(_GZIP) and not name.lower().endswith(_R_ENDINGS):
            return re.sub(r"(?i)\.gz$", "", name), _from_gzip(data)
        if data.startswith(_ZIP) and not _is_workbook(data):
            return _from_zip(data)
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError):  # the last is for a password
        raise InputError(
            "The file cannot be unpacked. It may be damaged, or protected by a password. Unpack it yourself, and give "
            "the table in it."
        ) from None
    return name, data


def _is_workbook(data: bytes) -> bool:
    """Whether a zip archive is a workbook. A damaged one is taken to be, for the workbooks' reader to refuse."""
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return True
    return any(member in _WORKBOOK_PARTS or member.lower().startswith("xl/") for member in members)


def _from_gzip(data: bytes) -> bytes:
    stated_size = int.from_bytes(data[-4:], "little")
    if stated_size < 1032 * len(data):  # deflate packs no tighter, so more is the end of a damaged file
        check_limit(stated_size / MB, "MB", "an unpacked size of")
    return _read_within_limit(gzip.GzipFile(fileobj=io.BytesIO(data)))


def _from_zip(data: bytes) -> tuple[str, bytes]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    tables = [member for member in archive.infolist() if not _NO_TABLE.search(member.filename.lower())]
    if not tables:
        raise InputError("The archive holds no table.")
    if len(tables) > 1:
        names = quoted(member.filename for member in tables)
        raise InputError(f"The archive holds several files: {names}. Unpack it, and give the one with your table.")
    check_limit(tables[0].file_size / MB, "MB", "an unpacked size of")
    return PurePosixPath(tables[0].filename).name, _read_within_limit(archive.open(tables[0]))


def _read_within_limit(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    """All of a stream, whose stated size may be untrue."""
    whole = io.BytesIO()
    for part in iter(lambda: stream.read(_BYTES_AT_A_TIME), b""):
        whole.write(part)
        check_limit(whole.tell() / MB, "MB", "an unpacked size of at least")
        report_progress(0.1, "Unpacking the file")
    return whole.getvalue()
