"""What a score, its unit and the classes are called: as the user says, or else as the file does."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from cutline.metrics import InputError
from cutline.tables.cell_text import MISSING, UNIT, cell_key, tidy
from cutline.tables.table import UNITS_ROW, Table

from .outcome_cells import default_class_name

MOST_NAME_CHARACTERS = 80  # characters
MOST_UNIT_CHARACTERS = 24

_UNIT = re.compile(rf"{UNIT.pattern}|[^/=]{{1,10}}/[^=]{{1,12}}|months?|weeks?|hours?")
# What stands where a unit would, and is none: a heading, a dash, a legend, a range, or a choice such as yes/no.
_NOT_A_UNIT = re.compile(
    r"units?|[-–]+|.*=.*|[-\d.,]+ ?(-|–|to) ?[\d.,]+|y(es)?/no?|[01]/[01]|m/f|f/m|(pos|neg)\w*/\w+"
)
_ENDS_IN_BRACKETS = re.compile(r"(?P<before>.*?) ?[(\[](?P<inside>[^()\[\]]+)[)\]]")
_CODE_AND_MEANING = re.compile(r"(\d+) ?= ?(.+?)[,;/ ]*(?=\d+ ?=|[)\]]?$)")  # each part of "0 = benign, 1 = malignant"


@dataclass(frozen=True)
class ScoreName:
    """The name and unit that the user has given a score. An empty name, or a unit of None, leaves it to the file."""

    column: str
    name: str = ""
    unit: str | None = None

    def __post_init__(self) -> None:
        _check_plain_text(self.name, MOST_NAME_CHARACTERS, kind="name")
        _check_plain_text(self.unit or "", MOST_UNIT_CHARACTERS, kind="unit")


@dataclass(frozen=True)
class ClassName:
    """The name that the user has given some values of the outcome.

    A name goes with its values, so it stays true when event and non-event are swapped.
    """

    column: str
    values: tuple[str, ...]
    name: str

    def __post_init__(self) -> None:
        _check_plain_text(self.name, MOST_NAME_CHARACTERS, kind="name")

    def covers(self, column: str, values: tuple[str, ...]) -> bool:
        """Whether the name holds for every one of these values of this column."""
        return cell_key(column) == cell_key(self.column) and set(map(cell_key, values)) <= set(
            map(cell_key, self.values)
        )


def _check_plain_text(text: str, most_characters: int, kind: str) -> None:
    if len(text) > most_characters or not tidy(text).isprintable():
        raise InputError(f"A {kind} must be plain text, of at most {most_characters} characters.")


@dataclass(frozen=True)
class Naming:
    """All the names that the user has given. Where there is none, the file's own serves."""

    scores: tuple[ScoreName, ...] = ()
    classes: tuple[ClassName, ...] = ()

    def with_score(self, score_name: ScoreName) -> Self:
        """A copy with this name and unit for a score. One that leaves both to the file removes the old entry."""
        scores = [other for other in self.scores if other.column != score_name.column]
        if score_name.name or score_name.unit is not None:
            scores.append(score_name)
        return replace(self, scores=tuple(scores))

    def with_class(self, class_name: ClassName) -> Self:
        """A copy with this name for a class. An empty name removes the old entry."""
        classes = [other for other in self.classes if not other.covers(class_name.column, class_name.values)]
        if class_name.name:
            classes.append(class_name)
        return replace(self, classes=tuple(classes))

    def user_score_name(self, column: str) -> ScoreName:
        """The name and unit that the user has given this column, which may both be empty."""
        for score_name in self.scores:
            if score_name.column == column:
                return score_name
        return ScoreName(column)

    def user_class_name(self, column: str, values: tuple[str, ...]) -> str:
        """The latest name that the user has given these values of the outcome, or else an empty one."""
        for class_name in reversed(self.classes):
            if class_name.covers(column, values):
                return class_name.name
        return ""

    def shown_score_name(self, table: Table, column: str) -> str:
        """The name to show for a score. If the user's name is also another column's, its own column is added to it."""
        user_name = self.user_score_name(column).name
        if not user_name:
            return _title(table, column)
        other_names = (
            self.user_score_name(other).name or _title(table, other) for other in table.columns if other != column
        )
        return f"{user_name} ({column})" if user_name in other_names else user_name

    def shown_unit(self, table: Table, column: str) -> str:
        """The unit to show for a score: the user's, or else the units row's, or else the variable label's."""
        user_unit = self.user_score_name(column).unit
        if user_unit is not None:
            return user_unit
        return unit_in_file(table, column)

    def shown_class_name(self, table: Table, column: str, values: tuple[str, ...]) -> str:
        """The name to show for the class that has these values of the outcome.

        Without a name from the user, a units row may say what the codes mean, as in "0 = benign, 1 = malignant".
        """
        user_name = self.user_class_name(column, values)
        if user_name:
            return user_name
        meaning_by_code = dict(_CODE_AND_MEANING.findall(_units_row_cell(table, column)))
        meanings = tuple(meaning_by_code.get(cell_key(value), value) for value in values)
        return default_class_name(_title(table, column), meanings)


