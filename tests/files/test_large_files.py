"""The fast reader, with its blocks and its deferred columns, against the one that goes a row at a time."""

import random

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import cutline
from cutline.cases import marker_columns
from cutline.files import parquet
from cutline.files.file_formats import DataFile
from cutline.files.statistical import spss_stata_sas
from cutline.files.text import delimited, text_blocks
from cutline.files.workbooks import xlsx_metadata
from cutline.metrics import InputError, Thresholds
from cutline.report import called_rows
from cutline.report.row_listings import preview

from .common import cases, left_out, load, saved

NOTES = ["", "ok", '"a, b; c"', '"two\nlines"', '"say ""no"" now"', '" kept"', "😀", "\ufeffé", '""', '"a\r\n\nb"']
ODD_CELLS = ["5'11\"", '"open', '"a"b', " padded", ' "a,b"', " ", '"x\n1,2,3,4,5,6;1;2;3;4;5;6"', "a\rb"]
ODD_LINES = ["", ",,,", ";;;", "(40 rows affected)", "7,1", "7;1", "1,2,3,4,5,6,7,8,9", "\r", "Total"]
PADDED_NOTES = ["ok", "é", '"a  b"', '" a, b; c "', '"say ""no""  now"', '""', '" "', "\ufeffé", "x", "-"]
ODD_PADDED_CELLS = [*ODD_CELLS, "", "\ta\t", "\xa0a\u3000", "\x0ca\x1f", '"two \n  lines"', 'a"  "b', '"a" "b"', "a\r "]


def messy(seed):
    """Synthetic text with a few oddities. Its last line is short: a file with even rows keeps its leading spaces."""
    rng = random.Random(seed)
    delimiter, newline = rng.choice(",;\t"), rng.choice(["\n", "\n", "\r\n", "\r"])
    notes = rng.sample(NOTES, 3)
    lines = [["note", "outcome", "score", rng.choice(["site", "", "note", '"a\nb"']), "remark"]]
    for _ in range(40):
        lines.append([rng.choice(notes), rng.choice("01"), rng.choice(["", "0.25", "3", "4.5"]), "", rng.choice(notes)])
    for _ in range(rng.randrange(3)):
        rng.choice(lines[1:])[rng.choice([0, 3, 4])] = rng.choice(ODD_CELLS)
    for _ in range(rng.randrange(3)):
        lines.insert(rng.randrange(1, 40), rng.choice([[rng.choice(ODD_LINES)], [""] * 5, [""] * 4 + ["only"]]))
    lines = [*[["Synthetic export"], []] * rng.randrange(2), *lines, ["Source: synthetic"]]
    return rng.choice(["", "\ufeff"]) + newline.join(map(delimiter.join, lines)) + rng.choice(["", newline])


def seen(text):
    """All that the reader makes of a text, or its error's message."""
    try:
        table = cutline.read(DataFile("a.csv", text.encode()))
    except InputError as error:
        return error.message
    places = [table.rows - 1, 0, 17, 3]
    excerpt = [column.to_pylist() for column in table.excerpt(table.columns, places)]
    empty = np.flatnonzero(table.empty_rows).tolist()
    return table.first_row, table.set_aside, table.doubts, empty, excerpt, saved(table).to_pydict()


def in_small_blocks(monkeypatch, size):
    """Have any text read as a large file is, in blocks of about so many bytes."""
    monkeypatch.setattr(text_blocks, "BLOCK_BYTES", size)
    monkeypatch.setattr(delimited, "LARGE_FILE", 0)
    monkeypatch.setattr(delimited, "FEW_COLUMNS", 0)


def test_blocks_give_what_lines_do(monkeypatch):
    for seed in range(45):
        with monkeypatch.context() as patch:
            patch.setattr(delimited, "read_blocks", lambda *_: None)
            slowly = seen(messy(seed))
        with monkeypatch.context() as patch:
            in_small_blocks(patch, (60, 200, 5000)[seed % 3])
            assert seen(messy(seed)) == slowly, seed


def padded(seed):
    """Synthetic text with runs of spaces between or around its cells, and a few oddities. Its last line is short."""
    rng = random.Random(seed)
    delimiter, newline = rng.choice("   ,;\t|"), rng.choice(["\n", "\n", "\r\n", "\r"])
    notes = rng.sample(PADDED_NOTES, 3)
    most_before, most_after = rng.choice([0, 1, 4]), rng.choice([0, 0, 3])

    def line(cells):
        return delimiter.join(
            " " * rng.randint(0, most_before) + cell + " " * rng.randint(0, most_after) for cell in cells
        )

    rows = [["note", "outcome", "score", "remark"]]
    rows += [[rng.choice(notes), rng.choice("01"), rng.choice(["NA", "0.25"]), rng.choice(notes)] for _ in range(30)]
    for _ in range(rng.randrange(3)):
        rng.choice(rows[1:])[rng.choice([0, 3])] = rng.choice(ODD_PADDED_CELLS)
    for _ in range(rng.randrange(3)):
        rows.insert(rng.randrange(1, 30), [rng.choice(["", "  ", "\t", "\r ", '""', "Total"])])
    rows = [*[["# Synthetic"], [""]] * rng.randrange(2), *rows, [rng.choice(["(end)", " (end)"])]]
    return rng.choice(["", "\ufeff"]) + newline.join(map(line, rows)) + rng.choice(["", newline, newline + "  "])


