"""Lists and names, fitted into a sentence or into little room."""

from collections.abc import Iterable

_LONGEST_QUOTATION = 60
_SHORTEST_COLUMN = 6  # fewer letters of a column's name say nothing


def listed(items: Iterable[object], most: int = 8, total: int = 0) -> str:
    """The first few items, and how many more there are. `total` is for items that are only the start of a longer list.

    >>> listed("abcd", most=2), listed("ab", total=10)
    ('a, b and 2 more', 'a, b and 8 more')
    """
    texts = [str(item) for item in items]
    shown = texts[:most]
    rest = max(total, len(texts)) - len(shown)
    if rest:
        return f"{', '.join(shown)} and {rest:,} more"
    return ", ".join(shown)


def quoted(items: Iterable[str], most: int = 8, total: int = 0) -> str:
    """The first few items, each in quotation marks, and how many more there are."""
    return listed((f"“{shortened(item, _LONGEST_QUOTATION)}”" for item in items), most, total)


def all_of(items: Iterable[str]) -> str:
    """One or more items, as in "a, b and c"."""
    *others, last = items
    if not others:
        return last
    return f"{', '.join(others)} and {last}"


def all_quoted(items: Iterable[str]) -> str:
    """One or more items, each in quotation marks, as in "“a”, “b” and “c”"."""
    return all_of(quoted([item]) for item in items)


def in_full(names: Iterable[str]) -> str:
    """One or more names in quotation marks, as a paper gives them: none is shortened or left out."""
    return all_of(f"“{name}”" for name in names)


def in_sentence(phrase: str) -> str:
    """One of Cutline's own phrases without its opening capital, unless that is an abbreviation's.

    >>> in_sentence("Sensitivity at least 90%"), in_sentence("PPV at least 90%")
    ('sensitivity at least 90%', 'PPV at least 90%')
    """
    if phrase[1:2].isupper():
        return phrase
    return phrase[:1].lower() + phrase[1:]


def capitalised(phrase: str) -> str:
    """A phrase with an opening capital. Unlike `str.capitalize`, this leaves the names within it as they are."""
    return phrase[:1].upper() + phrase[1:]


def shortened(text: str, most: int) -> str:
    """A text of at most so many characters. Long names often differ only at the end, so the middle goes."""
    if len(text) <= most:
        return text
    tail = most // 3
    head = most - tail - 1
    return f"{text[:head]}…{text[-tail:]}"


def short_class(name: str, most: int) -> str:
    """A class's name in at most so many characters.

    In "culture = Positive", the value is what tells the classes apart, so the column gives way.

    >>> short_class("culture = Positive", 16), short_class("death_in_hospital = 1", 16)
    ('Positive', 'death_i…ital = 1')
    """
    column, equals, value = name.rpartition(" = ")
    room = most - len(equals + value)
    if column and room >= min(_SHORTEST_COLUMN, len(column)):
        return shortened(column, room) + equals + value
    return shortened(value, most)
