"""Ranking every column, and making one score of several."""
