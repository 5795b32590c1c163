"""The pinned options in tables: side by side, and against the rule on screen."""

from dataclasses import replace
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.analyses.alerts import alert_options
from cutline.analyses.alerts.alert_options import AlertOption
from cutline.analyses.performance.second_tests import cost_of_testing
from cutline.analyses.performance.tier_tables import outer_cutoffs_note, tier_cells, tier_headings
from cutline.document.blocks import Block, Grid, Note, Row
from cutline.document.live_cells import CellSum, follow
from cutline.document.measure_columns import MeasureColumn, headline_columns
from cutline.document.table_cells import Cell, LiveWords, count, number, refusal_cell
from cutline.document.view import view
from cutline.study import Study

from .best_option import best_option_sentence
from .pin_figure import CURRENT_RULE, CountColumn, count_columns, options_chart
from .pin_numbers import JudgedPin, PinGap, Pinned, judge_pins, shared_counts

_MISSED = CellSum(("fn",))
_PER_EVENT = words.Heading(
    "To investigate per event found", "The positive results for each event that is found: 1 / PPV"
)


def gap_text(gap: PinGap | None, vocabulary: words.Vocabulary = words.AGAINST_TRUTH) -> str:
    """How one option's counts differ from another's, in words.

    >>> gap_text(PinGap(missed=-9, false_alarms=120, equivocal=0, cases=800, fewer=False))
    '9 fewer missed, 120 more false alarms'
    """
    if gap is None:
        return "no case is in both"
    text = words.changes(
        vocabulary.cell_change("fn", gap.missed),
        vocabulary.cell_change("fp", gap.false_alarms),
        (gap.equivocal, vocabulary.middle.without_answer, vocabulary.middle.without_answer),
    )
    if gap.fewer:
        text += f", in the {words.whole(gap.cases)} cases that both have"
    return text


def _title_suffix(study: Study) -> str:
    """What a title adds about the counts: the present horizon, at which every pin is judged, and any weighting."""
    horizon = study.cases.horizon_words
    if horizon:
        return f", for the event {horizon}{study.cases.weighted_suffix}"
    return study.cases.weighted_suffix


def _options_grid(study: Study, options: list[JudgedPin], has_middle: bool, vocabulary: words.Vocabulary) -> Grid:
    """A row for each option, with its rule, its gap to the base option, its counts and its shares."""
    has_subsets = any(option.pin.where for option in options)
    has_gaps = len(options) > 1
    counts = count_columns(has_middle, vocabulary)
    shares = [*headline_columns(vocabulary, has_middle), MeasureColumn(vocabulary, vocabulary.terms.beside_headline[0])]

    rows = []
    for option in options:
        result = option.result
        name = f"{result.name} (decision)" if result.is_decision else result.name
        rule = option.figures.rule.text
        if has_subsets:
            rule += f", in {words.listed(result.subset) or 'all cases'}"
        cells: list[Cell] = [name, rule]
        if has_gaps:
            cells.append("" if result.is_base else gap_text(option.figures.against, vocabulary))
        cells += [_count_cell(option, column) for column in counts]
        cells += [column.cell(option.figures.counts) for column in shares]
        rows.append(Row(cells, option.pin.candidate, marked=result.is_decision))

    text_header = ["Option", "Rule"]
    if has_gaps:
        base = next(option.result for option in options if option.result.is_base)
        text_header.append(f"Compared with “{base.name}”")
    header = [*text_header, *(column.heading for column in counts), *(column.heading for column in shares)]
    return Grid("Pinned options, in these data" + _title_suffix(study), header, rows, text_columns=len(text_header))


def _count_cell(option: JudgedPin, column: CountColumn) -> Cell:
    """One of an option's counts. A click on its missed events lists them."""
    cell = count(column.size(option.figures.counts))
    if column.size == _MISSED:
        return replace(cell, pick=replace(option.pin.candidate, listing="fn"))
    return cell


