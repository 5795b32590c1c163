"""The views of several scores in the same cases: their areas, curves, false alarms and own rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts.curve_figures import offered_curves
from cutline.analyses.charts.study_figures import compared_curves
from cutline.analyses.check.zone_display import tiers_as_calls
from cutline.analyses.choose.goal_views import rule_text
from cutline.analyses.data.cautions import direction_caution, limit_notes, reading_cautions
from cutline.analyses.data.row_accounts import rows_grid
from cutline.analyses.performance.performance_numbers import CaseCounts
from cutline.document import citations
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.citations import Sentence
from cutline.document.measure_columns import headline_columns
from cutline.document.table_cells import Cell, count, number, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.study.score_rule import Candidate, ScoreRule
from cutline.words import counted, three

from .comparison_numbers import Comparison, ScorePair, comparison

_SIGNIFICANCE = 0.05
DIFFERENCES = "Differences, in the same cases"
_ROC_AREA = "ROC area (AUC)"
_ALL_OUTPUTS = ("evaluate", "compare", "report")


def _needs_two_scores(study: Study) -> str:
    return "" if len(study.analysis.compared) > 1 else "Choose two or more scores on Compare, under Side by side."


def with_score_names(study: Study, result: Comparison) -> Comparison:
    """A comparison in which each score goes by its name, and not by its column."""
    scores = {study.name_of(column): score for column, score in result.scores.items()}
    pairs = [
        replace(pair, first=study.name_of(pair.first), second=study.name_of(pair.second)) for pair in result.comparisons
    ]
    return replace(result, scores=scores, comparisons=pairs)


def pairing_sentence(sizes: CaseCounts) -> str:
    """A sentence that says how many cases have every score."""
    if not sizes.lost_to_pairing:
        return "Every case has every score."
    return (
        f"{counted(sizes.used, 'case has', 'cases have')} every score; "
        f"{counted(sizes.lost_to_pairing, 'is', 'are')} left out because a score is missing."
    )


def cautions(study: Study) -> list[Note]:
    """The cautions that the Data page would give for each compared score, were it the current one."""
    notes = []
    for column in study.analysis.compared:
        notes += _notes_on_score(study.on_score(column))
    return [note for note in dict.fromkeys(notes) if note.tone == "caution"]


def _notes_on_score(study: Study) -> list[Note]:
    notes = [*study.cached(reading_cautions, study.cases), *limit_notes(study.cases, study.rule)]
    goal = study.standing.goal
    if goal and study.choice(goal).status not in ("met", "crossed"):
        shortfall = f"The rule for {study.names.score} falls short of its goal: {study.vocabulary.goal_words(goal)}."
        notes.append(Note(shortfall, "caution"))
    direction = direction_caution(study)
    if direction:
        notes.append(direction)
    return notes


def _pair_name(pair: ScorePair) -> str:
    return f"{pair.first} − {pair.second}"


# Which score is better


def strongest_first(result: Comparison) -> list[str]:
    """The compared scores, in order of their ROC areas."""
    return sorted(result.scores, key=lambda name: -(result.scores[name].curve["auc"].value or 0))


def verdict_on(study: Study) -> Note:
    """The `verdict` on a study's compared scores, under their names."""
    return verdict(with_score_names(study, areas_view.of(study)))


def verdict(result: Comparison) -> Note:
    """The sentence that says which score is better, by the intervals of the differences in ROC area."""
    areas = {name: score.curve["auc"].value or 0.0 for name, score in result.scores.items()}
    best, *others = strongest_first(result)
    if len(others) == 1:
        return Note(_verdict_on_two(result.comparisons[0], best, others[0], areas), "lead")
    clauses = _against_each(result, best, others)
    return Note(f"{best} has the highest ROC area ({three(areas[best])}): it {'; it '.join(clauses)}.", "lead")


def _advantage(pair: ScorePair, name: str) -> m.Estimate:
    """One of a pair's ROC areas minus the other's."""
    gap = pair.auc_difference
    if name == pair.first or gap.value is None or gap.low is None or gap.high is None:
        return gap
    return m.Estimate(-gap.value, low=-gap.high, high=-gap.low)


def _verdict_on_two(pair: ScorePair, best: str, other: str, areas: Mapping[str, float]) -> str:
    gap = _advantage(pair, best)
    if gap.low is None:
        return f"Neither is better: {best} and {other} rank the cases in exactly the same order."
    finding = (
        f"{best} is better than {other} overall" if gap.low > 0 else f"{best} and {other} cannot be told apart here"
    )
    return (
        f"{finding}: ROC area {three(areas[best])} against {three(areas[other])} "
        f"(95% interval of the difference, {words.bounds(gap, three)})."
    )


