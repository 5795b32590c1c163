"""Estimates with their intervals: of a rule, of a score, and between scores."""
