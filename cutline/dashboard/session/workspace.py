"""Which data and analysis a visitor has in use, and the ways in which they are replaced without losing work."""

from dataclasses import dataclass, field, replace

from cutline import metrics as m
from cutline.examples import EXAMPLES, example
from cutline.files.file_formats import DataFile
from cutline.files.pick_sheet import errors_name_the_sheet
from cutline.study import Study, from_paper
from cutline.study.analysis import Analysis, Source
from cutline.study.analysis_merge import is_part_of, merge_analyses
from cutline.study.opening import read, reopened_study
from cutline.study.renaming import absent_columns, with_columns_renamed
from cutline.study.shaping import in_proposed_shape, shape_question, study_of_new_table
from cutline.study.study_cache import StudyCache
from cutline.tables.table import Table, TableLayout

from .shelf import Shelf, has_work
from .study_files import StudyWithFiles, UnreadWorkbook


@dataclass(eq=False)
class Workspace:
    """The study in use, any change that is not yet in use, and the work that was replaced.

    Attributes:
        loaded: The study that the pages of results show. Its cases can always be read.
        draft: A change of data or columns. It waits here until its cases can be read too.
        question: Why the draft's cases cannot be read.
        awaited: An analysis whose file must be uploaded again.
        unmatched: A file that was given for the awaited analysis, but lacks some of its columns.
        unread: A workbook for which another sheet must be chosen.
        first_of_two: A file that waits for another, where an analysis joins two.
        shape_form: The shape whose form is open on Data, by its label.
        to_join: A file that was given in that form. It is no part of the data until the join is taken.
    """

    loaded: StudyWithFiles
    draft: StudyWithFiles | None = None
    question: m.InputError | None = None
    awaited: Analysis | None = None
    unmatched: StudyWithFiles | None = None
    unread: UnreadWorkbook | None = None
    first_of_two: DataFile | None = None
    shape_form: str = ""
    to_join: DataFile | None = None
    shelf: Shelf = field(default_factory=Shelf)

    @property
    def study(self) -> Study:
        """The study in use."""
        return self.loaded.study

    @property
    def working(self) -> StudyWithFiles:
        """What the Data page edits: the draft, or else the study in use."""
        return self.draft or self.loaded

    @property
    def is_held_up(self) -> bool:
        """Whether the pages of results would show something else in place of the visitor's work."""
        first_file_has_question = self.question and self.working.file and not self.loaded.file
        return bool(self.awaited or first_file_has_question)

    def keep(self, study: Study) -> None:
        """Put to use at once a change that leaves the cases as they are."""
        if self.draft and self.draft.study.table is study.table:
            self._drop_draft()
        self.loaded = self.loaded.with_study(study)

    def propose(self, study: Study) -> None:
        """Make a draft of a change after which the cases may be unreadable."""
        if study.table is self.working.study.table:
            self.draft = self.working.with_study(study)
        else:
            self.begin(self.loaded.with_study(study))

    def begin(self, loaded: StudyWithFiles) -> None:
        """Make a draft of other data, whose cases may be unreadable."""
        self.cancel()
        self.draft = loaded
        self.unread = None
        self.close_shape_form()

    def close_shape_form(self) -> None:
        """Leave the form of a shape, and let go of any file that was given in it."""
        self.shape_form = ""
        self.to_join = None

    @property
    def file_to_reshape(self) -> DataFile:
        """The file in hand, with any that is about to be joined to it."""
        file = self.working.file
        assert file
        return replace(file, joined=self.to_join) if self.to_join else file

    def cancel(self) -> None:
        """Give up the draft. An analysis that came with it goes on the shelf."""
        draft = self.draft
        self._drop_draft()
        if draft and draft.study.table is not self.study.table and has_work(draft.study.analysis):
            self.shelf.add(draft)

    def _drop_draft(self) -> None:
        self.draft = None
        self.question = None

    def adopt_draft(self) -> bool:
        """Put the draft to use if its cases can be read, and return whether they can. If not, set the `question`."""
        draft = self.draft
        if not draft:
            return False
        try:
            draft = self._settle_shape(draft)
            draft.study.counts.matrix(draft.study.rule)
        except m.InputError as question:
            self.question = question.with_traceback(None)
            return False
        is_same_source = draft.study.analysis.source == self.study.analysis.source
        if draft.study.table is not self.study.table and (self.study.analysis.pins or not is_same_source):
            self.shelf.add(self.loaded.with_study(replace(self._with_its_totals(), cache=StudyCache())))
        self.loaded = draft
        self._drop_draft()
        return True

    def _with_its_totals(self) -> Study:
        """The study in use, with the totals that a later period would be held against if it has work to carry over."""
        return self.study.reviewed() if has_work(self.study.analysis) else self.study

    def _settle_shape(self, draft: StudyWithFiles) -> StudyWithFiles:
        """Give the draft any shape that is proposed, and raise the question if its shape is still in doubt."""
        if draft.study.analysis.proposed_shape is None or not draft.file:
            return draft
        self.draft = draft.with_study(in_proposed_shape(draft.study, draft.file))
        question = shape_question(self.draft.study, draft.file)
        if question:
            raise question
        return self.draft.with_study(self.draft.study.changed(proposed_shape=None))

    def with_its_partner(self, file: DataFile, source: Source) -> DataFile | None:
        """A file with the one that is joined to it, once both have come, in either order. Until then it is None.

        Where the data were not joined to a second file, the file needs no partner.
        """
        if not source.shape.joined_file or file.joined:
            return file
        earlier = self.first_of_two
        if earlier is None:
            self.first_of_two = file
            return None
        self.first_of_two = None
        if earlier.name == source.shape.joined_file or earlier.fingerprint() == source.joined_fingerprint:
            return replace(file, joined=earlier)
        return replace(earlier, joined=file)

    def stop_awaiting(self) -> None:
        """Stop waiting for an analysis's file, and put that analysis on the shelf."""
        if self.awaited:
            self.shelf.add(self.awaited)
        self.awaited = None
        self.unmatched = None
        self.first_of_two = None

    def _switch_to(self, loaded: StudyWithFiles) -> None:
        """Make a draft of other data, in place of any that are awaited."""
        self.begin(loaded)
        self.stop_awaiting()

    def open_example(self, name: str) -> None:
        """Make a draft of one of the `EXAMPLES`."""
        self._switch_to(StudyWithFiles(example(name)))

    def open_file(self, file: DataFile, layout: TableLayout | None = None) -> None:
        """Read a file under the analysis that awaits it or was made on it, or else under guessed columns."""
        if self.awaited:
            whole = self.with_its_partner(file, self.awaited.source)
            if whole:
                self._open_for_awaited(self.awaited, whole, layout)
        elif layout or not self.return_to_work_on(file):
            self.open_afresh(file, layout)

    def _open_for_awaited(self, awaited: Analysis, file: DataFile, layout: TableLayout | None) -> None:
        source = replace(awaited.source, layout=layout or awaited.source.layout)
        uploaded = StudyWithFiles(reopened_study(file, replace(awaited, source=source)), file)
        if uploaded.study.analysis.source == awaited.source:
            self.awaited = None
            self._switch_to(uploaded)
        else:
            self.carry_over(awaited, uploaded)

    def return_to_work_on(self, file: DataFile) -> bool:
        """Go back to the analysis of this very file, and return whether there is one."""
        if self.loaded.file and file.data == self.loaded.file.data:
            self.cancel()
            return True
        earlier = self.shelf.work_on(file)
        if not earlier:
            return False
        self.go_back(earlier)
        if self.awaited:
            self.open_file(file)
        return True

    def open_afresh(self, file: DataFile, layout: TableLayout | None = None) -> None:
        """Read a file under guessed columns, whatever was done with it before."""
        table = read(file, layout)
        with errors_name_the_sheet(table.sheets, table.sheet):
            study = study_of_new_table(table, layout or TableLayout(), file)
        self._switch_to(StudyWithFiles(study, file))

    def open_analysis(self, analysis: Analysis) -> None:
        """Apply a saved analysis to its data if those are at hand, and else wait for them."""
        loaded = self._with_its_data(analysis)
        if loaded:
            self._switch_to(loaded)
        else:
            self.stop_awaiting()
            self.awaited = analysis

    def _work_at_hand(self) -> list[StudyWithFiles | Analysis]:
        """All the work whose files, if it has any, need no new upload."""
        return [self.working, self.loaded, *self.shelf.items]

    def _with_its_data(self, analysis: Analysis) -> StudyWithFiles | None:
        """An analysis on its data, where those are a file at hand, a typed table that it holds, or an example."""
        source = analysis.source
        for work in self._work_at_hand():
            if isinstance(work, StudyWithFiles) and work.file and _has_files_of(work.study.analysis.source, source):
                second = _validation_table_of(analysis, work.study)
                return work.with_study(replace(reopened_study(work.file, analysis), second=second))
        typed_table = from_paper.typed_file_of(source)
        if typed_table:
            return StudyWithFiles(reopened_study(typed_table, analysis), typed_table)
        if source.example in EXAMPLES:
            return StudyWithFiles(replace(example(source.example), analysis=analysis))
        return None

    def go_back(self, analysis: Analysis) -> None:
        """Take an analysis off the shelf and open it."""
        work = self.shelf.find(analysis)
        if isinstance(work, StudyWithFiles):
            self._switch_to(work)
        elif work:
            self.open_analysis(work)
        self.shelf.remove(analysis)

    def analysis_to_offer(self) -> Analysis | None:
        """The earlier analysis whose settings and pins are most likely wanted on the file in hand."""
        if not self.working.file:
            return None
        study = self.working.study
        # The analysis in use is an earlier one too, for as long as the new file holds a question.
        earlier = [self.study.analysis, *self.shelf.analyses]
        offers = [analysis for analysis in earlier if _is_worth_offering(analysis, study)]
        fitting = [analysis for analysis in offers if has_main_columns(study.table, analysis)]
        return next(iter(fitting or offers), None)

    def carry_over(self, analysis: Analysis, onto: StudyWithFiles, names: dict[str, str] | None = None) -> None:
        """Apply an analysis to other data. If they lack some of its columns, wait for the `names` of those there.

        On the data in use, it is joined with the pins and the record that they already have.
        """
        table = onto.study.table
        if analysis == self.study.analysis and table is not self.study.table:
            analysis = self._with_its_totals().analysis
        if analysis != self.awaited:
            self.stop_awaiting()
        if names is None and absent_columns(analysis, table):
            self.awaited = analysis
            self.unmatched = onto
            return
        source = onto.study.analysis.source
        study = replace(onto.study, analysis=with_columns_renamed(analysis, names or {}), second=None)
        if analysis.source.has_data_of(source):
            study = study.changed(source=source)
        else:
            study = study.moved_to(source)
        if table is self.study.table:
            in_use = self.study.analysis
            study = replace(study, analysis=merge_analyses(study.analysis, in_use))
            if in_use.pins:
                self.shelf.add(in_use)
        self.stop_awaiting()
        self.begin(onto.with_study(study))


def has_main_columns(table: Table, analysis: Analysis) -> bool:
    """Whether a table has an analysis's outcome, and all that its current score is made of."""
    columns = (analysis.selection.outcome.column, *analysis.columns_behind(analysis.scores[0].column))
    return all(table.has(column) for column in columns)


def _has_files_of(at_hand: Source, wanted: Source) -> bool:
    """Whether the files of one source include those of another."""
    has_joined = wanted.joined_fingerprint in ("", at_hand.joined_fingerprint)
    return at_hand.fingerprint == wanted.fingerprint and has_joined


def _validation_table_of(analysis: Analysis, study: Study) -> Table | None:
    """A study's validation table, if it is the one that the analysis was validated on."""
    if study.second and analysis.cohort and analysis.cohort.source.fingerprint == study.second.fingerprint:
        return study.second
    return None


def _is_worth_offering(earlier: Analysis, study: Study) -> bool:
    """Whether an earlier analysis has something that the study lacks, and could be meant for its data."""
    current = study.analysis
    if not earlier.pins:
        return has_work(earlier) and not has_work(current) and has_main_columns(study.table, earlier)
    if current.pins and is_part_of(earlier, current):
        return False
    return has_main_columns(study.table, earlier) or not earlier.source.example
