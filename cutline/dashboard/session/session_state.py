"""One visitor's session: a workspace, and the queue of jobs that change it at the top of each run of a page."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock

from cutline import metrics as m
from cutline.dashboard.controls.input_queue import InputQueue, Job
from cutline.files.supervision import ReadingStopped
from cutline.study import Study
from cutline.study.analysis import Analysis

from .study_files import StudyWithFiles
from .tab_link import TabLink
from .workspace import Workspace


@dataclass(eq=False)
class Session(Workspace):
    """All that is one visitor's. Every cache hangs from it, so no other visitor shares one.

    Attributes:
        from_command_line: The file that Cutline was started with, for a visitor whose link had its `token`.
        is_opening: Whether the visitor has brought in data, and is still to be led on to the answer.
        shows_validation: Whether the page that was last drawn shows validation cases. A rule set then has seen them.
        error: The message of the last job that was refused.
        downloads: What makes each download that is still to be prepared, by its file's name.
        picture_ids: The ids of the requests for pictures that have been heard.
        settling: Held while jobs run, since a run that was overtaken can overlap its successor.
        was_cut_short: Whether the last `settle` was interrupted.
    """

    from_command_line: StudyWithFiles | None = None
    token: str = field(default="", repr=False)
    is_opening: bool = False
    error: str = ""
    presenting: bool = False
    shows_validation: bool = False
    jobs: list[Job] = field(default_factory=list)
    inputs: InputQueue = field(default_factory=InputQueue)
    downloads: dict[str, Callable[[], bytes | None]] = field(default_factory=dict)
    picture_ids: set[str] = field(default_factory=set)
    settling: Lock = field(default_factory=Lock)
    was_cut_short: bool = False
    tab: TabLink = field(default_factory=TabLink)

    def later(self, job: Job) -> None:
        """Run a job at the top of the page, where it can show progress and where its error is caught."""
        self.jobs.append(job)

    def settle(self, first: Job = lambda: None) -> None:
        """Run the jobs, and then the inputs that are up to date. The jobs that `first` adds go before the others.

        A click elsewhere can interrupt this, and the next run then takes it up.
        """
        with self.settling:
            self.was_cut_short = True
            self.inputs.collect()
            if not self.inputs.has_press_from_before_error():
                self.error = ""
            try:
                self._queue_ahead(first)
                self._run_jobs()
            except Exception:  # a fault in Cutline itself must not come back on every page
                self.stop()
                raise
            self.was_cut_short = False

    def stop(self) -> None:
        """Give up the downloads, and what was being read or tried when `settle` was cut short. A question stays."""
        self.downloads = {}
        self.inputs.drop_presses()
        if self.was_cut_short:
            self.jobs = []
            self.tab.inbox = []
            self.give_up_draft()

    def give_up_draft(self) -> None:
        """Cancel the draft at the visitor's wish. No answer is then to be led on to."""
        self.cancel()
        self.is_opening = False

    def give_up_awaited(self) -> None:
        """Stop waiting for an analysis's file at the visitor's wish. No answer is then to be led on to."""
        self.stop_awaiting()
        self.is_opening = False

    def record_rankings(self) -> None:
        """Put on record the rankings that a page has shown. This is no edit: a draft and its question stay."""
        with self.settling:
            recorded = self.study.with_rankings_on_record()
            if recorded.analysis.record != self.study.analysis.record:
                self.loaded = self.loaded.with_study(recorded)
                self.inputs.note_change()

    def _work_at_hand(self) -> list[StudyWithFiles | Analysis]:
        at_hand = super()._work_at_hand()
        if self.from_command_line:
            at_hand.append(self.from_command_line)
        return at_hand

    def _queue_ahead(self, add_jobs: Job) -> None:
        """Put the jobs that a function adds before those that are waiting."""
        waiting = self.jobs
        self.jobs = []
        try:
            add_jobs()
        finally:
            self.jobs += waiting

    def _run_jobs(self) -> None:
        """Run every job and input. Each begins from the last one's result, so any new draft is tried in between."""
        last_tried = None
        while self.jobs or self._queue_next_input():
            draft_before = self.draft
            study_before = self.study
            try:
                self.jobs[0]()
                self.inputs.note_change()
            except m.InputError as error:
                self.error = error.message
            except ReadingStopped as stop:
                self.error = str(stop)
            self.jobs.pop(0)  # only now, so that a job that is interrupted runs again
            if self.draft is not draft_before:
                last_tried = self.draft
                self._try_draft()
            self._record_moves_in_view(study_before)
        if self.draft is not last_tried:
            self._try_draft()

    def _record_moves_in_view(self, before: Study) -> None:
        study = self.study
        has_same_cases = study.analysis.validation_data == before.analysis.validation_data
        if self.shows_validation and has_same_cases and study.analysis.rules != before.analysis.rules:
            self.loaded = self.loaded.with_study(study.with_moves_seen(before))

    def _queue_next_input(self) -> bool:
        """Make a job of the next input if it is up to date, and return whether it was."""
        if self.error:
            self.inputs.drop_presses()  # no button acts on top of a value that was refused
        job = self.inputs.take_current()
        if job:
            self.jobs.append(job)
        return job is not None

    def _try_draft(self) -> None:
        if self.adopt_draft():
            self.inputs.note_change()
