"""Several scores on the same cases."""

from dataclasses import replace

from cutline import metrics as m
from cutline import words
from cutline.live import data as live
from cutline.study import Study
from cutline.study.analysis import Entry, Stated
from cutline.words import counted, three

from .accounting import rows_grid
from .blocks import Block, Chart, Grid, Note, Row, Section
from .cautions import direction_caution, limit_notes, reading_cautions
from .choosing import rule_text


def pairing(study: Study) -> str:
    total, lost = study.paired()[1].counts[0].total, study.lost_to_pairing()
    left_out = f"{lost:,} lost to pairing, for lack of one" if lost else "none was lost"
    return f"{counted(total, 'case has', 'cases have')} every score; {left_out}."


def cautions(study: Study, directions: bool = True) -> list[Note]:
    """For every compared score, what the Data page would say of the current one."""
    notes = []
    for column in study.analysis.compared:
        cases = study.cases_of(study.entry(column).score)
        stated = study.stated_for(column)
        notes += study.recall(reading_cautions, cases) + limit_notes(cases, stated.rule)
        if stated.unmet_goal:
            goal = m.Goal.parse(stated.unmet_goal).words
            notes.append(Note(f"The rule for {column} falls short of its goal: {goal}.", "caution"))
        if directions and (note := direction_caution(study, column)):
            notes.append(note)
    return [note for note in dict.fromkeys(notes) if note.tone == "caution"]


def rows_by_score(study: Study) -> Section:
    each = {column: study.cases_of(study.entry(column).score) for column in study.analysis.compared}
    grids = [replace(rows_grid(cases), title=f"Rows for {column}") for column, cases in each.items()]
    return Section("Rows by score", "Which rows does each score lack?", [Note(pairing(study), "lead"), *grids])


def _matched(study: Study) -> list[tuple[m.Rule, m.Matrix]]:
    level, every = study.analysis.same_sensitivity, study.paired()[1].counts
    rules = [study.recall(m.at_sensitivity, counts, level) for counts in every]
    return [(rule, counts.matrix(rule)) for rule, counts in zip(rules, every, strict=True)]


def alarms_sentence(study: Study) -> str:
    matrices = [matrix for _, matrix in _matched(study)]
    first, *rest = sorted(zip(study.analysis.compared, matrices, strict=True), key=lambda pair: pair[1].fp)
    others = words.listed(f"{column} raises {matrix.fp:,}" for column, matrix in rest)
    level = words.as_typed(study.analysis.same_sensitivity)
    return (
        f"To find at least {level}% of the {first[1].total(m.EVENTS):,} events, {first[0]} raises "
        f"{counted(first[1].fp, 'false alarm')}; {others}."
    )


def same_sensitivity(study: Study) -> Section:
    (each, paired), rows = study.paired(), []
    for cases, counts, (rule, matrix) in zip(each, paired.counts, _matched(study), strict=True):
        shares = [words.with_interval(m.MEASURES[key](matrix)) for key in ("sensitivity", "ppv")]
        cells = [cases.score.column, rule_text(counts, cases.names, rule), f"{matrix.tp:,}", f"{matrix.fp:,}"]
        rows.append(Row([*cells, words.fixed(matrix.fp / matrix.tp, 1), *shares], Entry(cases.score, Stated(rule))))
    header = ["Score", "Rule", "Found", "False alarms", "False alarms per event found", "Sensitivity", "PPV"]
    blocks: list[Block] = [Note(alarms_sentence(study), "lead"), Grid("At the same sensitivity", header, rows, 2)]
    return Section("False alarms", "At the same sensitivity, how many false alarms does each score raise?", blocks)


def at_their_rules(study: Study) -> Section:
    (each, paired), rows = study.paired(), []
    for cases, counts in zip(each, paired.counts, strict=True):
        stated = study.stated_for(cases.score.column)
        matrix = counts.matrix(stated.rule)
        sizes = [f"{count:,}" for count in (matrix.tp, matrix.fn, matrix.fp, matrix.equivocal)]
        rows.append(Row([cases.names.rule(stated.rule), stated.provenance, *sizes]))
    grid = Grid(
        "Each score at its own rule", ["Rule", "Origin", "Found", "Missed", "False alarms", "No answer"], rows, 2
    )
    return Section("Rules", "What does each score's own rule do?", [grid])


def differences(study: Study, intervals: bool = False) -> Section:
    """`intervals` runs the paired bootstrap."""
    analysis, paired = study.analysis, study.paired()[1]
    columns, pairs = analysis.compared, study.recall(m.delong, paired)
    areas = [study.recall(m.areas, counts) for counts in paired.counts]
    precision = [found.average_precision for found in areas]
    partial = [m.Estimate(study.recall(m.partial_auc, counts, analysis.max_fpr)) for counts in paired.counts]
    gaps = [
        [m.Estimate((values[pair.first].value or 0) - (values[pair.second].value or 0)) for pair in pairs]
        for values in (precision, partial)
    ]
    if intervals:
        found = study.recall(m.paired_bootstrap, paired, analysis.max_fpr, analysis.bootstrap)
        precision, partial = (resampled.scores for resampled in found.values())
        gaps = [resampled.differences for resampled in found.values()]
    names = [
        "ROC area (AUC)",
        "Average precision",
        f"Partial AUC to {words.as_typed(analysis.max_fpr)}% false positives",
    ]
    each = [
        Row([column, *(words.with_interval(estimate, three) for estimate in (found.auc, *rest))])
        for column, found, *rest in zip(columns, areas, precision, partial, strict=True)
    ]
    several = len(pairs) > 1
    between = [
        Row(
            [f"{columns[pair.first]} − {columns[pair.second]}", words.with_interval(pair.auc_difference, three)]
            + [
                words.bounds(pair.auc_difference_delong, three),
                words.p_value(pair.p),
                *[words.p_value(pair.p_holm)] * several,
            ]
            + [words.with_interval(gap, three) for gap in rest]
        )
        for pair, *rest in zip(pairs, *gaps, strict=True)
    ]
    blocks: list[Block] = [
        Grid("Areas, with 95% intervals", ["Score", *names], each),
        Grid(
            "Paired differences",
            ["Pair", names[0], "DeLong's plain interval", "p (DeLong)", *["p (Holm)"] * several, *names[1:]],
            between,
        ),
        Note(
            f"{pairing(study)} Chance is 0.5 for the ROC area and {three(paired.counts[0].prevalence)} for average "
            "precision. The partial AUC is the mean sensitivity over its range."
            + " The intervals are not adjusted for several comparisons; Holm's p is."
            * several
        ),
    ]
    return Section("Areas", "Does one score rank the cases better than another, beyond chance?", blocks)


def differences_with_cautions(study: Study, intervals: bool) -> Section:
    """For the report and the terminal. The page shows the cautions above all its views."""
    section = differences(study, intervals)
    return replace(section, blocks=[*cautions(study), *section.blocks])


def overlaid(study: Study) -> Section:
    roc, pr = live.overlaid_figures(study)
    return Section("Curves", "Where does each score do better?", [[Chart("ROC", roc), Chart("Precision-recall", pr)]])