def _against_current_grid(study: Study, options: list[JudgedPin], columns: list[CountColumn]) -> Grid:
    """How the current rule's counts differ from each option's, in the cases that both have. It follows a drag."""
    rows = []
    for option in options:
        at_pin = study.at_pin(option.pin)
        shared = shared_counts(study, at_pin)
        if not shared:
            continue
        counts, pin_counts = shared
        name = option.result.name
        if counts.rows < max(study.counts.rows, at_pin.counts.rows):
            name += f" (in the {words.whole(counts.rows)} cases that both have)"
        pin_matrix = pin_counts.matrix(option.pin.rule.rule)
        cells: list[Cell] = [name]
        for column in columns:
            change = partial(_change_from, column.size(pin_matrix), column.size)
            cells.append(LiveWords(follow(study, change, counts)))
        rows.append(Row(cells))
    header = ["Compared with", *(column.heading for column in columns)]
    title = f"{CURRENT_RULE}, compared with each option{study.cases.weighted_suffix}"
    return Grid(title, header, rows, text_columns=len(header))


def _change_from(before: float, size: CellSum, matrix: m.Matrix) -> str:
    return words.more_or_fewer(size(matrix) - before)


def _workload_grid(study: Study, options: list[JudgedPin], has_middle: bool, vocabulary: words.Vocabulary) -> Grid:
    """Each option's counts for the tests in a year or, at a stated prevalence, for 1,000 people."""
    analysis = study.analysis
    headings = {"alarms": vocabulary.phrases.to_investigate}
    if has_middle:
        headings["equivocal"] = vocabulary.middle.no_answer
    cells = ("tp", "fn", "fp")
    headings |= zip(cells, vocabulary.cell_headings(*cells), strict=True)
    styles = dict.fromkeys(headings, words.whole if analysis.tests_a_year else words.tenths)
    if vocabulary.offers("per_event"):
        headings["per_event"] = _PER_EVENT
        styles["per_event"] = words.tenths

    rows = []
    for option in options:
        workload = option.figures.workload
        if workload:
            sizes = [number(workload[key], style) for key, style in styles.items()]
            rows.append(Row([option.result.name, *sizes], marked=option.result.is_decision))

    scale = (
        f"In a year of {analysis.tests_a_year:,} tests" if analysis.tests_a_year else f"Per 1,000 {study.names.people}"
    )
    return Grid(scale + words.at_stated(analysis.prevalence), ["Option", *headings.values()], rows)


def _tiers_grid(options: list[JudgedPin], vocabulary: words.Vocabulary) -> Grid:
    rows = []
    for option in options:
        for tier in option.figures.tiers or ():
            rows.append(Row([option.result.name, tier.name, *tier_cells(vocabulary, tier)]))
    return Grid(
        "The pinned tiers, with 95% intervals", ["Option", "Tier", *tier_headings(vocabulary)], rows, text_columns=2
    )


def _second_tests_grid(study: Study, options: list[JudgedPin]) -> Grid:
    """How many second tests each option needs, and any cost.

    An option with no second test is listed too, for comparison, if it shares its score with an option that has one.
    """
    costs = study.analysis.costs
    first_scores = {option.result.score for option in options if option.pin.rule.rule.then}
    rows = []
    for option in options:
        if option.result.score not in first_scores:
            continue
        second_tests = option.figures.second_tests or 0
        cells: list[Cell] = [option.result.name, count(second_tests)]
        if costs:
            cells.append(number(cost_of_testing(costs, option.figures.counts, second_tests).total, words.whole))
        rows.append(Row(cells, marked=option.result.is_decision))
    header = ["Option", "Second tests"]
    if costs:
        header.append("Cost of all tests")
    return Grid("Second tests, in these data" + study.cases.weighted_suffix, header, rows)


