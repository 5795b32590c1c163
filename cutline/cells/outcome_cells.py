"""The one place where cells become outcomes."""

from dataclasses import dataclass

from cutline.metrics import Flags, InputError
from cutline.tables.cell_text import MISSING, key
from cutline.tables.table import Table
from cutline.words import quoted

from .categories import Categories, categories
from .headings import names_censoring, names_no_event
from .questions import Answer, Question

_YES = {"1", "true", "t", "yes", "y", "positive", "pos", "+", "wahr", "vrai", "verdadero", "ja", "oui", "sí"}
_NO = {"0", "-1", "false", "f", "no", "n", "negative", "neg", "-", "–", "falsch", "faux", "falso", "nein", "non"}
MOST_OUTCOMES = 30


@dataclass(frozen=True)
class Outcome:
    """The outcome column, and which of its values are the event, are not, or are left out."""

    column: str
    event: tuple[str, ...] = ()
    non_event: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()

    @property
    def named(self) -> tuple[str, ...]:
        return self.event + self.non_event + self.leave_out


class OutcomeQuestion(InputError):
    """Only the user can say what these values mean."""

    def __init__(self, message: str, values: list[str], *settings: str) -> None:
        super().__init__(message, "event", "non_event", *settings, "leave_out")
        self.values = values


@dataclass(frozen=True, eq=False, repr=False)
class Outcomes:
    """`assigned` names every value that occurs. The `competing` rows, whose
    values are `competing_names`, are among the non-events.
    """

    assigned: Outcome
    event: Flags
    missing: Flags
    left_out: Flags
    competing: Flags
    competing_names: tuple[str, ...]


def is_usual_pair(yes: str, no: str) -> bool:
    return key(yes) in _YES and key(no) in _NO


def _ask_if_reversed(column: str, yes: str, values: list[str], is_followed: bool) -> None:
    """Ask for the event where the column's name says that its 1, or its yes, may be a patient who had none."""
    if names_censoring(column) or (is_followed and names_no_event(column)):
        raise OutcomeQuestion(
            f"In a column named “{column}”, “{yes}” often marks those who were followed without the event, but in "
            f"some files it marks the event. Which value is the event: “{values[0]}” or “{values[1]}”?",
            values,
        )


def read_outcomes(values: Categories, outcome: Outcome, rows: Flags, competing: tuple[str, ...] | None) -> Outcomes:
    """Only the values in `rows` need a meaning, so a footnote under the table is not a third class.

    `competing` is None without follow-up. Those of its values that the table lacks, or gives another meaning, are not.
    """
    present = [place for place in values.present(rows) if place < len(values.names) - 1]
    names = [values.names[place] for place in present]
    if len(present) > MOST_OUTCOMES:
        raise InputError(
            f"“{values.column}” has {len(present):,} different values, so it cannot be the outcome. "
            "Choose the column that says who had the event."
        )
    if len(present) < 2:
        raise one_class(values.column, f"is always {quoted(names)}" if names else "is always missing")
    given = (outcome.event, outcome.non_event, outcome.leave_out)
    if unknown := [value for value in outcome.named if key(value) not in values.places]:
        message = f"“{values.column}” has no value {quoted(unknown)}. Its values are {quoted(names, MOST_OUTCOMES)}."
        raise OutcomeQuestion(message, names)
    event, non_event, leave_out = ({values.place(value) for value in group} for group in given)
    if twice := event & non_event | event & leave_out | non_event & leave_out:
        raise InputError(f"The outcome {quoted(values.names[place] for place in twice)} is given two meanings.")
    rivals = {values.place(value) for value in competing or () if key(value) in values.places} - event - leave_out
    rest = [place for place in present if place not in event | non_event | leave_out | rivals]
    dash = next((values.names[place] for place in rest if key(values.names[place]) in MISSING), None)
    if dash and len(names) == 2 and not any("+" in name or key(name).startswith("pos") for name in names):
        question = f"Does “{dash}” in “{values.column}” mean that there was no event? If so, name the event."
        raise OutcomeQuestion(question, names)
    if not (event or non_event) and len(rest) == 2:
        for yes, no in (rest, rest[::-1]):
            if is_usual_pair(values.names[yes], values.names[no]):
                _ask_if_reversed(values.column, values.names[yes], names, is_followed=competing is not None)
                event, non_event, rest = {yes}, {no}, []
    elif len(rest) == 1 and bool(event) != bool(non_event):
        (non_event if event else event).add(rest.pop())
    if rest and len(names) == 2:
        question = f"Which value of “{values.column}” is the event: “{names[0]}” or “{names[1]}”?"
        raise OutcomeQuestion(question, names)
    if rest:
        others = "a non-event" if competing is None else "a non-event (still followed, or lost), a competing event"
        raise OutcomeQuestion(
            f"“{values.column}” has {len(names)} values: {quoted(names, MOST_OUTCOMES)}. Say of each whether it is "
            f"the event, {others} or to be left out.",
            names,
            *["competing"] * (competing is not None),
        )
    yes_names, no_names, out_names, rival_names = (
        tuple(values.names[place] for place in sorted(places))
        for places in (event, non_event | rivals, leave_out, rivals)
    )
    return Outcomes(
        Outcome(values.column, yes_names, no_names, out_names),
        values.rows_in(event),
        values.codes == len(values.names) - 1,
        values.rows_in(leave_out),
        values.rows_in(rivals),
        rival_names,
    )


def carried_over(assigned: Outcome, table: Table) -> Outcome:
    """Another table's meanings for this one. Unless it has both classes under the same values, it is asked anew."""
    known = (
        categories(table, assigned.column, assigned.named, as_written=False).places
        if table.has(assigned.column)
        else {}
    )
    event, non_event, leave_out = (
        tuple(value for value in group if key(value) in known)
        for group in (assigned.event, assigned.non_event, assigned.leave_out)
    )
    return Outcome(assigned.column, event, non_event, leave_out) if event and non_event else Outcome(assigned.column)


def which_outcome(columns: tuple[str, ...]) -> Question:
    """The question for a table in which each of these columns could be the outcome."""
    return Question(
        "More than one column could be the outcome. Which says what really happened?",
        *(Answer(f"“{column}”", outcome=Outcome(column), other_outcomes=()) for column in columns),
    )


def one_class(column: str, finding: str) -> InputError:
    return InputError(
        f"The outcome “{column}” {finding} in the rows that have a score. Cutline needs cases with the event and "
        "cases without it. Check the outcome column and any filter."
    )


def class_name(column: str, values: tuple[str, ...]) -> str:
    """A bare 1 or "yes" says nothing without its column."""
    name = " or ".join(values)
    return f"{column} = {name}" if all(key(value) in _YES | _NO or value.isdecimal() for value in values) else name
