"""The rule in each group."""

from cutline import metrics as m
from cutline import words
from cutline.results import performance as results
from cutline.study import Study

from .blocks import Block, Chart, Grid, Note, Row
from .cells import count, with_interval
from .figures.checks import forest
from .figures.style import MUTED
from .follow import Marks, follow
from .performance import measured, tallied
from .view import view

FEW = 10


def _caveat(sizes: results.Sizes) -> str:
    smaller, which = min((sizes.events, "events"), (sizes.used - sizes.events, "non-events"))
    return f"no {which}" if smaller == 0 else f"few {which}" if smaller < FEW else ""


@view(
    "Subgroups",
    "Does the rule work equally well in every group?",
    results.subgroups,
    key="groups",
    part="subgroups",
    page="check",
    at_rule=True,
    settings=("group",),
    needs=lambda study: "" if study.analysis.group else "Choose a column to split by, such as site or sex.",
    methods=lambda study: [f"Subgroups by “{study.analysis.group}” are descriptive; no test was made between them."],
)
def subgroups(study: Study, found: dict[str, results.AtRule]) -> list[Block]:
    column, band = study.analysis.group, study.rule.is_band
    keys = ("sensitivity", "specificity", "ppv", "reportable" if band else "npv")
    cells = ("tp", "fn", "fp", "tn", *("equivocal_events", "equivocal_non_events") * band)
    names, groups = ["All cases", *found], [study.view(results.performance), *found.values()]
    every, labels, sizes, shares = [study.counts, *study.groups().values()], [], list[Row](), list[Row]()
    for name, group, counts in zip(names, groups, every, strict=True):
        cases, caveat, is_all = group.cases, _caveat(group.cases), counts is study.counts
        labels.append(f"{words.shortened(name, 26)} (n = {cases.used:,}{', ' * bool(caveat)}{caveat})")
        tallies = (tallied(study, group.counts, (cell,), counts) for cell in cells)
        row = [name, count(cases.used), count(cases.events, cases.prevalence), *tallies]
        sizes.append(Row(row, marked=is_all, group=None if is_all else name))
        measures = (measured(study, key, group.measures, counts) for key in keys)
        shares.append(Row([name, caveat, *measures, with_interval(group.curve["auc"], words.three)], marked=is_all))
    panels = [[follow(study, m.MEASURES[key], counts) for counts in every] for key in keys]
    marks = [Marks("points", each, range(len(each)), panel=(number, 1)) for number, each in enumerate(panels, 1)]
    marks[:0] = [Marks("upright", each[:1], colour=MUTED, panel=(number, 1)) for number, each in enumerate(panels, 1)]
    areas = [group.curve["auc"] for group in groups]
    among = " Sensitivity, specificity and PPV are among the cases with an answer; AUC is over all." * band
    return [
        [Chart(f"By {column}, with 95% intervals", lambda: forest(labels, keys, areas), 70 + 32 * len(labels), marks)],
        Grid(f"Counts by {column}", ["Group", "Cases", "Events", *(words.CELL_NAMES[cell] for cell in cells)], sizes),
        Grid(f"By {column}", ["Group", "Caveat", *map(words.label, (*keys, "auc"))], shares, 2),
        Note(f"“Few” means under {FEW}. Small groups differ widely by chance alone, so compare the intervals.{among}"),
    ]
