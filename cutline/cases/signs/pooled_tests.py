"""Several tests stacked in one column of values, with each row's test or unit named beside it."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np

from cutline.cases.cases import Cases
from cutline.cases.patients import with_rows_not_kept
from cutline.cells.dates import holds_dates
from cutline.cells.headings import heading_words, names_a_test, names_a_unit
from cutline.cells.questions import Answer, Question
from cutline.metrics import Flags, Floats, Ints
from cutline.tables.cell_text import looks_numeric, tidy
from cutline.tables.table import Table
from cutline.words import quoted

from .glances import columns_to_look_at, keys_at, rows_of_some_patients, some_rows, texts_at

# A name for the score, such as "value" or "result", that does not say what was measured.
GENERIC_SCORE_NAME = re.compile(
    r"((lab|test|numeric|num) )?(values?|val|results?|score|level|measurement|concentration|conc|pred|prediction|prob"
    r"|probability|aval|valuenum|wert|valeur|valor|ergebnis)( num(eric)?| as number)?|.*(stresn|orres)"
)
# What a column named "test" holds if it has each row's call, or its part of a split.
NOT_A_TEST = frozenset(
    """yes no y n true false positive negative pos neg + normal abnormal high low
    train training test testing validation""".split()  # noqa: SIM905
)
_MOST_TESTS_OFFERED = 6
_FEWEST_ROWS_FOR_QUARTILES = 5
_ABOUT_ONCE = 1.1  # the mean number of a patient's rows with one test, if tests are hardly ever repeated


@dataclass(frozen=True, eq=False, repr=False)
class _ScoresByLevel:
    """A sample of cases, each with its level of a column that may name tests. `levels` are places in `names`."""

    names: list[str]
    levels: Ints
    scores: Floats
    event: Flags
    patients: Ints | None

    @classmethod
    def of(cls, cases: Cases, column: str, places: Ints) -> Self:
        """Take the rows at these places that have a value in the column."""
        keys = np.array(keys_at(cases.table, column, places))
        is_filled = keys != ""
        places = places[is_filled]
        names, levels = np.unique(keys[is_filled], return_inverse=True)
        patients = cases.sample.patients
        return cls(
            names=names.tolist(),
            levels=levels,
            scores=cases.scores.values[places],
            event=cases.outcomes.event[places],
            patients=None if patients is None else patients[places],
        )

    def could_be_tests(self) -> bool:
        """Whether there are several levels, which recur, and most rows are in one with both events and non-events.

        A test has both classes. A patient does not.
        """
        if not 2 <= len(self.names) <= len(self.levels) / 2 or set(self.names) <= NOT_A_TEST:
            return False
        events = np.bincount(self.levels, weights=self.event)
        has_both_classes = (events > 0) & (events < np.bincount(self.levels))
        return bool(has_both_classes[self.levels].mean() > 0.5)

    def differ_in_scale(self) -> bool:
        """Whether the middle half of one level's scores lies wholly above that of another's, and not by chance."""
        common_levels = np.flatnonzero(np.bincount(self.levels) >= _FEWEST_ROWS_FOR_QUARTILES)
        if len(common_levels) < 2 or not self._ranks_differ_beyond_chance():
            return False
        quartiles = [np.quantile(self.scores[self.levels == level], [0.25, 0.75]) for level in common_levels]
        lower_quartiles, upper_quartiles = np.transpose(quartiles)
        return bool(lower_quartiles.max() > upper_quartiles.min())

    def _ranks_differ_beyond_chance(self) -> bool:
        """Whether the Kruskal-Wallis statistic is six standard deviations above its mean by chance.

        Among many small levels, two always differ.
        """
        _, score_places, ties = np.unique(self.scores, return_inverse=True, return_counts=True)
        ranks = (ties.cumsum() - ties / 2)[score_places]
        rank_sums = np.bincount(self.levels, weights=ranks - ranks.mean())
        between_levels = (rank_sums**2 / np.bincount(self.levels)).sum()
        freedom = len(self.names) - 1
        threshold = freedom + 6 * np.sqrt(2 * freedom)
        return bool(between_levels > threshold * ranks.var())  # the statistic is their ratio, but ranks may not vary

    def rows_per_patient_and_level(self) -> float | None:
        """A patient's mean number of rows in each of their levels, or None unless most patients are in several."""
        if self.patients is None:
            return None
        pairs = np.unique(np.column_stack([self.patients, self.levels]), axis=0)
        _, levels_per_patient = np.unique(pairs[:, 0], return_counts=True)
        if (levels_per_patient > 1).mean() <= 0.5:
            return None
        return len(self.levels) / len(pairs)


