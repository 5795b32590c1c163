"""The keywords of `load`, which are also the flags that say how to read a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from cutline import metrics as m
from cutline.cases.filters import WrittenFilters, as_texts
from cutline.cases.selection import Selection
from cutline.cells.outcome_cells import Outcome
from cutline.cells.score_cells import Score
from cutline.setting import Setting, settings_of
from cutline.tables.shape import Shape
from cutline.tables.table import Table, TableLayout

from .analysis import Analysis

Keywords = Mapping[str, Any]


@dataclass(frozen=True)
class LoadRequest:
    """The settings that `load` acts on, as they were given. All others are kept, in a field of the same name."""

    # The scores
    lower_is_event: Annotated[
        bool | Sequence[str],
        Setting("A score whose low values mean the event.", names_column=True, joins_saved=False, for_screen=False),
    ] = ()
    order: Annotated[
        str | Sequence[str], Setting("The order of a score's words, lowest first.", "A,B,C", for_screen=False)
    ] = ""
    formula: Annotated[
        Mapping[str, str] | Sequence[str],
        Setting(
            "A score computed from columns, such as 'ratio=free/total'.",
            "NAME=TEXT",
            joins_saved=False,
            for_screen=False,
        ),
    ] = ()
    combine: Annotated[bool, Setting("Make one probability of the scores.", joins_saved=False, for_screen=False)] = (
        False
    )
    best: Annotated[
        int | None,
        Setting(
            "Combine only the best N of the scores; with no score, of all columns.",
            "N",
            joins_saved=False,
            for_screen=False,
        ),
    ] = None
    log: Annotated[
        Sequence[str],
        Setting(
            "A marker that enters the combination as its logarithm.",
            names_column=True,
            joins_saved=False,
            for_screen=False,
        ),
    ] = ()

    # The rows
    sheet: Annotated[
        str | None, Setting("A workbook's sheet.", "NAME", joins_saved=False, validation_help="That file's sheet.")
    ] = None
    header_row: Annotated[int | None, Setting("The row with the column names; 0 for none.", "N", joins_saved=False)] = (
        None
    )
    join: Annotated[
        Any,
        Setting(
            "A second file, or a sheet, to join by an identifier.",
            "FILE",
            validation_help="What is joined to that file.",
        ),
    ] = None
    patient_id: Annotated[
        str | None,
        Setting("For an alert: which patient a stay is.  [default: guessed]", names_column=True, joins_saved=False),
    ] = None
    where: Annotated[
        WrittenFilters,
        Setting(
            "Use only these rows; or a range, such as 'age>=50' or 'date<2024-01-01'.", "COL=VALUE", joins_saved=False
        ),
    ] = ()
    validate_where: Annotated[
        WrittenFilters, Setting("Keep these rows for validation, and use the rest to develop.", "COL=VALUE")
    ] = ()
    validate_random: Annotated[float | None, Setting("Keep a random share of patients instead.", "SHARE")] = None
    split_seed: Annotated[int, Setting("For that random split.  [default: 1]", "N")] = 1

    # What things are called
    event_name: Annotated[str | None, Setting("What to call the cases with the event.", "NAME", for_screen=False)] = (
        None
    )
    non_event_name: Annotated[str | None, Setting("What to call the others.", "NAME", for_screen=False)] = None
    score_name: Annotated[
        str | Sequence[str], Setting("What to call the score; one for each.", "NAME", for_screen=False)
    ] = ()
    unit: Annotated[
        str | Sequence[str], Setting("The score's unit, such as ng/L; one for each.", "UNIT", for_screen=False)
    ] = ()

    @classmethod
    def of(cls, keywords: Keywords) -> Self:
        """The request among some keywords. Any others are passed over."""
        return cls(**{name: keywords[name] for name in settings_of(cls) if keywords.get(name) is not None})

    @property
    def layout(self) -> TableLayout:
        """Where the table is in its file."""
        return TableLayout(self.sheet, self.header_row)

    @property
    def ordered_words(self) -> tuple[str, ...]:
        """The words of `order`, lowest first. In a single text, commas part them."""
        if not isinstance(self.order, str):
            return as_texts(self.order)
        if not self.order:
            return ()
        return tuple(word.strip() for word in self.order.split(","))

    @property
    def formulas(self) -> dict[str, str]:
        """Each formula's text by its name."""
        if isinstance(self.formula, Mapping):
            return {name.strip(): text for name, text in self.formula.items()}
        formulas = {}
        for written in as_texts(self.formula):
            name, _, text = written.partition("=")
            is_comparison = name.endswith(("<", ">"))
            if not text or is_comparison or name.strip() in formulas:
                raise m.InputError("Write each formula after a name of its own, as in ratio=free_psa/total_psa.")
            formulas[name.strip()] = text
        return formulas


# Every setting, by its keyword.
SETTINGS: Mapping[str, Setting] = {
    **settings_of(Outcome),
    **settings_of(Score),
    **settings_of(LoadRequest),
    **settings_of(Shape),
    **settings_of(Selection),
    **settings_of(Analysis),
}
COLUMN_KEYWORDS = tuple(name for name, setting in SETTINGS.items() if setting.is_one_column)


def with_second_values(keywords: Keywords) -> dict[str, Any]:
    """The keywords, in which a setting that names two columns keeps the first and hands on the second.

    >>> with_second_values({"time": ["days_to_death", "days_to_last_contact"]})
    {'time': 'days_to_death', 'last_contact': 'days_to_last_contact'}
    """
    result = dict(keywords)
    for name, setting in SETTINGS.items():
        names = keywords.get(name)
        if not (setting.second and isinstance(names, list | tuple) and all(isinstance(text, str) for text in names)):
            continue
        del result[name]
        if SETTINGS[setting.second].is_repeated and names:
            result |= {name: names[0], setting.second: (*names[1:], *as_texts(keywords.get(setting.second, ())))}
        elif len(names) > 2:
            raise m.InputError(f"Name at most two columns for the {name}: the event's, and then the last contact's.")
        else:
            result.update(zip((name, setting.second), names, strict=False))
    return result


def shape_with(shape: Shape, keywords: Keywords) -> Shape:
    """A shape with its settings from some keywords. The identifier and the dates' order serve it too."""
    changes: dict[str, Any] = {}
    for name, setting in settings_of(Shape).items():
        value = keywords.get(name)
        if value is not None:
            changes[name] = _shape_value(setting, value)
    identifier = keywords.get("identifier")
    if (changes.get("tests_in") or changes.get("at")) and identifier and isinstance(identifier, str):
        changes["patients_in"] = identifier
    if (changes.get("dated_by") or changes.get("at") or shape.at) and keywords.get("date_order"):
        changes["date_order"] = keywords["date_order"]
    return replace(shape, **changes)


def _shape_value(setting: Setting, value: Any) -> object:
    if setting.is_repeated:
        return as_texts(value)
    return bool(value) if setting.is_yes_or_no else str(value)


def field_values(owner: type, keywords: Keywords, table: Table) -> dict[str, Any]:
    """The keywords that are settings of a dataclass, each as its field holds it. A column gets its name in `table`."""
    values = {}
    for name, setting in settings_of(owner).items():
        if keywords.get(name) is not None:
            values[name] = _field_value(setting, keywords[name], table)
    return values


def _field_value(setting: Setting, value: Any, table: Table) -> object:
    if setting.is_repeated:
        return as_texts(value)
    if setting.is_yes_or_no:
        return bool(value)
    if setting.names_column:
        return table.find(value) if value else None
    if float in setting.types:
        return float(value)
    if str in setting.types:
        return str(value)
    return value
