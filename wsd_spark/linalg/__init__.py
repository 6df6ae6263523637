"""Sparse blocks and their randomized SVD."""
