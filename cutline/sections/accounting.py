"""What became of every row."""

from cutline.reading.cases import HELD_OUT, OUTSIDE, Cases
from cutline.reading.scores import NOT_A_NUMBER
from cutline.study import Study
from cutline.words import counted, listed, percent, quoted

from .blocks import Block, Grid, Note, Row, Section
from .cautions import data_cautions, limit_notes


def summary(cases: Cases) -> str:
    counts, sizes = cases.counts, {reason: len(places) for reason, places in cases.left_out.items()}
    parts = [f"{cases.table.rows - sum(sizes.values()):,} of {counted(cases.table.rows, 'row')} used"]
    parts += [f"{sizes.pop(reason):,} {reason}" for reason in (OUTSIDE, HELD_OUT) if reason in sizes]
    parts += [f"{sum(sizes.values()):,} left out"] if sizes else []
    return (
        f"{cases.names.event}: {counts.events:,} of {counts.total:,} ({percent(counts.prevalence)}). "
        f"{', '.join(parts)}."
    )


def rows_grid(cases: Cases, quote_cells: bool = True) -> Grid:
    table, left_out = cases.table, sum(map(len, cases.left_out.values()))
    last = table.first_row + table.rows - 1
    above = table.first_row - 2
    rows = [
        *([Row(["Above the header, not read", f"1 to {above}", f"{above:,}"])] if above > 0 else []),
        Row(["Read", f"{table.first_row} to {last}", f"{table.rows:,}"]),
        Row(["Used", "", f"{table.rows - left_out:,}"], marked=True),
    ]
    for reason, places in cases.left_out.items():
        shown = places[:12].tolist()
        numbers = [str(place + table.first_row) for place in shown]
        if quote_cells and reason == NOT_A_NUMBER:
            cells = table.column(cases.score.column)
            numbers = [f"{n} ({quoted([str(cells[place])])})" for n, place in zip(numbers, shown, strict=True)]
        rows.append(Row([f"Left out: {reason}", listed(numbers, 12, len(places)), f"{len(places):,}"]))
    return Grid(f"Rows of {table.title}", ["What", "Row numbers in the file", "Rows"], rows, text_columns=2)


def accounting(study: Study, quote_cells: bool = True) -> Section:
    cases = study.cases
    filters = [Note(f"Subset: {rule}.") for rule in study.analysis.selection.where]
    real = [Note(f"Taken as real scores: {listed(cases.score.real)}.")] * bool(cases.score.real)
    notes = [*filters, *real, *limit_notes(cases, study.rule), *data_cautions(study)]
    blocks: list[Block] = [Note(summary(cases), "lead"), rows_grid(cases, quote_cells), *notes]
    return Section("Rows", "What became of every row in the file?", blocks)
