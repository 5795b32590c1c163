"""Explore's and Compare's figures as a paper needs them: the areas and the rule are drawn in, and named in the key."""

from dataclasses import replace

from cutline import metrics as m
from cutline import words
from cutline.analyses.performance.best_balance import best_balance
from cutline.document.chart_style import DASHES, INK, SERIES, SYMBOLS, Figure, line, points, text
from cutline.study import Study
from cutline.words import Names

from . import overlap_figure
from .backdrops import backdrop_curves, with_backdrop_bars
from .curve_figures import best_balance_ring, chance_line, curve_points, places_at, point_on_curve, square_figure

_LINE_WIDTH = 2.2
_POINT_SIZE = 10
_RING_SIZE = 17


def name_with_area(study: Study, counts: m.Counts, names: Names, pr: bool) -> str:
    """A curve's name in the key: the score, with its ROC area or its average precision."""
    areas = study.cached(m.areas, counts)
    if pr:
        return f"{text(names.score)}: average precision {words.maybe(areas.average_precision.value, words.three)}"
    name = f"{text(names.score)}: {study.vocabulary.label('auc')} {words.maybe(areas.auc.value, words.three)}"
    if areas.auc.low is None:
        return name
    return f"{name} (95% CI {words.bounds(areas.auc, words.three)})"


def printed_curve(study: Study, pr: bool, marks_best: bool = True) -> Figure:
    """The study's ROC or precision-recall curve, with its rule. A ROC curve may mark the best balance too."""
    counts = study.counts
    names = study.names
    if study.rule.columns:
        names = replace(names, score=f"{names.score} alone")
    curve = curve_points(counts, pr)
    traces = [line(curve.x, curve.y, name_with_area(study, counts, names, pr), SERIES[0], width=_LINE_WIDTH)]

    traces += backdrop_curves(study, pr)

    prevalence = study.analysis.prevalence
    if pr and prevalence:
        reweighted = m.pr_curve(counts, prevalence)
        name = f"At a prevalence of {words.as_typed(prevalence)}%"
        traces.append(line(reweighted.x, reweighted.y, name, SERIES[1], "dash", width=2))
    if marks_best and not pr:
        traces += _best_balance_rings(study)
    if study.rule.columns:
        traces.append(_whole_rule_point(study, pr))
    else:
        traces += _edge_points(study.vocabulary, counts, names, study.rule.thresholds, pr)
    return square_figure(study.vocabulary, [*traces, _named_chance_line(counts, pr)], pr)


def _best_balance_rings(study: Study) -> list[Figure]:
    """The ring at Youden's cutoff, if there is one to mark. It has no bearing on tiers."""
    best = best_balance(study)
    if not best or isinstance(study.rule, m.Tiers):
        return []
    _, condition = study.names.calls(best)
    return [best_balance_ring(study.counts, best, f"Best balance (Youden): {text(condition)}", _RING_SIZE)]


def _named_chance_line(counts: m.Counts, pr: bool) -> Figure:
    name = f"Chance (prevalence {words.percent(counts.prevalence)})" if pr else "Chance"
    return chance_line(counts.prevalence, pr) | {"name": name, "showlegend": True}


def _whole_rule_point(study: Study, pr: bool) -> Figure:
    """The point of a rule that reads other columns, in which a case with no call is not positive."""
    matrix = study.matrix
    two_way = m.Matrix(
        tp=matrix.tp,
        fp=matrix.fp,
        fn=matrix.fn + matrix.equivocal_events,
        tn=matrix.tn + matrix.equivocal_non_events,
    )
    x, y = point_on_curve(two_way, pr)
    return points([x], [y], f"The whole rule, with {text(words.all_of(study.rule.columns))}", INK, size=_POINT_SIZE)


def _edge_points(
    vocabulary: words.Vocabulary, counts: m.Counts, names: Names, rule: m.Thresholds, pr: bool
) -> list[Figure]:
    """A point for each edge, named with its measures. Those are not a band's own, and the name says so."""
    keys = ("sensitivity", "ppv") if pr else ("sensitivity", "specificity")
    aside = "as the only cutoff, " if rule.has_middle else ""
    traces = []
    for edge, cut in zip(_edges_in_words(names, rule), counts.edge_cuts(rule), strict=True):
        matrix = counts.matrix_at(cut, cut)
        measures = [
            f"{words.in_sentence(vocabulary.short_label(key))} {words.maybe(m.MEASURES[key](matrix.bare).value)}"
            for key in keys
        ]
        x, y = point_on_curve(matrix, pr)
        traces.append(points([x], [y], f"{text(edge)}: {aside}{', '.join(measures)}", INK, size=_POINT_SIZE))
    return traces


def _edges_in_words(names: Names, rule: m.Thresholds) -> list[str]:
    """Each edge of a rule, from the least like the event."""
    if isinstance(rule, m.Tiers):
        if names.lower_is_event:
            return [f"{names.score} ≤ {names.value(edge)}" for edge in reversed(rule.edges)]
        return [f"{names.score} ≥ {names.value(edge)}" for edge in rule.edges]
    negative, positive = names.calls(rule)
    edges = [f"Positive if {names.score} {positive}"]
    if rule.has_middle:
        edges.insert(0, f"Negative if {names.score} {negative}")
    return edges


def printed_comparison(study: Study, pr: bool) -> Figure:
    """The compared scores' curves in the cases that they share, each with its own rule."""
    compared_cases, paired = study.paired()
    curves = []
    rules = []
    for order, (cases, counts) in enumerate(zip(compared_cases, paired.counts, strict=True)):
        curve = curve_points(counts, pr)
        name = name_with_area(study, counts, cases.names, pr)
        curves.append(line(curve.x, curve.y, name, SERIES[order], DASHES[order], _LINE_WIDTH))
        rule = study.alone.rule_of(cases.score.column).thresholds
        x, y = places_at(counts, counts.edge_cuts(rule), pr)
        rules.append(points(x, y, text(cases.names.rule(rule)), SERIES[order], SYMBOLS[order], _POINT_SIZE))
    chance = _named_chance_line(paired.counts[0], pr) | {"showlegend": False}  # a third score's line is dotted too
    return square_figure(study.vocabulary, [chance, *curves, *rules], pr)


def printed_histogram(
    study: Study, counts: m.Counts, bins: m.Histogram, shares: bool, look: overlap_figure.Look
) -> Figure:
    """The histogram of some counts of the study's score, with its rule and that rule's errors."""
    chart = overlap_figure.histogram(counts, bins, study.names, shares, look)
    if look == "mirrored" and not study.rule.columns:
        chart["data"].reverse()  # so that the key, like the picture, has the events first
    chart = with_backdrop_bars(chart, study, counts, bins.log, shares, look)
    if study.rule.columns:  # its errors are not those on either side of a line
        return chart
    chart = overlap_figure.with_rule(study.vocabulary, chart, counts, bins, study.rule.thresholds, shares, look)
    last_edge = chart["layout"]["shapes"][-1]
    last_edge["name"] = text(study.names.rule(study.rule))
    return chart
