"""The one place where cells become outcomes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated

from cutline.metrics import Flags, InputError
from cutline.setting import Setting
from cutline.tables.cell_text import MISSING, cell_key
from cutline.tables.table import Table
from cutline.words import quoted

from .categories import Categories, read_categories
from .headings import names_censoring, names_no_event
from .outcome_words import evident_events, is_bare, merged_spellings
from .questions import Answer, Question
from .stage_words import are_stages

FILLED = "filled"
SHOWN_SIGNS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_OPPOSITE_SIGNS = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_SIGN_AND_EDGE = re.compile(r"([<>]=?)([^=].*)")
_MOST_OUTCOME_VALUES = 30


@dataclass(frozen=True)
class Outcome:
    """The outcome column, and which of its values are the event, are not, or are left out.

    A measured or ordered outcome has a `split` instead, such as "<=0.8", which says where the event lies. A split of
    `FILLED` makes the event a cell with any number or date.
    """

    column: str
    event: Annotated[
        tuple[str, ...],
        Setting(
            "The outcome that is the event.",
            "VALUE",
            validation_help="That file's event, where it has other outcome values.",
        ),
    ] = ()
    non_event: Annotated[
        tuple[str, ...],
        Setting(
            "An outcome that is not the event.",
            "VALUE",
            validation_help="An outcome in that file that is not the event.",
        ),
    ] = ()
    leave_out: Annotated[
        tuple[str, ...],
        Setting(
            "An outcome whose rows are left out.",
            "VALUE",
            validation_help="An outcome in that file whose rows are left out.",
        ),
    ] = ()
    split: str = ""
    stage_order: Annotated[str, Setting("The order of an outcome's stages, lowest first.", "A,B,C")] = ""

    def __post_init__(self) -> None:
        if self.split not in ("", FILLED) and not _SIGN_AND_EDGE.fullmatch(self.split):
            raise InputError("Write an outcome's threshold after its column, as in ffr<=0.8.")

    def __str__(self) -> str:
        """The outcome as it is typed: its column, with any threshold."""
        return self.column if self.split == FILLED else self.column + self.split

    @property
    def threshold(self) -> tuple[str, str] | None:
        """The sign and the edge of the event's side, such as "<=" and "0.8"; None if there is no threshold."""
        parts = _SIGN_AND_EDGE.fullmatch(self.split)
        return (parts[1], parts[2]) if parts else None

    @property
    def sides(self) -> tuple[str, str]:
        """The names of the two values that a `split` gives: the non-event's, and then the event's."""
        if not self.threshold:
            return f"no {self.column}", f"{self.column} recorded"
        sign, edge = self.threshold
        return f"{SHOWN_SIGNS[_OPPOSITE_SIGNS[sign]]} {edge}", f"{SHOWN_SIGNS[sign]} {edge}"

    def split_at(self, sign: str, edge: str) -> "Outcome":
        """The outcome of the same column whose event lies on this side of an edge."""
        return Outcome(self.column, split=sign + edge, stage_order=self.stage_order)

    @property
    def named(self) -> tuple[str, ...]:
        """Every value that has been given a meaning."""
        return self.event + self.non_event + self.leave_out

    @property
    def swapped(self) -> "Outcome":
        """The outcome with its event and non-event exchanged."""
        if self.threshold:
            sign, edge = self.threshold
            return self.split_at(_OPPOSITE_SIGNS[sign], edge)
        return replace(self, event=self.non_event, non_event=self.event)


@dataclass(frozen=True, eq=False, repr=False)
class Outcomes:
    """Which rows had the event, lack an outcome, are left out for their outcome, or had a competing event.

    `assigned` gives a meaning to every value that occurs. The competing events, whose values are `competing_names`,
    are among its non-events. `values` has each row's value before it was given a meaning.
    """

    values: Categories
    assigned: Outcome
    event: Flags
    missing: Flags
    left_out: Flags
    competing: Flags
    competing_names: tuple[str, ...]


class OutcomeQuestion(InputError):
    """Asks what each of an outcome's `values` means, which only the user can say."""

    def __init__(self, message: str, values: list[str], offers_competing: bool = False) -> None:
        if offers_competing:
            super().__init__(message, "event", "non_event", "competing", "leave_out")
        else:
            super().__init__(message, "event", "non_event", "leave_out")
        self.values = values


class ManyOutcomesError(InputError):
    """A column has too many values to be an outcome as it is. With a threshold, a measurement can be one."""

    def __init__(self, column: str, values: str) -> None:
        super().__init__(
            f"“{column}” has {values} different values, so it cannot be the outcome as it is. Choose the column that "
            f"says who had the event. If this one is a measurement, give its threshold, as in “{column}<=0.8”."
        )


