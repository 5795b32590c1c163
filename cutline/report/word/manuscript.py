"""Sections as the pages of a Word file, with their tables and figures numbered."""

import io
import re
from collections import Counter

from docx.enum.section import WD_ORIENTATION
from docx.shared import Emu, Pt

from cutline import metrics as m
from cutline.document.blocks import Chart, Diagram, Grid, Hint, Note, Section
from cutline.report.html_report import DISCLAIMER, Front
from cutline.report.pictures import picture
from cutline.report.section_text import public, storable
from cutline.words import in_sentence

from .word_diagram import add_diagram
from .word_styles import SIDEWAYS_WIDTH, TEXT_HEIGHT, TEXT_WIDTH, add_field, blank
from .word_tables import add_grid, footnote, is_crowded


def _caption(section: Section, title: str) -> str:
    """One that can stand alone: a title as short as "Measures" takes its section's, and each says whose cases."""
    part = section.title
    is_bare = len(title.split()) < 6 and part.lower() not in title.lower()
    return f"{part}: " * is_bare + title + section.whose_cases + "."


def _unbroken(text: str) -> str:
    return re.sub("(?<=[=<>≤≥]) (?=[-−\\d])", "\xa0", storable(text))


class Manuscript:
    def __init__(self, front: Front) -> None:
        self.document, self.numbers = blank(storable(front.title)), Counter[str]()
        self.sideways = False
        self.say(front.title, "Title")
        self.say(f"{front.data} · {front.date}. {front.contents} {DISCLAIMER}", "Small Print")

    def say(self, text: str, style: str = "Normal", stay: bool = False) -> None:
        """With `stay`, on the page of what follows."""
        self.document.add_paragraph(_unbroken(text), style).paragraph_format.keep_with_next = stay or None

    def turn(self, sideways: bool) -> None:
        """Begin a page that lies the other way, if this one does not lie so."""
        if sideways != self.sideways:
            page, self.sideways = self.document.add_section(), sideways
            page.orientation = WD_ORIENTATION.LANDSCAPE if sideways else WD_ORIENTATION.PORTRAIT
            page.page_width, page.page_height = page.page_height, page.page_width

    def caption(self, kind: str, text: str) -> None:
        self.numbers[kind] += 1
        paragraph = self.document.add_paragraph(style="Caption")
        paragraph.add_run(f"{kind} ").bold = True
        add_field(paragraph, f"SEQ {kind} \\* ARABIC", self.numbers[kind], bold=True)
        paragraph.add_run(". ").bold = True
        paragraph.add_run(_unbroken(text))
        paragraph.paragraph_format.keep_with_next = kind == "Table"
        if kind == "Figure":
            paragraph.paragraph_format.space_after = Pt(10)

    def figure(self, chart: Chart) -> None:
        """At the size that it was drawn for, unless it would not fit on a page with its caption."""
        shape = self.document.add_paragraph(style="Figure").add_run().add_picture(io.BytesIO(picture(chart)))
        scale = min(1, TEXT_WIDTH / shape.width, 0.85 * TEXT_HEIGHT / shape.height)
        shape.width, shape.height = Emu(int(scale * shape.width)), Emu(int(scale * shape.height))
        shape._inline.docPr.set("descr", storable(chart.title))

    def add(self, section: Section, level: int) -> None:
        first = next((part for part in section.parts if not isinstance(part, Note)), None)
        self.turn(isinstance(first, Grid) and not isinstance(first, Diagram) and is_crowded(first))
        self.say(section.heading, f"Heading {level}")
        rule = f"Reported rule: {in_sentence(section.study.names.rule(section.study.rule))}." if section.study else ""
        for part in section.parts:
            m.report_progress()
            if isinstance(part, Note):
                text = "".join(map(public, part.parts))
                if part.tone == "caution":
                    self.say(f"Caution: {text}", "Caution")
                elif not isinstance(part, Hint):
                    self.say(text, stay=part.tone == "lead")
                continue
            title = _caption(section, part.title)
            if isinstance(part, Diagram):
                add_diagram(self.document, part)
                self.caption("Figure", title)
            elif isinstance(part, Grid):
                self.turn(self.sideways or is_crowded(part))
                self.caption("Table", title)
                add_grid(self.document, part, (SIDEWAYS_WIDTH if self.sideways else TEXT_WIDTH).pt)
                self.say(f"{rule} {footnote(part)}".strip(), "Small Print")
            else:
                self.turn(False)
                self.figure(part)
                self.caption("Figure", f"{title} {rule}".strip())

    def saved(self) -> bytes:
        self.document.save(output := io.BytesIO())
        return output.getvalue()
