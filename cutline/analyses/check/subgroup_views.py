"""The rule in each group."""

from collections.abc import Iterator, Sequence

from cutline import metrics as m
from cutline import words
from cutline.analyses.performance import performance_numbers as results
from cutline.analyses.performance.performance_views import measured, tallied
from cutline.cases.groups import PERIODS, Grouping
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import (
    ACCENT,
    MUTED,
    Figure,
    axis,
    figure,
    lines_of,
    points,
    share_axis,
    text,
    upright,
    whiskers,
)
from cutline.document.live_cells import Marks, follow
from cutline.document.table_cells import Cell, Words, count, number, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.words import label

from . import trends
from .subgroup_numbers import FEWEST, Shortfall, shortfalls, subgroups, subgroups_made

_FOREST_LINE, _MOST_WRAPPED = 52, 36  # letters and rows


def _wraps(labels: Sequence[str]) -> bool:
    """Many rows keep to one line each, so that a printed report has them on one page."""
    return len(labels) <= _MOST_WRAPPED and max(map(len, labels)) > _FOREST_LINE


def forest_height(labels: Sequence[str]) -> int:
    return 70 + max(34 if _wraps(labels) else 20, min(32, 230 // len(labels))) * len(labels)


def forest(labels: Sequence[str], keys: Sequence[str], areas: Sequence[m.Estimate]) -> Figure:
    """A panel for each measure, which is left to the marks, and one for the areas. The first line is the whole."""
    places, panels = list(range(len(labels))), (*keys, "auc")
    names = [lines_of(name, _FOREST_LINE) if _wraps(labels) else text(name, 90) for name in labels]
    y = axis("", tickvals=places, ticktext=names, range=[len(labels) - 0.5, -0.5])
    drawn = figure([], {}, y | {"showline": False}, legend=False)
    drawn["layout"]["margin"] |= {
        "t": 48,
        "b": 8,
        "l": 16 + 6.4 * max(len(line) for name in names for line in name.split("<br>")),
    }
    for panel, key in enumerate(panels):
        domain = [panel / len(panels) + 0.02, (panel + 1) / len(panels) - 0.02]
        ticks = ["0", "0.5", "1"] if key == "auc" else ["0", "50%", "100"]
        drawn["layout"][f"xaxis{panel + 1 if panel else ''}"] = share_axis(
            label(key), domain=domain, tickvals=[0, 0.5, 1], ticktext=ticks, side="top"
        )
    last = f"x{len(panels)}"
    options = {"error_x": whiskers(areas), "xaxis": last, "hovertemplate": "%{x:.3f}"}
    drawn["data"].append(points([area.value for area in areas], places, "AUC", ACCENT, "square", 8, **options))
    drawn["layout"]["shapes"] = [upright(areas[0].value or 0) | {"xref": last}]
    return drawn


FEW = 10


def _caveat(sizes: results.CaseCounts) -> str:
    smaller, which = min((sizes.events, "events"), (sizes.used - sizes.events - (sizes.lost or 0), "non-events"))
    return f"no {which}" if smaller == 0 else f"few {which}" if smaller < FEW else ""


def _periods(study: Study) -> Grouping | None:
    groups = subgroups_made(study)
    return groups if groups.by in PERIODS else None


def _methods(study: Study) -> Iterator[str]:
    periods = None if subgroups_view.refusal(study) else _periods(study)
    if periods:
        yield from trends.trend_methods(study, periods)
    else:
        yield (
            f"Subgroups by “{study.analysis.group}” were each compared with all other cases in sensitivity and "
            "specificity, by Williams's corrected G-test, one-sided at 5% with Bonferroni's correction."
        )


def _until_dragged(study: Study, verdict: str, meanwhile: str = "") -> Words:
    """Words that hold only for the present rule. In mid-drag the groups are not tested again, so they give way."""
    rule = study.rule.thresholds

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
    "subgroups",
    "Subgroups",
    "Does the rule work equally well in every group, and over time?",
    subgroups,
    key="groups",
    part="subgroups",
    page="check",
    at_rule=True,
    settings=("group",),
    needs=lambda study: "" if study.analysis.group else "Choose a column to split by, such as site, age or a date.",
    methods=_methods,
)
def subgroups_view(study: Study, found: dict[str, results.AtRule]) -> list[Block]:
    column, band = study.analysis.group, study.has_equivocal
    keys = (
        "sensitivity",
        "specificity",
        "ppv",
        "reportable" if band and not isinstance(study.rule, m.Tiers) else "npv",
    )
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
    worded = words.vocabulary(study.rule)
    among = f" Sensitivity, specificity and PPV are among {worded.answered_cases}; AUC is over all." * band
    among += f" The AUC is that of “{study.names.score}” alone." * bool(study.rule.columns)
    height = forest_height(labels)
    chart = Chart(f"By {column}, with 95% intervals", lambda: forest(labels, keys, areas), height, marks)
    periods, weighted = _periods(study), study.cases.weighted_suffix
    seen = ["Cases", "Events" + " (weighted share)" * bool(weighted), *["Lost"] * bool(study.cases.horizon_words)]
    return [
        *(trends.trend(study, periods) if periods else [Note(_sentence(study), "lead"), [chart]]),
        Grid(
            f"Counts by {column}",
            ["Group", *seen, *(worded.cell_names[cell] + weighted for cell in cells)],
            sizes,
        ),
        Grid(f"By {column}", ["Group", "Caveat", *map(words.label, (*keys, "auc"))], shares, 2),
        Note(f"“Few” means under {FEW}. Small groups differ widely by chance alone, so compare the intervals.{among}"),
        *_withheld_note(study),
    ]
