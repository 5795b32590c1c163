"""The rule that a goal comes to, in sentences, tables and charts."""

import math
from collections.abc import Iterator

from cutline import metrics as m
from cutline import words
from cutline.analyses.alerts import alert_options
from cutline.analyses.alerts.alert_numbers import alert_figures
from cutline.analyses.alerts.alert_options import AlertOption
from cutline.analyses.performance.performance_views import calls_grid
from cutline.document.blocks import Block, Grid, Note, Row
from cutline.document.measure_columns import MeasureColumn, PrevalenceColumn, headline_columns
from cutline.document.table_cells import Cell, count
from cutline.document.view import view
from cutline.study import Study
from cutline.study.score_rule import Candidate, ScoreRule
from cutline.words import Names, counted, maybe, percent

from .assurance import assurance_notes, too_few_cases
from .goal_numbers import GOAL_MET, GoalOption, GoalResult, goal_result
from .trade_offs import expectation_sentence, figures_sentence, trade_off_sentence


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


def shortfall_cautions(study: Study, result: GoalResult) -> list[Note]:
    """A caution if no rule meets the whole goal."""
    if result.status == "unmet":
        return [Note("No rule meets this goal in these data. This is the nearest.", "caution")]
    if result.status == "too few":
        no_assurance = f"This rule makes no such {study.vocabulary.phrases.error} here, but that is no guarantee."
        return [Note(f"{too_few_cases(study.vocabulary, study.counts, result.needed)} {no_assurance}", "caution")]
    if result.status == "conflict":
        equivocal = maybe(result.options[0].shares["equivocal"]) + words.at_stated(study.analysis.prevalence)
        text = (
            f"These goals conflict. The narrowest grey zone that meets both targets leaves {equivocal} equivocal, "
            "which is over your limit. The table also has rules that keep to the limit and give way on a target."
        )
        return [Note(text, "caution")]
    return []


def rule_sentences(study: Study, rule: m.Rule) -> str:
    """A rule, and both sides of its trade-off."""
    stated = f"{study.names.rule(rule)}."
    if not rule.columns and study.counts.cuts(rule.thresholds)[0] == len(study.counts.scores):
        stated = f"Call nobody positive. ({stated})"
    return f"{stated} {trade_off_sentence(study, rule)}"


def choice_notes(result: GoalResult) -> Iterator[Note]:
    """A note if a band's targets need no band, or if several cutoffs are as good as one another."""
    if result.status == "crossed":
        yield Note("One cutoff meets both targets, so no grey zone is needed.")
    if result.ties > 1:
        text = f"{result.ties:,} cutoffs tie. None is better by this goal, and their average may be worse."
        shown = len(result.others) + 1
        if shown != result.ties:
            text += f" The first {shown} are shown."
        yield Note(text)


def candidate_of(study: Study, option: GoalOption) -> Candidate:
    """An option as a rule to take up."""
    return Candidate(ScoreRule.on(study.score, option.rule), option.goal)


def options_grid(study: Study, title: str, options: list[GoalOption], marked: GoalOption | None = None) -> Grid:
    """A row for each option. Its sensitivity and specificity are over all cases, as targets count them."""
    if study.alerts:
        by_alerts = [_as_alert_option(study, option, option is marked) for option in options]
        return alert_options.options_grid(study, title, by_alerts)
    prevalence = study.analysis.prevalence
    has_middle = any(option.rule.has_middle for option in options)
    columns: list[MeasureColumn | PrevalenceColumn] = [*headline_columns(study.vocabulary, has_middle)]
    columns += [PrevalenceColumn(study.vocabulary, key, prevalence) for key in study.vocabulary.terms.beside_headline]

    rows = []
    for option in options:
        matrix = option.counts
        cells: list[Cell] = [words.Heading(option.name, option.hint), rule_text(study.counts, study.names, option.rule)]
        cells += [count(matrix.tp), count(matrix.fn), count(matrix.fp)]
        if has_middle:
            cells.append(count(matrix.equivocal, option.shares["equivocal"]))
        cells += [column.cell(matrix) for column in columns]
        rows.append(Row(cells, candidate_of(study, option), marked=option is marked))

    header = ["Goal", "Rule", *study.vocabulary.cell_headings("tp", "fn", "fp")]
    if has_middle:
        header.append("Equivocal" if prevalence is None else f"Equivocal (at {words.as_typed(prevalence)}%)")
    header += [column.heading for column in columns]
    return Grid(title + study.cases.weighted_suffix, header, rows, text_columns=2)


