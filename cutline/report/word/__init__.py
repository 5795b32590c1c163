"""A report as a Word file, from which a manuscript can take its paragraphs, tables and figures."""

from cutline.metrics import in_steps
from cutline.report.paper.paper_contents import paper
from cutline.report.report_contents import as_reported, front_matter
from cutline.study import Study


def word(study: Study, live: bool = True) -> bytes:
    """The report as a Word file. With `live` it has the figures, from which a small study's scores can be read."""
    from .manuscript import Manuscript

    manuscript = Manuscript(front_matter(study, live, "docx"))
    for chapter in in_steps(paper(as_reported(study), figures=live).chapters, "Writing the Word file"):
        manuscript.add_chapter(chapter)
    return manuscript.to_bytes()
