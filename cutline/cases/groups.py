"""Cases split into groups by a column: by its values, into bands of a number, or into periods of a date."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from cutline.cells.categories import BLANK, read_categories
from cutline.cells.dates import holds_dates
from cutline.cells.quantities import Quantity, holds_numbers, read_quantity
from cutline.metrics import Counts, Floats, InputError, Ints, multiples, round_step
from cutline.tables.arrow_arrays import spaced_sample
from cutline.tables.cell_text import IDENTIFIER_HEADING, as_text, cell_key
from cutline.tables.table import Table
from cutline.words import listed

from .cases import Cases

MOST_GROUPS = 100
MOST_PERIODS = 240
FEW_VALUES = 12  # a number with no more values than this is a label

# The ways to split a column.
VALUES = "values"
BANDS = "bands"
QUANTILES = {"halves": 2, "tertiles": 3, "quartiles": 4, "quintiles": 5, "deciles": 10}
PERIODS = {"month": 1, "quarter": 3, "year": 12}  # with the months in each

Scale = Literal["labels", "numbers", "dates"]

_CELLS_SAMPLED = 20_000
_NAMES_A_CODE = re.compile(
    r"site|cent(er|re)|hospital|clinic(?!al)|ward|batch|fold|reader|region|code|\b(lab|lot|zip|id|no)\b"
)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_FIRST_YEAR = 1970  # from which days and months are counted
# Unless the user names a length of period, it is chosen by these.
_CASES_A_PERIOD = 10  # of the smaller class
_PERIODS_ALWAYS_ALLOWED = 8
_MOST_CHOSEN_PERIODS = 36


@dataclass(frozen=True, eq=False, repr=False)
class Grouping:
    """A table's rows split into named groups.

    by: the way in which the column was split.
    codes: each row's place in `names`.
    ordered: how many of the first names are bands or periods. Those may have no cases.
    edges: the edges between bands, as they are written.
    """

    by: str
    names: tuple[str, ...]
    codes: Ints
    ordered: int = 0
    edges: tuple[str, ...] = ()


def scale_of(table: Table, column: str) -> Scale:
    """Whether a column holds dates, numbers or labels."""
    if holds_dates(table, column):
        return "dates"
    if holds_numbers(table, column):
        return "numbers"
    return "labels"


def is_measured(table: Table, column: str) -> bool:
    """Whether a column is a date, or a number with too many values to pick among. The numbers of sites are labels."""
    column = table.find(column)
    scale = scale_of(table, column)
    if scale != "numbers":
        return scale == "dates"
    sampled_cells = spaced_sample(table.column(column).drop_null(), _CELLS_SAMPLED)
    values = {cell_key(text) for text in as_text(sampled_cells).unique().to_pylist()}
    if len(values) <= FEW_VALUES:
        return False
    if len(values) > MOST_GROUPS:
        return True
    return not _numbers_are_labels(table, column, values)


def _numbers_are_labels(table: Table, column: str, values: set[str]) -> bool:
    """Whether a column's numbers only stand for things, by its name, by its value labels, or by running 1, 2, 3..."""
    name = column.casefold().replace("_", " ")
    is_mostly_labelled = 2 * len(table.labels.get(column, {})) > len(values)
    if _NAMES_A_CODE.search(name) or is_mostly_labelled:
        return True
    runs_from_one = values == {str(number) for number in range(1, len(values) + 1)}
    return runs_from_one and not re.search(r"\bage", name)


def count_each_group(cases: Cases, column: str, by: str = "") -> dict[str, Counts]:
    """The counts of each group that has cases, by its name. Rows with no value in the column form a group too."""
    groups = group_rows(cases, column, by)
    counts_by_name = {}
    for place in np.flatnonzero(np.bincount(groups.codes[cases.used])):
        rows = np.flatnonzero(cases.used & (groups.codes == place))
        counts_by_name[groups.names[place]] = cases.counts_in(rows)
    return counts_by_name


