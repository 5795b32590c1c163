"""Scores and outcomes reduced to cumulative counts, and what is looked up in them."""
