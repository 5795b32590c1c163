"""Signs that a table means something other than it seems to, and the question that each raises."""
