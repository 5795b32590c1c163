"""Rows become cases, and every row that does not is accounted for."""

import re
from dataclasses import replace

import numpy as np

from cutline.cells.missing_codes import ask_about_alphabet, ask_about_codes
from cutline.cells.outcome_cells import FILLED, OutcomeQuestion, Outcomes, one_class_error, read_outcomes
from cutline.cells.questions import Question
from cutline.cells.score_cells import NOT_A_NUMBER, SCORE_FORMULA_FAILED, Score, Scores, read_scores
from cutline.metrics import Counts, Flags, Floats, FollowUp, InputError, Ints, Sample, loss_strata, report_progress
from cutline.tables.arrow_arrays import number_array
from cutline.tables.cell_text import FORMULA_ERROR, cell_key
from cutline.tables.table import Table

from .beside import Beside
from .cases import (
    OUTCOME_FORMULA_FAILED,
    OUTCOME_IS_LEFT_OUT,
    OUTCOME_IS_MISSING,
    REPEATED_HEADER,
    TIME_IS_MISSING,
    TIME_IS_NEGATIVE,
    Cases,
)
from .counts_and_weights import take_counts, take_weights
from .follow_up_times import checked_horizon, follow_up_in_two_columns, lost_among
from .patients import not_kept_reason, one_row_a_patient
from .repeated_headers import find_repeated_headers
from .roster import Roster
from .selection import Selection
from .signs.case_questions import ask_about_cases, ask_about_stays
from .signs.stacked_rows import ask_about_split_records
from .stay_scores import StayScores
from .time_scale import TimeScale
from .verification import PartialVerification, correction_question, rows_lacking_outcome
from .visits import AFTER_THE_END


def select_cases(roster: Roster, selection: Selection, score: Score, derived: Scores | None = None) -> Cases:
    """The cases of a score among a roster's rows. What only the user can know is raised as a `Question`.

    `selection` may differ from the roster's own only in its horizon and in the row that is kept for each patient. The
    values of a `derived` score become a column of the cases' table.
    """
    try:
        roster.check_outcome_is_chosen()  # first, since the guessed score may be the outcome
        table = _with_column(roster.table, score.column, derived) if derived else roster.table
        score = replace(score, column=table.find(score.column))
        cases = _CaseSelector(roster, table, selection, score).select(derived)
        ask_about_cases(cases, about_codes=not (score.order or derived))
        if cases.has_uncorrected_verification and not selection.unverified:
            raise correction_question(roster, cases, is_derived=bool(derived))
    except Question as question:
        question.table = roster.table
        raise
    return cases


def select_stays(roster: Roster, selection: Selection, score: Score, stay_scores: StayScores) -> Cases:
    """The cases of a timed score, which are a roster's stays."""
    _check_suits_stays(selection, score)
    stay_scores = stay_scores.under(selection)
    peaks = stay_scores.peaks(score.lower_is_event)
    has_none_in_time = (-1 if score.lower_is_event else 1) * peaks.values < stay_scores.timed.least
    shown = replace(peaks, values=np.where(has_none_in_time, np.nan, peaks.values))
    table = _with_column(roster.table, score.column, shown)
    try:
        cases = replace(_CaseSelector(roster, table, selection, score).select(peaks), stay_scores=stay_scores)
        ask_about_stays(cases)
    except Question as question:
        question.table = roster.table
        raise
    if (cases.outcomes.event != stay_scores.timed.timelines.has_event)[cases.used].any():
        raise InputError(f"The times in “{table.shape.event_at}” say who had the event. Take no other outcome.")
    return cases


def _check_suits_stays(selection: Selection, score: Score) -> None:
    if selection.is_followed or selection.count or selection.unverified == "correct":
        raise InputError("Stays with timed scores take no follow-up, counts or correction for missing outcomes.")
    if score.probability:
        raise InputError("A stay's highest score is no probability, so its calibration cannot be judged.")


