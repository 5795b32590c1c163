"""Rows to cases, with every row accounted for."""
