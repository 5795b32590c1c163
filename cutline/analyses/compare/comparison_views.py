"""Several scores on the same cases."""

from collections.abc import Iterator
from dataclasses import replace

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts.study_figures import compared_curves
from cutline.analyses.choose.goal_views import rule_text
from cutline.analyses.data.cautions import direction_caution, limit_notes, reading_cautions
from cutline.analyses.data.row_accounts import rows_grid
from cutline.analyses.performance.performance_numbers import CaseCounts
from cutline.document import citations
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.citations import Sentence
from cutline.document.table_cells import count, number, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.study.rules import Candidate, ScoreRule
from cutline.words import counted, three

from . import comparison_numbers as results


def pairing(sizes: CaseCounts) -> str:
    if not sizes.lost_to_pairing:
        return "Every case has every score."
    return (
        f"{counted(sizes.used, 'case has', 'cases have')} every score; "
        f"{counted(sizes.lost_to_pairing, 'is', 'are')} left out for lacking one."
    )


def named(study: Study, found: results.Comparison) -> results.Comparison:
    """With each score under its name, where the results go by its column."""
    name = study.name_of
    pairs = [replace(pair, first=name(pair.first), second=name(pair.second)) for pair in found.comparisons]
    return replace(found, scores={name(column): each for column, each in found.scores.items()}, comparisons=pairs)


def _lead(pair: results.Pair, column: str) -> m.Estimate:
    """The difference in ROC area, seen from one of the pair's scores."""
    gap = pair.auc_difference
    if column == pair.first or gap.value is None or gap.low is None or gap.high is None:
        return gap
    return m.Estimate(-gap.value, -gap.high, -gap.low)


def verdict(found: results.Comparison) -> Note:
    """Which score is better, by the intervals of the differences in ROC area. Among several pairs, a lead that
    Holm's adjustment does not bear out is only a perhaps.
    """
    areas = {column: score.curve["auc"].value or 0.0 for column, score in found.scores.items()}
    best, *rest = sorted(areas, key=lambda column: -areas[column])
    pairs = {other: pair for other in rest for pair in found.comparisons if {pair.first, pair.second} == {best, other}}
    ahead = [other for other, pair in pairs.items() if (_lead(pair, best).low or 0) > 0]
    if len(rest) == 1:
        other, gap = rest[0], _lead(pairs[rest[0]], best)
        if gap.low is None:
            return Note(f"Neither is better: {best} and {other} put the cases in the same order.", "lead")
        said = f"{best} is better than {other} overall" if ahead else f"{best} and {other} cannot be told apart here"
        sizes = f"{three(areas[best])} against {three(areas[other])}"
        return Note(f"{said}: ROC area {sizes} (95% interval of the difference, {words.bounds(gap, three)}).", "lead")
    doubtful = [other for other in ahead if (pairs[other].p_holm or 0) >= 0.05]
    groups = {
        "is better than {}": [other for other in ahead if other not in doubtful],
        f"leads {{}} by what could be chance among {len(found.comparisons)} comparisons": doubtful,
        "cannot be told apart from {}": [other for other in rest if other not in ahead],
    }
    clauses = [phrase.format(words.all_of(columns)) for phrase, columns in groups.items() if columns]
    return Note(f"{best} has the highest ROC area ({three(areas[best])}): it {'; it '.join(clauses)}.", "lead")


def cautions(study: Study) -> list[Note]:
    """For every compared score, what the Data page would say of the current one."""
    notes = []
    for one in map(study.on_score, study.analysis.compared):
        notes += study.recall(reading_cautions, one.cases) + limit_notes(one.cases, one.rule)
        if one.standing.goal and one.choice(one.standing.goal).status not in ("met", "crossed"):
            goal = m.Goal.parse(one.standing.goal).words
            notes.append(Note(f"The rule for {one.names.score} falls short of its goal: {goal}.", "caution"))
        if note := direction_caution(one):
            notes.append(note)
    return [note for note in dict.fromkeys(notes) if note.tone == "caution"]


def alarms_sentence(found: results.Comparison) -> str:
    matched = sorted(
        ((column, each.at_same_sensitivity) for column, each in found.scores.items()),
        key=lambda pair: pair[1].counts.fp,
    )
    (best, first), *rest = matched
    others = words.listed(f"{column} raises {words.whole(each.counts.fp)}" for column, each in rest)
    seen = first.counts.total() == found.cases.used and not found.cases.lost
    return (
        f"To find at least {words.as_typed(first.target)}% of the {words.whole(found.cases.events)} events, "
        f"{best} raises {counted(round(first.counts.fp), 'false alarm')}{' (weighted)' * (not seen)}; {others}."
    )


