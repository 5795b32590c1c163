"""What became of every row of the file: which were used, which were left out and why."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from cutline import metrics as m
from cutline.analyses.performance.performance_numbers import CaseCounts
from cutline.cases.cases import DEVELOPMENT, HELD_OUT, OUTSIDE, WITHOUT_OUTCOME, Cases
from cutline.cells.quantities import typed_number
from cutline.cells.score_cells import NOT_A_NUMBER
from cutline.document.blocks import Block, Grid, Note, Row
from cutline.document.table_cells import Cell, Quoted, count
from cutline.document.view import view
from cutline.study import Study
from cutline.tables.cell_text import cell_key
from cutline.tables.reshaping import READ, FileRows
from cutline.tables.table import Table
from cutline.words import all_of, counted, listed, percent, quoted, with_interval

from .cautions import data_cautions, limit_notes

_MOST_ROWS_KEPT = 1000
_MOST_NAMED = 5
_MOST_ROWS_SHOWN = 12


@dataclass(frozen=True)
class RowsLeftOut:
    """How many rows were left out for one reason, and the file's own numbers of the first 1,000.

    Where the rows come from several sheets or columns, `parts` names that of each.
    """

    count: int
    rows: list[int]
    parts: list[str] | None = None


@dataclass(frozen=True)
class FileRowsAccount:
    """What became of some rows of one `part` of the data that were reshaped, with the numbers of the first 1,000."""

    part: str
    what: str
    count: int
    rows: list[int]


@dataclass(frozen=True)
class BeyondLimit:
    """How many cases have a result beyond one of an assay's limits, such as "< 0.01"."""

    sign: str
    limit: float
    cases: int


@dataclass(frozen=True)
class RowAccount:
    """What became of every row. Those `above` the header are not read, and those `left_out` go by their reason.

    For a table that was reshaped these count its own rows, and `before_reshaping` accounts for the user's.
    """

    above: int
    read: int
    used: int
    left_out: dict[str, RowsLeftOut]
    beyond_limits: list[BeyondLimit]
    before_reshaping: list[FileRowsAccount] | None = None

    @classmethod
    def of(cls, cases: Cases) -> Self:
        """The account of the rows that some cases were read from."""
        table = cases.table
        left_out = {reason: _rows_left_out(cases, reason) for reason in cases.left_out}
        header_row = table.first_row - 1
        return cls(
            above=max(0, header_row - 1),
            read=table.rows_read,
            used=table.rows_read - sum(rows.count for rows in left_out.values()),
            left_out=left_out,
            beyond_limits=[
                BeyondLimit(limit.sign, limit.value, cases.size(limit.rows)) for limit in cases.scores.limits
            ],
            before_reshaping=_before_reshaping(cases) or None,
        )


def _column_at_fault(cases: Cases, reason: str) -> str:
    """The column whose cell a row was left out for, if that is the score's or the outcome's."""
    if reason in cases.scores.unusable:
        return cases.score.column
    return cases.outcomes.assigned.column if reason in WITHOUT_OUTCOME else ""


def _rows_left_out(cases: Cases, reason: str) -> RowsLeftOut:
    places = cases.left_out[reason]
    if cases.table.counting:  # a lazy frame's rows have no numbers
        return RowsLeftOut(cases.table.rows_behind(places), rows=[])
    first = places[:_MOST_ROWS_KEPT]
    origins = cases.table.origins(_column_at_fault(cases, reason))
    parts = None if origins.part_of_row is None else [origins.parts[part] for part in origins.part_of_row[first]]
    return RowsLeftOut(len(places), origins.numbers[first].tolist(), parts)


def _file_rows(cases: Cases) -> tuple[FileRows, ...]:
    reshaping = cases.table.reshaping
    without_scores = cases.stay_scores.left_out if cases.stay_scores else ()
    return (*reshaping.read, *reshaping.unused, *without_scores, *reshaping.unmatched) if reshaping else ()


def _before_reshaping(cases: Cases) -> list[FileRowsAccount]:
    return [
        FileRowsAccount(rows.part, rows.what, len(rows.numbers), rows.numbers[:_MOST_ROWS_KEPT].tolist())
        for rows in _file_rows(cases)
    ]


