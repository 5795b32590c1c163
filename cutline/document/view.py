"""A view: one result, the section that presents it, and where it belongs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, Literal, TypeVar

from cutline import metrics as m
from cutline.study import Study
from cutline.words.terms import ViewWords

from .blocks import Block, Chart, Note, Section
from .cases_note import cases_note
from .citations import Sentence

R = TypeVar("R")
Output = Literal["evaluate", "compare", "report"]
Paragraph = Literal["score", "rule", "validation", "analysis"]


@dataclass(frozen=True, eq=False)
class View(Generic[R]):
    """One question about a study, with the numbers that answer it and their presentation. Calling it gives its section.

    Attributes:
        present: Gives the notes, tables and charts for a study and its result.
        name: What programs call the view. Unlike its title, it never changes.
        result: Gives the view's numbers.
        key: The result's place in the JSON of `evaluate`, if it has one there.
        more_results: Gives any further results that the section shows, by their places in that JSON.
        outputs: The commands that show it.
        part: Its tick in a report. A view with none is shown wherever the study has what it `needs`.
        on_request: Whether that tick starts empty.
        page: The page that lists it, with the controls of its `settings`.
        tab: On Check, the name of the `Place` that shows it.
        is_headline: Whether a notebook shows it unfolded.
        sides: Whether it is about "either" side's cases, always about those of "development", or about the study
            and so "neither". A section about cases says whose they are.
        at_rule: Whether it depends on the current rule, and so follows a drag.
        alone: Whether it is about the score alone. It then sets a rule's groups and second test aside, and says so.
        always_resamples: Whether it has nothing to show without its bootstrap.
        is_slow: Whether a report resamples to make it, so that a quick preview only names it.
        rests_on: The key of what it cannot do without, if some study's vocabulary does not offer that.
        needs: Says what a study lacks for it, or gives an empty text.
        counts: Gives the counts of the cases that its figures show, or None if those differ from line to line.
        is_reported: Whether a report has it, for a study that has what it needs.
        methods: Gives its sentences for the methods, which go in that `paragraph`.
    """

    present: Callable[[Study, R], Sequence[Block]]
    name: str
    title: str
    question: str
    result: Callable[[Study], R]
    key: str = ""
    more_results: Callable[[Study], dict[str, object]] = lambda _: {}
    outputs: tuple[Output, ...] = ("evaluate", "report")
    part: str = ""
    on_request: bool = False
    page: str = ""
    tab: str = ""
    settings: tuple[str, ...] = ()
    is_headline: bool = False
    sides: Literal["either", "development", "neither"] = "either"
    at_rule: bool = False
    alone: bool = False
    always_resamples: bool = False
    is_slow: bool = False
    rests_on: str = ""
    needs: Callable[[Study], str] = lambda _: ""
    counts: Callable[[Study], m.Counts | None] = lambda study: study.counts
    is_reported: Callable[[Study], bool] = lambda _: True
    methods: Callable[[Study], Iterable[Sentence]] = lambda _: ()
    paragraph: Paragraph = "analysis"

    def is_offered(self, study: Study) -> bool:
        """Whether the view means anything for a study's kind of outcome."""
        return study.vocabulary.offers(self.rests_on)

    def worded(self, study: Study) -> ViewWords:
        """The view's title and its question, if it has one, in a study's vocabulary."""
        title, question = study.vocabulary.terms.views.get(self.name, (self.title, self.question))
        return ViewWords(title, question if self.question else "")

    def of(self, study: Study) -> R:
        """The view's numbers for a study, worked out once."""
        study = self._on_its_side(study)
        subject = study.alone if self.alone else study
        return subject.result_of(self.result)

    def __call__(self, study: Study) -> Section:
        return self._on_its_side(study).result_of(self._section)

    def _on_its_side(self, study: Study) -> Study:
        return replace(study, side="development") if study.shows_validation and self.sides != "either" else study

    def section_of(self, study: Study, blocks: Sequence[Block]) -> Section:
        """A section with this view's name, title and question, about the side of a study that it goes by."""
        side = "" if self.sides == "neither" else self._on_its_side(study).whose_cases
        return Section(*self.worded(study), blocks, name=self.name, side=side)

    def _section(self, study: Study) -> Section:
        need = self.needs(study)
        if need:
            return self.section_of(study, [Note(need)])
        subject = study.alone if self.alone else study
        blocks = list(self.present(subject, self.of(study)))
        if subject is not study and study.rule.columns:
            blocks.insert(0, Note(study.names.alone(study.rule), "caution"))
        section = self.section_of(study, blocks)
        if self.sides != "neither" and any(isinstance(part, Chart) for part in section.parts):
            section = replace(section, cases=cases_note(subject, self.counts(subject)))
        return replace(section, study=study) if subject is study and self.at_rule else section

    def refusal(self, study: Study) -> str:
        """Why the result cannot be had although nothing is lacking, as with a group for every patient; else empty."""
        try:
            self.of(study)
        except m.InputError as error:
            return error.message
        return ""


def view(
    name: str, title: str, question: str, result: Callable[[Study], R], **placing: Any
) -> Callable[[Callable[[Study, R], Sequence[Block]]], View[R]]:
    """Make a `View` of a function that presents a result. `placing` has the view's other attributes."""
    if "rests_on" in placing:
        placing["needs"] = partial(_needs_truth, placing["rests_on"], placing.get("needs", View.needs))
    return lambda present: View(present, name, title, question, result, **placing)


def _needs_truth(premise: str, other_needs: Callable[[Study], str], study: Study) -> str:
    if study.vocabulary.offers(premise):
        return other_needs(study)
    return f"This needs each patient's true state, and “{study.analysis.comparator}” is only another method."
