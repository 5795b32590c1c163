"""Pinned options side by side, and against the rule on screen."""

from dataclasses import replace
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.analyses.performance.second_tests import cost
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.live_cells import Cells, Marks, follow
from cutline.document.table_cells import Cell, Number, Words, count, number, refusal_cell, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.study.rules import Pin

from . import pin_numbers as results
from .pin_figure import BARS, SHARES, options

ON_SCREEN = "The current rule"
Judged = list[tuple[Pin, results.Pinned, results.Figures]]
_WORKLOAD = {
    "alarms": "To investigate",
    "equivocal": "No answer",
    "tp": "Found",
    "fn": "Missed",
    "fp": "False alarms",
    "per_event": "To investigate for one event",
}


def gap_text(gap: results.Gap | None, worded: words.Vocabulary = words.FOR_CALLS) -> str:
    """
    >>> gap_text(results.Gap(-9, 120, 0, 800, False))
    '9 fewer missed, 120 more false alarms'
    """
    if gap is None:
        return "no case is in both"
    said = words.changes(
        (gap.missed, "missed", "missed"),
        (gap.false_alarms, "false alarm", "false alarms"),
        (gap.equivocal, worded.without_answer, worded.without_answer),
    )
    return said + f", in the {words.whole(gap.cases)} cases that both have" * gap.fewer


def _change(cells: Cells, before: float, matrix: m.Matrix) -> str:
    return words.more_or_fewer(cells(matrix) - before)


def _basis(study: Study) -> str:
    """Every pin is judged at the present horizon."""
    within = study.cases.horizon_words
    return f", for the event {within}" * bool(within) + study.cases.weighted_suffix


def _chart(study: Study, judged: Judged, titles: list[str]) -> Chart:
    """The last line is the rule on screen."""
    matrices, last = [at.counts for _, _, at in judged], len(judged)
    labels = [each.name + " ★" * each.is_decision for _, each, _ in judged] + [ON_SCREEN]
    events = max(matrix.total(m.EVENTS) for matrix in (*matrices, study.matrix))
    reach = {
        title: 1.25 * max(events, *(matrix.total(BARS[title][0]) for matrix in (*matrices, study.matrix)))
        for title in titles
    }
    marks = []
    for panel, title in enumerate(titles, 1):
        size, sides = follow(study, Cells(BARS[title][0])), [last - 0.28, last - 0.28, last + 0.28, last + 0.28]
        marks.append(Marks("area", [0, size, size, 0], sides, colour=BARS[title][1], panel=(panel, 1)))
    for panel, key in enumerate(SHARES.values(), len(titles) + 1):
        marks.append(Marks("points", [follow(study, m.MEASURES[key])], [last], panel=(panel, 1)))
    title = "The options, in patients" + _basis(study)
    return Chart(title, lambda: options(labels, matrices, reach), 56 + 40 * len(labels), marks)


def _counts(study: Study, judged: Judged, titles: list[str], worded: words.Vocabulary) -> Grid:
    base, subsets = next(each.name for _, each, _ in judged if each.is_base), any(pin.where for pin, _, _ in judged)
    rows, several = [], len(judged) > 1
    for pin, each, at in judged:
        rule = at.rule.text + f", in {words.listed(each.subset) or 'all cases'}" * subsets
        missed = replace(count(at.counts.fn), pick=replace(pin.candidate, listing="fn"))
        cells: list[Cell] = [
            each.name + " (decision)" * each.is_decision,
            rule,
            *["" if each.is_base else gap_text(at.against, worded)] * several,
        ]
        cells += [count(at.counts.tp), missed, count(at.counts.fp), *[count(at.equivocal)] * (len(titles) > 3)]
        cells += [Number(at.measures[key]) for key in (*SHARES.values(), "ppv")]
        rows.append(Row(cells, pin.candidate, each.is_decision))
    header = ["Option", "Rule", *[f"Against “{base}”"] * several, *titles, *SHARES, "PPV"]
    return Grid("Pinned options, in these data" + _basis(study), header, rows, 2 + several)


