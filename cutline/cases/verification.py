"""Partial verification: who had the reference standard depended on a score."""

import re
from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline.cells.categories import Categories, categories
from cutline.cells.outcome_cells import Outcomes
from cutline.cells.quantities import holds_numbers, read_quantity
from cutline.cells.questions import Answer, Question
from cutline.tables.cell_text import key
from cutline.words import counted, percent

from .cases import Cases
from .roster import Roster
from .signs.glances import columns_to_look_at, numbers_at, some_rows

# An outcome that is left out may be another diagnosis. These stand for none at all.
_NO_OUTCOME = re.compile(
    r"-\d+|[789]+|nd|\?+|\b(not?|never|without|un\w+ed|unk\w*|pending|await\w*|refus\w*|declin\w*|missing|lost)\b.*"
)
_AMONG_MANY = 1.5  # times the evidence that the score itself needs, since some other column will have that by chance
_IGNORE = Answer("Use only those with an outcome, with no verdict in validation", unverified="ignore")


def lacking_outcome(values: Categories, outcomes: Outcomes) -> m.Flags:
    """The rows whose outcome is blank, or is left out and says that it is unknown, as "not biopsied" does."""
    unknown = [name for name in outcomes.assigned.leave_out if _NO_OUTCOME.fullmatch(key(name))]
    return outcomes.missing | values.rows_with(unknown)


@dataclass(frozen=True, eq=False, repr=False)
class Rows:
    """Over all of a table's rows: those that would be cases, which of them are `unverified`, and their `sample`."""

    roster: Roster
    sample: m.Sample
    in_study: m.Flags
    unverified: m.Flags


def deciding_columns(rows: Rows, score: str, scores: m.Floats) -> tuple[str, ...]:
    """The columns that the lack of an outcome depends on, most clearly first: another marker, the score, or both."""
    if not rows.unverified.any():
        return ()
    lacking = rows.sample.cases[rows.unverified].sum()
    if not m.is_much_missing(lacking, rows.sample.cases[rows.in_study].sum()):
        return ()
    columns = []
    marker = _deciding_marker(rows)
    if marker:
        columns.append(marker)
    kept = rows.in_study
    if score != marker and m.verification_evidence(rows.sample.take(kept), scores[kept], ~rows.unverified[kept]) >= 1:
        columns.append(score)
    return tuple(columns)


def column_to_correct_by(rows: Rows, score: str, scores: m.Floats) -> str:
    """The column that was named, or else the one that the lack of an outcome depends on most, or else the score."""
    named = rows.roster.selection.verified_by
    if named:
        return named
    columns = deciding_columns(rows, score, scores)
    return columns[0] if columns else score


def _deciding_marker(rows: Rows) -> str | None:
    """Of the columns that tell the classes apart, the one that the lack of an outcome depends on most, if any does.

    The lack may well depend on a date or a site too, but that biases nothing unless the outcome does.
    """
    table, selection = rows.roster.table, rows.roster.selection
    roles = (selection.outcome.column, selection.identifier, selection.count, selection.weight, selection.time)
    taken = [table.find(name) for name in roles if name and table.has(name)]
    places = some_rows(rows.in_study)
    evidence = {}
    for column in columns_to_look_at(table, taken, lambda _: False):
        values = numbers_at(table, column, places)
        known = ~np.isnan(values)
        if known.mean() >= 0.9:
            evidence[column] = _evidence_for(
                rows.sample.take(places[known]), values[known], ~rows.unverified[places[known]]
            )
    best = max(evidence, key=evidence.__getitem__, default=None)
    return best if best and evidence[best] >= _AMONG_MANY else None


def _evidence_for(sample: m.Sample, values: m.Floats, verified: m.Flags) -> float:
    evidence = m.verification_evidence(sample, values, verified)
    if evidence < _AMONG_MANY or _follows_the_outcome(sample.event[verified], values[verified], values[~verified]):
        return 0.0
    area = m.auc(m.Counts.in_sample(sample.take(verified), values[verified]))
    tells_classes_apart = area.low is not None and area.high is not None and (area.low > 0.55 or area.high < 0.45)
    return evidence if tells_classes_apart else 0.0


