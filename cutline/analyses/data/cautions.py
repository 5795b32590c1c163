"""What about the data deserves a second look."""

import math

import numpy as np

from cutline import metrics as m
from cutline.analyses.performance.second_tests import second_direction
from cutline.cases.cases import Cases
from cutline.cases.signs.doubts import find_doubts
from cutline.cases.signs.stacked_rows import imputation_column
from cutline.cells.assay_limits import AssayLimit
from cutline.cells.categories import read_categories
from cutline.document.blocks import Note
from cutline.study import Study
from cutline.study.scores.combination import Combination
from cutline.words import counted, three


def reading_cautions(cases: Cases) -> list[Note]:
    return [Note(text, "caution") for text in find_doubts(cases)]


def earlier_caution(title: str, unsaid: bool) -> str:
    if unsaid:
        return (
            f"This analysis was made on “{title}”, and the file now loaded differs from it. Are these the same "
            "patients? They are taken to be until you say, so the figures are no independent test."
        )
    return f"This analysis was made on other data (“{title}”). Every number here is from the data now loaded."


def _uncorrected(cases: Cases) -> list[str]:
    """What the user has chosen not to allow for, although the data show it."""
    notes = []
    if cases.has_uncorrected_verification:
        notes.append(
            f"Who has an outcome depends on “{cases.verified_by[0]}”, and that is not corrected for. The figures "
            "describe only those with an outcome."
        )
    if cases.selection.loss == "unrelated" and cases.loss_evidence >= 1:
        notes.append(f"Loss to follow-up depends on “{cases.names.score}”, but it is weighed as unrelated.")
    return notes


def _follow_up_by_group(study: Study) -> list[str]:
    try:
        short = len(study.groups_not_followed())
    except m.InputError:  # the subgroups' own view says why there are none
        return []
    text = f"{counted(short, 'subgroup has', 'subgroups have')} no figures: nobody there was followed to the horizon."
    return [text] * bool(short)


def _in_several_folds(cases: Cases, column: str) -> int:
    if cases.sample.patients is None:
        return 0
    folds = read_categories(cases.table, column)
    rows = cases.used & (folds.codes < len(folds.names) - 1)
    pairs = np.unique(cases.sample.patients[rows] * len(folds.names) + folds.codes[rows])
    return int(np.count_nonzero(np.bincount(pairs // len(folds.names)) > 1))


def data_cautions(study: Study) -> list[Note]:
    cases, notes = study.cases, []
    for earlier, same in study.earlier_data.items():
        notes += [] if same else [earlier_caution(earlier.title, same is None)]
    if study.earlier_data and set(cases.counts.cuts(study.rule.thresholds)) in ({0}, {len(cases.counts.scores)}):
        notes.append("The rule gives all these cases the same call. Check that the score has the same units.")
    notes += study.recall(_uncorrected, cases)
    notes += _follow_up_by_group(study) if cases.sample.follow_up else []
    if study.analysis.fold and (torn := study.recall(_in_several_folds, cases, study.analysis.fold)):
        notes.append(
            f"{counted(torn, 'patient has', 'patients have')} rows in more than one fold. A model that was "
            "cross-validated on these folds had seen them, so its figures are too good."
        )
    if study.analysis.selection.imputation not in (None, "0", "all") and imputation_column(study.table):
        notes.append("Imputed values count here as if they had been measured, so the intervals are too narrow.")
    notes += (note.text for note in second_direction(study))
    return [Note(text, "caution") for text in notes] + study.recall(reading_cautions, cases)


def direction_caution(study: Study) -> Note | None:
    score, area = study.score, study.areas.auc.value
    if area is None or area >= 0.5:
        return None
    if isinstance(study.analysis.derived.get(score.column), Combination) and not score.lower_is_event:
        # Each fold fits its own direction, so flipping the result would turn bad luck into a finding.
        return None
    other = "higher" if score.lower_is_event else "lower"
    names, outcome = study.names, study.analysis.selection.outcome
    text = f"The ROC area of “{names.score}” is {three(area)}, below chance. "
    if outcome.event or outcome.non_event or study.cases.sample.follow_up:
        text += f"If “{names.event}” really is the event, perhaps a {other} score means it."
    else:
        text += (
            f"Which is the disease? “{names.event}” was taken as the event, but it may be “{names.non_event}”. "
            f"Only if the event is right, perhaps a {other} score means it."
        )
    return Note(text, "caution")


def _divides(rule: m.Rule, limit: AssayLimit, lower_is_event: bool) -> bool:
    """Whether the two ends of the range get different calls. Below a positive limit, the range ends at zero."""
    outward = -1 if limit.sign in "<≤" else 1
    near = math.nextafter(limit.value, outward * math.inf) if limit.sign in "<>" else limit.value
    far = 0 if outward < 0 < limit.value else outward * 1e305
    ends = np.array([near, far])
    return any(len(set(part.thresholds.zones_of(ends, lower_is_event))) > 1 for part in rule.first.parts)


def limit_notes(cases: Cases, rule: m.Rule) -> list[Note]:
    notes = []
    for limit in cases.scores.limits:
        if size := cases.size(limit.rows):
            place = "just past that limit" if limit.sign in "<>" else "at that limit"
            if limit.word:
                place = {"≤": "lowest, as 0", "<": "below every number", ">": "above every number"}[limit.sign]
            notes.append(Note(f"{counted(size, 'result')} of “{limit}”: kept, and ranked {place}."))
            if _divides(rule, limit, cases.score.lower_is_event) and not (limit.word and limit.sign == "≤"):
                notes.append(
                    Note(
                        f"The rule for “{cases.names.score}” has an edge inside the range “{limit}”, so "
                        "those calls are a guess.",
                        "caution",
                    )
                )
    return notes
