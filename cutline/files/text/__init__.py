"""Delimited text, from a file or pasted from a spreadsheet."""
