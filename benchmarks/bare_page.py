"""The baseline of `benchmarks.pages`: a Streamlit page with only a slider and a chart."""

import plotly.graph_objects as go
import streamlit as st

slope = st.slider("Slope", 1, 15, 8)
st.plotly_chart(go.Figure(go.Scatter(y=[slope * n for n in range(40)])), key="chart")
