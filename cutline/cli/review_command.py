"""`cutline review`."""

from dataclasses import replace
from typing import Any

import click

from cutline import metrics as m
from cutline.analyses.check.review import review_view
from cutline.analyses.data.row_accounts import rows_view
from cutline.document.blocks import Note, Section
from cutline.report import json_results, report_formats
from cutline.study import Study, saved

from . import output_files
from .options import STUDY_OPTIONS, Options, input_files, json_option
from .study_from_options import study_of_path
from .terminal import json_text, sections_text, show

_FIRST_REVIEW = "The analysis has no totals of an earlier period to compare with. It now has this period's."


@click.command(params=list(STUDY_OPTIONS))
@click.argument("file")
@click.option("--name", default="", help="What to call this period.  [default: its dates, or else its file]")
@click.option("--output", metavar="OUT.html", help="Also write the report; or OUT.docx, or OUT.xlsx.")
@click.option("--save", metavar="OUT.json", help="Where to keep this period's totals.  [default: in the analysis]")
@json_option
def review(file: str, name: str, output: str | None, save: str | None, **options: Any) -> None:
    """Hold a new period's data against the earlier ones of a saved analysis, and add its totals to that."""
    if not options["analysis"]:
        raise m.InputError("A review goes on from a saved analysis. Give --analysis FILE.")
    save = save or options["analysis"]
    output_files.check_paths([output, save], inputs=input_files(file, options))
    output_files.check_paths([output], inputs=[options["analysis"]])
    study = study_of_path(file, options | {"is_new_period": True}).reviewed(name)
    output_files.check_no_pin_is_lost(save, study.analysis)
    printed = _results_text(study.at_decision(), options)  # the rule whose totals are kept

    files = {save: [saved.dump(study.analysis)]}
    if output:
        files[output] = [report_formats.WRITERS[report_formats.form_of(output)](study, True)]
    output_files.write_all(files)
    show(printed)


def _results_text(study: Study, options: Options) -> str:
    if options["as_json"]:
        return json_text({"review": None} | json_results.evaluate(study))
    if review_view.needs(study):
        return sections_text([Section(review_view.title, "", [Note(_FIRST_REVIEW)]), rows_view(study)])
    return sections_text([replace(review_view(study), question=""), rows_view(study)])
