"""One visitor's work, and the ways in which it changes. Every cache hangs from it, so no other visitor shares one."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Lock

from cutline import metrics as m
from cutline.dashboard.controls.input_queue import Inputs
from cutline.examples import EXAMPLES, example
from cutline.files.file_formats import DataFile
from cutline.files.pick_sheet import errors_name_the_sheet
from cutline.study import Study, from_paper
from cutline.study.analysis import Analysis
from cutline.study.merging import is_part_of, merged
from cutline.study.opening import guessed, read, reopened
from cutline.study.renaming import absent, renamed
from cutline.study.study_cases import Cache
from cutline.tables.table import Table, TableLayout

MOST_UNPINNED = 3  # of the analyses on the shelf


@dataclass(frozen=True)
class Loaded:
    """A study, the file that it was read from, and its validation file. An example has no file."""

    study: Study
    file: DataFile | None = None
    second: DataFile | None = None

    def at(self, study: Study) -> "Loaded":
        return Loaded(study, self.file, self.second if study.second else None)


@dataclass(frozen=True)
class Unread:
    """A workbook whose sheet could not be used. It stays at hand so that another can be tried."""

    file: DataFile
    sheets: tuple[str, ...]


@dataclass(eq=False)
class Session:
    """`loaded` always works. A change of data or columns waits as the `draft` until it works too, with the reason in
    `question`. `awaited` is an analysis whose file must be uploaded again, and `unmatched` a file that was given for it
    but lacks some of its columns. `shelf` holds what was replaced. `named` is the file from the command line, for a
    visitor with the `token`. `downloads` are still to be prepared, and `fields` are the keys of the widgets whose
    values are no part of the analysis.

    The rest is for the visitor's tab, which alone knows the `key`. A session is `arriving` until the tab has said, in
    its `greeting`, what it held before. `held` are the files' bytes under the handles that the tab knows them by,
    `inbox` the uploads that are still to be read, `outbox` the downloads that are still to be fetched, and `heard` the
    time of the tab's last message. `half_typed` is the text that the tab found in its boxes, by their keys' classes.
    `last_chosen` has, for each kind of upload, the time at which the visitor chose the newest file to have arrived.
    """

    loaded: Loaded
    draft: Loaded | None = None
    question: m.InputError | None = None
    awaited: Analysis | None = None
    unmatched: Loaded | None = None
    unread: Unread | None = None
    shelf: list[Loaded | Analysis] = field(default_factory=list)
    named: Loaded | None = None
    token: str = field(default="", repr=False)
    error: str = ""
    presenting: bool = False
    jobs: list[Callable[[], object]] = field(default_factory=list)
    inputs: Inputs = field(default_factory=Inputs)
    downloads: dict[str, Callable[[], bytes | None]] = field(default_factory=dict)
    wishes_heard: set[str] = field(default_factory=set)  # the ids of the pictures that were asked for
    fields: set[str] = field(default_factory=set)
    settling: Lock = field(default_factory=Lock)
    cut_short: bool = False

    key: str = field(default_factory=secrets.token_urlsafe, repr=False)
    arriving: bool = False
    greeting: bytes | None = field(default=None, repr=False)
    held: dict[str, bytes] = field(default_factory=dict, repr=False)
    inbox: list[tuple[str, DataFile]] = field(default_factory=list)
    outbox: dict[str, DataFile] = field(default_factory=dict, repr=False)
    heard: int = 0
    last_chosen: dict[str, int] = field(default_factory=dict)
    half_typed: dict[str, str] = field(default_factory=dict, repr=False)

    @property
    def study(self) -> Study:
        return self.loaded.study

    @property
    def working(self) -> Loaded:
        """What the Data page edits."""
        return self.draft or self.loaded

    @property
    def held_up(self) -> bool:
        """Whether pages of results would show something else in place of the visitor's work."""
        return bool(self.awaited or (self.question and self.working.file and not self.loaded.file))

    @property
    def shelved(self) -> list[Analysis]:
        return list(map(analysis_of, self.shelf))

    def shelve(self, item: Loaded | Analysis | None) -> None:
        """The newest comes first. Older ones stay if there is work in them, and only one keeps its file."""
        if not item or (analysis_of(item).source.example and not analysis_of(item).pins):
            return
        if isinstance(item, Loaded):
            self.shelf = list(self.shelved)
        same = next((each for each in self.shelf if analysis_of(each) == analysis_of(item)), None)
        older = [each for each in self.shelf if has_work(analysis_of(each)) and analysis_of(each) != analysis_of(item)]
        surplus = [each for each in older if not analysis_of(each).pins][MOST_UNPINNED:]
        self.shelf = [same if isinstance(same, Loaded) else item, *(each for each in older if each not in surplus)]

    def keep(self, study: Study) -> None:
        """Take a change that leaves the cases as they are."""
        if self.draft and self.draft.study.table is study.table:
            self.draft = self.question = None
        self.loaded = self.loaded.at(study)

    def record_rankings(self) -> None:
        """Put on record the rankings that a page has shown. This is no edit: a draft and its question stay."""
        with self.settling:
            recorded = self.study.with_rankings_on_record()
            if recorded.analysis.record != self.study.analysis.record:
                self.loaded = self.loaded.at(recorded)
                self.inputs.note_change()

    def propose(self, study: Study) -> None:
        """Take a change that may not work."""
        if study.table is self.working.study.table:
            self.draft = self.working.at(study)
        else:
            self.begin(self.loaded.at(study))

    def begin(self, loaded: Loaded) -> None:
        """Take other data, which may not work."""
        self.cancel()
        self.draft, self.unread = loaded, None

    def cancel(self) -> None:
        """Give up the change that raised a question. An analysis that came with it can be gone back to."""
        draft, self.draft, self.question = self.draft, None, None
        if draft and draft.study.table is not self.study.table and has_work(draft.study.analysis):
            self.shelve(draft)

    def stop(self) -> None:
        """Give up the downloads, and what was being read or tried when `settle` was cut short. A question stays."""
        self.downloads = {}
        self.inputs.drop_presses()
        if self.cut_short:
            self.jobs, self.inbox = [], []
            self.cancel()

    def later(self, job: Callable[[], object]) -> None:
        """Run a job at the top of the page, where it can show progress and where its error is caught."""
        self.jobs.append(job)

    def settle(self, first: Callable[[], object] = lambda: None) -> None:
        """Run the jobs, and then the inputs that are up to date. The jobs that `first` adds go before the others.

        A click elsewhere can interrupt this, and the next run then takes it up.
        """
        with self.settling:
            self.cut_short = True
            self.inputs.collect()
            if not self.inputs.has_press_from_before_error():
                self.error = ""
            waiting, self.jobs = self.jobs, []
            try:
                try:
                    first()
                finally:
                    self.jobs += waiting
                self._run_jobs()
                self.cut_short = False
            except Exception:  # a fault in Cutline itself must not come back on every page
                self.stop()
                raise

    def _run_jobs(self) -> None:
        """Each job begins from the last one's result, so any new draft is tried in between."""
        tried = None
        while self.jobs or self._queue_input():
            before = self.draft
            try:
                self.jobs[0]()
                self.inputs.note_change()
            except m.InputError as error:
                self.error = error.message
            self.jobs.pop(0)
            if self.draft is not before:
                tried = self.draft
                self._try_draft()
        if self.draft is not tried:
            self._try_draft()

    def _queue_input(self) -> bool:
        """Make a job of the next input, if it is up to date. No button acts on top of a value that was refused."""
        if self.error:
            self.inputs.drop_presses()
        job = self.inputs.take_current()
        if job:
            self.jobs.append(job)
        return job is not None

    def _try_draft(self) -> None:
        if not self.draft:
            return
        try:
            self.draft.study.counts.matrix(self.draft.study.rule)
        except m.InputError as question:
            self.question = question.with_traceback(None)
            return
        same_file = self.draft.study.analysis.source == self.study.analysis.source
        if self.draft.study.table is not self.study.table and (self.study.analysis.pins or not same_file):
            self.shelve(self.loaded.at(replace(self.study, cache=Cache())))
        self.loaded, self.draft, self.question = self.draft, None, None
        self.inputs.note_change()

    def open_file(self, file: DataFile, layout: TableLayout | None = None) -> None:
        """Read a file under the analysis that awaits it or was made on it, or else under guessed columns."""
        if awaited := self.awaited:
            source = replace(awaited.source, layout=layout or awaited.source.layout)
            given = Loaded(reopened(file, replace(awaited, source=source)), file)
            if given.study.analysis.source == awaited.source:
                self.awaited = self.unmatched = None
                self.begin(given)
            else:
                self.carry_over(awaited, given)
        elif layout or not self.recognises(file):
            self.open_afresh(file, layout)

    def recognises(self, file: DataFile) -> bool:
        """Return to the analysis of this very file, if there is one."""
        if self.loaded.file and file.data == self.loaded.file.data:
            self.cancel()
            return True
        earlier = [each for each in self.shelved if has_work(each)]
        fingerprint = file.fingerprint() if earlier else None
        found = next((each for each in earlier if each.source.fingerprint == fingerprint), None)
        if found:
            self.go_back(found)
            if self.awaited:
                self.open_file(file)
        return bool(found)

    def open_afresh(self, file: DataFile, layout: TableLayout | None = None) -> None:
        table = read(file, layout)
        with errors_name_the_sheet(table.sheets, table.sheet):
            self.begin(Loaded(guessed(table, layout or TableLayout()), file))
        self.dismiss()

    def open_example(self, name: str) -> None:
        self.begin(Loaded(example(name)))
        self.dismiss()

    def dismiss(self) -> None:
        """Stop waiting for an analysis's file."""
        self.shelve(self.awaited)
        self.awaited = self.unmatched = None

    def open_analysis(self, analysis: Analysis) -> None:
        """Apply a saved analysis to its data if those are at hand, and else ask for them."""
        source = analysis.source
        at_hand = [each for each in (self.working, self.loaded, *self.shelf, self.named) if isinstance(each, Loaded)]
        found = next((each for each in at_hand if each.study.table.fingerprint == source.fingerprint), None)
        typed = from_paper.file_of(source)
        if found and found.file:
            second = found.study.second
            same = second and analysis.cohort and analysis.cohort.source.fingerprint == second.fingerprint
            self.begin(found.at(replace(reopened(found.file, analysis), second=second if same else None)))
        elif typed:
            self.begin(Loaded(reopened(typed, analysis), typed))
        elif source.example in EXAMPLES:
            self.begin(Loaded(replace(example(source.example), analysis=analysis)))
        else:
            self.dismiss()
            self.awaited = analysis
            return
        self.dismiss()

    def go_back(self, analysis: Analysis) -> None:
        item = next((each for each in self.shelf if analysis_of(each) == analysis), None)
        if isinstance(item, Loaded):
            self.begin(item)
            self.dismiss()
        elif item:
            self.open_analysis(item)
        self.shelf = [each for each in self.shelf if analysis_of(each) != analysis]

    def analysis_to_offer(self) -> Analysis | None:
        """The earlier analysis whose settings and pins are most likely wanted on the file in hand."""
        if not self.working.file:
            return None
        now = self.working.study.analysis
        table = self.working.study.table

        def suits(earlier: Analysis) -> bool:
            if not earlier.pins:
                return has_work(earlier) and not has_work(now) and fits(earlier, table)
            if now.pins and is_part_of(earlier, now):
                return False
            return fits(earlier, table) or not earlier.source.example

        others = (self.study.analysis, *self.shelved)  # the first is still in use while the new file holds a question
        return min(filter(suits, others), key=lambda earlier: not fits(earlier, table), default=None)

    def carry_over(self, analysis: Analysis, onto: Loaded, names: dict[str, str] | None = None) -> None:
        """Apply an analysis to other data. If they lack some of its columns, wait for the `names` of those there.

        On the data in use, it is joined with the pins and the record that they already have.
        """
        table, source = onto.study.table, onto.study.analysis.source
        if analysis != self.awaited:
            self.dismiss()
        if names is None and absent(analysis, table):
            self.awaited, self.unmatched = analysis, onto
            return
        study = replace(onto.study, analysis=renamed(analysis, names or {}), second=None)
        moved = study.changed(source=source) if analysis.source.has_data_of(source) else study.moved_to(source)
        if table is self.study.table:
            own = self.study.analysis
            moved = replace(moved, analysis=merged(moved.analysis, own))
            if own.pins:
                self.shelve(own)
        self.dismiss()
        self.begin(onto.at(moved))


def analysis_of(item: Loaded | Analysis) -> Analysis:
    return item.study.analysis if isinstance(item, Loaded) else item


def has_work(analysis: Analysis) -> bool:
    selection = analysis.selection
    made = (analysis.pins, analysis.rules, analysis.derived, analysis.naming.scores, analysis.naming.classes)
    return any((*made, analysis.cohort, selection.where, selection.held_out))


def fits(analysis: Analysis, table: Table) -> bool:
    return all(map(table.has, (analysis.selection.outcome.column, *analysis.columns_behind(analysis.scores[0].column))))
