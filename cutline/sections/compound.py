"""A cutoff for each group, and a second test: how the calls come about, and what a goal comes to."""

from collections.abc import Iterator

from cutline import metrics as m
from cutline import words
from cutline.results import compound as results
from cutline.study import Study
from cutline.study.analysis import Costs
from cutline.study.compounding import group_choices, second_cases
from cutline.study.rules import Candidate
from cutline.words import whole

from .blocks import Block, Grid, Note, Row, Section
from .cells import Number, count, with_interval
from .view import view

_CELLS = ("tp", "fn", "fp", "tn")
_EQUIVOCAL = ("equivocal_events", "equivocal_non_events")
_OVER_ALL = {"rule_out_sensitivity": "Sensitivity", "rule_in_specificity": "Specificity"}
_SHORT = {"unmet": "not met; the nearest", "too few": "too few cases", "conflict": "over the cap"}


def _cases(size: float) -> str:
    return f"{whole(size)} case{'s' * (whole(size) != '1')}"


def lacking(study: Study, counts: m.Counts) -> list[Note]:
    """A caution, if the rule cannot call some of these cases."""
    rule = study.rule
    if not rule.is_compound or not (size := counts.matrix(rule).equivocal - counts.judged(rule).equivocal):
        return []
    why = (
        f"any result of “{rule.beside}” in such cases"
        if rule.second_test
        else f"a group of “{rule.beside}” that has a cutoff"
    )
    text = f"No call for {_cases(size)}, for want of {why}. They are counted as equivocal, and as wrong for a target."
    return [Note(text, "caution")]


def second_direction(study: Study) -> list[Note]:
    then = study.rule.second_test
    area = study.recall(m.areas, second_cases(study).counts).auc.value if then else None
    if not then or area is None or area >= 0.5:
        return []
    other = "higher" if then.lower_is_event else "lower"
    text = f"The ROC area of “{then.column}” is {words.three(area)}, below chance. Is a {other} score the event?"
    return [Note(text, "caution")]


def gain(study: Study, found: results.ByGroup) -> str:
    """Against the best single cutoff that finds as many events."""
    if not found.single:
        return ""
    own, single = study.matrix, found.single.counts
    saved, extra = single.fp - own.fp, single.tp - own.tp
    verdict = (
        f"{whole(abs(saved))} {'more' if saved > 0 else 'fewer'} than these" if whole(saved) != "0" else "as these do"
    )
    finds = f"finds {whole(extra)} more" if whole(extra) != "0" else "finds as many"
    return (
        f"One cutoff for all ({study.names.calls(found.single.rule)[1]}) {finds} with {whole(single.fp)} false "
        f"alarm{'s' * (whole(single.fp) != '1')}, {verdict}."
    )


@view(
    "A cutoff for each group",
    "What does each group's cutoff do, and what is gained over a single one?",
    results.by_group,
    key="per_group",
    at_rule=True,
    needs=lambda study: "" if study.rule.per_group else "This is for a rule with a cutoff for each group.",
    methods=lambda study: [
        f"The groups' counts were pooled. A case with no group in “{study.rule.beside}” could not be classified, "
        "and was counted with the equivocal results."
    ],
)
def by_group(study: Study, found: results.ByGroup) -> list[Block]:
    band = any(group.rule.is_band for group in found.groups.values())
    cells = _CELLS + _EQUIVOCAL * band
    rows = [
        Row(
            [
                name,
                study.names.rule(group.rule),
                *(count(getattr(group.counts, cell)) for cell in cells),
                *(with_interval(group.measures[key]) for key in _OVER_ALL),
            ]
        )
        for name, group in found.groups.items()
    ]
    labels = map(words.label, _OVER_ALL) if band else _OVER_ALL.values()
    grid = Grid(
        f"Each group of {found.column}", ["Group", "Rule", *map(words.CELL_NAMES.__getitem__, cells), *labels], rows, 2
    )
    if not found.single:
        return [grid, *lacking(study, study.counts)]
    chance = "Several cutoffs that are fitted to the same cases beat one by chance alone, so validate any gain."
    return [Note(gain(study, found), "lead"), grid, *lacking(study, study.counts), Note(chance)]


