"""The measures that the live view shows: their labels, their order and their recorded formulas.

`static/types.js` describes the same data from the other side, as `Definitions` and `TierDefinitions`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts import curve_figures
from cutline.analyses.performance.performance_views import equivocal_treatments
from cutline.analyses.performance.tier_tables import tier_measures
from cutline.document.chart_style import Figure

from .recorded_arithmetic import Recording, record, record_once

_AT_PREVALENCE = {"ppv_at_prevalence": ("ppv", m.ppv_at), "npv_at_prevalence": ("npv", m.npv_at)}


@dataclass(frozen=True)
class LiveMeasure:
    """A measure as the browser shows it. `style` names the function that formats its numbers."""

    label: str
    short_label: str
    meaning: str
    style: str
    formula: Recording


@dataclass(frozen=True)
class MeasureRows:
    """The keys of some measures, under one heading in the table. Some headings also name the column of intervals."""

    title: str
    keys: Sequence[str]
    names_intervals: bool = True


def definitions(vocabulary: words.Vocabulary, prevalence: float | None) -> Figure:
    """All that the full view needs to turn a matrix into measures, points on the curves and a sentence."""
    return {
        "measures": _measures(vocabulary, prevalence),
        "answered_area": _named(vocabulary, "auc", record_once(m.area_among_answers, "outranked_pairs")),
        "tabs_without_middle": _tabs_without_middle(vocabulary, prevalence),
        "tabs_with_middle": _tabs_with_middle(vocabulary, prevalence),
        "brief": _brief_measures(vocabulary),
        "outer_tiers": m.headline_measures(has_middle=True),
        "tier_labels": {key: vocabulary.for_tiers.label(key) for key in m.headline_measures(has_middle=True)},
        "kuhn": m.KUHN_MEASURES,
        "equivocal_as": equivocal_treatments(vocabulary),
        "cell_names": vocabulary.cell_names,
        "points": {"roc": record_once(_roc_point), "pr": record_once(_pr_point)},
        "sentence": _sentence(vocabulary, prevalence),
    }


def estimates_at_prevalence(matrix: m.Matrix, prevalence: float) -> dict[str, m.Estimate]:
    """The PPV and NPV at a stated prevalence, by their keys in the live view."""
    return {key: measure(matrix, prevalence) for key, (_, measure) in _AT_PREVALENCE.items()}


def tier_definitions(vocabulary: words.Vocabulary) -> Figure:
    """What the browser needs for the measures of each tier, and for the doubt about two neighbours."""
    measures = {}
    for key, measure in tier_measures(vocabulary).items():
        style: Callable[[float], str] = words.ratio if isinstance(measure, m.Ratio) else words.percent
        measures[key] = replace(_named(vocabulary, key, record_once(measure)), style=style.__name__)
    return {
        "measures": measures,
        "risk": vocabulary.phrases.risk,
        "pair": recorded_tier_pair(),
        "doubt": record_once(m.tier_doubt),
    }


def recorded_tier_pair() -> Recording:
    """The matrix of two neighbouring tiers, from the upper tier's matrix and the lower tier's cases."""
    return record_once(_tier_pair, "lower_events", "lower_non_events")


def _tier_pair(upper: m.Matrix, lower_events: float, lower_non_events: float) -> m.Matrix:
    lower = m.Matrix(tp=0, fp=0, fn=0, tn=0, equivocal_events=lower_events, equivocal_non_events=lower_non_events)
    return m.tier_pair(lower, upper)


def _named(vocabulary: words.Vocabulary, key: str, formula: Recording) -> LiveMeasure:
    meaning = vocabulary.heading(key).hint or "The ROC area"
    return LiveMeasure(vocabulary.label(key), vocabulary.short_label(key), meaning, words.style(key).__name__, formula)


def _measures(vocabulary: words.Vocabulary, prevalence: float | None) -> dict[str, LiveMeasure]:
    measures = {key: _named(vocabulary, key, record_once(m.MEASURES[key])) for key in vocabulary.offered(m.MEASURES)}
    if prevalence:
        for key, (plain_key, measure_at) in _AT_PREVALENCE.items():
            measure = _named(vocabulary, plain_key, record(partial(measure_at, prevalence=prevalence)))
            measures[key] = replace(measure, meaning="Assumes that sensitivity and specificity carry over")
    return measures


def _rows_at_prevalence(prevalence: float | None) -> list[MeasureRows]:
    if not prevalence:
        return []
    title = f"If the prevalence were {words.as_typed(prevalence)}%"
    return [MeasureRows(title, list(_AT_PREVALENCE), names_intervals=False)]


def _further_among_answers(vocabulary: words.Vocabulary) -> list[str]:
    return [key for key in vocabulary.offered(m.AMONG_ANSWERS) if key not in vocabulary.chief_measures()]


def _tabs_without_middle(vocabulary: words.Vocabulary, prevalence: float | None) -> list[list[MeasureRows]]:
    """The key measures, and then the rest, of a matrix in which every case has an answer."""
    ratios = vocabulary.offered(("lr_positive", "lr_negative"))
    key_measures = [MeasureRows("Measure", [*vocabulary.chief_measures(), *ratios]), *_rows_at_prevalence(prevalence)]
    more = [MeasureRows("Measure", [*_further_among_answers(vocabulary), *vocabulary.offered(["risk_negative"])])]
    return [key_measures, more]


def _tabs_with_middle(vocabulary: words.Vocabulary, prevalence: float | None) -> list[list[MeasureRows]]:
    """The key measures, and then the rest, of a matrix with an equivocal row."""
    headline = ["reportable", *m.headline_measures(has_middle=True)]
    further = [key for key in m.OVER_ALL_CASES if key not in headline]
    key_measures = [
        MeasureRows("Over all cases", headline),
        MeasureRows("Among answers", vocabulary.chief_measures()),
        *_rows_at_prevalence(prevalence),
    ]
    more = [
        MeasureRows("Over all cases", [*further, *vocabulary.offered(("lr_positive", "lr_equivocal", "lr_negative"))]),
        MeasureRows("Among answers", _further_among_answers(vocabulary)),
    ]
    return [key_measures, more]


def _brief_measures(vocabulary: words.Vocabulary) -> dict[str, list[str]]:
    """The four measures beside each compared score, row by row, for each kind of thresholds."""
    rule_out, rule_in = m.headline_measures(has_middle=True)
    first, second, *_ = vocabulary.offered(("ppv", "npv", "accuracy", "kappa"))
    return {
        "cutoff": ["sensitivity", first, "specificity", second],
        "band": [rule_out, "reportable", rule_in, first],
        "tiers": [rule_out, second, rule_in, first],
    }


def _roc_point(matrix: m.Matrix) -> dict[str, float | None]:
    x, y = curve_figures.point_on_curve(matrix, False)
    return {"x": x, "y": y}


def _pr_point(matrix: m.Matrix) -> dict[str, float | None]:
    x, y = curve_figures.point_on_curve(matrix, True)
    return {"x": x, "y": y}


def _sentence(vocabulary: words.Vocabulary, prevalence: float | None) -> Figure:
    """The clauses of the natural-frequency sentence, and those of their inputs that no drag changes."""
    is_stated = prevalence is not None
    return {
        "clauses": [_recorded_clause(clause, vocabulary.phrases, is_stated) for clause in words.FREQUENCY_CLAUSES],
        "inputs": {"prevalence": prevalence, "setting": words.frequency_setting(prevalence)},
    }


@cache
def _recorded_clause(
    clause: Callable[..., str], phrases: words.AccuracyPhrases, is_prevalence_stated: bool
) -> Recording:
    if is_prevalence_stated:
        return record(partial(clause, phrases), "prevalence", "event", "people", "setting")
    return record(
        lambda matrix, event, people, setting: clause(phrases, matrix, None, event, people, setting),
        "event",
        "people",
        "setting",
    )