@dataclass(frozen=True)
class _Meanings:
    """Which of an outcome's values have each meaning, by their places in its `Categories`."""

    event: set[int]
    non_event: set[int]
    leave_out: set[int]
    competing: set[int]

    def unassigned(self, places: list[int]) -> list[int]:
        """The places, out of these, whose value has no meaning yet."""
        assigned = self.event | self.non_event | self.leave_out | self.competing
        return [place for place in places if place not in assigned]


def read_outcomes(values: Categories, outcome: Outcome, rows: Flags, competing: tuple[str, ...] | None) -> Outcomes:
    """Give each value of the outcome its meaning, and ask the user wherever that is neither stated nor evident.

    Only the values in `rows` need a meaning, so a footnote under the table is not a third class. `competing` has the
    values that are competing events, and is None in a study without follow-up.
    """
    is_followed = competing is not None
    if outcome.split:
        non_event, event = outcome.sides
        outcome = replace(outcome, event=(event,), non_event=(non_event,))
    present = values.present_without_blank(rows)
    _check_number_of_values(values, present)
    _ask_about_unknown_values(values, present, outcome)

    meanings = _stated_meanings(values, outcome, competing or ())
    _ask_about_dash(values, present, meanings)
    meanings = _with_evident_meanings(values, present, meanings, is_followed)
    if meanings.unassigned(present):
        raise _meanings_question(values, present, is_followed)
    return _outcomes_of_rows(values, meanings, outcome)


def _check_number_of_values(values: Categories, present: list[int]) -> None:
    """Refuse a column with too many values to be an outcome, or with fewer than two."""
    if len(present) > _MOST_OUTCOME_VALUES:
        raise ManyOutcomesError(values.column, f"{len(present):,}")
    if len(present) == 1:
        raise one_class_error(values.column, f"is always {quoted(values.names_at(present))}")
    if not present:
        raise one_class_error(values.column, "is always missing")


def _ask_about_unknown_values(values: Categories, present: list[int], outcome: Outcome) -> None:
    """Ask for the meanings anew if the user has named a value that the column lacks."""
    unknown = [value for value in outcome.named if cell_key(value) not in values.places]
    if unknown:
        names = values.names_at(present)
        raise OutcomeQuestion(
            f"“{values.column}” has no value {quoted(unknown)}. Its values are {quoted(names, _MOST_OUTCOME_VALUES)}.",
            names,
        )


def _stated_meanings(values: Categories, outcome: Outcome, competing: tuple[str, ...]) -> _Meanings:
    """The meanings that the user has given.

    A competing value is ignored if the table lacks it, or if it is also the event or is to be left out.
    """
    event = {values.place(value) for value in outcome.event}
    non_event = {values.place(value) for value in outcome.non_event}
    leave_out = {values.place(value) for value in outcome.leave_out}
    stated_twice = (event & non_event) | (event & leave_out) | (non_event & leave_out)
    if stated_twice:
        raise InputError(
            f"The outcome {quoted(values.names_at(stated_twice))} has been given two meanings. Give it one."
        )

    competing_places = {values.place(value) for value in competing if cell_key(value) in values.places}
    return _Meanings(
        event=event, non_event=non_event, leave_out=leave_out, competing=competing_places - event - leave_out
    )


def _ask_about_dash(values: Categories, present: list[int], meanings: _Meanings) -> None:
    """Ask whether a dash beside one other value is a non-event, since it could be a gap. Beside + it is a result."""
    names = values.names_at(present)
    if len(names) != 2 or any("+" in name or cell_key(name).startswith("pos") for name in names):
        return
    for name in values.names_at(meanings.unassigned(present)):
        if cell_key(name) in MISSING:
            raise OutcomeQuestion(
                f"Does “{name}” in “{values.column}” mean that there was no event? If so, name the event.", names
            )


def _with_evident_meanings(values: Categories, present: list[int], stated: _Meanings, is_followed: bool) -> _Meanings:
    """The stated meanings, and those that need no question: a pair such as 1 and 0, or the only value that is left."""
    unassigned = stated.unassigned(present)
    if len(unassigned) == 1 and stated.event and not stated.non_event:
        return replace(stated, non_event=set(unassigned))
    if len(unassigned) == 1 and stated.non_event and not stated.event:
        return replace(stated, event=set(unassigned))
    return _with_meanings_of_words(values, present, stated, is_followed) if unassigned else stated