def test_blocks_without_their_padding_give_what_lines_do(monkeypatch):
    for seed in range(120):
        with monkeypatch.context() as patch:
            patch.setattr(delimited, "read_blocks", lambda *_: None)
            slowly = seen(padded(seed))
        with monkeypatch.context() as patch:
            in_small_blocks(patch, (20, 200, 5000)[seed % 3])
            assert seen(padded(seed)) == slowly, seed


@pytest.mark.parametrize("between", [" ", "   ", ",  "])
def test_padding_sends_no_block_the_slow_way(monkeypatch, between):
    rows = [["id", "age", "note", "outcome", "score"]]
    rows += [[str(place), "50", '" é  b"', str(place % 2), f"{place / 8} "] for place in range(200)]
    in_small_blocks(monkeypatch, 500)
    study = load("".join(f"  {between.join(row)}\r\n" for row in rows) + "(end)")
    assert cases(study) == cases(load("outcome,score\n" + "".join(f"{row[3]},{row[4].strip()}\n" for row in rows[1:])))
    assert {block.cells.num_columns for block in study.table.cells.store.blocks[:-1]} == {3}
    assert study.table.column("note").to_pylist() == [" é  b"] * 200 + [None]


@pytest.mark.parametrize("note", ["plain", '"two\nlines, 😀"'])
def test_a_job_reads_only_its_columns_and_a_footer_slows_only_its_block(monkeypatch, note):
    text = "id,age,outcome,score,note\n" + "".join(
        f"{place},50,{place % 2},{place / 8},{note}\n" for place in range(200)
    )
    text += "\nSource: synthetic\n"
    whole = load(text).with_rule(Thresholds.cutoff(5))
    in_small_blocks(monkeypatch, 500)
    study = load(text).with_rule(Thresholds.cutoff(5))
    assert cases(study) == cases(whole)
    assert left_out(study) == {"an empty row": [202], "a note under the table": [203]}
    assert preview(study.table) == preview(whole.table)
    assert list(study.table.cells.loaded) == ["id", "outcome", "score"]
    assert {block.cells.num_columns for block in study.table.cells.store.blocks[:-1]} == {3}
    at_once = [called_rows.calls_csv(whole, cell) for cell in (None, "fp", "equivocal_events")]
    monkeypatch.setattr(called_rows, "_CELLS_AT_ONCE", 300)
    assert [called_rows.calls_csv(study, cell) for cell in (None, "fp", "equivocal_events")] == at_once
    assert at_once[1].split(b"\n")[1].startswith(b'"198"') and at_once[2].count(b"\n") == 1
    ranked = dict(cutline.screen(whole))
    monkeypatch.setattr(marker_columns, "_CELLS_AT_ONCE", 2 * whole.table.rows)
    assert dict(cutline.screen(study)) == ranked
    assert list(study.table.cells.loaded) == ["id", "outcome", "score"]


@pytest.mark.parametrize("ending", ["sav", "dta"])
def test_a_statistics_file_gives_the_same_with_its_numbers_left_for_later(monkeypatch, tmp_path, ending):
    frame = pd.DataFrame({"site": list("abcd"), "outcome": [0, 1, 0, 1], "score": [1, 2, 3, None]})
    frame = frame.assign(age=[50, 999, 61, None], sex=[1, 2, 2, 1], seen=pd.Timestamp("2020-01-31"))
    path, labels = tmp_path / f"a.{ending}", {"sex": {1: "Female", 2: "Male"}}
    if ending == "sav":
        pyreadstat.write_sav(frame, path, variable_value_labels=labels, missing_ranges={"age": [999]})
    else:
        frame["age"] = np.float32([0.7, 1, 2, np.nan])
        frame.to_stata(path, write_index=False, value_labels=labels)
    whole = cutline.load(path, "outcome", "score").table
    monkeypatch.setattr(spss_stata_sas, "LARGE_FILE", 0)
    table = cutline.load(path, "outcome", "score").table
    assert list(table.cells.loaded) == ["site", "outcome", "score", "seen"]
    assert table.labels == whole.labels == {"sex": {"1": "Female", "2": "Male"}}
    assert table.column("age").equals(whole.column("age"))
    assert saved(table).equals(saved(whole))


def test_a_large_parquet_file_keeps_its_other_numbers_for_later(tmp_path, monkeypatch):
    cells = {"site": ["a", "b"], "outcome": [0, 1], "age": np.float32([0.7, np.nan]), "score": [1, 2], "a.b": [3, 4]}
    pd.DataFrame(cells).to_parquet(path := tmp_path / "a.parquet")
    whole = cutline.load(path, "outcome", "score").table
    monkeypatch.setattr(parquet, "LARGE_FILE", 0)
    table = cutline.load(path, "outcome", "score").table
    assert list(table.cells.loaded) == ["site", "outcome", "score"]
    assert saved(table).equals(saved(whole)) and table.column("age").to_pylist() == [0.7, None]


@pytest.mark.parametrize(("cell", "is_small"), [("BZ299", True), ("CA1", False), ("AAA1", False), ("A300", False)])
def test_a_sheet_is_not_taken_at_its_word_for_its_size(cell, is_small):
    xml = f'<worksheet xmlns:r="http"><dimension ref="A1:BC250"/><c r="{cell}"><v>1</v></c></worksheet>'
    assert xlsx_metadata.is_surely_small(xml.encode()) == is_small
