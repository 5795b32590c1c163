"""From the probability of the event before the test to that after each call."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.document.blocks import Block, Chart, Dial, Grid, Note, Row
from cutline.document.chart_style import (
    CALL_COLOURS,
    EVENT,
    MUTED,
    NON_EVENT,
    SERIES,
    Figure,
    axis,
    figure,
    line,
    translucent,
)
from cutline.document.live_cells import PEOPLE_HIGH, Follow, Marks, follow
from cutline.document.table_cells import Cell, number, with_interval
from cutline.document.view import view
from cutline.study import Study
from cutline.words import exact

PEOPLE = 1000
CALLS = dict(zip(("positive", "equivocal", "negative"), zip(m.EVENTS, m.NON_EVENTS, strict=True), strict=True))


def risk_after(call: str, matrix: m.Matrix, before: float) -> m.Estimate:
    return m.risk_after(m.MEASURES[f"lr_{call}"](matrix), before, f"no {call} calls")


def people(matrix: m.Matrix, before: float) -> dict[str, float]:
    """Whole people in each cell. A cell is rounded together with those before it, so that they add up to 1,000."""
    cells, found, reached, counted = m.per_thousand(matrix, before), dict[str, float](), 0.0, 0
    for cell in m.EVENTS + m.NON_EVENTS:
        reached += cells[cell]
        found[cell], counted = (so_far := math.floor(reached + 0.5 + 1e-9)) - counted, so_far
    return found


@dataclass(frozen=True)
class AfterCall:
    """Of 1,000 people, how many get this call, and how many of those have the event."""

    lr: m.Estimate
    risk: m.Estimate
    people: float
    events: float


@dataclass(frozen=True)
class PostTest:
    """`before` is the stated prevalence, or else that of the cases."""

    before: float
    after: dict[str, AfterCall]


def post_test(study: Study) -> PostTest:
    before, matrix = study.analysis.prevalence or study.counts.prevalence, study.matrix
    whole = people(matrix, before)
    after = {
        call: AfterCall(
            m.MEASURES[f"lr_{call}"](matrix), risk_after(call, matrix, before), whole[a] + whole[b], whole[a]
        )
        for call, (a, b) in CALLS.items()
        if study.has_equivocal or call != "equivocal"
    }
    return PostTest(before, after)


_ICONS = {
    "tp": ("Found", EVENT),
    "fp": ("False alarm", NON_EVENT),
    "equivocal_events": ("Equivocal event", SERIES[2]),
    "equivocal_non_events": ("Equivocal other", SERIES[5]),
    "fn": ("Missed", SERIES[1]),
    "tn": ("Cleared", translucent(MUTED, 0.45)),
}
_STOPS = [*(each / 1000 for each in range(1, 10)), *(each / 100 for each in range(1, 100))]
_SLIGHT = 1e-12  # keeps a ratio of 0 or infinity on the chart's edge


def _height(call: str, scale: int, matrix: m.Matrix, before: float) -> float | None:
    """Where a call's line meets each of the nomogram's three scales."""
    after, odds = risk_after(call, matrix, before).value, before / (1 - before)
    if after is None:
        return None
    odds_after = (after + _SLIGHT) / (1 - after + _SLIGHT)
    return (1 / odds, (odds_after / odds) ** 0.5, odds_after)[scale]


def _people_in(cells: tuple[str, ...], matrix: m.Matrix, before: float) -> float:
    found = people(matrix, before)
    return sum(found[cell] for cell in cells)


def _place(cells: list[str], cell: str, is_end: bool, matrix: m.Matrix, before: float) -> float:
    """Where a cell's icons begin or end. Each call starts a new column, after an empty one."""
    found, place = people(matrix, before), 0.0
    for each in cells[: cells.index(cell)]:
        place += found[each]
        if each in m.NON_EVENTS:
            place = PEOPLE_HIGH * (1 - math.floor(-place / PEOPLE_HIGH))
    return place + is_end * found[cell]


