"""Change over time: senses' shares by date, tests of their shifts, and ids across refreshes.

See docs/guides/changes.md and docs/guides/refresh.md.
"""
