"""The rule that a goal comes to, in sentences, tables and charts."""

from collections.abc import Iterator
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.analyses.charts.study_figures import default_bins
from cutline.analyses.performance.performance_views import calls_grid
from cutline.document.blocks import Block, Chart, Grid, Note, Row, Section
from cutline.document.chart_style import MUTED
from cutline.document.live_cells import rule_marks
from cutline.document.measure_columns import MeasureColumn, PrevalenceColumn, headline_columns, target_label
from cutline.document.table_cells import Cell, count
from cutline.document.view import view
from cutline.study import Study
from cutline.study.score_rule import Candidate, ScoreRule
from cutline.words import Names, counted, maybe, percent

from .assurance import assurance_notes, too_few_cases
from .candidate_figures import PlottedRule, candidates_figure, measures_by_cutoff_figure
from .goal_numbers import GOAL_MET, GoalOption, GoalResult, candidate_options, goal_result

_SHORT_NAMES = {"youden": "Youden's index", "closest-corner": "Nearest the corner", "g-mean": "G-mean", "f1": "F1"}
_MOST_EXPECTED = 4  # measures in the sentence about new patients
_CHART_HEIGHT = 310


def rule_text(counts: m.Counts, names: Names, rule: m.Thresholds) -> str:
    """A cutoff or a band in few words."""
    negative, positive = names.calls(rule)
    if rule.has_middle:
        return f"Negative {negative}, positive {positive}"
    _, cut = counts.cuts(rule)
    if cut == len(counts.scores):
        return f"Call nobody positive ({positive})"
    if cut == 0:
        return f"Call everybody positive ({positive})"
    return f"Positive {positive}"


def verdict_notes(study: Study, result: GoalResult) -> list[Note]:
    """The notes that say whether the goal is met, and by which rule."""
    notes = [*_shortfall_cautions(study, result), _lead(study, result)]
    if result.status == "crossed":
        notes.append(Note("One cutoff meets both targets, so no band is needed."))
    if result.ties > 1:
        text = f"{result.ties:,} cutoffs tie. None is better by this goal, and their average may be worse."
        shown = len(result.others) + 1
        if shown != result.ties:
            text += f" The first {shown} are shown."
        notes.append(Note(text))
    return notes


def _shortfall_cautions(study: Study, result: GoalResult) -> Iterator[Note]:
    if result.status == "unmet":
        yield Note("No rule meets this goal in these data. This is the nearest.", "caution")
    elif result.status == "too few":
        no_assurance = "This rule makes no error on that side here, but carries no assurance."
        yield Note(f"{too_few_cases(study.counts, result.needed)} {no_assurance}", "caution")
    elif result.status == "conflict":
        equivocal = maybe(result.options[0].shares["equivocal"])
        yield Note(
            f"The targets and the cap conflict: the narrowest band that meets both targets leaves {equivocal} "
            f"equivocal{words.at_stated(study.analysis.prevalence)}. The next rules keep the cap and give way on a "
            "target.",
            "caution",
        )


def _lead(study: Study, result: GoalResult) -> Note:
    """The goal's rule, and the figure that it reaches for each target."""
    if result.status == "conflict":
        return Note("No rule meets both targets and the cap. Choose what to give up.", "lead")
    rule = f"{study.names.rule(result.rule)}."
    negatives_end, _ = study.counts.cuts(result.rule)
    if negatives_end == len(study.counts.scores):
        rule = f"Call nobody positive. ({rule})"

    figures = []
    for target in result.targets:
        if target.term.target in m.TARGETS:
            figure = f"{target_label(target, result.rule.has_middle)} {words.with_interval(target.estimate)}"
            if target.term.moves_with_prevalence:
                figure += words.at_stated(study.analysis.prevalence)
            figures.append(figure)
    if figures:
        return Note(f"For this goal: {rule} {'; '.join(figures)}.", "lead")
    return Note(f"For this goal: {rule}", "lead")


def new_patient_notes(study: Study, result: GoalResult) -> Iterator[Note]:
    """A note of what to expect in new patients, once the bootstrap has run. The rule looks better here than that."""
    if not result.in_new_patients:
        return
    here = result.options[0].shares
    figures = [
        f"{words.label(key)} {maybe(expected)} ({maybe(here[key])} here)"
        for key, expected in result.in_new_patients.items()
    ]
    at_prevalence = words.at_stated(study.analysis.prevalence)
    yield Note(f"Expect in new patients{at_prevalence}: {', '.join(figures[:_MOST_EXPECTED])}.")


def _candidate(study: Study, option: GoalOption) -> Candidate:
    return Candidate(ScoreRule.on(study.score, option.rule), option.goal)


def _options_grid(study: Study, title: str, options: list[GoalOption], mark_first: bool) -> Grid:
    """A row for each option. Its sensitivity and specificity are over all cases, as targets count them."""
    prevalence = study.analysis.prevalence
    has_middle = any(option.rule.has_middle for option in options)
    columns: list[MeasureColumn | PrevalenceColumn] = [*headline_columns(has_middle)]
    columns += [PrevalenceColumn("ppv", prevalence), PrevalenceColumn("npv", prevalence)]

    rows = []
    for place, option in enumerate(options):
        matrix = option.counts
        cells: list[Cell] = [words.Heading(option.name, option.hint), rule_text(study.counts, study.names, option.rule)]
        cells += [count(matrix.tp), count(matrix.fn), count(matrix.fp)]
        if has_middle:
            cells.append(count(matrix.equivocal, option.shares["equivocal"]))
        cells += [column.cell(matrix) for column in columns]
        rows.append(Row(cells, _candidate(study, option), marked=mark_first and place == 0))

    header = ["Goal", "Rule", "Found", "Missed", "False alarms"]
    if has_middle:
        header.append("Equivocal" if prevalence is None else f"Equivocal (at {words.as_typed(prevalence)}%)")
    header += [column.heading for column in columns]
    return Grid(title + study.cases.weighted_suffix, header, rows, text_columns=2)


