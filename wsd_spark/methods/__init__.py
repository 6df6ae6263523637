"""The ways to find senses, a folder each."""
