"""The controls of the Data page."""
