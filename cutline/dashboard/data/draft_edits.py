"""Edits of how the data are read. Each makes a draft, which is put to use only once its cases can be read."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from cutline.cells.outcome_cells import Outcome
from cutline.cells.score_cells import Score
from cutline.dashboard.controls.places import Place, go_to
from cutline.dashboard.session import visitor
from cutline.study import Study


def edit(change: Callable[[Study], Study]) -> None:
    """Apply a change to the draft, or else to the study in use."""
    session = visitor.current()
    session.propose(change(session.working.study))


def ask_on_data() -> None:
    """Lead to Data if the edit just made raises a question. Once that is answered, Explore follows."""
    session = visitor.current()

    def lead_to_any_question() -> None:
        if session.question:
            session.is_opening = True
            go_to(Place.DATA)

    session.later(lead_to_any_question)


def set_selection(**changes: Any) -> None:
    """Change these fields of the `Selection`."""
    edit(lambda study: study.with_selection(replace(study.analysis.selection, **changes)))


def set_outcome(outcome: Outcome, competing: tuple[str, ...] = ()) -> None:
    """Take another outcome, with these of its values as competing events."""
    set_selection(outcome=outcome, competing=competing, other_outcomes=())


def set_score(score: Score) -> None:
    """Read a score's column in this way."""
    edit(lambda study: study.with_score(score))


def change_score(**changes: Any) -> None:
    """Change these fields of the current `Score`."""
    edit(lambda study: study.with_score(replace(study.score, **changes)))
