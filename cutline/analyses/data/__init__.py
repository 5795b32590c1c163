"""What became of each row, and what about the data deserves a second look."""
