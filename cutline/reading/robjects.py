"""R's saved objects, by way of the library `rdata`."""

import bz2
import gzip
import io
import lzma
import struct
from typing import Any

from cutline.metrics import report_progress

from .limits import LIMITS, MB, check

WORKSPACES = (b"RDX2\n", b"RDX3\n", b"RDA2\n", b"RDA3\n")
_PACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
_TEXT, _TEXTS, _NULL, _UNKNOWN = 9, 16, 0xFE, (0xFA, 0xFC)  # R's numbers for kinds of object


def parsed(data: bytes) -> tuple[Any, bool]:
    """The root object, and whether it is a workspace."""
    from rdata import parser

    def sequence(state: Any) -> Any:  # 1:1e9 takes a few bytes until it is written out
        check(state.value[0], "rows")
        return parser.DEFAULT_ALTREP_MAP[b"compact_intseq" if abs(state.value[1]) < 2e9 else b"compact_realseq"](state)

    compact = {**parser.DEFAULT_ALTREP_MAP, b"compact_intseq": sequence, b"compact_realseq": sequence}
    stream = _unpacking(data)
    if is_workspace := stream.peek().startswith(WORKSPACES):
        stream.read(5)
    if (begins := stream.read(2)) == b"X\n":
        return _from_binary(stream, compact), is_workspace
    if not begins.startswith(b"A"):  # the library would unpack it again, with no limit
        raise ValueError("not R's data")
    root = parser.parse_data(begins + stream.read(), extension=".rds", altrep_constructor_dict=compact).object
    return root, is_workspace


def _unpacking(data: bytes) -> "io.BufferedReader[Any]":
    """Its size is counted first. The whole is never in memory beside what is made of it."""
    packed: Any = io.BytesIO(data)
    packer = next((packer for start, packer in _PACKERS.items() if data.startswith(start)), None)
    stream = packer.open(packed) if packer else packed
    while stream.tell() <= LIMITS["MB unpacked"] * MB and stream.read(MB):
        report_progress(packed.tell() / len(data), "Unpacking the file")
    check(stream.tell() / MB, "MB unpacked")
    stream.seek(0)
    return io.BufferedReader(stream, MB)


def _from_binary(stream: "io.BufferedReader[Any]", compact: Any) -> Any:
    from rdata.parser._parser import BYTECODE_SPECIAL_SET, RObjectType
    from rdata.parser._xdr import ParserXDR

    class Parser(ParserXDR):  # type: ignore[misc]
        at_object, kind = False, 0

        def parse_R_object(self, references: Any = None, repeats: Any = None, info_int: int | None = None) -> Any:
            report_progress()
            self.at_object = info_int is None or RObjectType(info_int) not in BYTECODE_SPECIAL_SET
            return super().parse_R_object(references, repeats, info_int)

        def parse_int(self) -> int:
            """A fitted model holds two markers that the library does not know. They are read as NULL."""
            value: int = struct.unpack(">i", stream.read(4))[0]
            if self.at_object:
                self.at_object, self.kind = False, value & 0xFF
                return _NULL if value in _UNKNOWN else value
            return value

        def _parse_vector_value(self, *held: Any) -> Any:
            """The library takes 10 microseconds and 400 bytes for each text."""
            return _texts(stream, self.parse_int()) if self.kind == _TEXTS else super()._parse_vector_value(*held)

    reader = Parser(memoryview(b""), expand_altrep=True, altrep_constructor_dict=compact)
    reader.file = stream
    root = reader.parse_all().object
    reader.check_complete()
    return root


def _texts(stream: "io.BufferedReader[Any]", size: int) -> list[str | None]:
    found, known, read, head = list[str | None](), dict[bytes, str | None](), stream.read, struct.Struct(">ii").unpack
    for start in range(0, size, 100_000):
        report_progress(start / size, "Reading a column of text")
        for _ in range(min(100_000, size - start)):
            flags, length = head(first := read(8))
            if (whole := first + read(max(length, 0))) not in known:
                if flags & 0xFFF != _TEXT:
                    raise NotImplementedError
                known[whole] = None if length < 0 else _decoded(whole[8:], flags >> 12)
            found.append(known[whole])
        if len(known) > 10_000:
            known.clear()
    return found


def _decoded(data: bytes, marks: int) -> str:
    """R marks text that is in Latin-1 with the bit 4."""
    return data.decode("windows-1252" if marks & 4 else "utf-8", "backslashreplace")


def word(item: Any) -> str | None:
    if item is None or isinstance(item, str):
        return item
    return None if item.value is None else _decoded(item.value, item.info.gp)


def words(item: Any) -> list[str | None]:
    return list(map(word, item.value)) if item is not None and item.info.type.name == "STR" else []
