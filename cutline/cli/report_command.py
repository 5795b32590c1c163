"""`cutline report`."""

from typing import Any

import click

from cutline.analyses.choose.goal_views import goal_view
from cutline.analyses.data.row_accounts import rows_view
from cutline.document.blocks import Note, Section
from cutline.report import json_results, report_formats
from cutline.report.report_contents import as_reported, asked_parts, meeting_sections, omissions, privacy_notice
from cutline.study import Study

from . import output_files
from .exported_rules import export_rule_option, exported_files, exported_sections
from .options import STUDY_OPTIONS, Options, input_files, intervals_option, json_option, stability_option
from .study_from_options import study_of_path
from .terminal import json_text, sections_text, show


@click.command(params=list(STUDY_OPTIONS))
@click.argument("file")
@intervals_option
@stability_option
@click.option("--ranking", is_flag=True, help="Include the ranking of every usable column.")
@click.option("--title", help="The report's title.")
@click.option("--no-live-data", is_flag=True, help="Tables only, with no case's score: no live view or figures.")
@click.option("--output", required=True, metavar="OUT.html", help="Where to write it; or OUT.docx, or OUT.xlsx.")
@export_rule_option
@json_option
def report(file: str, output: str, no_live_data: bool, **options: Any) -> None:
    """Write a report: an HTML file in which the rule still drags, a Word file or a workbook."""
    output_files.check_paths(
        [output, *options["export_rule"]], inputs=[*input_files(file, options), options["analysis"]]
    )
    form = report_formats.form_of(output)
    has_live_data = not no_live_data
    study = _with_parts_and_title(study_of_path(file, options), options)
    content = report_formats.WRITERS[form](study, has_live_data)

    left_out = omissions(study)
    goal_sections = []
    if options["choose"] and not study.rule.columns:
        goal_sections.append(goal_view(study))
    if options["as_json"]:
        reported = meeting_sections(as_reported(study))
        cautions = [*json_results.cautions(goal_sections), *json_results.cautions(reported), *left_out]
        printed = json_text({"output": output, "cautions": cautions})
    else:
        notes = [Note(f"Written to {output}."), Note(privacy_notice(has_live_data, form))]
        notes += [Note(text, "caution") for text in left_out]
        exported = exported_sections(study, options["export_rule"])
        printed = sections_text([rows_view(study), *goal_sections, Section("Report", "", notes), *exported])
    output_files.write_all({output: [content], **exported_files(study, options["export_rule"])})
    show(printed)


def _with_parts_and_title(study: Study, options: Options) -> Study:
    """The study with the parts that the options ask for added to its report's, and with any new title."""
    requested = [part for part in ("intervals", "stability", "ranking") if options[part]]
    parts = dict.fromkeys([*asked_parts(study), *requested])
    return study.changed(parts=tuple(parts), title=options["title"] or study.analysis.title)