def _comparison(study: Study, options: list[JudgedPin], vocabulary: words.Vocabulary) -> list[Block]:
    """The chart and the tables that compare the options."""
    has_middle = study.has_equivocal or any(study.at_pin(option.pin).has_equivocal for option in options)
    columns = count_columns(has_middle, vocabulary)
    chart = options_chart(
        study,
        title=f"The options, in {'stays' if study.alerts else 'patients'}" + _title_suffix(study),
        names=[_starred_name(option.result) for option in options],
        matrices=[option.figures.counts for option in options],
        columns=columns,
        share_keys=m.headline_measures(has_middle),
    )
    side_by_side = [
        _against_current_grid(study, options, columns),
        _workload_grid(study, options, has_middle, vocabulary),
    ]
    blocks: list[Block] = [
        [chart],
        _options_grid(study, options, has_middle, vocabulary),
        [grid for grid in side_by_side if grid.rows],
    ]
    if any(option.figures.tiers for option in options):
        note = Note(f"{outer_cutoffs_note(vocabulary).text} {vocabulary.phrases.outer_tiers}")
        blocks += [_tiers_grid(options, vocabulary), note]
    if any(option.pin.rule.rule.then for option in options):
        blocks.append(_second_tests_grid(study, options))
    return blocks


def _by_alerts(study: Study, options: list[JudgedPin], cautions: list[Note]) -> list[Block]:
    """Which option is best by its alerts, and each one's alerts a day."""
    by_alerts = []
    for option in options:
        result = option.result
        rule = option.figures.rule.text + (f", in {words.listed(result.subset)}" if result.subset else "")
        assert option.figures.alerts
        by_alerts.append(
            AlertOption(result.name, rule, option.figures.alerts, option.pin.candidate, result.is_decision)
        )
    grid = alert_options.options_grid(study, "The options' alerts, with 95% intervals", by_alerts)
    return [Note(alert_options.best_option_sentence(by_alerts), "lead"), *cautions, grid]


def _starred_name(result: Pinned) -> str:
    return f"{result.name} ★" if result.is_decision else result.name


def _problem_cautions(study: Study, results: list[Pinned]) -> list[Note]:
    """A caution for each pin that cannot be judged on these data."""
    scores = {result.score for result in results}
    cautions = []
    for result in results:
        if result.problem:
            problem = refusal_cell(result.problem, lambda name: name in scores or study.table.has(name))
            cautions.append(
                Note([f"The pin “{result.name}” is kept, but has no results on these data. ", problem], "caution")
            )
    return cautions


def _origins_grid(results: list[Pinned]) -> Grid:
    rows = []
    for result in results:
        origin = result.figures.rule.origin if result.figures else ""
        rows.append(Row([result.name, origin, result.note]))
    return Grid("Origins and notes", ["Option", "Where it came from", "Note"], rows, text_columns=3)


def _needs(study: Study) -> str:
    if study.analysis.pins:
        return ""
    return "Nothing is pinned yet. Pin each rule that you want to weigh against the others."


@view(
    "pins",
    "Options",
    "What does each pinned rule mean in patients?",
    judge_pins,
    key="pins",
    at_rule=True,
    needs=_needs,
    is_headline=True,
)
def pins_view(study: Study, results: list[Pinned]) -> list[Block]:
    """Which option is best, any pins that have no figures, the comparison of the others, and every pin's origin."""
    options = [
        JudgedPin(pin, result, result.figures)
        for pin, result in zip(study.analysis.pins, results, strict=True)
        if result.figures
    ]
    cautions = _problem_cautions(study, results)
    if not options:
        return [Note("None of the options can be judged on these data.", "lead"), *cautions, _origins_grid(results)]
    vocabulary = study.vocabulary.for_rules(study.rule, *(option.pin.rule.rule for option in options))
    if study.alerts:
        return [*_by_alerts(study, options, cautions), *_comparison(study, options, vocabulary), _origins_grid(results)]
    answer = Note(best_option_sentence(options, vocabulary, study.analysis.selection.where), "lead")
    return [answer, *cautions, *_comparison(study, options, vocabulary), _origins_grid(results)]
