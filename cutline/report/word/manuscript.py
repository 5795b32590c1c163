"""Sections as the pages of a Word file, with their tables and figures numbered."""

import io
import re
from collections import Counter
from typing import Literal

from docx.enum.section import WD_ORIENTATION
from docx.shared import Emu, Pt
from docx.text.paragraph import Paragraph

from cutline import metrics as m
from cutline.document.blocks import Chart, Diagram, Grid, Hint, Note, Section
from cutline.report.pictures import picture
from cutline.report.report_contents import DISCLAIMER, FrontMatter
from cutline.report.section_text import public_note, storable
from cutline.words import in_sentence

from .word_diagram import add_diagram
from .word_styles import SIDEWAYS_WIDTH, TEXT_HEIGHT, TEXT_WIDTH, add_field, blank_document
from .word_tables import add_grid, footnote, is_crowded

_FEWEST_WORDS_TO_STAND_ALONE = 6
_TALLEST_FIGURE = 0.85 * TEXT_HEIGHT  # which leaves room for its caption
_SPACE_UNDER_FIGURE_CAPTION = Pt(10)


def _caption_text(section: Section, title: str) -> str:
    """A caption that can stand alone: a title as short as "Measures" takes its section's, and each says whose cases."""
    is_short = len(title.split()) < _FEWEST_WORDS_TO_STAND_ALONE
    would_repeat = section.title.lower() in title.lower()
    if is_short and not would_repeat:
        title = f"{section.title}: {title}"
    return f"{title}{section.whose_cases}."


def _rule_sentence(section: Section) -> str:
    """The sentence that states the rule which a section depends on, if there is one."""
    if not section.study:
        return ""
    return f"Reported rule: {in_sentence(section.study.names.rule(section.study.rule))}."


def _typeset(text: str) -> str:
    """The text as Word can hold it, with no break between a sign such as ≥ and its number."""
    return re.sub("(?<=[=<>≤≥]) (?=[-−\\d])", "\xa0", storable(text))


def _starts_sideways(section: Section) -> bool:
    """Whether the first thing after a section's notes is a table that needs a page on its side."""
    first = next((part for part in section.parts if not isinstance(part, Note)), None)
    return isinstance(first, Grid) and not isinstance(first, Diagram) and is_crowded(first)


class Manuscript:
    """A Word file that is written from its front matter down, a section at a time."""

    def __init__(self, front: FrontMatter) -> None:
        self._document = blank_document(storable(front.title))
        self._captions_so_far = Counter[str]()
        self._is_sideways = False
        self._add_paragraph(front.title, "Title")
        self._add_paragraph(f"{front.data} · {front.date}. {front.notice} {DISCLAIMER}", "Small Print")

    def add_section(self, section: Section, level: int) -> None:
        """Add a section under a heading of this level."""
        self._turn_page(sideways=_starts_sideways(section))
        self._add_paragraph(section.heading, f"Heading {level}")
        rule = _rule_sentence(section)
        for part in section.parts:
            m.report_progress()
            if isinstance(part, Note):
                self._add_note(part)
                continue
            caption = _caption_text(section, part.title)
            if isinstance(part, Diagram):
                add_diagram(self._document, part)
                self._add_figure_caption(caption)
            elif isinstance(part, Grid):
                self._add_table(part, caption, rule)
            else:
                self._add_chart(part)
                self._add_figure_caption(f"{caption} {rule}".strip())

    def to_bytes(self) -> bytes:
        """The file, as written so far."""
        output = io.BytesIO()
        self._document.save(output)
        return output.getvalue()

    def _add_paragraph(self, text: str, style: str = "Normal", keep_with_next: bool = False) -> None:
        paragraph = self._document.add_paragraph(_typeset(text), style)
        paragraph.paragraph_format.keep_with_next = keep_with_next or None  # None leaves it to the style

    def _add_note(self, note: Note) -> None:
        if note.tone == "caution":
            self._add_paragraph(public_note(note), "Caution")
        elif not isinstance(note, Hint):
            self._add_paragraph(public_note(note), keep_with_next=note.tone == "lead")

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

    def _add_caption(self, kind: Literal["Table", "Figure"], text: str) -> Paragraph:
        self._captions_so_far[kind] += 1
        paragraph = self._document.add_paragraph(style="Caption")
        paragraph.add_run(f"{kind} ").bold = True
        add_field(paragraph, f"SEQ {kind} \\* ARABIC", self._captions_so_far[kind], bold=True)
        paragraph.add_run(". ").bold = True
        paragraph.add_run(_typeset(text))
        return paragraph

    def _add_figure_caption(self, text: str) -> None:
        layout = self._add_caption("Figure", text).paragraph_format
        layout.keep_with_next = False
        layout.space_after = _SPACE_UNDER_FIGURE_CAPTION

    def _add_table(self, grid: Grid, caption: str, rule: str) -> None:
        self._turn_page(sideways=self._is_sideways or is_crowded(grid))
        self._add_caption("Table", caption).paragraph_format.keep_with_next = True
        room = SIDEWAYS_WIDTH if self._is_sideways else TEXT_WIDTH
        add_grid(self._document, grid, room.pt)
        self._add_paragraph(f"{rule} {footnote(grid)}".strip(), "Small Print")

    def _add_chart(self, chart: Chart) -> None:
        """Add a chart at the size that it was drawn for, or smaller if it would not fit on a page."""
        self._turn_page(sideways=False)
        run = self._document.add_paragraph(style="Figure").add_run()
        shape = run.add_picture(io.BytesIO(picture(chart)))
        scale = min(1, TEXT_WIDTH / shape.width, _TALLEST_FIGURE / shape.height)
        shape.width = Emu(int(scale * shape.width))
        shape.height = Emu(int(scale * shape.height))
        shape._inline.docPr.set("descr", storable(chart.title))  # its text for a screen reader