def select_without_asking(roster: Roster, score: Score) -> Cases:
    """The cases of a stand-in score, for rows whose questions a real score has already settled."""
    return _CaseSelector(roster, roster.table, roster.selection, score).select()


def read_second_test(roster: Roster, cases: Cases, score: Score, derived: Scores | None, is_needed: bool) -> Scores:
    """A second test's scores, for every row of the table.

    A row with no second result stays a case. If a result `is_needed`, at least one case must have one.
    """
    table = roster.table
    try:
        if derived:
            scores = derived
        else:
            score = replace(score, column=table.find(score.column))
            scores = read_scores(table, score, roster.in_scope.kept)
        has_result = cases.used & ~np.isnan(scores.values)
        if is_needed and not cases.used_sample.weights[has_result[cases.used]].any():
            raise InputError(f"The second test, “{score.column}”, has no result in any of these cases.")
        if has_result.any() and not (score.order or derived):
            repeats = None if cases.repeats is None else cases.repeats[has_result]
            counts = Counts.of(cases.outcomes.event[has_result], scores.values[has_result], repeats)
            labels = table.labels.get(score.column, {})
            ask_about_alphabet(score, counts, labels)
            ask_about_codes(score, scores, counts, labels)
    except Question as question:
        question.table = table
        question.column = score.column
        raise
    return scores


