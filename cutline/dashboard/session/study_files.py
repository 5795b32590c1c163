"""A study together with the files that it was read from, and a workbook that gave none."""

from dataclasses import dataclass

from cutline.files.file_formats import DataFile
from cutline.study import Study
from cutline.study.analysis import Analysis


@dataclass(frozen=True)
class StudyWithFiles:
    """A study, the `file` that it was read from, and its `second` file, for validation. An example has no file."""

    study: Study
    file: DataFile | None = None
    second: DataFile | None = None

    def with_study(self, study: Study) -> "StudyWithFiles":
        """A copy with a changed study. The validation file is let go if that study no longer has its table."""
        return StudyWithFiles(study, self.file, self.second if study.second else None)


@dataclass(frozen=True)
class UnreadWorkbook:
    """A workbook whose sheet could not be used. It stays at hand so that another of its `sheets` can be tried."""

    file: DataFile
    sheets: tuple[str, ...]


def analysis_of(work: StudyWithFiles | Analysis) -> Analysis:
    """The analysis in a piece of work, which may or may not still have its files."""
    return work.study.analysis if isinstance(work, StudyWithFiles) else work
