"""Several scores on the cases that have them all."""
