"""The rule in force, as Choose shows it: what it does, the safer rule for its goal, and the rules for other goals."""

from collections.abc import Sequence
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.analyses.alerts.alert_charts import catch_chart, warning_chart
from cutline.analyses.charts.study_figures import default_bins
from cutline.analyses.performance.answer import answer_view
from cutline.analyses.performance.separation import is_beyond_chance, runs_backwards, separation_note
from cutline.document.blocks import Block, Chart, Note, Section
from cutline.document.chart_style import MUTED
from cutline.document.live_cells import rule_marks
from cutline.study import Study

from . import goal_by_parts, goal_views
from .assurance import assurance_notes
from .candidate_figures import PlottedRule, candidates_figure, trade_off_figure
from .goal_numbers import GoalOption, GoalResult, candidate_options, goal_option, goal_result
from .stability import stability
from .trade_offs import expectation_sentence, figures_sentence

_SHORT_NAMES = {"youden": "The best balance", "closest-corner": "Nearest the corner", "g-mean": "G-mean", "f1": "F1"}
_TRADE_OFF_HEIGHT = 215
_CANDIDATE_HEIGHT = 24  # of each row


def was_fixed_beforehand(study: Study) -> bool:
    """Whether these cases had no part in choosing the rule, or its marker."""
    return study.standing.kind == "prespecified" and not study.standing.picking


def is_optimistic(study: Study) -> bool:
    """Whether the rule may have been fitted to these cases, and so may look better here than it is."""
    return not study.counts.is_yes_or_no and not was_fixed_beforehand(study)


def chance_caution(study: Study) -> Note | None:
    """A caution if the score is not shown to beat chance. One that runs backwards has its own, on every page."""
    if is_beyond_chance(study) or runs_backwards(study):
        return None
    return separation_note(study)


def opening_notes(study: Study) -> list[Note]:
    """Any shortfall from the goal, then the rule with both sides of its trade-off, and what else must be said."""
    notes = _shortfall_cautions(study)
    if not study.alerts:  # whose strip says what it does
        notes.append(Note(what_it_does(study), "lead"))
    if not isinstance(study.rule, m.Tiers):
        notes.append(Note(figures_sentence(study)))
    if was_fixed_beforehand(study):
        notes.append(
            Note(
                "You fixed this rule before you saw these results, so they are not optimistic. A goal would replace "
                "it with a rule that is fitted to these cases."
            )
        )
    elif study.counts.is_yes_or_no:
        notes.append(Note(f"{study.names.score} has only two results, so there is no cutoff to choose."))
    return notes


def what_it_does(study: Study) -> str:
    """The rule, with both sides of its trade-off or, for tiers, the risks in the outer two."""
    if isinstance(study.rule, m.Tiers) and not study.alerts:
        *_, risks = answer_view(study).parts
        assert isinstance(risks, Note)
        return f"{study.names.rule(study.rule)}. {risks.text}"
    return goal_views.rule_sentences(study, study.rule)


def _shortfall_cautions(study: Study) -> list[Note]:
    standing = study.standing
    if not standing.goal:
        return []
    if study.rule.columns:
        cautions = goal_by_parts.group_cautions(study)
    else:
        cautions = goal_views.shortfall_cautions(study, study.result_of(goal_result))
    if cautions or standing.meets_goal:
        return cautions
    reason = "was rounded" if standing.rounded else "was chosen on other cases than these"
    if standing.other_terms:
        reason = f"was chosen on other terms ({standing.other_terms})"
    return [Note(f"This rule {reason}, and does not meet its goal here.", "caution")]


def expectation(study: Study) -> str:
    """The sentence on what to expect in new patients. It runs the bootstrap."""
    here = {}
    expected = {}
    for key, optimism in stability(study).shares.items():
        measure = m.SHARES[key]
        here[key] = m.share_at(study.matrix, measure.part, measure.whole, study.analysis.prevalence)
        expected[key] = m.less_optimism(here[key], optimism.in_bag, optimism.out_of_bag)
    return expectation_sentence(study, expected, here)


def rule_section(study: Study) -> Section:
    """The picture of the trade-off and, for a goal, its rules side by side. A click on one takes it up."""
    if study.rule.columns:
        blocks = goal_by_parts.goal_blocks(study) if study.standing.goal else []
    elif study.counts.is_yes_or_no:
        blocks = []
    elif study.standing.goal:
        blocks = _goal_blocks(study, study.result_of(goal_result))
    else:
        blocks = [_charts(study, "", {})]
    return Section(
        "Goal", "", blocks, study if blocks else None, name=goal_views.goal_view.name, side=study.whose_cases
    )


