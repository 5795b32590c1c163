"""The rule over time, for subgroups that are periods."""

import math
from collections.abc import Iterator, Sequence

from cutline import metrics as m
from cutline.cases.follow_up_times import duration_words
from cutline.cases.groups import Grouping, count_each_group
from cutline.document.blocks import Block, Chart, Grid, Note, Row
from cutline.document.chart_style import ACCENT, EVENT, Figure, axis, figure, points, share_axis
from cutline.document.live_cells import Follow, Marks, follow
from cutline.document.table_cells import Cell, count, number, with_interval
from cutline.study import Study
from cutline.words import vocabulary

from .drift import MEASURES, Drift, as_tested, drift


def _shorter_horizon(study: Study, found: Drift | None) -> str:
    """The length of follow-up at which the halves were compared, if it is not the study's own."""
    if found is None or found.horizon is None or found.horizon == study.cases.sample.horizon:
        return ""
    return duration_words(found.horizon, study.table.unit_hint(study.analysis.selection.time))


def trend_methods(study: Study, periods: Grouping) -> Iterator[str]:
    yield (
        "For drift, the periods were divided where that most nearly halves the cases. The halves were compared in "
        "prevalence and, within each class, in the ranks of their scores, at 5% with Bonferroni's correction for three."
    )
    if study.cases.sample.is_reweighted:
        yield "The weights for missing outcomes were estimated in each half."
    sooner = _shorter_horizon(study, study.recall(drift, study.cases, periods))
    if sooner:
        yield f"Only events within {sooner} were counted there, since one half had too little follow-up beyond that."


def _sentence(study: Study, periods: Grouping, found: Drift | None) -> list[Cell]:
    if found is None:
        return [f"All the dated cases fall in one {periods.by}, so there is no trend to see."]
    ways = ("", "higher", "lower")
    changes = [f"the event was {('', 'more', 'less')[found.prevalence]} common"] * bool(found.prevalence)
    if found.event_scores and found.event_scores == found.non_event_scores:
        changes.append(f"scores ran {ways[found.event_scores]} with and without the event")
    else:
        shifts = {"with": found.event_scores, "without": found.non_event_scores}
        changes += [f"scores ran {ways[way]} in those {who} the event" for who, way in shifts.items() if way]
    since = periods.names[found.turn]
    if found.horizon is None:
        verdict = f"Too few outcomes are known to compare the earlier half with the later (from {since})"
    elif changes:
        verdict = f"In the later half (from {since}), {' and '.join(changes)}, by more than chance explains"
    else:
        verdict = f"No drift beyond chance shows between the earlier half and the later (from {since})"
    shares = (follow(study, MEASURES["called_positive"], half) for half in (found.earlier, found.later))
    before, after = (number(share.now.value).following(share) for share in shares)
    said: list[Cell] = [
        f"{verdict}: the rule calls ",
        before,
        " positive in the earlier, and ",
        after,
        " in the later.",
    ]
    sooner = _shorter_horizon(study, found)
    if sooner:
        said.append(f" Outcomes are compared within {sooner}, as too few in one half were followed for longer.")
    return said


def _chart(title: str, periods: list[str], lines: dict[str, list[Follow | None]]) -> Chart:
    marks = []
    for panel, (key, line) in enumerate(lines.items(), 1):
        colour = EVENT if key == "prevalence" else ACCENT
        marks += [Marks(kind, range(len(line)), line, colour=colour, panel=(1, panel)) for kind in ("line", "points")]

    def draw() -> Figure:
        """Prevalence does not move with the rule, so its axis can be as short as it needs."""
        tops = [
            min(1, m.round_step(max(each.now.high or 1 for each in line if each))) if key == "prevalence" else 1
            for key, line in lines.items()
        ]
        return stacked(periods, [MEASURES[key].label for key in lines], tops)

    return Chart(title, draw, 290, marks)


def _tested(study: Study) -> dict[str, m.Counts]:
    """Everyone who was tested in each period, whether or not their outcome is known yet."""
    if not study.cases.sample.is_reweighted:
        return study.groups()
    analysis = study.analysis
    periods = study.recall(
        count_each_group, study.recall(as_tested, study.cases), analysis.group or "", analysis.group_by
    )
    hidden = study.groups_withheld()
    return {name: counts for name, counts in periods.items() if name not in hidden}


def trend(study: Study, periods: Grouping) -> list[Block]:
    """A period with no case keeps its place, as a gap in the lines. One that is withheld at either end does not."""
    groups = study.groups()
    tested = _tested(study)
    shown = [place for place in range(periods.ordered) if periods.names[place] in tested]
    names = list(periods.names[shown[0] : shown[-1] + 1])
    hidden = study.groups_withheld()
    lines: dict[str, list[Follow | None]] = {}
    for key, measure in MEASURES.items():
        known = tested if key == "called_positive" else groups
        lines[key] = [follow(study, measure, known[name]) if name in known else None for name in names]
    charts = [
        _chart(f"{title}, by {periods.by}", names, {key: lines[key] for key in keys})
        for title, keys in (
            ("Who is tested", ("called_positive", "prevalence")),
            ("How the rule does", ("sensitivity", "ppv")),
        )
    ]
    rows = [
        Row(
            [
                name,
                "withheld" if name in hidden else count(tested[name].rows if name in tested else 0),
                *(with_interval(each.now).following(each) if each else "" for each in shares),
            ]
        )
        for name, *shares in zip(names, *lines.values(), strict=True)
    ]
    among = f" Sensitivity is among {vocabulary(study.rule).answered_cases}." * study.has_equivocal
    lag = ""
    if not study.cases.sample.follow_up:
        lag = " If outcomes take time to become known, the latest periods will show too few events."
    return [
        Note(_sentence(study, periods, study.recall(drift, study.cases, periods)), "lead"),
        charts,
        Note(
            "The uprights are 95% intervals. The sentence compares two halves, so a brief or small change can escape "
            f"it.{lag}{among}"
        ),
        Grid(
            f"By {periods.by} of {study.analysis.group}",
            [periods.by.capitalize(), "Cases", *(each.label for each in MEASURES.values())],
            rows,
        ),
    ]


def stacked(periods: Sequence[str], titles: Sequence[str], tops: Sequence[float]) -> Figure:
    """Two panels of shares, one over the other, on one axis of time."""
    ticks = range(0, len(periods), math.ceil(len(periods) / 8))
    labels = [periods[tick].replace(" ", "<br>") for tick in ticks]
    x = axis("", range=[-0.5, len(periods) - 0.5], tickvals=list(ticks), ticktext=labels, tickangle=0, anchor="y2")
    upper, lower = (
        share_axis(title, domain=domain, range=[-0.04 * top, 1.04 * top], dtick=top / 2, tickformat=".2~%")
        for title, top, domain in zip(titles, tops, ([0.55, 1], [0, 0.45]), strict=True)
    )
    empty = [points([None], [None], "", "", yaxis=name) for name in ("y", "y2")]  # Plotly hides an axis with no trace
    return figure(empty, x | {"showgrid": False}, upper, legend=False, yaxis2=lower)
