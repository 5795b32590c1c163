"""`cutline screen`."""

import json
from typing import Any

import click

from cutline import metrics as m
from cutline.analyses.markers.ranking_views import ranking_view
from cutline.files.file_formats import DataFile
from cutline.report import json_results
from cutline.report.section_text import as_text
from cutline.study.screening import unscored

from . import output_files
from .options import study_options

# The shared options that say which rows are cases and how cells are read. The rest are about one score or its rule.
_READING = frozenset(
    """event non_event leave_out missing decimal real lowest highest count not_count real_counts hidden_rows imputation
    identifier per_patient weight time start end horizon competing no_follow_up where date_order no_value real_value
    loss unverified verified_by id_part one_test at_baseline
    sheet header_row validate_where validate_random split_seed""".split()  # noqa: SIM905
)


@click.command()
@click.argument("file")
@study_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
def screen(file: str, outcome: str | None, catalog: str | None, as_json: bool, **options: Any) -> None:
    """Rank every usable column against the outcome."""
    if not outcome:
        raise m.InputError("Name the outcome with --outcome COL.")
    if options["split_seed"] is not None and options["validate_random"] is None:
        raise m.InputError("--split-seed is for a random split. Give --validate-random SHARE too.")
    given = {name: value for name, value in options.items() if value is not None}
    study = unscored(DataFile.open(file, catalog), outcome, **given)
    output_files.show(
        json.dumps(json_results.screen(study), indent=2, allow_nan=False) if as_json else as_text(ranking_view(study))
    )


screen.params = [each for each in screen.params if each.name in _READING | {"file", "outcome", "catalog", "as_json"}]