def _is_in_force(study: Study, option: GoalOption) -> bool:
    """Whether an option makes the study's own calls. Two cutoffs with one matrix can fire different alerts."""
    return option.rule == study.rule if study.alerts else option.counts == study.matrix


def _goal_blocks(study: Study, result: GoalResult) -> list[Block]:
    goal = study.standing.goal
    options = list(result.options)
    in_force = next((option for option in options if _is_in_force(study, option)), None)
    if not in_force:
        in_force = goal_option(study, "The rule now", goal, study.rule.thresholds)
        options.insert(0, in_force)
    safer = options[-1]
    other_rules = {"The safer rule": safer.rule} if safer.goal != goal else {}

    blocks: list[Block] = [_charts(study, goal, other_rules)]
    if len(options) > 1:
        blocks.append(goal_views.options_grid(study, goal_views.goal_title(study), options, marked=in_force))
    blocks += [*goal_views.choice_notes(result), *assurance_notes(study.vocabulary, study.counts, result)]
    if in_force.rule.has_middle:
        blocks.append(goal_views.among_answers_note(study, in_force))
    if in_force is result.options[0]:
        blocks += goal_views.alike_notes(study, result)
    return blocks


def _charts(study: Study, goal: str, other_rules: dict[str, m.Thresholds]) -> list[Chart]:
    """The picture of a goal's trade-off. An alert has its own two, unless its goal sets a level for the matrix."""
    parsed = m.Goal.parse(goal or m.BEST_BALANCE)
    if study.alerts and not any(term.measure for term in parsed.terms):
        return [catch_chart(study, goal=parsed), warning_chart(study)]
    return [_trade_off_chart(study, goal, other_rules)]


def _trade_off_chart(study: Study, goal: str, other_rules: dict[str, m.Thresholds]) -> Chart:
    """The measures against the cutoff, with the goal's targets, the study's rule and some other rules by name."""
    prevalence = study.analysis.prevalence
    terms = m.Goal.parse(goal).terms if goal else ()
    targets = {term.target: term.level for term in terms if term.target in m.TARGETS}
    if not targets.keys() & {"ppv", "npv"}:
        prevalence = None  # the other measures do not move with it
    bins = default_bins(study, study.counts)
    draw = partial(
        trade_off_figure, study.vocabulary, study.counts, bins, study.names, prevalence, targets, other_rules
    )
    title = f"What each cutoff gives{words.at_stated(prevalence)}"
    return Chart(title, draw, _TRADE_OFF_HEIGHT, [rule_marks(study, MUTED)], prevalence)


def proposal_notes(aimed: Study) -> list[Note]:
    """What a goal that is not yet in force would give."""
    return [*_shortfall_cautions(aimed), Note(f"Not in use yet: {what_it_does(aimed)}", "lead")]


def proposal_section(study: Study, aimed: Study) -> Section:
    """The picture of a goal's rule that is not yet in force, beside the study's own."""
    chart = _trade_off_chart(study, aimed.standing.goal, {"Not in use yet": aimed.rule.thresholds})
    return Section("Goal", "", [[chart]], study, name="proposal", side=study.whose_cases)


def candidates_section(study: Study, goals: Sequence[str]) -> Section:
    """The rules for these goals and for the statistical optima, in a picture and a table. A click takes one up."""
    options = candidate_options(study, tuple(goals))
    plotted = [_plotted(study, option) for option in options]
    draw = partial(candidates_figure, default_bins(study, study.counts), study.names, plotted)
    height = 60 + _CANDIDATE_HEIGHT * len({rule.name for rule in plotted})
    title = f"Candidates side by side{words.at_stated(study.analysis.prevalence)}"
    weighed = study.vocabulary.phrases.formulas_weigh
    blocks: list[Block] = [
        [Chart("Candidates: click one to use it", draw, height, [rule_marks(study, MUTED)])],
        goal_views.options_grid(study, title, options),
        Note(f"Each statistical formula weighs {weighed} in its own way, and does not say how."),
    ]
    return Section("Candidates", "", blocks, study, name="candidates", side=study.whose_cases)


def _plotted(study: Study, option: GoalOption) -> PlottedRule:
    errors = ", ".join(study.vocabulary.counted_cell(cell, getattr(option.counts, cell)) for cell in ("fn", "fp"))
    return PlottedRule(
        name=_SHORT_NAMES.get(option.goal, option.name),
        hover=f"{study.names.rule(option.rule)}: {errors}",
        rule=option.rule,
        action=goal_views.candidate_of(study, option).as_json(),
        is_in_force=_is_in_force(study, option),
    )
