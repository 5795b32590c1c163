"""`cutline screen`."""

from typing import Any

import click

from cutline import metrics as m
from cutline.analyses.markers.ranking_views import ranking_view
from cutline.files.file_formats import DataFile
from cutline.report import json_results
from cutline.study.load_keywords import SETTINGS
from cutline.study.screening import study_for_ranking

from .options import CATALOG, OUTCOME, SETTING_OPTIONS, json_option, typed_settings
from .terminal import json_text, sections_text, show
from .validation_options import check_split_seed

_SETTING_OPTIONS = [option for name, option in SETTING_OPTIONS.items() if SETTINGS[name].for_screen]


@click.command(params=[OUTCOME, *_SETTING_OPTIONS, CATALOG])
@click.argument("file")
@json_option
def screen(file: str, outcome: str | None, catalog: str | None, as_json: bool, **options: Any) -> None:
    """Rank every usable column against the outcome."""
    if not outcome:
        raise m.InputError("Name the outcome with --outcome COL.")
    check_split_seed(options)
    study = study_for_ranking(DataFile.open(file, catalog), outcome, **typed_settings(options))
    if as_json:
        show(json_text(json_results.screen(study)))
    else:
        show(sections_text([ranking_view(study)]))