def _against_each(result: Comparison, best: str, others: Sequence[str]) -> Iterator[str]:
    """Clauses on how the best score stands to the rest. A lead is doubtful unless Holm's adjustment bears it out."""
    pairs = {frozenset((pair.first, pair.second)): pair for pair in result.comparisons}
    beaten = []
    doubtful = []
    level = []
    for other in others:
        pair = pairs[frozenset((best, other))]
        if (_advantage(pair, best).low or 0) <= 0:
            level.append(other)
        elif (pair.p_holm or 0) >= _SIGNIFICANCE:
            doubtful.append(other)
        else:
            beaten.append(other)

    if beaten:
        yield f"is better than {words.all_of(beaten)}"
    if doubtful:
        yield f"is ahead of {words.all_of(doubtful)}, but with {len(pairs)} comparisons that could be chance"
    if level:
        yield f"cannot be told apart from {words.all_of(level)}"


# Areas and tests


def _is_plain_delong(pair: ScorePair | m.AreaDifference) -> bool:
    """Whether the test is DeLong's own, with no allowance for a small study."""
    return pair.p == pair.p_delong


def _area_methods(study: Study) -> Iterator[Sentence]:
    names = words.all_of(f"“{study.name_of(column)}”" for column in study.analysis.compared)
    yield (
        f"The AUCs of {names} were compared in the participants who had each. Each difference has a Wald interval and "
        "test, from DeLong's paired variance",
        citations.DELONG,
        ".",
    )
    if not study.counts.is_plain:
        yield "That variance was linearised, to allow for the design."
    if study.counts.patients < study.counts.rows:
        yield "It was referred to Student's t, with one degree of freedom fewer than the patients."
    _, paired = study.paired()
    if not all(map(_is_plain_delong, study.cached(m.delong, paired))):
        yield (
            "This departs from DeLong's test, and is more conservative. Wherever a class had fewer than 30 effective "
            "cases, 0.075 over the square of each class's size was added to the variance."
        )
    if len(study.analysis.compared) > 2:
        yield "The p-values are also given with Holm's adjustment", citations.HOLM, "."
        yield "The partial AUC was divided by the width of its range."
        if study.vocabulary.offers("average_precision"):
            yield "Average precision is the area under the precision-recall curve, without interpolation."


@view(
    "areas",
    "Areas and tests",
    "Does one score separate the classes better than another, by more than chance?",
    comparison,
    outputs=_ALL_OUTPUTS,
    part="comparison",
    settings=("max_fpr", "bootstrap"),
    alone=True,
    needs=_needs_two_scores,
    methods=_area_methods,
)
def areas_view(study: Study, by_column: Comparison) -> list[Block]:
    """Which score is better, each score's areas, and the differences between them."""
    result = with_score_names(study, by_column)
    blocks: list[Block] = [
        verdict(result),
        *cautions(study),
        _areas_grid(study, result),
        _differences_grid(study, result),
    ]
    if not all(map(_is_plain_delong, result.comparisons)):
        blocks.append(_plain_delong_grid(result))
    useless = "A useless score would have a ROC area of 0.5"
    if study.vocabulary.offers("average_precision"):
        useless += f" and an average precision of {three(result.cases.prevalence)}"
    note = f"{pairing_sentence(result.cases)} {useless}. {study.vocabulary.phrases.partial_area_means}"
    if len(result.comparisons) > 1:
        note += " Holm's p allows for the number of comparisons, but the intervals do not."
    return [*blocks, Note(note)]


def _area_names(study: Study, result: Comparison) -> dict[str, str]:
    names = {
        "auc": _ROC_AREA,
        "average_precision": "Average precision",
        "partial_auc": study.vocabulary.phrases.partial_area.format(rate=words.as_typed(result.max_fpr)),
    }
    return {key: names[key] for key in study.vocabulary.offered(names)}


def _areas_grid(study: Study, result: Comparison) -> Grid:
    area_names = _area_names(study, result)
    rows = []
    for name, score in result.scores.items():
        rows.append(Row([name, *(with_interval(score.curve[key], three) for key in area_names)]))
    return Grid("Areas, with 95% intervals", ["Score", *area_names.values()], rows)


