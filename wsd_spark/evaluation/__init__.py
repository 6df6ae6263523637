"""Measures of a clustering against gold senses."""
