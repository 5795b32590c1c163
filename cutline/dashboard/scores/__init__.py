"""The controls that rank markers and make new scores."""
