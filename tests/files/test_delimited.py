"""Delimited text and its layout."""

import pytest

from cutline import InputError

from .common import BODY, CLEAN, OUTCOMES, SCORES, cases, left_out, load

LINES = BODY.splitlines()
NUMBERED = list(enumerate(LINES, 1))
SAME_AS_CLEAN = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": "outcome,score\n"
    + "".join(f'{line[0]},"{line[2:].replace(".", ",")}"\n' for line in LINES),
    "tabs, as pasted": CLEAN.replace(",", "\t").replace("\n", "\r\n"),
    "bars": CLEAN.replace(",", "|"),
    "aligned spaces": "".join(f"  {line.replace(',', '    ')} \n" for line in CLEAN.splitlines()),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "R's row names": '"outcome" "score"\n' + "".join(f'"{n}" {line.replace(",", " ")}\n' for n, line in NUMBERED),
    "R's row names with commas": '"outcome","score"\n' + "".join(f'"{n}",{line}\n' for n, line in NUMBERED),
    "R's row names and decimal commas": '"outcome" "score"\n'
    + "".join(f'"{n}" {line.replace(",", " ").replace(".", ",")}\n' for n, line in NUMBERED),
    "R's row names before an identifier": '"id" "outcome" "score"\n'
    + "".join(f'"{n}" {100 + n} {line.replace(",", " ")}\n' for n, line in NUMBERED),
    "R's row names and commas in its text": '"name" "outcome" "score"\n'
    + "".join(f'"{n}" "Doe, J{n}" {line.replace(",", " ")}\n' for n, line in NUMBERED),
    "padded cells": "outcome ; score\n" + "".join(f" {line[0]}  ;  {line[2:].replace('.', ',')}  \n" for line in LINES),
    "R's write.csv": '"","outcome","score"\n' + "".join(f'"{n}",{line}\n' for n, line in NUMBERED),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows-1252": ("Étude à Genève\n" + CLEAN).encode("cp1252"),
    "Excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "titles with commas": "Study, final\nLeeds, 2024\n" + CLEAN.replace(",", ";").replace(".", ","),
    "a title over two lines": '"Study\nof markers",\n' + CLEAN,
    "export details": "Site,Leeds\nPatients,6\nExported:,2024-01-02\n\n" + CLEAN,
    "a grouping row": "Reference,Index test\n" + CLEAN,
    "empty columns": "".join(f",{line.replace(',', ',,')},\n" for line in CLEAN.splitlines()),
    "a separator ends each row": "outcome,score\n" + BODY.replace("\n", ",\n"),
    "short rows": "outcome,score,note\n" + BODY,
    "spaces and case in names": " Outcome , SCORE\n" + BODY.replace(",", " ,\t"),
    "a copied column": "outcome,score,score\n" + "".join(f"{line},{line[2:]}\n" for line in LINES),
    "notes over two lines": "outcome,score,note\n" + BODY.replace("\n", ',"a; b,\nc"\n'),
    "notes with semicolons": "outcome,score,note\n" + BODY.replace("\n", ",seen; sent home; well\n"),
    "a units row": "outcome,score\nyes/no,ng/mL\n" + BODY,
    "totals and a footnote": CLEAN + "Total,2.13\nMean,0.355\n\nSource: the laboratory\n",
    "summary rows": "n,outcome,score\n"
    + "".join(f"{n},{line}\n" for n, line in NUMBERED)
    + "Min,0,0.12\nMaximum,1,0.66\nStd dev,1,0.2\n",
    "export details under the summary": "n,outcome,score\n"
    + "".join(f"{n},{line}\n" for n, line in NUMBERED)
    + "Min,0,0.12\nMax,1,0.66\n\nExported,2024-05-01,\n",
    "a last patient named Max": "name,outcome,score\n"
    + "".join(f"{name},{line}\n" for name, line in zip(["Al", "Bo", "Cy", "Di", "Ed", "Max"], LINES, strict=True)),
    "numbers among the export details": "Patients,6,Events,3\n" + CLEAN,
    "joined exports": CLEAN.replace("0,0.415", "outcome,score\n0,0.415"),
}


@pytest.mark.parametrize("kind", SAME_AS_CLEAN)
def test_gives_the_clean_files_cases(kind):
    assert cases(load(SAME_AS_CLEAN[kind])) == (OUTCOMES, SCORES)


def test_every_row_is_accounted_for_by_its_number_in_the_file():
    study = load(
        "Title\n\noutcome,score\n,(mg/L)\n0,1\n\n1,haemolysed\n,4\n1,5\n0,inf\n1,NA\n0,999\nTotal,9\n", missing=[999]
    )
    assert left_out(study) == {
        "a units row": [4],
        "an empty row": [6],
        "score is text": [7],
        "outcome is missing": [8],
        "score is infinite": [10],
        "score is missing": [11],
        "score is a missing code": [12],
        "a totals row": [13],
    }
    assert (study.counts.total, study.cases.excluded, study.table.rows) == (2, 5, 10)


def test_row_numbers_hold_in_a_long_file():
    rows = [f"{place % 2},{place}.5" for place in range(200_000)]
    rows[150_000], rows[7] = "1,clotted", ""
    assert left_out(load("outcome,score\n" + "\n".join(rows))) == {"an empty row": [9], "score is text": [150_002]}


@pytest.mark.parametrize("first", ["Good,haemolysed", "unknown,pending"])
def test_a_first_row_of_words_is_not_the_header(first):
    study = load(f"status,s100b\n{first}\n" + "Good,1\nPoor,2\n" * 4, outcome="status", score="s100b", event="Poor")
    assert left_out(study) == {"score is text": [2]}


