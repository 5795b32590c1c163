"""Finding the header and the delimiter, with and without named columns. All data are synthetic."""

import pytest

from cutline import InputError
from cutline.files.file_formats import DataFile
from cutline.study.opening import read

from .builders import workbook
from .common import BODY, CLEAN, OUTCOMES, SCORES, cases, load

LINES = BODY.splitlines()
ILLNESSES = ["non CHF,COPD,no", "CHF,non COPD,LVAD", "CHF,COPD,LVAD"] * 2
NUMBERED = "".join(f"{number},{line}\n" for number, line in enumerate(LINES, 1))
COMMENTS = "#Patient,Died in hospital,Index\n#Who it is,Vital status,At entry\n#STRING,NUMBER,NUMBER\n#1,1,1\n"


def with_notes(header, notes, delimiter=","):
    rows = (f"{line.replace(',', delimiter)}{delimiter}{note}\n" for line, note in zip(LINES, notes, strict=True))
    return header + "\n" + "".join(rows)


FILES = {
    "saved twice by R": '"","X","outcome","score","CHF","COPD","LVAD"\n'
    + "".join(f"{n},{n},{line},{ill}\n" for n, (line, ill) in enumerate(zip(LINES, ILLNESSES, strict=True), 1)),
    "pandas' index": ",outcome,score,CHF,COPD,LVAD\n"
    + "".join(f"{n},{line},{ill}\n" for n, (line, ill) in enumerate(zip(LINES, ILLNESSES, strict=True))),
    "comments as wide as the header": COMMENTS + "id,outcome,score\n" + NUMBERED,
    "the same with tabs": (COMMENTS + "\nid,outcome,score\n" + NUMBERED).replace(",", "\t"),
    "a long preamble": "# one of many remarks; see the protocol; or ask\n" * 150 + CLEAN,
    "a column named #": "#,outcome,score\n" + NUMBERED,
    "a header that is a comment": "# An export\n#id,outcome,score\n" + NUMBERED,
    "rows numbered #1": "#,outcome,score\n" + "".join(f"#{line}\n" for line in NUMBERED.splitlines()),
    "lists in cells": with_notes("outcome,score,codes", ["I10;E11;N18;J44;I48"] * 6),
    "lists of numbers in cells": with_notes("outcome,score,codes", ["250;401;428"] * 6),
    "quoted lists under a title": "Codes\n" + with_notes("outcome,score,codes", ['"a;b;c;d;e;f;g"'] * 6),
    "bars in cells": with_notes("outcome,score,codes", ["a|b|c|d|e|f"] * 6),
    "commas in the cells of a semicolon file": with_notes("outcome;score;codes", ["a,b,c,d,e,f"] * 6, ";"),
}


@pytest.mark.parametrize("kind", FILES)
def test_the_header_is_found_whether_or_not_columns_are_named(kind):
    assert cases(load(FILES[kind])) == (OUTCOMES, SCORES)
    table = read(DataFile("data.csv", FILES[kind].encode()))
    assert table.column("score").to_pylist() == list(map(str, SCORES))


ABOVE = [["Vital status", "Assay result", "Ward"], [1, 2, 3], [4, 5, 6]]


def test_named_columns_find_a_header_below_another_table():
    rows = [*ABOVE, ["Died", "BNP"], *zip(OUTCOMES, SCORES, strict=True)]
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    for content in (text, workbook(Data=rows)):
        assert cases(load(content, outcome="died", score="bnp")) == (OUTCOMES, SCORES)


def test_a_case_is_not_made_the_header_by_a_mistaken_name():
    with pytest.raises(InputError, match="Its columns are “Column 1”"):
        load(BODY, outcome="1", score="0.3")
    with pytest.raises(InputError, match="Its columns are “status”"):
        load("status,score\nGood,1\nPoor,2\nGood,3\nPoor,4\n", outcome="Poor", score="marker")


@pytest.mark.parametrize("markers", [3, 500])
def test_a_panels_columns_may_be_named_by_numbers(markers):
    names = ["outcome", *(f"{100 + marker}.5" for marker in range(markers))]
    rows = [names, *([str(outcome)] + [str(score)] * markers for outcome, score in zip(OUTCOMES, SCORES, strict=True))]
    table = read(DataFile("data.csv", "\n".join(map(",".join, rows)).encode()))
    assert table.columns == names
    assert table.rows == len(OUTCOMES)


@pytest.mark.parametrize("prefix", ["ID-", "id_", "ID "])
def test_a_case_is_not_made_the_header_by_its_identifier(prefix):
    text = "".join(f"{prefix}{number:03},{line}\n" for number, line in enumerate(LINES))
    assert cases(load(text, outcome="Column 2", score="Column 3")) == (OUTCOMES, SCORES)


@pytest.mark.parametrize("cells", ["a\nb\nc\n", "1\n1\n2\n"])
def test_a_blank_line_chosen_as_the_header_gets_a_plain_error(cells):
    with pytest.raises(InputError, match="Only one column"):
        load("\n" + cells, header_row=1)
