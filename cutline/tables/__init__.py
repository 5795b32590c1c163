"""A table as it was read: its cells, before any of them is interpreted."""