@pytest.mark.parametrize("prefix", ["", "P"])
@pytest.mark.parametrize(
    "foot",
    [
        "Min.,0,0.12\nMax.,1,0.66\n",
        "Min,0,0.12\nMax,1,0.66\nN,,6\n",
        "Min,0,0.12\nMax,1,0.66\nMissing,0,0\n",
        "\nSource: the laboratory\n* measured twice\n",
        "(6 rows)\n",
    ],
)
def test_what_stands_under_the_table_is_neither_a_case_nor_a_lost_one(prefix, foot):
    study = load("id,outcome,score\n" + "".join(f"{prefix}{n},{line}\n" for n, line in NUMBERED) + foot)
    assert cases(study) == (OUTCOMES, SCORES) and study.cases.excluded == 0


@pytest.mark.parametrize("foot", ["", "Mean,0.5,0.355\n"])
@pytest.mark.parametrize("last", [("SE", "SD"), ("Q1", "Q3"), ("Total hip replacement", "Total knee replacement")])
def test_patients_whose_labels_look_like_a_summarys_are_kept(last, foot):
    rows = "".join(f"{label},{line}\n" for label, line in zip(("AB", "CD", "EF", "GH", *last), LINES, strict=True))
    assert cases(load("label,outcome,score\n" + rows + foot)) == (OUTCOMES, SCORES)


def test_a_patient_is_not_a_totals_row():
    assert not left_out(
        load(
            "operation,outcome,score\n"
            + "".join(f"{'Total' if n % 2 else 'Partial'},{line}\n" for n, line in NUMBERED[:5])
        )
    )


def test_with_no_header_no_row_is_lost():
    assert cases(load(BODY, outcome="Column 1", score="Column 2")) == (OUTCOMES, SCORES)
    assert cases(load("1,2\n" + BODY, outcome="1", score="2", header_row=1)) == (OUTCOMES, SCORES)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("outcome,score\n", "no rows"),
        ("Dear colleague\n", "no rows|one column|no column"),
        (bytes(range(256)) * 8, "not a table"),
        (b"%PDF-1.7 1 0 obj", "not a table"),
        (b"PK\x03\x04 and then nothing", "damaged"),
        (CLEAN.replace(".", ","), "Row 2 has 3 cells"),
        (CLEAN + "1,0,7\n", "Row 8 has 3 cells"),
        ("id outcome score\na 0 1\nb 2\nc 1 3\n", "Row 3 has 2 cells"),
        ('outcome,score,note\n0,1,a\n1,2,"b\n0,3,c\n1,4,d\n', "quotation mark in row 3"),
        ('outcome,score,site\n0,1,Leeds\n1,9,"\n0,9,"\n1,6,York\n', "row 3 swallows"),
        ("id;score;outcome\n1;0.1;0;1\n2;0.9;1;0\n", "Row 2 has 4 cells"),
        ('"id","score","outcome"\n"P1",10,1,0\n"P2",20,9,1\n', "Row 2 has 4 cells"),
        (CLEAN + "outcome,score,site\n" + BODY.replace("\n", ",B\n") * 3, "Row 8 has 3 cells"),
        ("outcome,score,age\n0,1,50\n1,2,60\noutcome,age,score\n0,50,1\n", "Row 4 is another header"),
        ("outcome,score,score\n0,1,5\n1,2,6\n", "More than one column"),
        ("outcome,marker\n0,1\n1,2\n", "no column “score”"),
        ("outcome,score\n1,1\n1,2\n0,NA\n", "is always"),
    ],
)
def test_what_cannot_be_read_names_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        load(content)


def test_no_patient_is_taken_for_the_header():
    named = "Name,MRN,Died,Troponin\nAnn,M1,no,1.2\nBob,M2,unknown,haemolysed\nCy,M3,yes,5\nDi,M4,no,2\n"
    assert left_out(load(named, outcome="Died", score="Troponin")) == {"score is text": [3]}
    bare = "P01,yes,0.9,high risk\nP02,no,0.1,well\nP03,yes,0.7,ill\nP04,no,0.2,fine\n"
    assert load(bare, outcome="Column 2", score="Column 3").counts.total == 4


@pytest.mark.parametrize(
    ("content", "doubt"),
    [
        ("id\toutcome\tscore\tage\n1\t0\t2\t50\n2\t1\t61\n", "fewer cells than the header (3)"),
        (SAME_AS_CLEAN["R's row names"], "row names"),
    ],
)
def test_what_was_assumed_is_said(content, doubt):
    assert doubt in load(content).table.doubts[0]
    assert not load(SAME_AS_CLEAN["short rows"]).table.doubts


def test_an_empty_file_gets_no_second_message(caplog):
    with pytest.raises(InputError, match="empty"):
        load("")
    assert not caplog.records


@pytest.mark.parametrize("title", ["", "Heart study\n"])
@pytest.mark.parametrize("score", ["score", "BNP"])
def test_a_column_may_be_named_for_one_of_its_values(title, score):
    rows = "".join(f"{'no ' * (1 - event)}CHF,{value},COPD\n" for event, value in zip(OUTCOMES, SCORES, strict=True))
    study = load(f"{title}CHF,{score},COPD\n{rows}", outcome="CHF", score=score, event="CHF")
    assert cases(study) == (OUTCOMES, SCORES)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_no_part_of_the_first_case(encoding):
    assert cases(load(BODY.encode(encoding), outcome="Column 1", score="Column 2")) == (OUTCOMES, SCORES)
