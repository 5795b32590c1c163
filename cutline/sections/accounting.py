"""What became of every row."""

from cutline.reading.cases import HELD_OUT, OUTSIDE, Cases
from cutline.reading.scores import NOT_A_NUMBER
from cutline.results import performance as results
from cutline.study import Study
from cutline.words import counted, listed, percent, quoted

from .blocks import Block, Grid, Note, Row
from .cautions import data_cautions, limit_notes
from .cells import Cell, Quoted, count
from .view import view


def prevalence_line(study: Study, sizes: results.Sizes) -> str:
    """Which cases these are, and how many have the event."""
    subset = f"Only {listed(where)}. " if (where := study.analysis.selection.where) else ""
    return f"{subset}{study.names.event}: {sizes.events:,} of {sizes.used:,} ({percent(sizes.prevalence)})."


def summary(study: Study) -> str:
    rows = results.rows(study)
    sizes = {reason: each.count for reason, each in rows.left_out.items()}
    parts = [f"{rows.used:,} of {counted(rows.read, 'row')} used"]
    parts += [f"{sizes.pop(reason):,} {reason}" for reason in (OUTSIDE, HELD_OUT) if reason in sizes]
    parts += [f"{sum(sizes.values()):,} left out"] if sizes else []
    return f"{prevalence_line(study, results.Sizes.of(study.counts))} {', '.join(parts)}."


def rows_grid(cases: Cases, found: results.Rows, title: str = "") -> Grid:
    table = cases.table
    rows = [
        *[Row(["Above the header, not read", f"1 to {found.above}", count(found.above)])] * bool(found.above),
        Row(["Read", f"{table.first_row} to {table.first_row + found.read - 1}", count(found.read)]),
        Row(["Used", "", count(found.used)], marked=True),
    ]
    for reason, each in found.left_out.items():
        numbers: Cell = listed(each.rows, 12, each.count)
        if reason == NOT_A_NUMBER:
            cells = table.column(cases.score.column)
            texts = (f"{row} ({quoted([str(cells[row - table.first_row])])})" for row in each.rows[:12])
            numbers = Quoted(listed(texts, 12, each.count), str(numbers))
        rows.append(Row([f"Left out: {reason}", numbers, count(each.count)]))
    return Grid(title or f"Rows of {table.title}", ["What", "Row numbers in the file", "Rows"], rows, text_columns=2)


@view("Rows", "What became of every row in the file?", results.rows, key="rows")
def accounting(study: Study, found: results.Rows) -> list[Block]:
    cases = study.cases
    real = [Note(f"Taken as real scores: {listed(cases.score.real)}.")] * bool(cases.score.real)
    notes = [*real, *limit_notes(cases, study.rule), *data_cautions(study)]
    return [Note(summary(study), "lead"), rows_grid(cases, found), *notes]
