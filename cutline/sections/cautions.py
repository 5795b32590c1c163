"""What about the data deserves a second look."""

import math
import re
from collections.abc import Iterator

import numpy as np

from cutline import metrics as m
from cutline.reading.cases import Cases
from cutline.reading.scores import NOT_A_NUMBER, Limit, likely_missing_codes
from cutline.reading.suggest import suggest
from cutline.study import Study
from cutline.words import counted, exact, listed, three

from .blocks import Note

_NO_RESULT = re.compile(
    r"missing|unknown|refus|n/a|don.t know|not (ass|app|ava|done|eval|known|meas|rec|test)|no (ans|data|res)"
)
_A_RESULT = re.compile(
    r"[\d<>≤≥]|detect|\b(nd|n\.d|bdl|bl[oq]q?|l?lo[dq]|neg|negative|pos|positive|trace|below|above)\b"
)


def _codes(cases: Cases) -> Iterator[str]:
    column, counts = cases.score.column, cases.counts
    if codes := likely_missing_codes(counts):
        yield (
            f"{listed(map(exact, codes))} in “{column}” may be a code for a missing result. "
            "It counts as a real score until you declare it."
        )
    labels, distinct = cases.table.labels.get(column, {}), len(counts.scores)
    ends = sorted({counts.own(place % distinct) for place in (0, 1, 2, -3, -2, -1)})
    # Among plain numbers any label marks a code. In a labelled scale, its words do, or a leap from 4 to 9.
    leaps = distinct > 2 and ends[-1] - ends[-2] > 2 and (np.abs(np.diff(counts.scores)) == 1).sum() == distinct - 2
    special = [
        f"{code} (“{labels[code]}”)"
        for code in map(exact, ends)
        if code in labels
        and (
            distinct > 2 * len(labels)
            or _NO_RESULT.search(labels[code].casefold())
            or (leaps and code == exact(ends[-1]))
        )
    ]
    if special and not cases.score.order:
        yield f"In “{column}”, {listed(special)} counts as a real score. Declare it if it means no result."


def _lost_results(cases: Cases) -> Iterator[str]:
    """A failed sample is missing by chance. "Not detected" is a result, and a low one."""
    places = cases.left_out.get(NOT_A_NUMBER, np.empty(0, dtype=np.int64))
    if len(places):
        cells = cases.table.column(cases.score.column).take(places[:1000]).to_pylist()
        if any(_A_RESULT.search(cell.casefold()) and not cell.startswith("#") for cell in cells):
            yield (
                f"{counted(len(places), 'cell')} of “{cases.score.column}” had text and no plain number. Some look "
                "like results, and leaving those out biases every figure. Write them as numbers, or as <0.01."
            )


def _odd_limits(cases: Cases) -> Iterator[str]:
    for limit in cases.scores.limits:
        values = cases.scores.values[cases.used & ~limit.rows]
        beyond = values < limit.value if limit.sign in "<≤" else values > limit.value
        if 2 * beyond.sum() > len(values) and cases.size(limit.rows):
            yield (
                f"Most other results lie beyond “{limit.sign}{exact(limit.value)}” too, so its rank is a guess. "
                "Check its units and its decimal mark."
            )


def reading_cautions(cases: Cases) -> list[Note]:
    notes = (*cases.table.doubts, *_codes(cases), *_lost_results(cases), *_odd_limits(cases))
    return [Note(text, "caution") for text in notes]


def _is_tally(counts: m.Counts) -> bool:
    """Whether scores recur, but never within a class, as in a table of counts."""
    classes = (counts.events_below, counts.non_events_below)
    return len(counts.scores) < counts.total and all(np.diff(below).max() == 1 for below in classes)


def data_cautions(study: Study) -> list[Note]:
    cases, notes = study.cases, []
    if earlier := study.analysis.earlier:
        notes.append(
            f"This analysis was made on other data (“{earlier.name}”, with another fingerprint). Every number here is "
            "from the data now loaded."
        )
        if set(cases.counts.cuts(study.rule)) in ({0}, {len(cases.counts.scores)}):
            notes.append("The rule gives all these cases the same call. Check that the score has the same units.")
    column = study.analysis.selection.identifier
    if column and (repeats := study.recall(Cases.repeated_identifiers, cases, column)):
        notes.append(
            f"{counted(repeats, 'row repeats', 'rows repeat')} an identifier in “{column}”. The intervals assume "
            "independent cases, so they are too narrow if one patient gives several."
        )
    if not study.analysis.selection.count and study.recall(_is_tally, cases.counts):
        count = study.recall(suggest, study.table).count
        if count and count != cases.score.column:
            notes.append(
                f"Each row counts as one case. If “{count}” says how many it stands for, make it the count column."
            )
    return [Note(text, "caution") for text in notes] + study.recall(reading_cautions, cases)


def direction_caution(study: Study, column: str | None = None) -> Note | None:
    score = study.entry(column).score
    area = study.recall(m.areas, study.cases_of(score).counts).auc.value
    if area is None or area >= 0.5:
        return None
    other = "higher" if score.lower_is_event else "lower"
    text = f"The ROC area of “{score.column}” is {three(area)}, below chance. Perhaps a {other} score means the event."
    return Note(text, "caution")


def _divides(rule: m.Rule, limit: Limit, lower_is_event: bool) -> bool:
    """Whether the two ends of the range get different calls. Below a positive limit, the range ends at zero."""
    outward = -1 if limit.sign in "<≤" else 1
    near = math.nextafter(limit.value, outward * math.inf) if limit.sign in "<>" else limit.value
    far = 0 if outward < 0 < limit.value else outward * 1e305
    near_call, far_call = (m.Counts.of([1], [end], None, lower_is_event).matrix(rule) for end in (near, far))
    return near_call != far_call


def limit_notes(cases: Cases, rule: m.Rule) -> list[Note]:
    notes = []
    for limit in cases.scores.limits:
        if size := cases.size(limit.rows):
            written = f"{limit.sign}{exact(limit.value)}"
            place = "just past" if limit.sign in "<>" else "at"
            notes.append(Note(f"{counted(size, 'result')} of “{written}”: kept, and ranked {place} that limit."))
            if _divides(rule, limit, cases.score.lower_is_event):
                notes.append(
                    Note(
                        f"The rule for “{cases.score.column}” has an edge inside the range “{written}”, so "
                        "those calls are a guess.",
                        "caution",
                    )
                )
    return notes