def _against_screen(study: Study, judged: Judged, titles: list[str]) -> Grid:
    rows = []
    for pin, each, _ in judged:
        if shared := results.shared_counts(study, study.at_pin(pin)):
            before, cells = shared[1].matrix(pin.rule.rule), [Cells(BARS[title][0]) for title in titles]
            changes = (Words(follow(study, partial(_change, cell, cell(before)), shared[0])) for cell in cells)
            among = f" (in the {words.whole(shared[0].rows)} cases that both have)" * (shared[0] is not study.counts)
            rows.append(Row([each.name + among, *changes]))
    return Grid(
        f"{ON_SCREEN}, against each option{study.cases.weighted_suffix}", ["Against", *titles], rows, 1 + len(titles)
    )


def _workload(study: Study, judged: Judged, worded: words.Vocabulary, middle: bool) -> Grid:
    """For the tests in a year or, at a stated prevalence, for 1,000 people."""
    analysis, keys = study.analysis, [key for key in _WORKLOAD if middle or key != "equivocal"]
    styles = {key: words.whole if analysis.tests_a_year and key != "per_event" else words.tenths for key in keys}
    rows = [
        Row([each.name, *(number(at.workload[key], styles[key]) for key in keys)], marked=each.is_decision)
        for _, each, at in judged
        if at.workload
    ]
    scale = f"In a year of {analysis.tests_a_year:,} tests" if analysis.tests_a_year else "Per 1,000 people"
    return Grid(
        scale + words.at_stated(analysis.prevalence),
        ["Option", *(worded.no_answer if key == "equivocal" else _WORKLOAD[key] for key in keys)],
        rows,
    )


def _tiers(judged: Judged) -> Grid:
    rows = [
        Row([each.name, tier.name, *map(with_interval, (tier.share, tier.risk)), with_interval(tier.lr, words.ratio)])
        for _, each, at in judged
        for tier in at.tiers or ()
    ]
    header = ["Option", "Tier", *(measure.label for measure in m.TIER_MEASURES.values())]
    return Grid("The pinned tiers, with 95% intervals", header, rows, 2)


def _second_tests(study: Study, judged: Judged) -> Grid:
    rows, costs = [], study.analysis.costs
    firsts = {pin.rule.column for pin, _, _ in judged if pin.rule.rule.then}
    for _, each, at in (one for one in judged if one[1].score in firsts):
        priced = [number(cost(costs, at.counts, at.second_tests or 0).total, words.whole)] if costs else []
        rows.append(Row([each.name, count(at.second_tests or 0), *priced], marked=each.is_decision))
    return Grid("Second tests, in these data", ["Option", "Second tests", *["Cost of all tests"] * bool(costs)], rows)


@view(
    "pins",
    "Options",
    "What does each pinned rule mean in patients?",
    results.pins,
    key="pins",
    at_rule=True,
    needs=lambda study: (
        "" if study.analysis.pins else "Nothing is pinned yet. Move the rule, and pin each one that is worth weighing."
    ),
    is_headline=True,
    of_development=False,
)
def pins_view(study: Study, found: list[results.Pinned]) -> list[Block]:
    scores = {pinned.score for pinned in found}
    blocks: list[Block] = []
    for pinned in found:
        if pinned.problem:
            problem = refusal_cell(pinned.problem, lambda name: name in scores or study.table.has(name))
            blocks.append(Note([f"The pin “{pinned.name}” is kept, but has no figures here. ", problem], "caution"))
    if judged := [
        (pin, each, each.figures) for pin, each in zip(study.analysis.pins, found, strict=True) if each.figures
    ]:
        worded = words.vocabulary(study.rule, *(pin.rule.rule for pin, _, _ in judged))
        middle = study.has_equivocal or any(study.at_pin(pin).has_equivocal for pin, _, _ in judged)
        titles = [*list(BARS)[:3], worded.no_answer][: 3 + middle]
        beside = [
            grid
            for grid in (_against_screen(study, judged, titles), _workload(study, judged, worded, middle))
            if grid.rows
        ]
        blocks += [[_chart(study, judged, titles)], _counts(study, judged, titles, worded), beside]
        if any(at.tiers for _, _, at in judged):
            blocks.append(_tiers(judged))
            blocks.append(Note("With tiers, an event is found in the highest tier and missed in the lowest."))
        if any(pin.rule.rule.then for pin, _, _ in judged):
            blocks.append(_second_tests(study, judged))
    remarks = [Row([each.name, each.figures.rule.origin if each.figures else "", each.note]) for each in found]
    return [*blocks, Grid("Origins and notes", ["Option", "Origin", "Note"], remarks, 3)]
