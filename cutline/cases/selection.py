"""The settings that say which of a table's rows are cases, and how those cases arose."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

from cutline.cells.dates import DateOrder
from cutline.cells.outcome_cells import Outcome
from cutline.metrics import AlertTiming, InputError, Loss
from cutline.setting import Setting, check_choices, settings_of

from .filters import Filter
from .patients import IdPart, PerPatient

_LONGEST_HORIZON = 1e300
_MOST_BEDS = 1_000_000
ALERT_TERMS = ("window", "ahead", "snooze", "first_alert_only", "beds")

TimeUnit = Literal["hours", "days", "weeks", "months", "years"]


@dataclass(frozen=True)
class Selection:
    """Which rows are cases, whose they are, what they weigh and how they were followed.

    Attributes:
        outcome: Its column, and what that column's values mean.
        where: The filters that every case meets.
        held_out: The rows that are kept for validation.
        other_outcomes: While the outcome is only a guess, the columns that could as well be it.
    """

    outcome: Outcome
    where: tuple[Filter, ...] = ()
    held_out: Filter | None = None
    other_outcomes: tuple[str, ...] = ()

    # What a row stands for
    count: Annotated[
        str | None,
        Setting(
            "The number of cases that each row stands for.",
            names_column=True,
            in_validation="copied",
            validation_help="That file's count column, where it has another.",
        ),
    ] = None
    not_count: Annotated[
        tuple[str, ...],
        Setting("A column that looks like a count but is none.", names_column=True, in_validation="copied"),
    ] = ()
    real_counts: Annotated[
        bool, Setting("The counts are observed cases, not survey weights.", in_validation="copied")
    ] = False
    weight: Annotated[
        str | None,
        Setting("Sampling weights.", names_column=True, validation_help="That file's weights, where it has others."),
    ] = None
    hidden_rows: Annotated[
        Literal["use", "leave-out"] | None,
        Setting("What to do with a sheet's hidden rows.", refusal="For hidden rows, say", in_validation="copied"),
    ] = None
    imputation: Annotated[
        str | None,
        Setting("Which of a file's stacked imputations to use; 0 is the original.", "N|all", in_validation="copied"),
    ] = None
    one_test: Annotated[bool, Setting("The score is one test's, though another column names several.")] = False

    # Whose a row is
    identifier: Annotated[
        str | None,
        Setting(
            "Which patient a row is; '' for none.  [default: guessed]",
            flag="--id",
            names_column=True,
            joins_saved=False,
            in_validation="copied",
        ),
    ] = None
    id_part: Annotated[
        IdPart | None,
        Setting("Which part of an identifier such as 309_1 is the patient.", refusal="For the identifier's part, say"),
    ] = None
    separate_cases: Annotated[bool, Setting("A patient's rows are cases that share a joined score, as eyes may.")] = (
        False
    )
    per_patient: Annotated[
        PerPatient | None,
        Setting(
            "Keep one row a patient; highest is the most like the event.",
            refusal="For each patient, keep the",
            in_validation="shared",
        ),
    ] = None

    # Rows with no outcome. With "correct" they stay cases, and others with a like `verified_by` stand for them. That
    # column is by default the one that the lack of an outcome depends on most.
    unverified: Annotated[
        Literal["correct", "ignore"] | None,
        Setting(
            "What to do where the lack of an outcome depends on the score.",
            refusal="For rows with no outcome, say",
            in_validation="shared",
        ),
    ] = None
    verified_by: Annotated[
        str | None,
        Setting("The column that decided who has one.  [default: guessed]", names_column=True, in_validation="shared"),
    ] = None

    # Follow-up. A non-event that is not `competing` was still followed, or was lost.
    time: Annotated[
        str | None,
        Setting(
            "How long each row was followed.",
            names_column=True,
            second="last_contact",
            validation_help="That file's follow-up time, where it has another.",
        ),
    ] = None
    time_unit: Annotated[
        TimeUnit | None,
        Setting(
            "What that time is measured in.  [default: as its name says]",
            refusal="For the unit of time, say",
            in_validation="shared",
        ),
    ] = None
    start: Annotated[
        str | None, Setting("In place of a time: the date on which follow-up began.", names_column=True)
    ] = None
    end: Annotated[
        str | None,
        Setting("The date of the event, or on which follow-up ended.", names_column=True, second="last_contact"),
    ] = None
    last_contact: Annotated[
        str | None, Setting("The time, or the end, for rows in which that is blank.", names_column=True)
    ] = None
    followed_until: Annotated[str | None, Setting("The date on which all other follow-up ended.", "DATE")] = None
    visits: Annotated[
        Literal["first", "each"] | None,
        Setting(
            "Judge a patient's first score, or each, by their final status.",
            refusal="Of the visits, take the",
            in_validation="shared",
        ),
    ] = None
    visit_at: Annotated[str | None, Setting("When each visit was, or each interval began.", names_column=True)] = None
    horizon: Annotated[
        float | None, Setting("The event counts up to this time: '2 years', or a number in the time's own unit.", "T")
    ] = None
    competing: Annotated[
        tuple[str, ...],
        Setting(
            "An outcome that ends follow-up and rules the event out.",
            "VALUE",
            validation_help="An outcome in that file that is a competing event.",
        ),
    ] = ()
    loss: Annotated[
        Loss | None,
        Setting(
            "Whether loss to follow-up depends on the score.  [default: as the data show]",
            refusal="For loss to follow-up, say",
            in_validation="shared",
        ),
    ] = None
    no_follow_up: Annotated[bool, Setting("Every outcome is final, though the file looks like follow-up.")] = False
    at_baseline: Annotated[bool, Setting("All of a patient's rows were measured when follow-up began.")] = False

    # Alerts, where the rows are stays with timed scores
    window: Annotated[
        float | None,
        Setting(
            "An alert is in time from so many hours before the event.  [default: all]", "H", in_validation="shared"
        ),
    ] = None
    ahead: Annotated[
        float | None, Setting("It is in time until so many hours before.  [default: 0]", "H", in_validation="shared")
    ] = None
    snooze: Annotated[
        float | None,
        Setting("An alert silences the next for so many hours.  [default: 0]", "H", in_validation="shared"),
    ] = None
    first_alert_only: Annotated[bool, Setting("A stay fires one alert at most.", in_validation="shared")] = False
    beds: Annotated[
        int | None, Setting("The ward's occupied beds, for alerts a day.  [default: 30]", "N", in_validation="shared")
    ] = None
    untimed: Annotated[bool, Setting("The times do not matter, though the rows look like timed scores.")] = False

    # How to read the numbers and dates of other columns than the score: see `Conventions`.
    date_order: Annotated[
        DateOrder | None,
        Setting(
            "How to read 03/04/2024, where a column leaves it in doubt.",
            refusal="For dates, say",
            in_validation="copied",
        ),
    ] = None
    no_value: Annotated[
        tuple[str, ...],
        Setting(
            "A code for no value in a column to filter or split by, such as age=999.",
            "COL=CODE",
            holds_codes=True,
            in_validation="copied",
        ),
    ] = ()
    real_value: Annotated[
        tuple[str, ...],
        Setting(
            "A real value there that looks like such a code.", "COL=CODE", holds_codes=True, in_validation="copied"
        ),
    ] = ()

    def __post_init__(self) -> None:
        check_choices(self)
        if self.horizon is not None and not 0 < self.horizon < _LONGEST_HORIZON:
            raise InputError("The horizon must be a time above 0.", "horizon")
        if self.beds is not None and not 1 <= self.beds <= _MOST_BEDS:
            raise InputError(f"The beds must be a number from 1 to {_MOST_BEDS:,}.", "beds")
        if math.inf in (self.window, self.snooze):
            raise InputError(
                "Give a finite number of hours.", "window" if self.window == math.inf else "first_alert_only"
            )
        _ = self.timing  # which refuses terms that make no sense

    @property
    def timing(self) -> AlertTiming:
        """The terms of an alert."""
        return AlertTiming(
            window=math.inf if self.window is None else self.window,
            ahead=self.ahead or 0.0,
            snooze=math.inf if self.first_alert_only else self.snooze or 0.0,
        )

    @property
    def is_followed(self) -> bool:
        """Whether any column is named for follow-up."""
        return bool(self.time or self.start or self.end)

    @property
    def time_columns(self) -> tuple[str, ...]:
        """The columns that give lengths of follow-up, or the times of visits."""
        return tuple(filter(None, (self.time, self.last_contact, self.visit_at)))

    @property
    def named_columns(self) -> dict[str, str]:
        """The column of each setting that names one, by the setting's name."""
        names = [name for name, setting in settings_of(Selection).items() if setting.is_one_column]
        return {name: getattr(self, name) for name in names if getattr(self, name)}
