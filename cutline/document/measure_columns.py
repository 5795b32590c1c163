"""A measure's heading and its cells, both from one key, so that a label always means one formula."""

from collections.abc import Mapping
from dataclasses import dataclass

from cutline import metrics as m
from cutline import words

from .blocks import Row
from .table_cells import Number, number, with_interval


def no_call_qualifier(vocabulary: words.Vocabulary) -> str:
    """What follows the label of a figure from `Counts.judged`, where that differs from the plain matrix."""
    return f" (a case with no call counts as {vocabulary.phrases.wrong})"


@dataclass(frozen=True)
class MeasureColumn:
    """A table's column of one measure, with a cell for each matrix. A `qualifier` says how else those were counted."""

    vocabulary: words.Vocabulary
    key: str
    qualifier: str = ""

    @property
    def heading(self) -> words.Heading:
        """The measure's label."""
        return self.vocabulary.heading(self.key, self.qualifier)

    def cell(self, matrix: m.Matrix) -> Number:
        """The measure's value in a matrix."""
        return number(m.MEASURES[self.key](matrix.bare).value, words.style(self.key))

    def cell_with_interval(self, matrix: m.Matrix) -> Number:
        """The measure's value in a matrix, with its interval in brackets."""
        return with_interval(m.MEASURES[self.key](matrix), words.style(self.key))


@dataclass(frozen=True)
class PrevalenceColumn:
    """A table's column of a share that moves with the prevalence, such as the PPV, at any that is stated."""

    vocabulary: words.Vocabulary
    key: str
    prevalence: float | None

    @property
    def heading(self) -> words.Heading:
        """The share's label, with any stated prevalence."""
        return self.vocabulary.heading(self.key, words.at_stated(self.prevalence, short=True))

    def cell(self, matrix: m.Matrix) -> Number:
        """The share's value in a matrix that is reweighted to the prevalence."""
        share = m.MEASURES[self.key]
        assert isinstance(share, m.Share)
        return number(m.share_at(matrix, share.part, share.whole, self.prevalence))


def headline_columns(vocabulary: words.Vocabulary, has_middle: bool, qualifier: str = "") -> list[MeasureColumn]:
    """The columns of the sensitivity and the specificity that count every case."""
    return [MeasureColumn(vocabulary, key, qualifier) for key in m.headline_measures(has_middle)]


def measure_row(vocabulary: words.Vocabulary, key: str, *sides: Mapping[str, m.Estimate], qualifier: str = "") -> Row:
    """A table's row of one measure: its label, and its estimate on each side."""
    return Row([vocabulary.heading(key, qualifier), *(with_interval(side[key], words.style(key)) for side in sides)])


def kuhn_heading(vocabulary: words.Vocabulary, key: str) -> words.Heading:
    """The heading of one of Kuhn's measures for a rule with a middle, whose area leaves the middle's cases out."""
    return vocabulary.heading(key, f" {vocabulary.middle.among_answers}" if key == "auc" else "")


def target_label(vocabulary: words.Vocabulary, verdict: m.Verdict, has_middle: bool) -> str:
    """The label of the figure that a target was judged by, for a rule with or without a middle."""
    sensitivity, specificity = m.headline_measures(has_middle)
    if verdict.term.target == "sensitivity":
        return vocabulary.label(sensitivity)
    if verdict.term.target == "specificity":
        return vocabulary.label(specificity)
    return vocabulary.label(verdict.term.target) if verdict.term.target in m.TARGETS else verdict.label