def _among_answers_note(study: Study, option: GoalOption) -> Note:
    """What a band's figures come to once its equivocal cases are left out."""
    answered = counted(round(option.counts.total() - option.counts.equivocal), "case") + study.cases.weighted_suffix
    figures = words.all_of(
        f"{words.in_sentence(words.label(key))} is {maybe(option.shares[key])}"
        for key in ("sensitivity", "specificity", "accuracy")
    )
    return Note(
        f"The figures above count all cases. Under the first rule, among the {answered} with an answer, "
        f"{figures}{words.at_stated(study.analysis.prevalence)}."
    )


def _alike_note(names: Names, result: GoalResult) -> Note:
    """How far each edge could move without changing any case's call."""
    ascending = reversed(result.alike) if names.lower_is_event else result.alike
    ranges = [_range_words(names, low, high) for low, high in ascending]
    subject = "edges" if len(ranges) > 1 else "cutoff"
    return Note(f"Any {subject} {', and '.join(ranges)} would split these cases alike.")


def _range_words(names: Names, low: float | None, high: float | None) -> str:
    """A range of scores, which is open at an end that is None."""
    ends = [names.value(m.tidy_score(end)) for end in (low, high) if end is not None]
    if low is None:
        return f"below {ends[0]}"
    if high is None:
        return f"above {ends[0]}"
    if ends[0] == ends[1]:
        return f"at {ends[0]}"
    return f"between {ends[0]} and {ends[1]}"


def _details(study: Study, result: GoalResult) -> list[Block]:
    """What follows the verdict: the table of options, what they assure, and more about the first."""
    prevalence = study.analysis.prevalence
    first = result.options[0]
    title = result.goal
    if prevalence is not None and m.Goal.parse(first.goal).moves_with_prevalence:
        title += f",{words.at_stated(prevalence)}"
    blocks: list[Block] = [
        _options_grid(study, title, result.options, mark_first=result.status in GOAL_MET),
        *assurance_notes(study.counts, result),
    ]
    if result.rule.has_middle:
        blocks.append(_among_answers_note(study, first))

    in_sample = ""
    if prevalence is not None:
        in_sample = f", at the sample's own prevalence of {percent(study.counts.prevalence)}"
    calls = calls_grid(None, result.measures, result.rule.has_middle, study.cases.weighted_suffix, in_sample)
    return [*blocks, calls, _alike_note(study.names, result)]


def _needs_goal(study: Study) -> str:
    if study.standing.goal and not study.rule.columns:
        return ""
    return "This is for a cutoff or a band that was chosen for a goal."


@view(
    "goal",
    "Goal",
    "Which rule meets the goal in these cases?",
    goal_result,
    key="choice",
    outputs=("evaluate",),
    is_headline=True,
    of_development=False,
    needs=_needs_goal,
)
def goal_view(study: Study, result: GoalResult) -> list[Block]:
    """The verdict on the goal, what to expect in new patients, and the details."""
    return [*verdict_notes(study, result), *new_patient_notes(study, result), *_details(study, result)]


def candidates_section(study: Study, goals: tuple[str, ...], on_screen: Study) -> Section:
    """The section that follows the `verdict` on a page, with the rules for these other goals and for the optima.

    The rule of the study `on_screen` is marked in its charts, and follows a drag.
    """
    result = goal_view.of(study)
    others = [option for option in candidate_options(study, goals) if option.goal != study.standing.goal]
    plotted = [_plotted(study, option, is_goal=True) for option in result.options]
    plotted += [_plotted(study, option, is_goal=False) for option in others]

    prevalence = study.analysis.prevalence
    at_prevalence = words.at_stated(prevalence)
    bins = default_bins(study, study.counts)
    marks = [rule_marks(on_screen, MUTED)]
    draw_candidates = partial(candidates_figure, bins, study.names, plotted)
    draw_measures = partial(measures_by_cutoff_figure, study.counts, bins, study.names, prevalence)
    blocks: list[Block] = [
        [
            Chart("Candidates: click one to use it", draw_candidates, _CHART_HEIGHT, marks),
            Chart(
                f"What each cutoff gives{at_prevalence}", draw_measures, _CHART_HEIGHT, marks, study.analysis.prevalence
            ),
        ],
        *_details(study, result),
        _options_grid(study, f"Candidates side by side{at_prevalence}", others, mark_first=False),
        Note("Each statistical optimum hides a weighting of misses against false alarms. A clinical goal states it."),
    ]
    return Section("Goal", "", blocks, on_screen)


def _plotted(study: Study, option: GoalOption, is_goal: bool) -> PlottedRule:
    errors = f"{words.whole(option.counts.fn)} missed, {words.whole(option.counts.fp)} false alarms"
    return PlottedRule(
        name=option.name if is_goal else _SHORT_NAMES.get(option.goal, option.name),
        hover=f"{study.names.rule(option.rule)}: {errors}",
        rule=option.rule,
        action=_candidate(study, option).as_json(),
        is_goal=is_goal,
    )
