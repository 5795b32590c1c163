"""Whether a column, or one of its values, singles out patients.

A value is judged by the number of patients who share it. A column's name can add to the suspicion, and never lifts it.
"""

import re
from dataclasses import dataclass

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.cases.groups import VALUES, Grouping, group_rows
from cutline.cases.personal_columns import FEWEST_PATIENTS, letters_in, sounds_personal
from cutline.cells.categories import BLANK, Categories, read_categories
from cutline.cells.dates import holds_dates
from cutline.cells.headings import names_a_sample
from cutline.cells.quantities import read_quantity, typed_number
from cutline.study import Study
from cutline.tables.arrow_arrays import spaced_sample
from cutline.tables.cell_text import PATIENT_HEADING, as_text, cell_key
from cutline.tables.table import Table

_CELLS_SAMPLED = 2000
_FEWEST_SERIAL_NUMBERS = 5
_FEWEST_PAIRS = 20  # of rows with one value, to tell whether a trait goes with the value
_FEWEST_VALUES_BY_TRAIT = 5
_FEWEST_VALUES_BY_OUTCOME = 20
_MOST_TRAITS = 3
_LEAST_TELLING_EDGE = 100  # a smaller one may be an age
_LEAST_LONG_EDGE = 1000
_BIRTH = re.compile(r"birth|born|dob|^geb|naiss|nacim|nasc")
_PLACE = re.compile(r"(site|cent(re|er)|clinic|lab|trial|cohort|batch|fold|arm)id")
_TRAIT = re.compile(r"age(years)?|sex|gender|dob|dateofbirth|birthdate")
# Five digits or more that are not part of a decimal. An amount, unlike a serial number, nearly always ends in 0.
_SERIAL_NUMBER = re.compile(r"(?<![.,\d])\d{4,}[1-9](?![.,]?\d)")


@dataclass(frozen=True, eq=False)
class _ValueCensus:
    """A column's values, and the number of patients in the whole table who have each."""

    values: Categories
    patients: m.Ints


def _is_birth_date(table: Table, column: str) -> bool:
    if not (_BIRTH.search(letters_in(column)) and table.has(column)):
        return False
    return table.is_unfetched(column) or holds_dates(table, column)


def _patient_column(cases: Cases) -> str | None:
    """The identifier, unless it only groups the patients by site or batch."""
    identifier = cases.selection.identifier
    if identifier and _PLACE.fullmatch(letters_in(identifier)):
        return None
    return identifier


def is_named_personal(cases: Cases, column: str) -> bool:
    """Whether the column is the identifier, or is named like one, like a person's name or like a date of birth."""
    return column == _patient_column(cases) or sounds_personal(column) or _is_birth_date(cases.table, column)


def _patients_are_known(cases: Cases) -> bool:
    """Whether the identifier says who each row is. One that never repeats may only number the samples."""
    identifier = _patient_column(cases)
    if not identifier:
        return False
    return cases.sample.patients is not None or bool(PATIENT_HEADING.search(identifier.casefold()))


def _patients_by_code(cases: Cases, codes: m.Ints, rows: m.Flags) -> m.Ints:
    """The number of patients who have each code in these rows."""
    width = int(codes.max()) + 1
    patients = cases.sample.patients
    if cases.repeats is not None:
        return np.bincount(codes[rows], cases.repeats[rows], width).astype(np.int64)
    if patients is None or not _patient_column(cases):
        return np.bincount(codes[rows], minlength=width)
    # A patient counts once for each code. Sorting is many times as fast as np.unique, which hashes.
    pairs = np.sort(patients[rows] * width + codes[rows])
    is_first = np.diff(pairs, prepend=-1) > 0
    return np.bincount(pairs[is_first] % width, minlength=width)


def _values_of(table: Table, column: str) -> Table:
    """The table itself or, for a column that a lazy frame was only filtered by, the tally of its values."""
    if table.counting and table.is_unfetched(column):
        return table.counting.tallies.get(table.find(column), table)
    return table


def _take_census(cases: Cases, column: str) -> _ValueCensus | None:
    table = _values_of(cases.table, column)
    try:
        values = read_categories(table, column)
    except m.InputError:
        return None
    if table.counting and table is not cases.table:
        return _ValueCensus(values, np.bincount(values.codes, table.counting.rows).astype(np.int64))
    everyone = np.ones(cases.table.rows, dtype=bool)
    return _ValueCensus(values, _patients_by_code(cases, values.codes.astype(np.int64), everyone))


