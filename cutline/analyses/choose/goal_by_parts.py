"""What a goal comes to for a rule with groups or a second test."""

from dataclasses import replace

from cutline import metrics as m
from cutline import words
from cutline.analyses.performance.second_tests import _CELLS, _EQUIVOCAL, _OVER_ALL, _cases, sequence
from cutline.document.blocks import Block, Grid, Note, Row, Section
from cutline.document.table_cells import Number, count
from cutline.study import Study
from cutline.study.rules import Candidate
from cutline.words import whole

_SHORT = {"unmet": "not met; the nearest", "too few": "too few cases", "conflict": "over the cap"}


def _one_rule_for_all(study: Study, goal: str) -> dict[str, Study]:
    """For a rule with groups: the same goal with none, by the name of its row, if that can be met."""
    if not study.rule.by_group:
        return {}
    if not study.rule.then:
        return {"One rule for all": study.with_goal(goal)}
    pooled = study.with_rule(replace(study.rule.then, before=study.rule.thresholds))
    try:
        return {"One rule for all": pooled.with_compound_goal(goal)}
    except m.InputError:
        return {}


def _statuses_by_group(study: Study, goal: str) -> dict[str, str]:
    assert study.rule.by_group
    parts = study.counts.in_groups(study.rule.by_group.groups)
    return {name: study.choice(goal, counts).status for name, counts in parts.items()}


def for_goal(study: Study, goal: str) -> Section:
    """What a goal comes to for the rule in hand, beside that rule and, for groups, one cutoff for the same goal."""
    found = study.with_compound_goal(goal)
    offered = {"For the goal": found, **_one_rule_for_all(study, goal)}
    cells, rows = (*_CELLS[:3], *_EQUIVOCAL * any(each.has_equivocal for each in (study, *offered.values()))), []

    def tests(one: Study) -> float:
        return one.view(sequence).second_tests if one.rule.then else 0

    for name, one in (offered | {"The rule on screen": study}).items():
        shares = (Number(m.MEASURES[key](one.counts.judged(one.rule))) for key in _OVER_ALL)
        sizes = [*[tests(one)] * bool(study.rule.then), *(getattr(one.matrix, cell) for cell in cells)]
        offer = None if one is study else Candidate(one.score_rule, goal)
        rows.append(Row([name, one.names.rule(one.rule), *map(count, sizes), *shares], offer, one is found))
    header = [*["Second tests"] * bool(study.rule.then), *(words.CELL_NAMES[cell] for cell in cells)]
    blocks: list[Block] = [Grid("In these cases", ["Option", "Rule", *header, *_OVER_ALL.values()], rows, 2)]
    if study.rule.then:
        lead = f"The fewest second tests that meet both targets: {whole(tests(found))} in {_cases(study.counts.total)}."
        lead = lead if found.rule.then else "One cutoff meets both targets here, with no second test."
    else:
        lead = f"In each group of “{study.rule.columns[0]}”: {m.Goal.parse(goal).words}."
        short = _statuses_by_group(study, goal).items()
        blocks += [Note(f"In “{name}”: {_SHORT[status]}.", "caution") for name, status in short if status in _SHORT]
    wrong = "Sensitivity and specificity count a case with no call as wrong. " * study.has_equivocal
    fitted = "A rule that just meets a goal in these cases often falls short in new ones. Validate it."
    return Section("Goal", "", [Note(lead, "lead"), *blocks, Note(wrong + fitted)])