def ask_about_tests(cases: Cases, columns_in_use: Collection[str]) -> None:
    """Ask which test is meant, where another column shows that the score's column holds several."""
    patients = cases.sample.patients
    columns = columns_to_look_at(cases.table, columns_in_use, _names_a_test_or_unit)
    if patients is None or not _has_generic_score_name(cases):
        columns = [name for name in columns if _names_a_test_or_unit(name)]
    if not columns:
        return

    rows = with_rows_not_kept(cases.used, cases.left_out)
    places = some_rows(rows) if patients is None else rows_of_some_patients(patients, rows)
    tests_first_and_units_last = sorted(columns, key=lambda name: (not names_a_test(name), names_a_unit(name)))
    for column in tests_first_and_units_last:
        if _tells_tests_apart(cases, column, places):
            raise _which_test_question(cases, column, places)


def _names_a_test_or_unit(name: str) -> bool:
    return names_a_test(name) or names_a_unit(name)


def _has_generic_score_name(cases: Cases) -> bool:
    return bool(GENERIC_SCORE_NAME.fullmatch(heading_words(cases.score.column)))


def _tells_tests_apart(cases: Cases, column: str, places: Ints) -> bool:
    """Whether a column names each row's test or unit. The less the columns' names say, the more the scores must."""
    sample = _ScoresByLevel.of(cases, column, places)
    if not sample.could_be_tests():
        return False

    score_is_generic = _has_generic_score_name(cases)
    if names_a_unit(column):
        has_units_of_measure = any("/" in name or "%" in name for name in sample.names)  # a "unit" may be a ward
        return has_units_of_measure and (score_is_generic or sample.differ_in_scale())

    are_words = column in cases.table.labels or sum(map(looks_numeric, sample.names)) <= len(sample.names) / 2
    rows_per_test = sample.rows_per_patient_and_level()
    if names_a_test(column) and score_is_generic:
        return are_words or rows_per_test is not None or sample.differ_in_scale()

    each_patient_has_each_once = rows_per_test is not None and rows_per_test < _ABOUT_ONCE
    if not are_words or not each_patient_has_each_once:
        return False
    if score_is_generic:
        return not holds_dates(cases.table, column) and sample.differ_in_scale()
    return names_a_test(column) and sample.differ_in_scale()


def _tests_by_frequency(table: Table, column: str, places: Ints) -> list[str]:
    """A column's values at these places, commonest first, each by its value label or else as it is first spelt."""
    labels = table.labels.get(column, {})
    name_by_key: dict[str, str] = {}
    rows_by_name: Counter[str] = Counter()
    for text, test_key in zip(texts_at(table, column, places), keys_at(table, column, places), strict=True):
        if test_key:
            name = name_by_key.setdefault(test_key, labels.get(test_key, tidy(text)))
            rows_by_name[name] += 1
    return [name for name, _ in rows_by_name.most_common()]


def _which_test_question(cases: Cases, column: str, places: Ints) -> Question:
    tests = _tests_by_frequency(cases.table, column, places)
    kind = "units" if names_a_unit(column) else "tests"
    answers = [Answer(f"Only “{test}”", where=(f"{column}={test}",)) for test in tests[:_MOST_TESTS_OFFERED]]
    patient = cases.selection.identifier
    if kind == "tests" and patient and cases.sample.patients is not None and not cases.table.reshaping:
        spread = Answer("Make a column of each test", tests_in=column, values_in=cases.score.column, identifier=patient)
        answers.insert(0, spread)
    return Question(
        f"“{column}” has {quoted(tests)}, so “{cases.score.column}” may hold results of different {kind}. "
        "No one cutoff can serve them all. Which one do you want to study?",
        *answers,
        Answer("All rows: they are one test, on one scale", one_test=True),
        settings=("where",) if len(tests) > _MOST_TESTS_OFFERED else (),
    )