class _CaseSelector:
    """The steps from a roster's rows to one score's cases, for use once. They share a ledger of the rows still kept.

    The order of the steps matters: a row is left out for the first reason that applies to it, and only kept rows can
    raise an error or a question.
    """

    def __init__(self, roster: Roster, table: Table, selection: Selection, score: Score) -> None:
        _check_one_role_a_column(table, selection, score)
        self.roster = roster
        self.table = table
        self.selection = selection
        self.score = score
        self.ledger = roster.in_scope.copy()

    def select(self, derived: Scores | None = None) -> Cases:
        """The cases of the score, whose values are read from the table unless they are `derived`."""
        report_progress(0.5, "Reading the scores")
        scores = derived or read_scores(self.table, self.score, self.ledger.kept)
        self._drop_repeated_headers(scores)
        meant_as_cases = self.ledger.kept.copy()

        self._drop_rows_without_score(scores)
        repeats = self._read_counts()
        outcomes = self._read_outcomes()
        unverified = rows_lacking_outcome(self.roster.outcomes, outcomes) & self.ledger.kept
        is_corrected = self.selection.unverified == "correct" and bool(unverified.any())
        self._drop_rows_without_outcome(outcomes, spared=unverified if is_corrected else None)
        sample = Sample(outcomes.event, repeats, patients=self.roster.patients)
        verified_by = self._find_deciding_columns(sample, scores, unverified, is_corrected)
        sample = replace(sample, sampling=self._read_weights())
        sample = replace(sample, follow_up=self._read_follow_up(outcomes, unverified))
        excluded = sample.cases_among(meant_as_cases & ~self.ledger.kept)

        if self.roster.visits:
            self.roster.visits.drop_unused(self.ledger)
        self._keep_one_row_a_patient(scores)
        if not _has_both_classes(outcomes.event, self.ledger.kept & ~unverified):
            raise one_class_error(outcomes.assigned.column, "has only one class")
        if is_corrected:
            sample = self._with_verification_strata(sample, scores, unverified, verified_by[0])
        if sample.follow_up:
            sample = self._with_loss_strata(self._at_horizon(sample), scores.values)
            outcomes = replace(outcomes, event=sample.event)

        return Cases(
            table=self.table,
            selection=self.selection,
            score=self.score,
            scores=scores,
            outcomes=outcomes,
            sample=sample,
            used=self.ledger.kept,
            left_out=self.ledger.left_out,
            excluded=excluded,
            conventions=self.roster.conventions,
            beside=Beside(self.roster.table, self.roster.conventions),
            verified_by=verified_by,
            unverified_rows=unverified if verified_by else None,
        )

    def _drop_repeated_headers(self, scores: Scores) -> None:
        if NOT_A_NUMBER in scores.unusable:
            used_columns = (self.score.column, self.selection.outcome.column)
            headers = find_repeated_headers(self.table, scores.unusable[NOT_A_NUMBER], used_columns)
            self.ledger.drop(REPEATED_HEADER, headers)

    def _drop_rows_without_score(self, scores: Scores) -> None:
        for reason, rows in scores.unusable.items():
            self.ledger.drop(reason, rows)
        if self.ledger.kept.any():
            return
        advice = "Choose a numeric column as the score."
        if SCORE_FORMULA_FAILED in self.ledger.left_out:
            advice = (
                "Its formulas have no results: open the workbook in a spreadsheet program, check them, and save it."
            )
        raise InputError(f"“{self.score.column}” has no number in any row. {advice}")

    def _read_counts(self) -> Ints | None:
        """In a count table, each row's number of cases. Rows with none are dropped."""
        return take_counts(self.table, self.roster.counts, self.ledger) if self.roster.counts else None

    def _read_weights(self) -> Floats | None:
        """Each row's sampling weight, if there are weights. Rows with none are dropped."""
        return take_weights(self.table, self.roster.weights, self.ledger) if self.roster.weights else None

    def _read_outcomes(self) -> Outcomes:
        """Each row's class. Rows whose outcome is a failed formula are dropped first, so as not to pass for a class."""
        values = self.roster.outcomes
        selection = self.roster.selection
        failed_formulas = [place for place, name in enumerate(values.names) if re.match(FORMULA_ERROR, cell_key(name))]
        if failed_formulas:
            self.ledger.drop(OUTCOME_FORMULA_FAILED, values.rows_in(failed_formulas))
        self._check_scored_rows_have_outcomes()
        competing = selection.competing if selection.is_followed else None
        try:
            return read_outcomes(values, selection.outcome, self.ledger.kept, competing)
        except OutcomeQuestion as question:
            if not selection.is_followed and not selection.no_follow_up and lost_among(question.values):
                question.settings += ("time",)
            raise

    def _check_scored_rows_have_outcomes(self) -> None:
        """Refuse a table that has its outcomes in some rows and its scores only in others."""
        if self.score.column not in self.roster.table.columns:
            return
        values = self.roster.outcomes
        blank = len(values.names) - 1
        has_some_outcome = blank > 0
        if has_some_outcome and blank in values.occurring and values.present(self.ledger.kept) == [blank]:
            ask_about_split_records(self.roster.table, values.column, self.score.column)

    def _drop_rows_without_outcome(self, outcomes: Outcomes, spared: Flags | None) -> None:
        """Drop the rows whose outcome is blank or is one to leave out, except those that others will stand for."""
        for reason, rows in ((OUTCOME_IS_MISSING, outcomes.missing), (OUTCOME_IS_LEFT_OUT, outcomes.left_out)):
            self.ledger.drop(reason, rows if spared is None else rows & ~spared)

    def _find_deciding_columns(
        self, sample: Sample, scores: Scores, unverified: Flags, is_corrected: bool
    ) -> tuple[str, ...]:
        """The columns that the lack of an outcome depends on; or, where it is corrected for, the one to correct by."""
        verification = self._verification(sample, scores, self.ledger.kept | unverified, unverified)
        if is_corrected:
            return (self.table.find(verification.column_to_correct_by()),)
        return verification.deciding_columns()

    def _with_verification_strata(self, sample: Sample, scores: Scores, unverified: Flags, column: str) -> Sample:
        """The sample in which the verified rows stand for the unverified, within ranges of this column."""
        verification = self._verification(sample, scores, self.ledger.kept, unverified)
        return replace(sample, verification=verification.strata(column))

    def _verification(self, sample: Sample, scores: Scores, in_study: Flags, unverified: Flags) -> PartialVerification:
        return PartialVerification(
            roster=self.roster,
            sample=sample,
            score_column=self.score.column,
            scores=scores.values,
            in_study=in_study,
            unverified=unverified,
        )

    def _read_follow_up(self, outcomes: Outcomes, unverified: Flags) -> FollowUp | None:
        """Each row's follow-up, if there is any. Rows with no usable time are dropped, but the unverified need none."""
        if self.roster.times is None:
            return None
        times = np.where(unverified, 0, self.roster.times)
        if self.roster.visits:
            self.ledger.drop(AFTER_THE_END, self.roster.visits.is_too_late)
        had_both_classes = _has_both_classes(outcomes.event, self.ledger.kept)
        self.ledger.drop(TIME_IS_MISSING, np.isnan(times))
        self.ledger.drop(TIME_IS_NEGATIVE, times < 0)
        if had_both_classes and not _has_both_classes(outcomes.event, self.ledger.kept):
            raise Question(
                "The follow-up time is missing or negative in every row of a class. Every patient needs one: to the "
                "event, or else to when they were last seen.",
                *follow_up_in_two_columns(self.table),
                settings=("last_contact",),
            )
        return FollowUp(time=np.where(times >= 0, times, 0), event=outcomes.event, competing=outcomes.competing)

    def _keep_one_row_a_patient(self, scores: Scores) -> None:
        """Drop all but one of each patient's rows, if the selection says which to keep."""
        which = self.selection.per_patient
        if not which:
            return
        if not self.selection.identifier:
            raise InputError("To keep one row for each patient, name the column that identifies them.", "identifier")
        if self.roster.patients is not None:
            oriented = -scores.values if self.score.lower_is_event else scores.values
            kept = one_row_a_patient(self.roster.patients, self.ledger.kept, which, oriented)
            self.ledger.drop(not_kept_reason(which), ~kept)

    def _at_horizon(self, sample: Sample) -> Sample:
        """The sample with its classes as they stand at the selection's horizon, which must suit the kept rows."""
        scale = TimeScale.of(self.table, self.selection)
        horizon = checked_horizon(sample.take(self.ledger.kept), self.selection.horizon, scale)
        return sample.at_horizon(horizon)

    def _with_loss_strata(self, sample: Sample, scores: Floats) -> Sample:
        """The sample with the ranges of the score within which its losses are to be estimated, if they are."""
        assert sample.follow_up
        kept = self.ledger.kept
        strata_of_kept = loss_strata(sample.take(kept), scores[kept], self.selection.loss)
        if strata_of_kept is None:
            return sample
        strata = np.zeros(len(kept), np.int64)
        strata[kept] = strata_of_kept
        return replace(sample, follow_up=replace(sample.follow_up, strata=strata))


def _with_column(table: Table, name: str, scores: Scores) -> Table:
    """The table with these scores as its last column, in place of any column of that name."""
    cells = table.cells
    if name in table.columns:
        cells = cells.drop_columns([name])
    return replace(table, cells=cells.append_column(name, number_array(scores.values)))


def _check_one_role_a_column(table: Table, selection: Selection, score: Score) -> None:
    name_by_role = {
        "outcome": selection.outcome.column,
        "score": score.column,
        "time": None if selection.outcome.split == FILLED else selection.time,
        "weight": selection.weight,
        "count": selection.count,
    }
    role_by_column: dict[str, str] = {}
    for role, name in name_by_role.items():
        if not name:
            continue
        column = table.find(name)
        if column in role_by_column:
            raise InputError(
                f"“{column}” cannot be both the {role_by_column[column]} and the {role}. Choose another column."
            )
        role_by_column[column] = role


def _has_both_classes(event: Flags, rows: Flags) -> bool:
    return bool(0 < np.count_nonzero(event & rows) < np.count_nonzero(rows))
