"""What became of every row of the file: which were used, which were left out and why."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from cutline import metrics as m
from cutline.analyses.performance.performance_numbers import CaseCounts
from cutline.cases.cases import HELD_OUT, OUTSIDE, Cases
from cutline.cells.quantities import typed_number
from cutline.cells.score_cells import NOT_A_NUMBER
from cutline.document.blocks import Block, Grid, Note, Row
from cutline.document.table_cells import Cell, Quoted, count
from cutline.document.view import view
from cutline.study import Study
from cutline.tables.cell_text import cell_key
from cutline.words import all_of, counted, listed, percent, quoted, with_interval

from .cautions import data_cautions, limit_notes

_MOST_ROWS_KEPT = 1000
_MOST_ROWS_SHOWN = 12


@dataclass(frozen=True)
class RowsLeftOut:
    """How many rows were left out for one reason, and the file's own numbers of the first 1,000."""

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
    """What became of every row. Those `above` the header are not read, and those `left_out` go by their reason."""

    above: int
    read: int
    used: int
    left_out: dict[str, RowsLeftOut]
    beyond_limits: list[BeyondLimit]

    @classmethod
    def of(cls, cases: Cases) -> Self:
        """The account of the rows that some cases were read from."""
        table = cases.table
        left_out = {
            reason: RowsLeftOut(len(places), (places[:_MOST_ROWS_KEPT] + table.first_row).tolist())
            for reason, places in cases.left_out.items()
        }
        header_row = table.first_row - 1
        return cls(
            above=max(0, header_row - 1),
            read=table.rows,
            used=table.rows - sum(rows.count for rows in left_out.values()),
            left_out=left_out,
            beyond_limits=[
                BeyondLimit(limit.sign, limit.value, cases.size(limit.rows)) for limit in cases.scores.limits
            ],
        )


def row_account(study: Study) -> RowAccount:
    """The account of the rows behind a study's cases."""
    return study.cached(RowAccount.of, study.cases)


def prevalence_line(study: Study, sizes: CaseCounts) -> str:
    """A line that says which cases these are, how many have the event, and whether counts are weighted."""
    is_weighted = study.cases.sample.sampling is not None or sizes.unverified
    used = f"{sizes.used:,}"
    if sizes.patients:
        used += f" rows from {counted(sizes.patients, 'patient')}"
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
    clauses = [f"{account.used:,} of {counted(account.read, 'row')} used"]
    set_aside = (OUTSIDE, HELD_OUT)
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
    rows.append(Row(["Read", f"{table.first_row} to {last_row}", count(account.read)]))
    rows.append(Row(["Used", "", count(account.used)], marked=True))
    for reason, left_out in account.left_out.items():
        rows.append(Row([f"Left out: {reason}", _row_numbers(cases, reason, left_out), count(left_out.count)]))
    return Grid(title or f"Rows of {table.title}", ["What", "Row numbers in the file", "Rows"], rows, text_columns=2)


def _row_numbers(cases: Cases, reason: str, left_out: RowsLeftOut) -> Cell:
    """The first few rows' numbers. A score that is no number is quoted too, though not in a report."""
    numbers = listed(left_out.rows, _MOST_ROWS_SHOWN, left_out.count)
    if reason != NOT_A_NUMBER:
        return numbers
    scores = cases.table.column(cases.score.column)
    with_scores = []
    for row in left_out.rows[:_MOST_ROWS_SHOWN]:
        score = str(scores[row - cases.table.first_row])
        with_scores.append(f"{row} ({quoted([score])})")
    return Quoted(listed(with_scores, _MOST_ROWS_SHOWN, left_out.count), public=numbers)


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
            f"Rows with the same “{selection.identifier}”{apart} belong to one patient. The intervals allow for that."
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
    of_development=False,
)
def rows_view(study: Study, account: RowAccount) -> list[Block]:
    """The summary and the table of the rows, and then every note and caution about the data."""
    return [Note(rows_summary(study), "lead"), rows_grid(study.cases, account), *reading_notes(study)]