def _census(study: Study, column: str) -> _ValueCensus | None:
    """A column's values with their patients, or None where the values are too many to list."""
    return study.cached(_take_census, study.cases, column)


def patients_by_value(study: Study, column: str) -> dict[str, int] | None:
    """The number of patients who have each value of a column, or None where the values are too many to list."""
    census = _census(study, column)
    if census is None:
        return None
    sizes = zip(census.values.names, census.patients, strict=False)
    return {name: int(size) for name, size in sizes if size and name != BLANK}


def _are_mostly_rare(sizes: list[int]) -> bool:
    """Whether rare values are the rule, as in a column of names, and not a few exceptions among common ones.

    They are, if they make up over half of the values and have over a tenth of the patients.
    """
    rare = [size for size in sizes if size < FEWEST_PATIENTS]
    return 2 * len(rare) > len(sizes) and 10 * sum(rare) > sum(sizes)


def _holds_serial_numbers(table: Table, column: str) -> bool:
    """Whether most of a column's different cells have a serial number in them."""
    sampled = spaced_sample(table.column(column).drop_null(), _CELLS_SAMPLED)
    cells = as_text(sampled).unique().to_pylist()
    serial = [cell for cell in cells if _SERIAL_NUMBER.search(cell_key(cell))]
    return len(serial) >= _FEWEST_SERIAL_NUMBERS and 2 * len(serial) > len(cells)


