"""Filters by a range of numbers or dates. The data are synthetic."""

import pytest

import cutline
from cutline.cells.questions import Question
from cutline.files.file_formats import DataFile
from cutline.metrics import InputError


def study(cells, **options):
    lines = [f"{place % 2};{place + 0.5};{cell}" for place, cell in enumerate(cells)]
    return cutline.load(
        DataFile("a.csv", "\n".join(["outcome;score;x", *lines]).encode()), "outcome", "score", **options
    )


def kept(cells, *where, **options):
    return [cell for cell, used in zip(cells, study(cells, where=where, **options).cases.used, strict=True) if used]


def test_a_range_reads_cells_as_scores_are_read():
    cells = ["<0,01", "0,5", "2,5", "10", "", "9,5", ">90", "2,50"]
    assert kept(cells, "x>=2.5", "x < 10") == ["2,5", "9,5", "2,50"]
    assert kept(cells, "x≤0,5") == ["<0,01", "0,5"]
    assert kept(cells, "x=>90", "x=10") == ["10", ">90"]
    with pytest.raises(InputError, match="either side"):
        kept(cells, "x>0.005")
    with pytest.raises(InputError, match="holds numbers"):
        kept(cells, "x>1,000")
    with pytest.raises(InputError, match="holds words"):
        kept(["a", "b"] * 3, "x>1")


def test_a_code_does_not_slip_into_a_range():
    ages = [*range(40, 60), 999, 999]
    assert kept(ages, "x<50") == ages[:10]
    with pytest.raises(Question, match="999") as asked:
        kept(ages, "x>=50")
    assert [kept(ages, "x>=50", **answer.settings) for answer in asked.value.answers] == [ages[10:20], ages[10:]]
    with pytest.raises(Question, match="999"):
        study(ages, validate_where="x<50")


def test_a_range_of_dates_takes_in_the_whole_of_its_last_day():
    cells = ["30/01/2024 08:00", "31/01/2024 23:59", "01/02/2024 00:00", "02/02/2024 09:00"]
    assert kept(cells, "x<=2024-01-31") == cells[:2]
    assert study(cells, validate_where="x>=2024-02-01").counts.total == 2
    with pytest.raises(InputError, match="holds dates"):
        kept(cells, "x<=01/02/2024")
