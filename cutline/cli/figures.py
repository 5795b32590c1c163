"""`cutline figures`."""

from pathlib import Path
from typing import Any

import click

from cutline.export import figures as drawing
from cutline.export import report
from cutline.export.text import as_text
from cutline.reading.files import File
from cutline.sections.accounting import accounting
from cutline.sections.blocks import Note, Section
from cutline.sections.choice import choice

from . import outputs
from .describing import open_study
from .options import study_options


@click.command()
@click.argument("file")
@study_options
@click.option("--svg", is_flag=True, help="SVG, in place of PNG at 300 dpi.")
@click.option("--output", required=True, metavar="FOLDER", help="Where to write them.")
def figures(file: str, svg: bool, output: str, **options: Any) -> None:
    """Write each of a report's figures as a file, at its print size."""
    study = open_study(File.open(file, options["catalog"]), options)
    files = {str(Path(output, name)): data for name, data in drawing.figures(study, "svg" if svg else "png").items()}
    Path(output).mkdir(exist_ok=True)
    outputs.check(files, [file, options["validate"], options["catalog"], options["analysis"]])
    outputs.write({path: [data] for path, data in files.items()})
    notes = [
        *(Note(f"Written to {path}.") for path in files),
        *(Note(text, "caution") for text in report.omissions(study)),
    ]
    goal = [choice(study)] if options["choose"] else []
    outputs.show("\n\n".join(map(as_text, [accounting(study), *goal, Section("Figures", "", notes)])))
