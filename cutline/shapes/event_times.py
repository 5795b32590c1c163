"""Recognise follow-up that has no outcome's column: the event's time or date is there, and blank for the rest."""

from cutline.cases.follow_up_times import dates_of_events, follow_up_in_two_columns
from cutline.cells.column_guesses import SuggestedColumns
from cutline.cells.outcome_cells import FILLED, Outcome
from cutline.cells.questions import Question
from cutline.tables.table import Table


def event_time_question(table: Table, guess: SuggestedColumns) -> Question | None:
    """The question for a table in which only the time of the event says who had it; or None."""
    if guess.outcome_claim == "named":
        return None
    answers = follow_up_in_two_columns(table)
    for answer in answers:
        column = str(answer.settings.get("time") or answer.settings["end"])
        answer.settings = {"outcome": Outcome(column, split=FILLED), **answer.settings}
    if not answers:
        return _without_last_contact(table)
    outcome = answers[0].settings["outcome"]
    return Question(f"“{outcome}” seems to say when the event came, and to be blank for those who had none.", *answers)


def _without_last_contact(table: Table) -> Question | None:
    columns = dates_of_events(table)
    if not columns:
        return None
    return Question(
        f"“{columns[0]}” seems to say when the event came, and to be blank for those who had none. To take follow-up "
        "from it, say when that began, and until when the others were followed.",
        settings=("end", "followed_until"),
    )