def _differences_grid(study: Study, result: Comparison) -> Grid:
    has_several_pairs = len(result.comparisons) > 1
    other_areas = _area_names(study, result)
    roc_area = other_areas.pop("auc")
    rows = []
    for pair in result.comparisons:
        cells = [with_interval(pair.auc_difference, three), number(pair.p, words.p_value)]
        if has_several_pairs:
            cells.append(number(pair.p_holm, words.p_value))
        gaps = {"average_precision": pair.average_precision_difference, "partial_auc": pair.partial_auc_difference}
        cells += [with_interval(gaps[key], three) for key in other_areas]
        rows.append(Row([_pair_name(pair), *cells]))

    header = ["Pair", roc_area, "p"]
    if has_several_pairs:
        header.append("p (Holm)")
    header += other_areas.values()
    return Grid(DIFFERENCES, header, rows)


def _plain_delong_grid(result: Comparison) -> Grid:
    rows = [
        Row([_pair_name(pair), with_interval(pair.auc_difference_delong, three), number(pair.p_delong, words.p_value)])
        for pair in result.comparisons
    ]
    return Grid("DeLong's plain test, with no allowance for a small study", ["Pair", _ROC_AREA, "p"], rows)


# Curves


@view(
    "compared_curves",
    "Curves",
    "Where does each score do better?",
    comparison,
    part="comparison",
    alone=True,
    needs=_needs_two_scores,
    counts=lambda study: study.paired()[1].counts[0],
)
def compared_curves_view(study: Study, _: Comparison) -> list[Block]:
    """The scores' ROC curves beside their precision-recall curves."""
    roc = Chart("ROC", lambda: compared_curves(study, pr=False))
    pr = Chart("Precision-recall", lambda: compared_curves(study, pr=True))
    return [[roc, pr] if "pr" in offered_curves(study.vocabulary) else [roc]]


# False alarms


@view(
    "false_alarms",
    "False alarms",
    "At the same sensitivity, how many false alarms does each score raise?",
    comparison,
    outputs=_ALL_OUTPUTS,
    part="comparison",
    settings=("same_sensitivity",),
    methods=lambda study: [
        f"The scores were also compared at the strictest cutoffs that gave each a "
        f"{study.vocabulary.noun('sensitivity')} of at least {words.as_typed(study.analysis.same_sensitivity)}%."
    ],
    alone=True,
    needs=_needs_two_scores,
)
def false_alarms_view(study: Study, result: Comparison) -> list[Block]:
    """Each score's cutoff for one sensitivity, and its false alarms there."""
    vocabulary = study.vocabulary
    has_ratio = vocabulary.offers("false_alarms_per_event")
    keys = vocabulary.offered(("sensitivity", "ppv", "specificity"))[:2]
    _, paired = study.paired()
    rows = []
    for (column, score), counts in zip(result.scores.items(), paired.counts, strict=True):
        matched = score.at_same_sensitivity
        names = study.cases_of(column).names
        cells: list[Cell] = [names.score, rule_text(counts, names, matched.rule)]
        cells += [count(matched.counts.tp), count(matched.counts.fp)]
        if has_ratio:
            cells.append(number(matched.false_alarms_per_event, words.tenths))
        cells += [with_interval(m.MEASURES[key](matched.counts)) for key in keys]
        rule = ScoreRule.on(study.analysis.score(column), matched.rule)
        rows.append(Row(cells, Candidate(rule, f"sensitivity={matched.target!r}")))
    header = ["Score", "Rule", *vocabulary.cell_headings("tp", "fp")]
    if has_ratio:
        header.append("False alarms per event found")
    header += map(vocabulary.heading, keys)
    title = f"At the same {vocabulary.noun('sensitivity')}{study.cases.weighted_suffix}"
    return [
        Note(_alarms_sentence(vocabulary, with_score_names(study, result)), "lead"),
        Grid(title, header, rows, text_columns=2),
    ]


def _alarms_sentence(vocabulary: words.Vocabulary, result: Comparison) -> str:
    alarms = {name: score.at_same_sensitivity.counts.fp for name, score in result.scores.items()}
    best, *others = sorted(alarms, key=lambda name: alarms[name])
    matched = result.scores[best].at_same_sensitivity
    is_as_seen = matched.counts.total() == result.cases.used and not result.cases.lost
    weighted = "" if is_as_seen else " (weighted)"
    phrases = vocabulary.phrases
    by_others = words.listed(f"{name} {phrases.raises} {words.whole(alarms[name])}" for name in others)
    aim = phrases.to_find.format(share=words.as_typed(matched.target), events=words.whole(result.cases.events))
    return f"{aim}, {best} {phrases.raises} {vocabulary.counted_cell('fp', alarms[best])}{weighted}; {by_others}."


# At their rules


