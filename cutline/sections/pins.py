"""Pinned options side by side."""

from cutline import words
from cutline.results import pins as results
from cutline.study import Study

from .blocks import Block, Grid, Note, Row
from .cells import Number, count, number
from .view import view


def gap_text(gap: results.Gap | None) -> str:
    """
    >>> gap_text(results.Gap(-9, 120, 0, 800, False))
    '9 fewer missed, 120 more false alarms'
    """
    if gap is None:
        return "no case is in both"
    sizes = (
        (gap.missed, "missed", "missed"),
        (gap.false_alarms, "false alarm", "false alarms"),
        (gap.equivocal, "without an answer", "without an answer"),
    )
    parts = [
        f"{words.whole(abs(size))} {'more' if size > 0 else 'fewer'} {one if abs(size) == 1 else many}"
        for size, one, many in sizes
        if size
    ]
    return (", ".join(parts) or "the same counts") + f", in the {gap.cases:,} cases that both have" * gap.fewer


@view(
    "Options",
    "What does each pinned rule mean in patients?",
    results.pins,
    key="pins",
    needs=lambda study: "" if study.analysis.pins else "Nothing is pinned yet. Pin a rule to weigh it against others.",
)
def pins(study: Study, found: list[results.Pinned]) -> list[Block]:
    base, subsets = next((each.name for each in found if each.is_base), ""), any(each.subset for each in found)
    rows, moved, remarks = [], [], []
    for each, pin in zip(found, study.analysis.pins, strict=True):
        remarks.append(Row([each.name, each.figures.rule.origin if each.figures else "", each.note]))
        if not (at := each.figures):
            continue
        rule = at.rule.text + f", in {words.listed(each.subset) or 'all cases'}" * subsets
        cells = [each.name + " (decision)" * each.is_decision, rule, "" if each.is_base else gap_text(at.against)]
        sizes = map(count, (at.counts.tp, at.counts.fn, at.counts.fp, at.equivocal))
        rows.append(Row([*cells, *sizes, Number(at.measures["ppv"])], pin.candidate, each.is_decision))
        if at.per_thousand and at.ppv_at_prevalence:
            scaled = (number(at.per_thousand[cell], words.tenths) for cell in ("tp", "fn", "fp", "equivocal"))
            moved.append(Row([each.name, *scaled, Number(at.ppv_at_prevalence)]))
    header = ["Option", "Rule", f"Against “{base}”", "Found", "Missed", "False alarms", "No answer", "PPV"]
    grids = [
        Grid("Pinned options, in these data", header, rows, 3),
        Grid(f"Per 1,000 people{words.at_stated(study.analysis.prevalence)}", ["Option", *header[3:]], moved),
        Grid("Origins and notes", ["Option", "Origin", "Note"], remarks, 3),
    ]
    problems = [
        f"The pin “{each.name}” is kept, but has no figures here. {each.problem}" for each in found if each.problem
    ]
    return [*(Note(text, "caution") for text in problems), *(grid for grid in grids if grid.rows)]
