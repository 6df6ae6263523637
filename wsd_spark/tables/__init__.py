"""The tables that users read, by name."""
