"""A view: one result, the section that presents it, and where it belongs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from cutline import metrics as m
from cutline.study import Study

from .blocks import Block, Note, Section

R = TypeVar("R")


@dataclass(frozen=True, eq=False)
class View(Generic[R]):
    """Calling a view gives its section.

    `key` is its result's place in the JSON of `evaluate`. `part` is the tick for it in a report; with `on_request`
    that starts unticked. `page` lists it on that page, with the controls of its `settings`. `needs` says what a study
    lacks for it, and `methods` are its sentences of the methods paragraph. One that `always_resamples` has nothing to
    show without its bootstrap. One that is `at_rule` depends on the current rule. One that is about the
    score `alone` sets a compound rule aside, and says so.
    """

    present: Callable[[Study, R], Sequence[Block]]
    title: str
    question: str
    result: Callable[[Study], R]
    key: str = ""
    part: str = ""
    on_request: bool = False
    page: str = ""
    at_rule: bool = False
    alone: bool = False
    always_resamples: bool = False
    settings: tuple[str, ...] = ()
    needs: Callable[[Study], str] = lambda _: ""
    methods: Callable[[Study], Iterable[str]] = lambda _: ()

    def of(self, study: Study) -> R:
        return (study.alone if self.alone else study).view(self.result)

    def __call__(self, study: Study) -> Section:
        return study.view(self._section)

    def _section(self, study: Study) -> Section:
        if need := self.needs(study):
            return Section(self.title, self.question, [Note(need)])
        if self.alone and (own := study.alone) is not study:
            said = [Note(study.names.alone(study.rule), "caution")] if study.rule.is_compound else []
            return Section(self.title, self.question, [*said, *self.present(own, self.of(study))])
        return Section(self.title, self.question, self.present(study, self.of(study)), study if self.at_rule else None)

    def refusal(self, study: Study) -> str:
        """Why the result cannot be had although nothing is lacking, as with a group for every patient."""
        try:
            self.of(study)
        except m.InputError as error:
            return error.message
        return ""


def view(
    title: str, question: str, result: Callable[[Study], R], **placing: Any
) -> Callable[[Callable[[Study, R], Sequence[Block]]], View[R]]:
    """Makes a view of a function that presents a result."""
    return lambda present: View(present, title, question, result, **placing)
