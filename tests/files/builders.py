"""Makers of small synthetic files, which several tests share."""

import io
import zipfile

import openpyxl
import pandas as pd

from .common import OUTCOMES, SCORES

FRAME = pd.DataFrame({"outcome": OUTCOMES, "score": SCORES})


def workbook(**rows_by_sheet):
    """The bytes of an .xlsx with these sheets."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in rows_by_sheet.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def zipped(members):
    """The bytes of a zip archive with these contents, by name."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def ods(*rows):
    """The bytes of an .ods with one sheet, from the XML of its rows."""
    namespaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "calcext"))
    table = f'<table:table table:name="A">{"".join(rows)}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {namespaces}>{body}</office:document-content>",
        }
    )