def _methods(study: Study) -> Iterator[Sentence]:
    compared = list(map(study.name_of, study.analysis.compared))
    names = words.all_of(f"“{name}”" for name in compared)
    how = ", which also gave the intervals of the differences"
    if not study.counts.is_plain:
        how += ", on linearised variances"
    if study.counts.patients < study.counts.rows:
        how += " and Student's t with one degree of freedom fewer than the patients"
    yield (
        f"The ROC areas of {names} were compared in the participants who had each, by paired DeLong tests",
        citations.DELONG,
        f"{how}.",
    )
    if not all(map(_is_plain_delong, study.recall(m.delong, study.paired()[1]))):
        yield (
            "Where a class had fewer than 30 effective cases, 0.075 over the square of each class's size was added to "
            "the variance."
        )
    if len(compared) > 2:
        yield "The p-values are also given with Holm's adjustment", citations.HOLM, "."


def _is_plain_delong(pair: results.Pair | m.AreaDifference) -> bool:
    return pair.p == pair.p_delong


_EVERYWHERE = ("evaluate", "compare", "report")
_PLACING = {
    "part": "comparison",
    "alone": True,
    "needs": lambda study: "" if len(study.analysis.compared) > 1 else "Pick two or more scores on Compare.",
}


@view(
    "false_alarms",
    "False alarms",
    "At the same sensitivity, how many false alarms does each score raise?",
    results.comparison,
    page="compare",
    settings=("same_sensitivity",),
    outputs=_EVERYWHERE,
    **_PLACING,
)
def false_alarms_view(study: Study, found: results.Comparison) -> list[Block]:
    rows = []
    for (column, score), counts in zip(found.scores.items(), study.paired()[1].counts, strict=True):
        at, names = score.at_same_sensitivity, study.cases_of(column).names
        sizes = [count(at.counts.tp), count(at.counts.fp), number(at.false_alarms_per_event, words.tenths)]
        cells = [*sizes, with_interval(at.sensitivity), with_interval(at.ppv)]
        candidate = Candidate(ScoreRule.on(study.analysis.score(column), at.rule), f"sensitivity={at.target!r}")
        rows.append(Row([names.score, rule_text(counts, names, at.rule), *cells], candidate))
    header = ["Score", "Rule", "Found", "False alarms", "False alarms per event found", "Sensitivity", "PPV"]
    return [
        Note(alarms_sentence(named(study, found)), "lead"),
        Grid("At the same sensitivity" + study.cases.weighted_suffix, header, rows, 2),
    ]


@view(
    "areas",
    "Areas and tests",
    "Does one score rank the cases better than another, beyond chance?",
    results.comparison,
    page="compare",
    settings=("max_fpr", "bootstrap"),
    methods=_methods,
    outputs=_EVERYWHERE,
    **_PLACING,
)
def areas_view(study: Study, found: results.Comparison) -> list[Block]:
    found = named(study, found)
    names = ["ROC area (AUC)", "Average precision", f"Partial AUC to {words.as_typed(found.max_fpr)}% false positives"]
    each = [
        Row([column, *(with_interval(score.curve[key], three) for key in ("auc", "average_precision", "partial_auc"))])
        for column, score in found.scores.items()
    ]
    several = len(found.comparisons) > 1
    between = []
    for pair in found.comparisons:
        cells = [with_interval(pair.auc_difference, three), number(pair.p, words.p_value)]
        if several:
            cells.append(number(pair.p_holm, words.p_value))
        cells += [with_interval(gap, three) for gap in (pair.average_precision_difference, pair.partial_auc_difference)]
        between.append(Row([f"{pair.first} − {pair.second}", *cells]))
    tests = ["p", "p (Holm)"] if several else ["p"]
    note = (
        f"{pairing(found.cases)} Chance is 0.5 for the ROC area and {three(found.cases.prevalence)} for average "
        "precision. The partial AUC is the mean sensitivity over its range."
    )
    return [
        verdict(found),
        *cautions(study),
        Grid("Areas, with 95% intervals", ["Score", *names], each),
        Grid("Differences, in the same cases", ["Pair", names[0], *tests, *names[1:]], between),
        *_plain_delong(found),
        Note(note + " The intervals are not adjusted for several comparisons; Holm's p is." * several),
    ]


