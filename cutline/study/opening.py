"""Ways to begin a study: from named columns, from guessed ones, or from a saved analysis."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from cutline import metrics as m
from cutline.cases.filters import WrittenFilters, as_texts, likely_filter_columns, parse_filters, parse_held_out_filter
from cutline.cases.patients import IdPart, PerPatient
from cutline.cases.selection import Selection
from cutline.cells.categories import read_categories
from cutline.cells.column_guesses import identifier_column, suggest_columns
from cutline.cells.dates import DateOrder
from cutline.cells.numerals import DecimalMark
from cutline.cells.ordered_factors import with_file_orders
from cutline.cells.outcome_cells import Outcome
from cutline.cells.score_cells import Score, codes_with_a_column
from cutline.files.file_formats import DataFile, read_table
from cutline.files.program_columns import read_frame
from cutline.tables.cell_text import MISSING, as_text, cell_key, looks_numeric
from cutline.tables.table import Table, TableLayout
from cutline.words import quoted

from .analysis import Analysis, Source
from .deriving import free_name
from .renaming import columns_used
from .scores.derived_columns import extended
from .study import Study

if TYPE_CHECKING:
    import pandas as pd


def read(
    data: "str | Path | DataFile | Table | pd.DataFrame", layout: TableLayout | None = None, wanted: Sequence[str] = ()
) -> Table:
    """A table from a file or a data frame. Columns that are `wanted` help to find it."""
    if isinstance(data, Table):
        return data
    if isinstance(data, str | Path | DataFile):
        return read_table(data if isinstance(data, DataFile) else DataFile.open(data), layout or TableLayout(), wanted)
    return read_frame(data)


def load(
    data: "str | Path | DataFile | Table | pd.DataFrame",
    outcome: str,
    score: str | Sequence[str] = (),
    *,
    event: object = (),
    non_event: object = (),
    leave_out: object = (),
    lower_is_event: bool | Sequence[str] = False,
    probability: bool = False,
    order: Sequence[str] = (),
    missing: object = (),
    decimal: DecimalMark | None = None,
    real: object = (),
    lowest: object = (),
    highest: object = (),
    percentages: bool = False,
    count: str | None = None,
    not_count: object = (),
    real_counts: bool = False,
    hidden_rows: Literal["use", "leave-out"] | None = None,
    imputation: int | str | None = None,
    date_order: DateOrder | None = None,
    no_value: object = (),
    real_value: object = (),
    identifier: str | None = None,
    id_part: IdPart | None = None,
    per_patient: PerPatient | None = None,
    weight: str | None = None,
    time: str | None = None,
    start: str | None = None,
    end: str | None = None,
    horizon: float | None = None,
    competing: object = (),
    no_follow_up: bool = False,
    loss: m.Loss | None = None,
    unverified: Any = None,
    verified_by: str | None = None,
    at_baseline: bool = False,
    one_test: bool = False,
    where: WrittenFilters = None,
    validate_where: WrittenFilters = None,
    validate_random: float | None = None,
    split_seed: int = 1,
    formula: Mapping[str, str] | Sequence[str] = (),
    also: Sequence[str] = (),
    combine: bool = False,
    best: int | None = None,
    log: Sequence[str] = (),
    event_name: str | None = None,
    non_event_name: str | None = None,
    score_name: str | Sequence[str] = (),
    unit: str | Sequence[str] = (),
    sheet: str | None = None,
    header_row: int | None = None,
    **settings: Any,
) -> Study:
    """Read a file or a data frame. The keywords are the command line's options; `settings` are fields of `Analysis`.

    Where a value is asked for, several may be given as a list. With several scores, the first is the current one.
    The patient's `identifier` is guessed from the columns' names, unless it is given or is "".
    A `formula`, given as "name=text" or by name, can be one of the scores. With `combine`, they become a single one.
    With `best` too, only so many of them are taken; with no score, they are taken from every usable column.
    Columns named in `also`, such as a second test, are read by the same keywords but are not compared.
    """
    layout = TableLayout(sheet, header_row)
    formulas = named_formulas(formula)
    splitting = settings.get("group"), settings.get("fold")
    others = filter(None, (count, identifier, weight, time, start, end, verified_by, *splitting))
    wanted = (
        outcome,
        *as_texts(score),
        *as_texts(also),
        *others,
        *likely_filter_columns(where),
        *likely_filter_columns(validate_where),
    )
    table = read(data, layout, [name for name in dict.fromkeys(wanted) if name not in formulas])
    if log and not combine:
        raise m.InputError("Only a combination takes logarithms of its markers.", "combine")
    if best is not None and not combine:
        raise m.InputError("Only a combination takes the best few of its markers.", "combine")
    if not as_texts(score) and best is None:
        raise m.InputError("Name a score, or say how many of the best markers to combine.", "score", "best")
    if validate_where and validate_random is not None:
        raise m.InputError("Name the validation rows or draw them at random, but not both.")
    own, table = table, extended(table, tuple(formulas))
    columns = [table.find(name) for name in as_texts(score)]
    # With no marker named, the combination itself says how every column's cells are read.
    own_names = columns or [free_name(table)]
    read_alike = list(dict.fromkeys([*own_names, *map(table.find, as_texts(also))]))
    named_lower = columns if lower_is_event is True else [table.find(name) for name in as_texts(lower_is_event or ())]
    if strays := set(named_lower) - set(read_alike):
        raise m.InputError(f"“{strays.pop()}” is said to run downward, but it is not one of the scores.")
    order = [word.strip() for word in order.split(",")] if isinstance(order, str) else as_texts(order)
    scores = tuple(
        Score(
            column,
            column in named_lower,
            probability and column in columns,
            _order(table, column, order, len(read_alike)),
            as_texts(missing),
            decimal,
            as_texts(real),
            as_texts(lowest),
            as_texts(highest),
            percentages,
        )
        for column in read_alike
    )
    if order and not any(each.order for each in scores):
        raise m.InputError(f"None of the scores has the values {quoted(order, 30)} that the order names.")
    scores = with_file_orders(own, scores)
    if verified_by and unverified != "correct":
        raise m.InputError("The column that decided who was verified is only for the correction.", "unverified")
    selection = Selection(
        Outcome(table.find(outcome), as_texts(event), as_texts(non_event), as_texts(leave_out)),
        count=table.find(count) if count else None,
        identifier=identifier_column(table) if identifier is None else table.find(identifier) if identifier else None,
        where=parse_filters(table, where),
        held_out=parse_held_out_filter(table, validate_where),
        not_count=as_texts(not_count),
        real_counts=real_counts,
        hidden_rows=hidden_rows,
        imputation=None if imputation is None else str(imputation),
        date_order=date_order,
        no_value=as_texts(no_value) + codes_with_a_column(own, as_texts(missing)),
        real_value=as_texts(real_value),
        weight=weight and table.find(weight),
        per_patient=per_patient,
        time=time and table.find(time),
        start=start and table.find(start),
        end=end and table.find(end),
        horizon=None if horizon is None else float(horizon),
        competing=as_texts(competing),
        no_follow_up=no_follow_up,
        loss=loss,
        unverified=unverified,
        verified_by=verified_by and own.find(verified_by),
        id_part="whole" if identifier == "" else id_part,
        one_test=one_test,
        at_baseline=at_baseline,
    )
    check_follow_up(table, selection)
    settings |= {name: table.find(settings[name]) for name in ("group", "fold") if settings.get(name)}
    compared = tuple(columns) if len(columns) > 1 else ()
    study = Study(own, Analysis(Source.of(table, layout), selection, scores, compared, **settings))
    for name, text in formulas.items():
        study = study.with_formula(name, text)
    study = study.changed(scores=scores + tuple(each for each in study.analysis.scores if each not in scores))
    if validate_random is not None:
        study = study.with_random_split(validate_random, split_seed)
    if combine:
        study = study.changed(compared=()).with_combination(columns, as_texts(log), best=best)
    study = named(study, event_name, non_event_name, score_name, unit)
    study.cases_of(study.score.column)
    return study


def named(
    study: Study, event: str | None, non_event: str | None, scores: str | Sequence[str], units: str | Sequence[str]
) -> Study:
    """There is a name and a unit for the current score, or for each of those that are compared."""
    for what, given in (("score", scores), ("unit", units)):
        words = [given] if isinstance(given, str) else given
        columns = study.analysis.compared if len(words) > 1 else (study.score.column,)
        if words and len(words) != len(columns):
            raise m.InputError("Give one name, or one unit, for each score and in the same order.")
        for column, word in zip(columns, words, strict=False):
            study = study.with_names(column=column, **{what: word})
    return study.with_names(event=event, non_event=non_event)


def named_formulas(given: Mapping[str, str] | Sequence[str]) -> dict[str, str]:
    if isinstance(given, Mapping):
        return {name.strip(): text for name, text in given.items()}
    parts = [text.partition("=") for text in as_texts(given)]
    formulas = {name.strip(): text for name, _, text in parts if text and not name.endswith(("<", ">"))}
    if len(formulas) < len(parts):
        raise m.InputError("Write each formula after a name of its own, as in ratio=free_psa/total_psa.")
    return formulas


def check_follow_up(table: Table, selection: Selection) -> None:
    """Refuse typed settings that would have no effect. A page may hold such, left over from an earlier choice."""
    if (selection.horizon or selection.competing or selection.loss) and not selection.is_followed:
        raise m.InputError("A horizon, a competing event or a kind of loss needs the follow-up time.", "time")
    if selection.time and (selection.start or selection.end):
        raise m.InputError("Give the follow-up as a time, or as a start and an end, but not as both.")
    if selection.competing:
        outcome = selection.outcome
        values = read_categories(table, outcome.column, outcome.named + selection.competing, as_written=False)
        others = {values.places.get(cell_key(value)) for value in outcome.event + outcome.leave_out}
        if twice := [value for value in selection.competing if values.place(value) in others]:
            raise m.InputError(f"The outcome {quoted(twice)} is given two meanings.")


def _order(table: Table, column: str, order: Sequence[str], scores: int) -> tuple[str, ...]:
    """Among several scores, an order of words is for those that have the words, or no other values."""
    if column not in table.columns:
        return ()
    if not order or scores == 1:
        return tuple(order)
    cells = {cell_key(cell or "") for cell in as_text(table.column(column).slice(0, 5000)).to_pylist()}
    labels, values = table.labels.get(column, {}), cells - MISSING
    cells |= {cell_key(labels[cell]) for cell in cells if cell in labels}
    has_words = any(cell_key(word) in cells - MISSING and not looks_numeric(word) for word in order)
    return tuple(order) if has_words or values <= set(map(cell_key, order)) else ()


def guessed(table: Table, layout: TableLayout) -> Study:
    """A study of the likeliest columns. It may still hold a question for the user."""
    guess = suggest_columns(table)
    score = next((column for column in guess.scores if column != guess.outcome), None)
    if score is None:
        raise m.InputError(
            "The table has no numeric column to use as a score. Add one with a probability, a risk score or a "
            "marker's value, beside the outcome."
        )
    selection = Selection(
        Outcome(guess.outcome), identifier=identifier_column(table), other_outcomes=guess.other_outcomes
    )
    return Study(table, Analysis(Source.of(table, layout), selection, with_file_orders(table, [Score(score)])))


def reopened(file: DataFile, analysis: Analysis) -> Study:
    """A saved analysis on a file. If that is another file, the record keeps which one its rules were set on."""
    source = analysis.source
    if file.fingerprint() == source.fingerprint:
        return Study(read_table(file, source.layout, columns_used(analysis)), analysis)
    try:
        table = read_table(file, TableLayout(source.layout.sheet), columns_used(analysis))
    except m.InputError:  # another workbook need not have the same sheet
        table = read_table(
            file,
            TableLayout(),
            (analysis.selection.outcome.column, *analysis.columns_behind(analysis.scores[0].column)),
        )
    return Study(table, analysis).moved_to(Source.of(table))
