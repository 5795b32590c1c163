"""Rules: thresholds on a score, thresholds for each group, and either of those followed by a second test."""
