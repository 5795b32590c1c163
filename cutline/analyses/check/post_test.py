"""After a result: from the probability of the event before the test to that after each call, or in each tier.

The browser runs the functions that take a `matrix` and the chance `before`, so they keep to plain arithmetic.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Block, Chart, Dial, Grid, Note, Row
from cutline.document.chart_style import EVENT, MUTED, NON_EVENT, SERIES, Figure, axis, figure, line, translucent
from cutline.document.live_cells import PEOPLE_HIGH, Follow, Marks
from cutline.document.table_cells import number, with_interval
from cutline.document.view import view
from cutline.study import Study

from .zone_display import follow_zone, risks_in_words, room_for_key, zone_colour, zone_key

PEOPLE = 1000
_CHART_HEIGHT = 320
_DIAL_STOPS = (*(tenths / 1000 for tenths in range(1, 10)), *(percent / 100 for percent in range(1, 100)))


@dataclass(frozen=True)
class AfterCall:
    """What one result means. Of 1,000 tested, so many `people` get it, and so many of those are `events`."""

    lr: m.Estimate
    risk: m.Estimate
    people: float
    events: float


@dataclass(frozen=True)
class PostTest:
    """The chance `before` the test, and what each call or tier makes of it, by name and from the highest risk.

    `before` is the stated prevalence, or else that of the cases.
    """

    before: float
    after: dict[str, AfterCall]


def post_test(study: Study) -> PostTest:
    """The probability of the event after each of the rule's results, by Bayes' theorem."""
    before = study.analysis.prevalence or study.counts.prevalence
    after = {}
    for zone in reversed(study.zones):
        matrix = study.counts.zone_matrix(study.rule, zone)
        after[zone.name] = AfterCall(
            lr=m.likelihood_ratio_of(zone)(matrix),
            risk=_risk_after(zone, matrix, before),
            people=_people_in(zone.cells, matrix, before),
            events=_people_in(zone.cells[:1], matrix, before),
        )
    return PostTest(before, after)


def _risk_after(zone: m.Zone, matrix: m.Matrix, before: float) -> m.Estimate:
    return m.risk_after(m.likelihood_ratio_of(zone)(matrix), before, m.risk_in(zone).empty)


def people(matrix: m.Matrix, before: float) -> dict[str, float]:
    """The whole number of people in each cell of a matrix, out of 1,000.

    A cell is rounded together with those before it, so that they add up. So do the middle rows of all tiers' matrices,
    since what comes before a tier's cell is the sum of the higher tiers'.
    """
    unrounded = m.per_thousand(matrix, before)
    sizes: dict[str, float] = {}
    total = 0.0
    placed = 0
    for cell in m.EVENTS + m.NON_EVENTS:
        total += unrounded[cell]
        rounded_total = math.floor(total + 0.5 + 1e-9)  # a half that floats put just under still rounds up
        sizes[cell] = rounded_total - placed
        placed = rounded_total
    return sizes


def _people_in(cells: tuple[str, ...], matrix: m.Matrix, before: float) -> float:
    sizes = people(matrix, before)
    return sum(sizes[cell] for cell in cells)


@view(
    "post_test",
    "After a result",
    "How likely is the event once the result is known (the post-test probability)?",
    post_test,
    key="post_test",
    part="post_test",
    page="check",
    tab="ANOTHER_POPULATION",
    at_rule=True,
    methods=lambda _: ["Post-test probabilities were derived from the likelihood ratios by Bayes' theorem."],
    rests_on="lr",
)
def post_test_view(study: Study, result: PostTest) -> list[Block]:
    """The chance after each result in words, on a nomogram, as 1,000 people and in a table, with a dial for before."""
    before = result.before
    dialled = number(before).following(Follow(lambda _, chance: chance, study.counts, study.rule, dial=before))
    risks = {zone: follow_zone(study, zone, partial(_risk_after, zone), dial=before) for zone in reversed(study.zones)}
    if isinstance(study.rule, m.Tiers):
        alike = "in a tier alike, although the risk differs from one end of the tier to the other"
    else:
        alike = "on the same side of a cutoff alike, although one far from it says more than one just past it"
    opening = f"The chance of “{study.names.event}” goes from "
    return [
        Note([opening, dialled, " before the test to ", *risks_in_words(risks)], "lead"),
        Dial(["Your patient's chance before the test: ", dialled], start=before, stops=sorted({*_DIAL_STOPS, before})),
        [_nomogram_chart(study, before), _crowd_chart(study, before)],
        _results_grid(study, risks, before),
        Note(
            f"This assumes that the test works in your patient as it did in these cases. It treats all results {alike}."
        ),
    ]


def _results_grid(study: Study, risks: Mapping[m.Zone, Follow], before: float) -> Grid:
    rows = []
    for zone, risk in risks.items():
        ratio = follow_zone(study, zone, m.likelihood_ratio_of(zone))
        everyone = follow_zone(study, zone, partial(_people_in, zone.cells), dial=before)
        events = follow_zone(study, zone, partial(_people_in, zone.cells[:1]), dial=before)
        numbers = [
            with_interval(ratio.now, words.ratio).following(ratio),
            with_interval(risk.now).following(risk),
            number(everyone.now, words.whole).following(everyone),
            number(events.now, words.whole).following(events),
        ]
        rows.append(Row([words.zone_heading(zone), *numbers]))
    header = [
        "Result",
        "Likelihood ratio",
        "Chance of the event",
        f"Of {PEOPLE:,} {study.names.people}",
        "With the event",
    ]
    return Grid("After each result, with 95% intervals", header, rows)


# Fagan's nomogram. On one logarithmic axis, the left scale is 1 / odds, the middle √ratio and the right the odds.

_BEFORE_SCALE = 0
_RATIO_SCALE = 1
_AFTER_SCALE = 2
_SCALES = (_BEFORE_SCALE, _RATIO_SCALE, _AFTER_SCALE)
_MARKED_PERCENTS = (0.1, 1, 5, 20, 50, 80, 95, 99, 99.9)
_MARKED_RATIOS = (0.001, 0.01, 0.1, 1, 10, 100, 1000)
_SLIGHT = 1e-12  # keeps a ratio of 0 or infinity on the chart's edge


def _nomogram_chart(study: Study, before: float) -> Chart:
    lines = []
    for zone in reversed(study.zones):
        heights = [follow_zone(study, zone, partial(_height_on, scale, zone), dial=before) for scale in _SCALES]
        lines.append(Marks("line", _SCALES, heights, name=zone_key(zone), colour=zone_colour(study.rule, zone)))
    return Chart("From before to after (Fagan's nomogram)", _nomogram_frame, _CHART_HEIGHT + room_for_key(study), lines)


def _height_on(scale: int, zone: m.Zone, matrix: m.Matrix, before: float) -> float | None:
    """Where a zone's line meets one of the nomogram's scales."""
    after = _risk_after(zone, matrix, before).value
    if after is None:
        return None
    odds_before = before / (1 - before)
    odds_after = (after + _SLIGHT) / (1 - after + _SLIGHT)
    if scale == _BEFORE_SCALE:
        return 1 / odds_before
    if scale == _RATIO_SCALE:
        root: float = (odds_after / odds_before) ** 0.5
        return root
    return odds_after


def _nomogram_frame() -> Figure:
    odds = [percent / (100 - percent) for percent in _MARKED_PERCENTS]
    percents = [f"{words.exact(percent)}%" for percent in _MARKED_PERCENTS]
    ratios = [f" ×{words.exact(ratio)}" for ratio in _MARKED_RATIOS]
    scales = [
        _scale_trace(_BEFORE_SCALE, [1 / value for value in odds], percents, "left"),
        _scale_trace(_RATIO_SCALE, [math.sqrt(ratio) for ratio in _MARKED_RATIOS], ratios, "right"),
        _scale_trace(_AFTER_SCALE, odds, percents, "right"),
    ]
    x = axis(
        "",
        range=[-0.45, 2.45],
        showgrid=False,
        showline=False,
        tickvals=list(_SCALES),
        ticktext=["Before the test", "Likelihood ratio", "After the test"],
        tickangle=0,
    )
    frame = figure(scales, x, axis("", type="log", range=[-3.2, 3.2], visible=False))
    frame["layout"]["margin"] |= {"l": 4, "r": 4, "b": 24}
    return frame


def _scale_trace(scale: int, heights: Sequence[float], labels: Sequence[str], side: str) -> Figure:
    trace = line([scale] * len(heights), heights, "", MUTED, width=1.5, showlegend=False, hoverinfo="skip")
    return trace | {
        "mode": "lines+markers+text",
        "text": labels,
        "textposition": f"middle {side}",
        "marker": {"symbol": "line-ew-open", "size": 7, "color": MUTED},
    }


# The crowd of 1,000 people, in columns from the left, with the highest risk first.

_SPARE_COLUMNS = 2  # for each zone after the first: one that the zone before may end in, and one that stays empty
_CALL_ICONS = {
    "tp": ("Found", EVENT),
    "fp": ("False alarm", NON_EVENT),
    "equivocal_events": ("Equivocal, with the event", SERIES[2]),
    "equivocal_non_events": ("Equivocal, without it", SERIES[5]),
    "fn": ("Missed", SERIES[1]),
    "tn": ("Cleared", translucent(MUTED, 0.45)),
}


def _crowd_chart(study: Study, before: float) -> Chart:
    icons = []
    for rank, zone in enumerate(reversed(study.zones)):
        for order, cell in enumerate(zone.cells):
            start = follow_zone(study, zone, partial(_icon_place, zone, rank, zone.cells[:order]), dial=before)
            end = follow_zone(study, zone, partial(_icon_place, zone, rank, zone.cells[: order + 1]), dial=before)
            name, colour = _icon_look(study.rule, zone, cell)
            icons.append(Marks("people", [start, end], name=name, colour=colour))

    columns = PEOPLE // PEOPLE_HIGH + _SPARE_COLUMNS * (len(study.zones) - 1)
    grouping = "tier; pale ones do not have the event" if isinstance(study.rule, m.Tiers) else "result"
    title = f"{PEOPLE:,} such {study.names.people}, by {grouping}"
    return Chart(title, partial(_crowd_frame, columns), _CHART_HEIGHT + room_for_key(study), icons)


def _icon_look(rule: m.Rule, zone: m.Zone, cell: str) -> tuple[str, str]:
    """The name and colour of the icons for one of a zone's cells. A tier is named only once, so that the key fits."""
    if zone.tier is None:
        return _CALL_ICONS[cell]
    colour = zone_colour(rule, zone)
    if cell in m.EVENTS:
        return zone_key(zone), colour
    return "", translucent(colour, 0.3)


def _icon_place(zone: m.Zone, rank: int, passed: tuple[str, ...], matrix: m.Matrix, before: float) -> float:
    """The place in the crowd after the icons of the `passed` cells of a zone, which has `rank` zones to its left.

    Each zone starts a new column, after one or two empty ones. A tier's matrix tells only how many people are in all
    the higher tiers together, so the start rests on that alone.
    """
    row = m.EVENTS.index(zone.cells[0])
    at_higher_risk = _people_in(m.EVENTS[:row] + m.NON_EVENTS[:row], matrix, before)
    first_column = math.floor(at_higher_risk / PEOPLE_HIGH) + _SPARE_COLUMNS * rank
    return PEOPLE_HIGH * first_column + _people_in(passed, matrix, before)


def _crowd_frame(columns: int) -> Figure:
    x = axis("", range=[0, columns], visible=False)
    y = axis("", range=[PEOPLE_HIGH, 0], visible=False)
    frame = figure([], x, y)
    frame["layout"]["margin"] |= {"l": 4, "r": 4, "t": 66, "b": 4}
    return frame
