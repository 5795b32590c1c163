"""What a goal comes to for a rule with groups or a second test."""

from dataclasses import replace

from cutline import metrics as m
from cutline import words
from cutline.analyses.performance.second_tests import second_tests_needed
from cutline.analyses.performance.uncalled_cases import counted_cases, uncalled, without_group
from cutline.document.blocks import Block, Grid, Note, Row
from cutline.document.measure_columns import MeasureColumn, headline_columns, no_call_qualifier
from cutline.document.table_cells import Cell, count
from cutline.study import Study
from cutline.study.score_rule import Candidate

_GROUP_SHORTFALLS = {
    "unmet": "no rule meets this goal, so the nearest is used",
    "too few": "there are too few cases to be 95% sure of this goal",
    "conflict": "meeting both targets leaves more cases equivocal than your limit",
}


def goal_blocks(study: Study) -> list[Block]:
    """The study's rule beside that for its goal, if that is another, and for groups beside one rule for everyone."""
    goal = study.standing.goal
    at_goal = study.with_compound_goal(goal)
    options = {"The rule now": study}
    if at_goal.rule != study.rule:
        options["For the goal"] = at_goal
    without_groups = _one_rule_for_all(study, goal)
    if without_groups:
        options["One rule for all"] = without_groups
    return [_how_it_is_met(study, goal, at_goal), _options_grid(study, goal, options), *_no_group_cautions(at_goal)]


def _one_rule_for_all(study: Study, goal: str) -> Study | None:
    """The study with the goal met without its rule's groups. None if it has no groups, or the goal cannot be met so."""
    if not study.rule.by_group:
        return None
    if not study.rule.then:
        return study.with_goal(goal)
    pooled = study.with_rule(replace(study.rule.then, before=study.rule.thresholds))
    try:
        return pooled.with_compound_goal(goal)
    except m.InputError:
        return None


def _how_it_is_met(study: Study, goal: str, at_goal: Study) -> Note:
    if not study.rule.then:
        return Note(f"The goal in each group of “{study.rule.columns[0]}”: {study.vocabulary.goal_words(goal)}.")
    if not at_goal.rule.then:
        each_group = " for each group" if at_goal.rule.by_group else ""
        return Note(f"One cutoff{each_group} meets both targets here, with no second test.")
    tests = f"{words.whole(second_tests_needed(at_goal))} in {counted_cases(study.counts.total)}"
    return Note(f"The fewest second tests that meet both targets: {tests}.")


def _judged_columns(options: list[Study]) -> list[MeasureColumn]:
    """The columns of the sensitivity and specificity that targets are judged by."""
    has_middle = any(option.rule.has_middle for option in options)
    has_uncalled = any(uncalled(option.counts, option.rule) for option in options)
    vocabulary = options[0].vocabulary
    return headline_columns(vocabulary, has_middle, no_call_qualifier(vocabulary) if has_uncalled else "")


def _options_grid(study: Study, goal: str, options: dict[str, Study]) -> Grid:
    """A row for each named option, with its rule, its counts and its shares."""
    has_second_test = bool(study.rule.then)
    cells = ["tp", "fn", "fp"]
    if any(option.has_equivocal for option in options.values()):
        cells += ["equivocal_events", "equivocal_non_events"]
    columns = _judged_columns(list(options.values()))

    rows = []
    for name, option in options.items():
        row: list[Cell] = [name, option.names.rule(option.rule)]
        if has_second_test:
            row.append(count(second_tests_needed(option)))
        row += [count(getattr(option.matrix, cell)) for cell in cells]
        row += [column.cell(option.counts.judged(option.rule)) for column in columns]
        candidate = None if option is study else Candidate(option.score_rule, goal)
        rows.append(Row(row, candidate, marked=option is study))

    header = ["Option", "Rule"]
    if has_second_test:
        header.append("Second tests")
    header += [study.vocabulary.cell_names[cell] for cell in cells]
    header += [column.heading for column in columns]
    return Grid("In these cases", header, rows, text_columns=2)


def group_cautions(study: Study) -> list[Note]:
    """A caution for each group in which the goal is not met. With a second test, such a goal has been refused."""
    if study.rule.then or not study.rule.by_group:
        return []
    cautions = []
    for name, counts in study.counts.in_groups(study.rule.by_group.groups).items():
        status = study.choice(study.standing.goal, counts).status
        if status in _GROUP_SHORTFALLS:
            cautions.append(Note(f"In “{name}”, {_GROUP_SHORTFALLS[status]}.", "caution"))
    return cautions


def _no_group_cautions(at_goal: Study) -> list[Note]:
    """A caution if some cases have no group, since the goal was sought only within the groups."""
    ungrouped = without_group(at_goal.counts, at_goal.rule).total if at_goal.rule.by_group else 0
    if not ungrouped:
        return []
    text = (
        f"The goal was sought within each group. The table is for all the cases, including {counted_cases(ungrouped)} "
        "with no group and so no call, and may fall short of it."
    )
    return [Note(text, "caution")]
