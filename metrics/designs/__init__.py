"""How the cases arose, which decides how they are resampled."""
