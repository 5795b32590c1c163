"""`cutline screen`."""

from dataclasses import replace
from typing import Any

import click

from cutline import metrics as m
from cutline.analyses.markers.marker_cutoffs import with_marker_goal
from cutline.analyses.markers.ranking_views import ranking_view
from cutline.document.blocks import Block, Grid, Row, Section
from cutline.document.table_cells import Number
from cutline.report import json_results
from cutline.study.load_keywords import SETTINGS
from cutline.study.screening import study_for_ranking

from .options import CATALOG, OUTCOME, SETTING_OPTIONS, json_option, open_data_file, typed_settings
from .terminal import json_text, sections_text, show
from .validation_options import check_split_seed

_SETTING_OPTIONS = [option for name, option in SETTING_OPTIONS.items() if SETTINGS[name].for_screen]
_CHOOSE_HELP = "The goal for every marker's cutoff, such as sensitivity=0.9. By default it is youden."


@click.command(params=[OUTCOME, *_SETTING_OPTIONS, CATALOG])
@click.argument("file")
@click.option("--choose", metavar="GOAL", default=m.BEST_BALANCE, help=_CHOOSE_HELP)
@json_option
def screen(file: str, outcome: str | None, choose: str, as_json: bool, **options: Any) -> None:
    """Rank every usable column against the outcome, and give each its cutoff."""
    if not outcome and not options["events_in"]:
        raise m.InputError("Name the outcome with --outcome COL.")
    check_split_seed(options)
    study = study_for_ranking(open_data_file(file, options), outcome or "", **typed_settings(options))
    study = with_marker_goal(study, choose)
    if as_json:
        show(json_text(json_results.screen(study)))
    else:
        show(sections_text([_narrowed(ranking_view(study))]))


def _narrowed(section: Section) -> Section:
    """The section with each table's intervals in a table of their own, since a terminal has no room for both."""
    blocks: list[Block] = []
    for block in section.blocks:
        if isinstance(block, Grid) and _interval_columns(block):
            blocks += [_without_intervals(block), _only_intervals(block)]
        else:
            blocks.append(block)
    return replace(section, blocks=blocks)


def _interval_columns(grid: Grid) -> list[int]:
    return [place for place, cell in enumerate(grid.rows[0].cells) if isinstance(cell, Number) and cell.aside]


def _without_intervals(grid: Grid) -> Grid:
    rows = [Row([cell.text if isinstance(cell, Number) else cell for cell in row.cells]) for row in grid.rows]
    return replace(grid, rows=rows)


def _only_intervals(grid: Grid) -> Grid:
    columns = _interval_columns(grid)
    rows = []
    for row in grid.rows:
        intervals = [cell.aside for cell in row.cells if isinstance(cell, Number) and cell.aside]
        rows.append(Row([row.cells[0], *intervals]))
    return Grid("95% intervals", [grid.header[0], *(grid.header[place] for place in columns)], rows)
