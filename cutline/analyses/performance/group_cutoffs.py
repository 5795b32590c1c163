"""A rule with thresholds for each group: what each does, and what is gained over one cutoff for all."""

from dataclasses import dataclass

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Block, Grid, Note, Row
from cutline.document.measure_columns import headline_columns
from cutline.document.table_cells import count
from cutline.document.view import view
from cutline.study import Study
from cutline.study.group_rules import single_cutoff
from cutline.words import whole

from .uncalled_cases import ClassTotals, uncalled_cautions, without_group


@dataclass(frozen=True)
class GroupResult:
    """The whole rule as it applies in one group, with its matrix and measures there."""

    rule: m.Rule
    counts: m.Matrix
    measures: dict[str, m.Estimate]


@dataclass(frozen=True)
class SingleCutoff:
    """The one cutoff that finds as many events with the fewest false alarms, in the cases that have a group."""

    rule: m.Thresholds
    counts: m.Matrix


@dataclass(frozen=True)
class ResultsByGroup:
    """What a rule does in each group that has cases. The groups' counts and `no_group` add up to the pooled ones."""

    column: str
    groups: dict[str, GroupResult]
    no_group: ClassTotals
    single: SingleCutoff | None


def results_by_group(study: Study) -> ResultsByGroup:
    """Each group's final calls, and the single cutoff that the groups' own are compared with."""
    rule = study.rule
    assert rule.by_group
    counts = study.counts.in_groups(rule.by_group.groups)
    groups = {}
    for name, within in m.rules_in_groups(rule).items():
        if counts[name].total:
            matrix = counts[name].matrix(within)
            groups[name] = GroupResult(within, matrix, m.measure_all(matrix))

    single = None
    if not (rule.then or rule.has_middle):
        cutoff, with_a_group = single_cutoff(study, rule.by_group)
        single = SingleCutoff(cutoff, with_a_group.matrix(cutoff).bare)

    no_group = without_group(study.counts, rule)
    return ResultsByGroup(column=rule.by_group.groups.column, groups=groups, no_group=no_group, single=single)


def gain_sentence(study: Study, results: ResultsByGroup) -> str:
    """A sentence that compares the groups' cutoffs with the best single one. Empty if there is none to compare."""
    if not results.single:
        return ""
    single = results.single.counts
    extra_found = whole(single.tp - study.matrix.tp)
    phrases = study.vocabulary.phrases
    events = phrases.as_many_events if extra_found == "0" else phrases.more_events.format(count=extra_found)
    finds = phrases.single_cutoff.format(events=events)

    extra_alarms = single.fp - study.matrix.fp
    noun = study.vocabulary.cell_noun("fp", abs(extra_alarms))
    amount = "just as many" if whole(abs(extra_alarms)) == "0" else words.more_or_fewer(extra_alarms)

    _, positive = study.names.calls(results.single.rule)
    return f"One cutoff for everyone ({positive}) {finds}, with {amount} {noun} ({whole(single.fp)} in all)."


def _groups_grid(study: Study, results: ResultsByGroup) -> Grid:
    has_middle = any(group.rule.has_middle or group.counts.equivocal for group in results.groups.values())
    cells = ["tp", "fn", "fp", "tn"]
    if has_middle:
        cells += ["equivocal_events", "equivocal_non_events"]
    columns = headline_columns(study.vocabulary, has_middle)

    rows = []
    for name, group in results.groups.items():
        sizes = [count(getattr(group.counts, cell)) for cell in cells]
        shares = [column.cell_with_interval(group.counts) for column in columns]
        rows.append(Row([name, study.names.rule(group.rule), *sizes, *shares]))
    header = [
        "Group",
        "Rule",
        *(study.vocabulary.cell_names[cell] for cell in cells),
        *(column.heading for column in columns),
    ]
    return Grid(f"Each group of {results.column}", header, rows, text_columns=2)


@view(
    "by_group",
    "A cutoff for each group",
    "What does each group's cutoff do, and what is gained over a single one?",
    results_by_group,
    key="per_group",
    at_rule=True,
    needs=lambda study: "" if study.rule.by_group else "This is for a rule with a cutoff for each group.",
    methods=lambda study: [
        f"The groups' counts were pooled. Any case with no group in “{study.rule.columns[0]}” "
        "was counted with the equivocal results."
    ],
    paragraph="rule",
)
def by_group_view(study: Study, results: ResultsByGroup) -> list[Block]:
    """The table of the groups, under what they gain over a single cutoff where that can be said."""
    blocks: list[Block] = [_groups_grid(study, results), *uncalled_cautions(study.vocabulary, study.counts, study.rule)]
    if not results.single:
        return blocks
    chance = "A cutoff for each group can beat a single one by chance alone, so check any gain in other patients."
    return [Note(gain_sentence(study, results), "lead"), *blocks, Note(chance)]
