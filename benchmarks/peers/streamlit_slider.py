"""The best that Streamlit's own slider can do: cached counts and curves, and a fragment."""

import sys

import plotly.graph_objects as go
import streamlit as st

import cutline
from cutline import metrics as m


@st.cache_resource
def counts_and_curves() -> tuple[m.Counts, m.Histogram, m.Curve, m.Curve]:
    """The counts of the file that the command names, with their histogram, ROC curve and PR curve."""
    counts = cutline.load(sys.argv[1], "outcome", "score").counts
    return counts, m.histogram(counts), m.roc_curve(counts), m.pr_curve(counts)


@st.fragment
def draw_slider_and_charts() -> None:
    """Draw a slider, its counts, and three charts with a line at its cutoff."""
    counts, bins, roc, pr = counts_and_curves()
    cutoff = st.slider("Cutoff", 0.0, 1.0, 0.5, 0.001)
    matrix = counts.matrix(m.Thresholds.cutoff(cutoff))
    st.metric("TP, FP, FN, TN", f"{matrix.tp}, {matrix.fp}, {matrix.fn}, {matrix.tn}")
    traces_with_line_places = (
        ([go.Bar(x=bins.left, y=cases) for cases in (bins.events, bins.non_events)], cutoff),
        ([go.Scatter(x=roc.x, y=roc.y)], matrix.fp / counts.non_events),
        ([go.Scatter(x=pr.x, y=pr.y)], matrix.tp / counts.events),
    )
    for place, (column, (traces, x)) in enumerate(zip(st.columns(3), traces_with_line_places, strict=True)):
        line = {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1}
        column.plotly_chart(go.Figure(traces, {"shapes": [line], "height": 300}), key=str(place))


st.set_page_config(layout="wide")
draw_slider_and_charts()
