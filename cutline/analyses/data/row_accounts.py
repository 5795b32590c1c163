"""What became of every row."""

from dataclasses import dataclass
from typing import Self

from cutline import metrics as m
from cutline.analyses.performance import performance_numbers as results
from cutline.cases.cases import HELD_OUT, OUTSIDE, Cases
from cutline.cells.quantities import typed_number
from cutline.cells.score_cells import NOT_A_NUMBER
from cutline.document.blocks import Block, Grid, Note, Row
from cutline.document.table_cells import Cell, Quoted, count
from cutline.document.view import view
from cutline.study import Study
from cutline.tables.cell_text import cell_key
from cutline.words import counted, listed, percent, quoted, with_interval

from .cautions import data_cautions, limit_notes


@dataclass(frozen=True)
class RowsLeftOut:
    """`rows` are the file's own numbers of the first 1,000."""

    count: int
    rows: list[int]


@dataclass(frozen=True)
class BeyondLimit:
    sign: str
    limit: float
    cases: int


@dataclass(frozen=True)
class RowAccount:
    """What became of every row. Those `above` the header are not read."""

    above: int
    read: int
    used: int
    left_out: dict[str, RowsLeftOut]
    beyond_limits: list[BeyondLimit]

    @classmethod
    def of(cls, cases: Cases) -> Self:
        table = cases.table
        left_out = {
            reason: RowsLeftOut(len(places), (places[:1000] + table.first_row).tolist())
            for reason, places in cases.left_out.items()
        }
        limits = [BeyondLimit(limit.sign, limit.value, cases.size(limit.rows)) for limit in cases.scores.limits]
        used = table.rows - sum(each.count for each in left_out.values())
        return cls(max(0, table.first_row - 2), table.rows, used, left_out, limits)


def row_account(study: Study) -> RowAccount:
    return study.recall(RowAccount.of, study.cases)


def prevalence_line(study: Study, sizes: results.CaseCounts) -> str:
    """Which cases these are, and how many have the event."""
    subset = f"Only {listed(where)}. " if (where := study.analysis.selection.where) else ""
    sample, used, share = study.cases.sample, f"{sizes.used:,}", percent(sizes.prevalence)
    if sizes.patients:
        used += f" rows from {counted(sizes.patients, 'patient')}"
    if sample.sampling is not None or sizes.unverified:
        share += " weighted"
    elif sizes.lost:
        share += " allowing for losses"
    line = f"{subset}{study.names.event}: {sizes.events:,} of {used} ({share})"
    if sizes.unverified:
        line += f", and {sizes.unverified:,} with no outcome"
    if sizes.lost:
        line += f", and {sizes.lost:,} lost sooner"
    if sizes.lost or sizes.unverified or sample.sampling is not None:
        return f"{line}. Counts are weighted."
    return f"{line}."


def design_notes(study: Study) -> list[Note]:
    cases, notes = study.cases, []
    sample, selection = cases.used_sample, cases.selection
    if sample.follow_up:
        fates = study.recall(m.fates, sample)
        competing = f", {fates.competing:,} had a competing event" * bool(cases.outcomes.competing_names)
        notes.append(
            f"{cases.horizon_words.capitalize()}, {fates.events:,} had the event{competing} and "
            f"{counted(fates.lost, 'was', 'were')} lost to follow-up. The risk is {with_interval(fates.risk)}."
        )
        if fates.lost:
            others = "Others with a like score" if cases.is_lost_by_score else "The others"
            notes[-1] += f" {others} are weighted to make up for those lost."
    if sample.verification:
        deciding = study.name_of(cases.verified_by[0])
        notes.append(f"Cases with an outcome and a like “{deciding}” are weighted to make up for those with none.")
    if sample.patients is not None:
        apart = ", apart from its ending," if selection.id_part == "stem" else ""
        notes.append(
            f"Rows with one “{selection.identifier}”{apart} are one patient's, and the intervals allow for that."
        )
    if selection.weight:
        notes.append(f"Counts are weighted by “{selection.weight}”. A survey's strata are not modelled.")
    return list(map(Note, notes))


def summary(study: Study) -> str:
    rows = row_account(study)
    sizes = {reason: each.count for reason, each in rows.left_out.items()}
    parts = [f"{rows.used:,} of {counted(rows.read, 'row')} used"]
    parts += [f"{sizes.pop(reason):,} {reason}" for reason in (OUTSIDE, HELD_OUT) if reason in sizes]
    parts += [f"{sum(sizes.values()):,} left out"] if sizes else []
    return f"{prevalence_line(study, results.CaseCounts.of(study.counts))} {', '.join(parts)}."


def rows_grid(cases: Cases, found: RowAccount, title: str = "") -> Grid:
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


def _real_notes(study: Study) -> list[Note]:
    """The codes that were said to be real, as far as the cases still have them. A missing code outranks a real one."""
    cases = study.cases
    real = [code for code in cases.score.real if cell_key(code) not in map(cell_key, cases.score.missing)]
    if cases.score.column not in study.analysis.derived:
        real = [code for code in real if (cases.used & (cases.scores.values == typed_number(cell_key(code)))).any()]
    return [Note(f"Taken as real scores: {listed(real)}.")] if real else []


@view(
    "rows",
    "Rows",
    "What became of every row in the file?",
    row_account,
    key="rows",
    outputs=("evaluate", "compare"),
    of_development=False,
)
def rows_view(study: Study, found: RowAccount) -> list[Block]:
    cases = study.cases
    notes = [*design_notes(study), *_real_notes(study), *limit_notes(cases, study.rule), *data_cautions(study)]
    return [Note(summary(study), "lead"), rows_grid(cases, found), *notes]
