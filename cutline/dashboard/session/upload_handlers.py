"""What becomes of each kind of upload."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cutline import metrics as m
from cutline.files.file_formats import DataFile
from cutline.files.pick_sheet import SheetError
from cutline.study import saved
from cutline.study.opening import read, reopened
from cutline.tables.table import TableLayout

from .session_state import Loaded, Session, Unread, has_work


def open_data(state: Session, file: DataFile, layout: TableLayout | None = None) -> None:
    state.unread = None
    try:
        state.open_file(file, layout)
    except SheetError as error:
        if not (state.working.file and state.working.file.data == file.data):
            state.unread = Unread(file, error.sheets)
        raise


def add_catalog(state: Session, catalog: DataFile) -> None:
    now = state.working
    if now.file:
        file, analysis = replace(now.file, catalog=catalog.data), now.study.analysis
        if has_work(analysis):
            state.draft = Loaded(replace(reopened(file, analysis), second=now.study.second), file, now.second)
        else:
            state.open_afresh(file)


def attach(state: Session, file: DataFile, layout: TableLayout | None = None) -> None:
    """Take a validation file."""
    wanted = (state.study.analysis.selection.outcome.column, state.study.score.column)
    state.keep(state.study.with_cohort(read(file, layout, wanted), layout))
    state.loaded = replace(state.loaded, second=file)


def attach_again(state: Session, file: DataFile) -> None:
    if cohort := state.study.analysis.cohort:
        if cohort.source.fingerprint != file.fingerprint():
            raise m.InputError(
                f"“{file.name}” is not the file that the rule was validated on, or it has changed. To use it instead, "
                f"first remove “{cohort.source.name}” under Choose, Validate."
            )
        wanted = (state.study.analysis.selection.outcome.column, state.study.score.column)
        state.keep(replace(state.study, second=read(file, cohort.source.layout, wanted)))
        state.loaded = replace(state.loaded, second=file)


ROLES: dict[str, Callable[[Session, DataFile], None]] = {
    "data": open_data,
    "analysis": lambda state, file: state.open_analysis(saved.load(file.data)),
    "catalog": add_catalog,
    "second": attach,
    "second-again": attach_again,
}


def read_inbox(state: Session) -> None:
    """An upload leaves the inbox only once it is read or refused, so it outlasts a reload in the middle."""

    def take(upload: tuple[str, DataFile]) -> None:
        if upload in state.inbox:
            role, file = upload
            try:
                ROLES[role](state, file)
            except m.InputError:
                state.inbox.remove(upload)
                raise
            state.inbox.remove(upload)

    for upload in tuple(state.inbox):
        state.later(partial(take, upload))
