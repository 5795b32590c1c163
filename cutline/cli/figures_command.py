"""`cutline figures`."""

from pathlib import Path
from typing import Any

import click

from cutline.analyses.choose.goal_views import goal_view
from cutline.analyses.data.row_accounts import rows_view
from cutline.document.blocks import Note, Section
from cutline.files.file_formats import DataFile
from cutline.report import figure_files as drawing
from cutline.report import html_report
from cutline.report.section_text import as_text

from . import output_files
from .options import study_options
from .study_from_options import open_study


@click.command()
@click.argument("file")
@study_options
@click.option("--svg", is_flag=True, help="SVG, in place of PNG at 300 dpi.")
@click.option("--output", required=True, metavar="FOLDER", help="Where to write them.")
def figures(file: str, svg: bool, output: str, **options: Any) -> None:
    """Write each of a report's figures as a file, at its print size."""
    study = open_study(DataFile.open(file, options["catalog"]), options)
    files = {str(Path(output, name)): data for name, data in drawing.figures(study, "svg" if svg else "png").items()}
    Path(output).mkdir(exist_ok=True)
    output_files.check(files, [file, options["validate"], options["catalog"], options["analysis"]])
    output_files.write({path: [data] for path, data in files.items()})
    notes = [
        *(Note(f"Written to {path}.") for path in files),
        *(Note(text, "caution") for text in html_report.omissions(study)),
    ]
    goal = [goal_view(study)] if options["choose"] else []
    output_files.show("\n\n".join(map(as_text, [rows_view(study), *goal, Section("Figures", "", notes)])))
