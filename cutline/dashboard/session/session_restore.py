"""What a tab keeps of its session, and how a new session goes on from that.

The tab's storage holds a `StoredSession`, which has no rows. The files' bytes are in the tab's memory alone, by handle.
"""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

from cutline import metrics as m
from cutline.dashboard.server.memory_budget import NoRoom
from cutline.examples import example
from cutline.files.file_formats import DataFile
from cutline.files.supervision import ReadingStopped
from cutline.study import Study, saved
from cutline.study.analysis import Analysis
from cutline.study.opening import reopened_study

from .session_state import Session
from .shelf import Shelf
from .study_files import StudyWithFiles, analysis_of
from .tab_link import TabLink
from .upload_handlers import read_validation_table


@dataclass(frozen=True)
class StoredFile:
    """A file's name, and the handles of its bytes and of its SAS catalog's. `joined` is a file that is joined to it."""

    name: str
    data: str
    catalog: str | None = None
    joined: "StoredFile | None" = None


@dataclass(frozen=True)
class StoredStudy:
    """An analysis in its saved format, with its data file and its validation file."""

    analysis: str
    file: StoredFile | None = None
    second: StoredFile | None = None


@dataclass(frozen=True)
class StoredSession:
    """A `Session` as the tab's storage has it. `forms` are the values of widgets that are no part of the analysis."""

    key: str
    token: str
    loaded: StoredStudy
    draft: StoredStudy | None = None
    awaited: StoredStudy | None = None
    unmatched: StoredStudy | None = None
    shelf: tuple[StoredStudy, ...] = ()
    presenting: bool = False
    is_opening: bool = False
    forms: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class LinkTarget:
    """What a newly loaded address asks for: an example, a rule on it, or a new file from the command line."""

    example: str | None = None
    has_rule: bool = False
    is_new_file: bool = False


class _Packer:
    """Turns studies into their stored form, and collects in `needed` the bytes that their handles stand for."""

    def __init__(self, held: dict[str, bytes]) -> None:
        self.known = dict(held)
        self.needed: dict[str, bytes] = {}

    def handle_of(self, data: bytes) -> str:
        """The handle that these very bytes already have, or else a new one."""
        handles = (handle for handle, known in (self.known | self.needed).items() if known is data)
        handle = next(handles, None) or secrets.token_hex(8)
        self.needed[handle] = data
        return handle

    def pack_file(self, file: DataFile | None) -> StoredFile | None:
        if file is None:
            return None
        catalog = self.handle_of(file.catalog) if file.catalog else None
        return StoredFile(file.name, self.handle_of(file.data), catalog, self.pack_file(file.joined))

    def pack(self, work: StudyWithFiles | Analysis) -> StoredStudy:
        analysis = saved.dump(analysis_of(work)).decode()
        if isinstance(work, StudyWithFiles):
            return StoredStudy(analysis, self.pack_file(work.file), self.pack_file(work.second))
        return StoredStudy(analysis)


def store(session: Session) -> StoredSession:
    """A session in the form that its tab keeps. This also lets go of the bytes that nothing needs any longer."""
    packer = _Packer(session.tab.held)
    stored = StoredSession(
        key=session.tab.key,
        token=session.token,
        loaded=packer.pack(session.loaded),
        draft=packer.pack(session.draft) if session.draft else None,
        awaited=packer.pack(session.awaited) if session.awaited else None,
        unmatched=packer.pack(session.unmatched) if session.unmatched else None,
        shelf=tuple(packer.pack(item) for item in session.shelf.items),
        presenting=session.presenting,
        is_opening=session.is_opening,
    )
    for upload in tuple(session.tab.inbox):
        packer.pack_file(upload.file)  # not stored, but its bytes are still needed
    session.tab.held = packer.needed
    return stored


def _unpack_file(stored: StoredFile | None, held: dict[str, bytes]) -> DataFile | None:
    """A stored file with its bytes, or None if the tab no longer had them all."""
    if not stored or stored.data not in held:
        return None
    joined = _unpack_file(stored.joined, held)
    if (stored.catalog and stored.catalog not in held) or (stored.joined and not joined):
        return None
    return DataFile(stored.name, held[stored.data], held[stored.catalog] if stored.catalog else None, joined)


