"""Rows become cases, and every row that does not is accounted for."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from cutline import metrics as m
from cutline.cells.categories import Categories
from cutline.cells.missing_codes import ask_about_alphabet, ask_about_codes
from cutline.cells.outcome_cells import OutcomeQuestion, Outcomes, one_class, read_outcomes
from cutline.cells.questions import Question
from cutline.cells.score_cells import NOT_A_NUMBER, Score, Scores, read_scores
from cutline.metrics import Counts, Flags, Floats, FollowUp, InputError, Ints, Sample, report_progress
from cutline.tables.cell_text import FAILED_FORMULA, FORMULA_ERROR, key
from cutline.tables.table import Table

from . import verification
from .beside import Beside
from .cases import WITHOUT_OUTCOME, WITHOUT_TIME, Cases, Selection
from .follow_up_times import horizon_question, lost_among, span
from .patients import KEPT_ROW, one_each
from .roster import Amounts, Ledger, Roster
from .signs.case_questions import ask_about_cases
from .signs.count_columns import as_weights
from .signs.stacked_rows import refuse_split_records

MOST_CASES = 2_000_000_000  # products of two counts must fit in 64 bits


def select_cases(roster: Roster, selection: Selection, score: Score, derived: Scores | None = None) -> Cases:
    """`selection` is the roster's own, but for its horizon and the row that is kept for each patient. The values of a
    `derived` score become a column of the cases' table.
    """
    try:
        table = _with_column(roster.table, score.column, derived) if derived else roster.table
        cases = _select(roster, table, selection, replace(score, column=table.find(score.column)), derived)
        ask_about_cases(cases, about_codes=not (score.order or derived))
        if cases.has_uncorrected_verification and not selection.unverified:
            raise verification.question(roster, cases, is_derived=bool(derived))
    except Question as question:
        question.table = roster.table
        raise
    return cases


def select_without_asking(roster: Roster, score: Score) -> Cases:
    """The cases of a stand-in score, for rows whose questions a real score has already settled."""
    return _select(roster, roster.table, roster.selection, score, None)


def read_second(roster: Roster, cases: Cases, score: Score, derived: Scores | None, is_needed: bool) -> Scores:
    """A second test's scores. A row without one stays a case, and unless some result `is_needed`, all may."""
    table = roster.table
    try:
        score = score if derived else replace(score, column=table.find(score.column))
        scores = derived or read_scores(table, score, roster.in_scope.kept)
        rows = cases.used & ~np.isnan(scores.values)
        if is_needed and not cases.used_sample.weights[rows[cases.used]].any():
            raise InputError(f"The second test, “{score.column}”, has no result in any of these cases.")
        if rows.any() and not (score.order or derived):
            repeats, labels = None if cases.repeats is None else cases.repeats[rows], table.labels.get(score.column, {})
            counts = Counts.of(cases.outcomes.event[rows], scores.values[rows], repeats)
            ask_about_alphabet(score, counts, labels)
            ask_about_codes(score, scores, counts, labels)
    except Question as question:
        question.table, question.column = table, score.column
        raise
    return scores


def _with_column(table: Table, name: str, scores: Scores) -> Table:
    cells = table.cells.drop_columns([name] * (name in table.columns))
    return replace(table, cells=cells.append_column(name, pa.array(scores.values, mask=np.isnan(scores.values))))


def _check_roles(table: Table, selection: Selection, score: Score) -> None:
    roles = {"outcome": selection.outcome.column, "score": score.column, "time": selection.time}
    seen: dict[str, str] = {}
    for role, name in (roles | {"weight": selection.weight, "count": selection.count}).items():
        if name and (first := seen.setdefault(table.find(name), role)) != role:
            raise InputError(f"“{table.find(name)}” cannot be both the {first} and the {role}. Choose another column.")


