"""The contents of R's objects, as the library `rdata` parses them."""

from typing import Any, TypeAlias

import numpy as np

RObject: TypeAlias = Any  # the library's class of that name, which is not imported until it is needed

_LATIN_1_MARK = 4


def type_of(item: RObject) -> str:
    """R's internal name for an object's type: "LGL", "INT", "REAL" or "STR" for a vector, "VEC" for a list."""
    return str(item.info.type.name)


def pairs_in(pair_list: RObject | None) -> dict[str, RObject]:
    """The objects in one of R's linked lists, by name. A workspace is such a list, and so are attributes."""
    pairs = {}
    link = pair_list
    while link is not None and type_of(link) == "LIST":
        symbol = link.tag.referenced_object or link.tag
        name = _single_text(symbol.value) or ""
        value, link = link.value
        pairs[name] = value
    return pairs


def attributes_of(item: RObject) -> dict[str, RObject]:
    """An object's attributes, by name."""
    return pairs_in(item.attributes)


def text_attribute(item: RObject, name: str) -> list[str | None]:
    """The texts in an object's attribute, such as "class" or "names"; or none, if it lacks that attribute."""
    return texts_in(attributes_of(item).get(name))


def texts_in(vector: RObject | None) -> list[str | None]:
    """The texts of a character vector, with None for NA. Any other object has none."""
    if vector is None or type_of(vector) != "STR":
        return []
    return list(map(_single_text, vector.value))


def numbers_in(vector: RObject) -> Any:
    """A numeric vector as an array, which is masked where a whole number is missing."""
    if isinstance(vector.value, range):
        return np.arange(vector.value.start, vector.value.stop, vector.value.step)
    return vector.value


def decode_text(data: bytes, marks: int) -> str:
    """A text from its bytes, which are in UTF-8 unless R has marked them as Latin-1."""
    return data.decode("windows-1252" if marks & _LATIN_1_MARK else "utf-8", "backslashreplace")


def _single_text(item: RObject | str | None) -> str | None:
    """One item of a character vector, which `r_parser` may have decoded already."""
    if item is None or isinstance(item, str):
        return item
    if item.value is None:
        return None
    return decode_text(item.value, item.info.gp)
