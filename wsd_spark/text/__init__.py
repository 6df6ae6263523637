"""Readers for each format, tokens and stop words."""
