"""How the cases arose, which decides what they weigh, how sure they make an estimate, and how they are resampled."""