def _plain_delong(found: results.Comparison) -> list[Block]:
    """DeLong's plain interval and p, where they are not those above."""
    if all(map(_is_plain_delong, found.comparisons)):
        return []
    rows = []
    for pair in found.comparisons:
        cells = with_interval(pair.auc_difference_delong, three), number(pair.p_delong, words.p_value)
        rows.append(Row([f"{pair.first} − {pair.second}", *cells]))
    title = "DeLong's plain test, with no allowance for a small study"
    return [Grid(title, ["Pair", "ROC area (AUC)", "p"], rows)]


@view("compared_curves", "Curves", "Where does each score do better?", results.comparison, **_PLACING)
def compared_curves_view(study: Study, _: results.Comparison) -> list[Block]:
    return [
        [
            Chart("ROC", lambda: compared_curves(study, False)),
            Chart("Precision-recall", lambda: compared_curves(study, True)),
        ]
    ]


def _rule_methods(study: Study) -> Iterator[Sentence]:
    sizes = "" if study.counts.is_plain else " at each difference's effective size"
    yield (
        "At the scores' own rules, sensitivity and specificity were compared by McNemar tests",
        citations.MCNEMAR,
        f"{sizes}, with Tango's score interval",
        citations.TANGO,
        " for a paired difference; for a band, these are the rule-out sensitivity and rule-in specificity.",
    )


def _tests(found: results.Comparison, key: str, title: str, error: str) -> Grid:
    several = len(found.comparisons) > 1
    rows = []
    for pair in found.comparisons:
        test: m.McNemar = getattr(pair, key)
        ps = [number(p, words.p_value) for p in (test.p, test.p_holm)[: 1 + several]]
        errors = count(test.only_second), count(test.only_first)
        rows.append(Row([f"{pair.first} − {pair.second}", with_interval(test.difference, words.points), *errors, *ps]))
    only = [f"{error} by the {which} only" for which in ("first", "second")]
    return Grid(
        title, ["Pair", "Difference, in percentage points", *only, "p (McNemar)", *["p (Holm)"] * several], rows
    )


@view(
    "at_their_rules",
    "At their rules",
    "At its own rule, does one score miss fewer events, or raise fewer false alarms, than another?",
    results.comparison,
    page="compare",
    methods=_rule_methods,
    outputs=_EVERYWHERE,
    **_PLACING,
)
def at_their_rules_view(study: Study, found: results.Comparison) -> list[Block]:
    rules = list(map(study.rule_of, found.scores))
    worded = words.vocabulary(*rules)
    band = any(rule.has_middle for rule in rules)
    keys = ("rule_out_sensitivity", "rule_in_specificity") if band else ("sensitivity", "specificity")
    labels, found = list(map(words.label, keys)), named(study, found)
    rows = [
        Row(
            [each.rule.text, each.rule.origin, *map(count, sizes), *(number(m.MEASURES[key](at).value) for key in keys)]
        )
        for each in found.scores.values()
        for at in [each.counts]
        for sizes in [(at.tp, at.fn, at.fp, *[at.equivocal] * band)]
    ]
    header = [
        "Rule",
        "Origin",
        "Found",
        "Missed",
        "False alarms",
        *[worded.no_answer] * band,
        *labels,
    ]
    note = (
        "The tests take each rule as fixed in advance: one that was tuned on these cases looks better than it is. "
        "Read both tables, since moving any cutoff trades one for the other."
    )
    return [
        Grid("Each score at its own rule" + study.cases.weighted_suffix, header, rows, 2),
        _tests(found, "sensitivity", f"{labels[0]}, with 95% intervals{study.cases.weighted_suffix}", "Missed"),
        _tests(
            found, "specificity", f"{labels[1]}, with 95% intervals{study.cases.weighted_suffix}", "Wrongly flagged"
        ),
        Note(note + f" A case {worded.with_no_answer} is neither missed nor wrongly flagged." * band),
    ]


def _needs_gaps(study: Study) -> str:
    return "" if study.lost_to_pairing() else "Every case has every score."


@view(
    "rows_by_score",
    "Rows by score",
    "Which rows does each score lack?",
    results.comparison,
    outputs=("compare",),
    alone=True,
    of_development=False,
    needs=_needs_gaps,
)
def rows_by_score_view(study: Study, found: results.Comparison) -> list[Block]:
    grids = [
        rows_grid(study.cases_of(column), each.rows, f"Rows for {study.name_of(column)}")
        for column, each in found.scores.items()
    ]
    return [Note(pairing(found.cases), "lead"), *grids]
