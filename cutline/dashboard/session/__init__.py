"""One visitor's work, and how it outlasts a reload."""
