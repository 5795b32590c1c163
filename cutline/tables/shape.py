"""How a table that does not have one row for each case is to be turned into one that does."""

from dataclasses import dataclass
from typing import Annotated, Literal

from cutline.metrics import InputError
from cutline.setting import Setting, check_choices

WhichResult = Literal["first", "last", "highest", "lowest"]


@dataclass(frozen=True)
class Shape:
    """The shape of a user's data. With no field set, the table is taken as it is.

    Its columns are those of the table as it was read. One way of reshaping may be followed by a join.

    Attributes:
        patients_in: With a row for each test, the column that says whose it is; with a row for each timed score, which
            stay it is. By default it is guessed.
        date_order: How to read the dates in `dated_by` or `at`, where they do not show it themselves.
        joined_file: The name of the file that is joined, if that is another file.
    """

    # A column, or a sheet, for each class
    events_in: Annotated[
        tuple[str, ...], Setting("The column, or the sheet, of those with the disease.", "NAME", joins_saved=False)
    ] = ()
    non_events_in: Annotated[
        tuple[str, ...], Setting("The column, or the sheet, of those without it.", "NAME", joins_saved=False)
    ] = ()
    ratings_in: Annotated[
        str | None, Setting("Where those columns hold counts: the rating that they count.", "COL", joins_saved=False)
    ] = None

    # Several rows for each patient
    tests_in: Annotated[
        str | None, Setting("With a row for each test: the column that names it.", "COL", joins_saved=False)
    ] = None
    values_in: Annotated[str | None, Setting("The column with each test's result.", "COL", joins_saved=False)] = None
    patients_in: str | None = None
    records_in: Annotated[
        str | None, Setting("Join a record's rows, as REDCap repeats them, on this column.", "COL", joins_saved=False)
    ] = None
    which_result: Annotated[
        WhichResult | None, Setting("Which to take of a patient's several results.", refusal="Of several, take the")
    ] = None
    dated_by: Annotated[str | None, Setting("The date that says which is first.  [default: rows' order]", "COL")] = None

    # A row for each timed score
    at: Annotated[str | None, Setting("For an alert: when each score was given.", "COL", joins_saved=False)] = None
    event_at: Annotated[
        str | None, Setting("When the stay's event came; blank for none.", "COL", joins_saved=False)
    ] = None
    acted_at: Annotated[str | None, Setting("When clinicians acted in the stay; blank for never.", "COL")] = None
    times_in: Annotated[
        Literal["seconds", "minutes", "hours", "days"] | None,
        Setting("What those times count, if they are plain numbers.", refusal="For the times' unit, say"),
    ] = None
    long_gaps: Annotated[
        Literal["away", "on-ward"] | None,
        Setting("Where patients were in days with no score.", refusal="For long gaps, say"),
    ] = None

    date_order: Literal["day-first", "month-first"] | None = None

    transposed: Annotated[bool, Setting("Markers are in rows, and samples in columns.", joins_saved=False)] = False

    # A second table
    joined_file: str | None = None
    join_sheet: Annotated[
        str | None, Setting("The sheet to join, of that file or else of this one.", "NAME", joins_saved=False)
    ] = None
    on: Annotated[
        tuple[str, ...], Setting("The identifier to join by; HERE=THERE if it has two names.", "COL", joins_saved=False)
    ] = ()
    leading_zeros: Annotated[
        Literal["keep", "ignore"] | None,
        Setting("Whether 007 and 7 are two patients, or one.", refusal="For leading zeros, say"),
    ] = None

    def __post_init__(self) -> None:
        check_choices(self)
        if bool(self.events_in) != bool(self.non_events_in):
            raise InputError("Name both classes.", "non_events_in" if self.events_in else "events_in")
        if bool(self.tests_in) != bool(self.values_in):
            lacking = "values_in" if self.tests_in else "tests_in"
            raise InputError("Name the column of the tests and the column of their results.", lacking)
        if self.ratings_in and not self.events_in:
            raise InputError("Counts of ratings need the column of each class.", "events_in")
        if bool(self.at) != bool(self.event_at) or (
            any((self.acted_at, self.times_in, self.long_gaps)) and not self.at
        ):
            raise InputError(
                "An alert needs the time of each score, and of each event.", "event_at" if self.at else "at"
            )
        ways = (self.events_in, self.tests_in, self.records_in, self.transposed, self.at)
        if sum(map(bool, ways)) > 1:
            raise InputError(
                "A table has one shape. Stack it, spread its tests, join its records, turn it round or time its scores."
            )

    @property
    def timing_columns(self) -> tuple[str, ...]:
        """With a row for each timed score, the columns that say which stay it is and when things happened."""
        return tuple(filter(None, (self.patients_in, self.at, self.event_at, self.acted_at))) if self.at else ()

    @property
    def joins(self) -> bool:
        """Whether a second table is joined to the first."""
        return bool(self.joined_file or self.join_sheet)


AS_IT_IS = Shape()
