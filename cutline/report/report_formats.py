"""The forms that a report can take."""

from collections.abc import Callable
from pathlib import PurePath

from cutline import metrics as m
from cutline.study import Study

from .html_report import report
from .report_contents import ReportForm
from .word import word
from .workbook import workbook

# Each takes a study and whether the report may hold its scores.
WRITERS: dict[ReportForm, Callable[[Study, bool], bytes]] = {
    "html": lambda study, live: report(study, live).encode(),
    "docx": word,
    "xlsx": workbook,
}
_OTHER_OFFICE_ENDINGS = ("doc", "rtf", "odt", "xls", "ods", "csv", "pdf", "pptx")


def form_of(name: str) -> ReportForm:
    """The form that a file's name asks for. An ending that no office program would claim means HTML."""
    ending = PurePath(name).suffix.lower().removeprefix(".")
    if ending in _OTHER_OFFICE_ENDINGS:
        raise m.InputError(f"A report cannot be a .{ending} file. End its name in .html, .docx or .xlsx.")
    return next((form for form in WRITERS if form == ending), "html")
