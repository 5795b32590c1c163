"""The histogram and the curves of a score, which the live view, reports and notebooks share."""
