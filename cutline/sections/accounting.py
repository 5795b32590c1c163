"""What became of every row, and what about the data deserves a second look."""

import math

from cutline import metrics as m
from cutline.reading.cases import HELD_OUT, OUTSIDE, Cases
from cutline.reading.scores import NOT_A_NUMBER, Limit, likely_missing_codes
from cutline.study import Study
from cutline.words import counted, exact, listed, percent, quoted, three

from .blocks import Block, Grid, Note, Row, Section


def summary(cases: Cases) -> str:
    counts, sizes = cases.counts, {reason: len(places) for reason, places in cases.left_out.items()}
    parts = [f"{cases.table.rows - sum(sizes.values()):,} of {counted(cases.table.rows, 'row')} used"]
    parts += [f"{sizes.pop(reason):,} {reason}" for reason in (OUTSIDE, HELD_OUT) if reason in sizes]
    parts += [f"{sum(sizes.values()):,} left out"] if sizes else []
    return (
        f"{cases.names.event}: {counts.events:,} of {counts.total:,} ({percent(counts.prevalence)}). "
        f"{', '.join(parts)}."
    )


def rows_grid(cases: Cases, quote_cells: bool = True) -> Grid:
    table, left_out = cases.table, sum(map(len, cases.left_out.values()))
    last = table.first_row + table.rows - 1
    above = table.first_row - 2
    rows = [
        *([Row(["Above the header, not read", f"1 to {above}", f"{above:,}"])] if above > 0 else []),
        Row(["Read", f"{table.first_row} to {last}", f"{table.rows:,}"]),
        Row(["Used", "", f"{table.rows - left_out:,}"], marked=True),
    ]
    for reason, places in cases.left_out.items():
        shown = places[:12].tolist()
        numbers = [str(place + table.first_row) for place in shown]
        if quote_cells and reason == NOT_A_NUMBER:
            cells = table.column(cases.score.column)
            numbers = [f"{n} ({quoted([str(cells[place])])})" for n, place in zip(numbers, shown, strict=True)]
        rows.append(Row([f"Left out: {reason}", listed(numbers, 12, len(places)), f"{len(places):,}"]))
    return Grid(f"Rows of {table.title}", ["What", "Row numbers in the file", "Rows"], rows, text_columns=2)


def reading_cautions(cases: Cases) -> list[Note]:
    notes, column, counts = list(cases.table.doubts), cases.score.column, cases.counts
    if codes := likely_missing_codes(counts):
        notes.append(
            f"{listed(map(exact, codes))} in “{column}” may be a code for a missing result. "
            "It counts as a real score until you declare it."
        )
    labels, distinct = cases.table.labels.get(column, {}), len(counts.scores)
    if not cases.score.order and distinct > 2 * len(labels):  # a few labels among plain numbers mark codes
        ends = {exact(counts.own(place % distinct)) for place in (0, 1, -2, -1)}
        if special := [f"{code} (“{label}”)" for code, label in labels.items() if code in ends]:
            notes.append(f"In “{column}”, {listed(special)} counts as a real score. Declare it if it means no result.")
    return [Note(text, "caution") for text in notes]


def data_cautions(study: Study) -> list[Note]:
    cases, notes = study.cases, []
    if earlier := study.analysis.earlier:
        notes.append(
            f"This analysis was made on other data (“{earlier.name}”, with another fingerprint). Its rules are "
            "unchanged, and every number here is from the data now loaded."
        )
    column = study.analysis.selection.identifier
    if column and (repeats := study.recall(Cases.repeated_identifiers, cases, column)):
        notes.append(
            f"{counted(repeats, 'row repeats', 'rows repeat')} an identifier in “{column}”. The intervals assume "
            "independent cases, so they are too narrow if one patient gives several."
        )
    return [Note(text, "caution") for text in notes] + reading_cautions(cases)


def direction_caution(study: Study) -> Note | None:
    area = study.areas.auc.value
    if area is None or area >= 0.5:
        return None
    other = "higher" if study.score.lower_is_event else "lower"
    return Note(f"The ROC area is {three(area)}, below chance. Perhaps a {other} score means the event.", "caution")


def _divides(rule: m.Rule, limit: Limit, lower_is_event: bool) -> bool:
    """Whether the two ends of the range get different calls. Below a positive limit, the range ends at zero."""
    outward = -1 if limit.sign in "<≤" else 1
    near = math.nextafter(limit.value, outward * math.inf) if limit.sign in "<>" else limit.value
    far = 0 if outward < 0 < limit.value else outward * 1e305
    near_call, far_call = (m.Counts.of([1], [end], None, lower_is_event).matrix(rule) for end in (near, far))
    return near_call != far_call


def limit_notes(cases: Cases, rule: m.Rule) -> list[Note]:
    notes = []
    for limit in cases.scores.limits:
        if size := cases.size(limit.rows):
            written = f"{limit.sign}{exact(limit.value)}"
            place = "just past" if limit.sign in "<>" else "at"
            notes.append(Note(f"{counted(size, 'result')} of “{written}”: kept, and ranked {place} that limit."))
            if _divides(rule, limit, cases.score.lower_is_event):
                notes.append(
                    Note(
                        f"The rule for “{cases.score.column}” has an edge inside the range “{written}”, so "
                        "those calls are a guess.",
                        "caution",
                    )
                )
    return notes


def accounting(study: Study, quote_cells: bool = True) -> Section:
    cases = study.cases
    filters = [Note(f"Subset: {rule}.") for rule in study.analysis.selection.where]
    notes = [*filters, *limit_notes(cases, study.rule), *data_cautions(study)]
    blocks: list[Block] = [Note(summary(cases), "lead"), rows_grid(cases, quote_cells), *notes]
    return Section("Rows", "What became of every row in the file?", blocks)
