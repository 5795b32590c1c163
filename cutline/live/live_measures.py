"""The measures that the live view shows: their labels, their order and their recorded formulas.

`static/types.js` describes the same data from the other side, as `Definitions` and `TierDefinitions`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts import curve_figures
from cutline.document.chart_style import Figure

from .recorded_arithmetic import Recording, record, record_once

_PREDICTIVE = ("sensitivity", "specificity", "ppv", "npv")
_AT_PREVALENCE = {"ppv_at_prevalence": ("ppv", m.ppv_at), "npv_at_prevalence": ("npv", m.npv_at)}


@dataclass(frozen=True)
class LiveMeasure:
    """A measure as the browser shows it. `style` names the function that formats its numbers."""

    label: str
    meaning: str
    style: str
    formula: Recording


@dataclass(frozen=True)
class MeasureRows:
    """The keys of some measures, under one heading in the table. Some headings also name the column of intervals."""

    title: str
    keys: Sequence[str]
    names_intervals: bool = True


def definitions(prevalence: float | None) -> Figure:
    """All that the full view needs to turn a matrix into measures, points on the curves and a sentence."""
    return {
        "measures": _measures(prevalence),
        "answered_area": LiveMeasure(
            label=words.label("auc"),
            meaning="The ROC area",
            style=words.three.__name__,
            formula=record_once(m.area_among_answers, "outranked_pairs"),
        ),
        "tabs_without_middle": _tabs_without_middle(prevalence),
        "tabs_with_middle": _tabs_with_middle(prevalence),
        "brief": _brief_measures(),
        "outer_tiers": m.headline_measures(has_middle=True),
        "kuhn": m.KUHN_MEASURES,
        "equivocal_as": m.EQUIVOCAL_AS,
        "cell_names": words.CELL_NAMES,
        "points": {"roc": record_once(_roc_point), "pr": record_once(_pr_point)},
        "sentence": _sentence(prevalence),
    }


def estimates_at_prevalence(matrix: m.Matrix, prevalence: float) -> dict[str, m.Estimate]:
    """The PPV and NPV at a stated prevalence, by their keys in the live view."""
    return {key: measure(matrix, prevalence) for key, (_, measure) in _AT_PREVALENCE.items()}


def tier_definitions() -> Figure:
    """What the browser needs for the measures of each tier, and for the doubt about two neighbours."""
    measures = {}
    for key, measure in m.TIER_MEASURES.items():
        style: Callable[[float], str] = words.ratio if isinstance(measure, m.Ratio) else words.percent
        measures[key] = LiveMeasure(measure.label, measure.meaning, style.__name__, record_once(measure))
    return {"measures": measures, "pair": recorded_tier_pair(), "doubt": record_once(m.tier_doubt)}


def recorded_tier_pair() -> Recording:
    """The matrix of two neighbouring tiers, from the upper tier's matrix and the lower tier's cases."""
    return record_once(_tier_pair, "lower_events", "lower_non_events")


def _tier_pair(upper: m.Matrix, lower_events: float, lower_non_events: float) -> m.Matrix:
    lower = m.Matrix(tp=0, fp=0, fn=0, tn=0, equivocal_events=lower_events, equivocal_non_events=lower_non_events)
    return m.tier_pair(lower, upper)


def _measures(prevalence: float | None) -> dict[str, LiveMeasure]:
    measures = {
        key: LiveMeasure(words.label(key), measure.meaning, words.style(key).__name__, record_once(measure))
        for key, measure in m.MEASURES.items()
    }
    if prevalence:
        for key, (plain_key, measure_at) in _AT_PREVALENCE.items():
            measures[key] = LiveMeasure(
                label=words.label(plain_key),
                meaning="Assumes that sensitivity and specificity carry over",
                style=words.percent.__name__,
                formula=record(partial(measure_at, prevalence=prevalence)),
            )
    return measures


def _rows_at_prevalence(prevalence: float | None) -> list[MeasureRows]:
    if not prevalence:
        return []
    title = f"If the prevalence were {words.as_typed(prevalence)}%"
    return [MeasureRows(title, list(_AT_PREVALENCE), names_intervals=False)]


def _further_among_answers() -> list[str]:
    return [key for key in m.AMONG_ANSWERS if key not in _PREDICTIVE]


def _tabs_without_middle(prevalence: float | None) -> list[list[MeasureRows]]:
    """The key measures, and then the rest, of a matrix in which every case has an answer."""
    ratios = ("lr_positive", "lr_negative")
    key_measures = [MeasureRows("Measure", [*_PREDICTIVE, *ratios]), *_rows_at_prevalence(prevalence)]
    more = [MeasureRows("Measure", [*_further_among_answers(), "risk_negative"])]
    return [key_measures, more]


def _tabs_with_middle(prevalence: float | None) -> list[list[MeasureRows]]:
    """The key measures, and then the rest, of a matrix with an equivocal row."""
    headline = ["reportable", *m.headline_measures(has_middle=True)]
    further = [key for key in m.OVER_ALL_CASES if key not in headline]
    key_measures = [
        MeasureRows("Over all cases", headline),
        MeasureRows("Among answers", _PREDICTIVE),
        *_rows_at_prevalence(prevalence),
    ]
    more = [
        MeasureRows("Over all cases", [*further, "lr_positive", "lr_equivocal", "lr_negative"]),
        MeasureRows("Among answers", _further_among_answers()),
    ]
    return [key_measures, more]


def _brief_measures() -> dict[str, list[str]]:
    """The four measures beside each compared score, row by row, for each kind of thresholds."""
    rule_out, rule_in = m.headline_measures(has_middle=True)
    return {
        "cutoff": ["sensitivity", "ppv", "specificity", "npv"],
        "band": [rule_out, "reportable", rule_in, "ppv"],
        "tiers": [rule_out, "npv", rule_in, "ppv"],
    }


def _roc_point(matrix: m.Matrix) -> dict[str, float | None]:
    x, y = curve_figures.point_on_curve(matrix, False)
    return {"x": x, "y": y}


def _pr_point(matrix: m.Matrix) -> dict[str, float | None]:
    x, y = curve_figures.point_on_curve(matrix, True)
    return {"x": x, "y": y}


def _sentence(prevalence: float | None) -> Figure:
    """The clauses of the natural-frequency sentence, and those of their inputs that no drag changes."""
    return {
        "clauses": [_recorded_clause(clause, prevalence is not None) for clause in words.FREQUENCY_CLAUSES],
        "inputs": {"prevalence": prevalence, "setting": words.frequency_setting(prevalence)},
    }


@cache
def _recorded_clause(clause: Callable[..., str], is_prevalence_stated: bool) -> Recording:
    if is_prevalence_stated:
        return record(clause, "prevalence", "event", "people", "setting")
    return record(
        lambda matrix, event, people, setting: clause(matrix, None, event, people, setting),
        "event",
        "people",
        "setting",
    )
