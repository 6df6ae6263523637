"""Lemmas, parts of speech and dependencies."""
