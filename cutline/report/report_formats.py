"""The forms that a report can take."""

from collections.abc import Callable
from pathlib import PurePath

from cutline import metrics as m
from cutline.study import Study

from .html_report import Form, report
from .word import word
from .workbook import workbook

WRITERS: dict[Form, Callable[[Study, bool], bytes]] = {
    "html": lambda study, live: report(study, live).encode(),
    "docx": word,
    "xlsx": workbook,
}
_OTHERS = ("doc", "rtf", "odt", "xls", "ods", "csv", "pdf", "pptx")


def form_of(name: str) -> Form:
    """By a file's ending. One that no office program would claim is HTML."""
    ending = PurePath(name).suffix.lower().removeprefix(".")
    if ending in _OTHERS:
        raise m.InputError(f"A report cannot be a .{ending} file. End its name in .html, .docx or .xlsx.")
    return next((form for form in WRITERS if form == ending), "html")
