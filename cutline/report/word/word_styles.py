"""A blank A4 document with a journal's plain look, all of it in styles that an author can change."""

import datetime
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

TEXT_WIDTH, TEXT_HEIGHT, SIDEWAYS_WIDTH = Mm(170), Mm(247), Mm(257)
TABLE_TYPE = 9
TYPEFACE = "Times New Roman"
# The size, whether bold, and the space before and after, in points.
_PARAGRAPHS = {
    "Normal": (11, False, 0, 8),
    "Title": (18, True, 0, 6),
    "Heading 1": (14, True, 16, 6),
    "Heading 2": (12, True, 14, 4),
    "Caption": (10, False, 8, 4),
    "Table Text": (TABLE_TYPE, False, 1.5, 1.5),
    "Small Print": (9, False, 4, 10),
    "Caution": (10, False, 4, 8),
    "Figure": (11, False, 8, 0),
    "Flow Box": (TABLE_TYPE, False, 1.5, 1.5),
    "Flow Line": (7, False, 0, 0),
}


def element(tag: str, inside: str = "", **values: object) -> Any:
    """Of Word's markup, for what python-docx has no call for. A user's text never goes in here."""
    attributes = " ".join(f'w:{name}="{value}"' for name, value in values.items())
    return parse_xml(f"<w:{tag} {nsdecls('w')} {attributes}>{inside}</w:{tag}>")


def lines(*sides: str, eighths: int = 6) -> str:
    return "".join(f'<w:{side} w:val="single" w:sz="{eighths}" w:space="0" w:color="000000"/>' for side in sides)


def add_field(paragraph: Paragraph, code: str, shown: int, bold: bool = False) -> None:
    """A number that Word keeps up to date."""
    run = paragraph.add_run(str(shown))
    run.bold = bold or None
    paragraph._p.append(field := element("fldSimple", instr=code))
    field.append(run._r)


def _paragraph_styles(document: Document) -> None:
    styles = document.styles
    for name, (size, bold, before, after) in _PARAGRAPHS.items():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        for themed in style.element.xpath(".//w:rFonts | .//w:pBdr | w:rPr/w:spacing"):
            themed.getparent().remove(themed)
        if name == "Caution":
            style.element.get_or_add_pPr().append(element("shd", val="clear", color="auto", fill="FBF0D4"))
        font, spacing = style.font, style.paragraph_format
        font.name, font.size, font.bold, font.color.rgb = TYPEFACE, Pt(size), bold, RGBColor(0, 0, 0)
        spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        spacing.line_spacing, spacing.widow_control = 1.15 if name == "Normal" else 1, True
    for name in ("Figure", "Flow Box", "Flow Line"):
        styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
        styles[name].paragraph_format.keep_with_next = True
    styles["Flow Line"].paragraph_format.line_spacing = Pt(6)


def _table_style(document: Document) -> None:
    """Three rules, and none upright."""
    padding = '<w:left w:w="70" w:type="dxa"/><w:right w:w="70" w:type="dxa"/>'
    style = document.styles.add_style("Journal Table", WD_STYLE_TYPE.TABLE).element
    rules = f"<w:tblBorders>{lines('top', 'bottom', eighths=8)}</w:tblBorders>"
    style.append(element("tblPr", f"{rules}<w:tblCellMar>{padding}</w:tblCellMar>"))
    heading = f"<w:rPr><w:b/></w:rPr><w:tcPr><w:tcBorders>{lines('bottom', eighths=4)}</w:tcBorders></w:tcPr>"
    style.append(element("tblStylePr", heading, type="firstRow"))


def blank(title: str) -> Document:
    """Its properties name no person, program's folder or machine."""
    document = docx.Document()
    about, package = document.core_properties, document.part.package
    about.title, about.author, about.last_modified_by, about.comments = title[:255], "", "", ""
    about.created = about.modified = datetime.datetime.now(datetime.UTC).replace(microsecond=0)
    for key in [key for key, each in package.rels.items() if each.reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
        del package.rels[key]
    for setting in document.settings.element.xpath(".//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(f"{{{setting.nsmap['w']}}}val", "15")
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm(20)
    page.top_margin = page.bottom_margin = Mm(25)
    _paragraph_styles(document)
    _table_style(document)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    add_field(footer, "PAGE", 1)
    return document
