"""`cutline figures`."""

from pathlib import Path
from typing import Any

import click

from cutline.analyses.choose.goal_views import goal_view
from cutline.analyses.data.row_accounts import rows_view
from cutline.document.blocks import Note, Section
from cutline.report import figure_files
from cutline.report.report_contents import omissions

from . import output_files
from .options import STUDY_OPTIONS, input_files
from .study_from_options import study_of_path
from .terminal import sections_text, show


@click.command(params=list(STUDY_OPTIONS))
@click.argument("file")
@click.option("--svg", is_flag=True, help="SVG, in place of PNG at 300 dpi.")
@click.option("--output", required=True, metavar="FOLDER", help="Where to write them.")
def figures(file: str, svg: bool, output: str, **options: Any) -> None:
    """Write each of a report's figures as a file, at its print size."""
    study = study_of_path(file, options)
    pictures = figure_files.figures(study, "svg" if svg else "png")
    files = {str(Path(output, name)): [content] for name, content in pictures.items()}
    Path(output).mkdir(exist_ok=True)
    output_files.check_paths(files, inputs=[*input_files(file, options), options["analysis"]])
    output_files.write_all(files)

    sections = [rows_view(study)]
    if options["choose"]:
        sections.append(goal_view(study))
    notes = [Note(f"Written to {path}.") for path in files]
    notes += [Note(text, "caution") for text in omissions(study)]
    show(sections_text([*sections, Section("Figures", "", notes)]))
