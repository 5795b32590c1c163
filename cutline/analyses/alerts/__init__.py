"""An alert that fires on timed scores: what it catches, how early, and at what cost to a ward."""
