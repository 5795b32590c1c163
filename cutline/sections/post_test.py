"""What a result means for one patient."""

import math
from collections.abc import Callable
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.results import post_test as results
from cutline.study import Study

from .blocks import Block, Chart, Dial, Grid, Note, Row
from .cells import Cell, number, with_interval
from .figures import post_test as figures
from .figures.style import CALL_COLOURS, EVENT, MUTED, NON_EVENT, SERIES, translucent
from .follow import PEOPLE_HIGH, Follow, Marks, follow
from .view import view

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
    after, odds = results.risk_after(call, matrix, before).value, before / (1 - before)
    if after is None:
        return None
    odds_after = (after + _SLIGHT) / (1 - after + _SLIGHT)
    return (1 / odds, (odds_after / odds) ** 0.5, odds_after)[scale]


def _people(cells: tuple[str, ...], matrix: m.Matrix, before: float) -> float:
    found = results.people(matrix, before)
    return sum(found[cell] for cell in cells)


def _place(cells: list[str], cell: str, is_end: bool, matrix: m.Matrix, before: float) -> float:
    """Where a cell's icons begin or end. Each call starts a new column, after an empty one."""
    found, place = results.people(matrix, before), 0.0
    for each in cells[: cells.index(cell)]:
        place += found[each]
        if each in m.NON_EVENTS:
            place = PEOPLE_HIGH * (1 - math.floor(-place / PEOPLE_HIGH))
    return place + is_end * found[cell]


@view(
    "After a result",
    "How likely is the event once the result is known (the post-test probability)?",
    results.post_test,
    key="post_test",
    part="post_test",
    page="check",
    at_rule=True,
    methods=lambda _: ["Post-test probabilities were derived from the likelihood ratios by Bayes' theorem."],
)
def post_test(study: Study, found: results.PostTest) -> list[Block]:
    def live(of: Callable[[m.Matrix, float], object]) -> Follow:
        return Follow(of, study.counts, study.rule, dial=found.before)

    said = partial(words.for_rule, rule=study.rule)
    before = number(found.before).following(live(lambda _, before: before))
    lead: list[Cell] = ["A chance of ", before, " before the test becomes "]
    rows, lines = [], []
    for place, (call, after) in enumerate(found.after.items(), 1):
        risk, ratio = live(partial(results.risk_after, call)), follow(study, m.MEASURES[f"lr_{call}"])
        joint = "." if place == len(found.after) else ", and " if place == len(found.after) - 1 else ", "
        lead += [number(after.risk.value).following(risk), said(f" if it is {call}{joint}")]
        shares = (live(partial(_people, cells)) for cells in (results.CALLS[call], results.CALLS[call][:1]))
        cells = [with_interval(after.lr, words.ratio).following(ratio), with_interval(after.risk).following(risk)]
        rows.append(
            Row([said(call.capitalize()), *cells, *(number(each.now, words.whole).following(each) for each in shares)])
        )
        heights = [live(partial(_height, call, scale)) for scale in range(3)]
        lines.append(Marks("line", range(3), heights, said(call.capitalize()), CALL_COLOURS[call]))
    shown = [cell for call in found.after for cell in results.CALLS[call]]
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
    crowd = partial(figures.crowd, results.PEOPLE // PEOPLE_HIGH + len(shown) - 2, PEOPLE_HIGH)
    stops = sorted({*_STOPS, found.before})
    header = ["Result", "Likelihood ratio", "Chance of the event", "Of 1,000 people", "With the event"]
    return [
        Note(lead, "lead"),
        Dial(["Your patient's chance before the test: ", before], start=found.before, stops=stops),
        [
            Chart("From before to after (Fagan's nomogram)", figures.nomogram, 320, lines),
            Chart("1,000 such people, by result", crowd, 320, icons),
        ],
        Grid("After each result, with 95% intervals", header, rows),
        Note(
            "This assumes that the test works in your patient as it did in these cases. It treats all results with one "
            "call alike, though one far from the cutoff says more than one just past it."
        ),
    ]
