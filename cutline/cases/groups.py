"""Cases split into groups by a column: by its values, into bands of a number, or into periods of a date."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from cutline.cells.categories import BLANK, categories
from cutline.cells.dates import holds_dates
from cutline.cells.quantities import Quantity, holds_numbers, read_quantity
from cutline.metrics import Counts, Floats, InputError, Ints, multiples, round_step
from cutline.tables.arrow_arrays import spaced
from cutline.tables.cell_text import IDENTIFIER, as_text, key
from cutline.tables.table import Table
from cutline.words import listed

from .cases import Cases

MOST_GROUPS, MOST_PERIODS, FEW_VALUES = 100, 240, 12
VALUES, BANDS = "values", "bands"
QUANTILES = {"halves": 2, "tertiles": 3, "quartiles": 4, "quintiles": 5, "deciles": 10}
PERIODS = {"month": 1, "quarter": 3, "year": 12}
Scale = Literal["labels", "numbers", "dates"]

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_CODE = re.compile(r"site|cent(er|re)|hospital|clinic(?!al)|ward|batch|fold|reader|region|code|\b(lab|lot|zip|id|no)\b")


@dataclass(frozen=True, eq=False, repr=False)
class Grouping:
    """`codes` gives each row's place in `names`. The first `ordered` of those are bands or periods, which may be empty.

    `by` is the way that was taken, and `edges` are those between bands.
    """

    by: str
    names: tuple[str, ...]
    codes: Ints
    ordered: int = 0
    edges: tuple[str, ...] = ()


def scale_of(table: Table, column: str) -> Scale:
    return "dates" if holds_dates(table, column) else "numbers" if holds_numbers(table, column) else "labels"


def is_measured(table: Table, column: str) -> bool:
    """Whether it is a date, or a number with too many values to pick among. The numbers of sites are labels."""
    column = table.find(column)
    if (scale := scale_of(table, column)) != "numbers":
        return scale == "dates"
    cells, name = table.column(column).drop_null(), column.casefold().replace("_", " ")
    sample = as_text(spaced(cells, 20_000)).unique().to_pylist()
    values = set(map(key, sample))
    if not FEW_VALUES < len(values) <= MOST_GROUPS:
        return len(values) > MOST_GROUPS
    numbered = values == set(map(str, range(1, len(values) + 1))) and not re.search(r"\bage", name)
    return not (numbered or _CODE.search(name) or 2 * len(table.labels.get(column, {})) > len(values))


def grouping(cases: Cases, column: str, by: str = "") -> Grouping:
    """`by` is VALUES, BANDS, one of QUANTILES or PERIODS, or edges such as "50,65". Without it the column decides."""
    table, column, by = cases.table, cases.table.find(column), by.strip().casefold()
    scale = scale_of(table, column)
    if scale == "labels" and by not in ("", VALUES):
        raise InputError(f"“{column}” holds neither numbers nor dates, so it cannot be split by “{by}”.")
    is_identifier = scale == "numbers" and IDENTIFIER.search(column.casefold())
    if by == VALUES or is_identifier or not (by or is_measured(table, column)):
        return _by_value(cases, column)
    quantity = read_quantity(table, column, cases.conventions)
    known = quantity.known & cases.used
    if not known.any():
        raise InputError(f"“{column}” has no value in any of these cases.")
    values = quantity.values[known]
    if quantity.is_date and (not by or by in PERIODS):
        events = cases.counts.event_rows
        return _by_period(quantity, values, by, min(events, cases.counts.rows - events))
    if not by and len(values) > MOST_GROUPS and not (values % 1).any() and len(np.unique(values)) == len(values):
        return _by_value(cases, column)  # whole numbers that never recur are an identifier
    if quantity.is_date or by not in ("", BANDS, *QUANTILES):
        return _by_band(quantity, by, _typed_edges(quantity, by))
    spread = Counts.of(np.zeros(len(values), bool), values, None if cases.repeats is None else cases.repeats[known])
    edges = _quantile_edges(spread, QUANTILES[by]) if by in QUANTILES else _round_edges(spread)
    inside = [edge for edge in edges if values.min() < edge <= values.max() and not quantity.astride(edge)]
    return _by_band(quantity, by or BANDS, inside)


def split(cases: Cases, column: str, by: str = "") -> dict[str, Counts]:
    """The counts of each group that has cases. Rows with no value there form a group of their own."""
    groups = grouping(cases, column, by)
    present = np.flatnonzero(np.bincount(groups.codes[cases.used]))
    return {groups.names[place]: cases.count(np.flatnonzero(cases.used & (groups.codes == place))) for place in present}


def _by_value(cases: Cases, column: str) -> Grouping:
    groups = categories(cases.table, column)
    if (present := len(groups.present(cases.used))) > MOST_GROUPS:
        raise InputError(f"“{column}” has {present:,} values. Choose a column with at most {MOST_GROUPS}.")
    return Grouping(VALUES, groups.names, groups.codes.astype(np.int64))


def _typed_edges(quantity: Quantity, by: str) -> list[float]:
    """Commas part the edges, unless spaces or semicolons do."""
    texts = [text for text in re.split(r",?[;\s]+" if re.search(r"[;\s]", by) else ",", by) if text]
    if not texts or not all(re.search(r"\d", text) for text in texts):
        ways = [*PERIODS, "dates such as 2024-01-31"] if quantity.is_date else [*QUANTILES, "edges such as 50,65"]
        raise InputError(
            f"“{quantity.column}” cannot be split by “{by}”. Use {listed([VALUES, *ways[:-1]])}, or {ways[-1]}."
        )
    edges = list(map(quantity.edge, texts))
    if len(edges) >= MOST_GROUPS or any(low >= high for low, high in pairwise(edges)):
        raise InputError(f"Give under {MOST_GROUPS} edges, lowest first, such as 2.5, 50, 65.")
    return edges


def _quantile_edges(spread: Counts, parts: int) -> list[float]:
    """Each is the first value above its share of the cases. Ties can leave fewer bands."""
    places = spread.cases_below.searchsorted(np.arange(1, parts) * spread.total / parts)
    return sorted({float(f"{score:.12g}") for score in spread.scores[np.minimum(places, len(spread.scores) - 1)]})


def _round_edges(spread: Counts) -> list[float]:
    """Even steps over the middle of the cases or, for a long tail, steps of 1, 2, 5, 10."""
    low, middle, high = map(float, spread.quantiles([0.1, 0.5, 0.9]))
    if low == high:
        return [low, *spread.scores[spread.scores > low][:1].tolist()]
    if low > 0 and high - middle > 3 * (middle - low):
        edges = sorted({round_step(float(edge)) for edge in spread.quantiles([0.15, 0.35, 0.55, 0.8])})
    else:
        edges = list(map(float, multiples(round_step((high - low) / 5), low, high)[1:-1]))
    return sorted({float(np.ceil(edge)) for edge in edges}) if not (spread.scores % 1).any() else edges


def _with_rest(quantity: Quantity, places: Ints, names: list[str]) -> tuple[tuple[str, ...], Ints]:
    """What looks like a code stands in a group of its own, and so do the rows with no value."""
    for code in quantity.doubtful:
        places[quantity.values == code] = len(names)
        names = [*names, f"{quantity.written(code)} (a code?)"]
    places[np.isnan(quantity.values)] = len(names)
    return (*names, BLANK), places


def _by_band(quantity: Quantity, by: str, edges: list[float]) -> Grouping:
    """A band holds its lower edge."""
    if not edges:
        raise InputError(
            f"“{quantity.column}” varies too little for such bands. Split it by its values, or type edges."
        )
    for edge in edges:
        quantity.check_edge(edge)
    shown, whole = quantity.written, not (np.r_[quantity.values[quantity.known], edges] % 1).any()

    def between(low: float, high: float) -> str:
        if not whole:
            return f"{shown(low)} to under {shown(high)}"
        return shown(low) if low == high - 1 else f"{shown(low)} to {shown(high - 1)}"

    first, last = ("before {}", "from {}") if quantity.is_date else ("under {}", "{} and over")
    names = [
        first.format(shown(edges[0])),
        *(between(*pair) for pair in pairwise(edges)),
        last.format(shown(edges[-1])),
    ]
    places = np.searchsorted(edges, quantity.values, "right")
    return Grouping(by, *_with_rest(quantity, places, names), len(names), tuple(map(shown, edges)))


def _months(days: Floats) -> Ints:
    """Since January 1970."""
    return np.nan_to_num(days).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)


def _by_period(quantity: Quantity, days: Floats, by: str, rarer: float) -> Grouping:
    """Unless told, the shortest that gives at most 36 periods with about ten of the `rarer` class in each."""
    ends = _months(np.array([days.min(), days.max()])).tolist()
    spans = {way: range(ends[0] // length, ends[1] // length + 1) for way, length in PERIODS.items()}
    by = by or next((way for way in PERIODS if len(spans[way]) <= min(36, max(8, rarer / 10))), "year")
    if len(spans[by]) > MOST_PERIODS:
        raise InputError(
            f"“{quantity.column}” spans {len(spans[by]):,} {by}s, and the limit is {MOST_PERIODS}. Choose longer "
            "periods, or filter by a range of dates."
        )

    def name(period: int) -> str:
        year, month = divmod(period * PERIODS[by], 12)
        return {"month": f"{_MONTHS[month]} ", "quarter": f"Q{month // 3 + 1} ", "year": ""}[by] + str(1970 + year)

    places = np.clip(_months(quantity.values) // PERIODS[by] - spans[by].start, 0, len(spans[by]) - 1)
    return Grouping(by, *_with_rest(quantity, places, list(map(name, spans[by]))), len(spans[by]))
