"""Some of a file's rows, for the screen: its first few, or those in one cell of the matrix."""

from collections.abc import Sequence

import numpy as np

from cutline import metrics as m
from cutline.cases.cases import Cases
from cutline.cases.visits import AFTER_THE_END
from cutline.document.blocks import Grid, Note, Row, Section
from cutline.study import Study
from cutline.tables.cell_text import as_text
from cutline.tables.table import Table
from cutline.words import counted, exact, tenths, whole

MOST_LISTED = 200
_MOST_LISTED_COLUMNS = 15
_PREVIEW_ROWS = 8
_PREVIEW_COLUMNS = 30
_LONGEST_CELL = 80
_ERRORS = ("fp", "fn")
# A listing of these cells starts from the lowest risk, which is where the negative call is most confident.
_LOWEST_RISK_FIRST = ("tn", "fn", "equivocal_events")


def rows_in_no_cell(cases: Cases, rule: m.Rule) -> dict[str, m.Flags]:
    """By reason, the table's rows that are cases but are in no cell, since other cases stand for them."""
    return {
        "no second result": cases.without_second_result(rule),
        "lost before the horizon": cases.used & cases.sample.lost,
        "no outcome": cases.used & cases.sample.unverified,
    }


def is_weighted(cases: Cases, rule: m.Rule) -> bool:
    """Whether the rule's matrix counts some cases for more or less than one."""
    return cases.counts.is_weighted or bool(cases.sample_under(rule).second_results)


def places_in_cell(study: Study, cell: str) -> m.Ints:
    """The places in the table of the rows in one cell of the matrix, the most confident calls first."""
    cases = study.cases
    call = next(zone.call for zone in m.CALL_ZONES if cell in zone.cells)
    is_in_cell = cases.used & (study.rule.three_way(cases.calls(study.rule)) == call)
    is_in_cell &= cases.outcomes.event == (cell in m.EVENTS)
    for rows in rows_in_no_cell(cases, study.rule).values():
        is_in_cell &= ~rows
    places = np.flatnonzero(is_in_cell)
    risks = study.counts.sign * cases.scores.values[places]
    order = np.argsort(risks if cell in _LOWEST_RISK_FIRST else -risks, kind="stable")
    return places[order]


def excerpt(title: str, table: Table, columns: Sequence[str], places: Sequence[int]) -> Grid:
    """The rows at these places as text, each after its number in the file."""
    column_texts = [as_text(column).to_pylist() for column in table.excerpt(columns, places)]
    origins = table.origins()
    rows = []
    for line, place in enumerate(places):
        cells = [(texts[line] or "")[:_LONGEST_CELL] for texts in column_texts]
        rows.append(Row([origins.label_at(place), *cells]))
    return Grid(title, [origins.noun.capitalize(), *columns], rows, text_columns=len(columns) + 1)


def preview(table: Table) -> Section:
    """The first rows of a table, as they were read."""
    places = range(min(_PREVIEW_ROWS, table.rows))
    return Section("Preview", "", [excerpt("The first rows, as read", table, table.columns[:_PREVIEW_COLUMNS], places)])


def follow_up_excerpt(title: str, study: Study, most: int) -> Grid:
    """The first few rows that would be cases, each with the outcome and the time that the study reads for it."""
    roster = study.roster(study.table, study.analysis.selection, study.score.decimal)
    assert roster.times is not None
    ledger = roster.in_scope.copy()
    if roster.visits:
        ledger.drop(AFTER_THE_END, roster.visits.is_too_late)
        roster.visits.drop_unused(ledger)
    places = np.flatnonzero(ledger.kept)[:most].tolist()
    grid = excerpt(title, study.table, [study.score.column], places)
    rows = []
    for row, place in zip(grid.rows, places, strict=True):
        time = "" if np.isnan(roster.times[place]) else exact(m.without_noise(roster.times[place], 1e4))
        rows.append(Row([*row.cells, roster.outcomes.names[roster.outcomes.codes[place]], time]))
    return Grid(title, [*grid.header, "Outcome", "Followed for"], rows, text_columns=len(grid.header) + 2)


def _listed_columns(study: Study) -> list[str]:
    """The columns that the call rests on, the outcome and the identifier, and then as many others as fit."""
    cases = study.cases
    stay = [cases.table.shape.patients_in] if cases.table.timed and cases.table.shape.patients_in else []
    columns = [*stay, cases.score.column]
    for name in study.rule.columns:
        column = study.cases.table.if_present(study.column_here(name))
        if column and column in cases.table.columns:
            columns.append(column)
    columns.append(cases.outcomes.assigned.column)
    if cases.selection.identifier:
        columns.append(cases.table.find(cases.selection.identifier))
    return list(dict.fromkeys([*columns, *cases.table.columns]))[:_MOST_LISTED_COLUMNS]


def _order_in_words(study: Study, cell: str) -> str:
    if cell in _ERRORS:
        return study.vocabulary.phrases.most_wrong_first
    if cell in _LOWEST_RISK_FIRST:
        return "least like the event first"
    return "most like the event first"


def _with_alerts(listing: Grid, alerts: m.Alerts, rule: m.Rule, places: m.Ints) -> Grid:
    """A listing of the stays at these places, with their alerts and their warning after their scores."""
    each = alerts.under(rule).each
    rows = []
    for row, stay in zip(listing.rows, alerts.stays.searchsorted(places), strict=True):
        lead = "" if np.isnan(each.leads[stay]) else tenths(each.leads[stay])
        rows.append(Row([*row.cells[:3], whole(each.total[stay]), lead, *row.cells[3:]]))
    header = [*listing.header[:3], "Alerts", "Hours ahead", *listing.header[3:]]
    return Grid(listing.title, header, rows, text_columns=len(header))


def in_cell(study: Study, cell: str) -> Section:
    """A listing of the first rows in one cell of the matrix. Among errors, the most confidently wrong come first."""
    table = study.cases.table
    places = places_in_cell(study, cell)
    columns = _listed_columns(study)
    sentences = [f"{counted(len(places), study.cases.row_noun)}, {_order_in_words(study, cell)}."]
    if len(places) > MOST_LISTED:
        sentences.append(f"The first {MOST_LISTED} are listed; the download has them all.")
    if len(columns) < len(table.columns):
        sentences.append("The download has every column.")
    if is_weighted(study.cases, study.rule):
        sentences.append(f"Weighted, they count as {whole(study.matrix.total((cell,)))}.")
    if study.alerts:
        sentences.append(f"“{study.score.column}” is the score by which each stay enters the matrix.")
    listing = excerpt(study.vocabulary.cell_names[cell], table, columns, places[:MOST_LISTED].tolist())
    if study.alerts:
        listing = _with_alerts(listing, study.alerts, study.rule, places[:MOST_LISTED])
    return Section(study.vocabulary.cell_names[cell], "", [Note(" ".join(sentences)), listing], side=study.whose_cases)
