"""A rule with thresholds for each group: what each does, and what is gained over one cutoff for all."""

from dataclasses import dataclass

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Block, Grid, Note, Row
from cutline.document.table_cells import count, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.study.group_rules import single_cutoff
from cutline.words import whole

from .second_tests import _CELLS, _EQUIVOCAL, _OVER_ALL, ClassTotals, lacking


@dataclass(frozen=True)
class GroupResult:
    rule: m.Rule
    counts: m.Matrix
    measures: dict[str, m.Estimate]


@dataclass(frozen=True)
class SingleCutoff:
    """The one cutoff that finds as many events with the fewest false alarms, in the cases that have a group."""

    rule: m.Thresholds
    counts: m.Matrix


@dataclass(frozen=True)
class GroupCutoffs:
    """The groups' counts and `no_group` add up to the pooled ones. A group with no case is left out."""

    column: str
    groups: dict[str, GroupResult]
    no_group: ClassTotals
    single: SingleCutoff | None


def by_group(study: Study) -> GroupCutoffs:
    """Each group's final calls, and the single cutoff that the groups' own are compared with."""
    rule = study.rule
    assert rule.by_group
    parts = study.counts.in_groups(rule.by_group.groups)
    groups = {}
    for name, within in m.rules_in_groups(rule).items():
        if parts[name].total:
            matrix = parts[name].matrix(within)
            groups[name] = GroupResult(within, matrix, m.measure_all(matrix))
    single = None
    if not (rule.then or rule.has_middle):
        cutoff, among = single_cutoff(study, rule.by_group)
        single = SingleCutoff(cutoff, among.matrix(cutoff).bare)
    rows = study.counts.rows_behind(rule)
    no_group = ClassTotals.among(rows.sample, rule.classify(rows.readings).lacks_group)
    return GroupCutoffs(rule.by_group.groups.column, groups, no_group, single)


def gain(study: Study, found: GroupCutoffs) -> str:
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
    "by_group",
    "A cutoff for each group",
    "What does each group's cutoff do, and what is gained over a single one?",
    by_group,
    key="per_group",
    at_rule=True,
    needs=lambda study: "" if study.rule.by_group else "This is for a rule with a cutoff for each group.",
    methods=lambda study: [
        f"The groups' counts were pooled. A case with no group in “{study.rule.columns[0]}” could not be classified, "
        "and was counted with the equivocal results."
    ],
    paragraph="rule",
)
def by_group_view(study: Study, found: GroupCutoffs) -> list[Block]:
    band = any(group.rule.has_middle or group.counts.equivocal for group in found.groups.values())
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
