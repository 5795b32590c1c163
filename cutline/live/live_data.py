"""What the live view of a score, or of several, is sent: a large view with no rule, and a small setting with one.

`static/types.js` describes the same data from the other side.
"""

from functools import partial
from typing import Any

import msgspec

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts.curve_figures import offered_curves
from cutline.analyses.charts.study_figures import compared_curves, score_curve
from cutline.analyses.performance.best_balance import best_balance
from cutline.document.chart_style import DASHES, SERIES, Figure, reference
from cutline.study import Study
from cutline.study.flat_rule import flat_rule
from cutline.study.score_rule import Pin

from .live_cutoffs import cutoff_table
from .live_measures import definitions, estimates_at_prevalence, tier_definitions
from .live_scores import backdrop_data, cases_shown, score_data, stops_for
from .recorded_arithmetic import Recording, record


def _as_builtin(value: Any) -> object:
    """A heading as plain text, and an array or one of NumPy's scalars as Python's own."""
    return "".join(value) if isinstance(value, str) else value.tolist()


def to_json(value: object) -> str:
    """A value as JSON that is safe inside a script element. NaN becomes null."""
    encoded = msgspec.json.encode(value, enc_hook=_as_builtin)
    return encoded.decode().replace("<", "\\u003c")


def one_score_view(study: Study, perfect: bool = False, most_stops: int = m.MOST_STOPS, table: bool = False) -> str:
    """The current score's view, as JSON. It holds no rule, so it is built once.

    `perfect` adds a perfect test's curves, and `table` the table of every cutoff.
    """
    prevalence = study.analysis.prevalence
    vocabulary = study.analysis.vocabulary

    def build() -> str:
        curves: Figure = {key: score_curve(study, pr) for key, pr in offered_curves(vocabulary).items()}
        if perfect:
            curves["roc"]["data"].insert(0, reference([0, 0, 1], [0, 1, 1], "Perfect"))
            curves["pr"]["data"].insert(0, reference([0, 1, 1], [1, 1, study.counts.prevalence], "Perfect"))
        score = score_data(study, study.cases, study.counts, most_stops)
        curves["chance_precision"] = study.counts.prevalence
        view: Figure = {"scores": [score], "curves": curves, "best": _best_balance_data(study)}
        if table:
            view["cutoffs"] = cutoff_table(study, most_stops)
        return to_json(view | backdrop_data(study, most_stops) | matrix_definitions(vocabulary, prevalence))

    key = (one_score_view, cases_shown(study), prevalence, vocabulary, perfect, most_stops, table)
    return study.cache.results.get(key, build)


def _best_balance_data(study: Study) -> Figure | None:
    """Youden's cutoff, with its counts, since it may lie between the slider's stops."""
    rule = best_balance(study)
    return {"rule": flat_rule(rule), "stops": stops_for(study.counts, [rule])} if rule else None


def several_scores_view(study: Study) -> str:
    """The compared scores' view, as JSON. Each has a colour and a dash of its own."""
    compared_cases, paired = study.paired()
    vocabulary = study.analysis.vocabulary

    def build() -> str:
        most_stops = m.MOST_STOPS // len(compared_cases)
        scores = []
        for place, (cases, counts) in enumerate(zip(compared_cases, paired.counts, strict=True)):
            score = score_data(study, cases, counts, most_stops)
            scores.append(score | {"colour": SERIES[place], "dash": DASHES[place]})
        curves: Figure = {key: compared_curves(study, pr, False) for key, pr in offered_curves(vocabulary).items()}
        curves["chance_precision"] = paired.counts[0].prevalence
        return to_json({"scores": scores, "curves": curves} | matrix_definitions(vocabulary, None))

    return study.cache.results.get((several_scores_view, paired, vocabulary), build)


def matrix_definitions(vocabulary: words.Vocabulary, prevalence: float | None) -> Figure:
    """The part of any full view that holds Python's measures and words, for the browser to run on its counts."""
    differences = {
        "calls": _recorded_difference(vocabulary, "unanswered"),
        "tiers": _recorded_difference(vocabulary, words.OF_TIERS.without_answer),
    }
    measures = definitions(vocabulary, prevalence) | {"differences": differences}
    return {"definitions": measures, "tiers": tier_definitions(vocabulary)}


def _recorded_difference(vocabulary: words.Vocabulary, middle: str) -> Recording:
    return record(partial(difference_words, middle=middle, vocabulary=vocabulary))


def difference_words(
    gap: m.Matrix, middle: str = "unanswered", vocabulary: words.Vocabulary = words.AGAINST_TRUTH
) -> str:
    """One rule's counts minus another's, in words. `middle` is what the cases in the middle row are called.

    Events that go unanswered are neither found nor missed, so where their number differs, both show.

    >>> difference_words(m.Matrix(tp=22, fp=201, fn=-22, tn=-201))
    '22 more found, 201 more false alarms'
    """
    changes = [vocabulary.cell_change("tp", gap.tp)]
    if abs(gap.equivocal_events) >= 0.5:
        changes.append(vocabulary.cell_change("fn", gap.fn))
    changes.append(vocabulary.cell_change("fp", gap.fp))
    changes.append((gap.equivocal, middle, middle))
    return words.changes(*changes)


def rule_setting(study: Study, counts: m.Counts | None = None) -> Figure:
    """The small part of a view, which changes with the rule and the pins. `counts` are the study's own by default."""
    counts = counts or study.counts
    rule = study.rule
    where = study.analysis.selection.where
    pins = [pin for pin in study.analysis.pins if pin.rule.shares_axis(study.score) and pin.where == where]
    rules = [rule, *(pin.rule.rule for pin in pins)]
    shown: Figure = {
        "rule": flat_rule(rule),
        "origin": study.standing.text,
        "cases": study.whose_cases,
        "cell_words": {cell: nouns._asdict() for cell, nouns in study.vocabulary.terms.cell_words.items()},
        "stops": stops_for(counts, rules),
        "pins": _counted_pins(pins, counts, study.names),
    }
    if study.backdrop:
        shown["backdrop_stops"] = stops_for(study.backdrop.counts, rules)
    # With weights, repeated patients or follow-up, intervals take the rows, and so cannot follow a drag.
    if not study.counts.is_plain_under(rule):
        shown["intervals"] = _intervals(counts.matrix(rule), study.analysis.prevalence)
        if isinstance(rule, m.Tiers):
            shown["tiers"] = m.tiers(counts, rule)
    return shown


def _counted_pins(pins: list[Pin], counts: m.Counts, names: words.Names) -> list[Figure]:
    """Each pin with its matrix. One that cannot be judged on these data is left out, and Decide says why."""
    counted = []
    for pin in pins:
        rule = pin.rule.rule
        try:
            matrix = counts.matrix(rule)
        except m.InputError:
            continue
        counted.append(
            {
                "name": pin.name,
                "rule": flat_rule(rule),
                "matrix": matrix.bare,
                "text": names.rule(rule),
            }
        )
    return counted


def _intervals(matrix: m.Matrix, prevalence: float | None) -> Figure:
    """The bounds of each measure, by its key."""
    estimates = m.measure_all(matrix)
    if prevalence:
        estimates |= estimates_at_prevalence(matrix, prevalence)
    return {key: {"low": estimate.low, "high": estimate.high} for key, estimate in estimates.items()}
