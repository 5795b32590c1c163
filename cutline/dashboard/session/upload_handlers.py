"""What becomes of each kind of upload."""

import codecs
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cutline import metrics as m
from cutline.files.file_formats import DataFile
from cutline.files.pick_sheet import SheetError
from cutline.files.supervision import ReadingStopped
from cutline.shapes.shaped_tables import JoinedFileNeeded
from cutline.study import Study, saved
from cutline.study.opening import read_like, reopened_study
from cutline.tables.table import Table, TableLayout

from .session_state import Session
from .shelf import has_work
from .study_files import StudyWithFiles, UnreadWorkbook
from .tab_link import Upload

_BYTES_BEFORE_FORMAT = 200  # a saved analysis names its format within these


def open_data(session: Session, file: DataFile, layout: TableLayout | None = None) -> None:
    """Open a data file. A new workbook whose sheet is refused stays at hand, so that another can be chosen."""
    session.unread = None
    try:
        session.open_file(file, layout)
    except SheetError as error:
        open_file = session.working.file
        if not open_file or open_file.data != file.data:
            session.unread = UnreadWorkbook(file, error.sheets)
        raise
    session.is_opening = True


def open_data_or_analysis(session: Session, file: DataFile) -> None:
    """Open what was put in the main upload box, which is a table or else an analysis that Cutline saved."""
    if not _is_meant_as_analysis(file):
        open_data(session, file)
        return
    session.open_analysis(saved.load(file.data))
    session.is_opening = True


def _is_meant_as_analysis(file: DataFile) -> bool:
    """Whether a file is named as a saved analysis is, or begins as one does. It may still be damaged."""
    start = file.data[:_BYTES_BEFORE_FORMAT].removeprefix(codecs.BOM_UTF8).lstrip()
    names_the_format = start.startswith(b"{") and saved.FORMAT.encode() in start
    return names_the_format or file.name.lower().endswith(".json")


def add_catalog(session: Session, catalog: DataFile) -> None:
    """Read the SAS file in hand again, with the value labels from its catalog."""
    working = session.working
    if not working.file:
        return
    file = replace(working.file, catalog=catalog.data)
    if has_work(working.study.analysis):
        study = replace(reopened_study(file, working.study.analysis), second=working.study.second)
        session.draft = StudyWithFiles(study, file, working.second)
    else:
        session.open_afresh(file)


def offer_to_join(session: Session, file: DataFile) -> None:
    """Take a file that may be joined to the one in hand."""
    session.to_join = file


def read_validation_table(study: Study, file: DataFile, layout: TableLayout | None) -> Table:
    """A validation file's table, found by the study's outcome and score, and in the shape of the study's own."""
    return read_like(study.analysis, file, layout or TableLayout())


def add_validation_file(session: Session, file: DataFile, layout: TableLayout | None = None) -> None:
    """Take a file as the study's validation cohort."""
    if session.first_of_two:
        file = replace(session.first_of_two, joined=file)
        session.first_of_two = None
    try:
        table = read_validation_table(session.study, file, layout)
    except JoinedFileNeeded:
        session.first_of_two = file
        return
    session.keep(session.study.with_cohort(table, layout))
    session.loaded = replace(session.loaded, second=file)


def restore_validation_file(session: Session, file: DataFile) -> None:
    """Take again the validation file that a saved analysis names. Any other file is refused."""
    cohort = session.study.analysis.cohort
    if not cohort:
        return
    whole = session.with_its_partner(file, cohort.source)
    if not whole:
        return
    file = whole
    joined_fingerprint = file.joined.fingerprint() if file.joined else ""
    if (cohort.source.fingerprint, cohort.source.joined_fingerprint) != (file.fingerprint(), joined_fingerprint):
        raise m.InputError(
            f"“{file.name}” is not the file that the rule was validated on, or it has changed. To use it instead, "
            f"first remove “{cohort.source.name}” on Validate."
        )
    table = read_validation_table(session.study, file, cohort.source.layout)
    session.keep(replace(session.study, second=table))
    session.loaded = replace(session.loaded, second=file)


# By the role that an uploader sends with its file.
HANDLERS: dict[str, Callable[[Session, DataFile], None]] = {
    "data": open_data_or_analysis,
    "catalog": add_catalog,
    "joined": offer_to_join,
    "second": add_validation_file,
    "second-again": restore_validation_file,
}


def read_inbox(session: Session) -> None:
    """Queue a job for each upload in the inbox."""
    for upload in tuple(session.tab.inbox):
        session.later(partial(_read_upload, session, upload))


def _read_upload(session: Session, upload: Upload) -> None:
    """Handle an upload. It leaves the inbox only once it is read or refused, so it outlasts a reload in the middle."""
    if upload not in session.tab.inbox:
        return
    try:
        HANDLERS[upload.role](session, upload.file)
    except (m.InputError, ReadingStopped):
        session.tab.inbox.remove(upload)
        raise
    session.tab.inbox.remove(upload)
