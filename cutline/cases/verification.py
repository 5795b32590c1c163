"""Partial verification: who had the reference standard depended on a score. The others are *unverified*."""

import re
from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline.cells.categories import Categories, read_categories
from cutline.cells.outcome_cells import Outcomes
from cutline.cells.quantities import holds_numbers, read_quantity
from cutline.cells.questions import Answer, Question
from cutline.tables.cell_text import cell_key
from cutline.tables.counting import FETCH_THE_ROWS
from cutline.words import counted, percent

from .cases import Cases
from .roster import Roster
from .signs.glances import columns_to_look_at, numbers_at, some_rows
from .signs.stacked_rows import has_events_of_records, record_answer

# An outcome that is left out may be another diagnosis. These stand for none at all.
_NO_OUTCOME = re.compile(
    r"-\d+|[789]+|nd|\?+|\b(not?|never|without|un\w+ed|unk\w*|pending|await\w*|refus\w*|declin\w*|missing|lost)\b.*"
)
# The score itself needs evidence of 1. Among many other columns, one will have that much by chance.
_EVIDENCE_FOR_ANOTHER_COLUMN = 1.5
_LEAST_SHARE_FILLED = 0.9  # of a column that may have decided who was verified
_USELESS_AREAS = (0.45, 0.55)  # a marker tells the classes apart if its ROC area's interval lies beyond these
_NEARLY_ALL = 0.95
_IGNORE = Answer("Use only those with an outcome (no rule can then be validated)", unverified="ignore")


def rows_lacking_outcome(values: Categories, outcomes: Outcomes) -> m.Flags:
    """The rows whose outcome is blank, or is left out and says that it is unknown, as "not biopsied" does."""
    unknown = [name for name in outcomes.assigned.leave_out if _NO_OUTCOME.fullmatch(cell_key(name))]
    return outcomes.missing | values.rows_with(unknown)


@dataclass(frozen=True, eq=False, repr=False)
class PartialVerification:
    """A study in which some rows may lack an outcome. It finds what that lack depends on, and how to correct for it.

    `sample`, `scores` and both flags have a value for each of the table's rows. `in_study` flags those that would be
    cases if all had an outcome, and `unverified` those that have none.
    """

    roster: Roster
    sample: m.Sample
    score_column: str
    scores: m.Floats
    in_study: m.Flags
    unverified: m.Flags

    def deciding_columns(self) -> tuple[str, ...]:
        """The columns that the lack of an outcome depends on, clearest first: another marker, the score, or both."""
        if not self.unverified.any():
            return ()
        if not m.is_much_missing(self.sample.cases_among(self.unverified), self.sample.cases_among(self.in_study)):
            return ()
        counting = self.roster.table.counting
        if counting and counting.has_other_numbers and not self.roster.selection.unverified:
            raise Question(
                "Some cases have no outcome. If another column decided who has one, the figures are biased, and the "
                f"counts of a lazy frame cannot show that. {FETCH_THE_ROWS}",
                Answer("Or use only those with an outcome", unverified="ignore"),
            )
        marker = self._deciding_marker()
        columns = [marker] if marker else []
        if marker != self.score_column and self._depends_on_score():
            columns.append(self.score_column)
        return tuple(columns)

    def column_to_correct_by(self) -> str:
        """The column that was named, or else the one that the lack of an outcome depends on most, or else the score."""
        if self.roster.selection.verified_by:
            return self.roster.selection.verified_by
        columns = self.deciding_columns()
        return columns[0] if columns else self.score_column

    def strata(self, column: str) -> m.Strata:
        """For every row of the table, the range of a column within which the verified stand for the unverified."""
        strata = np.zeros(len(self.in_study), np.int64)
        strata[self.in_study] = self._ranges(column, self._values(column))
        return m.Strata(strata, known=~self.unverified)

    def describe_extremes(self, column: str) -> str:
        """A clause on the shares with an outcome at a column's two ends; empty if the column has only one range."""
        values = self._values(column)
        ranges = self._ranges(column, values)
        has_value = ~np.isnan(values)
        shares = _shares_verified(ranges[has_value], self._verified[has_value], self._cases[has_value])
        if len(shares) < 2:
            return ""
        # The ranges are numbered from the end that is verified least.
        highest_is_least_verified = ranges[np.nanargmax(values)] == 0
        most, least = ("lowest", "highest") if highest_is_least_verified else ("highest", "lowest")
        return f"{percent(shares[-1], 0)} of the {most} results have one, and {percent(shares[0], 0)} of the {least}"

    @property
    def _verified(self) -> m.Flags:
        """Whether each of the study's rows has an outcome."""
        return ~self.unverified[self.in_study]

    @property
    def _cases(self) -> m.Ints:
        """How many cases each of the study's rows stands for."""
        return self.sample.cases[self.in_study]

    def _depends_on_score(self) -> bool:
        return m.verification_evidence(self.sample.take(self.in_study), self.scores[self.in_study], self._verified) >= 1

    def _deciding_marker(self) -> str | None:
        """Of the columns that tell the classes apart, the one that the lack of an outcome depends on most, if any.

        The lack may well depend on a date or a site too, but that biases nothing unless the outcome does.
        """
        table = self.roster.table
        selection = self.roster.selection
        with_roles = (
            selection.outcome.column,
            selection.identifier,
            selection.count,
            selection.weight,
            *selection.time_columns,
        )
        taken = [table.find(name) for name in with_roles if name and table.has(name)]
        places = some_rows(self.in_study)
        evidence = {}
        for column in columns_to_look_at(table, taken, lambda _: False):
            values = numbers_at(table, column, places)
            has_value = ~np.isnan(values)
            if has_value.mean() >= _LEAST_SHARE_FILLED:
                rows = places[has_value]
                evidence[column] = _marker_evidence(self.sample.take(rows), values[has_value], ~self.unverified[rows])
        clearest = max(evidence, key=lambda column: evidence[column], default=None)
        if clearest and evidence[clearest] >= _EVIDENCE_FOR_ANOTHER_COLUMN:
            return clearest
        return None

    def _values(self, column: str) -> m.Floats:
        """A deciding column's value in each of the study's rows. A word's value is the share verified with it."""
        table = self.roster.table
        if column == self.score_column:
            return self.scores[self.in_study]
        if holds_numbers(table, column):
            return read_quantity(table, column, self.roster.conventions).values[self.in_study]
        words = read_categories(table, column).codes[self.in_study].astype(np.int64)
        return _shares_verified(words, self._verified, self._cases)[words]

    def _ranges(self, column: str, values: m.Floats) -> m.Ints:
        """For each of the study's rows, its range of a deciding column's values. Rows with none share one more."""
        ranges = np.zeros(len(values), np.int64)
        has_value = ~np.isnan(values)
        verified = self._verified[has_value]
        cases = self._cases[has_value]
        if not verified.any():
            return ranges
        never_verified = m.never_verified(values[has_value], verified, cases)
        if never_verified.any():
            raise _beyond_correction(column, int(never_verified.sum()))
        ranges[has_value] = m.verification_strata(values[has_value], verified, cases)
        ranges[~has_value] = ranges.max() + 1
        return ranges


