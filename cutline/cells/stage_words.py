"""The order of stages whose names give it, such as F0 to F4, I to IV, or mild, moderate and severe."""

import re
from collections.abc import Sequence

from cutline.tables.cell_text import cell_key

from .headings import names_a_stage

MOST_STAGES = 12
_FEWEST_UNNAMED_STAGES = 4  # three codes are as often censored, dead and transplanted
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii")
_NUMBERED = re.compile(
    rf"(?P<stem>[^\W\d]*? ?)(?P<number>\d{{1,2}}|\b(?:{'|'.join(reversed(_ROMAN))}))(?P<letter>[a-d]?)"
)
_LADDERS = (
    ("none|no|absent|normal", "minimal|trace|trivial", "mild", "moderate", "severe", "very severe|critical"),
    ("very low", "low", "intermediate|medium|moderate", "high", "very high"),
)


def stage_rank(word: str, stages: Sequence[str]) -> float | None:
    """A number that rises from stage to stage, for a word of the same kind as some `stages`; or None if it is none.

    >>> stage_rank("F2", ["F0", "F1"]), stage_rank("2", ["F0"]), stage_rank("Stage IIIb", ["stage I"])
    (2.0, 2.0, 3.2)
    >>> stage_rank("Moderate", ["mild", "severe"]), stage_rank("cirrhosis", ["F0", "F1"])
    (3.0, None)
    """
    numbered = _NUMBERED.fullmatch(cell_key(word))
    if numbered:
        number = numbered["number"]
        whole = int(number) if number.isdecimal() else _ROMAN.index(number) + 1
        return whole + " abcd".index(numbered["letter"] or " ") / 10
    for ladder in _LADDERS:
        ranks = [_place_on(ladder, name) for name in (word, *stages)]
        if None not in ranks:
            return float(ranks[0] or 0)
    return None


def _place_on(ladder: Sequence[str], word: str) -> int | None:
    return next((place for place, rung in enumerate(ladder) if re.fullmatch(rung, cell_key(word))), None)


def evident_order(names: Sequence[str]) -> list[str]:
    """Some stages from the lowest, if their names alone give the order. Otherwise it is empty."""
    ranks = [stage_rank(name, names) for name in names]
    numbered = [_NUMBERED.fullmatch(cell_key(name)) for name in names]
    stems = {parts["stem"].strip() if parts else None for parts in numbered}
    if None in ranks or len(set(ranks)) < len(names) or len(stems) > 1:
        return []
    return sorted(names, key=lambda name: stage_rank(name, names) or 0)


def are_stages(column: str, names: Sequence[str]) -> bool:
    """Whether a column's values seem to be ordered stages, and not just codes for different outcomes."""
    if not 3 <= len(names) <= MOST_STAGES or not evident_order(names):
        return False
    are_plain_codes = all(name.isdecimal() for name in names)
    return names_a_stage(column) or not are_plain_codes or len(names) >= _FEWEST_UNNAMED_STAGES
