"""The rule in each group."""

from collections.abc import Iterator

from cutline import metrics as m
from cutline import words
from cutline.reading.categories import BLANK
from cutline.reading.groups import PERIODS, Grouping, grouping
from cutline.results import performance as results
from cutline.study import Study

from . import trends
from .blocks import Block, Chart, Grid, Note, Row
from .cells import Cell, count, number, with_interval
from .figures.checks import forest, forest_height
from .figures.style import MUTED
from .follow import Marks, follow
from .performance import measured, tallied
from .view import view

FEW = 10


def _caveat(sizes: results.Sizes) -> str:
    smaller, which = min((sizes.events, "events"), (sizes.used - sizes.events - (sizes.lost or 0), "non-events"))
    return f"no {which}" if smaller == 0 else f"few {which}" if smaller < FEW else ""


def _periods(study: Study) -> Grouping | None:
    groups = study.recall(grouping, study.cases, study.analysis.group or "", study.analysis.group_by)
    return groups if groups.by in PERIODS else None


def _methods(study: Study) -> Iterator[str]:
    if not subgroups.refusal(study) and _periods(study):
        yield trends.METHODS
    else:
        yield f"Subgroups by “{study.analysis.group}” were described, with no test of the differences between them."


def _sentence(study: Study, found: dict[str, results.AtRule]) -> list[Cell]:
    """The weakest group is picked by its ROC area, so that the sentence holds wherever the rule is dragged."""
    areas = {name: group.curve["auc"] for name, group in found.items() if name != BLANK and not _caveat(group.cases)}
    if len(areas) < 2:
        return [f"Too few groups have {FEW} cases with the event and {FEW} without to say where the rule does worst."]
    name = min(areas, key=lambda name: areas[name].value or 0)
    chance = ", though chance could explain that" * ((areas[name].high or 1) >= (study.areas.auc.value or 0))
    among = "Of the larger groups, the" if len(areas) < len(found.keys() - {BLANK}) else "The"

    def share(key: str, counts: m.Counts) -> Cell:
        live = follow(study, m.MEASURES[key], counts)
        return number(live.now.value).following(live)

    own, whole = study.groups()[name], study.counts
    said: list[Cell] = [f"{among} score does least well in “{words.shortened(name, 40)}”{chance}: sensitivity "]
    said += [share("sensitivity", own), " and specificity ", share("specificity", own), ", against "]
    return [*said, share("sensitivity", whole), " and ", share("specificity", whole), " in all cases."]


@view(
    "Subgroups",
    "Does the rule work equally well in every group, and over time?",
    results.subgroups,
    key="groups",
    part="subgroups",
    page="check",
    at_rule=True,
    settings=("group",),
    needs=lambda study: "" if study.analysis.group else "Choose a column to split by, such as site, age or a date.",
    methods=_methods,
)
def subgroups(study: Study, found: dict[str, results.AtRule]) -> list[Block]:
    column, band = study.analysis.group, study.has_equivocal
    keys = ("sensitivity", "specificity", "ppv", "reportable" if band and not study.rule.is_tiered else "npv")
    cells = ("tp", "fn", "fp", "tn", *("equivocal_events", "equivocal_non_events") * band)
    names, groups = ["All cases", *found], [study.view(results.performance), *found.values()]
    every, labels, sizes, shares = [study.counts, *study.groups().values()], [], list[Row](), list[Row]()
    for name, group, counts in zip(names, groups, every, strict=True):
        cases, caveat, is_all = group.cases, _caveat(group.cases), counts is study.counts
        labels.append(f"{name} (n = {cases.used:,}{', ' * bool(caveat)}{caveat})")
        tallies = (tallied(study, group.counts, (cell,), counts) for cell in cells)
        lost = [] if cases.lost is None else [count(cases.lost)]
        row: list[Cell] = [name, count(cases.used), count(cases.events, cases.prevalence), *lost, *tallies]
        sizes.append(Row(row, marked=is_all, group=None if is_all else name))
        measures = (measured(study, key, group.measures, counts) for key in keys)
        shares.append(Row([name, caveat, *measures, with_interval(group.curve["auc"], words.three)], marked=is_all))
    panels = [[follow(study, m.MEASURES[key], counts) for counts in every] for key in keys]
    marks = [Marks("points", each, range(len(each)), panel=(number, 1)) for number, each in enumerate(panels, 1)]
    marks[:0] = [Marks("upright", each[:1], colour=MUTED, panel=(number, 1)) for number, each in enumerate(panels, 1)]
    areas = [group.curve["auc"] for group in groups]
    among = words.for_rule(
        " Sensitivity, specificity and PPV are among the cases with an answer; AUC is over all." * band, study.rule
    )
    among += f" The AUC is that of “{study.names.score}” alone." * study.rule.is_compound
    height = forest_height(labels)
    chart = Chart(f"By {column}, with 95% intervals", lambda: forest(labels, keys, areas), height, marks)
    periods, weighted = _periods(study), study.cases.weighted
    seen = ["Cases", "Events" + " (weighted share)" * bool(weighted), *["Lost"] * bool(study.cases.horizon_words)]
    return [
        *(trends.trend(study, periods) if periods else [Note(_sentence(study, found), "lead"), [chart]]),
        Grid(
            f"Counts by {column}",
            ["Group", *seen, *(words.for_rule(words.CELL_NAMES[cell], study.rule) + weighted for cell in cells)],
            sizes,
        ),
        Grid(f"By {column}", ["Group", "Caveat", *map(words.label, (*keys, "auc"))], shares, 2),
        Note(f"“Few” means under {FEW}. Small groups differ widely by chance alone, so compare the intervals.{among}"),
    ]
