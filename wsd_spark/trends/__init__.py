"""Change over time: senses' shares by date, tests of their shifts, and ids across refreshes.

See docs/changes.md and docs/refresh.md.
"""
