"""Several scores in the cases that have them all, so that they can be compared pair by pair."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases

MOST_COMPARED = 6


def pair_cases(*compared: Cases) -> tuple[tuple[Cases, ...], m.PairedScores]:
    """Each score's cases among those that have every score, and the scores side by side.

    All the scores share one set of weights: for losses, those by the score that the losses depend on most.
    """
    shared_rows = _shared_rows(compared)
    weighing = max(compared, key=lambda cases: cases.loss_evidence).sample
    sample = weighing.take(shared_rows[0])
    if not (sample.weights[sample.event].any() and sample.weights[~sample.event].any()):
        raise m.InputError("The cases that have all these scores do not cover both classes. Compare fewer scores.")
    for rows in shared_rows:
        if rows is not shared_rows[0]:
            _check_same_cases(sample, weighing.take(rows))

    narrowed = []
    scores = []
    for cases, rows in zip(compared, shared_rows, strict=True):
        is_shared = np.bincount(rows, minlength=len(cases.used)) > 0
        narrowed.append(cases.within(is_shared))
        scores.append(cases.scores.values[rows])
    directions = [cases.score.lower_is_event for cases in compared]
    paired = m.pair_scores(sample, scores, directions)
    if compared[0].stay_scores:
        sources = [
            m.CountedRows(sample, cases.readings.take(rows)) for cases, rows in zip(compared, shared_rows, strict=True)
        ]
        paired = replace(paired, counts=tuple(map(m.Counts.with_source, paired.counts, sources)))
    return tuple(narrowed), paired


def count_unpaired(*compared: Cases) -> int:
    """How many cases have some of the scores but not all."""
    has_any = np.logical_or.reduce([cases.used for cases in compared])
    shared = _shared_rows(compared)[0]
    sample = compared[0].sample
    if sample.patients is not None and compared[0].selection.per_patient:
        return len(np.unique(sample.patients[has_any])) - len(shared)
    return int(sample.cases[has_any].sum() - sample.cases[shared].sum())


def _shared_rows(compared: Sequence[Cases]) -> list[m.Ints]:
    """Each score's rows for the cases that have them all. They differ where each keeps a patient's highest."""
    patients = compared[0].sample.patients
    if patients is None or compared[0].selection.per_patient != "highest":
        has_all = np.logical_and.reduce([cases.used for cases in compared])
        return [np.flatnonzero(has_all)] * len(compared)

    row_by_score_and_patient = np.full((len(compared), patients.max() + 1), -1)
    for row_by_patient, cases in zip(row_by_score_and_patient, compared, strict=True):
        row_by_patient[patients[cases.used]] = np.flatnonzero(cases.used)
    has_all = row_by_score_and_patient.min(axis=0) >= 0
    return list(row_by_score_and_patient[:, has_all])


def _check_same_cases(sample: m.Sample, other: m.Sample) -> None:
    """Refuse two sets of rows of the same patients that differ in their outcomes or weights."""
    if not np.array_equal([other.event, other.weights], [sample.event, sample.weights]):
        raise m.InputError(
            "These scores are highest in different rows of a patient, whose outcomes, weights or times differ. "
            "To compare them, keep each patient's first or last row, or all rows.",
            "per_patient",
        )
