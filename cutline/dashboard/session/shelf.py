"""The analyses that a visitor has replaced, and can go back to."""

from dataclasses import dataclass, field

from cutline.files.file_formats import DataFile
from cutline.study.analysis import Analysis

from .study_files import StudyWithFiles, analysis_of

MOST_UNPINNED = 3  # of the older analyses; one with pins is never dropped


def has_work(analysis: Analysis) -> bool:
    """Whether the user has put anything into an analysis beyond choosing its columns."""
    return bool(
        analysis.pins
        or analysis.rules
        or analysis.derived
        or analysis.naming.scores
        or analysis.naming.classes
        or analysis.cohort
        or analysis.selection.where
        or analysis.selection.held_out
    )


@dataclass
class Shelf:
    """Replaced work, newest first. To bound the memory, only one of the `items` keeps its files."""

    items: list[StudyWithFiles | Analysis] = field(default_factory=list)

    @property
    def analyses(self) -> list[Analysis]:
        """The analysis of each item."""
        return [analysis_of(item) for item in self.items]

    def find(self, analysis: Analysis) -> StudyWithFiles | Analysis | None:
        """The item that holds this analysis, if there is one."""
        return next((item for item in self.items if analysis_of(item) == analysis), None)

    def work_on(self, file: DataFile) -> Analysis | None:
        """The newest analysis with work in it that was made on this very file."""
        worked_on = [analysis for analysis in self.analyses if has_work(analysis)]
        if not worked_on:
            return None  # a fingerprint costs a pass over the file
        fingerprint = file.fingerprint()
        return next((analysis for analysis in worked_on if analysis.source.fingerprint == fingerprint), None)

    def add(self, work: StudyWithFiles | Analysis) -> None:
        """Put work first on the shelf, unless it is an example with no pins. Older items stay if they have work."""
        analysis = analysis_of(work)
        if analysis.source.example and not analysis.pins:
            return
        if isinstance(work, StudyWithFiles):
            self.items = list(self.analyses)  # the older ones give up their files
        else:
            work = self.find(analysis) or work  # if it is here with its files, it keeps them
        self.remove(analysis)
        self.items = [work, *self._worth_keeping()]

    def remove(self, analysis: Analysis) -> None:
        """Take an analysis off the shelf, if it is there."""
        self.items = [item for item in self.items if analysis_of(item) != analysis]

    def _worth_keeping(self) -> list[StudyWithFiles | Analysis]:
        """Every item with pins, and the newest few others that have work in them."""
        items = []
        unpinned = 0
        for item in self.items:
            analysis = analysis_of(item)
            if analysis.pins:
                items.append(item)
            elif has_work(analysis) and unpinned < MOST_UNPINNED:
                items.append(item)
                unpinned += 1
        return items