def row_account(study: Study) -> RowAccount:
    """The account of the rows behind a study's cases."""
    return study.cached(RowAccount.of, study.cases)


def prevalence_line(study: Study, sizes: CaseCounts) -> str:
    """A line that says which cases these are, how many have the event, and whether counts are weighted."""
    is_weighted = study.cases.sample.sampling is not None or sizes.unverified
    used = f"{sizes.used:,}"
    if sizes.patients:
        used += f" {study.cases.row_noun}s from {counted(sizes.patients, 'patient')}"
    share = percent(sizes.prevalence)
    if is_weighted:
        share += " weighted"
    elif sizes.lost:
        share += " allowing for losses"

    line = f"{study.names.event}: {sizes.events:,} of {used} ({share})"
    if study.analysis.selection.where:
        line = f"Only {listed(study.analysis.selection.where)}. {line}"
    if sizes.unverified:
        line += f", and {sizes.unverified:,} with no outcome"
    if sizes.lost:
        line += f", and {sizes.lost:,} lost to follow-up"
    if sizes.lost and not is_weighted:
        return f"{line}. Counts are weighted to make up for them."
    if is_weighted:
        return f"{line}. Counts are weighted."
    return f"{line}."


def rows_summary(study: Study) -> str:
    """The `prevalence_line`, and then how many rows were used, set aside and left out."""
    account = row_account(study)
    clauses = [f"{account.used:,} of {counted(account.read, study.cases.row_noun)} used"]
    set_aside = (OUTSIDE, HELD_OUT, DEVELOPMENT)
    for reason in set_aside:
        if reason in account.left_out:
            clauses.append(f"{account.left_out[reason].count:,} {reason}")
    unusable = [rows.count for reason, rows in account.left_out.items() if reason not in set_aside]
    if unusable:
        clauses.append(f"{sum(unusable):,} left out")
    return f"{prevalence_line(study, CaseCounts.of(study.counts))} {', '.join(clauses)}."


def rows_grid(cases: Cases, account: RowAccount, title: str = "") -> Grid:
    """The table of the rows that were read, used and left out, with their numbers in the file."""
    table = cases.table
    rows = []
    if account.above:
        rows.append(Row(["Above the header, not read", f"1 to {account.above}", count(account.above)]))
    last_row = table.first_row + account.read - 1
    if table.reshaping:
        rows += [
            *map(_line_for, _file_rows(cases)),
            Row(["Stays" if table.timed else "After reshaping", "", count(account.read)]),
        ]
    elif table.counting:
        rows.append(Row(["Counted", "", count(account.read)]))
    else:
        rows.append(Row(["Read", f"{table.first_row} to {last_row}", count(account.read)]))
    rows.append(Row(["Used", "", count(account.used)], marked=True))
    for reason, left_out in account.left_out.items():
        rows.append(Row([f"Left out: {reason}", _row_numbers(cases, reason), count(left_out.count)]))
    return Grid(title or f"Rows of {table.title}", ["What", "Row numbers in the file", "Rows"], rows, text_columns=2)


def _line_for(rows: FileRows) -> Row:
    """The account's line for some rows of the data that were reshaped. Their identifiers are for the screen alone."""
    size = len(rows.numbers)
    if rows.what == READ:
        return Row([f"Read from {rows.part}", f"{rows.numbers[0]} to {rows.numbers[-1]}", count(size)])
    numbers: Cell = listed(rows.numbers[:_MOST_ROWS_SHOWN], _MOST_ROWS_SHOWN, size)
    if rows.identifiers:
        named = (f"{number} ({quoted([name])})" for number, name in zip(rows.numbers, rows.identifiers, strict=False))
        numbers = Quoted(listed(named, _MOST_NAMED, size), public=str(numbers))
    return Row([f"In {rows.part}: {rows.what}", numbers, count(size)])


def unmatched_grids(table: Table) -> list[Grid]:
    """The table of the rows for which a join found no partner; or none, if there are no such rows."""
    if not (table.reshaping and table.reshaping.unmatched):
        return []
    rows = list(map(_line_for, table.reshaping.unmatched))
    return [Grid("What did not match", ["What", "Row numbers in the file", "Rows"], rows, text_columns=2)]