def group_rows(cases: Cases, column: str, by: str = "") -> Grouping:
    """The rows of the cases' table, split into groups by a column.

    `by` is VALUES, BANDS, one of QUANTILES or PERIODS, or edges such as "50,65". Without it the column decides.
    """
    column = cases.table.find(column)
    by = by.strip().casefold()
    if _is_split_by_value(cases.table, column, by):
        return _group_by_value(cases, column)
    quantity = read_quantity(cases.table, column, cases.conventions)
    known = quantity.is_known & cases.used
    if not known.any():
        raise InputError(f"“{column}” has no value in any of these cases.")
    values = quantity.values[known]
    if quantity.is_date and (not by or by in PERIODS):
        events = cases.counts.event_rows
        smaller_class = min(events, cases.counts.rows - events)
        return _group_by_period(quantity, values, by or _choose_period(values, smaller_class))
    if not by and _looks_like_identifiers(values):
        return _group_by_value(cases, column)
    named_ways = [*QUANTILES] if quantity.is_date else ["", BANDS, *QUANTILES]
    if by not in named_ways:
        return _group_by_band(quantity, by, _typed_edges(quantity, by))
    repeats = None if cases.repeats is None else cases.repeats[known]
    return _group_by_band(quantity, by or BANDS, _chosen_edges(quantity, values, repeats, by))


def _is_split_by_value(table: Table, column: str, by: str) -> bool:
    """Whether each of the column's values makes a group. Labels can be split in no other way."""
    scale = scale_of(table, column)
    if scale == "labels" and by not in ("", VALUES):
        raise InputError(f"“{column}” holds neither numbers nor dates, so it cannot be split by “{by}”.")
    if scale == "numbers" and IDENTIFIER_HEADING.search(column.casefold()):
        return True
    if by:
        return by == VALUES
    return not is_measured(table, column)


def _looks_like_identifiers(values: Floats) -> bool:
    """Whether these are many whole numbers, of which none recurs."""
    return len(values) > MOST_GROUPS and _are_whole(values) and len(np.unique(values)) == len(values)


def _are_whole(values: Floats) -> bool:
    return not (values % 1).any()


def _group_by_value(cases: Cases, column: str) -> Grouping:
    values = read_categories(cases.table, column)
    value_count = len(values.present(cases.used))
    if value_count > MOST_GROUPS:
        raise InputError(f"“{column}” has {value_count:,} values. Choose a column with at most {MOST_GROUPS}.")
    return Grouping(by=VALUES, names=values.names, codes=values.codes.astype(np.int64))


def _ordered_grouping(
    quantity: Quantity, by: str, ordered_names: list[str], places: Ints, edges: tuple[str, ...] = ()
) -> Grouping:
    """The grouping in which each row has one of these `places` among the named bands or periods.

    Each value that looks like a code gets a group of its own after those, and so do the rows with no value.
    """
    names = list(ordered_names)
    for code in quantity.doubtful:
        places[quantity.values == code] = len(names)
        names.append(f"{quantity.format_value(code)} (a code?)")
    places[np.isnan(quantity.values)] = len(names)
    names.append(BLANK)
    return Grouping(by=by, names=tuple(names), codes=places, ordered=len(ordered_names), edges=edges)


# Bands


def _group_by_band(quantity: Quantity, by: str, edges: list[float]) -> Grouping:
    """The bands between ascending edges. A band holds its lower edge."""
    if not edges:
        raise InputError(
            f"“{quantity.column}” varies too little for such bands. Split it by its values, or type edges."
        )
    for edge in edges:
        quantity.check_edge(edge)
    places = np.searchsorted(edges, quantity.values, "right")
    written_edges = tuple(quantity.format_value(edge) for edge in edges)
    return _ordered_grouping(quantity, by, _band_names(quantity, edges), places, written_edges)


def _band_names(quantity: Quantity, edges: list[float]) -> list[str]:
    """A name for each band, such as "under 50", "50 to 64" and "65 and over"."""
    written = quantity.format_value
    is_whole = _are_whole(np.r_[quantity.values[quantity.is_known], edges])
    inner_names = []
    for low, high in pairwise(edges):
        if not is_whole:
            inner_names.append(f"{written(low)} to under {written(high)}")
        elif low == high - 1:
            inner_names.append(written(low))
        else:
            inner_names.append(f"{written(low)} to {written(high - 1)}")
    if quantity.is_date:
        return [f"before {written(edges[0])}", *inner_names, f"from {written(edges[-1])}"]
    return [f"under {written(edges[0])}", *inner_names, f"{written(edges[-1])} and over"]


