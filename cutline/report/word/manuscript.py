"""A paper's chapters as the pages of a Word file."""

import io
import re
import string
from collections.abc import Sequence

from docx.enum.section import WD_ORIENTATION
from docx.shared import Emu, Pt
from docx.text.paragraph import Paragraph

from cutline import metrics as m
from cutline.document.blocks import Diagram, Grid
from cutline.report.paper.displays import Chapter, Display
from cutline.report.pictures import figure_picture
from cutline.report.report_contents import DISCLAIMER, FrontMatter
from cutline.report.section_text import storable

from .word_diagram import add_diagram
from .word_styles import SIDEWAYS_WIDTH, TEXT_HEIGHT, TEXT_WIDTH, add_field, blank_document
from .word_tables import add_grid, footnote, is_crowded

_TALLEST_FIGURE = 0.85 * TEXT_HEIGHT  # which leaves room for its caption
_SPACE_UNDER_FIGURE_CAPTION = Pt(10)


def _typeset(text: str) -> str:
    """The text as Word can hold it, with no break between a sign such as ≥ and its number."""
    return re.sub("(?<=[=<>≤≥]) (?=[-−\\d])", "\xa0", storable(text))


def _needs_sideways_page(display: Display) -> bool:
    return display.kind == "Table" and isinstance(display.content, Grid) and is_crowded(display.content)


class Manuscript:
    """A Word file that is written from its title down, a chapter at a time."""

    def __init__(self, front: FrontMatter) -> None:
        self._document = blank_document(storable(front.title))
        self._is_sideways = False
        title = self._add_paragraph(front.title, "Title")
        self._add_comments(title, [f"From {front.data}, on {front.date}. {front.notice}", DISCLAIMER])

    def add_chapter(self, chapter: Chapter) -> None:
        """Add a chapter's heading, its paragraphs and then its displays."""
        opens_sideways = chapter.level > 1 and any(map(_needs_sideways_page, chapter.displays[:1]))
        is_new_page = opens_sideways != self._is_sideways
        self._turn_page(sideways=opens_sideways)
        heading = self._add_paragraph(chapter.heading, f"Heading {chapter.level}")
        heading.paragraph_format.page_break_before = (chapter.starts_page and not is_new_page) or None
        self._add_comments(heading, chapter.comments)
        for text in chapter.paragraphs:
            paragraph = self._add_paragraph(text)
            paragraph.paragraph_format.keep_with_next = (chapter.level > 1 and bool(chapter.displays)) or None
        for display in chapter.displays:
            m.report_progress()
            self._add_display(display)

    def to_bytes(self) -> bytes:
        """The file, as written so far."""
        output = io.BytesIO()
        self._document.save(output)
        return output.getvalue()

    def _add_paragraph(self, text: str, style: str = "Normal") -> Paragraph:
        return self._document.add_paragraph(_typeset(text), style)

    def _add_comments(self, paragraph: Paragraph, comments: Sequence[str]) -> None:
        """Add one comment in the margin, with a paragraph for each text."""
        if comments:
            self._document.add_comment(paragraph.runs, storable("\n".join(comments)), author="Cutline", initials="C")

    def _turn_page(self, sideways: bool) -> None:
        """Begin a page that is sideways or upright, unless this one is so already."""
        if sideways == self._is_sideways:
            return
        self._is_sideways = sideways
        page = self._document.add_section()
        page.orientation = WD_ORIENTATION.LANDSCAPE if sideways else WD_ORIENTATION.PORTRAIT
        former_width = page.page_width
        page.page_width = page.page_height
        page.page_height = former_width

    def _add_caption(self, display: Display, text: str) -> Paragraph:
        """Add a caption whose number Word keeps up to date. The supplement's are counted apart."""
        prefix = display.number.rstrip(string.digits)
        paragraph = self._document.add_paragraph(style="Caption")
        paragraph.add_run(f"{display.kind} {prefix}").bold = True
        add_field(
            paragraph, f"SEQ {display.kind}{prefix} \\* ARABIC", int(display.number.removeprefix(prefix)), bold=True
        )
        paragraph.add_run(". ").bold = True
        paragraph.add_run(_typeset(text))
        self._add_comments(paragraph, display.comments)
        return paragraph

    def _add_display(self, display: Display) -> None:
        content = display.content
        if isinstance(content, Grid) and not isinstance(content, Diagram):
            self._add_table(display, content)
            return
        self._turn_page(sideways=False)
        if isinstance(content, Diagram):
            add_diagram(self._document, content)
        else:
            self._add_picture(figure_picture(content, last_is_large=display.last_is_large), display.title)
        layout = self._add_caption(display, f"{display.title}. {display.legend}".strip()).paragraph_format
        layout.space_after = _SPACE_UNDER_FIGURE_CAPTION
        layout.keep_together = True

    def _add_table(self, display: Display, grid: Grid) -> None:
        self._turn_page(sideways=self._is_sideways or is_crowded(grid))
        self._add_caption(display, f"{display.title}.").paragraph_format.keep_with_next = True
        room = SIDEWAYS_WIDTH if self._is_sideways else TEXT_WIDTH
        add_grid(self._document, grid, room.pt)
        self._add_paragraph(f"{display.legend} {footnote(grid)}".strip(), "Small Print")

    def _add_picture(self, picture: bytes, title: str) -> None:
        """Add a picture at the size that it was drawn for, or smaller if it would not fit on a page."""
        shape = self._document.add_paragraph(style="Figure").add_run().add_picture(io.BytesIO(picture))
        scale = min(1, TEXT_WIDTH / shape.width, _TALLEST_FIGURE / shape.height)
        shape.width = Emu(int(scale * shape.width))
        shape.height = Emu(int(scale * shape.height))
        shape._inline.docPr.set("descr", storable(title))  # its text for a screen reader
