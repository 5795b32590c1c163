"""`cutline evaluate`."""

from typing import Any

import click

from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.report import called_rows, json_results
from cutline.study import Study, saved

from . import output_files
from .exported_rules import export_rule_option, exported_files, exported_sections
from .options import (
    STUDY_OPTIONS,
    Options,
    has_several_scores,
    input_files,
    intervals_option,
    json_option,
    stability_option,
)
from .study_from_options import study_of_path
from .terminal import json_text, sections_text, show


@click.command(params=list(STUDY_OPTIONS))
@click.argument("file")
@intervals_option
@stability_option
@click.option("--sweep", is_flag=True, help="Kuhn's experiment: widen a band around the rule's middle.")
@click.option("--further", is_flag=True, help="The cost curve and the concentrated ROC.")
@click.option("--calls", metavar="OUT.csv", help="Write every row with its call.")
@click.option("--save", metavar="OUT.json", help="Save the analysis.")
@export_rule_option
@json_option
def evaluate(file: str, calls: str | None, save: str | None, **options: Any) -> None:
    """Print the numbers for one score and rule."""
    if has_several_scores(options):
        raise m.InputError("evaluate takes one --score. For several, use cutline compare.")
    output_files.check_paths([calls, save, *options["export_rule"]], inputs=input_files(file, options))
    output_files.check_paths([calls, *options["export_rule"]], inputs=[options["analysis"]])  # only --save may replace
    study = study_of_path(file, options)
    if save:
        output_files.check_no_pin_is_lost(save, study.analysis)
    printed = _results_text(study, options)

    files = exported_files(study, options["export_rule"])
    if calls:
        files[calls] = called_rows.calls_csv_parts(study)
    if save:
        files[save] = [saved.dump(study.reviewed().analysis)]
    output_files.write_all(files)
    show(printed)


def _results_text(study: Study, options: Options) -> str:
    requested = [part for part in ("stability", "sweep", "further") if options[part]]
    parts = (*json_results.EVALUATED_PARTS, *requested)
    if options["as_json"]:
        return json_text(json_results.evaluate(study, options["intervals"], parts))
    return sections_text(
        [*catalogue.sections(study, "evaluate", parts), *exported_sections(study, options["export_rule"])]
    )
