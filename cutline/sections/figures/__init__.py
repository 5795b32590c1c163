"""Figures, as the plain dictionaries that Plotly takes. Building them so skips the slow checks of
Plotly's own objects, and a test has Plotly validate every one.
"""