def cost_words(costs: Costs, matrix: m.Matrix, second_tests: float) -> str:
    found = results.cost(costs, matrix, second_tests)
    each = "" if found.per_event_found is None else f" and {found.per_event_found:,.2f} for each event found"
    return (
        f"The tests cost {found.total:,.0f}: {found.per_case:,.2f} a case{each}. Both tests for everyone would cost "
        f"{found.testing_all:,.0f}."
    )


def _methods(study: Study) -> Iterator[str]:
    yield (
        f"A case needed a result of “{study.rule.beside}” only where its call depended on it. For those that needed it "
        "and lacked it, cases with the same first result and outcome were weighted up, within ranges of the first test "
        "in which the second was done equally often. Where no such case had a result, they were counted as equivocal."
    )


def _stood_for(found: results.Sequence, second: str) -> list[Note]:
    size = found.lacking - found.second["lacking"].total
    if whole(size) == "0":
        return []
    text = f"No result of {second} in {_cases(size)}. Those with the same first result and outcome stand for them."
    return [Note(text)]


@view(
    "The second test",
    "Who gets the second test, and what becomes of them?",
    results.sequence,
    key="sequence",
    at_rule=True,
    needs=lambda study: "" if study.rule.second_test else "This is for a rule with a second test.",
    methods=_methods,
)
def sequence(study: Study, found: results.Sequence) -> list[Block]:
    names, matrix, second = study.names, study.matrix, study.name_of(found.score)
    steps = {f"{call.capitalize()} by {names.score} alone": cases for call, cases in found.first.items()}
    for call, cases in found.second.items():
        steps[f"Lacks {second}" if call == "lacking" else f"{call.capitalize()} after {second}"] = cases
    rows = [Row([step, *map(count, (at.events, at.non_events, at.total))]) for step, at in steps.items() if at.total]
    lead = (
        f"{whole(found.second_tests)} of {_cases(matrix.total())} ({words.maybe(found.share_tested.value)}) get "
        f"{second}. In the end, {whole(matrix.fn)} missed and {whole(matrix.fp)} falsely flagged."
    )
    costs = [Note(cost_words(study.analysis.costs, matrix, found.second_tests))] if study.analysis.costs else []
    return [
        Note(lead, "lead"),
        Grid("Test by test", ["Step", names.event, names.non_event, "Total"], rows),
        *_stood_for(found, second),
        *lacking(study, study.counts),
        *costs,
    ]


def for_goal(study: Study, goal: str) -> Section:
    """What a goal comes to for the rule in hand, beside that rule and, for groups, one cutoff for the same goal."""
    found = study.with_compound_goal(goal)
    offered = {"For the goal": found, **({"One rule for all": study.with_goal(goal)} if study.rule.per_group else {})}
    cells, rows = (*_CELLS[:3], *_EQUIVOCAL * any(each.has_equivocal for each in (study, *offered.values()))), []

    def tests(one: Study) -> float:
        return one.view(results.sequence).second_tests if one.rule.second_test else 0

    for name, one in (offered | {"The rule on screen": study}).items():
        shares = (Number(m.MEASURES[key](one.counts.judged(one.rule))) for key in _OVER_ALL)
        sizes = [*[tests(one)] * bool(study.rule.second_test), *(getattr(one.matrix, cell) for cell in cells)]
        offer = None if one is study else Candidate(one.score_rule, goal)
        rows.append(Row([name, one.names.rule(one.rule), *map(count, sizes), *shares], offer, one is found))
    header = [*["Second tests"] * bool(study.rule.second_test), *(words.CELL_NAMES[cell] for cell in cells)]
    blocks: list[Block] = [Grid("In these cases", ["Option", "Rule", *header, *_OVER_ALL.values()], rows, 2)]
    if study.rule.second_test:
        lead = f"The fewest second tests that meet both targets: {whole(tests(found))} in {_cases(study.counts.total)}."
        lead = lead if found.rule.second_test else "One cutoff meets both targets here, with no second test."
    else:
        lead = f"In each group of “{study.rule.beside}”: {m.Goal.parse(goal).words}."
        short = ((name, each.status) for name, each in group_choices(study, goal).items() if each)
        blocks += [Note(f"In “{name}”: {_SHORT[status]}.", "caution") for name, status in short if status in _SHORT]
    wrong = "Sensitivity and specificity count a case with no call as wrong. " * study.has_equivocal
    fitted = "A rule that just meets a goal in these cases often falls short in new ones. Validate it."
    return Section("Goal", "", [Note(lead, "lead"), *blocks, Note(wrong + fitted)])
