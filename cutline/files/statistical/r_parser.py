"""The parsing of R's saved files, by the library `rdata`, made faster and held to Cutline's limits.

The parsers override private methods of the library's own. It is imported only when an R file is read.
"""

import bz2
import gzip
import io
import lzma
import math
import struct
from collections.abc import Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from cutline.metrics import report_progress
from cutline.tables.size_limits import CELL_BYTES, MB, OBJECT_BYTES, UnpackedSize

from .r_objects import RObject, decode_text

Stream: TypeAlias = "io.BufferedReader[Any]"

WORKSPACE_SIGNATURES = (b"RDX2\n", b"RDX3\n", b"RDA2\n", b"RDA3\n")
_COMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}  # by their signatures

# Each object begins with 32 bits of flags. The lowest 8 are R's number for its type, the next 4 say what else it has,
# such as attributes, and the rest are marks, such as a text's encoding.
_TYPE_BITS = 0xFF
_TYPE_AND_EXTRAS_BITS = 0xFFF
_MARKS_SHIFT = 12
_TEXT_TYPE = 9
_TEXT_VECTOR_TYPE = 16
_NULL_TYPE = 0xFE
_TYPES_UNKNOWN_TO_RDATA = (0xFA, 0xFC)
_TEXT_HEAD = struct.Struct(">ii")  # a text's flags, and its length in bytes, which is -1 for NA

_PARSED_OBJECT_BYTES = 400  # what the library takes for each object
_TEXTS_BETWEEN_REPORTS = 100_000
_MOST_TEXTS_REMEMBERED = 10_000


def parse_r_file(data: bytes) -> tuple[RObject, bool]:
    """The root object of an .rds or .RData file, and whether the file is a workspace."""
    stream = _open_within_limit(data)
    is_workspace = stream.peek().startswith(WORKSPACE_SIGNATURES)
    if is_workspace:
        stream.readline()
    form = stream.readline(3).strip()
    if form == b"X":
        parser = _binary_parser(stream)
    elif form == b"A":
        parser = _ascii_parser(stream)
    else:
        raise ValueError("not R's data")
    root = parser.parse_all().object
    parser.check_complete()
    return root, is_workspace


def _open_within_limit(data: bytes) -> Stream:
    """A stream of the file's decompressed bytes, which have been counted first.

    It is decompressed twice, so that the whole is never in memory beside what is made of it.
    """
    packed: Any = io.BytesIO(data)
    stream = packed
    for signature, compressor in _COMPRESSORS.items():
        if data.startswith(signature):
            stream = compressor.open(packed)
    size = UnpackedSize()
    for block in iter(partial(stream.read, MB), b""):
        size.add(len(block))
        report_progress(packed.tell() / len(data), "Unpacking the file")
    stream.seek(0)
    return io.BufferedReader(stream, MB)


def _ascii_parser(stream: Stream) -> Any:
    """The library's parser for files saved with ascii = TRUE, reading from the stream and counting what it makes."""
    from rdata.parser._ascii import ParserASCII

    size = UnpackedSize()

    class CountingAsciiParser(ParserASCII):  # type: ignore[misc]
        def _parse_vector_value(self, *references: Any) -> Any:
            return _parse_list_items(self, references, size)

    parser = CountingAsciiParser(memoryview(b""), expand_altrep=True, altrep_constructor_dict=_compact_readers(size))
    parser.file = io.TextIOWrapper(stream, encoding="ascii")
    return parser


def _binary_parser(stream: Stream) -> Any:
    """The library's parser for R's usual binary form, reading from the stream and counting what it makes."""
    from rdata.parser._parser import BYTECODE_SPECIAL_SET, RObjectType
    from rdata.parser._xdr import ParserXDR

    size = UnpackedSize()

    class CountingBinaryParser(ParserXDR):  # type: ignore[misc]
        expects_flags = False  # whether the next integer begins an object
        object_type = 0  # of the object that began last

        def parse_R_object(self, references: Any = None, repeats: Any = None, info_int: int | None = None) -> Any:
            report_progress()
            self.expects_flags = info_int is None or RObjectType(info_int) not in BYTECODE_SPECIAL_SET
            return super().parse_R_object(references, repeats, info_int)

        def parse_int(self) -> int:
            """The next integer. A fitted model holds two markers that the library does not know, which become NULL."""
            value: int = struct.unpack(">i", stream.read(4))[0]
            if not self.expects_flags:
                return value
            self.expects_flags = False
            self.object_type = value & _TYPE_BITS
            return _NULL_TYPE if value in _TYPES_UNKNOWN_TO_RDATA else value

        def _parse_vector_value(self, *references: Any) -> Any:
            """A vector's items. Texts bypass the library, which takes 10 microseconds and 400 bytes for each."""
            if self.object_type == _TEXT_VECTOR_TYPE:
                return _read_texts(stream, self.parse_int())
            return _parse_list_items(self, references, size)

    parser = CountingBinaryParser(memoryview(b""), expand_altrep=True, altrep_constructor_dict=_compact_readers(size))
    parser.file = stream
    return parser


