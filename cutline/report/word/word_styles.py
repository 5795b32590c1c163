"""A blank A4 document with a journal's plain look, all of it in styles that an author can change."""

import datetime
from dataclasses import dataclass
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

TEXT_WIDTH = Mm(170)
TEXT_HEIGHT = Mm(247)
SIDEWAYS_WIDTH = Mm(257)
TABLE_FONT_SIZE = 9
_TYPEFACE = "Times New Roman"
_LONGEST_PROPERTY = 255
_WORD_2013 = "15"  # a file for an earlier version opens in compatibility mode


@dataclass(frozen=True)
class _ParagraphLook:
    """A style's font `size`, and the space `before` and `after` it, in points. A `centred` one stays with the next."""

    size: float
    before: float
    after: float
    bold: bool = False
    line_spacing: float = 1  # in lines, unless it is a length
    centred: bool = False


_PARAGRAPH_STYLES = {
    "Normal": _ParagraphLook(size=11, before=0, after=8, line_spacing=1.15),
    "Title": _ParagraphLook(size=18, before=0, after=6, bold=True),
    "Heading 1": _ParagraphLook(size=14, before=16, after=6, bold=True),
    "Heading 2": _ParagraphLook(size=12, before=14, after=4, bold=True),
    "Caption": _ParagraphLook(size=10, before=8, after=4),
    "Table Text": _ParagraphLook(size=TABLE_FONT_SIZE, before=1.5, after=1.5),
    "Small Print": _ParagraphLook(size=9, before=4, after=10),
    "Figure": _ParagraphLook(size=11, before=8, after=0, centred=True),
    "Flow Box": _ParagraphLook(size=TABLE_FONT_SIZE, before=1.5, after=1.5, centred=True),
    "Flow Line": _ParagraphLook(size=7, before=0, after=0, line_spacing=Pt(6), centred=True),
}


def element(tag: str, inside: str = "", **values: object) -> Any:
    """An element of Word's markup, for what python-docx has no call for. A user's text never goes in here."""
    attributes = " ".join(f'w:{name}="{value}"' for name, value in values.items())
    return parse_xml(f"<w:{tag} {nsdecls('w')} {attributes}>{inside}</w:{tag}>")


def border_markup(*sides: str, eighths: int = 6) -> str:
    """Word's markup for a black line on each of these sides, so many eighths of a point thick."""
    return "".join(f'<w:{side} w:val="single" w:sz="{eighths}" w:space="0" w:color="000000"/>' for side in sides)


def add_field(paragraph: Paragraph, code: str, shown: int, bold: bool = False) -> None:
    """Add to a paragraph a number that Word keeps up to date."""
    run = paragraph.add_run(str(shown))
    run.bold = bold or None  # None leaves it to the style
    field = element("fldSimple", instr=code)
    paragraph._p.append(field)
    field.append(run._r)


def _set_paragraph_style(document: Document, name: str, look: _ParagraphLook) -> None:
    styles = document.styles
    style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    for from_theme in style.element.xpath(".//w:rFonts | .//w:pBdr | w:rPr/w:spacing"):
        from_theme.getparent().remove(from_theme)
    style.font.name = _TYPEFACE
    style.font.size = Pt(look.size)
    style.font.bold = look.bold
    style.font.color.rgb = RGBColor(0, 0, 0)
    layout = style.paragraph_format
    layout.space_before = Pt(look.before)
    layout.space_after = Pt(look.after)
    layout.line_spacing = look.line_spacing
    layout.widow_control = True
    if look.centred:
        layout.alignment = WD_ALIGN_PARAGRAPH.CENTER
        layout.keep_with_next = True


def _add_table_style(document: Document) -> None:
    """Add the style of a journal's table: a line above it, below it and under its bold headings, and none upright."""
    style = document.styles.add_style("Journal Table", WD_STYLE_TYPE.TABLE).element
    outer_lines = f"<w:tblBorders>{border_markup('top', 'bottom', eighths=8)}</w:tblBorders>"
    padding = '<w:tblCellMar><w:left w:w="70" w:type="dxa"/><w:right w:w="70" w:type="dxa"/></w:tblCellMar>'
    style.append(element("tblPr", outer_lines + padding))
    bold = "<w:rPr><w:b/></w:rPr>"
    style.append(element("tblStylePr", bold, type="firstRow"))


def _set_properties(document: Document, title: str) -> None:
    """Replace what the template says of itself, so that the file names no person, program's folder or machine."""
    properties = document.core_properties
    properties.title = title[:_LONGEST_PROPERTY]
    properties.author = properties.last_modified_by = properties.comments = ""
    properties.created = properties.modified = datetime.datetime.now(datetime.UTC).replace(microsecond=0)
    relationships = document.part.package.rels
    for key, relationship in list(relationships.items()):
        if relationship.reltype == RELATIONSHIP_TYPE.THUMBNAIL:
            del relationships[key]
    for setting in document.settings.element.xpath(".//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), _WORD_2013)


def _set_numbered_a4_pages(document: Document) -> None:
    page = document.sections[0]
    page.page_width = Mm(210)
    page.page_height = Mm(297)
    page.left_margin = page.right_margin = Mm(20)
    page.top_margin = page.bottom_margin = Mm(25)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    add_field(footer, "PAGE", 1)


def blank_document(title: str) -> Document:
    """An empty document with numbered A4 pages, and with the styles that a manuscript uses."""
    document = docx.Document()
    _set_properties(document, title)
    _set_numbered_a4_pages(document)
    for name, look in _PARAGRAPH_STYLES.items():
        _set_paragraph_style(document, name, look)
    _add_table_style(document)
    return document