def _select(roster: Roster, table: Table, selection: Selection, score: Score, derived: Scores | None) -> Cases:
    _check_roles(table, selection, score)
    ledger = Ledger(roster.in_scope.kept, roster.in_scope.left_out)
    report_progress(0.5, "Reading the scores")
    scores = derived or read_scores(table, score, ledger.kept)
    if NOT_A_NUMBER in scores.unusable:
        ledger.drop(
            "a repeated header",
            _repeated_headers(table, scores.unusable[NOT_A_NUMBER], score.column, selection.outcome.column),
        )
    in_scope = ledger.kept.copy()
    for reason, rows in scores.unusable.items():
        ledger.drop(reason, rows)
    if not ledger.kept.any():
        mend = "Its formulas have no results: open the workbook in a spreadsheet program, check them, and save it."
        advice = mend if f"score is {FAILED_FORMULA}" in ledger.left_out else "Choose a numeric column as the score."
        raise InputError(f"“{score.column}” has no number in any row. {advice}")
    repeats = _repeats(table, roster.counts, ledger) if roster.counts else None
    outcomes = _outcomes(roster, score, ledger)
    unverified = verification.lacking_outcome(roster.outcomes, outcomes) & ledger.kept
    is_corrected = selection.unverified == "correct" and bool(unverified.any())
    for reason, lacking in zip(WITHOUT_OUTCOME, (outcomes.missing, outcomes.left_out), strict=False):
        ledger.drop(reason, lacking & ~unverified if is_corrected else lacking)
    everyone = Sample(outcomes.event, repeats, patients=roster.patients)
    scored = verification.Rows(roster, everyone, ledger.kept | unverified, unverified)
    if is_corrected:
        deciding: tuple[str, ...] = (
            table.find(verification.column_to_correct_by(scored, score.column, scores.values)),
        )
    else:
        deciding = verification.deciding_columns(scored, score.column, scores.values)
    weights = _weights(table, roster.weights, ledger) if roster.weights else None
    follow_up = None if roster.times is None else _follow_up(np.where(unverified, 0, roster.times), outcomes, ledger)
    lost = in_scope & ~ledger.kept
    excluded = int(np.count_nonzero(lost) if repeats is None else repeats[lost].sum())
    if selection.per_patient and not selection.identifier:
        raise InputError("To keep one row a patient, name the column that says who each is.", "identifier")
    if selection.per_patient and roster.patients is not None:
        oriented = -scores.values if score.lower_is_event else scores.values
        kept = one_each(roster.patients, ledger.kept, selection.per_patient, oriented)
        ledger.drop(f"not the patient's {KEPT_ROW[selection.per_patient]}", ~kept)
    if _one_class(outcomes.event, ledger.kept & ~unverified):
        raise one_class(outcomes.assigned.column, "has only one class")
    sample = Sample(outcomes.event, repeats, weights, roster.patients, follow_up)
    if is_corrected:
        in_study = verification.Rows(roster, sample, ledger.kept, unverified)
        sample = replace(sample, verification=verification.strata(in_study, deciding[0], score.column, scores.values))
    if follow_up:
        sample = _at_horizon(sample, ledger.kept, selection, table.unit_hint(selection.time))
        sample = _with_loss_strata(sample, ledger.kept, scores.values, selection)
        outcomes = replace(outcomes, event=sample.event)
    how, accounted = roster.conventions, (ledger.kept, ledger.left_out, excluded)
    cases = Cases(table, selection, score, scores, outcomes, sample, *accounted, how, Beside(roster.table, how))
    return replace(cases, verified_by=deciding, unverified_rows=unverified) if deciding else cases


def _one_class(event: Flags, rows: Flags) -> bool:
    return np.count_nonzero(event & rows) in (0, np.count_nonzero(rows))


def _outcomes(roster: Roster, score: Score, ledger: Ledger) -> Outcomes:
    values, selection = roster.outcomes, roster.selection
    if failed := [place for place, name in enumerate(values.names) if re.match(FORMULA_ERROR, key(name))]:
        ledger.drop(WITHOUT_OUTCOME[2], values.rows_in(failed))
    if score.column in roster.table.columns:
        _check_overlap(roster.table, values, score, ledger.kept)
    competing = selection.competing if selection.is_followed else None
    try:
        return read_outcomes(values, selection.outcome, ledger.kept, competing)
    except OutcomeQuestion as question:
        if competing is None and not selection.no_follow_up and lost_among(question.values):
            question.settings += ("time",)
        raise


def _check_overlap(table: Table, outcomes: Categories, score: Score, scored: Flags) -> None:
    blank = len(outcomes.names) - 1
    if blank and blank in outcomes.occurring and outcomes.present(scored) == [blank]:
        refuse_split_records(table, outcomes.column, score.column)


