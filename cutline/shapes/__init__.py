"""The one step between a table as people keep it and a table with one row for each case."""
