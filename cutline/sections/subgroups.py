"""The rule in each group."""

from collections.abc import Iterator

from cutline import metrics as m
from cutline import words
from cutline.cases.groups import PERIODS, Grouping
from cutline.results import performance as results
from cutline.results.subgroups import FEWEST, Shortfall, shortfalls, subgroups_made
from cutline.study import Study

from . import trends
from .blocks import Block, Chart, Grid, Note, Row
from .cells import Cell, Words, count, number, with_interval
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
    groups = subgroups_made(study)
    return groups if groups.by in PERIODS else None


def _methods(study: Study) -> Iterator[str]:
    periods = None if subgroups.refusal(study) else _periods(study)
    if periods:
        yield from trends.methods(study, periods)
    else:
        yield (
            f"Subgroups by “{study.analysis.group}” were each compared with all other cases in sensitivity and "
            "specificity, by Williams's corrected G-test, one-sided at 5% with Bonferroni's correction."
        )


def _until_dragged(study: Study, verdict: str, meanwhile: str = "") -> Words:
    """Words that hold only for the present rule. In mid-drag the groups are not tested again, so they give way."""
    rule = study.rule

    def said(_: m.Matrix, low: float, high: float) -> str:
        return verdict if low == rule.low and high == rule.high else meanwhile

    return Words(follow(study, said, edges=True))


def _against_the_rest(study: Study, shortfall: Shortfall) -> list[Cell]:
    """A group's name, with its share against that of the only other group, or else of all cases."""

    def share(counts: m.Counts) -> Cell:
        live = follow(study, m.MEASURES[shortfall.measure], counts)
        return number(live.now.value).following(live)

    groups = study.groups()
    others = [name for name in groups if name != shortfall.group]
    if len(others) == 1:
        against = [share(groups[others[0]]), f" in “{words.shortened(others[0], 40)}”."]
    else:
        against = [share(study.counts), " in all cases."]
    return [
        f"“{words.shortened(shortfall.group, 40)}”: {shortfall.measure} ",
        share(groups[shortfall.group]),
        ", against ",
        *against,
    ]


def _sentence(study: Study) -> list[Cell]:
    """Where the rule misses most events, and where it raises most false alarms."""
    tests = study.view(shortfalls)
    if tests.likeliest is None:
        return [f"Too few groups have {FEWEST} cases with the event, or without, to say where the rule does worst."]
    if not tests.beyond_chance:
        verdict = "In no group does the rule fall short by more than chance explains. It comes closest in "
        return [_until_dragged(study, verdict, "In "), *_against_the_rest(study, tests.likeliest)]
    said: list[Cell] = []
    for measure, fault in (("sensitivity", "misses more events"), ("specificity", "raises more false alarms")):
        short = [shortfall for shortfall in tests.beyond_chance if shortfall.measure == measure]
        if not short:
            continue
        where = "in" if len(short) == 1 else f"in {len(short)} groups, most in"
        if said:
            opening = _until_dragged(study, f" It {fault} {where} ", " In ")
        else:
            opening = _until_dragged(study, f"Beyond chance, the rule {fault} {where} ", "In ")
        said += [opening, *_against_the_rest(study, short[0])]
    return said


def _withheld_note(study: Study) -> list[Note]:
    hidden = len(study.groups_withheld())
    if not hidden:
        return []
    subject = words.counted(hidden, "group is", "groups are")
    return [Note(f"{subject} not shown, since so few patients could be identified. They count in “All cases”.")]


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
        *(trends.trend(study, periods) if periods else [Note(_sentence(study), "lead"), [chart]]),
        Grid(
            f"Counts by {column}",
            ["Group", *seen, *(words.for_rule(words.CELL_NAMES[cell], study.rule) + weighted for cell in cells)],
            sizes,
        ),
        Grid(f"By {column}", ["Group", "Caveat", *map(words.label, (*keys, "auc"))], shares, 2),
        Note(f"“Few” means under {FEW}. Small groups differ widely by chance alone, so compare the intervals.{among}"),
        *_withheld_note(study),
    ]
