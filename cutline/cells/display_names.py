"""What a score, its unit and the classes are called: as the user says, or else as the file does."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from cutline.metrics import InputError
from cutline.tables.cell_text import MISSING, key, tidy
from cutline.tables.table import Table

from .outcome_cells import class_name

MOST_NAME, MOST_UNIT = 80, 24
_UNIT = re.compile(
    r"[^/=]{1,10}/[^=]{1,12}|%|years?|months?|weeks?|days?|hours?|points?|mmhg|[kmµμn]?g|[cm]m|bpm|°[cf]"
)
_BRACKETED = re.compile(r"(.*?) ?[(\[]([^()\[\]]+)[)\]]")
_NO_UNIT = re.compile(r"units?|[-–]+|.*=.*|[-\d.,]+ ?(-|–|to) ?[\d.,]+|y(es)?/no?|[01]/[01]|m/f|f/m|(pos|neg)\w*/\w+")


@dataclass(frozen=True)
class ScoreName:
    """An empty `name`, and a `unit` of None, leave it to the file."""

    column: str
    name: str = ""
    unit: str | None = None

    def __post_init__(self) -> None:
        _check(self.name, MOST_NAME, "name")
        _check(self.unit or "", MOST_UNIT, "unit")


@dataclass(frozen=True)
class ClassName:
    """The name goes with these values of the outcome, so it stays true when event and non-event are swapped."""

    column: str
    values: tuple[str, ...]
    name: str

    def __post_init__(self) -> None:
        _check(self.name, MOST_NAME, "name")

    def covers(self, column: str, values: tuple[str, ...]) -> bool:
        return key(column) == key(self.column) and set(map(key, values)) <= set(map(key, self.values))


def _check(text: str, most: int, what: str) -> None:
    if len(text) > most or not tidy(text).isprintable():
        raise InputError(f"A {what} must be plain text, of at most {most} characters.")


@dataclass(frozen=True)
class Naming:
    scores: tuple[ScoreName, ...] = ()
    classes: tuple[ClassName, ...] = ()

    def given(self, column: str) -> ScoreName:
        return next((each for each in self.scores if each.column == column), ScoreName(column))

    def with_score(self, named: ScoreName) -> Self:
        others = (each for each in self.scores if each.column != named.column)
        return replace(self, scores=(*others, *[named] * (named != ScoreName(named.column))))

    def with_class(self, named: ClassName) -> Self:
        others = (each for each in self.classes if not each.covers(named.column, named.values))
        return replace(self, classes=(*others, *[named] * bool(named.name)))

    def score(self, table: Table, column: str) -> str:
        """No two columns are called the same: a given name that is another's says its column too."""

        name = self.given(column).name
        if not name:
            return table.titles.get(column, column)
        others = (self.given(each).name or table.titles.get(each, each) for each in table.columns if each != column)
        return f"{name} ({column})" if name in others else name

    def unit(self, table: Table, column: str) -> str:
        if (given := self.given(column).unit) is not None:
            return given
        found = _in_units_row(table, column)
        found = inner[2] if (inner := _BRACKETED.fullmatch(found)) and not inner[1] else found
        if key(found) in MISSING or _NO_UNIT.fullmatch(key(found)) or len(found) > MOST_UNIT:
            return table.units.get(column, "")
        return found

    def given_class(self, column: str, values: tuple[str, ...]) -> str:
        return next((each.name for each in self.classes[::-1] if each.covers(column, values)), "")

    def of_class(self, table: Table, column: str, values: tuple[str, ...]) -> str:
        """A units row may say what codes mean, as in "0 = benign, 1 = malignant"."""
        pairs = re.findall(r"(\d+) ?= ?(.+?)[,;/ ]*(?=\d+ ?=|[)\]]?$)", _in_units_row(table, column))
        meant = tuple(dict(pairs).get(key(value), value) for value in values)
        return self.given_class(column, values) or class_name(table.titles.get(column, column), meant)


def _in_units_row(table: Table, column: str) -> str:
    places = table.set_aside.get("a units row")
    return tidy(str(table.column(column)[places[0]].as_py() or "")) if places and table.has(column) else ""


def from_labels(labels: Mapping[str, str | None]) -> tuple[dict[str, str], dict[str, str]]:
    """The names and the units in every column's variable label. One that is too long, or is shared, is no name.

    >>> from_labels({"a": "Serum HE4 (pmol/L)", "b": "Stage (FIGO)", "c": "Result", "d": "Result", "e": None})
    ({'a': 'Serum HE4', 'b': 'Stage (FIGO)'}, {'a': 'pmol/L'})
    """
    names, units = {column: tidy(label or "") or column for column, label in labels.items()}, {}
    for column, label in names.items():
        parts = _BRACKETED.fullmatch(label) if label != column else None
        if parts and _UNIT.fullmatch(parts[2].lower()) and not _NO_UNIT.fullmatch(parts[2].lower()):
            names[column], units[column] = parts[1], parts[2]
    uses = Counter(names.values())
    return {
        column: name
        for column, name in names.items()
        if 0 < len(name) <= MOST_NAME and uses[name] == 1 and name not in names
    }, units
