"""The ways to change a study."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cutline import metrics as m
from cutline.cases.cases import Selection
from cutline.cases.random_split import random_split, with_split_marked
from cutline.cells.display_names import ClassName
from cutline.cells.outcome_cells import Outcome
from cutline.cells.score_cells import Score
from cutline.tables.cell_text import tidy
from cutline.tables.table import Table, TableLayout
from cutline.words import quoted

from . import deriving
from .analysis import MOST_PINS, Analysis, Cohort, Source
from .cohorts import carried_selection, validation_cases
from .group_rules import GroupCutoffs, by_group, for_everyone
from .judgement import with_weighing
from .rankings import as_shown_to
from .record import Data, Kinship, Origin, Trial
from .rules import Candidate, Pin, ScoreRule
from .scores.combination import Combination
from .standing import Standing, new_trial, standing
from .study_cases import StudyCases


class Study(StudyCases):
    """Immutable: each change gives a new study that shares the cache."""

    @property
    def standing(self) -> Standing:
        return self.view(_standing)

    def changed(self, **changes: Any) -> "Study":
        return self._with_analysis(replace(self.analysis, **changes))

    def with_rankings_on_record(self) -> "Study":
        """With each ranking that has been shown on its record, as after any change. Itself, if none is new."""
        if all(map(self.analysis.record.has_ranking, self.cache.shown)):
            return self
        return self.changed()

    def _with_analysis(self, analysis: Analysis) -> "Study":
        record = analysis.record
        new = [as_shown_to(self.analysis, ranking) for ranking in self.cache.shown if not record.has_ranking(ranking)]
        if new:
            analysis = replace(analysis, record=replace(record, rankings=(*record.rankings, *new)))
        return replace(self, analysis=analysis)

    def on_score(self, column: str) -> "Study":
        """With this column as the current score."""
        self.table.find(column)
        score = self.analysis.score(column)
        return self.changed(scores=(score, *(other for other in self.analysis.scores if other is not score)))

    def with_score(self, score: Score) -> "Study":
        """Read a score another way. Its rules and pins follow."""
        scores = {each.column: each for each in (*self.analysis.scores, *deriving.passed_on(self.analysis, score))}
        return self.changed(scores=tuple(scores.values()))

    def with_names(
        self,
        *,
        event: str | None = None,
        non_event: str | None = None,
        score: str | None = None,
        unit: str | None = None,
        column: str | None = None,
    ) -> "Study":
        """Say what to call the classes, and the current score or another `column`. An empty name is the file's own."""
        naming, column = self.analysis.naming, self.table.find(column or self.score.column)
        named = naming.user_score_name(column)
        named = named if score is None else replace(named, name=tidy(score))
        naming = naming.with_score(named if unit is None else replace(named, unit=tidy(unit)))
        if event is None and non_event is None:
            return self.changed(naming=naming)
        outcome = self.cases.outcomes.assigned
        for name, values in ((event, outcome.event), (non_event, outcome.non_event)):
            naming = naming if name is None else naming.with_class(ClassName(outcome.column, values, tidy(name)))
        if (
            len(
                {
                    naming.shown_class_name(self.table, outcome.column, each)
                    for each in (outcome.event, outcome.non_event)
                }
            )
            < 2
        ):
            raise m.InputError("The two classes would have one name. Give each its own.")
        return self.changed(naming=naming)

    def with_selection(self, selection: Selection) -> "Study":
        cohort = self.analysis.cohort if selection.outcome == self.analysis.selection.outcome else None
        return self._noted().changed(selection=with_split_marked(selection, self.table), cohort=cohort)

    def with_random_split(self, share: float, seed: int = 1) -> "Study":
        """Keep this share of the patients with each outcome for validation."""
        return self.with_selection(random_split(self.analysis.selection, self.table, share, seed))

    def with_formula(self, name: str, text: str) -> "Study":
        """On a new score that is computed from columns, such as "free_psa / total_psa"."""
        return self._with_analysis(deriving.with_formula(self.analysis, self.table, name, text))

    def with_combination(
        self, markers: Sequence[str] = (), logs: Sequence[str] = (), name: str = "", best: int | None = None
    ) -> "Study":
        """On a new score: the probability that logistic regression makes of these markers, or of the `best` few of
        them. With no markers, those are the best of every usable column.
        """
        return self._with_analysis(deriving.with_combination(self.analysis, self.table, markers, logs, name, best))

    def with_rule(self, rule: m.Rule, column: str | None = None) -> "Study":
        """Set the rule of the current score, or of another."""
        held = ScoreRule.on(self.analysis.score(column) if column else self.score, rule)
        return self.changed(rules=(*(each for each in self.analysis.rules if not each.shares_axis(held)), held))

    def with_goal(self, goal: str, counts: m.Counts | None = None) -> "Study":
        """The rule that a goal comes to, in the score's own cases or in `counts`; where none meets it, the nearest."""
        return self.with_candidate(Candidate(ScoreRule.on(self.score, self.choice(goal, counts).rule), goal))

    def with_imprecision(self, cutoff: float, *, cv: float | None = None, sd: float | None = None) -> "Study":
        """The grey zone round a cutoff, for an assay with this CV (as a share, such as 0.1) or this SD."""
        if self.score.order:
            raise m.InputError(f"“{self.score.column}” is a ranking of categories, which has no CV or SD.")
        imprecision = m.Imprecision(cutoff, cv, sd)
        return self.with_candidate(Candidate(ScoreRule.on(self.score, imprecision.band), imprecision=imprecision))

    def with_groups(self, column: str, cutoffs: GroupCutoffs | None = None, by: str = "") -> "Study":
        """Thresholds for each group of a column, such as {"Female": 16, "Male": 34}, before any second test.

        Two numbers are a group's band. With no `cutoffs`, each group starts from the rule in hand. `by` gives the
        edges at which a number is divided into groups.
        """
        first = by_group(self, column, cutoffs, by)
        rule = self._before_second_test(first)
        self.counts.matrix(rule)
        groups = first.groups
        split = "; ".join(groups.edges) + ";" if groups.edges else by
        return self.with_rule(rule).changed(group=groups.column, group_by=split)

    def without_groups(self) -> "Study":
        """With one set of thresholds for everyone, before any second test."""
        if not self.rule.by_group:
            return self
        thresholds = for_everyone(self)
        if self.rule.then:
            return self.with_rule(self.rule.then.within(thresholds))
        return self.with_rule(thresholds)

    def _before_second_test(self, first: m.Rule) -> m.Rule:
        """The rule in hand, with another rule on the score."""
        held = self.rule_in_hand(self.score.column)
        if held and held.then:
            return replace(held.then, before=first)
        return first

    def with_second_test(
        self, column: str, cutoff: float | None = None, joined: m.Joined = "in turn", lower_is_event: bool | None = None
    ) -> "Study":
        """A second test after the rule in hand: for a band's equivocals, or to confirm a cutoff's positives.

        `joined` may instead ask for "both" or "either" to be positive. With no `cutoff`, that score's own is taken.
        """
        score = self.analysis.score(self.column_for_role(column, "second test"))
        if lower_is_event is not None:
            score = replace(score, lower_is_event=lower_is_event)
        test = m.SecondTest(score.column, score.lower_is_event, score.order)
        unset = m.Then(self.rule.first, test, m.Thresholds.cutoff(0), joined)
        study = self.with_score(score).with_rule(unset)

        results = study.second_cases(test).counts  # the column is read only once a rule has it
        held = study.rule_in_hand(test.column)
        if cutoff is not None:
            second_cutoff = m.Thresholds.cutoff(float(cutoff))
        elif held and not held.thresholds.has_middle:
            second_cutoff = held.thresholds
        else:
            second_cutoff = results.starting_rule
        return study.with_rule(replace(unset, cutoff=second_cutoff))

    def without_second_test(self) -> "Study":
        """With the rule on the score, and any groups, but no second test."""
        return self.with_rule(self.rule.first) if self.rule.then else self

    def with_compound_goal(self, goal: str) -> "Study":
        """The goal met with the rule's own groups and second test: in each group, and with the fewest second tests."""
        rule = self.rule
        if not rule.columns:
            raise m.InputError("The rule has neither groups nor a second test.")
        setting = (self.cases.risk_scale, self.analysis.prevalence)
        refitted = self.recall(m.refit, self.counts, rule, m.Goal.parse(goal), *setting)
        if rule.then and not refitted.is_met:
            where = " in every group" if rule.by_group else ""
            raise m.InputError(
                f"No band meets both targets{where} with this cutoff of “{rule.then.test.column}”, where a missing "
                "result counts as wrong. Lower a target, or move that cutoff."
            )
        return self.with_candidate(Candidate(ScoreRule.on(self.score, refitted.rule), goal))

    @property
    def alone(self) -> "Study":
        """With no groups and no second test in any score's rule, for what is about each score by itself."""
        if not any(held.rule.columns for held in self.analysis.rules):
            return self
        study = self.with_rule(for_everyone(self)) if self.rule.columns else self
        rules = tuple(replace(held, rule=held.rule.thresholds) for held in study.analysis.rules)
        return self.changed(rules=rules)

    def with_paired_goal(self, goal: str) -> "Study":
        """The same for each compared score, in the cases that have them all."""
        study = self
        for column, counts in zip(self.analysis.compared, self.paired()[1].counts, strict=True):
            study = study.on_score(column).with_goal(goal, counts)
        return study.changed(scores=self.analysis.scores)

    def with_candidate(self, candidate: Candidate) -> "Study":
        """Take up a rule, with its score, its direction and any subset."""
        rule, study = candidate.rule, self.on_score(candidate.rule.column)
        if rule.order != study.score.order:
            was = f"ranked {quoted(rule.order, 30)}" if rule.order else "read as numbers"
            raise m.InputError(f"This rule was made when “{rule.column}” was {was}.")
        study = study.with_score(replace(study.score, lower_is_event=rule.lower_is_event))
        if candidate.where not in (None, self.analysis.selection.where):
            study = study.with_selection(replace(self.analysis.selection, where=candidate.where or ()))
        study = study.with_rule(rule.rule)
        if candidate.imprecision:
            return study._with_origin(Origin(rule, study.analysis.scope, imprecision=candidate.imprecision))
        return (
            study._with_origin(Origin(rule, study.analysis.scope, "chosen", candidate.goal))
            if candidate.goal
            else study
        )

    def prespecified(self, was: bool = True) -> "Study":
        """Record the user's word that the current rule was, or was not, fixed before these data were seen."""
        origin = Origin(self.score_rule.unnamed, self.analysis.scope, "prespecified" if was else "looked at")
        return self.with_rule(self.rule)._with_origin(origin)

    def _with_origin(self, origin: Origin) -> "Study":
        return self.changed(record=self.analysis.record.with_origin(origin))

    def _noted(self) -> "Study":
        """Record the cases that the rules in hand were looked at on. Doing so at each drag would add nothing."""
        study, analysis = self, self.analysis
        for rule in (each.unnamed for each in analysis.rules):
            if not analysis.record.origins_of(rule):
                study = study._with_origin(Origin(rule, analysis.scope))
        return study

    def moved_to(self, source: Source) -> "Study":
        """On another table than the analysis was made on. Optional columns that it lacks are dropped."""
        analysis, kept = self.analysis, self.table.if_present
        return self._noted().changed(
            source=source,
            selection=with_split_marked(
                replace(analysis.selection, identifier=kept(analysis.selection.identifier)), self.table
            ),
            compared=tuple(filter(kept, analysis.compared)),
            rules=tuple(
                each for each in analysis.rules if all(map(kept, each.rule.columns)) or each.column == self.score.column
            ),
            group=kept(analysis.group),
            fold=kept(analysis.fold),
        )

    @property
    def earlier_data(self) -> dict[Data, bool | None]:
        """The other tables that rules were set on, and whether they hold these same patients; None until it is said."""
        record, now = self.analysis.record, self.analysis.source.data
        return {data: record.kinship(data, now) for data in record.other_than(now)}

    def with_patients(self, same: bool, earlier: Data | None = None) -> "Study":
        """Say whether earlier tables hold the same patients: this one, or else all of which it is not yet known."""
        record, now = self.analysis.record, self.analysis.source.data
        unknown = [data for data, known in self.earlier_data.items() if known is None] or self.earlier_data
        said = (Kinship(data.key, now.key, same) for data in ([earlier] if earlier else unknown))
        return self.changed(record=replace(record, kinships=(*record.kinships, *said)))

    def with_cohort(self, table: Table, layout: TableLayout | None = None, **meanings: tuple[str, ...]) -> "Study":
        """Validate on a second table with the same columns and subset. For one with other outcomes, `meanings` are
        its `event`, `non_event` and `leave_out`.
        """
        given = Outcome(self.cases.outcomes.assigned.column, **meanings)
        cohort = Cohort(Source.of(table, layout), carried_selection(self.analysis.selection, self.cases, table, given))
        return replace(self.changed(cohort=cohort), second=table)

    def without_cohort(self) -> "Study":
        return replace(self.changed(cohort=None), second=None)

    def validated(self, target: str = "") -> "Study":
        """Judge the current rule on the validation data, against its goal or a `target`, and put that on record."""
        cases = validation_cases(self)
        cases.counts.matrix(self.rule)
        if target and not m.Goal.parse(target).verdicts(self.matrix):
            raise m.InputError(f"“{target}” sets no level to reach. Give a target such as sensitivity=0.9.")
        study = self.with_rule(self.rule)._noted()
        if study.standing.trial:
            return study
        trial = new_trial(study, target or study.standing.goal)
        tried = study._with_trial(with_weighing(trial, cases))
        return study._with_trial(tried.standing.trial)

    def _with_trial(self, trial: Trial | None) -> "Study":
        record = self.analysis.record
        if trial and trial.column == self.score.column:
            trial = replace(trial, column=_as_fitted(self))
        return self.changed(record=replace(record, trials=(*record.trials, *filter(None, [trial]))))

    def locked(self, target: str = "") -> "Study":
        """Validated, and pinned so that a slip of the slider cannot lose it."""
        study, pins = self.validated(target), self.analysis.pins
        return study if len(pins) == MOST_PINS or self.pins_here else study.pinned("", "Locked for validation.")

    @property
    def pins_here(self) -> list[Pin]:
        """Those of the current rule and subset."""
        here = (self.score_rule, self.analysis.selection.where)
        return [pin for pin in self.analysis.pins if (pin.rule, pin.where) == here]

    def pinned(self, name: str, note: str = "") -> "Study":
        """A name that is taken gets a number, so that nothing typed is lost. The very same pin is not made twice."""
        pins, name, note = self.analysis.pins, name.strip(), note.strip()
        if any(name in ("", pin.name) and note in ("", pin.note) for pin in self.pins_here):
            return self
        names = (
            [name, *(f"{name} ({n})" for n in range(2, 99))]
            if name
            else [f"Option {n}" for n in range(len(pins) + 1, 99)]
        )
        name = next(each for each in names if all(each != pin.name for pin in pins))
        pin = Pin(name, self.score_rule, self.analysis.selection.where, note)
        return self.with_rule(self.rule)._noted().changed(pins=(*pins, pin))

    def with_reason(self, reason: str) -> "Study":
        """Say why the decision was taken. The reason stays with its pin."""
        pins = (replace(pin, reason=reason) if pin is self.analysis.decided else pin for pin in self.analysis.pins)
        return self.changed(pins=tuple(pins))

    def at_pin(self, pin: Pin) -> "Study":
        """With its score, rule and subset. A pin that cannot be judged on these data is refused."""
        study = self.with_candidate(pin.candidate)
        study.counts.matrix(study.rule)
        return study

    def at_decision(self) -> "Study":
        """At the decision, if there is one that can be judged on these data."""
        with suppress(m.InputError):
            if pin := self.analysis.decided:
                return self.at_pin(pin)
        return self


def _as_fitted(study: Study) -> str:
    """The column that a trial is on record for. Each fit of a combination is a column of its own."""
    column = study.score.column
    if not isinstance(combination := study.analysis.derived.get(column), Combination):
        return column
    model = study.fitted(combination).combined.model
    numbers = repr([model.intercept, *model.coefficients.tolist(), *model.floors.tolist()])
    return f"{column}, fit {hashlib.sha256(numbers.encode()).hexdigest()[:12]}"


def _standing(study: Study) -> Standing:
    """A trial of another fit still counts as a try, but says nothing of this one."""
    record, column = study.analysis.record, study.score.column
    if not isinstance(study.analysis.derived.get(column), Combination):
        return standing(study)
    this_fit = _as_fitted(study)
    trials = (replace(trial, column=column) if trial.column == this_fit else trial for trial in record.trials)
    return standing(study.changed(record=replace(record, trials=tuple(trials))))
