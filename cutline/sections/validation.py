"""A locked rule in other patients."""

from cutline import metrics as m
from cutline import words
from cutline.study import Study
from cutline.words import counted, percent

from .accounting import rows_grid
from .blocks import Block, Grid, Note, Row, Section
from .cautions import limit_notes, reading_cautions
from .checks import CALIBRATION_NAMES
from .performance import OVER_ALL, matrix_grid


def validation_section(study: Study, quote_cells: bool = True) -> Section:
    name, other = study.validation_cases()
    rule, sides = study.rule, (study.counts, other.counts)
    measures = [m.measure_all(counts.matrix(rule)) | {"auc": study.recall(m.areas, counts).auc} for counts in sides]
    answered = ("sensitivity", "specificity", "ppv", "npv", "accuracy")
    rows = [
        Row(["Cases", *(f"{counts.total:,}" for counts in sides)]),
        Row(["Events", *(f"{counts.events:,} ({percent(counts.prevalence)})" for counts in sides)]),
    ]
    for key in (*(OVER_ALL[:3] if rule.is_band else ()), *answered, "lr_positive", "lr_negative", "auc"):
        among = ", among answers" if rule.is_band and key in answered else ""
        rows.append(
            Row([words.label(key) + among, *(words.with_interval(side[key], words.style(key)) for side in measures)])
        )
    if scale := other.risk_scale:
        fits = [study.recall(m.calibration, counts, scale) for counts in sides]
        for key, label in CALIBRATION_NAMES.items():
            rows.append(Row([label, *(words.with_interval(getattr(fit, key), words.three) for fit in fits)]))
    matrix = matrix_grid(other.counts.matrix(rule), other.names, rule.is_band)
    blocks: list[Block] = [
        Note(validation_headline(study), "lead"),
        Note(f"{study.names.rule(rule)}, unchanged. Validation data: {name}."),
        *validation_cautions(study),
        *targets_held(study),
        [
            Grid("Development and validation, with 95% intervals", ["Measure", "Development", "Validation"], rows),
            Grid("Confusion matrix in the validation cases", matrix.header, matrix.rows),
        ],
        rows_grid(other, quote_cells),
        *limit_notes(other, rule),
    ]
    return Section("Validation", "Does the unchanged rule hold in other patients?", blocks)


def validation_headline(study: Study) -> str:
    before, after = study.matrix, study.validation_cases()[1].counts.matrix(study.rule)
    changes = [
        f"{words.label(key)} {words.maybe(m.MEASURES[key](after).value)} (was "
        f"{words.maybe(m.MEASURES[key](before).value)})"
        for key in (OVER_ALL[:3] if study.rule.is_band else ("sensitivity", "specificity"))
    ]
    return f"In {counted(after.total(), 'validation case')}: {'; '.join(changes)}."


def validation_cautions(study: Study) -> list[Note]:
    analysis, (_, other), notes = study.analysis, study.validation_cases(), []
    first, second = analysis.selection, analysis.cohort.selection if analysis.cohort else analysis.selection
    if study.stated.origin == "pooled":
        notes.append(
            "This rule was explored before these rows were set aside, so they are no independent test of it. "
            "Choose it again on the development rows alone."
        )
    if analysis.judged > 1:
        tries = f"{analysis.judged} rules have been judged on these validation data."
        notes.append(f"{tries} Choosing the best of them makes its figures optimistic again.")
    if shared := study.shared_with_validation():
        notes.append(
            f"{counted(shared, 'validation row has', 'validation rows have')} an identifier that is in the development "
            "data too. If they are the same patients, this is no independent test."
        )
    if study.reversed_in_validation():
        notes.append("The validation ROC area is below chance. Check that the event is coded the same way there.")
    if lost := [rule for rule in first.where if rule not in second.where]:
        notes.append(f"The second file lacks the column to keep only {words.listed(lost)}, so all its rows count.")
    if first.count and not second.count:
        notes.append(f"The second file has no column “{first.count}”, so each of its rows is one case.")
    if not study.table.has(other.score.column) or study.table.find(other.score.column) != study.score.column:
        notes.append(f"The rule for “{study.score.column}” is applied to the second file's “{other.score.column}”.")
    if not study.counts.scores[0] <= other.counts.quantiles([0.5])[0] <= study.counts.scores[-1]:
        notes.append("Most validation scores lie outside the development range. Check that the units are the same.")
    return [Note(text, "caution") for text in notes] + study.recall(reading_cautions, other)


def targets_held(study: Study) -> list[Note]:
    notes = []
    for verdict in study.validation_verdicts():
        outcome = ("met" if verdict.met else "missed") + ", though the interval includes the target" * (
            not verdict.sure
        )
        text = f"Target “{verdict.term.words}”: {outcome}. {verdict.label} is {words.with_interval(verdict.found)}."
        notes.append(Note(text, "plain" if verdict.met else "caution"))
    return notes
