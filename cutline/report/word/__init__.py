"""A report as a Word file, from which a manuscript can take its paragraphs, tables and figures."""

from cutline.metrics import in_steps
from cutline.report.report_contents import as_reported, front_matter, paper_chapters
from cutline.study import Study


def word(study: Study, live: bool = True) -> bytes:
    """The report as a Word file. With `live` it has the figures, from which a small study's scores can be read."""
    from .manuscript import Manuscript

    manuscript = Manuscript(front_matter(study, live, "docx"))
    sections_with_levels = []
    for opening, *subsections in paper_chapters(as_reported(study), figures=live):
        sections_with_levels.append((opening, 1))
        sections_with_levels += [(section, 2) for section in subsections]
    for section, level in in_steps(sections_with_levels, "Writing the Word file"):
        manuscript.add_section(section, level)
    return manuscript.to_bytes()