def _follows_the_outcome(event: m.Flags, values: m.Floats, of_unverified: m.Floats) -> bool:
    """Whether the unverified have the one value that the non-events have, as in a column such as "treated"."""
    usual = np.median(of_unverified)
    return bool((of_unverified == usual).mean() > 0.95 and (values[~event] == usual).mean() > 0.95)


def question(roster: Roster, cases: Cases, is_derived: bool) -> Question:
    """Asks whether to correct for the rows that these cases leave out for lack of an outcome."""
    assert cases.unverified_rows is not None
    rows = Rows(roster, cases.sample, cases.used | cases.unverified_rows, cases.unverified_rows)
    columns = cases.verified_by
    score = cases.score.column
    sizes = rows.sample.cases[rows.in_study]
    verified = ~rows.unverified[rows.in_study]
    values = _values(rows, columns[0], score, cases.scores.values)
    ranges = _ranges(columns[0], values, verified, sizes)
    scored = ~np.isnan(values)
    shares = np.bincount(ranges[scored], (sizes * verified)[scored]) / np.bincount(ranges[scored], sizes[scored])
    extent = ""
    if len(shares) > 1:
        most, least = ("highest", "lowest") if ranges[np.nanargmax(values)] else ("lowest", "highest")
        extent = (
            f": {percent(shares[-1], 0)} of the {most} results have one, and {percent(shares[0], 0)} of the {least}"
        )
    answers = []
    for column in columns:
        if column != score or not is_derived:
            answers.append(Answer(f"Yes: correct by “{column}”", unverified="correct", verified_by=column))
    lacking = counted(int(sizes[~verified].sum()), "case has", "cases have")
    return Question(
        f"{lacking} no outcome, and that depends on “{columns[0]}”{extent}. This happens when a result decides who "
        "gets the reference standard, and leaving those cases out distorts the figures. Correct for it?",
        *(answers or [Answer("Yes: correct by this score", unverified="correct")]),
        _IGNORE,
    )


def strata(rows: Rows, column: str, score: str, scores: m.Floats) -> m.Strata:
    """For every row of the table, the ranges of a column in which the verified stand for the unverified."""
    ranges = np.zeros(len(scores), np.int64)
    verified = ~rows.unverified
    values = _values(rows, column, score, scores)
    ranges[rows.in_study] = _ranges(column, values, verified[rows.in_study], rows.sample.cases[rows.in_study])
    return m.Strata(ranges, verified)


def _values(rows: Rows, column: str, score: str, scores: m.Floats) -> m.Floats:
    """A deciding column's values in the study's rows. Words rank by how often they were verified."""
    table = rows.roster.table
    if column == score:
        return scores[rows.in_study]
    if holds_numbers(table, column):
        return read_quantity(table, column, rows.roster.conventions).values[rows.in_study]
    codes = categories(table, column).codes[rows.in_study]
    sizes = rows.sample.cases[rows.in_study]
    verified = ~rows.unverified[rows.in_study]
    return np.asarray((np.bincount(codes, sizes * verified) / np.maximum(np.bincount(codes, sizes), 1))[codes])


def _beyond_correction(column: str, never: m.Flags) -> Question:
    return Question(
        f"Nobody with the results at one end of “{column}” has an outcome "
        f"({counted(int(never.sum()), 'row')}). So sensitivity and specificity cannot be known, and no correction can "
        "help. Figures from the other rows describe only the patients who had the reference standard.",
        _IGNORE,
    )


def _ranges(column: str, scores: m.Floats, verified: m.Flags, cases: m.Ints) -> m.Ints:
    """Each row's range of the score that decided who was verified. Rows that lack that score have one of their own."""
    ranges = np.zeros(len(scores), np.int64)
    scored = ~np.isnan(scores)
    if not verified[scored].any():
        return ranges
    given = scores[scored], verified[scored], cases[scored]
    never = m.never_verified(*given)
    if never.any():
        raise _beyond_correction(column, never)
    ranges[scored] = m.verification_strata(*given)
    ranges[~scored] = ranges.max() + 1
    return ranges
