"""What a workbook holds beside its cells, and which sheet is read."""

import io
import struct
from datetime import timedelta
from pathlib import Path

import openpyxl
import pytest

from cutline import InputError
from cutline.files.file_formats import DataFile
from cutline.files.pick_sheet import SheetError
from cutline.files.workbooks import sheets, xlsx_metadata
from cutline.study.opening import read
from cutline.tables.table import TableLayout

from .builders import ods, workbook, zipped
from .common import OUTCOMES, SCORES, load, saved

ROWS = [["outcome", "score"], *zip(OUTCOMES, SCORES, strict=True)]


def table(data, **how):
    return read(DataFile("book", data), **how)


def edited(rows, merge=(), hide=()):
    book, saved = openpyxl.load_workbook(io.BytesIO(workbook(A=rows))), io.BytesIO()
    for cells in merge:
        book.active.merge_cells(cells)
    for row in hide:
        book.active.row_dimensions[row].hidden = True
    book.save(saved)
    return table(saved.getvalue())


def row(*cells, how=""):
    return f"<table:table-row {how}>{''.join(c if str(c)[0] == '<' else cell(c) for c in cells)}</table:table-row>"


def cell(value, how=""):
    kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    return f"<table:table-cell {how} office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"


def test_numbers_are_as_the_spreadsheet_shows_them_and_text_as_typed():
    rows = [
        ["a", "b", "c"],
        [0.7 - 0.4, "1.1", timedelta(hours=50, minutes=5)],
        [0.1 + 0.2, "1.10", timedelta(hours=1)],
    ]
    assert saved(table(workbook(A=rows))).to_pydict() == {
        "a": ["0.3", "0.3"],
        "b": ["1.1", "1.10"],
        "c": ["50:05:00", "01:00:00"],
    }
    assert table(ods(row("a", "b"), row(0.7 - 0.4, 1))).cells["a"].to_pylist() == ["0.3"]


def test_hidden_rows_count_only_where_they_hold_data():
    assert edited([["Title"], *ROWS[:3], [], *ROWS[3:]], hide=[1, 4, 5, 7, 30]).hidden == [1, 4]


def test_formulas_without_a_result_are_not_gaps():
    sheet = table(workbook(A=[*ROWS[:2], [1, "#DIV/0!"], [0, "=B2*2"], [None, "=B2"]]))
    assert sheet.cells["score"].to_pylist() == ["0.12", "#DIV/0!", "#CALC!", "#CALC!"]


def test_a_column_of_formulas_without_results_says_to_save_the_workbook():
    with pytest.raises(InputError, match="formulas have no results"):
        load(workbook(A=[ROWS[0], [1, "=A2*2"], [0, "=A3*2"]]))


@pytest.mark.parametrize(("results", "failed"), [((0, 0), 2), ((0, 3), 0)])
def test_zeros_that_stand_in_for_results_are_not_scores(results, failed):
    xml = "".join(f'<c r="A{place}"><f>B1</f><v>{value}</v></c>' for place, value in enumerate(results, 1))
    xml += '<c r="A3" t="str"><f>""</f><v></v></c>'
    assert len(xlsx_metadata.scan_xlsx_sheet(xml.encode(), [], awaits_calculation=True).failed_formulas) == failed


def test_an_ods_has_its_hidden_rows_merges_and_errors():
    error = 'table:formula="of:=1/0" office:string-value="" calcext:value-type="error"'
    sheet = table(
        ods(
            row("site", "outcome", "score"),
            row(cell("North", 'table:number-rows-spanned="2"'), 0, 0.5),
            row("<table:covered-table-cell/>", 1, cell("#DIV/0!", error)),
            row("South", 0, 0.7, how='table:visibility="filter" table:number-rows-repeated="2"'),
            row("South", 1, '<table:table-cell table:formula="of:=C2"/>'),
            row("South", 1, '<table:table-cell table:formula="of:=T(1)"><text:p/></table:table-cell>'),
            row("<table:table-cell/>", how='table:visibility="collapse" table:number-rows-repeated="1000000"'),
        )
    )
    assert sheet.hidden == [2, 3]
    assert sheet.cells["site"].to_pylist() == ["North"] * 2 + ["South"] * 4
    assert sheet.cells["score"].to_pylist() == ["0.5", "#DIV/0!", "0.7", "0.7", "#CALC!", None]


@pytest.mark.parametrize("labels", [("North", "South"), (1, 2)])
def test_a_merged_label_covers_its_rows(labels):
    rows = [["Study"], ["site", "Results"], *([labels[place > 3], *cells] for place, cells in enumerate(ROWS))]
    sheet = edited(rows, merge=["A1:C1", "A2:A3", "B2:C2", "A4:A6", "A7:A9"])
    assert sheet.cells["site"].to_pylist() == [str(label) for label in labels for _ in range(3)]
    assert not sheet.doubts


def test_an_xls_has_its_hidden_rows_and_merges():
    sheet = read(Path(__file__).with_name("synthetic.xls"))
    assert sheet.hidden == [1] and sheet.cells["site"].to_pylist() == ["North"] * 4


def test_a_merged_score_or_case_counts_once():
    sheet = edited(ROWS, merge=["B2:B3"])
    assert sheet.cells["score"].null_count == 1 and "“score”" in sheet.doubts[0]
    rows = [["outcome", "grade", "lesion"], ["yes", "high", 1], [None, None, 2], ["no", "low", 1], ["no", "high", 1]]
    assert edited(rows, merge=["A2:A3", "B2:B3"]).cells["grade"].to_pylist() == ["high", None, "low", "high"]


def test_a_cover_or_codebook_is_passed_over():
    codebook = [
        ["Variable", "Type", "Width"],
        *([f"v{place}", "number" if place % 2 else "text", place] for place in range(8)),
    ]
    cover = [["Item", "Value"], *([f"item {place}", place] for place in range(8))]
    other = [["died", "marker"], *ROWS[1:]]
    data = workbook(Front=cover, Sheet2=codebook, Discovery=other, Later=ROWS)
    assert table(data).sheet == "Discovery"
    assert load(data).table.sheet == "Later"


def test_an_unusable_sheet_names_the_others():
    with pytest.raises(SheetError, match="“Empty”: The file has no rows") as refusal:
        table(workbook(Empty=[], Data=ROWS), layout=TableLayout("Empty"))
    assert refusal.value.sheets == ("Empty", "Data")


def test_a_far_cell_is_refused_before_the_workbook_is_loaded(monkeypatch):
    monkeypatch.delattr(sheets, "CalamineWorkbook")
    gap = row("<table:table-cell/>", how='table:number-rows-repeated="90000"')
    far_ods = ods(row("a", "b"), gap, row('<table:table-cell table:number-columns-repeated="999"/>', 1))
    records = b"\0\x0c" + struct.pack("<I8x", 1_000_000) + b"\x05\x10" + struct.pack("<IId", 999, 0, 1)
    far_xlsb = zipped(
        {
            "xl/workbook.bin": b"\x9c\x01\x0e" + struct.pack("<8xI", 1) + b"r\0",
            "xl/_rels/workbook.bin.rels": '<all><link Id="r" Target="sheet.bin"/></all>',
            "xl/sheet.bin": records,
        }
    )
    for data in (far_ods, far_xlsb):
        with pytest.raises(InputError, match="cells in a sheet"):
            table(data)
