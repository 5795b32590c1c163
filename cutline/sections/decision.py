"""Pinned options side by side, and the decision."""

from cutline import metrics as m
from cutline import words
from cutline.reading.cases import Cases
from cutline.study import Study
from cutline.study.analysis import Entry, Pin

from .blocks import Block, Grid, Note, Row, Section
from .validation import targets_held, validation_headline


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


def _against(study: Study, pin: Pin, base: Pin) -> str:
    """Two scores may be missing in different rows, and a difference holds only in the cases that have both."""
    mine, theirs = study.cases_of(pin.score), study.cases_of(base.score)
    if not (mine.used & theirs.used).any():
        return "no case has both scores"
    first, second = (study.recall(Cases.shared_with, *pair).counts for pair in ((mine, theirs), (theirs, mine)))
    lost = first.total < max(mine.counts.total, theirs.counts.total)
    among = f", in the {first.total:,} cases with both scores" * lost
    return difference(first.matrix(pin.stated.rule), second.matrix(base.stated.rule)) + among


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
        against = "" if pin is base else _against(study, pin, base)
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
        there = f"Per 1,000 people, if the prevalence were {words.as_typed(analysis.prevalence)}%"
        blocks.insert(1, Grid(there, ["Option", *header[3:]], rows))
    return Section(title, question, blocks)


def decision(study: Study) -> Section:
    """For a study at its decision, if it has one."""
    pin = study.analysis.decided
    blocks = [
        Note(f"{pin.name + ': ' if pin else ''}{study.names.rule(study.rule)}.", "lead"),
        Note(
            f"Reason: {pin.reason or 'none recorded.'}"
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
    if study.has_validation:
        blocks += [Note(validation_headline(study)), *targets_held(study)]
    elif study.stated.validated_on:
        blocks.append(
            Note(f"The validation figures are missing, because “{study.awaited_cohort}” is not loaded.", "caution")
        )
    if discarded := study.analysis.discarded:
        blocks.append(Note(f"Rules were also tried on {words.quoted(discarded)}, since removed.", "caution"))
    return Section("Decision" if pin else "Rule", "", blocks)