def _pairs_alike(codes: m.Ints) -> int:
    """The number of pairs of rows that have the same code."""
    _, sizes = np.unique(codes, return_counts=True)
    return int((sizes * (sizes - 1) // 2).sum())


def _determines(codes: m.Ints, trait: m.Ints) -> bool:
    """Whether two rows with one code differ in a trait under a tenth as often as any two rows do."""
    pairs = _pairs_alike(codes)
    if pairs < _FEWEST_PAIRS:
        return False
    code_with_trait = codes * (int(trait.max()) + 1) + trait
    all_pairs = len(trait) * (len(trait) - 1) / 2
    differ_within = 1 - _pairs_alike(code_with_trait) / pairs
    differ_overall = 1 - _pairs_alike(trait) / all_pairs
    return 10 * differ_within < differ_overall


def _follows_the_person(cases: Cases, values: Categories) -> bool:
    """Whether the rows with one value have one age, one sex or one outcome, as a patient's do and a site's do not.

    A list of diagnoses decides the outcome too, so the outcome counts only where the values are many.
    """
    blank_code = len(values.names) - 1
    rows = cases.used & (values.codes < blank_code)
    codes = values.codes[rows].astype(np.int64)
    distinct = len(values.present(rows))
    if distinct < _FEWEST_VALUES_BY_TRAIT:
        return False
    if distinct >= _FEWEST_VALUES_BY_OUTCOME and _determines(codes, cases.outcomes.event[rows].astype(np.int64)):
        return True
    traits = [name for name in cases.table.columns if name != values.column and _TRAIT.fullmatch(letters_in(name))]
    for name in traits[:_MOST_TRAITS]:
        try:
            trait = read_categories(cases.table, name)
        except m.InputError:
            continue
        if _determines(codes, trait.codes[rows].astype(np.int64)):
            return True
    return False


def _is_hidden_identifier(study: Study, column: str) -> bool:
    """Whether a column says who each row is, in a study that has not been told. Its rows then overcount people."""
    cases = study.cases
    if _patients_are_known(cases):
        return False
    table = _values_of(cases.table, column)
    if table.is_unfetched(column):
        return names_a_sample(column)
    if _holds_serial_numbers(table, column):
        return True
    census = _census(study, column)
    if census and table is not cases.table:  # with no rows to show otherwise, many values are taken for people
        return len(census.values.names) > _FEWEST_VALUES_BY_OUTCOME
    return census is not None and study.cached(_follows_the_person, cases, census.values)


def tells_patients_apart(study: Study, column: str) -> bool:
    """Whether none of a column's values may be shown."""
    if is_named_personal(study.cases, column):
        return True
    if not study.cases.table.has(column):
        return False
    sizes = patients_by_value(study, column)
    return sizes is None or _are_mostly_rare(list(sizes.values())) or _is_hidden_identifier(study, column)


def measure_identifies(study: Study, column: str) -> bool:
    """Whether not even the quartiles of a column of numbers or dates may be shown."""
    return is_named_personal(study.cases, column) or _holds_serial_numbers(study.cases.table, column)


def value_singles_out(study: Study, column: str, value: str) -> bool:
    """Whether a value is one that few patients have. One that these data lack is taken to be, as nothing shows more."""
    if not study.cases.table.has(column) or tells_patients_apart(study, column):
        return True
    census = _census(study, column)
    assert census  # or the column would tell patients apart
    try:
        place = census.values.place(value)
    except m.InputError:
        return True
    is_blank = census.values.names[place] == BLANK
    return not is_blank and bool(census.patients[place] < FEWEST_PATIENTS)


def _could_be_record_number(number: float) -> bool:
    """Whether a number is whole, has three digits or more, and is not round."""
    is_round = float(f"{number:.2g}") == number
    return number.is_integer() and number >= _LEAST_TELLING_EDGE and not is_round


def edge_singles_out(study: Study, column: str, edge: str) -> bool:
    """Whether the edge of a range or a band could be a patient's record number, or is of a personal column.

    A round number, a decimal, a date or a short number such as an age only says where a range ends.
    """
    cases = study.cases
    if is_named_personal(cases, column):
        return True
    number = typed_number(edge)
    if number is None or not _could_be_record_number(number):
        return False
    if not study.cases.table.has(column):
        return number >= _LEAST_LONG_EDGE
    if _is_hidden_identifier(study, column):
        return True
    if number < _LEAST_LONG_EDGE:
        return False
    try:
        is_on_edge = study.cached(read_quantity, cases.table, column, cases.conventions).values == number
    except m.InputError:
        return True
    patients = _patients_by_code(cases, is_on_edge.astype(np.int64), is_on_edge).sum()
    return bool(0 < patients < FEWEST_PATIENTS)


@dataclass(frozen=True)
class NamedGroups:
    """The groups that one `part` of a report names: the subgroups of `study`, by `column`. `noun` is what one is."""

    part: str
    noun: str
    column: str
    study: Study


def named_groups(study: Study) -> list[NamedGroups]:
    """The study's subgroups, and the periods in which it looks for drift, as far as it has them."""
    named = [NamedGroups("subgroups", "subgroup", one.analysis.group or "", one) for one in study.by_each_column]
    if study.analysis.date:
        named.append(NamedGroups("drift", "period", study.analysis.date, study.by_period))
    return named


def identifying_parts(study: Study) -> list[str]:
    """The parts that may not be shown, since their groups could identify patients."""
    return [groups.part for groups in named_groups(study) if subgroups_identify(groups.study, groups.column)]


def _subgroups(study: Study) -> Grouping:
    return study.cached(group_rows, study.cases, *study.grouped_by)


def _patients_by_group(cases: Cases, groups: Grouping) -> dict[str, int]:
    sizes = _patients_by_code(cases, groups.codes, cases.used)
    return {name: int(size) for name, size in zip(groups.names, sizes, strict=False) if size}


def small_subgroups(study: Study) -> list[str]:
    """The names of the subgroups that have too few patients among the cases to be shown."""
    try:
        sizes = study.cached(_patients_by_group, study.cases, _subgroups(study))
    except m.InputError:  # there are no subgroups, and their view says why
        return []
    return [name for name, size in sizes.items() if size < FEWEST_PATIENTS]


def subgroups_identify(study: Study, column: str) -> bool:
    """Whether no subgroup by this column may be shown, as the analysis makes them. Years of birth may be."""
    try:
        groups = _subgroups(study)
    except m.InputError:
        return tells_patients_apart(study, column)
    by_group = study.cached(_patients_by_group, study.cases, groups)
    sizes = [size for name, size in by_group.items() if name != BLANK]
    if sizes and max(sizes) < FEWEST_PATIENTS:
        return True
    if groups.by == VALUES:
        return tells_patients_apart(study, column)
    if groups.by == "year" and _is_birth_date(study.cases.table, column):
        return _are_mostly_rare(sizes)
    if is_named_personal(study.cases, column) or _are_mostly_rare(sizes):
        return True
    return any(edge_singles_out(study, column, edge) for edge in groups.edges)


def subgroups_to_withhold(study: Study) -> list[str]:
    """The subgroups that may not be named: the small ones, or all if they could identify patients."""
    try:
        if subgroups_identify(study, study.grouped_by[0]):
            return list(_subgroups(study).names)
    except m.InputError:  # there are no subgroups, and their view says why
        return []
    return small_subgroups(study)