def _rule_methods(study: Study) -> Iterator[Sentence]:
    sizes = "" if study.counts.is_plain else " at each difference's effective size"
    plain = words.all_of(map(study.vocabulary.noun, m.headline_measures(has_middle=False)))
    for_band = words.all_of(map(study.vocabulary.noun, m.headline_measures(has_middle=True)))
    yield (
        f"At the scores' own rules, {plain} were compared by McNemar tests",
        citations.MCNEMAR,
        f"{sizes}, with Tango's score interval",
        citations.TANGO,
        f" for a paired difference; for a band, these are the {for_band}.",
    )


@view(
    "at_their_rules",
    "At their rules",
    "At the cutoffs now set, does one score miss fewer events, or raise fewer false alarms, than another?",
    comparison,
    outputs=_ALL_OUTPUTS,
    part="comparison",
    alone=True,
    needs=_needs_two_scores,
    methods=_rule_methods,
    is_reported=lambda study: all(map(study.rule_in_hand, study.analysis.compared)),
)
def at_their_rules_view(study: Study, by_column: Comparison) -> list[Block]:
    """Each score's errors at its own rule, and the paired tests of its misses and its false alarms."""
    rules = {study.name_of(column): study.rule_of(column) for column in by_column.scores}
    has_middle = any(rule.has_middle for rule in rules.values())
    vocabulary = study.vocabulary.for_rules(*rules.values())
    sensitivity, specificity = m.headline_measures(has_middle)

    result = with_score_names(study, by_column)
    sensitivity_tests = [(pair, pair.sensitivity) for pair in result.comparisons]
    specificity_tests = [(pair, pair.specificity) for pair in result.comparisons]
    note = (
        "These tests assume that each cutoff was fixed in advance. One that was chosen in these cases looks better "
        f"than it is. Read both tables, because moving a cutoff trades {vocabulary.noun('sensitivity')} for "
        f"{vocabulary.noun('specificity')}."
    )
    for name, rule in rules.items():
        note += tiers_as_calls(rule, opening=f"For {name},")
    if has_middle:
        note += f" A case {vocabulary.middle.with_no_answer} {vocabulary.phrases.neither_error}."
    return [
        _own_rules_grid(study, result, has_middle, vocabulary),
        _mcnemar_grid(study, sensitivity, sensitivity_tests, error=vocabulary.phrases.missed_by),
        _mcnemar_grid(study, specificity, specificity_tests, error=vocabulary.phrases.flagged_by),
        Note(note),
    ]


def _own_rules_grid(study: Study, result: Comparison, has_middle: bool, vocabulary: words.Vocabulary) -> Grid:
    columns = headline_columns(vocabulary, has_middle)
    rows = []
    for score in result.scores.values():
        matrix = score.counts
        cells = [count(matrix.tp), count(matrix.fn), count(matrix.fp)]
        if has_middle:
            cells.append(count(matrix.equivocal))
        cells += [column.cell(matrix) for column in columns]
        rows.append(Row([score.rule.text, score.rule.origin, *cells]))

    header = ["Rule", "Origin", *vocabulary.cell_headings("tp", "fn", "fp")]
    if has_middle:
        header.append(vocabulary.middle.no_answer)
    header += [column.heading for column in columns]
    return Grid("Each score at its own rule" + study.cases.weighted_suffix, header, rows, text_columns=2)


def _mcnemar_grid(study: Study, key: str, tests: Sequence[tuple[ScorePair, m.McNemar]], error: str) -> Grid:
    """The tests of one measure. What only one score gets right is an `error` of the other's alone."""
    has_several_pairs = len(tests) > 1
    rows = []
    for pair, test in tests:
        cells = [
            with_interval(test.difference, words.points),
            count(test.only_second),
            count(test.only_first),
            number(test.p, words.p_value),
        ]
        if has_several_pairs:
            cells.append(number(test.p_holm, words.p_value))
        rows.append(Row([_pair_name(pair), *cells]))

    header = ["Pair", "Difference, in percentage points"]
    header += [f"{error} the first only", f"{error} the second only", "p (McNemar)"]
    if has_several_pairs:
        header.append("p (Holm)")
    return Grid(f"{study.vocabulary.label(key)}, with 95% intervals{study.cases.weighted_suffix}", header, rows)


# Rows by score


@view(
    "rows_by_score",
    "Rows by score",
    "Which rows are missing for each score?",
    comparison,
    outputs=("compare",),
    sides="neither",
    alone=True,
    needs=lambda study: "" if study.lost_to_pairing() else "Every case has every score.",
)
def rows_by_score_view(study: Study, result: Comparison) -> list[Block]:
    """What became of the file's rows for each score, where some cases lack one."""
    grids = [
        rows_grid(study.cases_of(column), score.rows, f"Rows for {study.name_of(column)}")
        for column, score in result.scores.items()
    ]
    return [Note(pairing_sentence(result.cases), "lead"), *grids]
