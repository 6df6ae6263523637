"""Pair counting and measures of association."""
