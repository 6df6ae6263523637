"""Word vectors from a count set."""
