"""Exact counts of trigrams, with all their marginals."""
