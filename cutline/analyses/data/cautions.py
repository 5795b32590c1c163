"""What about the data deserves a second look."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from cutline import metrics as m
from cutline.analyses.performance.separation import area_by_chance
from cutline.cases.cases import Cases
from cutline.cases.signs.doubts import find_doubts
from cutline.cases.signs.stacked_rows import imputation_column
from cutline.cells.assay_limits import AssayLimit
from cutline.cells.categories import read_categories
from cutline.document.blocks import Note
from cutline.study import Study
from cutline.study.record import TableIdentity
from cutline.study.reviews import earlier_reviews, repeated_tables
from cutline.words import all_quoted, counted, three

_FAR_AWAY = 1e305  # beyond any edge that a rule can have
_RANKS_OF_WORDS = {"≤": "lowest, as 0", "<": "below every number", ">": "above every number"}


@dataclass(frozen=True)
class SamePatientsQuestion(Note):
    """A caution that asks whether some `earlier` data held the same patients. A page offers its answers."""

    earlier: tuple[TableIdentity, ...] = field(kw_only=True)


def data_cautions(study: Study) -> list[Note]:
    """Every caution about a study's data and how they are read, apart from the direction of its score."""
    if study.shows_validation:
        return [Note(text, "caution") for text in _about_groups_not_followed(study)] + study.cached(
            reading_cautions, study.cases
        )
    texts = [
        *_about_units(study),
        *study.cached(_about_uncorrected_bias, study.cases),
        *_about_groups_not_followed(study),
        *_about_folds(study),
        *_about_imputation(study),
        *_about_second_test_direction(study),
    ]
    cautions = [Note(text, "caution") for text in texts]
    return [*_about_earlier_data(study), *cautions, *study.cached(reading_cautions, study.cases)]


def reading_cautions(cases: Cases) -> list[Note]:
    """A caution for each sign that the file's cells do not mean what they were read as."""
    return [Note(text, "caution") for text in find_doubts(cases)]


def _about_earlier_data(study: Study) -> Iterator[Note]:
    """A question or a caution on the other files that the analysis was made on. Earlier periods need no caution."""
    if not study.earlier_data:
        return
    periods = [review.scope.data for review in study.result_of(earlier_reviews)]
    outgrown = [table for table in study.result_of(repeated_tables) if table in periods]  # the review says so
    unknown = [table for table, is_same in study.earlier_data.items() if is_same is None]
    in_doubt = tuple(table for table in unknown if table not in outgrown)
    if in_doubt:
        titles = all_quoted([table.title for table in in_doubt])
        question = (
            f"This analysis was made on {titles}, and the file now loaded differs. Are these the same patients? They "
            "are taken to be until you say, so the figures are no independent test."
        )
        yield SamePatientsQuestion(question, "caution", earlier=in_doubt)
    others = [table for table, is_same in study.earlier_data.items() if is_same is False]
    for table in others:
        has_a_periods_patients = any(study.analysis.record.kinship(table, period) for period in periods)
        if not has_a_periods_patients:
            text = f"This analysis was made on other data (“{table.title}”)."
            yield Note(f"{text} Every number here is from the data now loaded.", "caution")


def _about_units(study: Study) -> Iterator[str]:
    """A rule from another file that calls every case alike is most likely in other units."""
    if not study.earlier_data:
        return
    counts = study.cases.counts
    negatives_end, positives_begin = counts.cuts(study.rule.thresholds)
    if positives_begin == 0 or negatives_end == len(counts.scores):
        yield "The rule gives all these cases the same call. Check that the score has the same units."


def _about_uncorrected_bias(cases: Cases) -> list[str]:
    """What the user has chosen not to allow for, although the data show it."""
    texts = []
    if cases.has_uncorrected_verification:
        texts.append(
            f"Who has an outcome depends on “{cases.verified_by[0]}”, and that is not corrected for. The figures "
            "describe only those with an outcome."
        )
    if cases.selection.loss == "unrelated" and cases.loss_evidence >= 1:
        texts.append(f"Loss to follow-up depends on “{cases.names.score}”, but it is weighed as unrelated.")
    return texts


def _about_groups_not_followed(study: Study) -> Iterator[str]:
    if not study.cases.sample.follow_up:
        return
    try:
        groups = study.groups_not_followed()
    except m.InputError:  # the subgroups' own view says why there are none
        return
    if groups:
        subgroups_have = counted(len(groups), "subgroup has", "subgroups have")
        yield f"{subgroups_have} no figures: nobody there was followed to the horizon."


