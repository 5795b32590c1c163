"""`cutline compare`."""

from typing import Any

import click

from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.analyses.compare import comparison_views
from cutline.report import json_results
from cutline.study import Study

from .options import STUDY_OPTIONS, Options, flags_used, intervals_option, json_option
from .rule_options import has_typed_edges
from .study_from_options import study_of_path
from .terminal import json_text, sections_text, show

_FOR_ONE_SCORE = ("validate", "validate_where", "group", "fold", "prevalence", "then")


@click.command(params=list(STUDY_OPTIONS))
@click.argument("file")
@intervals_option
@click.option("--same-sensitivity", type=float, metavar="T", help="Count false alarms at this one.  [default: 0.8]")
@click.option("--max-fpr", type=float, metavar="F", help="Where the partial AUC ends.  [default: 0.2]")
@json_option
def compare(file: str, same_sensitivity: float | None, max_fpr: float | None, **options: Any) -> None:
    """Compare two to six scores on the same cases."""
    misplaced = flags_used(options, _FOR_ONE_SCORE)
    if misplaced:
        raise m.InputError(f"{misplaced[0]} is for one score. Use it with cutline evaluate.")
    study = _compared_study(file, options)
    if same_sensitivity is not None:
        study = study.changed(same_sensitivity=same_sensitivity)
    if max_fpr is not None:
        study = study.changed(max_fpr=max_fpr)

    if options["as_json"]:
        show(json_text(json_results.compare(study, options["intervals"])))
    else:
        comparison_views.areas_view.of(study)  # scores that cannot be compared are bad input
        show(sections_text(catalogue.sections(study, "compare", catalogue.PARTS)))


def _compared_study(file: str, options: Options) -> Study:
    """The study of the options. A goal is met in the cases that have every score, and not in each score's own."""
    goal = options["choose"]
    if not goal or has_typed_edges(options):  # a goal beside edges is refused there
        return study_of_path(file, options)
    return study_of_path(file, options | {"choose": None}).with_paired_goal(goal)