def _follow_up(times: Floats, outcomes: Outcomes, ledger: Ledger) -> FollowUp:
    had_both = not _one_class(outcomes.event, ledger.kept)
    for reason, rows in zip(WITHOUT_TIME, (np.isnan(times), times < 0), strict=True):
        ledger.drop(reason, rows)
    if had_both and _one_class(outcomes.event, ledger.kept):
        raise InputError(
            "The follow-up time is missing or negative in every row of a class. Every patient needs one: to the event, "
            "or else to when they were last seen."
        )
    return FollowUp(np.where(times >= 0, times, 0), outcomes.event, outcomes.competing)


def _at_horizon(sample: Sample, rows: Flags, selection: Selection, time: str | None) -> Sample:
    used = sample.take(rows)
    assert used.follow_up
    if selection.horizon is None:
        raise horizon_question(used, time)
    first, used = used.follow_up.time[used.event].min(), used.at_horizon(selection.horizon)
    used.check_horizon()
    if not used.event.any():
        raise InputError(
            f"Nobody had the event within {span(selection.horizon, time)}. The first came after {span(first, time)}.",
            "horizon",
        )
    if not used.weights[~used.event].any():
        raise InputError("Everyone who was followed that long had the event. Choose a shorter horizon.", "horizon")
    return sample.at_horizon(selection.horizon)


def _with_loss_strata(sample: Sample, rows: Flags, scores: Floats, selection: Selection) -> Sample:
    """Where these rows' losses are to be estimated within ranges of the score, the sample has those ranges."""
    assert sample.follow_up
    ranges = m.loss_strata(sample.take(rows), scores[rows], selection.loss)
    if ranges is None:
        return sample
    strata = np.zeros(len(rows), np.int64)
    strata[rows] = ranges
    return replace(sample, follow_up=replace(sample.follow_up, strata=strata))


def _repeated_headers(table: Table, text: Flags, *used: str) -> Flags:
    """Where exports were joined. Under a header in another order, every number would come from the wrong column."""
    names, headers = {key(name) for name in table.columns}, np.zeros(table.rows, dtype=bool)
    places = np.flatnonzero(text)[:2000]
    for place, row in zip(places, table.cells.take(places).to_pylist(), strict=True):
        cells = {name: key(str(cell)) for name, cell in row.items()}
        headers[place] = len(names & set(cells.values())) > 1
        if headers[place] and any(cells[name] in names - {key(name)} for name in map(table.find, used)):
            raise InputError(
                f"Row {table.first_row + place:,} is another header, with the columns in another order. Line them up."
            )
    return headers


def _first(table: Table, column: str, rows: Flags) -> str:
    place = int(rows.argmax())
    return f"row {table.first_row + place:,} of “{column}” has “{table.column(column)[place]}”"


def _repeats(table: Table, counts: Amounts, ledger: Ledger) -> Ints:
    values, column = np.nan_to_num(counts.values), counts.column
    if (wrong := counts.wrong & ledger.kept).any():
        raise InputError(f"A count must be a whole number of cases, but {_first(table, column, wrong)}.")
    if (parts := (values % 1 != 0) & ledger.kept).any():
        message = (
            f"A count must be a whole number of cases, but {_first(table, column, parts)}. Weights are not counts."
        )
        raise Question(message, as_weights(column, count=None))
    if values[ledger.kept].sum() > MOST_CASES:
        raise InputError(f"The counts in “{column}” add up to more than the limit of {MOST_CASES:,} cases.")
    ledger.drop("count is missing", np.isnan(counts.values))
    ledger.drop("count is zero", values == 0)
    return np.clip(values, 0, MOST_CASES).astype(np.int64)


def _weights(table: Table, weights: Amounts, ledger: Ledger) -> Floats:
    values = np.nan_to_num(weights.values)
    if (wrong := (weights.wrong | (values > 1e15) | ((values > 0) & (values < 1e-15))) & ledger.kept).any():
        raise InputError(
            f"A weight must be 0, or a number from 1e-15 to 1e15, but {_first(table, weights.column, wrong)}."
        )
    ledger.drop("weight is missing", np.isnan(weights.values))
    ledger.drop("weight is zero", values == 0)
    if not ledger.kept.any():
        raise InputError(f"“{weights.column}” has no weight above zero in any of these rows.")
    return np.where(ledger.kept, values, 0)
