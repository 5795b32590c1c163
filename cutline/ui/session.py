"""One visitor's state. Every cache hangs from it, so nothing is shared with another visitor."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Lock

import streamlit as st

from cutline import metrics as m
from cutline.examples import EXAMPLES, example
from cutline.reading.choosing import on_sheet
from cutline.reading.files import File
from cutline.reading.table import Layout, Table
from cutline.study import Study
from cutline.study.analysis import Analysis
from cutline.study.cases import Cache
from cutline.study.opening import guessed, read, reopened

from . import launch
from .address import with_address

FIRST_EXAMPLE = "lvad"


@dataclass(frozen=True)
class Loaded:
    """A study and the file that it was read from. An example has no file."""

    study: Study
    file: File | None = None


@dataclass
class Session:
    """`loaded` always works. A change of data or columns waits as the `draft` until it works too, with the reason in
    `question`. `awaited` is an analysis whose file must be uploaded again. `shelf` holds what was replaced.
    `linked_example` and `linked_rule` say what the first address named.
    """

    loaded: Loaded
    draft: Loaded | None = None
    question: m.InputError | None = None
    awaited: Analysis | None = None
    shelf: list[Loaded | Analysis] = field(default_factory=list)
    error: str = ""
    token: str = ""
    linked_example: str | None = None
    linked_rule: bool = False
    presenting: bool = False
    restored: bool = False
    jobs: list[Callable[[], object]] = field(default_factory=list)
    settling: Lock = field(default_factory=Lock)
    identity: str = field(default_factory=secrets.token_hex)

    @property
    def study(self) -> Study:
        return self.loaded.study

    @property
    def working(self) -> Loaded:
        """What the Data page edits."""
        return self.draft or self.loaded

    @property
    def shelved(self) -> list[Analysis]:
        return list(map(_analysis, self.shelf))

    def shelve(self, item: Loaded | Analysis | None) -> None:
        """The newest comes first, and only it keeps its file. Older ones stay while they have pins."""
        if item and (_analysis(item).pins or not _analysis(item).source.example):
            older = [each for each in self.shelved if each.pins and each != _analysis(item)]
            self.shelf = [item, *older]

    def keep(self, study: Study) -> None:
        """Take a change that leaves the cases as they are."""
        if self.draft and self.draft.study.table is study.table:
            self.draft = self.question = None
        self.loaded = replace(self.loaded, study=study)

    def propose(self, study: Study) -> None:
        """Take a change that may not work."""
        self.draft = replace(self.loaded if study.table is self.study.table else self.working, study=study)

    def later(self, job: Callable[[], object]) -> None:
        """Run a job at the top of the page, where it can show progress and where its error is caught."""
        self.jobs.append(job)

    def settle(self) -> None:
        """Run the jobs and try the draft. A click elsewhere can interrupt this, and the next run then takes it up."""
        with self.settling:
            self.error = ""
            try:
                while self.jobs:
                    try:
                        self.jobs[0]()
                    except m.InputError as error:
                        self.error = error.message
                    self.jobs.pop(0)
                self._try_draft()
            except Exception:  # a fault in Cutline itself must not come back on every page
                self.jobs, self.draft, self.question = [], None, None
                raise

    def _try_draft(self) -> None:
        if not self.draft:
            return
        try:
            self.draft.study.cases_of(self.draft.study.score.column)
        except m.InputError as question:
            self.question = question.with_traceback(None)
            return
        same_file = self.draft.study.analysis.source == self.study.analysis.source
        if self.draft.study.table is not self.study.table and (self.study.analysis.pins or not same_file):
            self.shelve(replace(self.loaded, study=replace(self.study, cache=Cache())))
        self.loaded, self.draft, self.question = self.draft, None, None

    def open_file(self, file: File, layout: Layout | None = None) -> None:
        """Read a file under the analysis that awaits it, or else under guessed columns."""
        if self.awaited:
            source = replace(self.awaited.source, layout=layout or self.awaited.source.layout)
            study = reopened(file, replace(self.awaited, source=source))
            if fits(self.awaited, study.table):
                self.shelve(self.awaited if study.analysis.source != self.awaited.source else None)
                self.draft, self.awaited = Loaded(study, file), None
                return
        elif layout is None and not file.catalog and self.loaded.file and file.data == self.loaded.file.data:
            self.draft = self.question = None  # the same file again: its analysis stands
            return
        table = read(file, layout)
        with on_sheet(table.sheets, table.sheet):
            self.draft = Loaded(guessed(table, layout or Layout()), file)
        if self.awaited:
            self.dismiss()
            raise m.InputError("This file does not have the saved analysis's columns, so it was opened afresh.")

    def open_example(self, name: str) -> None:
        self.draft = Loaded(example(name))
        self.dismiss()

    def dismiss(self) -> None:
        """Stop waiting for an analysis's file."""
        self.shelve(self.awaited)
        self.awaited = None

    def open_analysis(self, analysis: Analysis) -> None:
        """Apply a saved analysis to its data if those are at hand, and else ask for them."""
        self.dismiss()
        source = analysis.source
        opening = launch.opening if launch.opening and launch.opening.admits(self.token) else None
        at_hand = [self.working, self.loaded, *([Loaded(opening.study, opening.file)] if opening else [])]
        found = next((each for each in at_hand if each.study.table.fingerprint == source.fingerprint), None)
        if source.example in EXAMPLES and not (found and found.file):
            self.draft = Loaded(replace(example(source.example), analysis=analysis))
        elif found and found.file:
            second = found.study.second
            same = second and analysis.cohort and analysis.cohort.source.fingerprint == second.fingerprint
            self.draft = Loaded(replace(reopened(found.file, analysis), second=second if same else None), found.file)
        else:
            self.awaited = analysis

    def resume(self, analysis: Analysis, same_run: bool) -> None:
        """Take up what this tab held before, unless the visitor came for another example or a newly named file."""
        other_example = self.linked_example not in (None, analysis.source.example)
        if other_example or ((self.loaded.file or self.draft) and not same_run):
            self.shelve(analysis)
            return
        linked = self.study
        self.open_analysis(analysis)
        if (
            self.draft
            and self.linked_rule
            and (linked.score.column, linked.rule) != (self.draft.study.score.column, self.draft.study.rule)
        ):
            self.propose(self.draft.study.on_score(linked.score.column).with_rule(linked.rule))

    def go_back(self, place: int) -> None:
        item = self.shelf.pop(place)
        if isinstance(item, Loaded):
            self.dismiss()
            self.draft = item
        else:
            self.open_analysis(item)

    def carry_over(self, analysis: Analysis) -> None:
        """Apply another analysis to the table now read."""
        now = self.working.study
        self.shelve(now.analysis if now.analysis.pins else None)
        self.dismiss()
        study, source = replace(now, analysis=analysis, second=None), now.analysis.source
        self.propose(study.changed(source=source) if analysis.source.has_data_of(source) else study.moved_to(source))


def _analysis(item: Loaded | Analysis) -> Analysis:
    return item.study.analysis if isinstance(item, Loaded) else item


def fits(analysis: Analysis, table: Table) -> bool:
    return table.has(analysis.scores[0].column) and table.has(analysis.selection.outcome.column)


def current() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = _begin()
    session: Session = st.session_state.session
    return session


def _begin() -> Session:
    """A first visit shows the file from the command line, or the example in the address, or the first example."""
    name, token = st.query_params.get("example"), st.query_params.get("token", "")
    session = Session(Loaded(with_address(example(name if name in EXAMPLES else FIRST_EXAMPLE))), token=token)
    if name in EXAMPLES:
        session.linked_example, session.linked_rule = name, "rule" in st.query_params
    elif launch.opening and launch.opening.admits(token):
        session.draft = Loaded(replace(launch.opening.study, cache=Cache()), launch.opening.file)
    return session
