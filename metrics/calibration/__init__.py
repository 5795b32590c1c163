"""Whether predicted risks come true, and whether acting on them helps."""
