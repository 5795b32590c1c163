"""A page with one Plotly chart."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

steps = np.linspace(0, 1, 500)
st.plotly_chart(go.Figure(go.Scatter(x=steps, y=np.sqrt(steps))))
