"""The pinned options side by side, in patients and as sensitivity and specificity."""

from collections.abc import Mapping, Sequence

from cutline import metrics as m
from cutline.document.chart_style import (
    ACCENT,
    EVENT,
    MUTED,
    NON_EVENT,
    Figure,
    axis,
    figure,
    points,
    share_axis,
    text,
    translucent,
    whiskers,
)
from cutline.words import percent, whole

# For each panel, its cells of the matrix and its colour.
BARS = {
    "Found": (("tp",), EVENT),
    "Missed": (("fn",), "#b03a3a"),
    "False alarms": (("fp",), NON_EVENT),
    "No answer": (("equivocal_events", "equivocal_non_events"), MUTED),
}
BARS["In between"] = BARS["No answer"]  # as it is said of tiers
SHARES = {"Sensitivity": "rule_out_sensitivity", "Specificity": "rule_in_specificity"}


def options(labels: Sequence[str], matrices: Sequence[m.Matrix], reach: Mapping[str, float]) -> Figure:
    """A panel for each of the BARS that has a `reach`, then for each share. A label with no matrix is left to marks."""
    names, places = [text(name, 34) for name in labels], list(range(len(matrices)))
    y = axis(
        "",
        tickvals=list(range(len(names))),
        ticktext=names,
        range=[len(names) - 0.5, -0.5],
        showgrid=False,
        ticklabelstandoff=6,
    )
    drawn, panels = figure([], {}, y | {"showline": False}, legend=False), [*reach, *SHARES]
    drawn["layout"]["margin"] |= {"t": 46, "b": 6, "l": 16 + 6.6 * max(map(len, names))}
    for panel, title in enumerate(panels):
        number = str(panel + 1) if panel else ""
        placed = {"domain": [panel / len(panels) + 0.012, (panel + 1) / len(panels) - 0.022], "side": "top"}
        if title in reach:
            sizes = [matrix.total(BARS[title][0]) for matrix in matrices]
            trace = {"type": "bar", "orientation": "h", "x": sizes, "y": places, "width": 0.56, "hoverinfo": "skip"}
            trace |= {"text": list(map(whole, sizes)), "textposition": "outside", "cliponaxis": False}
            trace["marker"] = {"color": translucent(BARS[title][1], 0.8)}
            drawn["layout"][f"xaxis{number}"] = axis(
                title, range=[0, reach[title]], nticks=4, tickformat="~s", **placed
            )
        else:
            found = [m.MEASURES[SHARES[title]](matrix) for matrix in matrices]
            values = [each.value or 0 for each in found]
            trace = points(values, places, title, ACCENT, "square", 8, error_x=whiskers(found), hoverinfo="skip")
            sides = ["top left" if value > 0.8 else "top right" for value in values]
            trace |= {"mode": "markers+text", "text": [percent(value, 0) for value in values], "textposition": sides}
            drawn["layout"][f"xaxis{number}"] = share_axis(
                title, tickvals=[0, 0.5, 1], ticktext=["0", "50%", "100"], **placed
            )
        drawn["data"].append(trace | {"xaxis": f"x{number}", "textfont": {"color": MUTED, "size": 13}})
    return drawn
