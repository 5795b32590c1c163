"""The count table of a lazy frame: one GROUP BY on its outcome, its scores, its subgroups and its filters' verdicts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral

import narwhals as nw
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.cases.counted_selection import check_needs_no_rows
from cutline.cases.groups import VALUES
from cutline.cases.selection import Selection
from cutline.cases.signs.stacked_rows import imputation_column
from cutline.cells.missing_codes import COMMONEST_CODES
from cutline.cells.score_cells import Score, numeric_missing_codes
from cutline.files.program_columns import with_name_and_fingerprint
from cutline.metrics import InputError
from cutline.tables.column_names import unused_name
from cutline.tables.counting import Counting
from cutline.tables.size_limits import LIMITS
from cutline.tables.table import EMPTY_ROW, Table
from cutline.words import all_quoted, counted

from .filters import HAS_NO_VALUE, MEETS, EngineFilters
from .frame import ROWS, EngineFrame, as_table, number, stored
from .questions import ask_about_columns, ask_once_counted, checked_identifier

_MOST_DECIMALS = 9
# A score of more steps than this is left as it is, since its precision could not hold half a step.
_MOST_STEPS = 1e14
_MOST_STEPS_IN_SINGLE_PRECISION = 1e6
_COUNT = "count"
_IS_EMPTY = "is_empty"


def counted_table(
    frame: EngineFrame,
    selection: Selection,
    scores: Sequence[Score],
    groups: Sequence[str],
    decimals: int | None,
    group_by: str,
) -> Table:
    """A frame's counts by its outcome, these scores and these groups. Scores may first be rounded to `decimals`."""
    headings = frame.headings
    check_needs_no_rows(selection, headings)
    _check_decimals(decimals)
    outcome = headings.find(selection.outcome.column)
    count = selection.count and headings.find(selection.count)
    beside = {name: frame.cells(name) if group_by == VALUES else frame.days(name) for name in groups}
    beside |= {name: frame.cells(name) for name in (outcome, imputation_column(headings)) if name}
    readings = {score.column: score for score in scores if score.column not in beside}
    if count in beside or count in readings:
        raise InputError(f"“{count}” is the count, so it can have no other part. Choose another column.")

    filters = EngineFilters(frame, selection, scores[0].decimal if scores else None)
    in_subset = filters.subset
    others = [name for name in frame.aliases if name not in (outcome, count, *readings)]
    selection = replace(selection, identifier=checked_identifier(frame, selection.identifier))
    ask_about_columns(frame.only(*in_subset), selection, others)

    rounded = [name for name in readings if decimals is not None and frame.has_fractions(name)]
    columns = dict(beside)
    for name, score in readings.items():
        cells = frame.cells(name)
        if decimals is not None and name in rounded:
            cells = _rounded(frame, score, decimals)
        columns[name] = nw.when(*in_subset).then(cells) if in_subset else cells  # other rows need only their number

    keys = {f"verdict_{place}": verdict for place, verdict in enumerate(filters.verdicts.values())}
    keys |= {frame.aliases[name]: cells for name, cells in columns.items()}
    tally = _tally(frame, keys, list(columns), count)
    ask_once_counted(frame, selection, others, rows=pc.sum(tally[ROWS]).as_py())

    count_name = unused_name("cases counted", frame.aliases)
    fetched = {name: tally[frame.aliases[name]] for name in columns} | {count_name: _cases(tally)}
    table, tally = _in_order(as_table(fetched), tally)
    matches = {}
    for place, condition in enumerate(filters.verdicts):
        verdict = tally[f"verdict_{place}"].to_numpy()
        matches[condition.key] = (verdict == MEETS, verdict == HAS_NO_VALUE)
    unfetched = tuple(name for name in frame.aliases if name not in columns)
    steps = ["The rows were counted by the engine that holds them, and only the counts were analysed."]
    doubts = []
    if rounded and decimals is not None:
        method, caution = _rounding_in_words(rounded, decimals)
        steps.append(method)
        doubts.append(caution)
    counting = Counting(
        count=count_name,
        rows=tally[ROWS].to_numpy().astype(np.int64),
        unfetched=unfetched,
        has_other_numbers=any(frame.types[name].is_numeric() for name in set(others) - {selection.identifier}),
        matches=matches,
        tallies=filters.tallies,
        selection=selection,
        steps=tuple(steps),
    )
    set_aside = {EMPTY_ROW: np.flatnonzero(tally[_IS_EMPTY]).tolist()} if _IS_EMPTY in tally.column_names else {}
    return replace(table, counting=counting, set_aside=set_aside, doubts=tuple(doubts))


