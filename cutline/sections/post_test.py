"""What a result means for one patient."""

from collections.abc import Callable
from functools import partial

from cutline import metrics as m
from cutline import words
from cutline.results import post_test as results
from cutline.study import Study

from .blocks import Block, Chart, Grid, Note, Row
from .cells import Cell, number, with_interval
from .figures import post_test as figures
from .figures.style import EVENT, NON_EVENT, SERIES
from .follow import Follow, Marks, follow
from .view import view

_COLOURS = {"positive": EVENT, "equivocal": SERIES[5], "negative": NON_EVENT}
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


@view(
    "After a result",
    "How likely is the event once the result is known (the post-test probability)?",
    results.post_test,
    key="post_test",
    part="post_test",
    page="check",
    at_rule=True,
    settings=("prevalence",),
    methods=lambda _: ["Post-test probabilities follow from each call's likelihood ratio by Bayes' theorem."],
)
def post_test(study: Study, found: results.PostTest) -> list[Block]:
    def live(of: Callable[[m.Matrix, float], object]) -> Follow:
        return follow(study, lambda matrix: of(matrix, found.before))

    lead: list[Cell] = [
        "A chance of ",
        number(found.before).following(live(lambda _, before: before)),
        " before the test becomes ",
    ]
    rows, lines = [], []
    for place, (call, after) in enumerate(found.after.items(), 1):
        risk, ratio = live(partial(results.risk_after, call)), follow(study, m.MEASURES[f"lr_{call}"])
        joint = "." if place == len(found.after) else ", and " if place == len(found.after) - 1 else ", "
        lead += [number(after.risk.value).following(risk), f" if it is {call}{joint}"]
        shares = (live(partial(_people, cells)) for cells in (results.CALLS[call], results.CALLS[call][:1]))
        cells = [with_interval(after.lr, words.ratio).following(ratio), with_interval(after.risk).following(risk)]
        rows.append(
            Row([call.capitalize(), *cells, *(number(each.now, words.whole).following(each) for each in shares)])
        )
        heights = [live(partial(_height, call, scale)) for scale in range(3)]
        lines.append(Marks("line", range(3), heights, call.capitalize(), _COLOURS[call]))
    header = ["Result", "Likelihood ratio", "Chance of the event", "Of 1,000 people", "With the event"]
    return [
        Note(lead, "lead"),
        [Chart("From before to after (Fagan's nomogram)", figures.nomogram, 300, lines)],
        Grid("After each result, with 95% intervals", header, rows),
        Note(
            "This assumes that the test works in your patient as it did in these cases. It treats all results with one "
            "call alike, though one far from the cutoff says more than one just past it."
        ),
    ]