def correction_question(roster: Roster, cases: Cases, is_derived: bool) -> Question:
    """The question whether to correct for the rows that these cases leave out for lack of an outcome."""
    assert cases.unverified_rows is not None
    verification = PartialVerification(
        roster=roster,
        sample=cases.sample,
        score_column=cases.score.column,
        scores=cases.scores.values,
        in_study=cases.used | cases.unverified_rows,
        unverified=cases.unverified_rows,
    )
    lacking = counted(cases.sample.cases_among(cases.unverified_rows), "case has", "cases have")
    deciding = cases.verified_by[0]
    finding = f"{lacking} no outcome, and that depends on “{deciding}”"
    extremes = verification.describe_extremes(deciding)
    if extremes:
        finding += f": {extremes}"
    by_record = [record_answer(cases.table)] if has_events_of_records(cases.table) else []
    return Question(
        f"{finding}. This happens when a result decides who gets the confirming test, and leaving those cases out "
        "distorts the figures. Correct for it?",
        *by_record,
        *_ways_to_correct(cases, is_derived),
        _IGNORE,
    )


def _ways_to_correct(cases: Cases, is_derived: bool) -> list[Answer]:
    """An answer for each deciding column. A derived score is no column of the file, and so cannot be named."""
    nameable = [column for column in cases.verified_by if not (is_derived and column == cases.score.column)]
    if not nameable:
        return [Answer("Yes: correct by this score", unverified="correct")]
    return [Answer(f"Yes: correct by “{column}”", unverified="correct", verified_by=column) for column in nameable]


def _beyond_correction(column: str, row_count: int) -> Question:
    return Question(
        f"Nobody with the results at one end of “{column}” has an outcome "
        f"({counted(row_count, 'row')}). So how the test does in everyone cannot be known, and no correction can "
        "help. Figures from the other rows describe only the patients who had the confirming test.",
        _IGNORE,
    )


def _shares_verified(groups: m.Ints, verified: m.Flags, cases: m.Ints) -> m.Floats:
    """The share of each group's cases that have an outcome. The arguments have a value for each row."""
    return np.asarray(np.bincount(groups, cases * verified) / np.maximum(np.bincount(groups, cases), 1))


def _marker_evidence(sample: m.Sample, values: m.Floats, verified: m.Flags) -> float:
    """How clearly the lack of an outcome depends on a column; 0 if that is unclear, or the column is no marker."""
    evidence = m.verification_evidence(sample, values, verified)
    if evidence < _EVIDENCE_FOR_ANOTHER_COLUMN or _follows_from_outcome(sample.event, values, verified):
        return 0.0
    area = m.auc(m.Counts.in_sample(sample.take(verified), values[verified]))
    if area.low is None or area.high is None:
        return 0.0
    lowest_useless, highest_useless = _USELESS_AREAS
    return evidence if area.low > highest_useless or area.high < lowest_useless else 0.0


def _follows_from_outcome(event: m.Flags, values: m.Floats, verified: m.Flags) -> bool:
    """Whether the unverified have the one value that the non-events have, as in a column such as "treated"."""
    of_unverified = values[~verified]
    of_non_events = values[verified & ~event]
    usual = np.median(of_unverified)
    return bool((of_unverified == usual).mean() > _NEARLY_ALL and (of_non_events == usual).mean() > _NEARLY_ALL)
