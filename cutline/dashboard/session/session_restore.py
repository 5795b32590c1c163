"""What a tab keeps of its session, and how a new session takes that up.

The tab's storage holds a `Kept`, which has no rows. The files' bytes are in the tab's memory alone, by handle.
"""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from cutline import metrics as m
from cutline.examples import example
from cutline.files.file_formats import DataFile
from cutline.study import saved
from cutline.study.analysis import Analysis
from cutline.study.opening import read, reopened

from .session_state import Loaded, Session, analysis_of


@dataclass(frozen=True)
class KeptFile:
    """`data` and `catalog` are handles."""

    name: str
    data: str
    catalog: str | None = None


@dataclass(frozen=True)
class KeptStudy:
    analysis: str
    file: KeptFile | None = None
    second: KeptFile | None = None


@dataclass(frozen=True)
class Kept:
    """`forms` are the values of widgets that are no part of the analysis."""

    key: str
    token: str
    loaded: KeptStudy
    draft: KeptStudy | None = None
    awaited: KeptStudy | None = None
    unmatched: KeptStudy | None = None
    shelf: tuple[KeptStudy, ...] = ()
    presenting: bool = False
    forms: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Errand:
    """What a newly loaded address asks for: an example, a rule on it, or the file from the command line."""

    example: str | None = None
    rule: bool = False
    named_file: bool = False


def kept(state: Session) -> Kept:
    """This also lets go of the bytes that nothing needs any longer."""
    known, needed = dict(state.held), dict[str, bytes]()

    def handle(data: bytes) -> str:
        name = next((name for name, held in (known | needed).items() if held is data), secrets.token_hex(8))
        needed[name] = data
        return name

    def of_file(file: DataFile | None) -> KeptFile | None:
        if file is None:
            return None
        return KeptFile(file.name, handle(file.data), handle(file.catalog) if file.catalog else None)

    def of(item: Loaded | Analysis) -> KeptStudy:
        files = (item.file, item.second) if isinstance(item, Loaded) else ()
        return KeptStudy(saved.dump(analysis_of(item)).decode(), *map(of_file, files))

    draft, awaited, unmatched = (of(each) if each else None for each in (state.draft, state.awaited, state.unmatched))
    shelf = tuple(map(of, state.shelf))
    whole = Kept(state.key, state.token, of(state.loaded), draft, awaited, unmatched, shelf, state.presenting)
    for _, file in tuple(state.inbox):
        of_file(file)
    state.held = needed
    return whole


def rebuilt(was: Kept, new: Session) -> Session:
    """The session that a tab had, from the bytes that it has sent to a `new` one. What lacks its file awaits it."""

    def file(of: KeptFile | None) -> DataFile | None:
        if not of or any(handle not in new.held for handle in (of.data, of.catalog) if handle):
            return None
        return DataFile(of.name, new.held[of.data], new.held[of.catalog] if of.catalog else None)

    def item(of: KeptStudy) -> Loaded | Analysis:
        analysis, first, second = saved.load(of.analysis.encode()), file(of.file), file(of.second)
        with suppress(m.InputError, MemoryError):
            if first or (analysis.source.example and not of.file):
                study = reopened(first, analysis) if first else example(analysis.source.example or "")
                wanted = (analysis.selection.outcome.column, study.score.column)
                table = read(second, analysis.cohort.source.layout, wanted) if second and analysis.cohort else None
                return Loaded(replace(study, analysis=analysis, second=table), first, second)
        return analysis

    state = Session(new.loaded, named=new.named, held=new.held, presenting=was.presenting)
    state.shelf = [item(each) if each.file else analysis_of(item(each)) for each in was.shelf]
    loaded, draft = item(was.loaded), was.draft and item(was.draft)
    if isinstance(loaded, Loaded):
        state.loaded = loaded
    else:
        state.open_analysis(loaded)
    if isinstance(draft, Loaded):
        same_table = draft.study.analysis.source == state.study.analysis.source
        state.begin(draft.at(replace(draft.study, table=state.study.table)) if same_table else draft)
    elif draft and draft.source != analysis_of(loaded).source:
        state.shelve(draft if draft.pins else None)
    if was.awaited:
        state.dismiss()
        state.awaited = analysis_of(item(was.awaited))
        unmatched = was.unmatched and item(was.unmatched)
        state.unmatched = unmatched if isinstance(unmatched, Loaded) else None
    return state


def take_up(state: Session, former: Session, errand: Errand) -> None:
    """Go on from a copy of the former session, so that a duplicated tab has work of its own."""
    linked, state.shelf = state.study, list(former.shelf)
    state.held = former.held | state.held
    if errand.named_file or errand.example not in (None, former.study.analysis.source.example):
        for item in (former.awaited, former.loaded):
            state.shelve(item)
        return
    state.loaded, state.draft, state.unread = former.loaded, former.draft, former.unread
    state.awaited, state.unmatched = former.awaited, former.unmatched
    state.half_typed = dict(former.half_typed)
    state.inbox, state.presenting = [*former.inbox, *state.inbox], former.presenting
    if errand.rule and (linked.score.column, linked.rule) != (state.study.score.column, state.study.rule):
        state.propose(state.study.on_score(linked.score.column).with_rule(linked.rule))
