"""R's saved objects, by way of the library `rdata`."""

import bz2
import gzip
import io
import lzma
import struct
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from cutline.metrics import report_progress
from cutline.tables.limits import CELL, MB, OBJECT, Unpacked

WORKSPACES = (b"RDX2\n", b"RDX3\n", b"RDA2\n", b"RDA3\n")
_PACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
_TEXT, _TEXTS, _NULL, _UNKNOWN = 9, 16, 0xFE, (0xFA, 0xFC)  # R's numbers for kinds of object
_PARSED_OBJECT = 400  # the bytes that the library takes for each


def parsed(data: bytes) -> tuple[Any, bool]:
    """The root object, and whether it is a workspace."""
    stream = _unpacking(data)
    is_workspace = stream.peek().startswith(WORKSPACES)
    if is_workspace:
        stream.read(5)
    form = stream.readline(3).strip()
    if form not in (b"X", b"A"):
        raise ValueError("not R's data")
    parser = _binary_parser(stream) if form == b"X" else _text_parser(stream)
    root = parser.parse_all().object
    parser.check_complete()
    return root, is_workspace


def _unpacking(data: bytes) -> "io.BufferedReader[Any]":
    """Its size is counted first. The whole is never in memory beside what is made of it."""
    packed: Any = io.BytesIO(data)
    packer = next((packer for start, packer in _PACKERS.items() if data.startswith(start)), None)
    stream = packer.open(packed) if packer else packed
    unpacked = Unpacked()
    for block in iter(partial(stream.read, MB), b""):
        unpacked.add(len(block))
        report_progress(packed.tell() / len(data), "Unpacking the file")
    stream.seek(0)
    return io.BufferedReader(stream, MB)


class _NumbersAsText(Sequence[str | None]):
    """What as.character() gave for some numbers. R saves the numbers, and they become text only if they are read."""

    def __init__(self, numbers: Any, penalty: int) -> None:
        self.numbers = numbers
        self.penalty = penalty

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, place: Any) -> Any:
        from rdata.parser._parser import format_float_with_scipen

        number = self.numbers[place]
        if number is np.ma.masked or number != number:
            return None
        if not isinstance(number, float):
            return str(number)
        return format_float_with_scipen(float(f"{number:.15g}"), self.penalty).decode()


def _compact_forms(unpacked: Unpacked) -> dict[bytes, Any]:
    """How to read R's compact vectors, such as 1:1e9. They are counted at their full size, and left compact."""
    from rdata.parser import DEFAULT_ALTREP_MAP, RObjectInfo, RObjectType

    def info(kind: Any) -> Any:
        return RObjectInfo(kind, object=False, attributes=False, tag=False, gp=0, reference=0)

    def sequence(kind: Any, state: Any) -> tuple[Any, range]:
        length, start, step = map(int, state.value)
        numbers = range(start, start + length * step, step)
        unpacked.add(CELL * len(numbers))
        return info(kind), numbers

    def text(state: Any) -> tuple[Any, _NumbersAsText]:
        numbers, penalty = (part.value for part in state.value)
        unpacked.add(OBJECT * len(numbers))
        return info(RObjectType.STR), _NumbersAsText(numbers, int(penalty[0]))

    return {
        **DEFAULT_ALTREP_MAP,
        b"compact_intseq": partial(sequence, RObjectType.INT),
        b"compact_realseq": partial(sequence, RObjectType.REAL),
        b"deferred_string": text,
    }


def _objects(parser: Any, held: tuple[Any, ...], unpacked: Unpacked) -> list[Any]:
    """The items of a list, which are counted before they are made."""
    length = parser.parse_int()
    unpacked.add(_PARSED_OBJECT * max(length, 0))
    return [parser.parse_R_object(*held) for _ in range(length)]


def _text_parser(stream: "io.BufferedReader[Any]") -> Any:
    from rdata.parser._ascii import ParserASCII

    unpacked = Unpacked()

    class Parser(ParserASCII):  # type: ignore[misc]
        def _parse_vector_value(self, *held: Any) -> Any:
            return _objects(self, held, unpacked)

    parser = Parser(memoryview(b""), expand_altrep=True, altrep_constructor_dict=_compact_forms(unpacked))
    parser.file = io.TextIOWrapper(stream, encoding="ascii")
    return parser


def _binary_parser(stream: "io.BufferedReader[Any]") -> Any:
    from rdata.parser._parser import BYTECODE_SPECIAL_SET, RObjectType
    from rdata.parser._xdr import ParserXDR

    unpacked = Unpacked()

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
            return _texts(stream, self.parse_int()) if self.kind == _TEXTS else _objects(self, held, unpacked)

    parser = Parser(memoryview(b""), expand_altrep=True, altrep_constructor_dict=_compact_forms(unpacked))
    parser.file = stream
    return parser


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


def numbers(item: Any) -> Any:
    """A numeric vector as an array, which is masked where a whole number is missing."""
    if isinstance(item.value, range):
        return np.arange(item.value.start, item.value.stop, item.value.step)
    return item.value
