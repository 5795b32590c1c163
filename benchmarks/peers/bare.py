"""A page that only uploads, parses, sorts and plots."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

upload = st.file_uploader("File", max_upload_size=1000)
if upload:
    frame = pd.read_csv(upload)
    events = frame.outcome.to_numpy()[np.argsort(-frame.score.to_numpy())]
    step = max(1, len(events) // 500)
    st.plotly_chart(go.Figure(go.Scatter(x=np.cumsum(1 - events)[::step], y=np.cumsum(events)[::step])))
