"""What about the cases deserves a second look, though it does not stop the analysis."""

import re
from collections.abc import Iterator

import numpy as np

from cutline.cases.cases import WITHOUT_TIME, Cases
from cutline.cells.categories import categories
from cutline.cells.score_cells import NOT_A_NUMBER
from cutline.tables.cell_text import FAILED_FORMULA
from cutline.words import counted, exact, listed, percent

_A_RESULT = re.compile(r"[\d<>≤≥]|detect|\b(l?lo[dq]|pos|positive|trace|below|above)\b")


def _failed_formulas(cases: Cases) -> Iterator[str]:
    for part, column in (("score", cases.score.column), ("outcome", cases.outcomes.assigned.column)):
        if len(places := cases.left_out.get(f"{part} is {FAILED_FORMULA}", np.empty(0, dtype=np.int64))):
            yield (
                f"A formula failed in {counted(len(places), 'cell')} of “{column}” (row "
                f"{listed(places[:5] + cases.table.first_row, 5, len(places))}). Formulas often fail for a reason, "
                "such as a result of zero, so leaving those rows out may bias every figure. Mend them in the sheet."
            )


def _lost_results(cases: Cases) -> Iterator[str]:
    """A failed sample is missing by chance. "Trace" or "3 mg" is a result."""
    places = cases.left_out.get(NOT_A_NUMBER, np.empty(0, dtype=np.int64))
    if len(places):
        cells = cases.table.column(cases.score.column).take(places[:1000]).to_pylist()
        if any(_A_RESULT.search(cell.casefold()) for cell in cells):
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


def _lopsided_gaps(cases: Cases) -> Iterator[str]:
    """Said where one class lacks scores at least twice as often, and chance is unlikely (chi-squared, p < 0.01)."""
    gaps = [places for reason, places in cases.left_out.items() if reason in cases.scores.unusable]
    if not gaps:
        return
    places, assigned = np.concatenate(gaps), cases.outcomes.assigned
    outcomes = categories(cases.table, assigned.column, assigned.named, as_written=False)
    sizes = np.ones(len(places), dtype=np.int64) if cases.repeats is None else cases.repeats[places]
    a, b = (int(sizes[outcomes.rows_with(values)[places]].sum()) for values in (assigned.event, assigned.non_event))
    c, d = (cases.size(outcomes.rows_with(values)) for values in (assigned.event, assigned.non_event))
    shares = a / (a + c), b / (b + d)
    if a + b < 5 or max(shares) < 2 * min(shares):
        return
    total = a + b + c + d
    if total * max(0, abs(a * d - b * c) - total / 2) ** 2 > 6.63 * (a + b) * (c + d) * (a + c) * (b + d):
        yield (
            f"“{cases.score.column}” is missing far more often in one class: for {a:,} of {a + c:,} "
            f"({percent(shares[0])}) with {cases.class_names[0]}, and {b:,} of {b + d:,} ({percent(shares[1])}) "
            f"with {cases.class_names[1]}. The cases that remain may not be typical, and their prevalence is "
            "distorted."
        )


def _without_time(cases: Cases) -> Iterator[str]:
    missing, negative = (len(cases.left_out.get(reason, ())) for reason in WITHOUT_TIME)
    if negative:
        yield f"Follow-up ends before it starts in {counted(negative, 'row')}, left out. Check the times or dates."
    if 20 * missing > cases.used.sum():
        yield (
            f"{counted(missing, 'row has', 'rows have')} no follow-up time, and leaving them out may bias every "
            "figure. Someone without the event needs one too: to when they were last seen."
        )


def doubts(cases: Cases) -> list[str]:
    checks = (_failed_formulas, _lost_results, _odd_limits, _lopsided_gaps, _without_time)
    return [*cases.table.doubts, *(text for check in checks for text in check(cases))]
