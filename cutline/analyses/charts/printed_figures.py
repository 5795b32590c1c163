"""Explore's and Compare's figures as a paper needs them: the areas and the rule are drawn in, and named in the key."""

from dataclasses import replace

from cutline import metrics as m
from cutline import words
from cutline.document.chart_style import DASHES, INK, SERIES, SYMBOLS, Figure, line, points, text
from cutline.study import Study
from cutline.words import Names

from . import curve_figures, overlap_figure


def with_area(study: Study, counts: m.Counts, names: Names, pr: bool) -> str:
    """A curve's name in the key."""
    found = study.recall(m.areas, counts)
    if pr:
        return f"{text(names.score)}: average precision {words.maybe(found.average_precision.value, words.three)}"
    interval = f" (95% CI {words.bounds(found.auc, words.three)})" * (found.auc.low is not None)
    return f"{text(names.score)}: AUC {words.maybe(found.auc.value, words.three)}{interval}"


def _edges(counts: m.Counts, names: Names, rule: m.Thresholds) -> list[tuple[str, int]]:
    """Each edge in words, and its cut."""
    if isinstance(rule, m.Tiers):
        sign, edges = ("≤", rule.edges[::-1]) if names.lower_is_event else ("≥", rule.edges)
        return [
            (f"{names.score} {sign} {names.value(at)}", cut)
            for at, cut in zip(edges, counts.edge_cuts(rule), strict=True)
        ]
    (negative, positive), (end, begin) = names.calls(rule), counts.cuts(rule)
    upper = (f"Positive if {names.score} {positive}", begin)
    return [(f"Negative if {names.score} {negative}", end), upper] if rule.has_middle else [upper]


def _curve(study: Study, counts: m.Counts, names: Names, pr: bool, colour: str, dash: str = "solid") -> Figure:
    drawn = m.pr_curve(counts) if pr else m.roc_curve(counts)
    return line(drawn.x, drawn.y, with_area(study, counts, names, pr), colour, dash, 2.2)


def _chance(counts: m.Counts, pr: bool) -> Figure:
    name = f"Chance (prevalence {words.percent(counts.prevalence)})" if pr else "Chance"
    return curve_figures.chance(counts.prevalence, pr) | {"name": name, "showlegend": True}


def one_curve(study: Study, pr: bool) -> Figure:
    counts, names, stated = study.counts, study.names, study.analysis.prevalence
    traces = [_curve(study, counts, names, pr, SERIES[0])]
    if pr and stated:
        other = m.pr_curve(counts, stated)
        traces.append(line(other.x, other.y, words.at_stated(stated).strip().capitalize(), SERIES[1], "dash", 2))
    if study.rule.columns:
        traces[0]["name"] = with_area(study, counts, replace(names, score=f"{names.score} alone"), pr)
        whole = study.matrix
        called = m.Matrix(whole.tp, whole.fp, counts.events - whole.tp, counts.non_events - whole.fp)
        x, y = curve_figures.place(called, pr)
        traces.append(points([x], [y], f"The whole rule, with {text(words.all_of(study.rule.columns))}", INK, size=10))
    for said, cut in [] if study.rule.columns else _edges(counts, names, study.rule.thresholds):
        x, y = curve_figures.place(matrix := counts.matrix_at(cut, cut), pr)
        keys = ("sensitivity", "ppv" if pr else "specificity")
        first, second = (words.maybe(m.MEASURES[key](matrix).value) for key in keys)
        name = f"{text(said)}: sensitivity {first}, {'PPV' if pr else 'specificity'} {second}"
        traces.append(points([x], [y], name, INK, size=10))
    return curve_figures.frame([*traces, _chance(counts, pr)], pr, True)


def compared_curves(study: Study, pr: bool) -> Figure:
    each, paired = study.paired()
    lines, marks = [], []
    for place, (cases, counts) in enumerate(zip(each, paired.counts, strict=True)):
        names, rule = cases.names, study.alone.rule_of(cases.score.column).thresholds
        lines.append(_curve(study, counts, names, pr, SERIES[place], DASHES[place]))
        x, y = zip(
            *(curve_figures.place(counts.matrix_at(cut, cut), pr) for _, cut in _edges(counts, names, rule)),
            strict=True,
        )
        marks.append(points(x, y, text(names.rule(rule)), SERIES[place], SYMBOLS[place], 10))
    chance = _chance(paired.counts[0], pr) | {"showlegend": False}  # a third score's line is dotted too
    return curve_figures.frame([chance, *lines, *marks], pr, True)


def histogram(
    counts: m.Counts, names: Names, rule: m.Rule, bins: m.Histogram, shares: bool, look: overlap_figure.Look
) -> Figure:
    if rule.columns:  # its errors are not those on either side of a line
        return overlap_figure.histogram(counts, bins, names, shares, look)
    drawn = overlap_figure.with_rule(
        overlap_figure.histogram(counts, bins, names, shares, look), counts, bins, rule.thresholds, shares, look
    )
    drawn["data"][:2] = drawn["data"][:2] if look == "overlaid" else drawn["data"][1::-1]
    drawn["layout"]["shapes"][-1] |= {"name": text(names.rule(rule))}
    return drawn
