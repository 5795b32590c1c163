"""The controls that set, pin and validate a rule."""