def _parse_list_items(parser: Any, references: tuple[Any, ...], size: UnpackedSize) -> list[RObject]:
    """The items of a list, which are counted before they are made. `references` is the library's record of objects."""
    length = parser.parse_int()
    size.add(_PARSED_OBJECT_BYTES * max(length, 0))
    return [parser.parse_R_object(*references) for _ in range(length)]


def _read_texts(stream: Stream, count: int) -> list[str | None]:
    """The next `count` texts of a binary stream, with None for NA. A text that recurs is decoded and held once."""
    texts = []
    decoded: dict[bytes, str | None] = {}
    # These are looked up once, since the loop runs for every cell.
    read = stream.read
    unpack_head = _TEXT_HEAD.unpack
    head_size = _TEXT_HEAD.size
    for start in range(0, count, _TEXTS_BETWEEN_REPORTS):
        report_progress(start / count, "Reading a column of text")
        for _ in range(min(_TEXTS_BETWEEN_REPORTS, count - start)):
            head = read(head_size)
            flags, length = unpack_head(head)
            stored = head + read(max(length, 0))
            if stored not in decoded:
                if flags & _TYPE_AND_EXTRAS_BITS != _TEXT_TYPE:
                    raise NotImplementedError
                decoded[stored] = None if length < 0 else decode_text(stored[head_size:], flags >> _MARKS_SHIFT)
            texts.append(decoded[stored])
        if len(decoded) > _MOST_TEXTS_REMEMBERED:
            decoded.clear()
    return texts


def _compact_readers(size: UnpackedSize) -> dict[bytes, Any]:
    """How to read each of R's compact vectors, such as 1:1e9. They are counted at their full size, and left compact."""
    from rdata.parser import DEFAULT_ALTREP_MAP, RObjectInfo, RObjectType

    def plain_info(object_type: Any) -> Any:
        return RObjectInfo(object_type, object=False, attributes=False, tag=False, gp=0, reference=0)

    def read_sequence(object_type: Any, state: RObject) -> tuple[Any, range]:
        length, start, step = map(int, state.value)
        numbers = range(start, start + length * step, step)
        size.add(CELL_BYTES * len(numbers))
        return plain_info(object_type), numbers

    def read_numbers_as_text(state: RObject) -> tuple[Any, _NumbersAsText]:
        numbers, scipen = state.value
        size.add(OBJECT_BYTES * len(numbers.value))
        return plain_info(RObjectType.STR), _NumbersAsText(numbers.value, int(scipen.value[0]))

    return {
        **DEFAULT_ALTREP_MAP,
        b"compact_intseq": partial(read_sequence, RObjectType.INT),
        b"compact_realseq": partial(read_sequence, RObjectType.REAL),
        b"deferred_string": read_numbers_as_text,
    }


class _NumbersAsText(Sequence[str | None]):
    """What as.character() gave for some numbers. R saves the numbers, and they become text only if they are read.

    `scipen` is R's option of that name: its penalty on scientific notation.
    """

    def __init__(self, numbers: Any, scipen: int) -> None:
        self._numbers = numbers
        self._scipen = scipen

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, place: Any) -> Any:
        from rdata.parser._parser import format_float_with_scipen

        number = self._numbers[place]
        if number is np.ma.masked or math.isnan(number):
            return None
        if not isinstance(number, float):
            return str(number)
        as_r_rounds_it = float(f"{number:.15g}")
        return format_float_with_scipen(as_r_rounds_it, self._scipen).decode()