def _as_alert_option(study: Study, option: GoalOption, is_marked: bool) -> AlertOption:
    figures = study.cached(alert_figures, study.counts, option.rule)
    assert figures
    _, positive = study.names.calls(option.rule)
    return AlertOption(
        option.name, f"Alert at {positive}", figures, candidate_of(study, option), is_marked, option.counts
    )


def among_answers_note(study: Study, option: GoalOption) -> Note:
    """What a band's figures come to once its equivocal cases are left out."""
    answered = counted(round(option.counts.total() - option.counts.equivocal), "case") + study.cases.weighted_suffix
    figures = words.all_of(
        f"{words.in_sentence(study.vocabulary.label(key))} is {maybe(option.shares[key])}"
        for key in ("sensitivity", "specificity", "accuracy")
    )
    return Note(
        f"The figures above count all cases. Among the {answered} that this rule answers, "
        f"{figures}{words.at_stated(study.analysis.prevalence)}."
    )


def alike_notes(study: Study, result: GoalResult) -> list[Note]:
    """How far each edge could move without changing any case's call. Alerts would change even so."""
    if study.alerts:
        return []
    names = study.names
    ascending = reversed(result.alike) if names.lower_is_event else result.alike
    ranges = [_range_words(names, low, high) for low, high in ascending]
    subject = "edges" if len(ranges) > 1 else "cutoff"
    return [Note(f"Any {subject} {', and '.join(ranges)} would give these cases the same results.")]


def _range_words(names: Names, low: float | None, high: float | None) -> str:
    """A range of scores, which is open at an end that is None."""
    if low is None:
        assert high is not None
        return f"below {names.value(m.short_inside(high, -math.inf))}"
    if high is None:
        return f"above {names.value(m.short_inside(low, math.inf))}"
    start = names.value(m.short_inside(low, high))
    end = names.value(m.short_inside(high, low))
    return f"at {start}" if start == end else f"in the gap between {start} and {end}"


def goal_title(study: Study) -> str:
    """The goal of the study's rule in words, with any stated prevalence that matters to it."""
    goal = m.Goal.parse(study.standing.goal)
    prevalence = study.analysis.prevalence
    if prevalence is not None and goal.moves_with_prevalence:
        return f"{study.vocabulary.goal_words(goal)},{words.at_stated(prevalence)}"
    return study.vocabulary.goal_words(goal)


def _details(study: Study, result: GoalResult) -> list[Block]:
    """What follows the verdict: the table of options, what they assure, and more about the first."""
    first = result.options[0]
    marked = first if result.status in GOAL_MET else None
    blocks: list[Block] = [
        options_grid(study, goal_title(study), result.options, marked),
        *assurance_notes(study.vocabulary, study.counts, result),
    ]
    if result.rule.has_middle:
        blocks.append(among_answers_note(study, first))

    if not study.vocabulary.offers("lr"):
        return [*blocks, *alike_notes(study, result)]

    in_sample = ""
    if study.analysis.prevalence is not None:
        in_sample = f", at the sample's own prevalence of {percent(study.counts.prevalence)}"
    calls = calls_grid(None, result.measures, result.rule.has_middle, study.cases.weighted_suffix, in_sample)
    return [*blocks, calls, *alike_notes(study, result)]


def _needs_goal(study: Study) -> str:
    if study.standing.goal and study.standing.kind != "starting" and not study.rule.columns:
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
    sides="neither",
    needs=_needs_goal,
)
def goal_view(study: Study, result: GoalResult) -> list[Block]:
    """The verdict on the goal, what to expect in new patients, and the details."""
    notes = [
        *shortfall_cautions(study, result),
        Note(f"For this goal: {rule_sentences(study, result.rule)}", "lead"),
        Note(figures_sentence(study.with_goal(study.standing.goal))),
        *choice_notes(result),
    ]
    if result.in_new_patients:
        notes.append(Note(expectation_sentence(study, result.in_new_patients, result.options[0].shares)))
    return [*notes, *_details(study, result)]
