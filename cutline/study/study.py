"""`Study`, and the ways to change one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cutline import metrics as m
from cutline.cases.random_split import random_split, with_split_marked
from cutline.cases.selection import Selection
from cutline.cells.outcome_cells import Outcome
from cutline.cells.score_cells import Score
from cutline.tables.table import Table, TableLayout
from cutline.words import quoted

from . import new_scores
from .analysis import MOST_PINS, Analysis, Cohort, Source
from .cohorts import carried_selection
from .group_rules import GroupCutoffs, rule_by_group, thresholds_for_everyone, thresholds_without_groups
from .judgement import data_in_doubt, with_weighing
from .period_marks import without_dates
from .provenance import was_moved_in_view
from .record import Kinship, Origin, TableIdentity, Trial
from .reviews import repeated_tables, review_of
from .score_rule import Candidate, Pin, ScoreRule, unused_pin_name
from .shown_rankings import with_earlier_scores
from .standing import Standing, comes_from_elsewhere, standing_of
from .study_cases import StudyCases
from .trials import new_trial
from .user_names import with_class_names, with_score_name

_MOST_WORDS_QUOTED = 30


def _is_starting_rule(study: StudyCases, held: ScoreRule) -> bool:
    """Whether a rule is the one that its score had in a study, before any was set."""
    return not study.rule_in_hand(held.column) and held.rule == study.rule_of(held.column)


class Study(StudyCases):
    """A table with an analysis of it. It never changes: each change gives a new study that shares the cache."""

    def changed(self, **changes: Any) -> "Study":
        """The study with these fields of its analysis replaced."""
        return self._with_analysis(replace(self.analysis, **changes))

    def _with_analysis(self, analysis: Analysis) -> "Study":
        """Every change ends here, and so puts on record the rankings that were shown before it."""
        record = analysis.record
        unrecorded = [ranking for ranking in self.cache.shown if not record.has_ranking(ranking)]
        if unrecorded:
            rankings = tuple(with_earlier_scores(ranking, self.analysis) for ranking in unrecorded)
            analysis = replace(analysis, record=replace(record, rankings=record.rankings + rankings))
        return replace(self, analysis=analysis)

    # Scores

    def on_score(self, column: str) -> "Study":
        """The study with this column as the current score."""
        self.table.find(column)  # refuses a name that the table lacks
        return self._with_analysis(new_scores.with_current_score(self.analysis, self.analysis.score(column)))

    def with_score(self, score: Score) -> "Study":
        """Read a score another way. Its rules and pins follow."""
        scores = {known.column: known for known in self.analysis.scores}
        for reading in new_scores.with_codes_passed_on(self.analysis, score):
            scores[reading.column] = reading
        return self.changed(scores=tuple(scores.values()))

    def with_formula(self, name: str, text: str) -> "Study":
        """Move to a new score that is computed from columns, such as "free_psa / total_psa"."""
        return self._with_analysis(new_scores.with_formula(self.analysis, self.table, name, text))

    def with_combination(
        self, markers: Sequence[str] = (), logs: Sequence[str] = (), name: str = "", best: int | None = None
    ) -> "Study":
        """Move to a new score: the probability that logistic regression makes of these markers.

        With `best`, only so many of them are taken. With no markers, those are the best of every usable column.
        """
        return self._with_analysis(new_scores.with_combination(self.analysis, self.table, markers, logs, name, best))

    def with_recalibration(self, with_slope: bool = True, in_validation: bool = False) -> "Study":
        """Move to a new score: the true risk that the current one stands for in the development or validation cases.

        Without the slope, only the level of the risks changes. Thresholds in hand keep the risks that they state.
        """
        earlier = self.analysis.recalibration(self.score.column)
        study = self.development.on_score(earlier.column) if earlier else self.development
        if not self.vocabulary.offers("calibration"):
            raise m.InputError("A true risk cannot be fitted to a comparator's results.", "comparator")
        if not study.cases.risk_scale:
            raise m.InputError("Only a score that is marked as a probability can be recalibrated.", "probability")
        validation = study.analysis.validation_data if in_validation else None
        if in_validation and not validation:
            raise m.InputError("There are no validation cases to recalibrate in.", "validate", "validate_where")
        cases = study.validation_cases() if in_validation else study.cases
        study = study._with_analysis(
            new_scores.with_recalibration(study.analysis, study.table, cases, with_slope, validation)
        )
        held = self.rule_in_hand(self.score.column)
        if held is None or self.score.lower_is_event or study.rule_in_hand(study.score.column):
            return study
        return study.with_rule(new_scores.as_shares(held, self.development.cases.risk_scale or 1) or study.rule)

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
        naming = with_score_name(self.analysis.naming, self.table.find(column or self.score.column), score, unit)
        if event is not None or non_event is not None:
            naming = with_class_names(naming, self.table, self.cases.outcomes.assigned, event, non_event)
        return self.changed(naming=naming)

    def with_comparator(self, name: str) -> "Study":
        """Take the outcome for this method's result, and not for the truth. An empty name takes it for the truth again.

        A comparator drops any stated prevalence, and any goal for every marker or stage that needs the truth.
        """
        name = " ".join(name.split())
        if not name:
            return self.changed(comparator="")
        study = self.changed(comparator=name, prevalence=None)
        for setting in ("marker_goal", "stage_goal"):
            if not study.vocabulary.offers_goal(getattr(study.analysis, setting)):
                study = study.changed(**{setting: m.BEST_BALANCE})
        return study

    # Cases

    def with_selection(self, selection: Selection) -> "Study":
        """Take other rows as cases, or read them another way. A change of outcome drops the second file."""
        before = self.analysis.selection.outcome
        is_other_threshold = selection.outcome.column == before.column and selection.outcome.split and before.split
        is_same_outcome = selection.outcome == before or is_other_threshold
        return self._with_rules_on_record().changed(
            selection=with_split_marked(selection, self.table),
            cohort=self.analysis.cohort if is_same_outcome else None,
        )

    def with_split(self, split: str) -> "Study":
        """Split a measured or ordered outcome at another threshold, such as ">=3"."""
        selection = self.analysis.selection
        outcome = Outcome(selection.outcome.column, split=split, stage_order=selection.outcome.stage_order)
        return self.with_selection(replace(selection, outcome=outcome))

    def with_random_split(self, share: float, seed: int = 1) -> "Study":
        """Keep this share of the patients with each outcome for validation."""
        return self.with_selection(random_split(self.analysis.selection, self.table, share, seed))

    def moved_to(self, source: Source) -> "Study":
        """Carry the analysis over to the study's table, from the one that it was made on.

        Optional columns that the table lacks are dropped, and so are the other scores' rules that need them.
        """
        analysis = self.analysis
        if_present = self.table.if_present
        selection = replace(analysis.selection, identifier=if_present(analysis.selection.identifier))
        rules = [
            held
            for held in analysis.rules
            if held.column == self.score.column or all(if_present(column) for column in held.rule.columns)
        ]
        return self._with_rules_on_record().changed(
            source=source,
            selection=with_split_marked(selection, self.table),
            compared=tuple(column for column in analysis.compared if if_present(column)),
            rules=tuple(rules),
            group=if_present(analysis.group),
            also_by=tuple(filter(if_present, analysis.also_by)),
            describe=tuple(filter(if_present, analysis.describe)),
            date=if_present(analysis.date),
            fold=if_present(analysis.fold),
        )

    # Rules

    def with_rule(self, rule: m.Rule, column: str | None = None) -> "Study":
        """Set the rule of the current score, or of another."""
        score = self.analysis.score(column) if column else self.score
        others = [held for held in self.analysis.rules if not held.shares_axis(score)]
        moved = self.changed(rules=(*others, ScoreRule.on(score, rule)))
        return moved.with_moves_seen(self) if self.shows_validation else moved

    def with_moves_seen(self, before: "Study") -> "Study":
        """Record that the rules which are new since an earlier study were set while the validation cases were shown."""
        study = self
        for held in self.analysis.rules:
            rule = held.unnamed
            is_new_score = not before.table.has(held.column)  # which takes over a rule, and moves none
            if is_new_score or before.analysis.record.origins_of(rule) or was_moved_in_view(study.analysis, rule):
                continue
            if held not in before.analysis.rules and not _is_starting_rule(before, held):
                study = study._with_origin(Origin(rule, self.analysis.scope, seen=self.analysis.validation_data))
        return study

    def with_candidate(self, candidate: Candidate) -> "Study":
        """Take up a rule, with its score, its direction and any subset, and record the goal or assay behind it."""
        rule = candidate.rule
        study = self.on_score(rule.column)
        if rule.order != study.score.order:
            was = f"ranked {quoted(rule.order, _MOST_WORDS_QUOTED)}" if rule.order else "read as numbers"
            raise m.InputError(f"This rule was made when “{rule.column}” was {was}.")
        study = study.with_score(replace(study.score, lower_is_event=rule.lower_is_event))
        if candidate.where is not None and candidate.where != self.analysis.selection.where:
            study = study.with_selection(replace(self.analysis.selection, where=candidate.where))
        if candidate.split:
            study = study.with_split(candidate.split)
        study = study.with_rule(rule.rule)

        if candidate.imprecision:
            return study._with_origin(Origin(rule, study.analysis.scope, imprecision=candidate.imprecision))
        if candidate.goal:
            return study._with_origin(Origin(rule, study.analysis.scope, how="chosen", goal=candidate.goal))
        return study

    def with_goal(self, goal: str, counts: m.Counts | None = None) -> "Study":
        """Choose the rule for a goal, in the score's own cases or in `counts`. If none meets it, take the nearest."""
        self.check_new_goal(goal)
        return self._with_chosen_rule(self.choice(goal, counts).rule, goal)

    def check_new_goal(self, goal: str) -> None:
        """Refuse a goal that is not on offer, unless a rule was chosen for it before the comparator was named."""
        if not any(origin.goal == goal for origin in self.analysis.record.origins):
            self.vocabulary.check_goal(goal)

    def _with_chosen_rule(self, rule: m.Rule, goal: str) -> "Study":
        return self.with_candidate(Candidate(ScoreRule.on(self.score, rule), goal))

    def with_paired_goal(self, goal: str) -> "Study":
        """Choose each compared score's rule for a goal, in the cases that have them all."""
        _, paired = self.paired()
        study = self
        for column, counts in zip(self.analysis.compared, paired.counts, strict=True):
            study = study.on_score(column).with_goal(goal, counts)
        return study.changed(scores=self.analysis.scores)

    def with_imprecision(self, cutoff: float, *, cv: float | None = None, sd: float | None = None) -> "Study":
        """Set the grey zone round a cutoff, for an assay with this CV (as a share, such as 0.1) or this SD."""
        if self.score.order:
            raise m.InputError(f"“{self.score.column}” is a ranking of categories, which has no CV or SD.")
        imprecision = m.Imprecision(cutoff, cv, sd)
        return self.with_candidate(Candidate(ScoreRule.on(self.score, imprecision.band), imprecision=imprecision))

    # Groups and second tests

    def with_groups(self, column: str, cutoffs: GroupCutoffs | None = None, by: str = "") -> "Study":
        """Set thresholds for each group of a column, such as {"Female": 16, "Male": 34}, before any second test.

        Two numbers are a group's band. With no `cutoffs`, each group starts from the rule in hand. `by` gives the
        edges at which a number is divided into groups.
        """
        by_group = rule_by_group(self, column, cutoffs, by)
        held = self.rule_in_hand(self.score.column)
        rule = replace(held.then, before=by_group) if held and held.then else by_group
        self.counts.matrix(rule)  # refuses a rule that these cases cannot be counted under

        groups = by_group.groups
        group_by = "; ".join(groups.edges) + ";" if groups.edges else by
        return self.with_rule(rule).changed(group=groups.column, group_by=group_by)

    def without_groups(self) -> "Study":
        """Set one cutoff or band for everyone, before any second test."""
        if not self.rule.by_group:
            return self
        thresholds = thresholds_without_groups(self)
        if self.rule.then:
            return self.with_rule(self.rule.then.within(thresholds))
        return self.with_rule(thresholds)

    def with_second_test(
        self, column: str, cutoff: float | None = None, joined: m.Joined = "in turn", lower_is_event: bool | None = None
    ) -> "Study":
        """Add a second test after the rule in hand: for a band's equivocals, or to confirm a cutoff's positives.

        `joined` may instead ask for "both" or "either" to be positive. With no `cutoff`, that score's own is taken.
        """
        score = self.analysis.score(self.column_for_role(column, "second test"))
        if lower_is_event is not None:
            score = replace(score, lower_is_event=lower_is_event)
        test = m.SecondTest(score.column, score.lower_is_event, score.order)
        # The column is read only once a rule has it, so the rule starts with a stand-in for its cutoff.
        draft = m.Then(before=self.rule.first, test=test, cutoff=m.Thresholds.cutoff(0), joined=joined)
        study = self.with_score(score).with_rule(draft)

        second_counts = study.second_cases(test).counts
        held = study.rule_in_hand(test.column)
        if cutoff is not None:
            second_cutoff = m.Thresholds.cutoff(float(cutoff))
        elif held and not held.thresholds.has_middle:
            second_cutoff = held.thresholds
        else:
            second_cutoff = m.youden_cutoff(second_counts)
        return study.with_rule(replace(draft, cutoff=second_cutoff))

    def without_second_test(self) -> "Study":
        """Keep the rule on the score, with any groups, and drop its second test."""
        return self.with_rule(self.rule.first) if self.rule.then else self

    def with_compound_goal(self, goal: str) -> "Study":
        """Meet a goal with the rule's own groups and second test: in each group, and with the fewest second tests."""
        rule = self.rule
        if not rule.columns:
            raise m.InputError("The rule has neither groups nor a second test.")
        self.check_new_goal(goal)
        risk_scale = self.cases.risk_scale
        refitted = self.cached(m.refit, self.counts, rule, m.Goal.parse(goal), risk_scale, self.analysis.prevalence)
        if rule.then and not refitted.is_met:
            where = " in every group" if rule.by_group else ""
            raise m.InputError(
                f"No band meets both targets{where} with this cutoff of “{rule.then.test.column}”, where a missing "
                f"result counts as {self.vocabulary.phrases.wrong}. Lower a target, or move that cutoff."
            )
        return self._with_chosen_rule(refitted.rule, goal)

    @property
    def alone(self) -> "Study":
        """The study with no groups and no second test in any score's rule, for what is about each score by itself."""
        if not any(held.rule.columns for held in self.analysis.rules):
            return self
        study = self.with_rule(thresholds_for_everyone(self.development)) if self.rule.columns else self
        rules = tuple(replace(held, rule=held.rule.thresholds) for held in study.analysis.rules)
        return self.changed(rules=rules)

    @property
    def by_period(self) -> "Study":
        """The study whose subgroups are the periods of its `date`."""
        return self.changed(group=self.analysis.date, group_by=self.analysis.period or "", also_by=())

    @property
    def by_each_column(self) -> list["Study"]:
        """A study for each column of subgroups, with that column alone. Further columns are split as suits them."""
        analysis = self.analysis
        if not analysis.also_by:
            return [self] if analysis.group else []
        ways = {analysis.group: analysis.group_by}
        return [self.changed(group=one, group_by=ways.get(one, ""), also_by=()) for one in analysis.group_columns]

    # The record

    @property
    def standing(self) -> Standing:
        """Where the current rule came from, and how it did in other patients."""
        standing = self.development.result_of(standing_of)
        return replace(standing, is_told_in_validation=True) if self.shows_validation else standing

    def prespecified(self, was: bool = True) -> "Study":
        """Record the user's word that the current rule was, or was not, fixed before these data were seen."""
        origin = Origin(self.score_rule.unnamed, self.analysis.scope, how="prespecified" if was else "looked at")
        return self._with_rule_in_hand()._with_origin(origin)

    def with_rankings_on_record(self) -> "Study":
        """Record each ranking that has been shown, as any change does. If none is new, this is the same study."""
        if all(self.analysis.record.has_ranking(ranking) for ranking in self.cache.shown):
            return self
        return self.changed()

    @property
    def earlier_data(self) -> dict[TableIdentity, bool | None]:
        """The other tables that rules were set on, and whether they hold these same patients; None until it is said."""
        record = self.analysis.record
        now = self.analysis.source.data
        return {table: record.kinship(table, now) for table in record.other_tables(now)}

    def with_patients(self, same: bool, earlier: TableIdentity | None = None) -> "Study":
        """Say whether an `earlier` table holds the same patients.

        With none named, this is said of those of which it is not yet known, or else of them all.
        """
        if earlier:
            tables = [earlier]
        else:
            unknown = [table for table, is_same in self.earlier_data.items() if is_same is None]
            tables = unknown or list(self.earlier_data)
        record = self.analysis.record
        kinships = tuple(Kinship(table.key, self.analysis.source.data.key, same) for table in tables)
        return self.changed(record=replace(record, kinships=record.kinships + kinships))

    def with_patients_of(self, same: TableIdentity | None, among: Sequence[TableIdentity]) -> "Study":
        """Say which one of some earlier tables holds the same patients, if any does.

        The others then do too, unless they are known to hold other patients than that one.
        """
        study = self
        for table in among:
            study = study.with_patients(bool(same and self.analysis.record.are_same_patients(same, table)), table)
        return study

    def with_validation_patients(self, same: bool) -> "Study":
        """Say whether the validation file holds the same patients as the tables that it could be mistaken for."""
        now = self.analysis.validation_data
        record = self.analysis.record
        kinships = tuple(Kinship(table.key, now.key, same) for table in data_in_doubt(self) if now)
        return self.changed(record=replace(record, kinships=record.kinships + kinships))

    def as_new_period(self, same_patients: bool | None = None) -> "Study":
        """Take the table for a later period's, whatever its dates, with no cases kept for validation.

        It holds other patients than each earlier table, but for those whose dates or rows it repeats. `same_patients`
        says instead that it corrects the last of those, or else the last of all; or that it has others throughout.
        """
        study = self._with_rules_on_record().without_cohort()
        study = study._with_analysis(without_dates(study.analysis))
        study = study.with_selection(replace(study.analysis.selection, held_out=None))
        reviewed = [review.scope.data for review in study.analysis.record.reviews]
        reviewed = [table for table in reviewed if table != study.analysis.source.data]
        repeated = [] if same_patients is False else [one for one in repeated_tables(study) if one in reviewed]
        corrected = (repeated or reviewed)[-1:] if same_patients else []
        for table, is_same in study.earlier_data.items():
            if is_same is None and table not in repeated + corrected:
                study = study.with_patients(False, table)
        if same_patients is False:
            return study.with_patients_of(None, list(dict.fromkeys(reviewed)))
        return study.with_patients(True, corrected[0]) if corrected else study

    def reviewed(self, name: str = "") -> "Study":
        """Keep these cases' totals under the decision, or else the current rule, to hold a later period against."""
        return self.changed(record=self.analysis.record.with_review(review_of(self.development.at_decision(), name)))

    def _with_rule_in_hand(self) -> "Study":
        """Hold on to the current rule. The one that a score starts from goes on record as chosen in these cases."""
        if self.rule_in_hand(self.score.column):
            return self
        return self.with_goal(m.BEST_BALANCE)

    def _with_origin(self, origin: Origin) -> "Study":
        return self.changed(record=self.analysis.record.with_origin(origin))

    def _with_rules_on_record(self) -> "Study":
        """Record the cases that the rules in hand were looked at on. Doing so at each drag would add nothing."""
        study = self
        for held in self.analysis.rules:
            if not self.analysis.record.origins_of(held.unnamed):
                study = study._with_origin(Origin(held.unnamed, self.analysis.scope))
        return study

    # Validation

    def with_cohort(self, table: Table, layout: TableLayout | None = None, **meanings: Any) -> "Study":
        """Take a second table, with the same columns and subset, as the validation data.

        For one whose outcome has other values, `meanings` are its `event`, `non_event` and `leave_out`.
        """
        outcome = Outcome(self.cases.outcomes.assigned.column, **meanings)
        selection = carried_selection(self.analysis.selection, self.cases, table, outcome)
        return replace(self.changed(cohort=Cohort(Source.of(table, layout), selection)), second=table)

    def without_cohort(self) -> "Study":
        """Set the second table aside. The trials on it stay on record."""
        return replace(self.changed(cohort=None), second=None)

    def validated(self, target: str = "") -> "Study":
        """Judge the current rule on the validation data, against its goal or a `target`, and put that on record.

        With no such data, a rule that was pre-specified or set on other patients is judged in the study's own cases.
        """
        if not (self.analysis.validation_data or comes_from_elsewhere(self, self.standing)):
            raise m.InputError(
                "To validate, give a second file, or name a split column. A rule from elsewhere needs neither, if it "
                "is marked as pre-specified.",
                "validate",
                "validate_where",
            )
        cases = self.validation_cases()
        cases.counts.matrix(self.rule)  # refuses a rule that these cases cannot be counted under
        if target:
            self.vocabulary.check_goal(target)
        if target and not m.Goal.parse(target).verdicts_on(self.counts, self.rule):
            raise m.InputError(f"“{target}” sets no level to reach. Give a target such as sensitivity=0.9.")
        study = self._with_rule_in_hand()._with_rules_on_record()
        if study.standing.trial:
            return study

        # A standing judges the trial that is on record. What it finds is then recorded in that one's place.
        unjudged = with_weighing(new_trial(study, target or study.standing.goal), cases)
        judged = study._with_trial(unjudged).standing.trial
        assert judged
        return study._with_trial(judged)

    def _with_trial(self, trial: Trial) -> "Study":
        return self.changed(record=self.analysis.record.with_trial(trial))

    def locked(self, target: str = "") -> "Study":
        """Validate the current rule, and pin it so that a slip of the slider cannot lose it."""
        study = self.validated(target)
        if self.pins_here or len(self.analysis.pins) == MOST_PINS:
            return study
        return study.pinned("", "Locked for validation.")

    # Pins and the decision

    @property
    def pins_here(self) -> list[Pin]:
        """The pins of the current rule and subset."""
        rule = self.score_rule
        where = self.analysis.selection.where
        return [pin for pin in self.analysis.pins if pin.rule == rule and pin.where == where]

    def pinned(self, name: str, note: str = "") -> "Study":
        """Pin the current rule and subset, unless the very same pin is there.

        A name that is taken gets a number, so that nothing typed is lost.
        """
        name = name.strip()
        note = note.strip()
        if any(name in ("", pin.name) and note in ("", pin.note) for pin in self.pins_here):
            return self
        pins = self.analysis.pins
        pin = Pin(unused_pin_name(name, pins), self.score_rule, where=self.analysis.selection.where, note=note)
        return self._with_rule_in_hand()._with_rules_on_record().changed(pins=(*pins, pin))

    def with_reason(self, reason: str) -> "Study":
        """Say why the decision was taken. The reason stays with its pin."""
        decided = self.analysis.decided
        pins = [replace(pin, reason=reason) if pin is decided else pin for pin in self.analysis.pins]
        return self.changed(pins=tuple(pins))

    def at_pin(self, pin: Pin) -> "Study":
        """Move to a pin's score, rule and subset. A pin that cannot be judged on these data is refused."""
        study = self.with_candidate(pin.candidate)
        study.counts.matrix(study.rule)
        return study

    def at_decision(self) -> "Study":
        """Move to the decision, if there is one that can be judged on these data."""
        if self.analysis.decided:
            with suppress(m.InputError):
                return self.at_pin(self.analysis.decided)
        return self
