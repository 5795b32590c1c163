"""From a goal to a rule, and how far that choice can be trusted."""
