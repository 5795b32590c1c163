"""Where the rule fails: in subgroups, over time, in its risks, and in another population."""
