"""A follow-up study along its time."""

from collections.abc import Sequence

from cutline import metrics as m

from .style import ACCENT, Figure, axis, figure, line, points, reference, ribbon, share_axis, text, upright


def risk_frame(ticks: Sequence[float], unit: str, top: float) -> Figure:
    """The curves are marks, which follow a drag."""
    x = axis(text(f"Follow-up, in {unit}"), range=[0, 1.02 * ticks[-1]], tickvals=list(ticks))
    y = share_axis("Have had the event", range=[0, top], dtick=m.round_step(top / 6), tickformat=".2~%")
    return figure([], x, y)


def area_by_horizon(others: Sequence[m.AtHorizon], own: m.AtHorizon, unit: str) -> Figure:
    every = sorted({each.horizon: each for each in (*others, own)}.values(), key=lambda each: each.horizon)
    bounded = [each for each in every if each.auc.low is not None]
    lows, highs = ([getattr(each.auc, end) for each in bounded] for end in ("low", "high"))
    hover: Figure = {
        "hovertemplate": "%{y:.3f} at %{x}, with %{customdata:,} events<extra></extra>",
        "customdata": [each.events for each in every],
    }
    right = 1.02 * every[-1].horizon
    traces = [
        reference([0, right], [0.5, 0.5]),
        ribbon([each.horizon for each in bounded], lows, highs, "95% intervals", ACCENT),
        line([each.horizon for each in every], [each.auc.value for each in every], "ROC area", ACCENT, **hover),
        points([own.horizon], [own.auc.value], "This horizon", ACCENT, hoverinfo="skip"),
    ]
    y = axis("ROC area", range=[min([0.5, *lows]) - 0.03, 1.01])
    return figure(traces, axis(text(f"Horizon, in {unit}"), range=[0, right]), y, shapes=[upright(own.horizon)])
