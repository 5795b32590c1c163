"""Edits of how the data are read. Each makes a draft, which is put to use only once its cases can be read."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from cutline.cells.outcome_cells import Outcome
from cutline.cells.score_cells import Score
from cutline.dashboard.controls.places import Place, go_to
from cutline.dashboard.session import visitor
from cutline.study import Study
from cutline.study.answers import with_answer, with_score_apart
from cutline.tables.shape import Shape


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


def propose_shape(shape: Shape | None) -> None:
    """Give the table a shape. With None, it is taken as it now is."""
    session = visitor.current()
    working = session.working
    file = session.file_to_reshape if shape else working.file
    session.draft = replace(working, study=working.study.changed(proposed_shape=shape), file=file)
    _lead_on()


def _lead_on() -> None:
    session = visitor.current()
    session.close_shape_form()
    session.is_opening = True


def answer_about_rows(settings: Mapping[str, Any]) -> None:
    """Make these settings, as an answer does. A column that they take from the score gives way to another."""
    edit(lambda study: with_score_apart(with_answer(study, settings, study.score.column)))
    _lead_on()


def set_outcome(outcome: Outcome, competing: tuple[str, ...] = ()) -> None:
    """Take another outcome, with these of its values as competing events."""
    set_selection(outcome=outcome, competing=competing, other_outcomes=())


def set_score(score: Score) -> None:
    """Read a score's column in this way."""
    edit(lambda study: study.with_score(score))


def change_score(**changes: Any) -> None:
    """Change these fields of the current `Score`."""
    edit(lambda study: study.with_score(replace(study.score, **changes)))