def _with_meanings_of_words(values: Categories, present: list[int], stated: _Meanings, is_followed: bool) -> _Meanings:
    """The stated meanings, and those that the values' own words give. Spellings of one word get the same meaning."""
    places = set(present) - stated.leave_out - stated.competing
    event_keys = evident_events(values.names_at(places))
    yes = {place for place in places if cell_key(values.names[place]) in event_keys}
    if not yes:
        return stated
    if not stated.event and not stated.non_event:
        _ask_if_reversed(values.column, values.names[min(yes)], values.names_at(present), is_followed)

    for event, non_event in ((yes, places - yes), (places - yes, yes)):
        if stated.event <= event and stated.non_event <= non_event:
            return replace(stated, event=event, non_event=non_event)
    return stated


def _ask_if_reversed(column: str, yes: str, names: list[str], is_followed: bool) -> None:
    """Ask for the event where the column's name says that its 1, or its yes, may be a patient who had none."""
    may_be_reversed = names_censoring(column) or (is_followed and names_no_event(column))
    if may_be_reversed and is_bare(yes):
        raise OutcomeQuestion(
            f"In a column named “{column}”, “{yes}” often marks those who were followed without the event, but in "
            f"some files it marks the event. Which value is the event here?",
            names,
        )


def _meanings_question(values: Categories, present: list[int], is_followed: bool) -> OutcomeQuestion:
    """The question for an outcome in which some value still has no meaning."""
    names = values.names_at(present)
    if len(names) == 2:
        return OutcomeQuestion(
            f"Which value of “{values.column}” is the event that you want to find: “{names[0]}” or “{names[1]}”?", names
        )

    other_meanings = "a non-event (still followed, or lost), a competing event" if is_followed else "a non-event"
    as_stages = ""
    if are_stages(values.column, names):
        as_stages = f" For stages, give the first that is the event, as in “{values.column}>={names[len(names) // 2]}”."
    return OutcomeQuestion(
        f"“{values.column}” has {len(names)} values: {quoted(names, _MOST_OUTCOME_VALUES)}. For each one, say "
        f"whether it is the event, {other_meanings} or to be left out.{as_stages}",
        names,
        offers_competing=is_followed,
    )


def _outcomes_of_rows(values: Categories, meanings: _Meanings, stated: Outcome) -> Outcomes:
    """Every row's outcome, once each value has its meaning."""

    def names(places: set[int]) -> tuple[str, ...]:
        return tuple(values.names_at(sorted(places)))

    assigned = replace(
        stated,
        column=values.column,
        event=names(meanings.event),
        non_event=names(meanings.non_event | meanings.competing),
        leave_out=names(meanings.leave_out),
    )
    return Outcomes(
        values=values,
        assigned=assigned,
        event=values.rows_in(meanings.event),
        missing=values.codes == values.blank_place,
        left_out=values.rows_in(meanings.leave_out),
        competing=values.rows_in(meanings.competing),
        competing_names=names(meanings.competing),
    )


def meanings_for_other_table(assigned: Outcome, table: Table) -> Outcome:
    """The meanings that were assigned in another table, for the values that this table has too.

    Unless that leaves both an event and a non-event, no meaning is kept, so that the user is asked anew.
    """
    if not table.has(assigned.column):
        return Outcome(assigned.column)
    places = read_categories(table, assigned.column, assigned.named, as_written=False).places

    def in_this_table(values: Iterable[str]) -> tuple[str, ...]:
        return tuple(value for value in values if cell_key(value) in places)

    shared = Outcome(
        column=assigned.column,
        event=in_this_table(assigned.event),
        non_event=in_this_table(assigned.non_event),
        leave_out=in_this_table(assigned.leave_out),
    )
    return shared if shared.event and shared.non_event else Outcome(assigned.column)


def which_outcome_question(columns: tuple[str, ...]) -> Question:
    """The question for a table in which each of these columns could be the outcome. They may all be the same one."""
    columns = tuple(dict.fromkeys(columns))
    answers = [Answer(f"“{column}”", outcome=Outcome(column), other_outcomes=()) for column in columns]
    if len(columns) == 1:
        return Question(
            f"No column is clearly the outcome. If “{columns[0]}” says who had the condition, confirm it. Otherwise "
            "choose another column.",
            *answers,
        )
    return Question("More than one column could be the outcome. Which one says who had the condition?", *answers)


def one_class_error(column: str, finding: str) -> InputError:
    """The error for an outcome that lacks one of its classes. `finding` says how, as in "is always missing"."""
    return InputError(
        f"The outcome “{column}” {finding} in the rows that have a score. Cutline needs cases with the event and "
        "cases without it. Check the outcome column and any filter."
    )


def default_class_name(column: str, values: tuple[str, ...]) -> str:
    """A name for the class with these values, as in "malignant" or "died = 1". A bare 1 or "yes" needs its column."""
    name = merged_spellings(values)
    if len(values) == 1 and name[:2].strip() in SHOWN_SIGNS.values():
        return f"{column} {name}"
    return f"{column} = {name}" if all(map(is_bare, values)) else name
