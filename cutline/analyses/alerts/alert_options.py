"""Several rules' alerts side by side: the options for a goal, and the pins."""

from collections.abc import Sequence
from dataclasses import dataclass

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Grid, Row
from cutline.document.measure_columns import MeasureColumn
from cutline.document.table_cells import Cell, count
from cutline.study import Study
from cutline.study.score_rule import Candidate

from . import alert_cells
from .alert_numbers import AlertFigures


@dataclass(frozen=True)
class AlertOption:
    """A rule under a name, with its alerts. A click on its row takes up its `candidate`.

    With a `matrix` that finds more events than are caught, the table gives its sensitivity too, which a goal may name.
    """

    name: str
    rule_text: str
    figures: AlertFigures
    candidate: Candidate
    is_marked: bool = False
    matrix: m.Matrix | None = None


def options_grid(study: Study, title: str, options: Sequence[AlertOption]) -> Grid:
    """A row for each option, with its alerts a day, its catches, its warning and its share of true alerts."""
    snooze_hides_some = any(option.matrix and option.matrix.tp > option.figures.caught for option in options)
    sensitivity = [MeasureColumn(study.vocabulary, "sensitivity")] if snooze_hides_some else []
    rows = []
    for option in options:
        cells: list[Cell] = [option.name, option.rule_text, count(option.figures.total)]
        cells += alert_cells.chief_cells(option.figures)
        cells += [column.cell(option.matrix) for column in sensitivity if option.matrix]
        rows.append(Row(cells, option.candidate, marked=option.is_marked))
    header = ["Option", "Rule", "Alerts", *alert_cells.chief_headings(study.counts)]
    header += [column.heading for column in sensitivity]
    return Grid(title + study.cases.weighted_suffix, header, rows, text_columns=2)


def best_option_sentence(options: Sequence[AlertOption]) -> str:
    """The marked option, which is the decision; or else the one that catches most, and the quietest."""
    decision = next((option for option in options if option.is_marked), None)
    if decision:
        return f"The decision is “{decision.name}”, which catches {_effect(decision.figures)}."
    most_caught = min(options, key=lambda option: (-(option.figures.share_caught.value or 0), _rate(option)))
    quietest = min(options, key=lambda option: (_rate(option), option is not most_caught))
    if len(options) == 1:
        return f"“{quietest.name}” is the only option so far. It catches {_effect(quietest.figures)}."
    if quietest is most_caught:
        return f"No option beats “{quietest.name}” in these stays: it catches {_effect(quietest.figures)}."
    return (
        f"No option is best on both counts: “{most_caught.name}” catches the most ({_effect(most_caught.figures)}), "
        f"and “{quietest.name}” is the quietest ({_effect(quietest.figures)})."
    )


def _rate(option: AlertOption) -> float:
    return option.figures.per_day.value or 0


def _effect(figures: AlertFigures) -> str:
    a_day = words.maybe(figures.per_day.value, words.tenths)
    return f"{words.whole(figures.caught)} of {words.whole(figures.events)} events, for {a_day} alerts a day"
