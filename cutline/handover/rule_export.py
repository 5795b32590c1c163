"""The rule that a study reports, as a file to hand over."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pyarrow as pa

from cutline import metrics as m
from cutline.report import privacy
from cutline.study import Study
from cutline.tables.arrow_arrays import spaced_sample
from cutline.tables.table import Table

from .calculator import calculator
from .made_up_cases import made_up_cases
from .portable_rule import PortableRule
from .portable_scores import ComputedScore, with_inputs
from .rule_json import rule_json
from .rule_sql import rule_sql
from .rule_words import rule_words
from .study_scores import BEYOND_EVERY_CUTOFF, own_table, portable_groups, portable_score

_WRITERS: dict[str, Callable[[PortableRule], bytes]] = {
    ".sql": lambda portable: rule_sql(portable).encode(),
    ".xlsx": calculator,
    ".json": rule_json,
}
_CELLS_SAMPLED = 5000
_USUAL_QUANTILES = (0.1, 0.3, 0.5, 0.7, 0.9)


def writer_for(name: str) -> Callable[[PortableRule], bytes]:
    """The function that writes the kind of file that a name asks for."""
    writer = _WRITERS.get(PurePath(name).suffix.lower())
    if not writer:
        raise m.InputError(f"A rule cannot be written to {name}. End the name in .sql, .xlsx or .json.")
    return writer


def rule_file(study: Study, name: str) -> bytes:
    """The decision, or else the current rule, as the kind of file that a name asks for."""
    return writer_for(name)(study.development.result_of(portable_rule))


def portable_rule(study: Study) -> PortableRule:
    """The decision, or else the current rule, with its words and its tests. Refused if it would name patients."""
    study = study.development.at_decision()
    rule = study.rule
    study.counts.matrix(rule)  # refuses a rule that these cases cannot be counted under
    portable = PortableRule(rule, portable_score(study, study.score.column, study.score.order))
    portable = replace(portable, lower_is_event=study.score.lower_is_event)
    if rule.by_group:
        portable = replace(portable, group=portable_groups(study, rule.by_group.groups))
    if rule.then:
        portable = replace(portable, second=portable_score(study, rule.then.test.column, rule.then.test.order))
    titles = {column: study.name_of(column) for column in portable.columns if study.name_of(column) != column}
    portable = replace(portable, titles=titles)
    words = rule_words(_public_study(study, portable), portable, _decision_words(study))
    return replace(portable, words=words, tests=made_up_cases(portable, _usual_numbers(own_table(study), portable)))


def _decision_words(study: Study) -> str:
    decided = study.analysis.decided
    if not decided:
        return "None has been recorded. This is the rule under discussion."
    if decided not in study.pins_here:
        return f"“{decided.name}” cannot be judged on the data at hand. This is the rule under discussion instead."
    return f"“{decided.name}”. Reason: {decided.reason or 'none recorded.'}"


def _public_study(study: Study, portable: PortableRule) -> Study:
    """The study of this rule alone, with any subset's values withheld as in a report.

    A report can also withhold a part of a score. A rule cannot run without it, and so is refused.
    """
    computed = [score for score in with_inputs(*portable.scores_read) if isinstance(score, ComputedScore)]
    compared = tuple(score.name for score in computed)
    alone = study.changed(pins=(), decision=None, compared=compared, group=None, also_by=(), date=None)
    privacy.refuse_if_identifying(alone)
    public = privacy.with_values_withheld(alone)
    for formula, shown in zip(alone.analysis.formulas, public.analysis.formulas, strict=True):
        if formula.text != shown.text:
            raise m.InputError(
                f"The formula of “{formula.name}” names a value that could identify patients, and the rule's file "
                "would show it. Take that value out of the formula."
            )
    if public.withheld:
        _, column, _ = min(public.withheld)
        raise m.InputError(
            f"The model has a category of “{column}” with so few patients that the rule's file could identify them. "
            "Join that category to another, or leave the column out of the model."
        )
    return public


def _usual_numbers(table: Table, portable: PortableRule) -> dict[str, list[float]]:
    """A few round numbers from the middle of each numeric column, so that made-up cases look like real ones."""
    usual = {}
    for reading in portable.number_columns:
        sample = pa.table({reading.column: spaced_sample(table.column(reading.column), _CELLS_SAMPLED)})
        values = reading.values(Table(sample, source=table.source))
        values = values[np.abs(values) < BEYOND_EVERY_CUTOFF]
        quantiles = np.quantile(values, _USUAL_QUANTILES, method="nearest") if len(values) else [1]
        usual[reading.column] = [float(f"{value:.2g}") for value in quantiles]
    return usual