@view(
    "post_test",
    "After a result",
    "How likely is the event once the result is known (the post-test probability)?",
    post_test,
    key="post_test",
    part="post_test",
    page="check",
    at_rule=True,
    methods=lambda _: ["Post-test probabilities were derived from the likelihood ratios by Bayes' theorem."],
)
def post_test_view(study: Study, found: PostTest) -> list[Block]:
    def live(of: Callable[[m.Matrix, float], object]) -> Follow:
        return Follow(of, study.counts, study.rule, dial=found.before)

    said = str
    before = number(found.before).following(live(lambda _, before: before))
    lead: list[Cell] = ["A chance of ", before, " before the test becomes "]
    rows, lines = [], []
    for place, (call, after) in enumerate(found.after.items(), 1):
        risk, ratio = live(partial(risk_after, call)), follow(study, m.MEASURES[f"lr_{call}"])
        joint = "." if place == len(found.after) else ", and " if place == len(found.after) - 1 else ", "
        lead += [number(after.risk.value).following(risk), said(f" if it is {call}{joint}")]
        shares = (live(partial(_people_in, cells)) for cells in (CALLS[call], CALLS[call][:1]))
        cells = [with_interval(after.lr, words.ratio).following(ratio), with_interval(after.risk).following(risk)]
        rows.append(
            Row([said(call.capitalize()), *cells, *(number(each.now, words.whole).following(each) for each in shares)])
        )
        heights = [live(partial(_height, call, scale)) for scale in range(3)]
        lines.append(Marks("line", range(3), heights, said(call.capitalize()), CALL_COLOURS[call]))
    shown = [cell for call in found.after for cell in CALLS[call]]
    icons = [
        Marks(
            "people",
            [live(partial(_place, shown, cell, is_end)) for is_end in (False, True)],
            (),
            said(_ICONS[cell][0]),
            _ICONS[cell][1],
        )
        for cell in shown
    ]
    frame = partial(crowd, PEOPLE // PEOPLE_HIGH + len(shown) - 2, PEOPLE_HIGH)
    stops = sorted({*_STOPS, found.before})
    header = ["Result", "Likelihood ratio", "Chance of the event", "Of 1,000 people", "With the event"]
    return [
        Note(lead, "lead"),
        Dial(["Your patient's chance before the test: ", before], start=found.before, stops=stops),
        [
            Chart("From before to after (Fagan's nomogram)", nomogram, 320, lines),
            Chart("1,000 such people, by result", frame, 320, icons),
        ],
        Grid("After each result, with 95% intervals", header, rows),
        Note(
            "This assumes that the test works in your patient as it did in these cases. It treats all results with one "
            "call alike, though one far from the cutoff says more than one just past it."
        ),
    ]


_PERCENTS = (0.1, 1, 5, 20, 50, 80, 95, 99, 99.9)
_RATIOS = (0.001, 0.01, 0.1, 1, 10, 100, 1000)


def nomogram() -> Figure:
    """Fagan's. On one logarithmic axis, the left scale is 1 / odds, the middle √ratio and the right the odds."""

    def scale(x: float, heights: list[float], labels: list[str], side: str) -> Figure:
        marker = {"symbol": "line-ew-open", "size": 7, "color": MUTED}
        labelled = {"mode": "lines+markers+text", "text": labels, "textposition": f"middle {side}", "marker": marker}
        return line([x] * len(heights), heights, "", MUTED, width=1.5, showlegend=False, hoverinfo="skip") | labelled

    odds, percents = [each / (100 - each) for each in _PERCENTS], [f"{exact(each)}%" for each in _PERCENTS]
    scales = [
        scale(0, [1 / each for each in odds], percents, "left"),
        scale(1, list(map(math.sqrt, _RATIOS)), [f" ×{exact(ratio)}" for ratio in _RATIOS], "right"),
        scale(2, odds, percents, "right"),
    ]
    titles = {"tickvals": [0, 1, 2], "ticktext": ["Before the test", "Likelihood ratio", "After it"], "tickangle": 0}
    x = axis("", range=[-0.45, 2.45], showgrid=False, showline=False, **titles)
    drawn = figure(scales, x, axis("", type="log", range=[-3.2, 3.2], visible=False))
    drawn["layout"]["margin"] |= {"l": 4, "r": 4, "b": 24}
    return drawn


def crowd(columns: int, rows: int) -> Figure:
    """Room for icons of people."""
    drawn = figure([], axis("", range=[0, columns], visible=False), axis("", range=[rows, 0], visible=False))
    drawn["layout"]["margin"] |= {"l": 4, "r": 4, "t": 66, "b": 4}
    return drawn
