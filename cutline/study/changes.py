"""A table with an analysis of it. The pages, the command line and the library all work through a `Study`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from cutline import metrics as m
from cutline.reading.cases import Selection
from cutline.reading.outcomes import Outcome
from cutline.reading.scores import Score
from cutline.reading.table import Layout, Table
from cutline.words import counted

from .analysis import MOST_PINS, Cohort, Entry, Origin, Pin, Source, Stated
from .cohorts import carried_selection
from .workings import Workings


def source_of(table: Table, layout: Layout, example: str | None = None) -> Source:
    return Source(table.name, table.fingerprint, replace(layout, sheet=table.sheet), example)


class Study(Workings):
    """Immutable: each change gives a new study that shares the cache, and keeps each rule's origin true."""

    def changed(self, **changes: Any) -> "Study":
        return replace(self, analysis=replace(self.analysis, **changes))

    def with_entry(self, entry: Entry, current: bool = True) -> "Study":
        """Set a score and its rule, and make it the current one."""
        column, entries = entry.score.column, self.analysis.entries
        others = tuple(other for other in entries if other.score.column != column)
        first = current or entries[0].score.column == column
        return self.changed(entries=(entry, *others) if first else (*others, entry))

    def with_score(self, score: Score, current: bool = True) -> "Study":
        """A score's rule is dropped if its direction or its order changes, since it then means something else."""
        before = self.entry(score.column)
        same = replace(before.score, probability=score.probability, missing=score.missing) == score
        stated = before.stated if same else None
        if stated and before.score.missing != score.missing:
            stated = _reopened(stated)
        return self.with_entry(Entry(score, stated), current)

    def with_rule(self, rule: m.Rule, origin: Origin = "explored", goal: str = "") -> "Study":
        return self.with_entry(Entry(self.score, Stated(rule, origin, goal)))

    def with_goal(self, goal: str) -> "Study":
        """The rule that a goal comes to; where nothing meets the goal, the nearest."""
        return self.with_entry(self.entry_for(self.choice(goal), goal))

    def with_paired_goal(self, goal: str) -> "Study":
        """The same for each compared score, in the cases that have them all."""
        study, (each, paired) = self, self.paired()
        for cases, counts in zip(each, paired.counts, strict=True):
            entry = self.entry_for(
                m.choose(counts, m.Goal.parse(goal), cases.risk_scale, self.analysis.prevalence), goal
            )
            study = study.with_entry(replace(entry, score=cases.score), current=False)
        return study

    def entry_for(self, choice: m.Choice, goal: str, rule: m.Rule | None = None) -> Entry:
        met = choice.status in ("met", "crossed")
        return Entry(self.score, Stated(rule or choice.rule, "explored", *((goal, "") if met else ("", goal))))

    def with_selection(self, selection: Selection) -> "Study":
        """With other cases, a rule no longer answers its goal, nor was it validated against them."""
        if replace(selection, identifier=self.analysis.selection.identifier) == self.analysis.selection:
            return self.changed(selection=selection)
        cohort = self.analysis.cohort if selection.outcome == self.analysis.selection.outcome else None
        study = self._restated(_reopened).changed(selection=selection, cohort=cohort)
        if selection.held_out == self.analysis.selection.held_out:
            return study
        origins: dict[Origin, Origin] = {"explored": "pooled"} if selection.held_out else {"pooled": "explored"}
        return study._restated(lambda stated: replace(stated, origin=origins.get(stated.origin, stated.origin)))

    def with_cohort(self, table: Table, layout: Layout | None = None, **meanings: tuple[str, ...]) -> "Study":
        """Validate on a second table with the same columns and subset. For one with other outcomes, `meanings` are
        its `event`, `non_event` and `leave_out`.
        """
        given = Outcome(self.cases.outcomes.assigned.column, **meanings)
        selection = carried_selection(self.analysis.selection, self.cases, table, given)
        cohort = Cohort(source_of(table, layout or Layout()), selection)
        return replace(self.without_cohort().changed(cohort=cohort), second=table)

    def moved_to(self, source: Source) -> "Study":
        """On other data than the analysis was made on. Optional columns that they lack are dropped."""
        earlier, origins = self.analysis.earlier, dict[Origin, Origin](prespecified="prespecified")
        if earlier and earlier.has_data_of(source):  # back on the data that those rules were set on
            origins["elsewhere"] = "pooled" if self.analysis.selection.held_out else "explored"

        def moved(stated: Stated) -> Stated:
            return Stated(stated.rule, origins.get(stated.origin, "elsewhere"))

        analysis, kept = self.analysis, self.table.if_present
        return self._restated(moved).changed(
            source=source,
            earlier=analysis.source,
            selection=replace(analysis.selection, identifier=kept(analysis.selection.identifier)),
            compared=tuple(filter(kept, analysis.compared)),
            group=kept(analysis.group),
            fold=kept(analysis.fold),
            cohort=None,
            judged=0,
        )

    def without_cohort(self) -> "Study":
        """If rules were judged on it, its name stays on record."""
        cohort, discarded = self.analysis.cohort, self.analysis.discarded
        if cohort and self.analysis.judged and cohort.source.title not in discarded:
            discarded += (cohort.source.title,)
        return replace(self._restated(_unvalidated).changed(cohort=None, judged=0, discarded=discarded), second=None)

    def with_cohort_read(self, **changes: Any) -> "Study":
        """Read the second file another way. What was validated on it must then be locked again."""
        cohort = self.analysis.cohort
        return self._restated(_unvalidated).changed(cohort=cohort and replace(cohort, **changes))

    def _restated(self, edit: Callable[[Stated], Stated]) -> "Study":
        entries = tuple(replace(entry, stated=entry.stated and edit(entry.stated)) for entry in self.analysis.entries)
        return self.changed(
            entries=entries, pins=tuple(replace(pin, stated=edit(pin.stated)) for pin in self.analysis.pins)
        )

    def validated(self) -> "Study":
        """Lock the current rule and record that it has been judged on the validation data."""
        name, _ = self.validation_cases()
        before = self.stated
        if before.validated_on == name:
            return self
        after = replace(_adopted(before), validated_on=name, caveat=self._caveat())
        pins = tuple(
            replace(pin, stated=after) if (pin.score, pin.stated.rule) == (self.score, before.rule) else pin
            for pin in self.analysis.pins
        )
        return self.with_entry(Entry(self.score, after)).changed(pins=pins, judged=self.analysis.judged + 1)

    def _caveat(self) -> str:
        verdicts, shared = self.validation_verdicts(), self.shared_with_validation()
        missed = sum(not verdict.met for verdict in verdicts)
        targets = "its target" if len(verdicts) == 1 else f"{missed} of its {len(verdicts)} targets"
        overlap = f"{counted(shared, 'row has', 'rows have')} an identifier from the development data"
        reverse = ["the score was below chance"] * self.reversed_in_validation()
        return " and ".join([f"it missed {targets}"] * bool(missed) + [overlap] * bool(shared) + reverse)

    def pinned(self, name: str, note: str = "") -> "Study":
        """A name that is taken gets a number, so that nothing typed is lost."""
        taken, name = [pin.name for pin in self.analysis.pins], name.strip()
        names = (
            [name, *(f"{name} ({n})" for n in range(2, 99))]
            if name
            else [f"Option {n}" for n in range(len(taken) + 1, 99)]
        )
        name = next(each for each in names if each not in taken)
        return self.changed(pins=(*self.analysis.pins, Pin(name, self.score, _adopted(self.stated), note.strip())))

    def locked(self) -> "Study":
        """Validated, and pinned so that a slip of the slider cannot lose it."""
        study, pins = self.validated(), self.analysis.pins
        if len(pins) == MOST_PINS or any((pin.score, pin.stated.rule) == (self.score, self.rule) for pin in pins):
            return study
        return study.pinned("", "Locked for validation.")

    def prespecified(self, was: bool) -> "Study":
        """Record the user's word that the current rule was, or was not, fixed before these data were seen."""
        stated = replace(self.stated, origin="prespecified" if was else "explored", goal="", unmet_goal="")
        return self.with_entry(Entry(self.score, stated))

    def with_reason(self, reason: str) -> "Study":
        """Say why the decision was taken. The reason stays with its pin."""
        pins = (replace(pin, reason=reason) if pin is self.analysis.decided else pin for pin in self.analysis.pins)
        return self.changed(pins=tuple(pins))

    def at_decision(self) -> "Study":
        """With the decision, if there is one, as the current score and rule."""
        pin = self.analysis.decided
        return self.with_entry(Entry(pin.score, pin.stated)) if pin else self


def _adopted(stated: Stated) -> Stated:
    return replace(stated, origin="explored") if stated.origin == "starting" else stated


def _reopened(stated: Stated) -> Stated:
    return replace(_unvalidated(stated), goal="", unmet_goal="")


def _unvalidated(stated: Stated) -> Stated:
    return replace(stated, validated_on="", caveat="")
