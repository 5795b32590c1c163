"""Short ways to load a file and see what it asks or cautions."""

from dataclasses import replace

import pytest

import cutline
from cutline.analyses.data.cautions import data_cautions
from cutline.cases.case_selection import select_cases
from cutline.cases.roster import Roster
from cutline.cases.selection import Selection
from cutline.cells.outcome_cells import Outcome
from cutline.cells.questions import Question
from cutline.cells.score_cells import Score
from cutline.files.file_formats import DataFile
from tests.files.common import load

TALLY = "outcome,score,n\n1,1,5\n1,2,15\n1,3,40\n0,1,90\n0,2,30\n0,3,10\n"


def asked(content, **options):
    """The question that loading a file with this text raises."""
    with pytest.raises(Question) as raised:
        load(content, **options)
    return raised.value


def question(frame, outcome="died", score="score", **options):
    """The question that loading a data frame raises."""
    with pytest.raises(Question) as raised:
        cutline.load(frame, outcome, score, **options)
    return raised.value


def table_of(content, **marks):
    """The table of a CSV file with this text, with the marks that only other formats can carry."""
    return replace(cutline.read(DataFile("data.csv", content.encode())), **marks)


def select(table, score=None, **settings):
    """The cases of a table's columns “outcome” and “score”."""
    selection = Selection(Outcome("outcome"), **settings)
    score = score or Score("score")
    return select_cases(Roster(table, selection, score.decimal), selection, score)


def cautions(study):
    """All the cautions about a study's data, as one text."""
    return " ".join(note.text for note in data_cautions(study))
