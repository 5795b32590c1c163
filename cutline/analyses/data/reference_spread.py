"""Where a threshold falls among the values of a measured outcome, or among its stages."""

from functools import partial

import numpy as np

from cutline import metrics as m
from cutline.cases.filters import COMPARISONS
from cutline.cases.outcome_values import Ladder
from cutline.cells.outcome_cells import Outcome
from cutline.document.blocks import Block, Chart, Note, Section
from cutline.document.chart_style import EVENT, MUTED, NON_EVENT, Figure, axis, figure, text, upright
from cutline.words import counted, percent

_BINS = 40
_HEIGHT = 190


def threshold_section(ladder: Ladder, outcome: Outcome | None) -> Section:
    """A histogram of an outcome's values in the colours of their classes, once an `outcome` gives the threshold."""
    values = ladder.quantity.values[ladder.quantity.is_known]
    blocks: list[Block] = []
    classes = [("", MUTED, np.ones(len(values), bool))]
    edge = None
    sign = ">="
    if outcome and outcome.threshold:
        sign, written = outcome.threshold
        edge = ladder.edge(written)
        is_event = COMPARISONS[sign](values, edge)
        non_event, event = outcome.sides
        classes = [(f"Event: {event}", EVENT, is_event), (f"No event: {non_event}", NON_EVENT, ~is_event)]
        share = f"{int(is_event.sum()):,} of {counted(len(values), 'row')} ({percent(is_event.mean())})"
        on_it = 0 if ladder.stages else int(np.count_nonzero(values == edge))
        ties = f" {counted(on_it, 'row lies', 'rows lie')} exactly on the threshold." if on_it else ""
        blocks.append(Note(f"{share} would have the event.{ties}"))
    draw = partial(_spread_figure, ladder, values, classes, edge, sign)
    return Section("Threshold", "", [*blocks, [Chart(ladder.quantity.column, draw, _HEIGHT)]], name="threshold")


def _spread_figure(
    ladder: Ladder, values: m.Floats, classes: list[tuple[str, str, m.Flags]], edge: float | None, sign: str
) -> Figure:
    if ladder.stages:
        places = np.searchsorted(list(ladder.stages.values()), values)
        middles = np.arange(len(ladder.stages))
        x = axis("", tickvals=middles, ticktext=[text(name, 20) for name in ladder.stages])
    else:
        low, high = np.quantile(values, [0.002, 0.998])
        step = m.round_step((high - low) / _BINS or 1)
        # Bars start from the threshold, and a value that is on it goes to its own side, so no bar has both classes.
        origin = edge or 0
        steps = ((np.clip(values, low, high) - origin) / step).round(9)
        bars = np.floor(steps) if sign in (">=", "<") else np.ceil(steps) - 1
        places = (bars - bars.min()).astype(int)
        middles = origin + step * (bars.min() + np.arange(places.max() + 1) + 0.5)
        x = axis("")

    traces = []
    for name, colour, rows in classes:
        sizes = np.bincount(places[rows], minlength=len(middles))
        traces.append({"type": "bar", "x": middles, "y": sizes, "name": text(name), "marker": {"color": colour}})
    shapes = [] if edge is None or ladder.stages else [upright(edge)]
    return figure(traces, x, axis("Rows"), legend=edge is not None, barmode="stack", bargap=0.05, shapes=shapes)