def _tally(frame: EngineFrame, keys: Mapping[str, nw.Expr], columns: Sequence[str], count: str | None) -> pa.Table:
    """The number of rows that have each combination of the keys, and the sum of their `count`. Too many are refused."""
    keys = dict(keys)
    summed = None
    if count:
        if not frame.types[count].is_numeric():
            raise InputError(f"“{count}” is the count, so it must hold numbers. Cast it in the frame.")
        summed = frame.numbers(count)
        # A count that is blank, zero or wrong stays apart, to be left out or refused as in any count table.
        is_usable = (summed > 0) & (summed % 1 == 0)
        keys[_COUNT] = nw.when(is_usable).then(number(1)).otherwise(summed)

    most = min(LIMITS["rows"], LIMITS["cells"] // (len(keys) + 1))
    tally = frame.tally(keys, most, summed)
    if tally is not None and Table(tally.select([frame.aliases[name] for name in columns])).empty_rows.any():
        # Only then is it worth reading every column, to tell the rows that are nobody's.
        keys[_IS_EMPTY] = nw.all_horizontal(*(frame.cells(name).is_null() for name in frame.aliases), ignore_nulls=True)
        tally = frame.tally(keys, most, summed)
    if tally is None:
        raise InputError(
            f"{all_quoted(columns)} have over {most:,} different combinations of values, which is the limit, so none "
            "was fetched. Have the engine round the scores to a few decimals, as with round_scores=3. If a subgroup "
            "or the outcome is a measurement, put it in bands in the frame.",
            "round_scores",
        )
    return tally


def _cases(tally: pa.Table) -> pa.ChunkedArray:
    """The number of cases in each row of a tally."""
    if _COUNT not in tally.column_names:
        return tally[ROWS].cast(pa.int64())
    return pc.if_else(pc.equal(tally[_COUNT], 1), tally["sum"], tally[_COUNT])


def _in_order(table: Table, tally: pa.Table) -> tuple[Table, pa.Table]:
    """A table and its tally, sorted so that the fingerprint does not depend on the order that the engine gave."""
    verdict_names = [name for name in tally.column_names if name.startswith("verdict_") or name == _IS_EMPTY]
    columns = [*(tally[name].cast(pa.int8()) for name in verdict_names), *table.cells.columns]
    keys = pa.table(columns, names=[str(place) for place in range(len(columns))])
    order = pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names])
    in_order = with_name_and_fingerprint(Table(keys.take(order)), "lazy frame")
    cells = pa.table(in_order.cells.columns[len(verdict_names) :], names=table.columns)
    kept = tally.select([ROWS, *verdict_names]).take(order)
    return replace(table, cells=cells, name=in_order.name, fingerprint=in_order.fingerprint), kept


# Rounding


def _check_decimals(decimals: object) -> None:
    if decimals is None:
        return
    if isinstance(decimals, bool) or not isinstance(decimals, Integral) or not 0 <= int(decimals) <= _MOST_DECIMALS:
        raise InputError(f"round_scores is a number of decimals, from 0 to {_MOST_DECIMALS}.")


def _rounded(frame: EngineFrame, score: Score, decimals: int) -> nw.Expr:
    """A score that lies between two numbers with so many decimals, moved to their middle. Any other stays as it is.

    No score crosses or reaches such a number. So as a cutoff, or as either edge of a band, it calls every case as
    before, in either direction. Rounding up, down or to the nearest would each fail for one of those.
    """
    is_single = frame.types[score.column] == nw.Float32
    precision = nw.Float32 if is_single else nw.Float64
    values = frame.numbers(score.column)
    # A column and not a constant, which Polars would divide by as a product with its inexact reciprocal.
    scale = values * 0 + number(10**decimals)
    steps = (values * scale + number(0.5)).floor().cast(nw.Float64)
    nearest = (steps / scale).cast(precision).cast(nw.Float64)
    side = (values > nearest).cast(nw.Int8) - (values < nearest).cast(nw.Int8)
    middle = (2 * steps + side) / (2 * scale)

    most_steps = _MOST_STEPS_IN_SINGLE_PRECISION if is_single else _MOST_STEPS
    is_rounded = values.abs() < number(most_steps / 10**decimals)
    for code in {*COMMONEST_CODES.tolist(), *numeric_missing_codes(frame.headings, score)}:
        if round(code, decimals) != code:  # such as 999.9, which must still be known for a code
            is_rounded &= values != number(stored(code, is_single))
    return nw.when(is_rounded).then(middle).otherwise(values).cast(precision)


def _rounding_in_words(columns: Sequence[str], decimals: int) -> tuple[str, str]:
    """The sentence for the methods, and the caution, on the rounding of these scores."""
    places = counted(decimals, "decimal")
    rounded = f"The values of {all_quoted(columns)} were rounded"
    method = (
        f"{rounded} before counting: any between two neighbouring numbers with {places} were set to their midpoint."
    )
    caution = (
        f"{rounded}. A rule with at most {places} calls each case as the unrounded score does. The figures of any "
        "other rule, the areas and calibration are approximate."
    )
    return method, caution
