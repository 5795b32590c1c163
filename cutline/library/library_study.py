"""The study that `import cutline` gives, which takes rules and columns as a program holds them."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, Self, cast

import msgspec
import numpy as np
from numpy.typing import NDArray

from cutline import metrics as m
from cutline.analyses.alerts.alert_views import needs_stays
from cutline.analyses.alerts.stay_timeline import stay_names, stay_timeline
from cutline.cases.beside import Beside
from cutline.cells.score_cells import read_scores
from cutline.files.program_columns import is_lazy, table_from_columns
from cutline.study import Study
from cutline.study.analysis import Source
from cutline.study.flat_rule import rule_from_plain
from cutline.study.opening import Readable, read_like
from cutline.tables.cell_text import cell_key
from cutline.tables.counting import rows_needed
from cutline.tables.table import TableLayout

from .keywords import with_numbers_as_names
from .lazy_frames import ask_about_shared_patients, counts_like, grouping_columns
from .study_results import evaluation_result

if TYPE_CHECKING:
    import pandas as pd


def as_rule(rule: Any) -> m.Rule:
    """A rule from a program's numbers: one is a cutoff, two are a band, and more are the cutoffs of tiers.

    A result's "rule" gives the rule that it states.
    """
    if isinstance(rule, m.Rule):
        return rule
    if isinstance(rule, Mapping):
        return _stated_rule(rule)
    edges = _edges(rule)
    if not edges:
        raise m.InputError(
            "A rule is a cutoff such as 0.3, a band such as (0.2, 0.4), three or more cutoffs for tiers, or a "
            "cutline.Rule. For a goal such as “youden”, use with_goal."
        )
    if len(edges) > 2:
        return m.Thresholds.tiers(edges)
    return m.Thresholds(edges[0], edges[-1])


def _stated_rule(stated: Mapping[str, Any]) -> m.Rule:
    """The rule in a result, which gives tiers by their `edges`, and a rule for each group none of its own."""
    flat = {key: value for key, value in stated.items() if value is not None}
    try:
        if "edges" in flat:
            flat["inner"] = flat["edges"][1:-1]
        if "per_group" in flat:
            flat = {key: flat["per_group"]["rules"][0][key] for key in ("low", "high")} | flat
        return rule_from_plain(flat)
    except (msgspec.ValidationError, LookupError, TypeError):
        raise m.InputError('This is no rule. Of a result, give the whole of result["rule"].') from None


def _edges(numbers: Any) -> list[float]:
    """One number or several, as a list. Empty for anything else."""
    if isinstance(numbers, bool | None):
        return []
    try:
        return list(m.as_scores(numbers).tolist())
    except m.InputError:
        return []


class LibraryStudy(Study):
    """A table with an analysis of it. It never changes: each `with_…` gives a new one that shares its counts."""

    @classmethod
    def of(cls, study: Study) -> Self:
        """A copy of a study that has the methods for a program, and shares its cache."""
        return cls(**{field.name: getattr(study, field.name) for field in fields(study)})

    def changed(self, **changes: Any) -> Self:
        """The study with other values for fields of its analysis, such as `group` or `prevalence`."""
        study = super().changed(**with_numbers_as_names(changes))
        for column in filter(self.table.is_unfetched, grouping_columns(study.analysis)):
            self.table.column(column)  # refuses it, where a result would only lack its subgroups
        return cast(Self, study)

    def on_score(self, column: str | int) -> Self:
        """The study with this column as its current score."""
        return cast(Self, super().on_score(str(column)))

    def with_rule(self, rule: m.Rule | float | Sequence[float] | Mapping[str, Any], column: str | None = None) -> Self:
        """The study with another rule, for the current score or for `column`.

        The rule is a cutoff, a band as (low, high), three or more cutoffs for tiers, a `Rule`, or a result's "rule".
        """
        if not isinstance(column, str | None):
            raise m.InputError("Give a band's edges together, as in with_rule((0.2, 0.4)).")
        if column:
            column = self.table.find(column)
        return cast(Self, super().with_rule(as_rule(rule), column))

    def with_combination(
        self, markers: Sequence[str] = (), logs: Sequence[str] = (), name: str = "", best: int | None = None
    ) -> Self:
        """Move to a new score: the probability that logistic regression makes of these markers, or of the `best`."""
        if self.table.counting:
            raise rows_needed("Combining markers")
        return cast(Self, super().with_combination(markers, logs, name, best))

    def with_recalibration(self, with_slope: bool = True, in_validation: bool = False) -> Self:
        """Move to a new score: the true risk that the current one stands for in the development or validation cases."""
        table = self.second if in_validation and self.second else self.table
        if table.counting:
            raise rows_needed("Recalibrating")
        return cast(Self, super().with_recalibration(with_slope, in_validation))

    def with_cohort(self, table: Readable, layout: TableLayout | None = None, **keywords: Any) -> Self:
        """The study with a file, a data frame or a table to validate on, which gets the shape of its own.

        `join` is what is joined to it. `event`, `non_event` and `leave_out` are its outcomes, if it has others. A lazy
        frame takes `round_scores`. Where either side is one, `other_patients` says that the two share no patient.
        """
        are_other_patients = keywords.pop("other_patients", False)
        joined = keywords.pop("join", None)
        if is_lazy(table) and joined is None:
            second = counts_like(self.analysis, table, keywords.pop("round_scores", None))
        else:
            second = read_like(self.analysis, table, layout or TableLayout(), joined)
        study = cast(Self, super().with_cohort(second, layout, **keywords))
        if not are_other_patients:
            ask_about_shared_patients(study)
        return study

    def on_new_period(self, table: Readable, layout: TableLayout | None = None, join: Any = None) -> Self:
        """The same analysis on a later period's patients. Its results hold them against this period and any before."""
        if self.table.counting or is_lazy(table):
            raise rows_needed("Telling one period's patients from another's")
        analysis = self.reviewed().analysis
        later = read_like(analysis, table, layout or TableLayout(), join)
        return self.of(Study(later, analysis).moved_to(Source.of(later, layout or TableLayout())).as_new_period())

    def rule_of(self, column: str) -> m.Rule:
        """A score's rule, whose `apply` knows the score's direction."""
        return super().rule_of(column).applying(self.analysis.score(column).lower_is_event)

    def apply(self, scores: Any, beside: Any = None) -> NDArray[np.object_]:
        """Name the zone of each new case, whose cells are read as the study's own are: words, missing codes and limits.

        `beside` has each case's group or second score. For a rule with both, it has the two by their columns' names.
        """
        rule = self.rule
        columns = rule.columns_given(beside)
        for column in rule.columns:
            if column not in columns:
                raise m.InputError(f"This rule needs each case's “{column}” too.")
        table = table_from_columns({self.score.column: scores} | columns)
        every_row = np.ones(table.rows, bool)
        seconds = {}
        if rule.then:
            test = rule.then.test
            reading = replace(self.analysis.score(test.column), order=test.order)
            seconds[test.column, test.order] = read_scores(table, reading, every_row)
        values = read_scores(table, self.score, every_row).values
        reader = Beside(table, self.cases.conventions, seconds)
        return rule.named_calls(m.Readings(values, self.score.lower_is_event, reader))

    def timeline(self, stay: object) -> "pd.DataFrame":
        """One stay's scores before any event, by its identifier: each one's hour, and whether it alerts and is in time.

        Unlike a result, this is a patient's data.
        """
        import pandas as pd

        if not self.alerts:
            raise m.InputError(needs_stays(self), "at", "event_at")
        places = np.flatnonzero(self.cases.used)
        keys = [cell_key(name) for name in stay_names(self, places)]
        if cell_key(str(stay)) not in keys:
            raise m.InputError(f"No stay among the cases is “{stay}”.")
        timeline = stay_timeline(self, int(places[keys.index(cell_key(str(stay)))]))
        columns = {"hour": timeline.hours, "score": timeline.scores}
        return pd.DataFrame(columns | {"alert": timeline.is_alert, "in_time": timeline.is_in_time})

    def to_frame(self, key: str = "") -> "pd.DataFrame":
        """The study's results as a data frame, with a row for each number. It holds no case."""
        return evaluation_result(self).to_frame(key)

    def _repr_html_(self) -> str:
        return evaluation_result(self, brief=True)._repr_html_()
