"""Bytes to a table, with a module for each format."""