def unit_in_file(table: Table, column: str) -> str:
    """The unit that the file gives a column, in its units row or else in its variable label; empty if it gives none."""
    return _unit_in_units_row(table, column) or table.units.get(column, "")


def unit_key(unit: str) -> str:
    """A key that is equal for two ways to write one unit.

    >>> unit_key("(µg/L)") == unit_key("ug / l") == unit_key("ng/mL") != unit_key("mg/L")
    True
    """
    key = unit.casefold().strip("()[]").replace(" ", "").replace("μ", "u").replace("mcg", "ug")
    return {"ng/ml": "ug/l", "pg/ml": "ng/l", "ug/ml": "mg/l", "iu/l": "u/l"}.get(key, key)


def _title(table: Table, column: str) -> str:
    """What the file calls a column: its variable label, or else its heading."""
    return table.titles.get(column, column)


def _units_row_cell(table: Table, column: str) -> str:
    """The column's cell in the row of units under the header. It is empty if there is no such row."""
    places = table.set_aside.get(UNITS_ROW)
    if not places or not table.has(column):
        return ""
    cell = table.column(column)[places[0]].as_py()
    return tidy(str(cell or ""))


def _unit_in_units_row(table: Table, column: str) -> str:
    """The unit that the units row gives the column, without brackets. It is empty if that cell holds no unit."""
    unit = _units_row_cell(table, column)
    parts = _ENDS_IN_BRACKETS.fullmatch(unit)
    if parts and not parts["before"]:
        unit = parts["inside"]
    if cell_key(unit) in MISSING or _NOT_A_UNIT.fullmatch(cell_key(unit)) or len(unit) > MOST_UNIT_CHARACTERS:
        return ""
    return unit


def names_and_units_from_labels(labels: Mapping[str, str | None]) -> tuple[dict[str, str], dict[str, str]]:
    """The names and the units, each by column, that every column's variable label gives.

    A label gives no name if it is too long, if another column has it too, or if it is a column's heading.

    >>> labels = {"a": "Serum HE4 (pmol/L)", "b": "Stage (FIGO)", "c": "Result", "d": "Result", "e": None}
    >>> names_and_units_from_labels(labels)
    ({'a': 'Serum HE4', 'b': 'Stage (FIGO)'}, {'a': 'pmol/L'})
    """
    names = {}
    units = {}
    for column, label in labels.items():
        name = tidy(label or "") or column
        parts = _ENDS_IN_BRACKETS.fullmatch(name)
        if name != column and parts and _is_unit(parts["inside"]):
            name = parts["before"]
            units[column] = parts["inside"]
        names[column] = name

    uses = Counter(names.values())
    usable_names = {}
    for column, name in names.items():
        if 0 < len(name) <= MOST_NAME_CHARACTERS and uses[name] == 1 and name not in labels:
            usable_names[column] = name
    return usable_names, units


def _is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(text.lower())) and not _NOT_A_UNIT.fullmatch(text.lower())