def _typed_edges(quantity: Quantity, by: str) -> list[float]:
    """The edges in a text that the user typed. Commas part them, unless spaces or semicolons do."""
    separator = r",?[;\s]+" if re.search(r"[;\s]", by) else ","
    texts = [text for text in re.split(separator, by) if text]
    if not texts or not all(re.search(r"\d", text) for text in texts):
        ways = [*PERIODS, *QUANTILES] if quantity.is_date else [*QUANTILES]
        example = "dates such as 2024-01-31" if quantity.is_date else "edges such as 50,65"
        raise InputError(f"“{quantity.column}” cannot be split by “{by}”. Use {listed([VALUES, *ways])}, or {example}.")
    edges = [quantity.read_edge(text) for text in texts]
    if len(edges) >= MOST_GROUPS or any(low >= high for low, high in pairwise(edges)):
        raise InputError(f"Give under {MOST_GROUPS} edges, lowest first, such as 2.5, 50, 65.")
    return edges


def _chosen_edges(quantity: Quantity, values: Floats, repeats: Ints | None, by: str) -> list[float]:
    """Edges that suit the cases' values: quantiles if `by` names some, and otherwise round numbers."""
    distribution = Counts.of(np.zeros(len(values), bool), values, repeats)
    edges = _quantile_edges(distribution, QUANTILES[by]) if by in QUANTILES else _round_edges(distribution)
    return [edge for edge in edges if values.min() < edge <= values.max() and not quantity.limits_astride(edge)]


def _quantile_edges(distribution: Counts, parts: int) -> list[float]:
    """The edges of so many equal parts. Each is the first value above its share of the cases; ties can leave fewer."""
    places = distribution.cases_below.searchsorted(np.arange(1, parts) * distribution.total / parts)
    values = distribution.scores[np.minimum(places, len(distribution.scores) - 1)]
    return sorted({float(f"{value:.12g}") for value in values})


def _round_edges(distribution: Counts) -> list[float]:
    """Edges at even, round steps over the middle of the cases or, for a long tail, at such as 1, 2, 5 and 10."""
    values = distribution.scores
    low, median, high = distribution.quantiles([0.1, 0.5, 0.9]).tolist()
    if low == high:  # most cases have one value, so that gets a band to itself
        next_value = values[values > low][:1].tolist()
        return [low, *next_value]
    has_long_tail = low > 0 and high - median > 3 * (median - low)
    if has_long_tail:
        edges = sorted({round_step(float(value)) for value in distribution.quantiles([0.15, 0.35, 0.55, 0.8])})
    else:
        step = round_step((high - low) / 5)
        edges = [float(edge) for edge in multiples(step, low, high)[1:-1]]
    if _are_whole(values):
        return sorted({float(np.ceil(edge)) for edge in edges})
    return edges


# Periods, which are numbered from the first of their length in 1970


def _group_by_period(quantity: Quantity, case_days: Floats, by: str) -> Grouping:
    """The months, quarters or years from the first case's to the last case's."""
    periods = _periods_spanned(case_days, by)
    if len(periods) > MOST_PERIODS:
        raise InputError(
            f"“{quantity.column}” spans {len(periods):,} {by}s, and the limit is {MOST_PERIODS}. Choose longer "
            "periods, or filter by a range of dates."
        )
    places = np.clip(_period_numbers(quantity.values, by) - periods.start, 0, len(periods) - 1)
    return _ordered_grouping(quantity, by, [_period_name(period, by) for period in periods], places)


def _choose_period(case_days: Floats, smaller_class: int) -> str:
    """The shortest of PERIODS that gives not too many periods, with enough cases of the smaller class in each."""
    most_periods = min(_MOST_CHOSEN_PERIODS, max(_PERIODS_ALWAYS_ALLOWED, smaller_class / _CASES_A_PERIOD))
    for by in PERIODS:
        if len(_periods_spanned(case_days, by)) <= most_periods:
            return by
    return "year"


def _periods_spanned(days: Floats, by: str) -> range:
    first, last = _period_numbers(np.array([days.min(), days.max()]), by).tolist()
    return range(first, last + 1)


def _period_numbers(days: Floats, by: str) -> Ints:
    months = np.nan_to_num(days).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    return months // PERIODS[by]


def _period_name(period: int, by: str) -> str:
    """A period's name, such as "Mar 2024", "Q1 2024" or "2024"."""
    years, month = divmod(period * PERIODS[by], 12)
    year = _FIRST_YEAR + years
    if by == "month":
        return f"{_MONTHS[month]} {year}"
    if by == "quarter":
        return f"Q{month // 3 + 1} {year}"
    return str(year)