def _about_folds(study: Study) -> Iterator[str]:
    if not study.analysis.fold:
        return
    patients = study.cached(_patients_in_several_folds, study.cases, study.analysis.fold)
    if patients:
        yield (
            f"{counted(patients, 'patient has', 'patients have')} rows in more than one fold. A model that was "
            "cross-validated on these folds had seen them, so its figures are too good."
        )


def _patients_in_several_folds(cases: Cases, column: str) -> int:
    if cases.sample.patients is None:
        return 0
    folds = read_categories(cases.table, column)
    size = len(folds.names)
    has_fold = cases.used & (folds.codes < size - 1)  # the last category is that of the empty cells
    pairs = np.unique(cases.sample.patients[has_fold] * size + folds.codes[has_fold])  # one number for patient and fold
    folds_per_patient = np.bincount(pairs // size)
    return int(np.count_nonzero(folds_per_patient > 1))


def _about_imputation(study: Study) -> Iterator[str]:
    keeps_one_imputation = study.analysis.selection.imputation not in (None, "0", "all")
    if keeps_one_imputation and imputation_column(study.table):
        yield "Imputed values count here as if they had been measured, so the intervals are too narrow."


def _about_second_test_direction(study: Study) -> Iterator[str]:
    if not study.rule.then:
        return
    test = study.rule.then.test
    area = study.cached(m.areas, study.second_cases(test).counts).auc.value
    if area is not None and area < m.CHANCE_AREA:
        other = "higher" if test.lower_is_event else "lower"
        question = f"Do {other} values mean “{study.names.event}”?"
        yield f"The ROC area of “{test.column}” is {three(area)}, below chance. {question}"


def direction_caution(study: Study) -> Note | None:
    """A caution if the score's ROC area is below chance, which suggests a wrong event or direction."""
    score = study.score
    area = study.areas.auc.value
    if area is None or area >= area_by_chance(study):
        return None
    if study.fit_of(score.column).fits_its_direction and not score.lower_is_event:
        # Each fold fits its own direction, so flipping the result would turn bad luck into a finding.
        return None
    names = study.names
    outcome = study.analysis.selection.outcome
    other = "higher" if score.lower_is_event else "lower"
    text = f"The ROC area of “{names.score}” is {three(area)}, below chance. "
    if outcome.event or outcome.non_event or outcome.split or study.cases.sample.follow_up:
        text += f"Do {other} values mean “{names.event}”?"
    else:
        text += f"Do {other} values mean “{names.event}”, or is “{names.non_event}” really the event?"
    return Note(text, "caution")


def limit_notes(cases: Cases, rule: m.Rule) -> list[Note]:
    """How the results beyond each of an assay's limits were ranked, with a caution where the rule cannot call them."""
    notes = []
    for limit in cases.scores.limits:
        size = cases.size(limit.rows)
        if not size:
            continue
        notes.append(Note(f"{counted(size, 'result')} of “{limit}”: kept, and ranked {_rank_words(limit)}."))
        is_taken_as_zero = bool(limit.word) and limit.sign == "≤"
        if not is_taken_as_zero and _has_edge_inside(rule, limit, cases.score.lower_is_event):
            guess = f"has an edge inside the range “{limit}”, so those calls are a guess"
            notes.append(Note(f"The rule for “{cases.names.score}” {guess}.", "caution"))
    return notes


def _rank_words(limit: AssayLimit) -> str:
    if limit.word:
        return _RANKS_OF_WORDS[limit.sign]
    return "just past that limit" if limit.sign in "<>" else "at that limit"


def _has_edge_inside(rule: m.Rule, limit: AssayLimit, lower_is_event: bool) -> bool:
    """Whether the ends of the range beyond a limit get different calls. Below a positive limit, it ends at zero."""
    is_lower_limit = limit.sign in "<≤"
    outward = -1 if is_lower_limit else 1
    near = math.nextafter(limit.value, outward * math.inf) if limit.sign in "<>" else limit.value
    far = 0 if is_lower_limit and limit.value > 0 else outward * _FAR_AWAY
    for part in rule.first.parts:
        near_zone, far_zone = part.thresholds.zones_of(np.array([near, far]), lower_is_event)
        if near_zone != far_zone:
            return True
    return False
