"""A report as a Word file, from which a manuscript can take its paragraphs, tables and figures."""

from cutline.metrics import in_steps
from cutline.report import html_report
from cutline.study import Study


def word(study: Study, live: bool = True) -> bytes:
    """With `live` it has the figures, from which a small study's scores can be read."""
    from .manuscript import Manuscript

    front, study = html_report.front(study, live, "docx"), html_report.as_reported(study)
    manuscript = Manuscript(front)
    chapters = html_report.on_paper(study, figures=live)
    levelled = [(section, 2 if place else 1) for chapter in chapters for place, section in enumerate(chapter)]
    for section, level in in_steps(levelled, "Writing the Word file"):
        manuscript.add(section, level)
    return manuscript.saved()
