"""Pinned options side by side, and the decision."""

from cutline import metrics as m
from cutline import words
from cutline.analysis import Entry, Pin
from cutline.study import Study

from .blocks import Block, Grid, Note, Row, Section
from .validation import validation_headline


def difference(matrix: m.Matrix, base: m.Matrix) -> str:
    """
    >>> difference(m.Matrix(tp=50, fp=200, fn=14, tn=536), m.Matrix(tp=41, fp=80, fn=23, tn=656))
    '9 fewer missed, 120 more false alarms'
    """
    gaps = (
        (matrix.fn - base.fn, "missed", "missed"),
        (matrix.fp - base.fp, "false alarm", "false alarms"),
        (matrix.equivocal - base.equivocal, "without an answer", "without an answer"),
    )
    parts = [
        f"{abs(gap):,} {'more' if gap > 0 else 'fewer'} {one if abs(gap) == 1 else many}"
        for gap, one, many in gaps
        if gap
    ]
    return ", ".join(parts) or "the same counts"


def pins(study: Study) -> Section:
    analysis, title, question = study.analysis, "Options", "What does each pinned rule mean in patients?"
    if not analysis.pins:
        return Section(
            title, question, [Note("Nothing is pinned yet. Pin a rule here or on Explore to weigh it against others.")]
        )

    def matrix_of(pin: Pin) -> m.Matrix:
        return study.cases_of(pin.score).counts.matrix(pin.stated.rule)

    base, rows, remarks = analysis.decided or analysis.pins[0], [], []
    for pin in analysis.pins:
        matrix, name = matrix_of(pin), pin.name + " (decision)" * (pin.name == analysis.decision)
        against = "" if pin is base else difference(matrix, matrix_of(base))
        if matrix.total() != matrix_of(base).total():
            against += f" (of {matrix.total():,} cases, not {matrix_of(base).total():,})"
        counts = [f"{count:,}" for count in (matrix.tp, matrix.fn, matrix.fp, matrix.equivocal)]
        cells = [name, study.cases_of(pin.score).names.rule(pin.stated.rule), against, *counts]
        rows.append(
            Row(
                [*cells, words.maybe(m.MEASURES["ppv"](matrix).value)],
                Entry(pin.score, pin.stated),
                pin is analysis.decided,
            )
        )
        remarks.append(Row([pin.name, pin.stated.provenance, pin.note]))
    header = ["Option", "Rule", f"Against “{base.name}”", "Found", "Missed", "False alarms", "No answer", "PPV"]
    blocks: list[Block] = [
        Grid("Pinned options, in these data", header, rows, 3),
        Grid("Origins and notes", ["Option", "Origin", "Note"], remarks, 3),
    ]
    if analysis.prevalence:
        rows = []
        for pin in analysis.pins:
            moved = m.at_prevalence(matrix_of(pin), analysis.prevalence)
            sizes = [moved.per_thousand[cell] for cell in ("tp", "fn", "fp")]
            sizes.append(moved.per_thousand["equivocal_events"] + moved.per_thousand["equivocal_non_events"])
            rows.append(Row([pin.name, *(words.fixed(size, 1) for size in sizes), words.maybe(moved.ppv.value)]))
        there = f"Per 1,000 people, if the prevalence were {words.percent(analysis.prevalence)}"
        blocks.insert(1, Grid(there, ["Option", *header[3:]], rows))
    return Section(title, question, blocks)


def decision(study: Study) -> Section:
    """For a study at its decision, if it has one."""
    pin, reason = study.analysis.decided, study.analysis.reason
    blocks = [
        Note(f"{pin.name + ': ' if pin else ''}{study.names.rule(study.rule)}.", "lead"),
        Note(
            f"Reason: {reason or 'none recorded.'}"
            if pin
            else "No decision has been recorded. This is the rule under discussion."
        ),
        Note(f"Origin of the rule: {study.stated.provenance}."),
    ]
    if study.stated.origin not in ("prespecified", "elsewhere") and not study.stated.is_validated:
        blocks.append(
            Note(
                "The rule was set on these same cases and not validated, so its figures are likely to be optimistic.",
                "caution",
            )
        )
    if study.stated.validated_on and study.can_validate:
        blocks.append(Note(validation_headline(study)))
    return Section("Decision" if pin else "Rule", "", blocks)
