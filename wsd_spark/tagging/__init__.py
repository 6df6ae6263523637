"""Gives every occurrence of a target a sense."""
