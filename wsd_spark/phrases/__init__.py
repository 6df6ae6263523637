"""Multi-word terms of two to four words."""
