"""Several tests stacked in one column of values, with each row's test or unit named beside it."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from cutline.cases.cases import Cases
from cutline.cases.patients import with_rows_not_kept
from cutline.cells.dates import holds_dates
from cutline.cells.headings import names_a_test, names_a_unit, words
from cutline.cells.questions import Answer, Question
from cutline.metrics import Flags, Floats, Ints
from cutline.tables.cell_text import as_text, looks_numeric, tidy
from cutline.words import quoted

from .glances import cells_at, columns_to_look_at, keys_at, some_patients, some_rows

_ANY_VALUE = re.compile(
    r"((lab|test|numeric|num) )?(values?|val|results?|score|level|measurement|concentration|conc|pred|prediction|prob"
    r"|probability|aval|valuenum|wert|valeur|valor|ergebnis)( num(eric)?| as number)?|.*(stresn|orres)"
)
_NOT_A_TEST = frozenset(
    """yes no y n true false positive negative pos neg + normal abnormal high low
    train training test testing validation""".split()  # noqa: SIM905
)
_MOST_OFFERED = 6


def _differ_in_scale(scores: Floats, levels: Ints) -> bool:
    """Whether the middle half of one level's scores lies wholly above that of another's, and not by chance.

    Among many small levels two always differ, so the Kruskal-Wallis statistic must be far above its mean too.
    """
    sizes = np.bincount(levels)
    _, places, ties = np.unique(scores, return_inverse=True, return_counts=True)
    ranks = (ties.cumsum() - ties / 2)[places]
    between = (np.bincount(levels, ranks - ranks.mean()) ** 2 / sizes).sum()
    freedom = len(sizes) - 1
    if between <= ranks.var() * (freedom + 6 * np.sqrt(2 * freedom)):
        return False
    common = np.flatnonzero(sizes >= 5)
    quartiles = np.array([np.quantile(scores[levels == level], [0.25, 0.75]) for level in common])
    return bool(len(common) > 1 and quartiles[:, 0].max() > quartiles[:, 1].min())


def _have_both_classes(event: Flags, levels: Ints) -> bool:
    """Whether most rows are in a level with events and non-events, as a test's are and a patient's are not."""
    events = np.bincount(levels, event)
    is_mixed = (events > 0) & (events < np.bincount(levels))
    return bool(is_mixed[levels].mean() > 0.5)


def _rows_in_a_level(patients: Ints | None, levels: Ints) -> float | None:
    """A patient's mean number of rows in each of their levels, or None unless most patients are in several."""
    if patients is None:
        return None
    pairs = np.unique(np.column_stack([patients, levels]), axis=0)
    levels_each = np.unique(pairs[:, 0], return_counts=True)[1]
    return len(levels) / len(pairs) if (levels_each > 1).mean() > 0.5 else None


def _tells_tests_apart(cases: Cases, column: str, places: Ints) -> bool:
    """Whether a column names each row's test or unit. The less the names say, the more the scores must."""
    keys = np.array(keys_at(cases.table, column, places))
    places = places[keys != ""]
    names, levels = np.unique(keys[keys != ""], return_inverse=True)
    if not 2 <= len(names) <= len(places) / 2 or set(names) <= _NOT_A_TEST:
        return False
    if not _have_both_classes(cases.outcomes.event[places], levels):
        return False

    scores = cases.scores.values[places]
    is_any_value = bool(_ANY_VALUE.fullmatch(words(cases.score.column)))
    is_numbered = 2 * sum(map(looks_numeric, names)) > len(names) and column not in cases.table.labels
    patients = cases.sample.patients
    rows_in_a_level = _rows_in_a_level(None if patients is None else patients[places], levels)
    if names_a_unit(column):  # a "unit" may be a ward
        return any(re.search("[/%]", name) for name in names) and (is_any_value or _differ_in_scale(scores, levels))
    if names_a_test(column) and is_any_value:
        return rows_in_a_level is not None or not is_numbered or _differ_in_scale(scores, levels)
    is_once_each = rows_in_a_level is not None and rows_in_a_level < 1.1
    if is_any_value and is_once_each and not is_numbered:
        return not holds_dates(cases.table, column) and _differ_in_scale(scores, levels)
    return names_a_test(column) and is_once_each and not is_numbered and _differ_in_scale(scores, levels)


def _question(cases: Cases, column: str, places: Ints) -> Question:
    texts = as_text(cells_at(cases.table, column, places)).to_pylist()
    labels = cases.table.labels.get(column, {})
    spellings: dict[str, str] = {}
    sizes: Counter[str] = Counter()
    for text, level in zip(texts, keys_at(cases.table, column, places), strict=True):
        if level:
            sizes[spellings.setdefault(level, labels.get(level, tidy(text)))] += 1
    tests = [name for name, _ in sizes.most_common()]
    question = Question(
        f"“{column}” has {quoted(tests)}, so “{cases.score.column}” may hold results of different "
        f"{'units' if names_a_unit(column) else 'tests'}. No one cutoff can serve them all. Which is the score?",
        *(Answer(f"Only “{test}”", where=(f"{column}={test}",)) for test in tests[:_MOST_OFFERED]),
        Answer("All rows: they are one test, on one scale", one_test=True),
    )
    if len(tests) > _MOST_OFFERED:
        question.settings = ("where",)
    return question


def ask_about_tests(cases: Cases, taken: Collection[str]) -> None:
    """Ask which test is meant, where another column shows that the score's column holds several."""
    table, patients = cases.table, cases.sample.patients
    columns = columns_to_look_at(table, taken, lambda name: names_a_test(name) or names_a_unit(name))
    if patients is None or not _ANY_VALUE.fullmatch(words(cases.score.column)):
        columns = [name for name in columns if names_a_test(name) or names_a_unit(name)]
    if not columns:
        return
    rows = with_rows_not_kept(cases.used, cases.left_out)
    places = some_rows(rows) if patients is None else some_patients(patients, rows)
    for column in sorted(columns, key=lambda name: (not names_a_test(name), names_a_unit(name))):
        if _tells_tests_apart(cases, column, places):
            raise _question(cases, column, places)
