"""Cells as scores, outcomes, numbers, dates and categories, and the questions that they can raise."""