def _row_numbers(cases: Cases, reason: str) -> Cell:
    """The first few rows' numbers. A score that is no number is quoted too, though not in a report."""
    places = cases.left_out[reason]
    column = _column_at_fault(cases, reason)
    numbers = cases.table.rows_listed(places, _MOST_ROWS_SHOWN, column)
    if reason != NOT_A_NUMBER or cases.table.counting:
        return numbers
    scores = cases.table.column(column)
    origins = cases.table.origins(column)
    with_scores = [
        f"{origins.label_at(place)} ({quoted([str(scores[place])])})" for place in places[:_MOST_ROWS_SHOWN].tolist()
    ]
    return Quoted(listed(with_scores, _MOST_ROWS_SHOWN, len(places)), public=numbers)


def reshaping_notes(table: Table) -> list[Note]:
    """How the table was made of the user's data, and which values their own program had excluded."""
    excluded = [
        f"Left out of {rows.part}: {counted(len(rows.numbers), 'value')} {rows.what} (row {listed(rows.numbers)})."
        for rows in table.excluded.values()
    ]
    return [Note(text) for text in (*table.steps, *excluded)]


def _design_notes(study: Study) -> Iterator[Note]:
    """How follow-up, missing outcomes, repeated patients and weights are allowed for."""
    cases = study.cases
    sample = cases.used_sample
    selection = cases.selection
    if sample.follow_up:
        yield _follow_up_note(cases, study.cached(m.fates, sample))
    if sample.verification:
        deciding = study.name_of(cases.verified_by[0])
        yield Note(f"To make up for cases with no outcome, those with a similar “{deciding}” are given more weight.")
    if sample.patients is not None:
        apart = ", apart from its ending," if selection.id_part == "stem" else ""
        yield Note(
            f"{cases.row_noun.capitalize()}s with the same “{selection.identifier}”{apart} belong to one patient. The "
            "intervals allow for that."
        )
    if selection.weight:
        yield Note(f"Counts are weighted by “{selection.weight}”. A survey's strata are not modelled.")


def _follow_up_note(cases: Cases, fates: m.Fates) -> Note:
    clauses = [f"{fates.events:,} had the event"]
    if cases.outcomes.competing_names:
        clauses.append(f"{fates.competing:,} had a competing event")
    clauses.append(f"{counted(fates.lost, 'was', 'were')} lost to follow-up")
    text = f"{cases.horizon_words.capitalize()}, {all_of(clauses)}. The risk is {with_interval(fates.risk)}."
    if fates.lost:
        others = "Others with a similar score" if cases.is_lost_by_score else "The others"
        text += f" {others} are weighted to make up for those lost."
    return Note(text)


def _real_code_notes(study: Study) -> Iterator[Note]:
    """A note of the codes that the user said are real scores, as far as the cases still have them."""
    cases = study.cases
    missing = {cell_key(code) for code in cases.score.missing}
    real = [code for code in cases.score.real if cell_key(code) not in missing]  # a missing code outranks a real one
    if cases.score.column not in study.analysis.derived:
        real = [code for code in real if _is_some_score(cases, code)]
    if real:
        yield Note(f"Taken as real scores: {listed(real)}.")


def _is_some_score(cases: Cases, code: str) -> bool:
    has_code = cases.scores.values == typed_number(cell_key(code))
    return bool((cases.used & has_code).any())


def reading_notes(study: Study) -> list[Note]:
    """Every note and caution on how a study's data were read."""
    return [
        *reshaping_notes(study.table),
        *_design_notes(study),
        *_real_code_notes(study),
        *limit_notes(study.cases, study.rule),
        *data_cautions(study),
    ]


@view(
    "rows",
    "Rows",
    "What became of every row in the file?",
    row_account,
    key="rows",
    outputs=("evaluate", "compare"),
    sides="neither",
)
def rows_view(study: Study, account: RowAccount) -> list[Block]:
    """The summary and the table of the rows, and then every note and caution about the data."""
    return [Note(rows_summary(study), "lead"), rows_grid(study.cases, account), *reading_notes(study)]
