"""R's .rds and .RData. Only the data frames are converted: a workspace also holds models and functions."""

import bz2
import gzip
import io
import lzma
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from cutline.metrics import InputError, report_progress

from .cells import key
from .choosing import choose
from .limits import LIMITS, MB, check, check_shape
from .table import Layout, Table
from .typed import from_arrow

WORKSPACES = (b"RDX2\n", b"RDX3\n", b"RDA2\n", b"RDA3\n")
_REMEDY = "In R, save the table alone, with saveRDS(as.data.frame(x), file)."
_PACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}


def read_r(data: bytes, layout: Layout, wanted: Sequence[str]) -> Table:
    report_progress(0.2, "Reading the file")
    data = _unpacked(data)
    is_workspace = data.startswith(WORKSPACES)
    try:
        root = _parsed(data[5:] if is_workspace else data)
    except NotImplementedError:
        raise InputError(f"The file holds a kind of R object that Cutline cannot read. {_REMEDY}") from None
    frames = dict(_frames(_pairs(root) if is_workspace else {"": root}))
    if not frames:
        raise InputError(f"The file holds no data frame. {_REMEDY}")
    if list(frames) == [""]:
        return _table(frames[""])
    return choose(list(frames), list(frames), lambda name: _table(frames[name]), layout.sheet, wanted)


def _parsed(data: bytes) -> Any:
    from rdata import parser
    from rdata.parser._xdr import ParserXDR

    def sequence(state: Any) -> Any:  # 1:1e9 takes a few bytes until it is written out
        check(state.value[0], "rows")
        return parser.DEFAULT_ALTREP_MAP[b"compact_intseq" if abs(state.value[1]) < 2e9 else b"compact_realseq"](state)

    class Parser(ParserXDR):  # type: ignore[misc]
        def parse_R_object(self, *held: Any, info_int: int | None = None) -> Any:
            """A fitted model holds two markers that the library does not know. They are read as NULL."""
            if data.startswith((b"\0\0\0\xfa", b"\0\0\0\xfc"), self.file.tell()):
                self.file.getbuffer()[self.file.tell() + 3] = 0xFE
            return super().parse_R_object(*held, info_int=info_int)

    compact = {**parser.DEFAULT_ALTREP_MAP, b"compact_intseq": sequence, b"compact_realseq": sequence}
    if not data.startswith(b"X\n"):
        return parser.parse_data(data, extension=".rds", altrep_constructor_dict=compact).object
    reader = Parser(memoryview(data), expand_altrep=True, altrep_constructor_dict=compact)
    reader.file.seek(2)
    root = reader.parse_all().object
    reader.check_complete()
    return root


def _unpacked(data: bytes) -> bytes:
    packer = next((packer for start, packer in _PACKERS.items() if data.startswith(start)), None)
    if packer is None:
        return data
    with packer.open(io.BytesIO(data)) as stream:
        size = 0
        while size <= LIMITS["MB unpacked"] * MB and (piece := stream.read(8 * MB)):
            size += len(piece)
        check(size / MB, "MB unpacked")
        stream.seek(0)
        unpacked: bytes = stream.read()
    if unpacked.startswith(tuple(_PACKERS)):
        raise ValueError("packed twice")
    return unpacked


def _frames(objects: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """The data frames among these objects, and in any plain list of them."""
    for name, item in objects.items():
        attributes = _pairs(item.attributes)
        if "data.frame" in _words(attributes.get("class")):
            yield name, item
        elif item.info.type.name == "VEC" and "class" not in attributes:
            names = _words(attributes.get("names")) or [None] * len(item.value)
            parts = enumerate(zip(names, item.value, strict=True), 1)
            yield from _frames({f"{name}${own or at}".removeprefix("$"): part for at, (own, part) in parts})


def _pairs(item: Any) -> dict[str, Any]:
    pairs = {}
    while item is not None and item.info.type.name == "LIST":
        symbol = item.tag.referenced_object or item.tag
        pairs[_word(symbol.value) or ""], item = item.value
    return pairs


def _word(item: Any) -> str | None:
    """R marks text that is in Latin-1 with the bit 4."""
    encoding = "windows-1252" if item.info.gp & 4 else "utf-8"
    return None if item.value is None else str(item.value.decode(encoding, "backslashreplace"))


def _words(item: Any) -> list[str | None]:
    return list(map(_word, item.value)) if item is not None and item.info.type.name == "STR" else []


def _table(frame: Any) -> Table:
    names, columns, labels, with_codes = [], [], {}, {}
    for name, item in zip(_words(_pairs(frame.attributes)["names"]), frame.value, strict=True):
        attributes = _pairs(item.attributes)
        wide = "dim" in attributes and attributes["dim"].value[0] != len(item.value)
        if wide or item.info.type.name not in ("LGL", "INT", "REAL", "STR"):
            continue
        check_shape(len(item.value), len(frame.value))
        column = _column(item, attributes)
        if "labels" in attributes and (meanings := _words(_pairs(attributes["labels"].attributes).get("names"))):
            codes = _words(attributes["labels"]) or attributes["labels"].value  # as haven keeps them
            labels[name or ""] = {key(str(code)): label or "" for code, label in zip(codes, meanings, strict=True)}
        if (declared := _declared_missing(item, attributes)) is not None:
            with_codes[name or ""] = pa.chunked_array([column])
            column = column.take(pa.array(np.arange(len(column)), mask=declared))
        names.append(name or "")
        columns.append(column)
    return replace(from_arrow(pa.table(columns, names=names)), labels=labels, originals=with_codes.copy)


def _column(item: Any, attributes: dict[str, Any]) -> pa.Array:
    if item.info.type.name == "STR":
        return pa.array(_words(item), pa.string())
    classes, values = _words(attributes.get("class")), np.ma.getdata(item.value)
    if "integer64" in classes:
        return pa.array(whole := values.view(np.int64), mask=whole == np.iinfo(np.int64).min)
    gaps = np.ma.getmaskarray(item.value) | np.isnan(values)
    if "factor" in classes:
        levels = pa.array(_words(attributes["levels"]), pa.string())
        return pa.DictionaryArray.from_arrays(pa.array(np.where(gaps, 1, values) - 1, mask=gaps), levels)
    if "Date" in classes or "POSIXct" in classes:
        gaps |= np.abs(values) > (2e6 if "Date" in classes else 2e11)
        whole = np.floor(np.where(gaps, 0, values)).astype(np.int64)
        if "Date" in classes:
            return pa.array(whole.astype(np.int32), mask=gaps).cast(pa.date32())
        return pa.array(whole, mask=gaps).cast(pa.timestamp("s", "UTC"))
    return pa.array(values, mask=gaps)


def _declared_missing(item: Any, attributes: dict[str, Any]) -> Any:
    """Which cells hold SPSS's missing codes, where haven has kept any."""
    if not attributes.keys() & {"na_values", "na_range"}:
        return None
    cells, declared = _words(item) or item.value, np.zeros(len(item.value), dtype=bool)
    if codes := attributes.get("na_values"):
        declared |= np.isin(np.asarray(cells), np.asarray(_words(codes) or codes.value))
    if ends := attributes.get("na_range"):
        declared |= np.asarray((ends.value[0] <= cells) & (cells <= ends.value[1]))
    return declared
