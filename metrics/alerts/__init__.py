"""Scores over time, and the alerts that they fire."""