def _unpack(stored: StoredStudy, held: dict[str, bytes]) -> StudyWithFiles | Analysis:
    """A stored study on its data, or its analysis alone where those are gone or cannot be read."""
    analysis = saved.load(stored.analysis.encode())
    file = _unpack_file(stored.file, held)
    second = _unpack_file(stored.second, held)
    try:
        if file:
            study = reopened_study(file, analysis)
        elif analysis.source.example and not stored.file:
            study = example(analysis.source.example)
        else:
            return analysis
        study = replace(study, analysis=analysis, second=None)
        if second and analysis.cohort:
            study = replace(study, second=read_validation_table(study, second, analysis.cohort.source.layout))
        return StudyWithFiles(study, file, second)
    except NoRoom:  # the tab keeps its files, and waits
        raise
    except (m.InputError, MemoryError, ReadingStopped):
        return analysis


def rebuild(stored: StoredSession, new: Session) -> Session:
    """The session that a tab had, from the bytes that it has sent to a `new` one. What lacks its file awaits it."""
    held = new.tab.held
    session = Session(
        new.loaded, from_command_line=new.from_command_line, presenting=stored.presenting, tab=TabLink(held=held)
    )
    session.is_opening = stored.is_opening
    for item in stored.shelf:
        work = _unpack(item, held)
        session.shelf.items.append(work if item.file else analysis_of(work))

    in_use = _unpack(stored.loaded, held)
    if isinstance(in_use, StudyWithFiles):
        session.loaded = in_use
    else:
        session.open_analysis(in_use)
    if stored.draft:
        _restore_draft(session, _unpack(stored.draft, held), analysis_of(in_use))
    if stored.awaited:
        session.stop_awaiting()
        session.awaited = analysis_of(_unpack(stored.awaited, held))
        unmatched = _unpack(stored.unmatched, held) if stored.unmatched else None
        if isinstance(unmatched, StudyWithFiles):
            session.unmatched = unmatched
    return session


def _restore_draft(session: Session, draft: StudyWithFiles | Analysis, in_use: Analysis) -> None:
    """Make it the draft again. One that has lost its file goes on the shelf, if it has pins on data of its own."""
    if isinstance(draft, StudyWithFiles):
        if draft.study.analysis.source == session.study.analysis.source:
            # A workspace tells a change of columns from a change of data by whether the table is the same object.
            draft = draft.with_study(replace(draft.study, table=session.study.table))
        session.begin(draft)
    elif draft.pins and draft.source != in_use.source:
        session.shelf.add(draft)


def continue_from(session: Session, former: Session, target: LinkTarget) -> None:
    """Go on from a copy of the former session, so that a duplicated tab has work of its own.

    If the address asks for other data, the session keeps those, and the former work goes on its shelf.
    """
    session.shelf = Shelf(list(former.shelf.items))
    session.tab.held = former.tab.held | session.tab.held
    if target.is_new_file or target.example not in (None, former.study.analysis.source.example):
        if former.awaited:
            session.shelf.add(former.awaited)
        session.shelf.add(former.loaded)
        return
    linked = session.study
    session.loaded = former.loaded
    session.draft = former.draft
    session.unread = former.unread
    session.shape_form = former.shape_form
    session.to_join = former.to_join
    session.first_of_two = former.first_of_two
    session.awaited = former.awaited
    session.unmatched = former.unmatched
    session.presenting = former.presenting
    session.is_opening = former.is_opening
    session.tab.half_typed = dict(former.tab.half_typed)
    session.tab.inbox = [*former.tab.inbox, *session.tab.inbox]
    if target.has_rule:
        _take_rule_of(linked, session)


def _take_rule_of(linked: Study, session: Session) -> None:
    study = session.study
    if linked.score.column != study.score.column or linked.rule != study.rule:
        session.propose(study.on_score(linked.score.column).with_rule(linked.rule))
